//! The techniques that prove and refute a pair of C programs.

use std::borrow::Cow;
use std::sync::Arc;

use nestrel_c_language::Source;
use nestrel_constrained as lctrs;
use nestrel_constrained::search::symbolic;
use nestrel_proof::{Attempt, Effort, accepted, within};
use parking_lot::Mutex;

use super::testing::Tester;
use super::{Technique, instances};
use crate::Functions;
use crate::comparison::Comparison;
use crate::edges::Edge;
use crate::input::Input;
use crate::kernel::divergence::{Divergence, Rewriting};
use crate::kernel::{self, Goal, Pair, Step};
use crate::question::Meaning;
use crate::search::observations::Observations;
use crate::simulation::Strategy;
use crate::translate::{Encoding, Limits};

type Proposal = nestrel_proof::Proposal<Functions>;

/// The rewrite steps after which a run is taken to be in its endless loop, and the work for each try.
const DIVERGENCE_TRIES: [(usize, u64); 2] = [(12, 1_500_000), (300, 4_000_000)];

/// The work of the tests that run first, and of those that run before Z3 is started.
const FIRST_TESTS: [u64; 2] = [30_000, 200_000];

/// What a search tries before it looks for anything.
#[derive(Clone, Default)]
pub(super) struct Hints {
    /// An input that counts.
    pub(super) instance: Option<Input>,
    /// An input that may show a difference.
    pub(super) difference: Option<Input>,
    /// A program that is right.
    pub(super) relative: Option<Source>,
}

/// A technique for a pair whose programs are supported.
fn for_pairs(
    name: &str,
    budget: u64,
    weight: f64,
    search: impl Fn(&Pair, &Comparison, &Effort) -> Attempt<Proposal> + Send + Sync + 'static,
) -> Technique {
    Technique::proof(name, budget, weight, move |goal, effort| match goal {
        Goal::Pair(pair) => {
            pair.problem.known().map_or(Ok(None), |comparison| search(pair, comparison, effort))
        }
        Goal::Constrained(_) => Ok(None),
    })
}

fn is_accepted(pair: &Pair, step: &Step, effort: &Effort) -> Attempt<()> {
    Ok(accepted(kernel::apply(&Goal::Pair(pair.clone()), step, effort))?.map(drop))
}

/// Proposes a step that takes no search, if the kernel accepts it.
fn trying(name: &str, weight: f64, step: Option<Step>, penalty: f64) -> Technique {
    for_pairs(name, 1_000_000, weight, move |pair, _, effort| {
        let Some(step) = &step else { return Ok(None) };
        Ok(is_accepted(pair, step, effort)?.map(|()| Proposal::branch(step.clone(), penalty).translating()))
    })
}

/// Runs the two programs side by side. That covers all cases of null pointers at once.
fn simulation(name: &str, budget: u64, weight: f64, strategy: Strategy) -> Technique {
    for_pairs(name, budget, weight, move |pair, _, effort| {
        let step = Step::Simulation(strategy);
        if pair.needs_instance || pair.nulls.is_some() {
            return Ok(None);
        }
        Ok(is_accepted(pair, &step, effort)?.map(|()| Proposal::branch(step, 1.0).translating()))
    })
}

/// Whether an encoding gives other rules than a simpler one, and such as may be proved.
fn is_worth_trying(
    Encoding { may_wrap, is_exact, .. }: Encoding,
    limits: Limits,
    comparison: &Comparison,
) -> bool {
    let may_be_exact = comparison.interface.meaning == Meaning::Compiled;
    // Where wrapping matters, the limits of the reference's results mostly do too.
    let needs_exact =
        may_be_exact && may_wrap && limits.has_overflow && !comparison.interface.ignores(Edge::Overflow);
    (limits.has_wrapping || !may_wrap) && if is_exact { may_be_exact } else { !needs_exact }
}

