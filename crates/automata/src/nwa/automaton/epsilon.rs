//! Elimination of epsilon transitions.
//!
//! A transition on a letter leads at once to every state that epsilon transitions lead on to. So each letter is still
//! read from the state that read it before, and a return finds the caller that it names.
//!
//! A run that passes a final state between two letters would lose that visit, and with it an infinite word. It goes on
//! from a final copy of its next state instead. That adds no finite word, since the run could have stopped on the way.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Result, owned};

use super::Builder;
use crate::nwa::graph::Adjacency;
use crate::nwa::{Kind, StackTop, State, Transition};

impl Builder {
    pub(super) fn without_epsilon(&self, call: &Call) -> Result<Builder> {
        let mut closures = Closures::new(self, call)?;
        let initial =
            (0..self.state_count() as u32).map(State).filter(|state| self.is_initial[state.index()]);
        let targets = self.transitions.iter().flatten().map(|transition| transition.target);
        initial.clone().chain(targets).try_for_each(|state| closures.compute(state))?;

        let mut result = Builder::new(self.alphabet());
        result.is_initial = owned::filled(self.state_count(), false, call)?;
        (result.is_final, result.names) = (owned::copied(&self.is_final, call)?, self.names.clone());
        for &original in closures.copied.iter() {
            call.tick(1)?;
            let copy = match self.names.get(original) {
                Some(name) => result.add_named_state(name)?,
                None => result.add_state()?,
            };
            result.set_final(copy, true)?;
        }
        initial
            .flat_map(|state| closures.of(state))
            .try_for_each(|&state| result.set_initial(state, true))?;
        let mut count = 0;
        for (kind, transitions) in
            [Kind::Internal, Kind::Call, Kind::Return].into_iter().zip(&self.transitions)
        {
            for &Transition { source, top, letter, target } in transitions {
                let copied_top = top.state().and_then(|caller| closures.copy_of[caller.index()].if_some());
                let tops = [top].into_iter().chain(copied_top.map(StackTop::from));
                let sources = [source].into_iter().chain(closures.copy_of[source.index()].if_some());
                for (source, top) in sources.flat_map(|source| tops.clone().map(move |top| (source, top))) {
                    let targets = closures.of(target);
                    count += targets.len();
                    call.tick(1 + targets.len())?;
                    call.limits().allow_transitions(count)?;
                    targets.iter().try_for_each(|&target| {
                        result.add(kind, Transition { source, top, letter, target })
                    })?;
                }
            }
        }
        Ok(result)
    }
}

/// For some states, where a run that enters them can stop or read its next letter.
struct Closures<'a> {
    call: &'a Call<'a>,
    is_final: &'a [bool],
    epsilon: Adjacency<State>,
    reads_letter: WorkVec<bool>,
    /// For each state, its closure in `members`.
    ranges: WorkVec<Option<(usize, usize)>>,
    members: WorkVec<State>,
    /// The states that have a copy, in the order of the copies' ids, and for each state its copy or `NONE`.
    copied: WorkVec<State>,
    copy_of: WorkVec<State>,
    /// For each state, the last one whose search has reached it before a final state, and the last that has after one.
    seen_from: WorkVec<[State; 2]>,
    reached: WorkVec<(State, bool)>,
}

impl<'a> Closures<'a> {
    fn new(builder: &'a Builder, call: &'a Call<'a>) -> Result<Self> {
        let (scratch, count) = (call.scratch()?, builder.state_count());
        let mut reads_letter = WorkVec::filled(count, false, scratch)?;
        builder
            .transitions
            .iter()
            .flatten()
            .for_each(|transition| reads_letter[transition.source.index()] = true);
        let edges = builder.epsilon.iter().map(|&(source, target)| (source.index(), target));
        Ok(Self {
            call,
            is_final: &builder.is_final,
            epsilon: Adjacency::group(count, edges, call)?,
            reads_letter,
            ranges: WorkVec::filled(count, None, scratch)?,
            members: WorkVec::new(scratch),
            copied: WorkVec::new(scratch),
            copy_of: WorkVec::filled(count, State::NONE, scratch)?,
            seen_from: WorkVec::filled(count, [State::NONE; 2], scratch)?,
            reached: WorkVec::new(scratch),
        })
    }

    fn of(&self, state: State) -> &[State] {
        self.ranges[state.index()].map_or(&[], |(start, end)| &self.members[start..end])
    }

    fn compute(&mut self, first: State) -> Result<()> {
        self.call.tick(1)?;
        if self.ranges[first.index()].is_some() {
            return Ok(());
        }
        self.search(first)?;
        let start = self.members.len();
        for index in 0..self.reached.len() {
            let (state, is_after_final) = self.reached[index];
            let (at, is_passage) = (state.index(), !self.epsilon.of(state.index()).is_empty());
            match (self.is_final[at], self.reads_letter[at], is_after_final) {
                (false, true, true) => self.copy(state).and_then(|copy| self.members.push(copy))?,
                // The copy can do all that the state can.
                (false, true, false) if self.seen_from[at][1] == first => {}
                (false, false, _) if is_passage || state != first => {}
                _ => self.members.push(state)?,
            }
        }
        self.ranges[first.index()] = Some((start, self.members.len()));
        self.call.limits().allow_transitions(self.members.len().saturating_sub(self.ranges.len()))
    }

    /// Lists in `reached` where epsilon transitions lead from `first`, and whether they have met a final state by then.
    fn search(&mut self, first: State) -> Result<()> {
        self.reached.clear();
        self.reach(first, false, first)?;
        let mut next = 0;
        while let Some(&(state, is_after_final)) = self.reached.get(next) {
            next += 1;
            for index in 0..self.epsilon.of(state.index()).len() {
                self.reach(self.epsilon.of(state.index())[index], is_after_final, first)?;
            }
        }
        Ok(())
    }

    fn reach(&mut self, state: State, is_after_final: bool, first: State) -> Result<()> {
        self.call.tick(1)?;
        let is_after_final = is_after_final || self.is_final[state.index()];
        match std::mem::replace(&mut self.seen_from[state.index()][usize::from(is_after_final)], first)
            == first
        {
            true => Ok(()),
            false => self.reached.push((state, is_after_final)),
        }
    }

    fn copy(&mut self, state: State) -> Result<State> {
        if self.copy_of[state.index()] == State::NONE {
            self.copy_of[state.index()] = State((self.ranges.len() + self.copied.len()) as u32);
            self.copied.push(state)?;
        }
        Ok(self.copy_of[state.index()])
    }
}
