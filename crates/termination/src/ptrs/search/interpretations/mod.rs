//! Searches for multilinear interpretations, by SAT over binary numbers.

mod encoding;

use std::collections::BTreeSet;

use encoding::{Encoding, Template};
use nestrel_proof::solver::sat::{Bit, Sat};
use nestrel_proof::term::{Rule, Symbol, Term};
use nestrel_proof::{Attempt, Effort};

use super::{Proposal, Technique, on_calls, on_rules};
use crate::ptrs::kernel::calls::{self, CallProblem, confinement};
use crate::ptrs::kernel::interpretation::Interpretation;
use crate::ptrs::kernel::{Claim, System, rules};
use crate::trs::kernel::pairs::Rewriting;
use crate::trs::search::needed_rules;

pub(super) fn techniques() -> Vec<Technique> {
    let linear = |dimension, slope, constant, width| Template {
        dimension,
        slope,
        constant,
        width,
        has_products: false,
    };
    let products = |template| Template { has_products: true, ..template };
    let table = [
        ("sum", linear(1, 1, 2, 4), 0.2, 0.1),
        ("linear", linear(1, 2, 3, 6), 0.4, 0.4),
        ("linear-large", linear(1, 3, 5, 9), 2.0, 2.0),
        ("products", products(linear(1, 2, 2, 5)), 3.0, 3.0),
        ("matrix-2", linear(2, 1, 2, 3), 1.5, 1.5),
        ("matrix-2-large", linear(2, 2, 3, 6), 3.0, 3.0),
        ("matrix-2-products", products(linear(2, 1, 3, 4)), 10.0, 10.0),
        ("matrix-3", linear(3, 1, 2, 4), 6.0, 6.0),
    ];
    let techniques = table.into_iter().flat_map(|(name, template, on_all, on_marked)| {
        [
            on_rules(&format!("interpretations-{name}/rules"), 60_000, on_all, move |system, effort| {
                let found = orient_rules(template, system, effort)?;
                Ok(found.map(|found| Proposal::simplify(rules::Step::Interpretation(found))))
            }),
            on_calls(&format!("interpretations-{name}/calls"), 60_000, on_marked, move |problem, effort| {
                let found = orient_calls(template, problem, effort)?;
                let is_confined = problem.system.claim == Claim::Confined;
                let step = if is_confined { calls::Step::Sizes } else { calls::Step::Interpretation };
                Ok(found.map(|found| Proposal::simplify(step(found))))
            }),
        ]
    });
    techniques.collect()
}

fn symbols<'a>(rules: impl Iterator<Item = &'a Rule>) -> BTreeSet<Symbol> {
    rules.flat_map(Rule::sides).flat_map(Term::symbols).collect()
}

fn orient_rules(template: Template, system: &System, effort: &Effort) -> Attempt<Interpretation> {
    Sat::attempt(effort, |sat| {
        let all = symbols(system.plain().collect::<Vec<_>>().iter());
        let Some(mut encoding) = Encoding::new(template, &system.signature, &all, None, sat)? else {
            return Ok(None);
        };
        let mut removals = Vec::new();
        for rule in &*system.rules {
            let Some(descent) = encoding.rule(sat, rule)? else { return Ok(None) };
            sat.require(descent.never_rises);
            match system.claim {
                Claim::Bounded => sat.require(descent.falls),
                _ => removals.push(sat.any(descent.branches.iter().map(|branch| branch.falls))),
            }
        }
        if system.claim == Claim::Finite {
            sat.require_any(removals.iter().copied());
        }
        Ok(sat.solve_for_many(&removals)?.then(|| encoding.decode(sat)))
    })
}

fn orient_calls(template: Template, problem: &CallProblem, effort: &Effort) -> Attempt<Interpretation> {
    let is_confined = problem.system.claim == Claim::Confined;
    if is_confined && !problem.adps.iter().all(|adp| adp.is_tail) {
        return Ok(None);
    }
    let (system, pairs) = (&problem.system, problem.pairs());
    let rewriting = problem.starts_normal().then(|| Rewriting::of(&pairs, effort)).transpose()?;
    let is_usable = match &rewriting {
        Some(rewriting) => rewriting.called_rules(&pairs.pairs, &|_, _| true)?,
        None => vec![true; pairs.rules.len()],
    };
    let usable = pairs.rules.iter().zip(&is_usable).filter_map(|(rule, is_usable)| is_usable.then_some(rule));
    let all = symbols(usable.chain(&pairs.pairs));
    let marked: BTreeSet<_> = pairs.pairs.iter().flat_map(Rule::sides).filter_map(Term::symbol).collect();
    Sat::attempt(effort, |sat| {
        let Some(mut encoding) = Encoding::new(template, &system.signature, &all, Some(&marked), sat)? else {
            return Ok(None);
        };
        let is_needed = match &rewriting {
            Some(rewriting) => needed_rules(rewriting, &pairs.pairs, &is_usable, sat, |sat, f, index| {
                encoding.depends_on(sat, f, index)
            })?,
            None => vec![Bit::TRUE; is_usable.len()],
        };
        if is_confined {
            let is_inert = confinement::inert_symbols(system);
            for &symbol in all.iter().filter(|&&symbol| system.signature.arity(symbol) > 0) {
                if marked.contains(&symbol) || !is_inert[symbol.index()] {
                    encoding.require_sum(sat, symbol, !marked.contains(&symbol));
                }
            }
        }
        // For each rule and branch, whether a step leaves the marks above no larger.
        let mut is_harmless = Vec::new();
        for (rule, first) in system.rules.iter().zip(system.first_branches()) {
            is_harmless.push(vec![Bit::TRUE; rule.branches.len()]);
            if is_usable[first] {
                let Some(descent) = encoding.rule(sat, rule)? else { return Ok(None) };
                sat.require_any([!is_needed[first], descent.never_rises]);
                let branches =
                    descent.branches.iter().map(|branch| sat.implies(is_needed[first], branch.never_rises));
                *is_harmless.last_mut().expect("it was just added") = branches.collect();
            }
        }
        if is_confined {
            is_harmless.iter().flatten().for_each(|&is_harmless| sat.require(is_harmless));
        }
        let mut removals = Vec::new();
        for adp in &problem.adps {
            let branches: Vec<_> = adp.branches.iter().map(|(chance, calls)| (chance, &calls[..])).collect();
            let Some(descent) = encoding.descent(sat, &adp.lhs, &branches)? else { return Ok(None) };
            sat.require(descent.never_rises);
            let mut falls: Vec<_> = descent.branches.iter().map(|branch| branch.falls).collect();
            for (falls, &is_harmless) in
                falls.iter_mut().zip(&is_harmless[adp.rule]).filter(|_| problem.is_nested)
            {
                *falls = sat.and(*falls, is_harmless);
            }
            removals.extend(match system.claim {
                Claim::Finite => Some(sat.any(falls)),
                Claim::Bounded => adp.counts.then_some(descent.falls),
                Claim::Confined => {
                    descent.branches.iter().for_each(|branch| sat.require(branch.never_rises));
                    None
                }
            });
        }
        if !is_confined {
            sat.require_any(removals.iter().copied());
        }
        Ok(sat.solve_for_many(&removals)?.then(|| encoding.decode(sat)))
    })
}
