//! Building a problem term by term.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use nestrel_base::text::Warnings;
use nestrel_base::{Error, ErrorKind, Result};
use nestrel_proof::term::{Rule, Signature, Symbol, Term, Variable, check_limit, check_name};

use super::chances::{Fraction, check_distribution, shares};
use super::problem::{Condition, Problem, ProblemData, Property, Strategy, Theory};

/// The most frozen arguments of a problem. A few bytes of a file can freeze a thousand.
const MAX_FROZEN: usize = 1 << 20;

/// A function symbol of one [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

/// A term of one [`Builder`]. Equal terms have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(pub u32);

/// A rule of one [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub u32);

/// Makes a [`Problem`]. A call that fails changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    pub(crate) data: ProblemData,
    symbols: HashMap<String, SymbolId>,
    variables: HashMap<String, TermId>,
    terms: Vec<Term>,
    ids: HashMap<Term, TermId>,
    /// The size of the rules, conditions and equations, as trees.
    size: usize,
}

impl Builder {
    /// A problem with no rules, under full rewriting.
    pub fn new() -> Self {
        Self::default()
    }

    /// The symbol of this name, which keeps the arity that it first had.
    pub fn symbol(&mut self, name: &str, arity: usize) -> Result<SymbolId> {
        if let Some(known) = self.find_symbol(name) {
            let earlier = self.arity(known)?;
            let message = || format!("`{name}` has {} here, but {earlier} elsewhere", arguments(arity));
            return if earlier == arity { Ok(known) } else { Err(invalid(message())) };
        }
        check_name(name)?;
        check_limit(arity, Problem::MAX_ARITY, "a symbol has", "arguments")?;
        check_limit(self.symbols.len() + 1, Problem::MAX_SYMBOLS, "the problem has", "symbols")?;
        let symbol = SymbolId(Arc::make_mut(&mut self.data.signature).add(name, arity).0);
        self.symbols.insert(name.into(), symbol);
        Ok(symbol)
    }

    /// The variable of this name. A symbol may have the same name.
    pub fn variable(&mut self, name: &str) -> Result<TermId> {
        if let Some(&known) = self.variables.get(name) {
            return Ok(known);
        }
        check_name(name)?;
        check_limit(
            self.variables.len() + 1,
            Problem::MAX_VARIABLES,
            "the problem has",
            "names of variables",
        )?;
        let term = self.intern(Term::variable(Variable(self.variables.len() as u32)))?;
        self.data.variables.push(name.into());
        self.variables.insert(name.into(), term);
        Ok(term)
    }

    /// The symbol applied to as many terms as its arity. The word `a b` is the term `a(b(x))`.
    pub fn apply(&mut self, symbol: SymbolId, terms: &[TermId]) -> Result<TermId> {
        let arity = self.arity(symbol)?;
        if arity != terms.len() {
            let name = self.signature().name(Symbol(symbol.0));
            return Err(invalid(format!("`{name}` takes {}, not {}", arguments(arity), terms.len())));
        }
        terms.iter().try_for_each(|&term| self.term(term).map(drop))?;
        let term =
            Term::apply(Symbol(symbol.0), terms.iter().map(|term| self.terms[term.0 as usize].clone()));
        check_depth(term.depth())?;
        check_limit(term.size(), Term::MAX_SIZE, "a term has", "occurrences of symbols and variables")?;
        self.intern(term)
    }

    /// Adds a rule. The problem terminates if no sequence applies such rules infinitely often.
    pub fn add_rule(&mut self, lhs: TermId, rhs: TermId) -> Result<RuleId> {
        self.add_any_rule([lhs, rhs], false)
    }

    /// Adds a rule that may be applied infinitely often, which asks for relative termination.
    pub fn add_weak_rule(&mut self, lhs: TermId, rhs: TermId) -> Result<RuleId> {
        self.add_any_rule([lhs, rhs], true)
    }

    /// Adds a rule that rewrites to each branch's term with its weight's share of the probability. The problem then
    /// asks for almost-sure termination, which [`Problem::set_property`] can change.
    pub fn add_probabilistic_rule(&mut self, lhs: TermId, branches: &[(u64, TermId)]) -> Result<()> {
        let (weights, results): (Vec<_>, Vec<_>) =
            branches.iter().map(|&(weight, result)| (weight.into(), result)).unzip();
        self.add_distribution(lhs, shares(&weights)?, &results)
    }

    /// The rule applies only if `from` rewrites to `to`.
    pub fn add_oriented_condition(&mut self, rule: RuleId, from: TermId, to: TermId) -> Result<()> {
        self.add_condition(rule, [from, to], Condition::Oriented)
    }

    /// The rule applies only if the two terms rewrite to a common one.
    pub fn add_join_condition(&mut self, rule: RuleId, first: TermId, second: TermId) -> Result<()> {
        self.add_condition(rule, [first, second], Condition::Join)
    }

    /// Rewriting is modulo this equation.
    pub fn add_equation(&mut self, first: TermId, second: TermId) -> Result<()> {
        let sides = self.take([first, second])?;
        self.data.equations.push(sides);
        Ok(())
    }

    /// Rewriting is modulo these laws of a binary symbol, beside those that it has already.
    pub fn add_theory(&mut self, symbol: SymbolId, theory: Theory) -> Result<()> {
        if self.arity(symbol)? != 2 {
            let name = self.signature().name(Symbol(symbol.0));
            return Err(invalid(format!("`{name}` has a theory, so it must take 2 arguments")));
        }
        let known = self.data.theories.entry(Symbol(symbol.0)).or_insert(theory);
        if *known != theory {
            *known = Theory::Ac;
        }
        Ok(())
    }

