//! Recurrent sets: for each short cycle, a choice of its open values, and its guard made stronger until it stays true.

use nestrel_proof::{Attempt, Effort, Halt, accepted};
use num_traits::{One, Signed};

use super::cubes::{constraint, implicant};
use super::reachability::{Run, Runs};
use crate::kernel::Step;
use crate::kernel::coverage::parameters;
use crate::kernel::smt::{Answer, Arithmetic, Smt, degree};
use crate::kernel::termination::recurrence::{Recurrence, TransitionStep};
use crate::kernel::termination::{Transitions, ends, pairs};
use crate::problem::ProblemData;
use crate::search::models::Model;
use crate::search::redundancy::irredundant;
use crate::search::simplification::choosing;
use crate::system::Rule;
use crate::terms::{Expr, Op, Sort, Symbol};

/// The longest cycle, how many are tried, and the longest stem.
const PASSES: [(usize, usize, usize); 4] = [(1, 100, 6), (3, 150, 12), (6, 500, 30), (12, 1500, 110)];
const MAX_NONLINEAR_STEM: usize = 8;
const MAX_CASES: usize = 3;
const MAX_STRENGTHENINGS: usize = 5;
const QUERY_BUDGET: u64 = 150_000;

/// How a cycle's open values are chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Constant,
    Least,
    Greatest,
}

pub fn find(problem: &ProblemData, effort: &Effort) -> Attempt<Step> {
    let ((transitions, _), simplification) = choosing(|simplify| pairs::exact(problem, simplify, effort))?;
    let mut smt = Smt::new(&transitions.signature, Arithmetic::Exact, effort);
    smt.query_budget = QUERY_BUDGET;
    let mut search = Search { transitions: &transitions, smt, effort };
    // Repeated squaring gives numbers that Z3 cannot be stopped on.
    let is_linear = transitions.rules.iter().flat_map(Rule::parts).all(|part| degree(part) <= 1);
    for (length, count, depth) in PASSES {
        let depth = if is_linear { depth } else { depth.min(MAX_NONLINEAR_STEM) };
        let (cycles, mut runs) = (search.cycles(length, count)?, None);
        for cycle in cycles {
            if runs.is_none() {
                runs = Some(Runs::new(&transitions, depth, 10 * QUERY_BUDGET, effort)?);
            }
            if let Some(found) =
                search.repeat(&cycle, length == 1, runs.as_mut().expect("they were just made"))?
            {
                return Ok(Some(Step::Recurrence(Recurrence { simplification, ..found })));
            }
        }
    }
    Ok(None)
}

/// Whether some new value has a product in it.
fn is_geometric(state: &[Expr]) -> bool {
    Expr::distinct_subterms(state).any(|part| part.op() == Some(Op::Multiply))
}

struct Search<'a> {
    transitions: &'a Transitions,
    smt: Smt<'a>,
    effort: &'a Effort<'a>,
}

/// Some steps from a symbolic state.
struct SymbolicRun {
    conditions: Vec<Expr>,
    state: Vec<Expr>,
}

