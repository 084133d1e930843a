//! Hopcroft's minimisation, in Valmari and Lehtinen's form for partial DFAs.
//!
//! The sink stays implicit: dead states are dropped first, and then a missing transition differs from every
//! present one. States and transitions are partitioned side by side, and each partition refines the other.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Error, ErrorKind, Phase, Result};

use super::partition::{BlockId, Partition};
use super::quotient::{Reduction, quotient};
use crate::nwa::graph::Adjacency;
use crate::nwa::search::Mask;
use crate::nwa::{Acceptance, Automaton, Kind, Semantics, State};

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
            let live = Mask::live(&dfa.provider(), Acceptance::Finite, Semantics::Closed, call)?;
            let blocks = call.hot(Phase::Hopcroft, |_| refine(dfa, &live.keeps, call))?;
            let representatives =
                (0..blocks.block_count() as BlockId).map(|block| State(blocks.members(block)[0]));
            let transitions =
                |kind| representatives.clone().flat_map(move |state| dfa.rows(kind).leaving(state));
            quotient(dfa, |state| blocks.block_if_inside(state.0), transitions, call)
        })
    }
}

fn refine(automaton: &Automaton, is_live: &[bool], call: &Call) -> Result<Partition> {
    let mut transitions = WorkVec::new(call.scratch()?);
    let all = automaton.transitions(Kind::Internal);
    transitions.extend(
        all.filter(|transition| is_live[transition.source.index()] && is_live[transition.target.index()]),
    )?;
    let ends = transitions.iter().zip(0u32..).map(|(transition, id)| (transition.target.index(), id));
    let incoming = Adjacency::group(automaton.state_count(), ends, call)?;

    let finality = |state| is_live[state as usize].then(|| usize::from(automaton.is_final(State(state))));
    let mut blocks = Partition::by_key(automaton.state_count(), 2, finality, call)?;
    let letter = |id| Some(transitions[id as usize].letter.index());
    let mut cords = Partition::by_key(transitions.len(), automaton.alphabet().len(), letter, call)?;

    // The first block need not split the cords: what the others leave of each cord leads into it.
    let (mut next_block, mut next_cord) = (1, 0);
    while next_cord < cords.block_count() {
        for &id in cords.members(next_cord as BlockId) {
            call.tick(1)?;
            blocks.mark(transitions[id as usize].source.0)?;
        }
        blocks.split_marked(call)?;
        next_cord += 1;
        while next_block < blocks.block_count() {
            for &state in blocks.members(next_block as BlockId) {
                call.tick(1 + incoming.of(state as usize).len())?;
                incoming.of(state as usize).iter().try_for_each(|&id| cords.mark(id))?;
            }
            cords.split_marked(call)?;
            next_block += 1;
        }
    }
    Ok(blocks)
}
