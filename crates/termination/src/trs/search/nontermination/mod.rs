//! Searches for disproofs. A goal only tells which of the problem's rules are still of interest.

mod closures;
mod cycles;
mod encoded;
mod evaluation;
mod exploration;
mod focus;
mod patterns;
mod pumping;
mod recurrent_pairs;
mod rightmost;
pub(super) mod semiunification;
mod sweeps;
mod unfolding;
mod witness;
mod words;

use focus::Focus;
use nestrel_proof::{Attempt, Effort};
use unfolding::Mode;
use words::Words;

use super::{Scope, Technique, is_restricted};
use crate::trs::kernel::nontermination::{Loop, Rewrite, Step, is_in_reach, with_equations};
use crate::trs::kernel::{self, Goal, entry};
use crate::trs::{ProblemData, Strategy};

pub(super) fn techniques(scope: Scope) -> Vec<Technique> {
    let mut techniques = vec![disproof("loops-improper", 1000, 0.001, scope, improper_rule)];
    let modes = [
        ("needed", Mode::Needed, 1.0),
        ("forward", Mode::Forward, 3.0),
        ("backward", Mode::Backward, 5.0),
        ("variables", Mode::Variables, 5.0),
    ];
    for (name, mode, weight) in modes {
        techniques.push(disproof(
            &format!("loops-{name}"),
            10_000,
            weight,
            scope,
            move |goal, problem, effort| {
                let Some(focus) = Focus::of_terms(goal, problem, effort)? else { return Ok(None) };
                Ok(unfolding::find_loop(&focus, mode, effort)?.map(Step::Loop))
            },
        ));
    }
    for (name, weight, changes_on_demand, first_weight) in [
        ("closures", 0.15, false, 2),
        ("closures-erasing", 0.1, true, 2),
        ("closures-erasing-short", 0.3, true, 6),
    ] {
        let mode = closures::Mode { changes_on_demand, first_weight };
        techniques.extend(on_words(name, weight, move |words, problem, effort| {
            closures::find_loop(words, mode, problem, effort)
        }));
    }
    techniques.extend(on_words("pumping", 1.0, pumping::find_loop));
    techniques.extend(on_words("rightmost", 0.7, rightmost::find_loop));
    let [cycles, _] = on_words("cycles", 0.3, cycles::find_loop);
    techniques.push(cycles);
    techniques.push(disproof("patterns", 30_000, 2.0, scope, move |goal, problem, effort| {
        let Some(focus) = unrestricted(goal, problem, effort)? else { return Ok(None) };
        Ok(patterns::find(&focus.with_all_rules(effort)?, scope, effort)?.map(Step::Pattern))
    }));
    techniques.push(disproof("patterns-strings", 100_000, 1.0, scope, |goal, problem, effort| {
        let Goal::Strings(system) = goal else { return Ok(None) };
        let Some(words) = Words::new(system, problem, false, effort)? else { return Ok(None) };
        Ok(sweeps::find(&words, problem, effort)?.map(Step::Pattern))
    }));
    techniques.push(disproof("recurrent-pairs", 100_000, 0.6, scope, |goal, problem, effort| {
        let Some(focus) = unrestricted(goal, problem, effort)? else { return Ok(None) };
        Ok(recurrent_pairs::find(&focus, effort)?.map(Step::RecurrentPair))
    }));
    techniques.push(Technique::disproof("loops-explore", 20_000, 1.0, explore));
    techniques.push(disproof("loops-encoded", 100_000, 0.3, scope, encoded::find));
    techniques.push(disproof("loops-modulo", 10_000, 4.0, scope, loop_modulo));
    techniques
}

/// The focus of a goal, if the problem allows every step.
fn unrestricted<'a>(goal: &Goal, problem: &'a ProblemData, effort: &Effort) -> Attempt<Focus<'a>> {
    Ok(Focus::of_terms(goal, problem, effort)?
        .filter(|_| problem.strategy == Strategy::Full && problem.frozen.is_empty()))
}

/// A search for a loop of a string system, and the same for its mirror image.
fn on_words(
    name: &str,
    weight: f64,
    search: impl Fn(&Words, &ProblemData, &Effort) -> Attempt<Loop> + Copy + Send + Sync + 'static,
) -> [Technique; 2] {
    [("plain", false), ("reversed", true)].map(|(direction, is_reversed)| {
        disproof(
            &format!("loops-{name}/{direction}"),
            10_000,
            weight,
            Scope::All,
            move |goal, problem, effort| {
                let Goal::Strings(system) = goal else { return Ok(None) };
                let Some(words) = Words::new(system, problem, is_reversed, effort)? else { return Ok(None) };
                Ok(search(&words, problem, effort)?.map(Step::Loop))
            },
        )
    })
}

fn explore(goal: &Goal, problem: &ProblemData, effort: &Effort) -> Attempt<kernel::Step> {
    let is_needed = is_restricted(problem) || !problem.conditions.is_empty();
    if !(matches!(goal, Goal::Input(_)) && is_needed && is_in_reach(problem)) {
        return Ok(None);
    }
    Ok(exploration::find(problem, effort)?.map(kernel::Step::from))
}

fn loop_modulo(goal: &Goal, problem: &ProblemData, effort: &Effort) -> Attempt<Step> {
    if !problem.has_equations() || !problem.frozen.is_empty() {
        return Ok(None);
    }
    let relative = with_equations(problem);
    let Some(focus) = Focus::of_terms(goal, &relative, effort)? else { return Ok(None) };
    Ok(unfolding::find_loop(&focus, Mode::Forward, effort)?.map(Step::LoopModulo))
}

fn disproof(
    name: &str,
    first_budget: u64,
    weight: f64,
    scope: Scope,
    search: impl Fn(&Goal, &ProblemData, &Effort) -> Attempt<Step> + Send + Sync + 'static,
) -> Technique {
    Technique::disproof(name, first_budget, weight, move |goal, problem, effort| {
        // CPF has no proof of outermost termination, so no step leads from such a problem to another goal.
        let stays = scope == Scope::Certifiable && problem.strategy == Strategy::Outermost;
        let is_entered = matches!(goal, Goal::Input(_)) && entry::obstacle(problem).is_none() && !stays;
        if is_entered || !is_in_reach(problem) {
            return Ok(None);
        }
        Ok(search(goal, problem, effort)?.map(kernel::Step::from))
    })
}

/// A variable on the left matches again at once, and a new one on the right can stand for the left side.
fn improper_rule(goal: &Goal, problem: &ProblemData, effort: &Effort) -> Attempt<Step> {
    if !matches!(goal, Goal::Input(_) | Goal::Terms(_)) {
        return Ok(None);
    }
    for (index, rule) in problem.rules.iter().enumerate() {
        effort.spend(rule.size() / 4 + 1)?;
        if !rule.is_proper() {
            let step = Rewrite { rule: index, position: Vec::new(), fresh: Some(rule.lhs.clone()) };
            let found = Loop { start: rule.lhs.clone(), steps: vec![step], position: Vec::new() };
            if let Some(found) = witness::complete(problem, found, effort)? {
                return Ok(Some(Step::Loop(found)));
            }
        }
    }
    Ok(None)
}
