//! Runs provers and disprovers side by side: cheap attempts first, with growing budgets, so that none starves.

mod agenda;
mod technique;
#[cfg(test)]
mod tests;
mod tree;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use agenda::{Agenda, Assignment, Progress};
use nestrel_base::memory::{self, Shortage};
use nestrel_base::{Context, Error, ErrorKind, Result};
use parking_lot::{Condvar, Mutex, MutexGuard};
use technique::Search;
pub use technique::{Proposal, Technique};
use tree::ROOT;

use super::derivation::{self, Derivation, Inference};
use super::solver::z3;
use super::stack::{self, Depth};
use super::{Accepted, Conclusion, Effort, Engine, Halt, Options, Outcome, StopReason, Verdict, require};

const LACK_OF_MEMORY: &str = "Some attempts were dropped, since they did not fit the memory limit.";

/// Searches until there is a verdict, every technique has given up, or the deadline passes.
pub fn prove<E: Engine>(
    problem: Arc<E::Problem>,
    mut techniques: Vec<Technique<E>>,
    options: &Options,
    context: &Context,
) -> Result<Outcome> {
    if options.certifiable && !E::HAS_CPF {
        return Err(super::engine::lack_of_cpf());
    }
    options.check_prefixes(&techniques.iter().map(|technique| &*technique.name).collect::<Vec<_>>())?;
    techniques.retain(|technique| options.allows(&technique.name));
    let (stack, options) = (Depth::for_terms(E::depth(&problem)), options.clone());
    let shared = Arc::new(OnceLock::new());
    let lead = {
        let shared = shared.clone();
        move |context: &Context| {
            let workers = Workers::new(problem, techniques.into(), stack, &options)?;
            shared.get_or_init(|| workers).lead(&options, context)
        }
    };
    z3::blaming_helper(
        context,
        |outcome: &Outcome| outcome.verdict() != Verdict::Maybe,
        || {
            let result = stack::supervised(stack, context, &|| shared.get().is_some(), lead);
            // If the workers are still freeing their memory, the agenda has all that they have found.
            result.or_else(|error| {
                shared.get().ok_or(error).and_then(|all| all.conclude(&all.agenda.lock(), context))
            })
        },
    )
}

struct Workers<E: Engine> {
    problem: Arc<E::Problem>,
    root: Arc<E::Goal>,
    techniques: Arc<[Technique<E>]>,
    agenda: Mutex<Agenda<E>>,
    news: Condvar,
    conclusion: OnceLock<Result<Outcome>>,
}

impl<E: Engine> Workers<E> {
    fn new(
        problem: Arc<E::Problem>,
        techniques: Arc<[Technique<E>]>,
        mut stack: Depth,
        options: &Options,
    ) -> Result<Self> {
        let root = stack.deepening(None, &|| E::root(&problem))?.map_err(|halt| match halt {
            Halt::Refused(refusal) if memory::shortage() == Shortage::None => {
                Error::new(ErrorKind::InvalidArgument, refusal.reason)
            }
            _ => memory::lack(),
        })?;
        let agenda = Agenda::new(root, stack, &techniques, options.work_limit.unwrap_or(u64::MAX));
        let (root, agenda) = (agenda.tree.goal(ROOT), Mutex::new(agenda));
        Ok(Self { problem, root, techniques, agenda, news: Condvar::new(), conclusion: OnceLock::new() })
    }

    fn lead(&self, options: &Options, context: &Context) -> Result<Outcome> {
        let threads = stack::affordable_jobs(options.jobs, context).get();
        std::thread::scope(|scope| {
            // A thread that the system refuses only slows the search.
            let others: Vec<_> = (1..threads)
                .map_while(|_| Depth::of_this_thread().spawn(scope, || self.work(context)).ok())
                .collect();
            self.work(context);
            others.into_iter().map(stack::join).for_each(drop);
        });
        let mut agenda = self.agenda.lock();
        let (conclusion, nodes) = (self.conclude(&agenda, context), agenda.tree.fell());
        drop(agenda);
        drop(nodes);
        conclusion
    }

    /// Only the first call looks at the agenda.
    fn conclude(&self, agenda: &Agenda<E>, context: &Context) -> Result<Outcome> {
        self.conclusion.get_or_init(|| conclude(agenda, self.problem.clone(), context)).clone()
    }

    fn work(&self, context: &Context) {
        let mut agenda = self.agenda.lock();
        while self.conclusion.get().is_none() && context.check_time().is_ok() {
            let Some(mut assignment) = agenda.next() else {
                if agenda.running.is_empty() {
                    return;
                }
                self.news.wait(&mut agenda);
                continue;
            };
            let started = Instant::now();
            let ((progress, work), shortage) = MutexGuard::unlocked(&mut agenda, || {
                let result = memory::attempt(|| self.attempt(&mut assignment, context));
                context.check_time().into_iter().for_each(|()| memory::release());
                result
            });
            let lacks_memory = shortage != Shortage::None;
            let statistics = &mut agenda.statistics[assignment.job.technique];
            statistics.attempts += u64::from(work > 0 || lacks_memory || !matches!(progress, Progress::None));
            statistics.work += work;
            statistics.time += started.elapsed();
            agenda.has_lacked_memory |= lacks_memory;
            agenda.finish(assignment, progress, work);
            if agenda.is_decided() {
                // A counterexample is written by recursion, which needs this stack and not the caller's.
                drop(self.conclude(&agenda, context));
            }
            self.news.notify_all();
        }
    }

