//! The XML of terms, rules and the other parts that many steps share.

use std::fmt::{self, Display, Write};
use std::rc::Rc;

use foldhash::HashSet;
use nestrel_base::{Context, Error, ErrorKind, Result};
use nestrel_proof::CpfVersion;
use nestrel_proof::term::{Head, Rule, Signature, Substitution, Symbol, Term, Variable};
use quick_xml::escape::partial_escape;

use super::names::Names;
use crate::trs::ProblemData;

const MAX_BYTES: usize = 256 << 20;

pub(super) struct Writer<'a> {
    pub(super) version: CpfVersion,
    /// Rewriting modulo theories has elements of its own.
    pub(super) is_equational: bool,
    /// Those of the goal that is being proved.
    pub(super) names: Rc<Names>,
    /// The file's names, escaped. `None` for one that an earlier variable has.
    variables: Vec<Option<String>>,
    /// With a number after it, this names any other variable.
    prefix: String,
    text: String,
    unclosed: Vec<&'static str>,
    /// Once this is set, nothing more is written.
    failure: Option<Error>,
    context: &'a Context,
}

impl<'a> Writer<'a> {
    pub(super) fn new(problem: &ProblemData, version: CpfVersion, context: &'a Context) -> Self {
        let (mut names, mut seen) =
            (Names::new(Vec::new(), problem.rules.iter().cloned()), HashSet::default());
        names.extend_to(&problem.signature);
        let escaped = |name| seen.insert(name).then(|| partial_escape(name).into_owned());
        let mut prefix = String::from("x");
        let is_taken = |prefix: &str| {
            let is_number = |rest: &str| rest.parse::<u32>().is_ok();
            let symbols = problem.signature.symbols().map(|symbol| problem.signature.name(symbol));
            let mut names = problem.variables.iter().map(String::as_str).chain(symbols);
            names.any(|name| name.strip_prefix(prefix).is_some_and(is_number))
        };
        while is_taken(&prefix) {
            prefix.push('_');
        }
        Self {
            version,
            is_equational: !problem.theories.is_empty(),
            names: Rc::new(names),
            variables: problem.variables.iter().map(String::as_str).map(escaped).collect(),
            prefix,
            text: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- A proof by Nestrel -->\n".into(),
            unclosed: Vec::new(),
            failure: None,
            context,
        }
    }

    pub(super) fn finish(mut self) -> Result<String> {
        self.close_to(0);
        self.check().map(|()| self.text + "\n")
    }

    /// Fails if the text has grown too long, or the context has stopped the work.
    pub(super) fn check(&mut self) -> Result<()> {
        if self.failure.is_none() {
            self.failure = self.context.check().err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn put(&mut self, text: fmt::Arguments) {
        if self.failure.is_none() {
            self.text.write_fmt(text).expect("a string takes any text");
            if self.text.len() > MAX_BYTES {
                let message =
                    format!("the proof has more than {} MiB of CPF, which is the limit", MAX_BYTES >> 20);
                self.failure = Some(Error::new(ErrorKind::InputLimit, message));
            }
        }
    }

    /// Starts an element that ends with the [`element`](Self::element) around it.
    pub(super) fn open(&mut self, name: &'static str) {
        self.put(format_args!("<{name}>"));
        self.unclosed.push(name);
    }

    fn close_to(&mut self, depth: usize) {
        for name in self.unclosed.split_off(depth).into_iter().rev() {
            self.put(format_args!("</{name}>"));
        }
    }

    /// What `content` opens, and the names that it sets, end with it.
    pub(super) fn scope<T>(&mut self, content: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, names) = (self.unclosed.len(), self.names.clone());
        let result = content(self);
        self.close_to(depth);
        self.names = names;
        result
    }

    pub(super) fn element<T>(&mut self, name: &'static str, content: impl FnOnce(&mut Self) -> T) -> T {
        self.scope(|out| {
            out.open(name);
            content(out)
        })
    }

    /// An element of CPF 2, whose content stands by itself in CPF 3.
    pub(super) fn wrapper(&mut self, name: &'static str, content: impl FnOnce(&mut Self)) {
        match self.version {
            CpfVersion::Two => self.element(name, content),
            CpfVersion::Three => self.scope(content),
        }
    }

    pub(super) fn empty(&mut self, name: &str) {
        self.put(format_args!("<{name}/>"));
    }

    /// The value is not escaped.
    pub(super) fn leaf(&mut self, name: &str, value: impl Display) {
        self.put(format_args!("<{name}>{value}</{name}>"));
    }

    pub(super) fn symbol(&mut self, symbol: Symbol) {
        let names = self.names.clone();
        self.put(format_args!("{}", names.symbols[symbol.index()]));
    }

    pub(super) fn symbol_with_arity(&mut self, symbol: Symbol, signature: &Signature) {
        self.symbol(symbol);
        self.leaf("arity", signature.arity(symbol));
    }

    pub(super) fn variable(&mut self, variable: Variable) {
        let name = self.variables.get(variable.index()).cloned().flatten();
        self.leaf("var", name.unwrap_or_else(|| format!("{}{}", self.prefix, variable.0)));
    }

    pub(super) fn term(&mut self, term: &Term) {
        match term.head() {
            _ if self.failure.is_some() => {}
            Head::Variable(variable) => self.variable(variable),
            Head::Symbol(symbol) => self.element("funapp", |out| {
                out.symbol(symbol);
                term.arguments().iter().for_each(|argument| out.wrapper("arg", |out| out.term(argument)));
            }),
        }
    }

    /// A rule with the variables that it has.
    pub(super) fn rule(&mut self, rule: &Rule) {
        self.element("rule", |out| {
            out.wrapper("lhs", |out| out.term(&rule.lhs));
            out.wrapper("rhs", |out| out.term(&rule.rhs));
        });
    }

    pub(super) fn spelled_rules<'r>(
        &mut self,
        name: &'static str,
        rules: impl IntoIterator<Item = &'r Rule>,
    ) {
        self.element(name, |out| {
            out.open("rules");
            for rule in rules {
                if out.check().is_ok() {
                    out.rule(rule);
                }
            }
        });
    }

