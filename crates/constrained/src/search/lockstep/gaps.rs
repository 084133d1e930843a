//! Guessing by how much one side is ahead of the other, and when: as where one prints a separator before each item and the
//! other after it, or one counts a word at its start and the other at its end.

use foldhash::HashMap;
use nestrel_proof::{Effort, Halt};
use num_traits::ToPrimitive;

use super::conditions::{Literal, MAX_SAMPLES};
use crate::kernel::evaluation::{if_any, value_of};
use crate::kernel::induction::Equation;
use crate::search::lemmas::results::integer_fields;
use crate::search::lemmas::samples::Sample;
use crate::terms::{Expr, Op, Signature, Sort, Value};

const MAX_LEAD: usize = 3;
const MAX_FACTS: usize = 24;
/// Of the differences between two integers.
const MAX_GAPS: usize = 3;

/// The longer trace as constructors and values around `base`, which stands for the shorter one.
fn extension(
    longer: &Value,
    shorter: &Value,
    base: &Expr,
    signature: &Signature,
    depth: usize,
) -> Option<Expr> {
    if longer == shorter {
        return Some(base.clone());
    }
    let Value::Node(constructor, _, fields) = longer else { return None };
    let sorts = &signature.symbols[*constructor].arguments;
    let arguments = fields.iter().zip(sorts).map(|(field, sort)| match sort == base.sort() {
        true => extension(field, shorter, base, signature, depth.checked_sub(1)?),
        false => Some(field.to_term(sort, signature)),
    });
    let arguments = arguments.collect::<Option<_>>().filter(|_| sorts.contains(base.sort()))?;
    Some(signature.apply(*constructor, arguments))
}

/// Equations between two variables for traces, each under at most two of the literals.
pub(super) fn leads(
    traces: [&Expr; 2],
    literals: &[Literal],
    samples: &[Sample],
    signature: &Signature,
    effort: &Effort,
) -> Result<Vec<Expr>, Halt> {
    let equation = |sample: &Sample| {
        let values = traces.map(|trace| &sample.values[trace.as_variable().expect("it is a hole")]);
        [[0, 1], [1, 0]].into_iter().find_map(|[ahead, behind]| {
            let longer = extension(values[ahead], values[behind], traces[behind], signature, MAX_LEAD)?;
            Some(traces[ahead].equals(&longer))
        })
    };
    by_cases(&equation, usize::MAX, literals, samples, effort)
}

/// The same for an integer of each side that are never far apart.
pub(super) fn of_integers(
    sides: [&[Expr]; 2],
    literals: &[Literal],
    samples: &[Sample],
    effort: &Effort,
) -> Result<Vec<Expr>, Halt> {
    let [left, right] = sides.map(|holes| holes.iter().filter(|hole| *hole.sort() == Sort::Int));
    let mut facts = Vec::new();
    for (left, right) in left.flat_map(|left| right.clone().map(move |right| (left, right))) {
        let value = |hole: &Expr, sample: &Sample| sample.values[hole.as_variable()?].as_integer().cloned();
        let varies = |hole| samples.iter().any(|sample| value(hole, sample) != value(hole, &samples[0]));
        let equation =
            |sample: &Sample| {
                Some(right.equals(
                    &left.with(Op::Add, &Expr::integer(value(right, sample)? - value(left, sample)?)),
                ))
            };
        if varies(left) && varies(right) {
            facts.extend(by_cases(&equation, MAX_GAPS, literals, samples, effort)?);
        }
    }
    Ok(facts)
}

/// That an integer of one side is the greater or the less of two of the other, up to a constant: as where one updates the
/// best so far in each round, and the other only when a run ends.
pub(super) fn extremes(sides: [&[Expr]; 2], samples: &[Sample], effort: &Effort) -> Result<Vec<Expr>, Halt> {
    let column = |hole: &Expr| {
        let values = samples
            .iter()
            .take(MAX_SAMPLES)
            .map(|sample| sample.values[hole.as_variable()?].as_integer()?.to_i32());
        Some((hole.clone(), values.map(|value| value.map(i64::from)).collect::<Option<Vec<_>>>()?))
    };
    let (columns, mut facts) =
        (sides.map(|holes| Vec::from_iter(holes.iter().filter_map(column))), Vec::new());
    for [ours, theirs] in [[0, 1], [1, 0]].map(|order| order.map(|side| &columns[side])) {
        effort.spend(ours.len() * theirs.len() * theirs.len())?;
        let pairs = theirs
            .iter()
            .enumerate()
            .flat_map(|(at, first)| theirs[..at].iter().map(move |second| [first, second]));
        for [(first, firsts), (second, seconds)] in pairs {
            let values = || firsts.iter().zip(seconds);
            if !(values().any(|(first, second)| first < second)
                && values().any(|(first, second)| first > second))
            {
                continue;
            }
            for ((term, own), is_greatest) in ours.iter().flat_map(|column| [(column, true), (column, false)])
            {
                let extreme = if is_greatest { i64::max } else { i64::min };
                let mut gaps = values().zip(own).map(|((&first, &second), own)| own - extreme(first, second));
                if let Some(gap) = gaps.next().filter(|&gap| gaps.all(|other| other == gap)) {
                    let cases = if is_greatest { [second, first] } else { [first, second] };
                    let chosen =
                        Expr::apply(Op::Ite, [first.at_most(second), cases[0].clone(), cases[1].clone()]);
                    facts.push(term.equals(&chosen.plus(gap)));
                }
            }
        }
    }
    Ok(facts)
}

