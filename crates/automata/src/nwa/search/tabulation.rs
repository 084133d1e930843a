//! All reachable (frame, state) pairs, with no witnesses.
//!
//! It is the algorithm of [saturation](super::saturation), but on [sets of frames](super::frame_sets): where many
//! entries lead into the same states, as in a verifier's abstractions, one step serves up to 64 of them.

use nestrel_base::workspace::{List, Lists, WorkVec};
use nestrel_base::{Call, Phase, Result};

use super::agenda::Task;
use super::frame_sets::{CellId, Delta, FrameSets, Frames};
use super::partners::{Newcomer, Partners};
use crate::nwa::state_table::StateTable;
use crate::nwa::{Provider, Row, Semantics, StackTop, State, Transition, Via};

/// Numbers a summary: a caller, with a state that one of its calls returns to.
pub(super) type SummaryId = u32;

/// Receives what a tabulation finds, as it finds it.
#[allow(unused_variables)]
pub(super) trait Recorder {
    /// Reports a state, with its internal transitions, when it is first reached.
    fn reached(&mut self, state: State, internal: Row) -> Result<()> {
        Ok(())
    }

    /// Reports a return that can be taken from `frame`, with the summary that it completes, or `None` if it is
    /// pending. Summaries first appear in the order of their ids. The same return may come for each frame.
    fn returned(&mut self, frame: u32, transition: Transition, summary: Option<SummaryId>) -> Result<()>;
}

/// What is known of a state as a caller and as the entry of a procedure.
#[derive(Clone, Copy)]
struct CallInfo {
    /// As a caller: its cells, and the states that it is returned to.
    cells: List,
    targets: List,
    /// As an entry: its frame. No call opens frame 0.
    frame: u32,
}

#[derive(Clone, Copy)]
struct Frame {
    callers: List,
    exits: List,
}

const UNOPENED: Frame = Frame { callers: List::EMPTY, exits: List::EMPTY };

#[derive(Clone, Copy)]
pub(super) enum Errand {
    /// A caller, and an entry that it calls.
    Enter(State, State),
    /// A frame, and a return from it to a caller.
    Resume(u32, Transition),
}

pub(super) struct Tabulation<'a, R> {
    pub(super) provider: &'a Provider,
    pub(super) semantics: Semantics,
    pub(super) call: &'a Call<'a>,
    pub(super) recorder: R,
    pub(super) sets: FrameSets<'a, Errand>,
    call_infos: WorkVec<CallInfo>,
    frames: WorkVec<Frame>,
    states: Lists<State>,
    cells: Lists<CellId>,
    partners: Partners<'a>,
    summaries: StateTable<State>,
}

impl<'a, R: Recorder> Tabulation<'a, R> {
    pub(super) fn run(
        provider: &'a Provider,
        semantics: Semantics,
        recorder: R,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        call.hot(Phase::Reachability, |scratch| {
            let mut tabulation = Self {
                provider,
                semantics,
                call,
                recorder,
                sets: FrameSets::new(provider, scratch)?,
                call_infos: WorkVec::new(scratch),
                frames: WorkVec::filled(1, UNOPENED, scratch)?,
                states: Lists::new(scratch),
                cells: Lists::new(scratch),
                partners: Partners::new(provider, call)?,
                summaries: StateTable::new(provider.is_large(), scratch),
            };
            tabulation.reach_all(provider.initial(call)?, Frames::BOTTOM)?;
            while let Some(task) = tabulation.sets.agenda.pop()? {
                match task {
                    Task::Item(cell) => tabulation.pass_on(CellId(cell))?,
                    Task::Errand(Errand::Enter(caller, entry)) => tabulation.enter(caller, entry)?,
                    Task::Errand(Errand::Resume(frame, transition)) => {
                        tabulation.resume(frame, transition)?
                    }
                }
            }
            Ok(tabulation)
        })
    }

