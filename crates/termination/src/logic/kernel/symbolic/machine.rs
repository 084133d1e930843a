//! The steps of the evaluation: clauses, backtracking and the control constructs.
//!
//! Where the states that an abstract one stands for go different ways, it has a successor for each way. An error ends a
//! run, since `catch/3` is not known and so is refused.

use nestrel_proof::term::{Term, may_unify};
use nestrel_proof::{Effort, Halt, require, require_room};

use super::state::{Assumed, Branch, Kind, Pattern, Residue, Scope, State, Task, tuple};
use super::vocabulary::Vocabulary;
use crate::logic::kernel::arithmetic::is_number;
use crate::logic::kernel::builtins::Builtin;
use crate::logic::kernel::program::{VARIABLE_GOAL, predicate, undefined};

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// To find all calls and answers. Branches that no cut connects are followed apart, and errors are not told.
    Calls { assumes_integers: bool, collects_ground: bool },
    /// To find all that may happen, in its order.
    Run,
}

/// A goal whose predicate has clauses. It has left the state, and waits to be unfolded or assumed.
pub(crate) struct Call {
    pub(crate) state: State,
    pub(crate) atom: Term,
    /// Calls are numbered from 0, as the evaluation meets them.
    pub(crate) number: usize,
    pub(crate) caller: Option<usize>,
}

pub(crate) enum Event {
    Call(Call),
    /// The running branch has no goal left. The evaluation goes on with the next.
    Answer(State),
    /// The run may end here, by an error or since no branch is left. Only for [`Purpose::Run`].
    End(State),
}

