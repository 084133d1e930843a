//! One automaton: the line with its type, its keys and its transitions, which may come in any order.

use std::borrow::Cow;

use nestrel_base::text::Source;
use nestrel_base::text::tokens::excerpt;
use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Error, ErrorKind, Result, owned};

use super::lines::{Lines, Token};
use crate::format::hoa;
use crate::format::name_table::NameTable;
use crate::format::unite::Images;
use crate::nwa::{Alphabet, Automaton, Builder, Kind, State};

type Tokens<'a> = [(usize, Token<'a>)];

const SHAPE: &str = "a transition has the form `source label target`";

pub(super) struct Section<'a, 'c> {
    source: Source<'a>,
    call: &'c Call<'c>,
    has_bits: bool,
    states: Names<'a>,
    /// The letters, or the labels over bits as they are written.
    labels: Names<'a>,
    /// For each label over bits, its formula as the name of a letter would have it.
    formulas: Vec<String>,
    epsilon: Vec<u32>,
    /// The lines `%Initial` and the lines `%Final`.
    sets: [Vec<Set>; 2],
    transitions: WorkVec<(State, u32, State)>,
}

#[derive(Default)]
struct Names<'a> {
    table: NameTable<'a>,
    /// For each name, where it first stands, and whether it is declared.
    uses: Vec<(usize, bool)>,
    are_enumerated: bool,
}

/// Some states, or all but those.
struct Set {
    states: Vec<State>,
    is_complement: bool,
}

impl<'a> Names<'a> {
    #[inline]
    fn id(&mut self, name: Cow<'a, str>, at: usize) -> Result<u32> {
        if let Some(id) = self.table.find(name.as_bytes()) {
            return Ok(id);
        }
        owned::reserve(&mut self.uses, 1)?;
        self.uses.push((at, false));
        self.table.add(name).map(|()| self.uses.len() as u32 - 1)
    }

    /// Declares names, and gives their ids.
    fn declare(&mut self, values: &Tokens<'a>, source: Source) -> Result<Vec<u32>> {
        let declare = |(at, token): &(usize, Token<'a>)| {
            let name =
                token.name().ok_or_else(|| source.error(*at, "expected a name; put this one in quotes"))?;
            self.id(name, *at).inspect(|&id| self.uses[id as usize].1 = true)
        };
        values.iter().map(declare).collect()
    }

    fn require_declared(&self, what: &str, source: Source) -> Result<()> {
        match self
            .table
            .names()
            .zip(&self.uses)
            .find(|(_, (_, is_declared))| self.are_enumerated && !is_declared)
        {
            Some((name, &(at, _))) => Err(source
                .error(at, format!("the {what} `{}` is not among those listed", excerpt(name.as_bytes())))),
            None => Ok(()),
        }
    }
}

impl<'a, 'c> Section<'a, 'c> {
    /// Reads from the present line up to the next section or the end.
    pub(super) fn read(lines: &mut Lines<'a>, call: &'c Call<'c>) -> Result<Self> {
        let source = lines.source;
        let has_bits = match lines.tokens[..] {
            [(_, Token::Bare("@NFA" | "@NFA-explicit" | "@DFA" | "@DFA-explicit"))] => false,
            [(_, Token::Bare("@NFA-bits" | "@DFA-bits"))] => true,
            _ => return Err(source.error(lines.start(), "expected a line `@NFA-explicit` or `@NFA-bits`")),
        };
        let (states, labels, formulas, epsilon, sets) = Default::default();
        let transitions = WorkVec::new(call.scratch()?);
        let mut section =
            Self { source, call, has_bits, states, labels, formulas, epsilon, sets, transitions };
        loop {
            lines.advance(call)?;
            match &lines.tokens[..] {
                [] => return Ok(section),
                [(_, Token::Bare(first)), ..] if first.starts_with('@') => return Ok(section),
                [(at, Token::Bare(key)), values @ ..] if key.starts_with('%') => {
                    section.key(key, *at, values)?
                }
                [from, label @ .., to] if !label.is_empty() => {
                    section.transition(from, label, to, lines.text)?
                }
                _ => return Err(source.error(lines.start(), SHAPE)),
            }
        }
    }