    fn attempt(&self, assignment: &mut Assignment<E>, context: &Context) -> (Progress<E>, u64) {
        let Assignment { job, goal, called_off, stack } = assignment;
        let technique = &self.techniques[job.technique];
        let flag = &called_off[usize::from(technique.is_disproof())];
        let run = || {
            let (search, kernel) =
                (Effort::new(context, flag, job.budget), Effort::new(context, flag, u64::MAX));
            let propose = || match &technique.search {
                Search::Proof(prove) => {
                    prove(goal, &search)?.map(|steps| reduce(&**goal, steps, &kernel)).transpose()
                }
                Search::Disproof(disprove) => disprove(goal, &self.problem, &search)?
                    .map(|step| refute(&*self.root, step, &kernel))
                    .transpose(),
            };
            (propose(), search.spent())
        };
        let (attempt, work) = match catch_unwind(AssertUnwindSafe(|| stack.deepening(Some(context), &run))) {
            Ok(ended) => ended.unwrap_or((Err(Halt::Interrupted), 0)),
            Err(_) => return (Progress::Fault("the technique panicked".into()), 0),
        };
        let progress = match (attempt, memory::shortage()) {
            (_, Shortage::Fatal) | (Err(Halt::Refused(_)), Shortage::Noted) => Progress::None,
            (Ok(Some(progress)), _) => progress,
            (Ok(None) | Err(Halt::Interrupted), _) => Progress::None,
            (Err(Halt::Spent), _) => Progress::NeedsMoreBudget,
            (Err(Halt::Refused(refusal)), _) => Progress::Fault(refusal.reason),
        };
        (progress, work)
    }
}

fn conclude<E: Engine>(agenda: &Agenda<E>, problem: Arc<E::Problem>, context: &Context) -> Result<Outcome> {
    let stop_reason = match context.check_time() {
        _ if agenda.is_decided() => None,
        Err(error) if error.kind() == ErrorKind::Timeout => Some(StopReason::Deadline),
        Err(error) => return Err(error),
        Ok(()) if agenda.is_short_of_work() => Some(StopReason::WorkLimit),
        Ok(()) if agenda.has_lacked_memory => Some(StopReason::MemoryLimit),
        Ok(()) => Some(StopReason::Exhausted),
    };
    let derivation = match agenda.refutation.clone() {
        Some((step, stack)) => {
            let goal = agenda.tree.goal(ROOT);
            let nodes = vec![derivation::Node { goal, step: Some(step), children: Vec::new() }];
            Derivation { problem, nodes, verdict: Verdict::No, stack }
        }
        None => agenda.tree.derivation(problem),
    };
    let statistics = agenda.statistics.iter().filter(|technique| technique.attempts > 0).cloned().collect();
    let is_untold = matches!(stop_reason, Some(StopReason::Deadline | StopReason::WorkLimit));
    let remarks = Vec::from_iter((agenda.has_lacked_memory && is_untold).then(|| LACK_OF_MEMORY.into()));
    Ok(Outcome { stop_reason, statistics, remarks, ..derivation.into() })
}

fn reduce<E: Engine>(goal: &E::Goal, proposal: Proposal<E>, effort: &Effort) -> Result<Progress<E>, Halt> {
    let mut chain = Vec::<(Inference<E>, Vec<E::Goal>)>::new();
    for step in proposal.steps {
        let goal = match chain.last().map(|(_, goals)| &goals[..]) {
            None => goal,
            Some([next]) => next,
            Some([]) => break,
            Some(_) => return Err(Halt::invalid("a chain of steps goes on after a split")),
        };
        let Accepted { conclusion, evidence } = E::apply(goal, &step, effort)?;
        match conclusion {
            Conclusion::Reduced(goals) => chain.push((Inference { step, evidence }, goals)),
            Conclusion::Refuted => return Err(Halt::invalid("a prover has proposed a disproof")),
        }
    }
    Ok(Progress::Reduced { chain, penalty: proposal.penalty, is_translating: proposal.is_translating })
}

fn refute<E: Engine>(root: &E::Goal, step: E::Step, effort: &Effort) -> Result<Progress<E>, Halt> {
    let Accepted { conclusion, evidence } = E::apply(root, &step, effort)?;
    require!(matches!(conclusion, Conclusion::Refuted), "the step is not a disproof");
    Ok(Progress::Refuted(Inference { step, evidence }))
}
