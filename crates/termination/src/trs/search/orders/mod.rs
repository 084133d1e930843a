//! Searches for orders, by SAT and by local search.

mod local;
mod matrices;
mod maxima;
mod path;
mod products;
mod task;
pub(super) mod usable;

use std::ops::RangeInclusive;

use maxima::Combination;
use nestrel_proof::term::{Rule, Term};
use nestrel_proof::{Attempt, Effort, Halt};
use task::Task;

use super::{Proposal, Scope, Technique};
use crate::trs::explain::cpf;
use crate::trs::kernel::orders::matrices::Semiring;
use crate::trs::kernel::orders::{self, Step};
use crate::trs::kernel::{Evidence, Goal};

#[derive(Clone)]
enum Family {
    Matrices(matrices::Template),
    Maxima(maxima::Template),
    Products,
    Local(local::Template),
    Path(Option<maxima::Template>),
}

/// What an order is to remove. Strings reward other orders than terms do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Rules,
    /// Where dependency pairs are weak, removing rules is worth more effort.
    RestrictedRules,
    Pairs,
    PairsAndRules,
    StringRules,
    RelativeStringRules,
    StringPairs,
}

/// The weight of a family on each target that it is tried on.
type Weights = &'static [(Target, f64)];

pub(super) fn techniques(scope: Scope) -> Vec<Technique> {
    use Combination::{Either, Guessed, Maximum, Sum, Total};
    use Target::*;
    let natural = |dimension, factor, constant, limit| {
        matrices(Semiring::Natural, dimension, 0..=factor, 0..=constant, limit)
    };
    let arctic = |dimension, entry, limit| matrices(Semiring::Arctic, dimension, 0..=entry, 0..=entry, limit);
    let below_zero = |dimension| matrices(Semiring::Arctic, dimension, -1..=1, -1..=2, i32::MAX - 1);
    let template = |combination, constants, limit| maxima::Template { combination, constants, limit };
    let maxima = |combination, constants, limit| Family::Maxima(template(combination, constants, limit));
    let weighted =
        |combination, constant, limit| Family::Path(Some(template(combination, 0..=constant, limit)));
    #[rustfmt::skip]
    let table: &[(&str, Family, Weights)] = &[
        ("sum", natural(1, 1, 1, 4), &[(Rules, 0.05), (RestrictedRules, 0.05), (Pairs, 0.1), (PairsAndRules, 0.5), (StringRules, 0.2), (RelativeStringRules, 0.2), (StringPairs, 0.2)]),
        ("linear", natural(1, 2, 2, 12), &[(Rules, 0.3), (RestrictedRules, 0.2), (Pairs, 1.0), (PairsAndRules, 1.0), (StringRules, 4.0), (RelativeStringRules, 2.0), (StringPairs, 4.0)]),
        ("linear-large", natural(1, 3, 7, 31), &[(Rules, 8.0), (RestrictedRules, 2.0), (Pairs, 12.0)]),
        ("sum-large", natural(1, 1, 7, 20), &[(Pairs, 5.0), (StringPairs, 8.0)]),
        ("max", maxima(Maximum, 0..=3, 8), &[(Pairs, 0.5)]),
        ("max-sum", maxima(Guessed, 0..=3, 8), &[(Pairs, 1.5)]),
        ("max-either", maxima(Either, 0..=1, 4), &[(Pairs, 4.0)]),
        ("negative-sum", maxima(Sum, -1..=2, 5), &[(Pairs, 2.0), (StringPairs, 4.0)]),
        ("negative-max", maxima(Maximum, -2..=3, 7), &[(Pairs, 1.5)]),
        ("negative-either", maxima(Either, -1..=2, 5), &[(Pairs, 4.0)]),
        ("products", Family::Products, &[(Rules, 8.0), (RestrictedRules, 4.0), (Pairs, 2.5)]),
        ("lpo", Family::Path(None), &[(Rules, 2.0), (RestrictedRules, 1.0), (Pairs, 2.0), (StringRules, 16.0), (RelativeStringRules, 8.0)]),
        ("kbo", weighted(Total, 3, 12), &[(Rules, 8.0), (RestrictedRules, 2.0), (StringRules, 16.0), (RelativeStringRules, 8.0)]),
        ("wpo-sum", weighted(Sum, 2, 6), &[(Pairs, 6.0)]),
        ("wpo-max", weighted(Maximum, 3, 7), &[(RestrictedRules, 8.0), (Pairs, 4.0)]),
        ("wpo-max-sum", weighted(Guessed, 2, 6), &[(Pairs, 6.0)]),
        ("matrix-2", natural(2, 1, 1, 3), &[(Rules, 4.0), (RestrictedRules, 0.7), (Pairs, 1.0), (StringRules, 4.0), (RelativeStringRules, 1.0), (StringPairs, 2.0)]),
        ("matrix-2-large", natural(2, 2, 3, 7), &[(RestrictedRules, 2.0), (Pairs, 6.0), (RelativeStringRules, 2.0), (StringPairs, 4.0)]),
        ("matrix-3", natural(3, 1, 1, 3), &[(RestrictedRules, 1.0), (Pairs, 3.0), (StringRules, 4.0), (RelativeStringRules, 1.0), (StringPairs, 2.0)]),
        ("matrix-4", natural(4, 1, 1, 3), &[(RestrictedRules, 2.0), (Pairs, 12.0), (StringRules, 4.0), (RelativeStringRules, 1.0), (StringPairs, 4.0)]),
        ("matrix-5", natural(5, 1, 1, 3), &[(RelativeStringRules, 2.0)]),
        ("arctic-2", arctic(2, 2, 4), &[(Pairs, 3.0), (RelativeStringRules, 1.0), (StringPairs, 1.0)]),
        ("arctic-3", arctic(3, 1, 3), &[(Pairs, 5.0), (StringRules, 4.0), (RelativeStringRules, 1.0), (StringPairs, 1.0)]),
        ("arctic-4", arctic(4, 1, 3), &[(StringRules, 4.0), (RelativeStringRules, 1.0), (StringPairs, 1.0)]),
        ("arctic-5", arctic(5, 1, 3), &[(RelativeStringRules, 2.0), (StringPairs, 2.0)]),
        ("below-zero-2", below_zero(2), &[(Pairs, 10.0), (StringPairs, 4.0)]),
        ("below-zero-3", matrices(Semiring::Arctic, 3, -2..=2, 0..=0, i32::MAX - 1), &[(RelativeStringRules, 2.0)]),
        ("local-matrix", Family::Local(local::Template::Matrices(Semiring::Natural)), &[(StringRules, 2.0), (RelativeStringRules, 0.5), (StringPairs, 0.3)]),
        ("local-arctic", Family::Local(local::Template::Matrices(Semiring::Arctic)), &[(StringRules, 4.0), (RelativeStringRules, 0.5), (StringPairs, 0.3)]),
        ("local-periodic", Family::Local(local::Template::Periodic), &[(StringPairs, 0.7)]),
    ];
    // These stand in for match-bounds on forward closures.
    #[rustfmt::skip]
    let certifiable: &[(&str, Family, Weights)] = &[
        ("arctic-6", arctic(6, 1, 2), &[(StringPairs, 3.0)]),
        ("arctic-8", arctic(8, 1, 2), &[(StringPairs, 6.0)]),
        ("matrix-5", natural(5, 1, 1, 2), &[(StringRules, 8.0), (StringPairs, 6.0)]),
    ];
    let mut techniques = Vec::new();
    let table = table.iter().chain(certifiable.iter().filter(|_| scope == Scope::Certifiable));
    let table = table.map(|(name, family, targets)| (name.to_string(), family.clone(), targets.to_vec()));
    for (name, family, targets) in table.chain(wider()) {
        for (target, weight) in targets {
            let family = family.clone();
            let search = move |goal: &Goal, effort: &Effort| {
                let Some(order) = target.search(&family, goal, effort)? else { return Ok(None) };
                Ok((scope == Scope::All || is_certifiable(goal, &order, effort)?)
                    .then(|| Proposal::simplify(order)))
            };
            techniques.push(Technique::proof(
                format!("orders-{name}/{}", target.name()),
                60_000,
                weight,
                search,
            ));
        }
    }
    techniques
}