    #[inline(always)]
    fn reach_all(&mut self, states: &[State], frames: Frames) -> Result<()> {
        for &state in states {
            self.call.tick(1)?;
            self.sets.reach(state, frames, self.call)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn pass_on(&mut self, cell: CellId) -> Result<()> {
        let delta = self.sets.take_reached(cell);
        self.call.tick(1)?;
        let moves = self.provider.moves(delta.state, self.call)?;
        if delta.is_first_of_state() {
            self.recorder.reached(delta.state, moves.internal)?;
        }
        self.reach_all(moves.internal.targets(), delta.frames)?;
        if !moves.calls.is_empty() {
            self.pass_over_calls(delta, moves.calls)?;
        }
        if moves.may_return {
            delta.frames.iter().try_for_each(|frame| self.leave(frame, delta.state))?;
        }
        Ok(())
    }

    #[inline]
    fn pass_over_calls(&mut self, delta: Delta, calls: Row) -> Result<()> {
        let CallInfo { mut cells, mut targets, .. } = *self.call_info(delta.state)?;
        if delta.is_first {
            self.cells.push(&mut cells, delta.cell)?;
            self.call_info(delta.state)?.cells = cells;
        }
        while let Some(target) = self.states.next(&mut targets) {
            self.reach_all(&[target], delta.frames)?;
        }
        if delta.is_first_of_state() {
            for &entry in calls.targets() {
                self.call.tick(1)?;
                if !self.sets.agenda.puts_off(Task::Errand(Errand::Enter(delta.state, entry)), entry)? {
                    self.enter(delta.state, entry)?;
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, caller: State, entry: State) -> Result<()> {
        self.call.tick(1)?;
        let mut frame = self.call_info(entry)?.frame;
        if frame == 0 {
            frame = self.frames.len() as u32;
            self.frames.push(UNOPENED)?;
            self.call_info(entry)?.frame = frame;
            self.sets.reach(entry, Frames::one(frame), self.call)?;
        }
        // The same call under another letter adds nothing.
        if self.callers_of(frame).next() == Some(caller) {
            return Ok(());
        }
        let Frame { callers, exits } = &mut self.frames[frame as usize];
        self.states.push(callers, caller)?;
        let exits = *exits;
        let mut exits = self.partners_of(Newcomer::Caller(caller), frame, exits)?;
        while let Some(exit) = self.states.next(&mut exits) {
            self.join(frame, caller, exit)?;
        }
        Ok(())
    }

    fn leave(&mut self, frame: u32, exit: State) -> Result<()> {
        if frame != 0 {
            let Frame { callers, exits } = &mut self.frames[frame as usize];
            self.states.push(exits, exit)?;
            let callers = *callers;
            let mut callers = self.partners_of(Newcomer::Exit(exit), frame, callers)?;
            while let Some(caller) = self.states.next(&mut callers) {
                self.join(frame, caller, exit)?;
            }
        } else if self.semantics.has_pending_returns() {
            for (letter, target) in self.provider.row(exit, Via::Return(StackTop::BOTTOM), self.call)?.iter()
            {
                self.recorder.returned(frame, Transition::new(exit, letter, target), None)?;
                self.reach_all(&[target], Frames::BOTTOM)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn partners_of(&mut self, newcomer: Newcomer, frame: u32, all: List) -> Result<List> {
        self.partners.of(newcomer, (frame, all), &mut self.states, &|state| state)
    }

    #[inline]
    fn join(&mut self, frame: u32, caller: State, source: State) -> Result<()> {
        self.call.tick(1)?;
        let top = caller.into();
        for (letter, target) in self.provider.row(source, Via::Return(top), self.call)?.iter() {
            let transition = Transition { source, top, letter, target };
            if !self.sets.agenda.puts_off(Task::Errand(Errand::Resume(frame, transition)), caller)? {
                self.resume(frame, transition)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn resume(&mut self, frame: u32, transition: Transition) -> Result<()> {
        self.call.tick(1)?;
        let (caller, target) = (State(transition.top.0), transition.target);
        let (summary, is_new) = self.summaries.intern((caller, target), ())?;
        self.recorder.returned(frame, transition, Some(summary))?;
        if is_new {
            self.call.limits().allow_relation_pairs(self.summaries.len())?;
            let call_info = &mut self.call_infos[caller.index()];
            self.states.push(&mut call_info.targets, target)?;
            let mut cells = call_info.cells;
            while let Some(cell) = self.cells.next(&mut cells) {
                self.reach_all(&[target], self.sets.reached(cell))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn call_info(&mut self, state: State) -> Result<&mut CallInfo> {
        self.call_infos.slot(state.index(), CallInfo { cells: List::EMPTY, targets: List::EMPTY, frame: 0 })
    }

    /// The frames, the bottom one included, are numbered below this.
    pub(super) fn frame_count(&self) -> u32 {
        self.frames.len() as u32
    }

    pub(super) fn callers_of(&self, frame: u32) -> impl Iterator<Item = State> {
        self.states.iter(self.frames[frame as usize].callers)
    }

    /// If `delta` says that an entry is live in the frame that it opens, marks its callers as live in all their frames.
    pub(super) fn mark_callers_live(&mut self, delta: Delta) -> Result<()> {
        let frame = self.call_infos.get(delta.state.index()).map_or(0, |call_info| call_info.frame);
        if frame == 0 || delta.frames.within(Frames::one(frame)).is_empty() {
            return Ok(());
        }
        for caller in self.states.iter(self.frames[frame as usize].callers) {
            // Taking the cells leaves none for the caller's other callees.
            for cell in
                self.cells.iter(std::mem::replace(&mut self.call_infos[caller.index()].cells, List::EMPTY))
            {
                self.sets.mark_live(caller, self.sets.reached(cell))?;
            }
            self.call.tick(1)?;
        }
        Ok(())
    }
}