    /// All spellings of some rules of the goal.
    pub(super) fn rules<'r>(&mut self, name: &'static str, rules: impl IntoIterator<Item = &'r Rule>) {
        let (names, rules) = (self.names.clone(), Vec::from_iter(rules));
        self.spelled_rules(name, rules.iter().flat_map(|rule| names.spellings(rule)));
    }

    /// The list by which a step removes some of the old rules. Modulo theories, CPF 2 lists them too.
    pub(super) fn removal(&mut self, name: &'static str, old: &[Rule], remaining: &[Rule]) {
        match self.version {
            CpfVersion::Two if !self.is_equational => self.rules(name, remaining),
            _ => self.rules(name, removed(old, remaining)),
        }
    }

    /// Arguments, which CPF counts from 1.
    pub(super) fn positions(&mut self, name: &'static str, indices: &[usize]) {
        self.element(name, |out| indices.iter().for_each(|index| out.leaf("position", index + 1)));
    }

    pub(super) fn rewrite_step(&mut self, position: &[usize], rule: &Rule, result: &Term) {
        self.element("rewriteStep", |out| {
            out.positions("positionInTerm", position);
            out.rule(rule);
            if rule.is_weak {
                out.empty("relative");
            }
            out.term(result);
        });
    }

    pub(super) fn substitution(&mut self, substitution: &Substitution) {
        self.element("substitution", |out| {
            for (variable, term) in substitution.bindings().filter(|(x, term)| term.as_variable() != Some(*x))
            {
                out.element("substEntry", |out| {
                    out.variable(variable);
                    out.term(term);
                });
            }
        });
    }

    /// The term with a hole at one of its positions.
    pub(super) fn context(&mut self, term: &Term, position: &[usize]) {
        let (Some(symbol), Some((&index, below))) = (term.symbol(), position.split_first()) else {
            return self.empty("box");
        };
        let arguments = term.arguments();
        self.element("funContext", |out| {
            out.symbol(symbol);
            out.element("before", |out| arguments[..index].iter().for_each(|argument| out.term(argument)));
            out.context(&arguments[index], below);
            out.element("after", |out| arguments[index + 1..].iter().for_each(|argument| out.term(argument)));
        });
    }
}

pub(super) fn removed<'a>(old: &'a [Rule], remaining: &'a [Rule]) -> impl Iterator<Item = &'a Rule> {
    let remaining: HashSet<_> = remaining.iter().map(Rule::sides).collect();
    old.iter().filter(move |rule| !remaining.contains(&rule.sides()))
}
