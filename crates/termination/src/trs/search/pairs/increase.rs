//! Searches for the linear interpretation of bounded increase, by SAT.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use nestrel_proof::solver::sat::{Bit, Sat, Unary};
use nestrel_proof::term::{Head, Rule, Symbol, Term, Variable};
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use crate::trs::kernel::PairProblem;
use crate::trs::kernel::pairs::Step;
use crate::trs::kernel::pairs::increase::Increase;
use crate::trs::kernel::pairs::increase::calculus::{self, Constraint, Derivation};
use crate::trs::kernel::pairs::sizes::inequalities::Linear;
use crate::trs::search::Proposal;

const MAX_RULES: usize = 60;
/// Sums are exact, as rules must be oriented in both directions.
const NO_LIMIT: i32 = i32::MAX - 1;

/// The coefficient of each variable, and under `None` the constant.
type Form = BTreeMap<Option<Variable>, Unary>;
/// What is added, and what is subtracted.
type Difference = [Form; 2];

/// A symbol's constant, and for each argument whether that is added and whether it is subtracted.
struct Unknowns {
    constant: Unary,
    signs: Vec<[Bit; 2]>,
}

struct Encoding {
    symbols: BTreeMap<Symbol, Unknowns>,
    known: HashMap<Term, Difference>,
}

pub(super) fn find(problem: &PairProblem, prefers_last: bool, effort: &Effort) -> Attempt<Proposal> {
    if !problem.is_innermost
        || problem.rules.is_empty()
        || problem.rules.len() + problem.pairs.len() > MAX_RULES
    {
        return Ok(None);
    }
    let Some(derivations) = accepted(calculus::derive(problem, prefers_last, effort))? else {
        return Ok(None);
    };
    let roots = BTreeSet::from_iter(problem.pairs.iter().flat_map(Rule::sides).filter_map(Term::symbol));
    Sat::attempt(effort, |sat| {
        let symbols =
            problem.pairs.iter().chain(&*problem.rules).flat_map(Rule::sides).flat_map(Term::symbols);
        let unknowns = |symbol| {
            let is_root = roots.contains(&symbol);
            let signs = (0..problem.signature.arity(symbol)).map(|_| {
                let (is_added, is_subtracted) = (sat.bit(), if is_root { sat.bit() } else { Bit::FALSE });
                [is_added, sat.and(is_subtracted, !is_added)]
            });
            (
                symbol,
                Unknowns { signs: signs.collect(), constant: sat.unary(0..=if is_root { 2 } else { 1 }) },
            )
        };
        let symbols = BTreeSet::from_iter(symbols).into_iter().map(unknowns).collect();
        let mut encoding = Encoding { symbols, known: HashMap::default() };
        encoding.orient_usable_rules(problem, sat)?;
        let (mut strict, mut bounded) = (Vec::new(), Vec::new());
        for derivations in &derivations {
            let cases =
                derivations.iter().flat_map(Derivation::cases).map(|case| encoding.compare(sat, case));
            let (falls, stays_above): (Vec<_>, Vec<_>) = cases.collect::<Result<_, _>>()?;
            strict.push(sat.all(falls));
            bounded.push(sat.all(stays_above));
        }
        let both =
            Vec::from_iter(strict.iter().zip(&bounded).map(|(&strict, &bounded)| sat.and(strict, bounded)));
        sat.require_any(strict.iter().copied());
        sat.require_any(bounded.iter().copied());
        if !sat.solve_for_many(&[both, strict, bounded].concat())? {
            return Ok(None);
        }
        let form = |(&symbol, Unknowns { constant, signs }): (&Symbol, &Unknowns)| {
            let factors =
                signs.iter().map(|signs| i64::from(sat.value(signs[0])) - i64::from(sat.value(signs[1])));
            (symbol, Linear(sat.unary_value(constant).map(i64::from).into_iter().chain(factors).collect()))
        };
        let (ranks, values) =
            encoding.symbols.iter().map(form).partition(|(symbol, _)| roots.contains(symbol));
        Ok(Some(Proposal::simplify(Step::Increase(Increase { values, ranks, prefers_last }))))
    })
}

fn add(sat: &mut Sat, sum: &mut Form, condition: Bit, form: &Form) {
    for (&key, entry) in form.iter().filter(|_| condition != Bit::FALSE) {
        let (total, part) = (sum.entry(key).or_insert(Unary::constant(0)), sat.zero_unless(condition, entry));
        *total = sat.saturated_sum(total, &part, NO_LIMIT);
    }
}

fn minus(sat: &mut Sat, first: &Difference, second: &Difference) -> Difference {
    let mut result = first.clone();
    add(sat, &mut result[0], Bit::TRUE, &second[1]);
    add(sat, &mut result[1], Bit::TRUE, &second[0]);
    result
}

