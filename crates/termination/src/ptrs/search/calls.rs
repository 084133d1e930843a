//! Searches for steps on annotated pairs, apart from interpretations.

use nestrel_proof::term::{Substitution, Term};
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::{Proposal, Technique, on_calls, weights};
use crate::ptrs::kernel::calls::transform::{Site, Transformation};
use crate::ptrs::kernel::calls::{self, AnnotatedPair, CallProblem, Step, graph};
use crate::ptrs::kernel::{Claim, Evidence, Goal};

const MAX_ADPS: usize = 60;
const MAX_BRANCHES: usize = 32;
const MAX_ADP_SIZE: usize = 1000;
const MAX_REWRITES: usize = 64;
/// From this many rules on, the parts of a graph keep only those that they need.
const MIN_TRIMMED_RULES: usize = 64;
const FEW_PARTS: usize = 32;
const ATTEMPTS_PER_PART: usize = 50;

pub(super) fn techniques() -> Vec<Technique> {
    vec![
        on_calls("calls-graph", 30_000, 0.002, split),
        on_calls("calls-plain", 10_000, 0.05, forget_chances),
        on_calls("calls-types", 100_000, 0.02, weights::of_types),
        on_calls("calls-rewrite", 30_000, 0.1, rewrite).with_backoff(),
        on_calls("calls-unfold", 30_000, 4.0, unfold).with_backoff(),
    ]
}

fn split(problem: &CallProblem, effort: &Effort) -> Attempt<Proposal> {
    let is_new = |(parts, _): &(Vec<CallProblem>, _)| !matches!(&parts[..], [only] if only.adps == problem.adps && only.is_nested == problem.is_nested);
    let trims = problem.system.rules.len() >= MIN_TRIMMED_RULES
        && problem.starts_normal()
        && problem.system.claim != Claim::Confined;
    let step = if trims { Step::TrimmedGraph } else { Step::Graph };
    let Some((parts, _)) = accepted(graph::split(problem, trims, effort))?.filter(is_new) else {
        return Ok(None);
    };
    // Each attempt on a part that holds all rules pays for them all. So many such parts wait for attempts on the whole.
    let later_work = parts.len().saturating_sub(FEW_PARTS) * ATTEMPTS_PER_PART * problem.system.size();
    if !trims && later_work as u64 > effort.remaining() {
        return Err(Halt::Spent);
    }
    Ok(Some(Proposal::simplify(step)))
}

/// Nothing is lost if no coin is left.
fn forget_chances(problem: &CallProblem, effort: &Effort) -> Attempt<Proposal> {
    match problem.system.claim {
        Claim::Finite if problem.adps.iter().all(|adp| adp.branches.len() == 1) => {}
        Claim::Confined => return Ok(Some(Proposal::branch(Step::Plain, 3.0))),
        _ => return Ok(None),
    }
    let mut usable = problem.system.rules.iter().zip(problem.usable_rules(&|_, _| true, effort)?);
    let has_coin = usable.any(|(rule, is_usable)| is_usable && rule.branches.len() > 1);
    Ok(Some(if has_coin { Proposal::branch(Step::Plain, 3.0) } else { Proposal::simplify(Step::Plain) }))
}

fn sites(adp: &AnnotatedPair) -> impl Iterator<Item = (Site, &Term)> {
    let branches = adp.branches.iter().enumerate();
    branches.flat_map(|(branch, (_, calls))| {
        calls.iter().enumerate().map(move |(call, term)| ((branch, call), term))
    })
}

/// Transformations that are applied one after another.
struct Series<'a> {
    problem: CallProblem,
    proposal: Option<Proposal>,
    /// Whether the search on the old problem goes on.
    is_branch: bool,
    effort: &'a Effort<'a>,
}

impl Series<'_> {
    /// Takes the transformation if the kernel does, and if it gives something new that is not too large.
    fn offer(&mut self, index: usize, transformation: Transformation) -> Result<bool, Halt> {
        let step = match self.problem.system.claim {
            Claim::Bounded => Step::Refine(index, transformation),
            _ => Step::Transform(index, transformation),
        };
        let Some((mut goals, Evidence::Replacements(new))) =
            accepted(calls::apply(&self.problem, &step, self.effort))?
        else {
            return Ok(false);
        };
        let is_large = |new: &AnnotatedPair| new.branches.len() > MAX_BRANCHES || new.size() > MAX_ADP_SIZE;
        let is_crowded = new.len() > 1 && self.problem.adps.len() + new.len() > MAX_ADPS;
        if new.contains(&self.problem.adps[index]) || new.iter().any(is_large) || is_crowded {
            return Ok(false);
        }
        let Some(Goal::Calls(rest)) = goals.pop() else { return Ok(false) };
        self.problem = rest;
        self.proposal = Some(match self.proposal.take() {
            Some(earlier) => earlier.then(step),
            None if self.is_branch => Proposal::branch(step, 1.5),
            None => Proposal::simplify(step),
        });
        Ok(true)
    }
}

fn rewrite(problem: &CallProblem, effort: &Effort) -> Attempt<Proposal> {
    if !problem.system.is_innermost() || (problem.is_nested && problem.system.claim != Claim::Bounded) {
        return Ok(None);
    }
    // A coin that may be tossed again would be unfolded for ever.
    let is_worthwhile = |redex: &Term| {
        problem.system.rules.iter().any(|rule| {
            let recurs =
                || rule.results().flat_map(Term::symbols).any(|symbol| Some(symbol) == redex.symbol());
            Substitution::matching(&rule.lhs, redex).is_some() && (rule.branches.len() == 1 || !recurs())
        })
    };
    let (mut series, mut index, mut count) =
        (Series { problem: problem.clone(), proposal: None, is_branch: false, effort }, 0, 0);
    'adps: while let Some(adp) = series.problem.adps.get(index).filter(|_| count < MAX_REWRITES).cloned() {
        effort.spend(adp.size() * (1 + problem.system.rules.len() / 8))?;
        for (site, call) in sites(&adp) {
            for (position, _) in call.positions().filter(|(_, redex)| is_worthwhile(redex)) {
                if series.offer(index, Transformation::Rewriting(site, position))? {
                    count += 1;
                    continue 'adps;
                }
            }
        }
        index += 1;
    }
    Ok(series.proposal)
}

/// Makes each annotated pair more particular once, in the first way that changes it.
fn unfold(problem: &CallProblem, effort: &Effort) -> Attempt<Proposal> {
    // A bound often needs one of the large templates, which the instances would make too costly.
    let is_branch = problem.system.claim == Claim::Bounded;
    let mut series = Series { problem: problem.clone(), proposal: None, is_branch, effort };
    for adp in &problem.adps {
        let Some(index) = series.problem.adps.iter().position(|current| current == adp) else { continue };
        let splits = sites(adp).map(|(site, _)| Transformation::Overlap(site));
        let choices = [Transformation::Instantiation].into_iter().chain(splits);
        for transformation in choices.chain([Transformation::ForwardInstantiation]) {
            if series.offer(index, transformation)? {
                break;
            }
        }
    }
    Ok(series.proposal)
}