    /// Context-sensitive rewriting: steps are taken only in these arguments of the symbol, counted from 1.
    pub fn set_replacement_map(&mut self, symbol: SymbolId, active: &[usize]) -> Result<()> {
        let (arity, symbol) = (self.arity(symbol)?, Symbol(symbol.0));
        if let Some(position) = active.iter().find(|position| !(1..=arity).contains(position)) {
            let name = self.signature().name(symbol);
            return Err(invalid(format!("`{name}` has no argument {position}: it takes {arity}, from 1")));
        }
        let mut inactive: BTreeSet<_> = (0..arity).map(|index| (symbol, index)).collect();
        active.iter().for_each(|position| _ = inactive.remove(&(symbol, position - 1)));
        let frozen = &mut self.data.frozen;
        let earlier: Vec<_> = frozen.range((symbol, 0)..(symbol, arity)).copied().collect();
        check_limit(
            frozen.len() - earlier.len() + inactive.len(),
            MAX_FROZEN,
            "the problem has",
            "frozen arguments",
        )?;
        earlier.iter().for_each(|argument| _ = frozen.remove(argument));
        frozen.extend(inactive);
        Ok(())
    }

    /// Sets which redexes may be contracted.
    pub fn set_strategy(&mut self, strategy: Strategy) {
        self.data.strategy = strategy;
    }

    /// Sets whether sequences start only from a defined symbol applied to constructor terms.
    pub fn set_constructor_based(&mut self, is_constructor_based: bool) {
        self.data.start_terms = is_constructor_based.then(|| ProblemData::CONSTRUCTOR_BASED.into());
    }

    /// The problem as it now stands.
    pub fn build(&self) -> Problem {
        Arc::new(self.data.clone()).into()
    }

    /// The problem, with what the reader of its file doubts.
    pub(crate) fn finish(mut self, warnings: Warnings) -> Problem {
        self.data.recall_sorts();
        Problem(Arc::new(self.data), warnings)
    }

    pub(crate) fn find_symbol(&self, name: &str) -> Option<SymbolId> {
        self.symbols.get(name).copied()
    }

    pub(crate) fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub(crate) fn add_any_rule(&mut self, sides: [TermId; 2], is_weak: bool) -> Result<RuleId> {
        let [lhs, rhs] = self.take(sides)?;
        self.data.rules.push(Rule { lhs, rhs, is_weak });
        Ok(RuleId(self.data.rules.len() as u32 - 1))
    }

    pub(crate) fn add_distribution(
        &mut self,
        lhs: TermId,
        chances: Vec<Fraction>,
        results: &[TermId],
    ) -> Result<()> {
        check_limit(results.len(), Problem::MAX_BRANCHES, "a rule has", "branches")?;
        check_distribution(&chances)?;
        let (lhs, mut rules) = (self.term(lhs)?, Vec::new());
        for &result in results {
            rules.push(Rule { lhs: lhs.clone(), rhs: self.term(result)?.clone(), is_weak: false });
        }
        let size = self.size + rules.iter().map(Rule::size).sum::<usize>();
        check_size(size)?;
        if lhs.symbol().is_none() {
            return Err(invalid("the left side of a probabilistic rule is a variable".into()));
        }
        let bound: foldhash::HashSet<_> = lhs.variables().collect();
        if !rules.iter().flat_map(|rule| rule.rhs.variables()).all(|variable| bound.contains(&variable)) {
            return Err(invalid("a branch has a variable that the left side lacks".into()));
        }
        self.data.chances.extend((chances.len() > 1).then_some((self.data.rules.len(), chances)));
        self.data.rules.extend(rules);
        (self.size, self.data.property) = (size, Property::Ast);
        Ok(())
    }

    pub(crate) fn add_condition(
        &mut self,
        RuleId(rule): RuleId,
        sides: [TermId; 2],
        sort: fn([Term; 2]) -> Condition,
    ) -> Result<()> {
        if rule as usize >= self.data.rules.len() {
            return Err(never_issued("rule", rule));
        }
        let condition = sort(self.take(sides)?);
        self.data.conditions.entry(rule as usize).or_default().push(condition);
        Ok(())
    }

    fn signature(&self) -> &Signature {
        &self.data.signature
    }

    fn arity(&self, SymbolId(symbol): SymbolId) -> Result<usize> {
        let is_known = (symbol as usize) < self.signature().len();
        is_known.then(|| self.signature().arity(Symbol(symbol))).ok_or_else(|| never_issued("symbol", symbol))
    }

    fn term(&self, TermId(term): TermId) -> Result<&Term> {
        self.terms.get(term as usize).ok_or_else(|| never_issued("term", term))
    }

    fn intern(&mut self, term: Term) -> Result<TermId> {
        if let Some(&known) = self.ids.get(&term) {
            return Ok(known);
        }
        check_size(self.terms.len() + 1)?;
        let id = TermId(self.terms.len() as u32);
        self.terms.push(term.clone());
        self.ids.insert(term, id);
        Ok(id)
    }

    /// Counts two terms as a part of the problem.
    fn take(&mut self, [first, second]: [TermId; 2]) -> Result<[Term; 2]> {
        let sides = [self.term(first)?.clone(), self.term(second)?.clone()];
        let size = self.size + sides[0].size() + sides[1].size();
        check_size(size)?;
        self.size = size;
        Ok(sides)
    }
}

pub(crate) fn check_depth(depth: usize) -> Result<()> {
    check_limit(depth, Problem::MAX_DEPTH, "a term has", "levels")
}

fn check_size(size: usize) -> Result<()> {
    check_limit(size, Problem::MAX_SIZE, "the problem has", "occurrences of symbols and variables")
}

fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

fn never_issued(what: &str, id: u32) -> Error {
    Error::new(ErrorKind::InvalidId, format!("the builder has no {what} {id}"))
}