/// Larger matrices, up to the largest that the kernel takes. Each size waits longer than the last.
fn wider() -> impl Iterator<Item = (String, Family, Vec<(Target, f64)>)> {
    let sizes = [
        (3, 3, 1.0),
        (4, 2, 1.5),
        (5, 2, 3.0),
        (6, 1, 2.0),
        (7, 1, 4.0),
        (9, 1, 8.0),
        (12, 1, 24.0),
        (16, 1, 64.0),
    ];
    let families = sizes.into_iter().flat_map(|(dimension, entry, weight)| {
        [("matrix", Semiring::Natural), ("arctic", Semiring::Arctic)].map(|(name, semiring)| {
            let family = matrices(semiring, dimension, 0..=entry, 0..=entry, 3 * entry + 1);
            (format!("wide-{name}-{dimension}"), family, weight)
        })
    });
    let below_zero =
        ("wide-below-zero-3".into(), matrices(Semiring::Arctic, 3, -1..=1, -1..=2, i32::MAX - 1), 1.0);
    families.chain([below_zero]).map(|(name, family, weight)| {
        let targets = [
            (Target::RelativeStringRules, 4.0),
            (Target::StringPairs, 8.0),
            (Target::RestrictedRules, 16.0),
            (Target::Pairs, 48.0),
        ];
        let is_below_zero = name.contains("zero");
        let targets = targets
            .into_iter()
            .filter(|(target, _)| !is_below_zero || matches!(target, Target::StringPairs | Target::Pairs));
        (name, family, targets.map(|(target, factor)| (target, factor * weight)).collect())
    })
}

