//! Weights of symbols or of ground calls, by linear programming. Unlike SAT it finds numbers of any size.

use std::collections::BTreeMap;

use nestrel_proof::math::over_common_denominator;
use nestrel_proof::solver::linear::{Cone, Row};
use nestrel_proof::{Attempt, Effort, accepted};
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::Proposal;
use crate::ptrs::kernel::calls::{self, CallProblem, measure};
use crate::ptrs::kernel::interpretation::Interpretation;
use crate::ptrs::kernel::{Claim, Goal, System, rules};

/// The solver adds entries up in 64 bits.
const MAX_ENTRY: u64 = 1 << 44;

/// Coefficients by column.
pub(super) type Form = BTreeMap<usize, BigRational>;

/// Natural weights under which no form is negative, and as many forms and weights as possible are positive.
pub(super) fn widest_point(columns: usize, forms: &[Form], effort: &Effort) -> Attempt<Vec<u64>> {
    let mut rows: Vec<Row> = (0..columns).map(|column| vec![(column, 1)]).collect();
    for form in forms {
        effort.spend(20 * form.len())?;
        let entries = form.iter().filter(|(_, entry)| !entry.is_zero());
        let (_, numerators) = over_common_denominator(entries.clone().map(|(_, entry)| entry));
        let row = entries.zip(numerators).map(|((&column, _), entry)| {
            Some((column, i64::try_from(entry).ok().filter(|entry| entry.unsigned_abs() <= MAX_ENTRY)?))
        });
        let Some(row) = row.collect() else { return Ok(None) };
        rows.push(row);
    }
    Cone::new(columns, &rows, effort)?.widest_point()
}

/// Each symbol adds its weight to the sum of its arguments.
pub(super) fn of_symbols(system: &System, effort: &Effort) -> Attempt<Proposal> {
    let mut forms = Vec::new();
    for rule in &*system.rules {
        let (mut symbols, mut variables) = (Form::new(), Form::new());
        let sides =
            rule.branches.iter().map(|(chance, rhs)| (-chance, rhs)).chain([(BigRational::one(), &rule.lhs)]);
        for (share, side) in sides {
            effort.spend(10 * side.size())?;
            side.symbols().for_each(|symbol| *symbols.entry(symbol.index()).or_default() += &share);
            side.variables().for_each(|variable| *variables.entry(variable.index()).or_default() += &share);
        }
        if variables.values().any(|loss| *loss < BigRational::zero()) {
            return Ok(None);
        }
        forms.push(symbols);
    }
    let Some(weights) = widest_point(system.signature.len(), &forms, effort)? else { return Ok(None) };
    let symbols = system.signature.symbols().zip(weights).map(|(symbol, weight)| {
        let arguments = (0..system.signature.arity(symbol)).map(|argument| (1, vec![(argument, 0)]));
        (symbol, vec![arguments.chain((weight > 0).then_some((weight, Vec::new()))).collect()])
    });
    let step = rules::Step::Interpretation(Interpretation { dimension: 1, symbols: symbols.collect() });
    let removes = |(goals, _): &(Vec<Goal>, _)| !matches!(&goals[..], [Goal::Rules(rest)] if rest.rules.len() == system.rules.len());
    Ok(accepted(rules::apply(system, &step, effort))?.filter(removes).map(|_| Proposal::simplify(step)))
}

pub(super) fn of_types(problem: &CallProblem, effort: &Effort) -> Attempt<Proposal> {
    if problem.system.claim == Claim::Confined {
        return Ok(None);
    }
    let Some(types) = measure::types(problem, effort)? else { return Ok(None) };
    let mut forms = Vec::new();
    for adp in &problem.adps {
        for matched in types.matched_by(adp, effort)? {
            effort.spend(10 * adp.size())?;
            let mut form = Form::from([(matched, BigRational::one())]);
            for (chance, calls) in &adp.branches {
                calls.iter().for_each(|call| *form.entry(types.numbers[call]).or_default() -= chance);
            }
            forms.push(form);
        }
    }
    let Some(weights) = widest_point(types.calls.len(), &forms, effort)? else { return Ok(None) };
    let counting = |problem: &CallProblem| problem.adps.iter().filter(|adp| adp.counts).count();
    let settles = counting(&measure::by_types(problem, &weights, effort)?.0) < counting(problem);
    Ok(settles.then(|| Proposal::simplify(calls::Step::Types(weights))))
}