    fn key(&mut self, key: &str, at: usize, values: &Tokens<'a>) -> Result<()> {
        match key {
            "%Initial" | "%Final" => {
                let set = self.set(values)?;
                self.sets[usize::from(key == "%Final")].push(set);
            }
            "%States" | "%States-enum" => {
                self.states.are_enumerated = true;
                self.states.declare(values, self.source)?;
            }
            // A bit that no label mentions tells no valuations apart.
            "%Alphabet" | "%Alphabet-enum" if self.has_bits => {}
            "%Alphabet" | "%Alphabet-enum" => {
                self.labels.are_enumerated = true;
                self.labels.declare(values, self.source)?;
            }
            "%Epsilon" if self.has_bits => {
                return Err(self.source.error(at, "`%Epsilon` is read only with explicit letters"));
            }
            "%Epsilon" => self.epsilon.extend(self.labels.declare(values, self.source)?),
            "%Name" => {}
            // They say how to tell a state from a letter, which its place in a transition does.
            "%States-auto" | "%States-marked" | "%Alphabet-auto" | "%Alphabet-marked"
            | "%Alphabet-numbers" | "%Alphabet-chars" | "%Alphabet-utf" => {
                if let Some((at, _)) = values.first() {
                    return Err(self.source.error(*at, format!("`{key}` takes no value")));
                }
            }
            _ => return Err(self.source.error(at, format!("unknown key `{}`", excerpt(key.as_bytes())))),
        }
        Ok(())
    }

    /// A list, a disjunction of states, a conjunction of negated states, or a constant.
    fn set(&mut self, values: &Tokens<'a>) -> Result<Set> {
        let (mut states, mut rest) = (Vec::new(), values);
        let is_complement = match values {
            [(_, Token::Constant(is_all))] => return Ok(Set { states, is_complement: *is_all }),
            _ => matches!(values, [(_, Token::Sign("!")), ..]),
        };
        loop {
            let state;
            (state, rest) = match (rest, is_complement, states.is_empty()) {
                ([], ..) => return Ok(Set { states, is_complement }),
                ([(_, Token::Sign("!")), state, rest @ ..], true, true)
                | ([(_, Token::Sign("&")), (_, Token::Sign("!")), state, rest @ ..], true, false)
                | ([(_, Token::Sign("|")), state, rest @ ..], false, false)
                | ([state @ (_, Token::Bare(_) | Token::Quoted(_)), rest @ ..], false, _) => (state, rest),
                ([(at, _), ..], ..) => {
                    let message = r"expected states as in `p q`, `p | q`, `!p & !q`, `\true` or `\false`";
                    return Err(self.source.error(*at, message));
                }
            };
            owned::reserve(&mut states, 1)?;
            states.push(self.state(state)?);
        }
    }

