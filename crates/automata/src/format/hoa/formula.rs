//! Boolean formulas: reading them into decision diagrams, and writing those out again.

use std::collections::HashMap;

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Error, ErrorKind, Result};

use super::bdd::{Bdd, Connective, FALSE, Node, TRUE};
use super::scanner::{Scanner, Token};
use crate::format::ats::MAX_NESTING;

/// Reads a proposition, and gives its number.
pub(super) type Atom<'a, 'r> = &'r mut dyn FnMut(&mut Scanner<'a>) -> Result<u32>;

pub(super) struct Formulas<'a, 'c> {
    pub(super) bdd: Bdd<'c>,
    pub(super) aliases: HashMap<&'a str, Node>,
    /// The operands of the connectives that are open.
    operands: WorkVec<Node>,
}

impl<'a, 'c> Formulas<'a, 'c> {
    pub(super) fn new(call: &'c Call<'c>) -> Result<Self> {
        Ok(Self { bdd: Bdd::new(call)?, aliases: HashMap::new(), operands: WorkVec::new(call.scratch()?) })
    }

    pub(super) fn read(&mut self, scanner: &mut Scanner<'a>, atom: Atom<'a, '_>) -> Result<Node> {
        self.disjunction(scanner, atom, 0)
    }

    fn disjunction(&mut self, scanner: &mut Scanner<'a>, atom: Atom<'a, '_>, depth: usize) -> Result<Node> {
        let disjuncts = self.operands.len();
        loop {
            let conjuncts = self.operands.len();
            loop {
                let literal = self.literal(scanner, atom, depth)?;
                self.operands.push(literal)?;
                if !scanner.eat(b'&')? {
                    break;
                }
            }
            let conjunction = self.close(Connective::And, conjuncts)?;
            self.operands.push(conjunction)?;
            if !scanner.eat(b'|')? {
                return self.close(Connective::Or, disjuncts);
            }
        }
    }

    fn close(&mut self, connective: Connective, start: usize) -> Result<Node> {
        let node = self.bdd.join(connective, &mut self.operands[start..])?;
        self.operands.truncate(start);
        Ok(node)
    }

    fn literal(&mut self, scanner: &mut Scanner<'a>, atom: Atom<'a, '_>, depth: usize) -> Result<Node> {
        self.bdd.call.tick(1)?;
        let mut is_negated = false;
        while scanner.eat(b'!')? {
            is_negated = !is_negated;
        }
        let node = match scanner.token {
            Token::Identifier("t") => TRUE,
            Token::Identifier("f") => FALSE,
            Token::Alias(name) => *self
                .aliases
                .get(name)
                .ok_or_else(|| scanner.error(format!("the alias `@{name}` is not defined above")))?,
            Token::Sign(b'(') => {
                let inner = open_bracket(scanner, depth)?;
                let node = self.disjunction(scanner, atom, inner)?;
                if scanner.token != Token::Sign(b')') {
                    return Err(scanner.expected("`)`"));
                }
                node
            }
            _ => {
                return self
                    .bdd
                    .branch(atom(scanner)?, if is_negated { [TRUE, FALSE] } else { [FALSE, TRUE] });
            }
        };
        scanner.advance()?;
        if is_negated { self.bdd.apply(Connective::Xor, TRUE, node) } else { Ok(node) }
    }
}

/// Passes an opening bracket, and gives the depth inside it.
pub(super) fn open_bracket(scanner: &mut Scanner, depth: usize) -> Result<usize> {
    if depth == MAX_NESTING {
        let error = Error::new(ErrorKind::InputLimit, format!("brackets nest at most {MAX_NESTING} deep"));
        return Err(scanner.source.locate(error, scanner.at));
    }
    scanner.advance().map(|_| depth + 1)
}

/// A longer part of a formula gets an alias. That bounds the nesting, and keeps the text linear in the diagram.
const LONGEST_INLINE: usize = 200;

/// The most bytes that the propositions take in all the formulas of one automaton.
const MAX_TEXT_BYTES: usize = 1 << 28;

/// Writes diagrams as formulas.
pub(super) struct Printer<'p> {
    /// How each proposition is written.
    propositions: &'p [String],
    numbers: HashMap<Node, usize>,
    /// The formulas of the aliases `@0`, `@1` and so on, each of which uses only earlier ones.
    aliases: Vec<String>,
    bytes: usize,
    longest_inline: usize,
}

impl<'p> Printer<'p> {
    pub(super) fn new(propositions: &'p [String]) -> Self {
        Self {
            propositions,
            numbers: HashMap::new(),
            aliases: Vec::new(),
            bytes: 0,
            longest_inline: LONGEST_INLINE,
        }
    }

    /// For a format that has no aliases.
    pub(super) fn without_aliases(self) -> Self {
        Self { longest_inline: usize::MAX, ..self }
    }

    /// The aliases so far, with their numbers. Later formulas define their own.
    pub(super) fn take_aliases(&mut self) -> impl Iterator<Item = (usize, String)> {
        self.numbers.clear();
        self.aliases.drain(..).enumerate()
    }

    pub(super) fn formula(&mut self, node: Node, bdd: &Bdd) -> Result<String> {
        self.after(String::new(), node, bdd)
    }

    /// `text`, which is empty or ends in `&`, and then `node`.
    fn after(&mut self, mut text: String, mut node: Node, bdd: &Bdd) -> Result<String> {
        if node <= TRUE {
            return Ok(text + if node == TRUE { "t" } else { "f" });
        }
        loop {
            bdd.call.tick(1)?;
            let (proposition, children) = bdd.parts(node);
            let name = &self.propositions[proposition as usize];
            self.bytes += name.len();
            if self.bytes > MAX_TEXT_BYTES {
                let message = format!(
                    "the formulas of the letters take more than {} MiB, which is the limit",
                    MAX_TEXT_BYTES >> 20
                );
                return Err(Error::new(ErrorKind::InputLimit, message));
            }
            let (sign, rest) = match children {
                [FALSE, rest] => ("", rest),
                [rest, FALSE] => ("!", rest),
                _ => {
                    let choice = self.choice(name, children, bdd)?;
                    return Ok(if text.is_empty() { choice } else { format!("{text}({choice})") });
                }
            };
            text.extend([sign, name]);
            if rest == TRUE {
                return Ok(text);
            }
            text += " & ";
            node = rest;
        }
    }

    fn choice(&mut self, name: &str, children: [Node; 2], bdd: &Bdd) -> Result<String> {
        Ok(match children {
            [TRUE, high] => format!("!{name} | {}", self.part("", high, bdd)?),
            [low, TRUE] => format!("{name} | {}", self.part("", low, bdd)?),
            [low, high] => {
                format!("{name}{} | !{name}{}", self.part(" & ", high, bdd)?, self.part(" & ", low, bdd)?)
            }
        })
    }

    fn part(&mut self, before: &str, node: Node, bdd: &Bdd) -> Result<String> {
        if !self.numbers.contains_key(&node) {
            let text = self.after(before.to_owned(), node, bdd)?;
            if text.len() <= self.longest_inline {
                return Ok(text);
            }
            self.numbers.insert(node, self.aliases.len());
            self.aliases.push(text[before.len()..].to_owned());
        }
        Ok(format!("{before}@{}", self.numbers[&node]))
    }
}
