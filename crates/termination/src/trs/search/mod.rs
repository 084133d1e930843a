//! The untrusted part of the termination prover: it comes up with steps.

pub(crate) mod certifiable;
mod nontermination;
mod orders;
mod pairs;
mod strings;
mod transformations;
mod variants;

use nestrel_proof::term::Rule;
use nestrel_proof::{Attempt, Effort};
pub(crate) use nontermination::semiunification::semiunify;
pub(crate) use orders::usable::needed_rules;

use super::kernel::{Goal, PairProblem, Step, System, entry};
use super::{ProblemData, Strategy, Termination};

type Technique = nestrel_proof::Technique<Termination>;
type Proposal = nestrel_proof::Proposal<Termination>;

/// Which steps a search may propose.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    All,
    /// Those that CPF has.
    Certifiable,
}

/// Of attempts that cost the same, the earlier technique runs first.
pub(crate) fn techniques() -> Vec<Technique> {
    techniques_in(Scope::All)
}

fn techniques_in(scope: Scope) -> Vec<Technique> {
    let families = [
        vec![Technique::proof("entry", 1, 1.0, enter)],
        transformations::techniques(scope),
        pairs::techniques(scope),
        strings::techniques(scope),
        orders::techniques(scope),
        nontermination::techniques(scope),
        variants::techniques(),
    ];
    families.into_iter().flatten().collect()
}

fn enter(goal: &Goal, _: &Effort) -> Attempt<Proposal> {
    let Goal::Input(problem) = goal else { return Ok(None) };
    let proposal = if is_restricted(problem) {
        Proposal::branch(Step::Entry, 1.0)
    } else {
        Proposal::simplify(Step::Entry)
    };
    Ok(entry::obstacle(problem).is_none().then_some(proposal))
}

/// Whether the problem has a strategy for which some techniques work on the problem itself.
fn is_restricted(problem: &ProblemData) -> bool {
    problem.strategy == Strategy::Outermost || !problem.frozen.is_empty()
}

/// A search on systems whose rules are proper.
fn on_terms(
    name: &str,
    first_budget: u64,
    weight: f64,
    search: impl Fn(&System, &Effort) -> Attempt<Proposal> + Send + Sync + 'static,
) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Terms(system) if system.rules.iter().all(Rule::is_proper) => search(system, effort),
        _ => Ok(None),
    })
}

fn on_pairs(
    name: &str,
    first_budget: u64,
    weight: f64,
    search: impl Fn(&PairProblem, &Effort) -> Attempt<Proposal> + Send + Sync + 'static,
) -> Technique {
    Technique::proof(name, first_budget, weight, move |goal, effort| match goal {
        Goal::Pairs(problem) => search(problem, effort),
        _ => Ok(None),
    })
}
