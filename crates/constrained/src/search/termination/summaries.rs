//! Summaries of the functions that are called in arguments: bounds on their results, and the cases of their rules.

use std::collections::BTreeSet;

use nestrel_proof::{Effort, Halt};
use num_bigint::BigInt;

use crate::kernel::coverage::parameters;
use crate::kernel::smt::{Arithmetic, Smt};
use crate::kernel::termination::pairs;
use crate::kernel::termination::summaries::{Summaries, Summary};
use crate::problem::ProblemData;
use crate::search::houdini::{Clause, Houdini};
use crate::system::{Rule, System};
use crate::terms::{Expr, Op, Signature, Sort, Symbol};

const MAX_CONSTANTS: usize = 4;
/// How many more constructors than an argument a result may have.
const MAX_GROWTH: i64 = 3;
const QUERY_BUDGET: u64 = 200_000;

pub(in crate::search) fn find(problem: &ProblemData, effort: &Effort) -> Result<Summaries, Halt> {
    let (system, signature) = (problem.system(), &*problem.signature);
    let calls = system.all_rules().flat_map(|rule| rule.rhs.calls());
    let is_wanted =
        system.reachable(calls.flat_map(|(_, call)| call.calls().skip(1)).map(|(symbol, _)| symbol));
    let literals = system.all_rules().flat_map(|rule| rule.rhs.subterms()).filter_map(Expr::as_integer);
    let sizes = BTreeSet::from_iter(
        literals.map(|value| BigInt::from(value.magnitude().clone())).chain([0.into(), 1.into()]),
    );
    let constants =
        BTreeSet::from_iter(sizes.into_iter().take(MAX_CONSTANTS).flat_map(|size| [-&size, size]));
    let guesses =
        (0..is_wanted.len()).map(|symbol| match is_wanted[symbol] && !system.rules[symbol].is_empty() {
            true => guesses(&system, symbol, &constants),
            false => Default::default(),
        });
    let (candidates, witnesses): (Vec<_>, Vec<_>) = guesses.unzip();
    let predicate =
        |symbol: Symbol, terms: &[Expr]| is_wanted[symbol].then(|| Expr::apply(Op::Predicate(symbol), terms));
    let obligations = pairs::obligations(problem, &predicate, effort)?;
    let clauses = obligations.iter().map(|(facts, conclusion)| Clause { facts, conclusion }).collect();
    let (mut houdini, mut smt) =
        (Houdini { clauses, inputs: &[], candidates }, Smt::new(signature, Arithmetic::Exact, effort));
    smt.query_budget = QUERY_BUDGET;
    loop {
        houdini.weaken(&mut smt)?;
        let mut is_stable = true;
        for (symbol, candidates) in houdini.candidates.iter_mut().enumerate() {
            candidates.retain(|candidate| !candidate.is(true));
            let kept = with_witness(candidates, symbol, &witnesses[symbol], signature, &mut smt)?;
            is_stable &= std::mem::replace(candidates, kept).len() == candidates.len();
        }
        if is_stable {
            break;
        }
    }
    let mut summaries = Summaries::new();
    for (symbol, (mut kept, witnesses)) in houdini.candidates.into_iter().zip(witnesses).enumerate() {
        for index in (0..kept.len()).rev() {
            let candidate = kept.remove(index);
            if !smt.proves(&kept, &candidate)? {
                kept.insert(index, candidate);
            }
        }
        summaries
            .extend((!kept.is_empty()).then(|| (symbol, Summary { formula: Expr::all(kept), witnesses })));
    }
    Ok(summaries)
}

/// As many of the candidates as allow one of the witnesses together.
fn with_witness(
    candidates: &[Expr],
    symbol: Symbol,
    witnesses: &[Expr],
    signature: &Signature,
    smt: &mut Smt,
) -> Result<Vec<Expr>, Halt> {
    let mut is_total = |formulas: &[Expr]| {
        let summary = Summary { formula: Expr::all(formulas.to_vec()), witnesses: witnesses.into() };
        let (facts, allows_one) = summary.totality(symbol, signature);
        smt.proves(&facts, &allows_one)
    };
    if candidates.is_empty() || is_total(candidates)? {
        return Ok(candidates.into());
    }
    let mut kept = Vec::new();
    for candidate in candidates {
        kept.push(candidate.clone());
        if !is_total(&kept)? {
            kept.pop();
        }
    }
    Ok(kept)
}

/// Candidates for a symbol's summary, and for its witnesses.
fn guesses(system: &System, symbol: Symbol, constants: &BTreeSet<BigInt>) -> (Vec<Expr>, Vec<Expr>) {
    let (signature, arguments) = (&*system.signature, parameters(&system.signature, symbol));
    let result = Expr::variable(arguments.len(), signature.symbols[symbol].result.clone());
    let mut witnesses =
        Vec::from_iter(arguments.iter().filter(|argument| argument.sort() == result.sort()).cloned());
    let mut candidates = Vec::new();
    match result.sort() {
        Sort::Int => {
            let bases = [&[Expr::integer(0)][..], &witnesses].concat();
            let shifted = |base: &Expr| {
                Vec::from_iter(constants.iter().map(|gap| base.with(Op::Add, &Expr::integer(gap.clone()))))
            };
            witnesses = bases.iter().flat_map(shifted).collect();
            candidates
                .extend(witnesses.iter().flat_map(|bound| [bound.at_most(&result), result.at_most(bound)]));
        }
        Sort::Term(_) => {
            let weight = |term: &Expr| Expr::apply(Op::Weight, [term.clone()]);
            let mut bounds =
                Vec::from_iter(arguments.iter().filter(|term| !term.sort().is_theory()).map(weight));
            bounds.extend((bounds.len() > 1).then(|| Expr::apply(Op::Add, bounds.clone())));
            for bound in &bounds {
                candidates
                    .extend((-1..=MAX_GROWTH).map(|growth| weight(&result).at_most(&bound.plus(growth))));
            }
            witnesses.extend(small_value(result.sort(), signature, 3));
        }
        _ => witnesses
            .extend([false, true].map(Expr::truth).into_iter().filter(|truth| truth.sort() == result.sort())),
    }
    let is_closed =
        |rule: &&Rule| rule.is_plain() && !rule.rhs.has_call() && rule.extra_variables().next().is_none();
    for rule in system.rules[symbol].iter().filter(is_closed).filter(|_| result.sort().is_theory()) {
        let (conditions, images) =
            rule.applied_to(&arguments, signature, |_, _| unreachable!("the rule has no extra variable"));
        witnesses.push(rule.rhs.substitute(&images));
        candidates.push(Expr::all(conditions).implies(&result.equals(&witnesses[witnesses.len() - 1])));
    }
    (candidates, witnesses)
}

/// The lightest value of a sort among those up to a depth.
fn small_value(sort: &Sort, signature: &Signature, depth: usize) -> Option<Expr> {
    match sort {
        Sort::Int => Some(Expr::integer(0)),
        Sort::Bool => Some(Expr::truth(false)),
        _ => {
            let values = signature.constructors(sort).filter(|_| depth > 0).filter_map(|constructor| {
                let fields = signature.symbols[constructor]
                    .arguments
                    .iter()
                    .map(|field| small_value(field, signature, depth - 1));
                Some(signature.apply(constructor, fields.collect::<Option<_>>()?))
            });
            values.min_by_key(Expr::size)
        }
    }
}