/// That the result of one call is that of the other or an argument, as where a loop carries the greatest cell so far.
/// The last two variables are the results.
pub(super) fn choices(
    all: &[Expr],
    goal: &Equation,
    samples: &[Sample],
    effort: &Effort,
) -> Result<Vec<Expr>, Halt> {
    let (arguments, results) =
        all[goal.equation.sorts.len()..].split_at(all.len() - goal.equation.sorts.len() - 2);
    let integers = |result: &Expr| match result.sort() {
        Sort::Int => vec![result.clone()],
        _ => integer_fields(result, goal).into_iter().map(|(_, field)| field).collect(),
    };
    let mut facts = Vec::new();
    for [own, other] in [[0, 1], [1, 0]].map(|sides| sides.map(|side| integers(&results[side]))) {
        for (own, other) in own.iter().flat_map(|own| other.iter().map(move |other| (own, other))) {
            let mut differing = Vec::new();
            for sample in samples.iter().take(MAX_SAMPLES) {
                let [own, other] = [own, other].map(|term| if_any(value_of(term, &sample.values, effort)));
                if let (Some(own), Some(other)) = (own?, other?) {
                    differing.extend((own != other).then_some((own, sample)));
                }
            }
            let is_taken = |argument: &&Expr| {
                let index = argument.as_variable().expect("it is a variable");
                !differing.is_empty() && differing.iter().all(|(own, sample)| *own == sample.values[index])
            };
            let taken = arguments.iter().filter(is_taken);
            facts.extend(taken.map(|argument| Expr::any([own.equals(other), own.equals(argument)])));
        }
    }
    Ok(facts)
}

/// The equations that the samples have, each under at most two of the literals. None if there are more than `most`.
fn by_cases(
    equation: &dyn Fn(&Sample) -> Option<Expr>,
    most: usize,
    literals: &[Literal],
    samples: &[Sample],
    effort: &Effort,
) -> Result<Vec<Expr>, Halt> {
    let samples = &samples[..samples.len().min(MAX_SAMPLES)];
    // Each equation that occurs, with a bit for each sample that it holds in.
    let (mut equations, mut places) = (Vec::<(Expr, u128)>::new(), HashMap::default());
    for (index, sample) in samples.iter().enumerate() {
        effort.spend(40)?;
        let Some(equation) = equation(sample).filter(|_| equations.len() <= most) else {
            return Ok(Vec::new());
        };
        let place = *places.entry(equation.clone()).or_insert(equations.len());
        equations.resize(places.len(), (equation, 0));
        equations[place].1 |= 1 << index;
    }
    if equations.len() <= 1 {
        return Ok(equations.into_iter().map(|(equation, _)| equation).collect());
    }
    let decided =
        |holds: u128| equations.iter().find(|(_, where_true)| holds != 0 && holds & !where_true == 0);
    let (plain, open): (Vec<_>, Vec<_>) =
        literals.iter().cloned().partition(|(_, holds)| decided(*holds).is_some());
    let (mut covered, mut cases) = (plain.iter().fold(0, |covered, (_, holds)| covered | holds), plain);
    let mut pairs =
        Vec::from_iter((0..open.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later])));
    pairs.sort_by_key(|&[earlier, later]| (open[earlier].1 & open[later].1).count_zeros());
    for [(first, first_holds), (second, second_holds)] in
        pairs.into_iter().map(|pair| pair.map(|index| &open[index]))
    {
        let holds = first_holds & second_holds;
        if holds & !covered != 0 && decided(holds).is_some() {
            covered |= holds;
            cases.push((Expr::all([first.clone(), second.clone()]), holds));
        }
    }
    Ok(cases
        .iter()
        .take(MAX_FACTS)
        .filter_map(|(case, holds)| Some(case.implies(&decided(*holds)?.0)))
        .collect())
}