/// Whether no coefficient is negative, and the constant is at least `least` if that is given.
fn is_at_least(sat: &mut Sat, [added, subtracted]: &Difference, least: Option<i32>) -> Bit {
    let entry = |form: &Form, key| form.get(&key).cloned().unwrap_or(Unary::constant(0));
    let margins = subtracted
        .keys()
        .flatten()
        .map(|&variable| (Some(variable), 0))
        .chain(least.map(|least| (None, least)));
    let holds = Vec::from_iter(
        margins.map(|(key, margin)| sat.at_least(&entry(added, key), &entry(subtracted, key).plus(margin))),
    );
    sat.all(holds)
}

impl Encoding {
    fn value(&mut self, sat: &mut Sat, term: &Term) -> Result<Difference, Halt> {
        if let Some(known) = self.known.get(term) {
            return Ok(known.clone());
        }
        let mut value = Difference::default();
        match term.head() {
            Head::Variable(variable) => _ = value[0].insert(Some(variable), Unary::constant(1)),
            Head::Symbol(symbol) => {
                value[0].insert(None, self.symbols[&symbol].constant.clone());
                for (index, argument) in term.arguments().iter().enumerate() {
                    let [below, _] = self.value(sat, argument)?;
                    for (sum, sign) in value.iter_mut().zip(self.symbols[&symbol].signs[index]) {
                        add(sat, sum, sign, &below);
                    }
                    sat.charge_with(8)?;
                }
            }
        }
        self.known.insert(term.clone(), value.clone());
        Ok(value)
    }

    /// The value of the first side, and by how much that exceeds the second.
    fn fall(&mut self, sat: &mut Sat, [lhs, rhs]: [&Term; 2]) -> Result<[Difference; 2], Halt> {
        let (left, right) = (self.value(sat, lhs)?, self.value(sat, rhs)?);
        let fall = minus(sat, &left, &right);
        sat.charge_with(20).map(|()| [left, fall])
    }

    /// Requires that the rank does not rise. Gives whether it falls, and whether it is bounded.
    fn compare(&mut self, sat: &mut Sat, case: &Constraint) -> Result<(Bit, Bit), Halt> {
        let forms = self.fall(sat, case.claim.each_ref())?;
        let mut inherits = [Bit::FALSE; 2];
        if let Some(assumed) = &case.assumed {
            let others = self.fall(sat, assumed.each_ref())?;
            inherits = [0, 1].map(|part| {
                let rest = minus(sat, &forms[part], &others[part]);
                is_at_least(sat, &rest, Some(0))
            });
        }
        let [weak, strict] = [0, 1].map(|least| is_at_least(sat, &forms[1], Some(least)));
        let is_least_at_zero = is_at_least(sat, &forms[0], None);
        sat.require_any([inherits[1], weak]);
        Ok((sat.or(inherits[1], strict), sat.or(inherits[0], is_least_at_zero)))
    }

    fn orient_usable_rules(&mut self, problem: &PairProblem, sat: &mut Sat) -> Result<(), Halt> {
        let defined = BTreeSet::from_iter(problem.rules.iter().filter_map(|rule| rule.lhs.symbol()));
        // Whether a symbol may be evaluated below a positive coefficient, and below a negative one.
        let usable = BTreeMap::from_iter(defined.into_iter().map(|symbol| (symbol, [sat.bit(), sat.bit()])));
        let mut waiting =
            Vec::from_iter(problem.pairs.iter().map(|pair| (&pair.rhs, [Bit::TRUE, Bit::FALSE])));
        for Rule { lhs, rhs, .. } in problem.rules.iter() {
            let Some(&directions) = lhs.symbol().and_then(|root| usable.get(&root)) else { continue };
            for (is_usable, sides) in directions.into_iter().zip([[lhs, rhs], [rhs, lhs]]) {
                let [_, fall] = self.fall(sat, sides)?;
                let holds = is_at_least(sat, &fall, Some(0));
                sat.require_any([!is_usable, holds]);
            }
            waiting.push((rhs, directions));
        }
        while let Some((term, directions)) = waiting.pop() {
            let Some(symbol) = term.symbol() else { continue };
            for (is_here, &is_usable) in directions.into_iter().zip(usable.get(&symbol).into_iter().flatten())
            {
                sat.require_any([!is_here, is_usable]);
            }
            for (argument, &[is_added, is_subtracted]) in
                term.arguments().iter().zip(&self.symbols[&symbol].signs)
            {
                let below = [0, 1].map(|way| {
                    let (kept, turned) =
                        (sat.and(directions[way], is_added), sat.and(directions[1 - way], is_subtracted));
                    sat.or(kept, turned)
                });
                waiting.push((argument, below));
            }
        }
        Ok(())
    }
}