impl Search<'_> {
    fn home(&self, path: &[usize]) -> Symbol {
        ends(&self.transitions.rules[path[0]])[0]
    }

    /// With a new variable for each open value.
    fn open_steps(&self, path: &[usize]) -> Vec<TransitionStep> {
        let mut next = 1 << 16;
        let step = |&rule: &usize| {
            let transition = &self.transitions.rules[rule];
            let choices = Expr::variables_of(&transition.sorts[transition.lhs.arguments().len()..], next);
            next += choices.len();
            TransitionStep { rule, choices }
        };
        path.iter().map(step).collect()
    }

    fn follow(&self, steps: &[TransitionStep]) -> Attempt<SymbolicRun> {
        let mut symbolic = SymbolicRun {
            conditions: Vec::new(),
            state: parameters(&self.transitions.signature, self.home(&[steps[0].rule])),
        };
        for step in steps {
            let rule = &self.transitions.rules[step.rule];
            self.effort.spend(10 * rule.size())?;
            let (guard, next) = step.taken(rule, &symbolic.state);
            if !next.iter().chain([&guard]).all(Expr::is_within_limits) {
                return Ok(None);
            }
            symbolic.conditions.extend(guard.conjuncts());
            symbolic.state = next;
        }
        Ok(Some(symbolic))
    }

    fn is_feasible(&mut self, path: &[usize]) -> Result<bool, Halt> {
        let Some(symbolic) = self.follow(&self.open_steps(path))? else { return Ok(false) };
        Ok(self.smt.check(&symbolic.conditions)? == Answer::Satisfiable)
    }

    /// Those that can be taken a few times over, the shortest first. Each starts with its least rule.
    fn cycles(&mut self, length: usize, count: usize) -> Result<Vec<Vec<usize>>, Halt> {
        let rules = &self.transitions.rules;
        let cyclic: Vec<_> =
            self.transitions.components().into_iter().flat_map(|component| component.rules).collect();
        self.effort.spend(rules.len() * cyclic.len() / 4)?;
        let cyclic: Vec<_> = (0..rules.len())
            .filter(|&index| cyclic.iter().any(|rule| ends(rule) == ends(&rules[index])))
            .collect();
        let (mut paths, mut cycles) = (cyclic.iter().map(|&rule| vec![rule]).collect::<Vec<_>>(), Vec::new());
        for next in 0..count {
            let Some(path) = paths.get(next).cloned() else { break };
            let end = ends(&rules[path[path.len() - 1]])[1];
            if path.len() > 1 && !self.is_feasible(&path)? {
                continue;
            }
            let is_power = (1..path.len())
                .any(|period| path.len() % period == 0 && path[period..] == path[..path.len() - period]);
            if end == self.home(&path)
                && (!is_power || path.len() == 2)
                && self.is_feasible(&path.repeat(3))?
            {
                cycles.push(path.clone());
            }
            let longer = cyclic
                .iter()
                .filter(|&&rule| rule >= path[0] && ends(&rules[rule])[0] == end && path.len() < length);
            paths.extend(longer.map(|&rule| [&path[..], &[rule]].concat()));
        }
        Ok(cycles)
    }

    fn repeat(&mut self, cycle: &[usize], is_first_pass: bool, runs: &mut Runs) -> Attempt<Recurrence> {
        let (home, open) = (self.home(cycle), self.open_steps(cycle));
        let state = parameters(&self.transitions.signature, home);
        let choices: Vec<_> = open.iter().flat_map(|step| step.choices.clone()).collect();
        let Some(once) = self.follow(&open)? else { return Ok(None) };
        let returns = Expr::all(
            once.conditions
                .iter()
                .cloned()
                .chain(state.iter().zip(&once.state).map(|(variable, next)| variable.equals(next))),
        );
        if self.smt.check(std::slice::from_ref(&returns))? == Answer::Satisfiable
            && let Some(run) = runs.reach(home, &returns, &[&choices[..], &state].concat())?
        {
            let set = Expr::all(
                state
                    .iter()
                    .zip(&run.wanted[choices.len()..])
                    .map(|(variable, value)| variable.equals(value)),
            );
            let steps = self.chosen(&open, &run.wanted, Choice::Constant);
            return self.confirmed(run, set, steps);
        }
        // The same constants serve a few rounds, or else those of the first round are a guess.
        let mut constants = None;
        for steps in [[&open[..], &open, &open].concat(), self.open_steps(&cycle.repeat(3))] {
            let Some(thrice) = self.follow(&steps)?.filter(|_| constants.is_none()) else { continue };
            if self.smt.check(&thrice.conditions)? == Answer::Satisfiable {
                let anywhere = self.smt.literals(&choices)?;
                constants = runs
                    .reach(home, &Expr::all(thrice.conditions), &choices)?
                    .map(|run| run.wanted)
                    .or(anywhere.filter(|_| choices.is_empty()));
            }
        }
        let (Some(constants), mut tried) = (constants, Vec::new()) else { return Ok(None) };
        for choice in [Choice::Constant, Choice::Least, Choice::Greatest] {
            let steps = self.chosen(&open, &constants, choice);
            let Some(symbolic) = self.follow(&steps)?.filter(|found| !tried.contains(&found.state)) else {
                continue;
            };
            for case in self.cases(&symbolic)? {
                for patient_rounds in [0, 1, MAX_STRENGTHENINGS] {
                    if let Some(set) = self.closure(case.clone(), &symbolic, patient_rounds)?
                        && let Some(run) = runs.reach(home, &set, &[])?
                    {
                        return self.confirmed(run, set, steps);
                    }
                }
            }
            if is_first_pass
                && is_geometric(&symbolic.state)
                && let Some((run, set)) = self.quadrant(home, &symbolic, runs)?
            {
                return self.confirmed(run, set, steps);
            }
            tried.push(symbolic.state);
        }
        Ok(None)
    }

    /// A set in which each integer stays on one side of its value in a state that a run reaches. Where values grow by
    /// a factor, no margin of the guard need be monotone by itself. (Leike, Heizmann, Geometric Nontermination
    /// Arguments, 2018.)
    fn quadrant(&mut self, home: Symbol, symbolic: &SymbolicRun, runs: &mut Runs) -> Attempt<(Run, Expr)> {
        let mut integers = parameters(&self.transitions.signature, home);
        integers.retain(|parameter| *parameter.sort() == Sort::Int);
        let (guard, zero) = (Expr::all(symbolic.conditions.clone()), Expr::integer(0));
        let again = guard.substitute(&symbolic.state);
        let signs = [
            Expr::all(integers.iter().map(|variable| zero.with(Op::Less, variable))),
            Expr::all(integers.iter().map(|variable| variable.with(Op::Less, &zero))),
            Expr::truth(true),
        ];
        for sign in signs {
            let Some(run) = runs.reach(home, &Expr::all([guard.clone(), again.clone(), sign]), &integers)?
            else {
                continue;
            };
            let bounds = integers
                .iter()
                .zip(&run.wanted)
                .flat_map(|(variable, value)| [value.at_most(variable), variable.at_most(value)]);
            let mut set = Vec::from_iter(bounds.chain(guard.conjuncts()));
            loop {
                let mut kept = Vec::new();
                for condition in &set {
                    kept.extend(
                        self.smt
                            .proves(&set, &condition.substitute(&symbolic.state))?
                            .then(|| condition.clone()),
                    );
                }
                if std::mem::replace(&mut set, kept).len() == set.len() {
                    break;
                }
            }
            if self.smt.proves(&set, &guard)? {
                return Ok(Some((run, Expr::all(set))));
            }
        }
        Ok(None)
    }

    fn confirmed(
        &self,
        Run { start, values, stem, .. }: Run,
        set: Expr,
        cycle: Vec<TransitionStep>,
    ) -> Attempt<Recurrence> {
        let set = irredundant(&[set], &self.transitions.signature, self.effort)?.remove(0);
        let found =
            Recurrence { simplification: Default::default(), start, values, stem, set, cycles: vec![cycle] };
        Ok(accepted(found.check(self.transitions, self.effort))?.map(|_| found))
    }

    /// Each open value becomes the tightest of its bounds that depend on the state, or else its constant.
    fn chosen(&self, open: &[TransitionStep], constants: &[Expr], choice: Choice) -> Vec<TransitionStep> {
        let mut constants = constants.iter();
        let step = |TransitionStep { rule, choices }: &TransitionStep| {
            let transition = &self.transitions.rules[*rule];
            let mut images = transition.variables()[..transition.lhs.arguments().len()].to_vec();
            for constant in constants.by_ref().take(choices.len()) {
                let (variable, conjuncts) = (images.len(), transition.guard.conjuncts());
                let bounds = conjuncts.iter().filter_map(constraint).filter_map(|(polynomial, _)| {
                    let sign = polynomial.coefficient(&transition.variables()[variable..=variable]);
                    let is_wanted = choice != Choice::Constant
                        && sign.abs().is_one()
                        && sign.is_positive() == (choice == Choice::Least);
                    polynomial
                        .solved_for(variable)
                        .filter(|bound| is_wanted && bound.variable_bound() <= variable)
                });
                let bounds: Vec<_> = bounds.map(|bound| bound.substitute(&images)).collect();
                let varying = bounds.iter().find(|bound| bound.variable_bound() > 0);
                images.push(varying.unwrap_or(constant).clone());
            }
            TransitionStep { rule: *rule, choices: images.split_off(transition.lhs.arguments().len()) }
        };
        open.iter().map(step).collect()
    }

    /// Conjunctions that imply the conditions, such as `x < 0` and `x > 0` for `x # 0`.
    fn cases(&mut self, symbolic: &SymbolicRun) -> Result<Vec<Vec<Expr>>, Halt> {
        let (mut left, mut cases) = (symbolic.conditions.clone(), Vec::new());
        while cases.len() < MAX_CASES && self.smt.check(&left)? == Answer::Satisfiable {
            let case = implicant(&symbolic.conditions, &mut self.smt)?;
            left.push(Expr::all(case.clone()).negated());
            cases.push(case);
        }
        Ok(cases)
    }

    /// A constraint that a round may break is required after the round as well. Once the patient rounds are over, it is
    /// required not to come nearer to breaking. (Frohn, Giesl, Proving Non-Termination via Loop Acceleration, 2019.)
    fn closure(
        &mut self,
        mut set: Vec<Expr>,
        symbolic: &SymbolicRun,
        patient_rounds: usize,
    ) -> Attempt<Expr> {
        let mut open = set.clone();
        for round in 0..=MAX_STRENGTHENINGS {
            for condition in std::mem::take(&mut open) {
                let after = condition.substitute(&symbolic.state);
                self.effort.spend(10 * after.size())?;
                if after.size() > 1000 {
                    return Ok(None);
                }
                if !self.smt.proves(&set, &after)? {
                    let margins = condition
                        .as_inequality()
                        .zip(after.as_inequality())
                        .filter(|_| round >= patient_rounds);
                    let sides = margins.map(|(before, after)| after.minus(&before).sides());
                    let stronger = sides.map_or(after, |[gained, lost]| lost.at_most(&gained));
                    set.push(stronger.clone());
                    open.push(stronger);
                }
            }
            if open.is_empty() {
                return Ok(Some(Expr::all(set)));
            }
            if self.smt.check(&set)? != Answer::Satisfiable {
                break;
            }
        }
        Ok(None)
    }
}
