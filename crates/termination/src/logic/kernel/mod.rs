//! The trusted part of the prover for logic programs: goals, steps, and the check of each step.
//!
//! A derivation always resolves the leftmost atom, and unifies with the occurs check. A node of a search tree has
//! finitely many children, so the tree is finite unless a derivation is infinite. Most steps rest on the *lifting
//! lemma*: a more general query can use the same clauses in the same order, and reaches more general goals.

pub(crate) mod arithmetic;
pub(crate) mod builtins;
pub(super) mod calls;
mod integers;
pub(super) mod modes;
pub(super) mod norms;
pub(super) mod polyhedra;
pub(super) mod program;
pub(super) mod recurrence;
pub(super) mod resolution;
mod rewriting;
pub(super) mod specialisation;
pub(super) mod symbolic;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use calls::Calls;
use nestrel_constrained::{Constrained, kernel as constrained};
use nestrel_proof::{Accepted, Conclusion, Effort, Engine, Halt};
pub(crate) use program::Program;
use serde::{Deserialize, Serialize};

use super::{Clause, ProblemData};
use crate::trs;

#[derive(Clone, Debug)]
pub enum Goal {
    Input(Arc<ProblemData>),
    Program(Program),
    Calls(Calls),
    Rewriting(trs::kernel::Goal),
    /// Transitions of the prover for constrained rewriting.
    Integers(constrained::Goal),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Entry,
    /// The search tree of the most general query has this many nodes.
    FiniteTree(u64),
    Specialise,
    Modes(modes::Modes),
    Ranking(norms::Ranking),
    Translate,
    /// A step of the termination prover, on one of its own goals.
    Rewriting(trs::kernel::Step),
    Recurrence(recurrence::Recurrence),
    Evaluate(symbolic::graph::Graph),
    /// From calls to transitions over the integers.
    Measure,
    /// A step of the prover for constrained rewriting, on such transitions.
    Integers(constrained::termination::Step),
    EndlessRun(symbolic::endless::EndlessRun),
}

/// What the kernel works out in checking a step, beyond its subgoals.
pub enum Evidence {
    /// The goal, the step and the subgoals say it all.
    None,
    /// For each new predicate, the clause that defines it by an atom.
    Meanings(Vec<Clause>),
    Moded(Arc<calls::ModedProgram>),
    /// For each call of the goal.
    RankChanges(Vec<norms::RankChange>),
    /// That of a step of the termination prover.
    Rewriting(trs::kernel::Evidence),
    /// The definite program, and the derivations in it.
    Recurrence(Box<Program>, recurrence::ReplayedRecurrence),
    /// That of a step of the prover for constrained rewriting.
    Integers(constrained::Evidence),
    EndlessRun(Box<symbolic::endless::ReplayedRun>),
}

impl Goal {
    pub(super) fn footprint(&self) -> usize {
        let bytes = |clauses: &[Clause]| 64 * clauses.iter().map(Clause::size).sum::<usize>();
        match self {
            Self::Input(problem) => bytes(&problem.clauses),
            Self::Program(program) => bytes(&program.clauses),
            Self::Calls(goal) => size_of_val(&*goal.calls),
            Self::Rewriting(goal) => goal.footprint(),
            Self::Integers(goal) => Constrained::footprint(goal),
        }
    }
}

pub(super) fn apply(goal: &Goal, step: &Step, effort: &Effort) -> Result<Accepted<Goal, Evidence>, Halt> {
    let cycles = |calls: &Calls| calls.cycles().into_iter().map(Goal::Calls).collect();
    let (subgoals, evidence) = match (goal, step) {
        (Goal::Input(problem), Step::Entry) => {
            (vec![Goal::Program(Program::of(problem, effort)?)], Evidence::None)
        }
        (Goal::Input(problem), Step::Recurrence(step)) => {
            let program = Program::of(problem, effort)?;
            let replayed = step.check(&program, effort)?;
            return Ok(Accepted::refuted(Evidence::Recurrence(Box::new(program), replayed)));
        }
        (Goal::Input(problem), Step::Evaluate(graph)) => {
            let (program, meanings) = graph.apply(problem, effort)?;
            (vec![Goal::Program(program)], Evidence::Meanings(meanings))
        }
        (Goal::Input(problem), Step::EndlessRun(run)) => {
            return Ok(Accepted::refuted(Evidence::EndlessRun(Box::new(run.check(problem, effort)?))));
        }
        // Resolution would take a test for a predicate that fails.
        (Goal::Program(Program { tests: Some(_), .. }), Step::FiniteTree(_) | Step::Specialise) => {
            return Err(Halt::invalid("the program has tests"));
        }
        (Goal::Program(program), &Step::FiniteTree(nodes)) => {
            resolution::check_finite_tree(program, nodes, effort)?;
            (Vec::new(), Evidence::None)
        }
        (Goal::Program(program), Step::Specialise) => {
            let (special, meanings) = specialisation::specialise(program, effort)?;
            (vec![Goal::Program(special)], Evidence::Meanings(meanings))
        }
        (Goal::Program(program), Step::Modes(step)) => {
            let calls = Calls::all(step.apply(program, effort)?);
            (cycles(&calls), Evidence::Moded(calls.program))
        }
        (Goal::Calls(goal), Step::Ranking(step)) => {
            let rest = step.remaining(goal, effort)?;
            (cycles(&rest), Evidence::RankChanges(step.changes(goal, &rest, effort)?))
        }
        (Goal::Calls(goal), Step::Translate) => {
            let pairs = trs::kernel::Goal::Pairs(rewriting::translate(goal, effort)?);
            (vec![Goal::Rewriting(pairs)], Evidence::None)
        }
        (Goal::Rewriting(goal), Step::Rewriting(step)) => {
            let Accepted { conclusion, evidence } = trs::kernel::apply(goal, step, effort)?;
            // The translation only adds sequences, so it keeps no disproof.
            let Conclusion::Reduced(goals) = conclusion else {
                return Err(Halt::invalid("rewriting may go on where the program stops"));
            };
            (goals.into_iter().map(Goal::Rewriting).collect(), Evidence::Rewriting(evidence))
        }
        (Goal::Calls(goal), Step::Measure) => (
            vec![Goal::Integers(constrained::Goal::Transitions(integers::translate(goal, effort)?))],
            Evidence::None,
        ),
        (Goal::Integers(goal), Step::Integers(step)) => {
            let Accepted { conclusion, evidence } = constrained::apply(goal, &step.clone().into(), effort)?;
            let Conclusion::Reduced(goals) = conclusion else {
                unreachable!("no step on transitions refutes")
            };
            (goals.into_iter().map(Goal::Integers).collect(), Evidence::Integers(evidence))
        }
        _ => return Err(Halt::invalid("the step is for another sort of goal")),
    };
    Ok(Accepted::reduced(subgoals, evidence))
}