    #[inline]
    fn state(&mut self, (at, token): &(usize, Token<'a>)) -> Result<State> {
        let name = token.name().ok_or_else(|| self.source.error(*at, "expected a state"))?;
        let state = self.states.id(name, *at).map(State)?;
        self.call.limits().allow_states(self.states.uses.len()).map(|()| state)
    }

    fn transition(
        &mut self,
        from: &(usize, Token<'a>),
        label: &Tokens<'a>,
        to: &(usize, Token<'a>),
        text: &'a str,
    ) -> Result<()> {
        let (source, target, at) = (self.state(from)?, self.state(to)?, label[0].0);
        let name = match label {
            _ if self.has_bits => Some(text[at..to.0].into()),
            [(_, Token::Sign(sign))] => Some((*sign).into()),
            [(_, letter)] => letter.name(),
            _ => None,
        };
        let name =
            name.ok_or_else(|| self.source.error(at, format!("{SHAPE}, with one letter as its label")))?;
        let id = self.labels.id(name, at)?;
        if self.has_bits && id as usize == self.formulas.len() {
            owned::reserve(&mut self.formulas, 1)?;
            self.formulas.push(self.formula(label)?);
        }
        self.transitions.push((source, id, target))
    }

    fn formula(&self, label: &Tokens) -> Result<String> {
        let mut formula = String::from("{");
        for (at, token) in label {
            match token {
                Token::Bare(word @ ("true" | "false")) => {
                    let message =
                        format!(r"write `\{word}` for the constant, or put the name of a bit in quotes");
                    return Err(self.source.error(*at, message));
                }
                Token::Bare(bit) => formula += &hoa::quoted(bit),
                Token::Quoted(bit) => formula += &hoa::quoted(bit),
                Token::Sign(sign) => formula += sign,
                Token::Constant(truth) => formula += if *truth { " t " } else { " f " },
            }
        }
        Ok(formula + "}")
    }

    /// The alphabet, and the letters of each label. An epsilon has none.
    fn letters(&self, is_epsilon: &[bool]) -> Result<(Alphabet, Images)> {
        if self.has_bits {
            let blame = |label: usize, error: Error| match error.kind() {
                kind if kind.is_resource() => error,
                ErrorKind::Parse => {
                    self.source.error(self.labels.uses[label].0, "this label is not a Boolean formula")
                }
                kind => self.source.locate(Error::new(kind, error.message()), self.labels.uses[label].0),
            };
            let formulas: Vec<_> = self.formulas.iter().map(String::as_str).collect();
            return hoa::of_formula_labels(&formulas, &blame, self.call);
        }
        let (alphabet, mut images) = (Alphabet::new(), owned::with_capacity(is_epsilon.len())?);
        for (name, &is_epsilon) in self.labels.table.names().zip(is_epsilon) {
            self.call.tick(4)?;
            images.push(if is_epsilon { Vec::new() } else { vec![alphabet.intern(name, Kind::Internal)?] });
        }
        Ok((alphabet, images))
    }

    pub(super) fn build(self) -> Result<Automaton> {
        let call = self.call;
        self.states.require_declared("state", self.source)?;
        self.labels.require_declared("letter", self.source)?;
        let mut is_epsilon = WorkVec::filled(self.labels.uses.len(), false, call.scratch()?)?;
        self.epsilon.iter().for_each(|&label| is_epsilon[label as usize] = true);
        let (alphabet, images) = self.letters(&is_epsilon)?;
        let mut builder = Builder::new(&alphabet);
        self.states
            .table
            .names()
            .try_for_each(|name| builder.add_named_state(name).and_then(|_| call.tick(1)))?;
        for (sets, mark) in self.sets.iter().zip([Builder::set_initial, Builder::set_final]) {
            for set in sets {
                set.members(builder.state_count(), call)?
                    .iter()
                    .try_for_each(|&state| mark(&mut builder, state, true))?;
            }
        }
        call.limits()
            .allow_transitions(self.transitions.iter().map(|it| images[it.1 as usize].len()).sum())?;
        for &(source, label, target) in self.transitions.iter() {
            call.tick(1 + images[label as usize].len())?;
            if is_epsilon[label as usize] {
                builder.add_epsilon(source, target)?;
            }
            images[label as usize]
                .iter()
                .try_for_each(|&letter| builder.add_internal(source, letter, target))?;
        }
        builder.build(call.context())
    }
}

impl Set {
    fn members(&self, state_count: usize, call: &Call) -> Result<WorkVec<State>> {
        let mut members = WorkVec::new(call.scratch()?);
        if self.is_complement {
            members.extend((0..state_count as u32).map(State))?;
            self.states.iter().for_each(|state| members[state.index()] = State::NONE);
            members.sort_distinct_from(0, |&state| state, call)?;
            members.truncate(members.partition_point(|&state| state != State::NONE));
        } else {
            members.extend_from_slice(&self.states)?;
        }
        call.tick(1 + members.len()).map(|()| members)
    }
}
