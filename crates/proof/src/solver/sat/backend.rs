//! The SAT solver itself, under a budget.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::Bit;
use crate::{Effort, Halt};

const FIRST_SLICE: u64 = 64;
const LONGEST_SLICE: u64 = 8192;
/// As many as 64 conflicts in a row give.
const OVERDUE_POLLS: u32 = 1024;

pub(super) struct Backend<'a> {
    solver: Solver<Watch<'a>>,
    /// By the circuit's node, for those that occur in a clause.
    literals: Vec<Option<Lit>>,
    clause: Vec<Lit>,
    paid: u64,
    /// Why the solver was left in the middle of its work, after which it is of no use.
    abandonment: Option<Halt>,
}

/// Ends a slice of the search. The solver tells its work only between slices.
struct Watch<'a> {
    effort: &'a Effort<'a>,
    conflicts_left: u64,
    learnt_literals: u64,
    polls: Cell<u32>,
    is_halted: Cell<bool>,
}

impl Callbacks for Watch<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.learnt_literals += clause.len() as u64;
        self.polls.set(self.polls.get() + 16);
        // The solver does not ask whether to stop while one conflict follows another, which may last for minutes.
        if cfg!(panic = "unwind")
            && self.polls.get() >= OVERDUE_POLLS
            && let Err(halt) = self.effort.spend(clause.len()).and_then(|()| self.effort.check())
        {
            resume_unwind(Box::new(halt));
        }
    }

    fn stop(&self) -> bool {
        self.polls.set(self.polls.get() + 1);
        if self.polls.get() >= 128 {
            self.polls.set(0);
            self.is_halted.set(self.effort.check().is_err());
        }
        self.conflicts_left == 0 || self.is_halted.get()
    }
}

impl<'a> Backend<'a> {
    pub(super) fn new(effort: &'a Effort<'a>) -> Self {
        let watch =
            Watch { effort, conflicts_left: 0, learnt_literals: 0, polls: 0.into(), is_halted: false.into() };
        let options = SolverOpts { min_learnts_lim: 2000, ..SolverOpts::default() };
        Self {
            solver: Solver::new(options, watch),
            literals: Vec::new(),
            clause: Vec::new(),
            paid: 0,
            abandonment: None,
        }
    }

    fn literal(&mut self, bit: Bit) -> Lit {
        if self.literals.len() <= bit.node() {
            self.literals.resize(bit.node() + 1, None);
        }
        let literal =
            self.literals[bit.node()].get_or_insert_with(|| Lit::new(self.solver.new_var_default(), true));
        literal.apply_sign(!bit.is_negated())
    }

    pub(super) fn add(&mut self, clause: impl IntoIterator<Item = Bit>) {
        self.clause.clear();
        for bit in clause {
            let literal = self.literal(bit);
            self.clause.push(literal);
        }
        if self.abandonment.is_none() {
            self.solver.add_clause_reuse(&mut self.clause);
        }
    }

    pub(super) fn solve(&mut self, assumptions: &[Bit], patience: u64) -> Result<bool, Halt> {
        let assumptions: Vec<_> = assumptions.iter().map(|&bit| self.literal(bit)).collect();
        let effort = self.solver.cb().effort;
        let (mut slice, last_work) = (FIRST_SLICE, self.paid.saturating_add(patience));
        loop {
            self.solver.cb_mut().conflicts_left = slice;
            let answer = self.solve_slice(&assumptions)?;
            let work = self.work() - self.paid;
            self.paid += work;
            let payment = effort.spend(work as usize);
            if answer != lbool::UNDEF || self.paid > last_work {
                return Ok(answer == lbool::TRUE);
            }
            payment.and_then(|()| effort.check())?;
            let affordable = effort.remaining() / (work / slice).max(1);
            slice = (2 * slice).min(affordable).clamp(FIRST_SLICE, LONGEST_SLICE);
        }
    }

    fn solve_slice(&mut self, assumptions: &[Lit]) -> Result<lbool, Halt> {
        self.abandonment.clone().map_or(Ok(()), Err)?;
        catch_unwind(AssertUnwindSafe(|| self.solver.solve_limited(assumptions))).map_err(|payload| {
            let halt = payload.downcast().unwrap_or_else(|panic| resume_unwind(panic));
            self.abandonment.insert(*halt).clone()
        })
    }

    fn work(&self) -> u64 {
        let solver = &self.solver;
        solver.num_propagations() + 2 * solver.num_decisions() + solver.cb().learnt_literals
    }

    /// An input that no clause mentions is false.
    pub(super) fn value(&self, node: usize) -> bool {
        let literal = self.literals.get(node).copied().flatten();
        literal.is_some_and(|literal| self.solver.value_lit(literal) == lbool::TRUE)
    }
}