fn is_certifiable(goal: &Goal, order: &Step, effort: &Effort) -> Result<bool, Halt> {
    if !matches!(order, Step::Polynomials(order) if cpf::orders::has_negative(order)) {
        return Ok(true);
    }
    let (_, evidence) = orders::apply(goal, order, effort)?;
    Ok(
        matches!(evidence, Evidence::Orientation(found) if cpf::orders::obstacle(goal, order, &found).is_none()),
    )
}

fn matrices(
    semiring: Semiring,
    dimension: usize,
    factors: RangeInclusive<i32>,
    constants: RangeInclusive<i32>,
    limit: i32,
) -> Family {
    Family::Matrices(matrices::Template { semiring, dimension, factors, constants, limit })
}

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::RestrictedRules => "restricted-rules",
            Self::Pairs => "pairs",
            Self::PairsAndRules => "pairs-and-rules",
            Self::StringRules => "string-rules",
            Self::RelativeStringRules => "relative-string-rules",
            Self::StringPairs => "string-pairs",
        }
    }

    fn search(self, family: &Family, goal: &Goal, effort: &Effort) -> Attempt<Step> {
        match (self, goal) {
            (Self::Rules | Self::RestrictedRules, Goal::Terms(system))
                if (self == Self::Rules) == (system.frozen.is_empty() && !system.is_relative()) =>
            {
                family.search(&Task::of_rules(system, effort))
            }
            (Self::RestrictedRules, Goal::Equational(system)) => {
                family.search(&Task::of_rules(&system.relative(), effort))
            }
            (Self::StringRules | Self::RelativeStringRules, Goal::Strings(system))
                if (self == Self::RelativeStringRules) == system.rules.iter().any(|rule| rule.is_weak) =>
            {
                effort.spend(system.size())?;
                let Ok(system) = system.to_terms() else { return Ok(None) };
                family.search(&Task::of_rules(&system, effort))
            }
            (Self::Pairs | Self::StringPairs, Goal::Pairs(problem))
                if (self == Self::StringPairs) == are_strings(&problem.pairs, &problem.rules) =>
            {
                family.search(&Task::of_pairs(problem, false, effort)?)
            }
            (Self::PairsAndRules, Goal::Pairs(problem)) if problem.frozen.is_empty() => {
                family.search(&Task::of_pairs(problem, true, effort)?)
            }
            _ => Ok(None),
        }
    }
}

fn are_strings(pairs: &[Rule], rules: &[Rule]) -> bool {
    let is_word = |side: &Term| side.size() == side.depth() && !side.is_ground();
    pairs.iter().chain(rules).flat_map(Rule::sides).all(is_word)
}

impl Family {
    fn search(&self, task: &Task) -> Attempt<Step> {
        match self {
            Self::Matrices(template) => task.solve(|sat| template.encode(task, sat)),
            Self::Maxima(template) => task.solve(|sat| template.encode(task, sat).map(Some)),
            Self::Local(template) => template.search(task),
            Self::Products => task.solve(|sat| products::encode(task, sat)),
            Self::Path(weights) => task.solve(|sat| path::encode(weights.as_ref(), task, sat)),
        }
    }
}