fn translation(
    name: &str,
    weight: f64,
    penalty: f64,
    encoding: Encoding,
    observations: &Arc<Mutex<Observations>>,
) -> Technique {
    let observations = observations.clone();
    for_pairs(name, 2_000_000, weight, move |pair, comparison, effort| {
        let translate = |encoding| {
            accepted(
                pair.translation(encoding, effort).inspect_err(|halt| observations.lock().note_refusal(halt)),
            )
        };
        let nullable = pair.nullable(comparison).len();
        let applies = match encoding.may_overlap {
            _ if pair.needs_instance => false,
            // The rules know nothing of a run that a test has seen reach what is not supported.
            _ if observations.lock().obstacles.iter().any(Option::is_some) => false,
            false => nullable == 0,
            // Pointers overlap in the rules only where they must, and then for all null cases at once.
            true if pair.nulls.is_some() || comparison.interface.pointers().next().is_none() => false,
            true => {
                nullable > kernel::MAX_NULLABLE
                    || accepted(pair.translation(Encoding::default(), effort))?.is_none()
            }
        };
        if !applies {
            return Ok(None);
        }
        let Some(translation) = translate(encoding)? else { return Ok(None) };
        let is_new = is_worth_trying(encoding, translation.limits, comparison);
        Ok(is_new.then(|| Proposal::branch(Step::Translation(encoding), penalty).translating()))
    })
}

pub(super) fn techniques(observations: &Arc<Mutex<Observations>>, hints: &Hints) -> Vec<Technique> {
    type Search = Box<dyn Fn(&Pair, &Tester, &Effort) -> Attempt<Step> + Send + Sync>;
    let disproof = |name: &str, budget, weight, search: Search| {
        let observations = observations.clone();
        Technique::disproof(name, budget, weight, move |goal, problem, effort| {
            match (goal, problem.known()) {
                (Goal::Pair(pair), Ok(comparison)) => {
                    Ok(accepted(search(pair, &Tester::new(comparison, &observations, effort), effort))?
                        .flatten())
                }
                _ => Ok(None),
            }
        })
    };
    let Hints { instance, difference, relative } = hints.clone();
    let refusals = observations.clone();
    let test = |work: u64, weight| {
        let difference = difference.clone();
        let search = move |_: &Pair, tester: &Tester, _: &Effort| {
            let hinted = difference.clone().map(|input| tester.confirm(input)).transpose()?.flatten();
            hinted.map_or_else(|| tester.find_difference_within(work), |step| Ok(Some(step)))
        };
        disproof("refute-tests", 2 * FIRST_TESTS[1], weight, Box::new(search))
    };
    let encoding = |may_wrap, is_exact, may_overlap| Encoding { may_wrap, is_exact, may_overlap };
    let strategy =
        |unrolls, pairs_calls, asks_solver| Strategy { unrolls, pairs_calls, asks_solver, exhausts: false };
    let mut all = vec![
        // Most differences show at once, so a few tests run before Z3 is started. The others take turns with the provers.
        test(FIRST_TESTS[0], 0.01),
        test(FIRST_TESTS[1], 0.025),
        disproof("refute-tests", 300_000, 1.0, Box::new(|_, tester, _| tester.find_difference())),
        for_pairs("entry", 2_000_000, 0.0025, move |pair, comparison, effort| {
            if !pair.needs_instance {
                return Ok(None);
            }
            let known = instance.clone().filter(|input| comparison.counts(input, effort).unwrap_or(false));
            let Some(input) = known.map_or_else(
                || instances::find(&pair.problem, comparison, effort),
                |input| Ok(Some(input)),
            )?
            else {
                return Ok(None);
            };
            let step = Step::Instance(input);
            let applied = kernel::apply(&Goal::Pair(pair.clone()), &step, effort);
            let applied = applied.inspect_err(|halt| refusals.lock().note_refusal(halt));
            Ok(accepted(applied)?.map(|_| Proposal::branch(step, 1.0).translating()))
        }),
        trying("sameness", 0.001, Some(Step::Sameness), 1.0),
        simulation("simulation", 300_000, 0.02, strategy(false, false, false)),
        simulation("simulation-unrolled", 300_000, 0.05, strategy(true, false, false)),
        simulation("simulation-calls", 300_000, 0.1, strategy(false, true, false)),
        simulation("simulation-solver", 200_000, 0.15, strategy(true, false, true)),
        simulation("simulation-solver-rolled", 200_000, 0.5, strategy(false, false, true)),
        simulation(
            "exhaustion",
            20_000_000,
            0.004,
            Strategy { exhausts: true, ..strategy(false, false, true) },
        ),
        trying("entry", 0.02, Some(Step::NullCases), 1.0),
        translation("entry", 0.02, 1.0, encoding(false, false, false), observations),
        translation("translation-exact", 0.03, 1.0, encoding(false, true, false), observations),
        translation("translation-wrapping", 0.2, 2.0, encoding(true, false, false), observations),
        translation("translation-wrapping-exact", 0.2, 2.0, encoding(true, true, false), observations),
        translation("translation-overlap", 0.1, 1.0, encoding(false, true, true), observations),
        translation("translation-overlap-wrapping", 0.3, 2.0, encoding(true, true, true), observations),
        disproof(
            "refute-loops",
            2_000_000,
            0.06,
            Box::new(|_, tester, effort| find_divergence(tester, effort)),
        ),
        disproof(
            "refute-paths",
            300_000,
            5.0,
            Box::new(|pair, tester, effort| explore(pair, effort, &mut |input| tester.confirm(input))),
        ),
        trying("relative", 0.01, relative.map(Step::Through), 0.7),
    ];
    fn view<'a>(goal: &'a Goal, _: &Effort) -> Attempt<Cow<'a, lctrs::kernel::Goal>> {
        Ok(if let Goal::Constrained(goal) = goal { Some(Cow::Borrowed(goal)) } else { None })
    }
    let provers = lctrs::search::equivalence_provers().into_iter();
    all.extend(provers.filter_map(|prover| {
        // Each translation is simplified before any is searched, or the first would get all the early attempts.
        let factor = if prover.name() == "entry" { 0.17 } else { 1.0 };
        prover.lift("", factor, view, Step::Constrained)
    }));
    all
}

