//! Running small queries, in search of a call that is at least as general as one of its ancestors.
//!
//! Concrete inputs prune the search, so this finds loops that are too long for the binary unfoldings.

use foldhash::HashSet;
use nestrel_proof::term::{Substitution, Term, Variable};
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::families::constants;
use crate::logic::kernel::program::predicate;
use crate::logic::kernel::recurrence::{Family, Recurrence, Role};
use crate::logic::kernel::{Program, resolution};
use crate::logic::{Clause, Query};

const MAX_QUERIES: usize = 5000;
const MAX_STEPS: usize = 500;
const MAX_STATE_SIZE: usize = 2000;
/// The share of the budget that one query gets.
const SHARE: u64 = 16;

pub(super) fn search(program: &Program, effort: &Effort) -> Attempt<Recurrence> {
    effort.spend(2 * program.clauses.iter().map(Clause::size).sum::<usize>())?;
    let inputs = Inputs::new(program.clauses.iter().flat_map(Clause::atoms), constants(program).collect());
    try_queries(&program.query, inputs, effort, |query, effort| run(program, query, effort))
}

/// Gives `run` small queries, each with a share of the budget, until it finds something.
pub(super) fn try_queries<T>(
    moding: &Query,
    mut inputs: Inputs,
    effort: &Effort,
    mut run: impl FnMut(&Term, &Effort) -> Attempt<T>,
) -> Attempt<T> {
    let (mut seen, mut is_cut_short, share) = (HashSet::default(), false, effort.remaining() / SHARE);
    for count in 1..=MAX_QUERIES {
        let mut outputs = (0..).map(Variable).map(Term::variable);
        let arguments = moding.inputs.iter().filter_map(|&is_input| {
            let mut layers = inputs.random.usize(..=count.isqrt().min(16));
            let is_bound = is_input || (inputs.binds_outputs && count > 1 && inputs.random.u8(..4) == 0);
            if is_bound { Some(inputs.term(&mut layers)) } else { outputs.next() }
        });
        let query = Term::apply(moding.predicate, arguments);
        effort.spend(4 + 2 * query.size())?;
        if seen.insert(query.clone()) {
            match effort.part(share, |effort| run(&query, effort)) {
                Ok(None) => {}
                Err(Halt::Spent) => is_cut_short = true,
                result => return result,
            }
        }
    }
    if is_cut_short { Err(Halt::Spent) } else { Ok(None) }
}

/// Ground terms that are made of the arguments in the program.
pub(super) struct Inputs<'a> {
    shapes: Vec<&'a Term>,
    constants: Vec<Term>,
    /// Whether some outputs get terms too. Without cuts and tests, that only shortens a run.
    pub(super) binds_outputs: bool,
    random: fastrand::Rng,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(atoms: impl Iterator<Item = &'a Term>, constants: Vec<Term>) -> Self {
        let arguments = atoms.flat_map(Term::arguments);
        let shapes = arguments.filter(|term| !term.arguments().is_empty() && term.size() < 50).collect();
        Self { shapes, constants, binds_outputs: false, random: fastrand::Rng::with_seed(1) }
    }

    fn term(&mut self, layers: &mut usize) -> Term {
        if *layers == 0 || self.shapes.is_empty() {
            return self.constants[self.random.usize(..self.constants.len())].clone();
        }
        *layers -= 1;
        let shape = self.shapes[self.random.usize(..self.shapes.len())];
        let mut later = shape.variables().count();
        shape.map_variables(&mut |_| {
            later -= 1;
            let mut share = if later == 0 { *layers } else { self.random.usize(..=*layers / 2) };
            *layers -= share;
            Some(self.term(&mut share))
        })
    }
}

/// Depth first.
fn run(program: &Program, query: &Term, effort: &Effort) -> Attempt<Recurrence> {
    // The states on the present branch, and the clauses between them.
    let (mut branch, mut path) = (Vec::<Clause>::new(), Vec::new());
    let mut waiting = vec![(0, None, resolution::start(query))];
    while let Some((depth, number, state)) = waiting.pop() {
        branch.truncate(depth);
        path.truncate(depth.saturating_sub(1));
        path.extend(number);
        let Some(goal) = state.body.first() else { continue };
        effort.spend(depth / 4)?;
        let mut fewest = state.body.len();
        for (index, earlier) in branch.iter().enumerate().rev() {
            // A call is an ancestor if the goals behind it have not been touched since.
            let is_ancestor = earlier.body.len() <= fewest;
            fewest = fewest.min(earlier.body.len());
            if is_ancestor && Substitution::matching(goal, &earlier.body[0]).is_some() {
                let pattern = earlier.body[0].normalized();
                let roles = vec![Role::Unbound; pattern.variable_bound() as usize];
                let (family, turns) = (Family { pattern, roles, towers: None }, vec![path[index..].to_vec()]);
                let step =
                    Recurrence { query: query.clone(), approach: path[..index].to_vec(), family, turns };
                return Ok(accepted(step.check(program, effort))?.map(|_| step));
            }
        }
        for (number, clause) in program.definition(predicate(goal)).rev() {
            let child = accepted(resolution::resolve(&state, clause, effort))?.flatten();
            let is_small =
                |child: &Clause| child.size() <= MAX_STATE_SIZE && depth.max(waiting.len()) < MAX_STEPS;
            if let Some(child) = child.filter(is_small) {
                waiting.push((depth + 1, Some(number), child));
            }
        }
        branch.push(state);
    }
    Ok(None)
}
