//! Finds a projection for the subterm criterion, by backtracking over arc-consistent choices.

use std::collections::BTreeMap;

use nestrel_proof::term::{Rule, Symbol};
use nestrel_proof::{Attempt, Effort, Halt};

use crate::trs::kernel::PairProblem;
use crate::trs::kernel::pairs::Step;
use crate::trs::search::Proposal;

/// The arguments that each root may still be projected to.
type Choices = BTreeMap<Symbol, Vec<usize>>;

/// A pair's roots, and the choices of a left and a right argument that suit it, with whether they shrink.
struct Constraint {
    roots: [Symbol; 2],
    options: Vec<([usize; 2], bool)>,
}

pub(super) fn project(problem: &PairProblem, effort: &Effort) -> Attempt<Proposal> {
    if problem.has_terminating_arguments()
        && let Some(proposal) = project_to(problem, false, effort)?
    {
        return Ok(Some(proposal));
    }
    if problem.frozen.is_empty() { Ok(None) } else { project_to(problem, true, effort) }
}

/// Chooses among the frozen arguments, or among all.
fn project_to(problem: &PairProblem, is_frozen: bool, effort: &Effort) -> Attempt<Proposal> {
    let (mut constraints, mut choices) = (Vec::new(), Choices::new());
    for pair in &problem.pairs {
        effort.spend(pair.size() * pair.rhs.arguments().len() / 4 + 1)?;
        let Some(constraint) = Constraint::of(pair, problem, is_frozen) else { return Ok(None) };
        for root in constraint.roots {
            choices.entry(root).or_insert_with(|| (0..problem.signature.arity(root)).collect());
        }
        constraints.push(constraint);
    }
    let Some(choices) = propagate(choices, &constraints, effort)? else { return Ok(None) };
    for constraint in &constraints {
        for (arguments, _) in constraint.options.iter().filter(|(_, shrinks)| *shrinks) {
            let mut fixed = choices.clone();
            effort.spend(fixed.len())?;
            for (root, argument) in constraint.roots.iter().zip(arguments) {
                fixed.entry(*root).and_modify(|left| left.retain(|other| other == argument));
            }
            if let Some(solved) = solve(fixed, &constraints, effort)? {
                let projection = solved.into_iter().map(|(root, left)| (root, left[0])).collect();
                return Ok(Some(Proposal::simplify(Step::Subterm(projection))));
            }
        }
    }
    Ok(None)
}

impl Constraint {
    fn of(pair: &Rule, problem: &PairProblem, is_frozen: bool) -> Option<Self> {
        let roots = [pair.lhs.symbol()?, pair.rhs.symbol()?];
        let mut options = Vec::new();
        for (from, left) in pair.lhs.arguments().iter().enumerate() {
            for (to, right) in pair.rhs.arguments().iter().enumerate() {
                let is_open = [(roots[0], from), (roots[1], to)]
                    .iter()
                    .all(|at| !is_frozen || problem.frozen.contains(at));
                if is_open && (roots[0] != roots[1] || from == to) && problem.descends(left, right, is_frozen)
                {
                    options.push(([from, to], left != right));
                }
            }
        }
        (!options.is_empty()).then_some(Self { roots, options })
    }
}

fn solve(choices: Choices, constraints: &[Constraint], effort: &Effort) -> Result<Option<Choices>, Halt> {
    let mut waiting = vec![choices];
    while let Some(choices) = waiting.pop() {
        let Some(choices) = propagate(choices, constraints, effort)? else { continue };
        let Some((&root, left)) = choices.iter().find(|(_, left)| left.len() > 1) else {
            return Ok(Some(choices));
        };
        for part in [&left[1..], &left[..1]] {
            effort.spend(choices.len())?;
            let mut narrowed = choices.clone();
            narrowed.insert(root, part.to_vec());
            waiting.push(narrowed);
        }
    }
    Ok(None)
}

fn propagate(
    mut choices: Choices,
    constraints: &[Constraint],
    effort: &Effort,
) -> Result<Option<Choices>, Halt> {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for Constraint { roots, options } in constraints {
            effort.spend(1 + options.len())?;
            for side in 0..2 {
                let is_open =
                    |option: &[usize; 2]| (0..2).all(|end| choices[&roots[end]].contains(&option[end]));
                let mut left = choices[&roots[side]].clone();
                left.retain(|&argument| {
                    options.iter().any(|(option, _)| option[side] == argument && is_open(option))
                });
                if left.is_empty() {
                    return Ok(None);
                }
                has_changed |= left.len() < choices[&roots[side]].len();
                choices.insert(roots[side], left);
            }
        }
    }
    Ok(Some(choices))
}