/// Hands `confirm` the inputs on which bounded symbolic runs of the rules end differently. Tests miss many of them.
pub(super) fn explore<T>(
    pair: &Pair,
    effort: &Effort,
    confirm: &mut dyn FnMut(Input) -> Attempt<T>,
) -> Attempt<T> {
    let comparison = pair.problem.comparison(effort)?;
    // The solver proposes one call, with an array for each pointer.
    let problem = pair
        .problem
        .ignoring(comparison, comparison.interface.ignored.with(Edge::Overlap).with(Edge::LaterCalls));
    let encoding = Encoding {
        may_wrap: true,
        is_exact: comparison.interface.meaning == Meaning::Compiled,
        may_overlap: false,
    };
    let translation = Pair { problem, ..pair.clone() }.translation(encoding, effort)?;
    let goal = symbolic::equations(&translation.equation(), effort)?.remove(0);
    for bound in symbolic::BOUNDS {
        let confirm = &mut |values: &[_]| {
            translation.input(&comparison.interface, values).map_or(Ok(None), &mut *confirm)
        };
        if let Some(found) = symbolic::explore(&goal, bound, effort, confirm)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Looks into the inputs on which tests saw just one program end.
fn find_divergence(tester: &Tester, effort: &Effort) -> Attempt<Step> {
    for (steps, budget) in DIVERGENCE_TRIES {
        for (input, side) in tester.suspects()? {
            let entered = Rewriting::of(&input, tester.comparison, side, effort).and_then(|rewriting| {
                let visit = rewriting.visit_after(steps, effort)?;
                Ok((rewriting.entered_at(&visit, effort)?, visit))
            });
            let Some((rules, visit)) = accepted(entered)? else { continue };
            let found = within(budget, effort, |effort| lctrs::search::find_recurrence(&rules, effort))?;
            if let Some(lctrs::kernel::Step::Recurrence(recurrence)) = found.flatten() {
                return Ok(Some(Step::Divergence(Divergence {
                    input,
                    is_of_reference: side == 0,
                    visit,
                    recurrence,
                })));
            }
        }
    }
    Ok(None)
}