pub(crate) struct Machine<'a> {
    pub(crate) vocabulary: Vocabulary<'a>,
    pub(super) purpose: Purpose,
    /// The kind of a term of which only is known that it is ground.
    pub(super) ground: Kind,
    pub(super) waiting: Vec<State>,
    errors: Vec<State>,
    calls: usize,
    pub(super) effort: &'a Effort<'a>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(vocabulary: Vocabulary<'a>, purpose: Purpose, effort: &'a Effort<'a>) -> Self {
        // If neither the query nor the program brings in an inexact symbol, no term has one.
        let is_exact =
            matches!(purpose, Purpose::Calls { assumes_integers: true, .. }) && vocabulary.is_integral();
        let ground = if is_exact { Kind::Exact } else { Kind::Ground };
        Self { vocabulary, purpose, ground, waiting: Vec::new(), errors: Vec::new(), calls: 0, effort }
    }

    /// Begins anew, with the calls of a pattern that pass the tests. Its atom is call 0.
    pub(crate) fn start(&mut self, pattern: &Pattern, tests: &[Term]) {
        let tasks = vec![Task::Solve(pattern.atom.clone(), Scope { barrier: 0, caller: None })];
        let branches = vec![Branch { answer: tuple(pattern.variables()), assumed: Vec::new(), tasks }];
        let state =
            State { branches, base: 0, kinds: pattern.kinds.clone(), tests: tests.into(), apart: Vec::new() };
        (self.waiting, self.errors, self.calls) = (vec![state], Vec::new(), 0);
    }

    /// `None` once every way has ended. It is refused if a goal's behaviour is not known. A search may go on after that,
    /// as if the goal had failed.
    pub(crate) fn next_event(&mut self) -> Result<Option<Event>, Halt> {
        loop {
            if let Some(state) = self.errors.pop() {
                return Ok(Some(Event::End(state)));
            }
            let Some(mut state) = self.waiting.pop() else { return Ok(None) };
            self.effort.spend(2)?;
            require_room!(
                state.kinds.len() <= Term::MAX_VARIABLES as usize,
                "the evaluation has too many variables"
            );
            match (state.branches.is_empty(), self.purpose) {
                (true, Purpose::Run) => return Ok(Some(Event::End(state))),
                (true, Purpose::Calls { .. }) => continue,
                (false, Purpose::Run) => {}
                (false, Purpose::Calls { .. }) => {
                    let reach = self.reach_of_cuts(&state)?;
                    self.split(&mut state, reach)?;
                }
            }
            match state.top().tasks.pop() {
                None => {
                    self.fail_too(&state)?;
                    return Ok(Some(Event::Answer(state)));
                }
                Some(Task::Solve(atom, Scope { caller, .. })) if self.vocabulary.is_defined(&atom) => {
                    self.calls += 1;
                    return Ok(Some(Event::Call(Call { state, atom, number: self.calls - 1, caller })));
                }
                Some(task) => self.perform(state, task)?,
            }
        }
    }

    /// Follows a call into its clauses.
    pub(crate) fn unfold(&mut self, Call { state, atom, number, .. }: Call) {
        self.proceed(state, [Task::Try { atom, index: 0, call: number }]);
    }

    /// Goes on as if a call had any number of answers, in which the `arguments` are of the kinds `exits`.
    pub(crate) fn assume(
        &mut self,
        mut state: State,
        node: usize,
        mut arguments: Vec<Term>,
        exits: &[Kind],
    ) -> Result<(), Halt> {
        self.answer_somehow(&mut state, &mut arguments)?;
        if arguments.iter().zip(exits).all(|(term, &kind)| state.restrict(term, kind, &self.vocabulary)) {
            let assumed = Assumed { node, arguments: tuple(arguments), tests: state.tests.len() };
            state.top().assumed.push(assumed);
            self.waiting.push(state);
        }
        Ok(())
    }

    /// For a goal with any number of answers. The other branches may run whatever follows it, so they go on apart.
    pub(super) fn answer_somehow(&mut self, state: &mut State, arguments: &mut [Term]) -> Result<(), Halt> {
        self.split(state, state.branches.len() - 1)?;
        state.release(arguments, self.effort)
    }

    /// Leaves the lowest branches to a state of their own. That loses no run, since they may then run in any case.
    fn split(&mut self, state: &mut State, count: usize) -> Result<(), Halt> {
        if count > 0 {
            self.effort.spend(state.weight())?;
            let upper = state.branches.split_off(count);
            let branches = std::mem::take(&mut state.branches);
            self.waiting.push(State { branches, ..state.clone() });
            (state.branches, state.base) = (upper, state.base + count);
        }
        Ok(())
    }

    /// The number of branches that no cut of the running branch can drop, nor one of a branch that such a cut can drop.
    fn reach_of_cuts(&self, state: &State) -> Result<usize, Halt> {
        let mut reach = state.branches.len() - 1;
        for (index, branch) in state.branches.iter().enumerate().rev() {
            if index < reach || reach == 0 {
                break;
            }
            self.effort.spend(branch.tasks.len())?;
            let barriers = branch.tasks.iter().filter_map(|task| match task {
                Task::Cut(barrier) => Some(*barrier),
                Task::Solve(goal, scope) if self.vocabulary.has_cut(goal) => Some(scope.barrier),
                _ => None,
            });
            reach = barriers.fold(reach, |least, barrier| least.min(barrier.saturating_sub(state.base)));
        }
        Ok(reach)
    }

    /// Goes on with these tasks first.
    pub(super) fn proceed<const N: usize>(&mut self, mut state: State, tasks: [Task; N]) {
        state.top().tasks.extend(tasks.into_iter().rev());
        self.waiting.push(state);
    }

    pub(super) fn copy(&self, state: &State) -> Result<State, Halt> {
        self.effort.spend(state.weight()).map(|()| state.clone())
    }

    /// Adds the way on which the running branch fails.
    pub(super) fn fail_too(&mut self, state: &State) -> Result<(), Halt> {
        self.copy(state).map(|copy| self.waiting.push(copy.backtracked()))
    }

    /// Adds the way on which the run ends with an error.
    pub(super) fn raise_too(&mut self, state: &State) -> Result<(), Halt> {
        if matches!(self.purpose, Purpose::Run) {
            self.errors.push(self.copy(state)?);
        }
        Ok(())
    }

    /// Puts a branch below the running one, which does these tasks and then what that one was to do.
    fn offer(&self, state: &mut State, tasks: impl IntoIterator<Item = Task>) -> Result<(), Halt> {
        let running = state.top().clone();
        self.effort.spend(running.tasks.len())?;
        state.top().tasks.extend(tasks);
        state.branches.push(running);
        Ok(())
    }

    fn perform(&mut self, mut state: State, task: Task) -> Result<(), Halt> {
        let collects_ground = matches!(self.purpose, Purpose::Calls { collects_ground: true, .. });
        match task {
            Task::Solve(goal, scope) => return self.solve(state, &goal, scope),
            Task::Try { atom, index, call } => return self.try_clause(state, atom, index, call),
            Task::Unify(pair) => return self.unify(state, pair),
            Task::Cut(barrier) => {
                let running = state.branches.len() - 1;
                state.branches.drain(barrier.saturating_sub(state.base).min(running)..running);
            }
            Task::Fail => state = state.backtracked(),
            Task::Collect(template) => {
                let is_ground = state.kind_of(&template, &self.vocabulary) <= Kind::Ground;
                require!(is_ground || !collects_ground, "findall/3 may collect a term that is not ground");
                state = state.backtracked();
            }
            Task::Deliver(result) => {
                let list = state.fresh(Kind::Any);
                if collects_ground {
                    self.learn_ground(&mut state, &list, self.ground);
                }
                state.top().tasks.push(Task::Unify([result, list]));
            }
        }
        self.waiting.push(state);
        Ok(())
    }

    fn try_clause(&mut self, mut state: State, atom: Term, index: usize, call: usize) -> Result<(), Halt> {
        let (problem, numbers) = (self.vocabulary.problem, self.vocabulary.definition(predicate(&atom)));
        self.effort.spend(numbers.len() - index)?;
        let mut fitting =
            (index..numbers.len()).filter(|&at| may_unify(&atom, &problem.clauses[numbers[at]].head));
        let (first, next) = (fitting.next().map(|at| &problem.clauses[numbers[at]]), fitting.next());
        let Some(clause) = first else {
            self.waiting.push(state.backtracked());
            return Ok(());
        };
        self.effort.spend(2 * clause.size())?;
        // A cut in the clause drops the later clauses too.
        let (scope, offset) =
            (Scope { barrier: state.height(), caller: Some(call) }, state.kinds.len() as u32);
        if let Some(index) = next {
            self.offer(&mut state, [Task::Try { atom: atom.clone(), index, call }])?;
        }
        state.kinds.resize((offset + clause.variable_bound()) as usize, Kind::Free);
        for goal in clause.body.iter().rev() {
            let goal = self.as_body(&goal.shifted(offset), &state)?;
            state.top().tasks.push(Task::Solve(goal, scope));
        }
        self.proceed(state, [Task::Unify([atom, clause.head.shifted(offset)])]);
        Ok(())
    }

    /// A term as the body that Prolog makes of it, in which an unbound variable is the goal `call/1` of it.
    fn as_body(&mut self, goal: &Term, state: &State) -> Result<Term, Halt> {
        match goal.symbol() {
            None if state.is(goal, Kind::Free) => Ok(self.vocabulary.term("call", [goal.clone()])),
            // It may stand for a cut, or for anything else.
            None => Err(Halt::invalid(VARIABLE_GOAL)),
            // Prolog rejects the whole body, even if the number is never reached.
            Some(root) if is_number(&self.vocabulary.signature, root) => {
                Err(undefined(&self.vocabulary.signature, root))
            }
            // SWI-Prolog compiles a negation with the body around it.
            Some(root)
                if self.vocabulary.is_connective(goal)
                    || matches!(self.vocabulary.shape(goal), ("\\+", [_])) =>
            {
                let parts = goal.arguments().iter().map(|part| self.as_body(part, state));
                Ok(Term::apply(root, parts.collect::<Result<Vec<_>, _>>()?))
            }
            Some(_) => Ok(goal.clone()),
        }
    }

    fn unify(&mut self, mut state: State, pair: [Term; 2]) -> Result<(), Halt> {
        let Some(Residue { bindings, mut sides }) = state.residue(pair, self.effort)? else {
            self.waiting.push(state.backtracked());
            return Ok(());
        };
        let is_sure = sides[0].arguments().is_empty();
        if !is_sure {
            let mut failed = self.copy(&state)?.backtracked();
            failed.separate(&sides, &self.vocabulary);
            self.waiting.push(failed);
        }
        state.bind(bindings, self.effort)?;
        if !is_sure {
            state.release(&mut sides, self.effort)?;
        }
        if is_sure || state.identify(&sides, &self.vocabulary, self.effort)? {
            self.waiting.push(state);
        }
        Ok(())
    }

    fn solve(&mut self, mut state: State, goal: &Term, scope: Scope) -> Result<(), Halt> {
        let Some(builtin) = self.vocabulary.builtin(goal) else {
            self.waiting.push(state.backtracked());
            return Err(undefined(&self.vocabulary.signature, predicate(goal)));
        };
        let (arguments, height) = (goal.arguments(), state.height());
        let part = |index: usize| Task::Solve(arguments[index].clone(), scope);
        // A cut in a condition keeps the branches that there are when it starts.
        let condition = |goal: &Term, barrier| Task::Solve(goal.clone(), Scope { barrier, ..scope });
        let mut called = |goal: &Term| Task::Solve(self.vocabulary.term("call", [goal.clone()]), scope);
        match builtin {
            Builtin::True => self.proceed(state, []),
            Builtin::Fail => self.proceed(state, [Task::Fail]),
            Builtin::Unify => self.proceed(state, [Task::Unify([0, 1].map(|side| arguments[side].clone()))]),
            Builtin::Cut => self.proceed(state, [Task::Cut(scope.barrier)]),
            Builtin::Conjunction => self.proceed(state, [part(0), part(1)]),
            Builtin::IfThen => {
                self.proceed(state, [condition(&arguments[0], height), Task::Cut(height), part(1)])
            }
            Builtin::SoftIfThen => self.proceed(state, [condition(&arguments[0], height), part(1)]),
            Builtin::Once => {
                let first = called(&arguments[0]);
                self.proceed(state, [first, Task::Cut(height)]);
            }
            Builtin::Disjunction => {
                let first = self.vocabulary.builtin(&arguments[0]);
                // The other way of a soft cut runs if the condition has no answer.
                let denial = (first == Some(Builtin::SoftIfThen))
                    .then(|| self.vocabulary.term("\\+", &arguments[0].arguments()[..1]));
                self.offer(
                    &mut state,
                    [part(1)].into_iter().chain(denial.map(|goal| Task::Solve(goal, scope))),
                )?;
                match (first, arguments[0].arguments()) {
                    (Some(Builtin::IfThen), [test, then]) => self.proceed(
                        state,
                        [condition(test, height + 1), Task::Cut(height), Task::Solve(then.clone(), scope)],
                    ),
                    _ => self.proceed(state, [part(0)]),
                }
            }
            Builtin::Not | Builtin::NotUnify => {
                let test = match arguments {
                    [first, second] => Task::Unify([first.clone(), second.clone()]),
                    _ => called(&arguments[0]),
                };
                self.offer(&mut state, [])?;
                state.top().tasks.clear();
                self.proceed(state, [test, Task::Cut(height), Task::Fail]);
            }
            Builtin::FindAll => {
                let search = called(&arguments[1]);
                if !state.is(&arguments[2], Kind::Free) {
                    self.raise_too(&state)?;
                }
                self.offer(&mut state, [Task::Deliver(arguments[2].clone())])?;
                state.top().tasks.clear();
                self.proceed(state, [search, Task::Collect(arguments[0].clone())]);
            }
            Builtin::Call if state.is(&arguments[0], Kind::Free) => self.raise_too(&state)?,
            Builtin::Call => {
                let root = arguments[0].symbol().ok_or_else(|| Halt::invalid(VARIABLE_GOAL))?;
                let name = self.vocabulary.signature.name(root).to_owned();
                self.effort.spend(goal.size())?;
                let whole = self.vocabulary.term(&name, [arguments[0].arguments(), &arguments[1..]].concat());
                let body = self.as_body(&whole, &state)?;
                self.proceed(state, [condition(&body, height)]);
            }
            _ => self.solve_predicate(state, goal, builtin)?,
        }
        Ok(())
    }
}
