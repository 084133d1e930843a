//! The untrusted part of the probabilistic prover: it comes up with steps.

mod calls;
mod families;
mod interpretations;
mod rules;
mod walks;
mod weights;

use std::borrow::Cow;

use nestrel_proof::math::graph;
use nestrel_proof::{Attempt, Effort};

use super::Probabilistic;
use super::kernel::calls::CallProblem;
use super::kernel::calls::entry::call_graph;
use super::kernel::{self, Claim, Goal, Step, System};
use crate::trs;

type Technique = nestrel_proof::Technique<Probabilistic>;
type Proposal = nestrel_proof::Proposal<Probabilistic>;

/// Of attempts that cost the same, the earlier technique runs first.
pub(crate) fn techniques() -> Vec<Technique> {
    let families = [
        vec![Technique::proof("entry", 1, 1.0, enter)],
        rules::techniques(),
        calls::techniques(),
        interpretations::techniques(),
        walks::techniques(),
        families::techniques(),
        borrowed_techniques(),
    ];
    families.into_iter().flatten().collect()
}

fn enter(goal: &Goal, _: &Effort) -> Attempt<Proposal> {
    let Goal::Input(problem) = goal else { return Ok(None) };
    Ok(System::obstacle(problem).is_none().then(|| Proposal::simplify(Step::Entry).translating()))
}

/// The termination prover's techniques: all on its own goals, and those that remove pairs also on annotated pairs.
fn borrowed_techniques() -> Vec<Technique> {
    let on_plain = trs::search::techniques().into_iter().filter(|technique| technique.name() != "entry");
    let on_plain = on_plain.filter_map(|technique| technique.lift("plain-", 1.5, plain_goal, Step::Plain));
    let removes_pairs =
        |name: &str| name == "pairs-subterm" || name.ends_with("/pairs") || name.ends_with("/string-pairs");
    let on_calls = trs::search::techniques().into_iter().filter(|technique| removes_pairs(technique.name()));
    let on_calls = on_calls.filter_map(|technique| {
        technique.lift("calls-", 2.0, pairs_of_calls, |step| kernel::calls::Step::Pairs(step).into())
    });
    on_plain.chain(on_calls).collect()
}

fn plain_goal<'a>(goal: &'a Goal, _: &Effort) -> Attempt<Cow<'a, trs::kernel::Goal>> {
    Ok(if let Goal::Plain(goal) = goal { Some(Cow::Borrowed(goal)) } else { None })
}

fn pairs_of_calls<'a>(goal: &'a Goal, effort: &Effort) -> Attempt<Cow<'a, trs::kernel::Goal>> {
    match goal {
        Goal::Calls(problem) if problem.system.claim != Claim::Bounded => {
            effort.spend(problem.size() + problem.system.size())?;
            Ok(Some(Cow::Owned(trs::kernel::Goal::Pairs(problem.pairs()))))
        }
        _ => Ok(None),
    }
}

/// For each symbol on a cycle of the call graph, its component.
fn recursive_components(system: &System) -> Vec<Option<usize>> {
    let mut numbers = vec![None; system.signature.len()];
    for (number, symbols) in graph::cyclic_components(&call_graph(system)).into_iter().enumerate() {
        symbols.into_iter().for_each(|symbol| numbers[symbol] = Some(number));
    }
    numbers
}

fn on_rules(
    name: &str,
    first_budget: u64,
    weight: f64,
    search: impl Fn(&System, &Effort) -> Attempt<Proposal> + Send + Sync + 'static,
) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Rules(system) => effort.spend(system.size()).and_then(|()| search(system, effort)),
        _ => Ok(None),
    })
}

fn on_calls(
    name: &str,
    first_budget: u64,
    weight: f64,
    search: impl Fn(&CallProblem, &Effort) -> Attempt<Proposal> + Send + Sync + 'static,
) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Calls(problem) => effort.spend(problem.size()).and_then(|()| search(problem, effort)),
        _ => Ok(None),
    })
}
