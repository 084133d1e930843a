//! Hopcroft's minimisation, for partial DFAs.
//!
//! The sink stays implicit: dead states are dropped first, and then a missing transition differs from every
//! present one. A block splits the others on all letters in one go, so that nothing scans the alphabet.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Error, ErrorKind, Phase, Result};

use super::partition::{BlockId, Partition};
use super::quotient::{Reduction, quotient_of_dfa};
use crate::nwa::graph::Adjacency;
use crate::nwa::{Acceptance, Automaton, Kind, Letter, Semantics, State, Via};

impl Automaton {
    /// The smallest DFA for the same finite words, without a sink: an empty language gives no states.
    ///
    /// It fails on an automaton with calls, returns or a choice.
    pub fn minimize_dfa(&self, context: &Context) -> Result<Reduction> {
        if self.rows(Kind::Call).len() + self.rows(Kind::Return).len() > 0 {
            let message = "DFA minimisation takes no calls or returns; use the bisimulation quotient";
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        if context.call(|call| self.has_choice(call))? {
            return Err(Error::new(
                ErrorKind::NotDeterministic,
                "DFA minimisation needs a deterministic automaton",
            ));
        }
        self.within_classes(Some((Acceptance::Finite, Semantics::Closed)), context, &|dfa, call| {
            let blocks = call.hot(Phase::Hopcroft, |_| refine(dfa, call))?;
            if blocks.block_count() == dfa.state_count() {
                return Reduction::identity(dfa, call);
            }
            quotient_of_dfa(dfa, |state| blocks.block_if_inside(state.0), call)
        })
    }
}

/// Marks and lists all that `next` leads to from the `roots`, which are distinct.
fn closure<I: Iterator<Item = State>>(
    roots: impl Iterator<Item = State>,
    next: impl Fn(State) -> I,
    (state_count, call): (usize, &Call),
) -> Result<(WorkVec<bool>, WorkVec<State>)> {
    let (mut is_member, mut members) =
        (WorkVec::filled(state_count, false, call.scratch()?)?, WorkVec::new(call.scratch()?));
    members.extend(roots.inspect(|root| is_member[root.index()] = true))?;
    let mut done = 0;
    while let Some(&state) = members.get(done).filter(|_| members.len() < state_count) {
        done += 1;
        let neighbours = next(state);
        call.tick(1 + neighbours.size_hint().0)?;
        members.extend(neighbours.filter(|it| !std::mem::replace(&mut is_member[it.index()], true)))?;
    }
    Ok((is_member, members))
}

/// The classes of the states that are reachable and not dead.
fn refine(dfa: &Automaton, call: &Call) -> Result<Partition> {
    let (scratch, count) = (call.scratch()?, dfa.state_count());
    let row = |state| dfa.row(state, Via::Internal);
    let targets = |state| row(state).targets().iter().copied();
    let (is_reached, _) = closure(dfa.initial_states().iter().copied(), targets, (count, call))?;
    let reached = dfa.states().filter(|state| is_reached[state.index()]);
    let leaving = |source| row(source).iter().map(move |(letter, target)| (target.index(), (letter, source)));
    let incoming = Adjacency::group(count, reached.clone().flat_map(leaving), call)?;
    let sources = |state: State| incoming.of(state.index()).iter().map(|edge| edge.1);
    let (is_live, live) = closure(reached.filter(|&state| dfa.is_final(state)), sources, (count, call))?;

    let finality = |state| is_live[state as usize].then(|| usize::from(dfa.is_final(State(state))));
    let mut blocks = Partition::by_key(count, 2, finality, call)?;
    if blocks.block_count() == live.len() {
        return Ok(blocks);
    }
    // The sources of the transitions into the splitter, as a linked list for each letter.
    const END: u32 = u32::MAX;
    let (mut heads, mut cells) =
        (WorkVec::filled(dfa.alphabet().len(), END, scratch)?, WorkVec::new(scratch));
    let mut letters = WorkVec::<Letter>::new(scratch);
    // Of a block that is split, the smaller part is new. So every new block is a splitter, and no other need be again.
    let mut splitter: BlockId = 0;
    while (splitter as usize) < blocks.block_count() && blocks.block_count() < live.len() {
        cells.clear();
        for &state in blocks.members(splitter) {
            let edges = incoming.of(state as usize);
            call.tick(1 + 2 * edges.len())?;
            for &(letter, source) in edges.iter().filter(|edge| !blocks.is_alone(edge.1.0)) {
                let next = std::mem::replace(&mut heads[letter.index()], cells.len() as u32);
                cells.push((source, next))?;
                if next == END {
                    letters.push(letter)?;
                }
            }
        }
        while let Some(letter) = letters.pop() {
            let mut next = std::mem::replace(&mut heads[letter.index()], END);
            while let Some(&(source, rest)) = cells.get(next as usize) {
                call.tick(1)?;
                blocks.mark(source.0)?;
                next = rest;
            }
            blocks.split_marked(call)?;
        }
        splitter += 1;
    }
    Ok(blocks)
}
