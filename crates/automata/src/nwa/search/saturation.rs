//! Reachability with no bound on the stack, by summaries (Reps, Horwitz and Sagiv's tabulation).
//!
//! A (caller, state) pair is reachable when the state is reached in a frame that the caller opens. We store
//! the pairs factored by frame, so a procedure is explored once for all its callers, and its finished exits
//! are replayed for each new one.

use nestrel_base::workspace::{List, Lists, Table, WorkVec, Workspace};
use nestrel_base::{Call, Result};

use super::agenda::{Agenda, Task};
use super::derivation::{Derivations, Frame, How, Node, NodeId, Summary, SummaryId};
use super::guide::Prices;
use super::partners::{Newcomer, Partners};
use super::spine::{Shortcut, Spine, Vertices};
use crate::nwa::state_table::StateTable;
use crate::nwa::{Letter, Provider, Row, Semantics, StackTop, State, Via};

/// What a search wants of the saturation.
#[allow(unused_variables)]
pub(in crate::nwa) trait Policy {
    /// Whether frames and summaries remember a visit to a final state.
    const TRACKS_FINAL_VISITS: bool = false;
    /// Whether the first accepting node ends the search.
    const STOPS_AT_ACCEPTANCE: bool = false;

    /// Whether a new node, which would get the number `id`, is worth having. A frame's first node is kept
    /// whatever the answer.
    fn admits(&mut self, frame: Frame, state: State, id: NodeId) -> Result<bool> {
        Ok(true)
    }

    /// The node to expand after `taken` others. There is one that has not been picked yet.
    fn pick(&mut self, taken: NodeId) -> NodeId {
        taken
    }

    fn skips(&self, node: NodeId) -> bool {
        false
    }

    /// Reports that `exit`, a state that may return, is reachable under `top`. The same pair may come again, and one
    /// without a return may not come at all.
    fn met(&mut self, exit: State, top: StackTop) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct StateInfo {
    /// The first frame in which the state was reached. Most states lie in just one, and then no hashing is
    /// needed to find their node.
    first_frame: Frame,
    /// The index of its `CallInfo`, if it is a caller or an entry.
    call_info: u32,
}

const UNSEEN: StateInfo = StateInfo { first_frame: Frame::NONE, call_info: 0 };

/// What is known of a state as a caller and as the entry of a procedure. An entry's index among these is also
/// the index of its frame, and index 0 stands for the bottom frame.
#[derive(Clone, Copy)]
struct CallInfo {
    /// As a caller: its expanded nodes, and its summaries.
    nodes: List,
    summaries: List,
    /// As an entry: its callers, and the expanded nodes that may return.
    callers: List,
    exits: List,
}

const NO_CALLS: CallInfo =
    CallInfo { nodes: List::EMPTY, summaries: List::EMPTY, callers: List::EMPTY, exits: List::EMPTY };

#[derive(Clone, Copy)]
enum Errand {
    /// A caller's first node, its state, and the letter and the entry of a call.
    Enter(NodeId, State, Letter, State),
    /// A caller, the state that it is returned to, whether a final state lies between, and the way there.
    Resume(State, State, bool, Summary),
}

pub(super) struct Saturation<'a, P> {
    pub(super) provider: &'a Provider,
    pub(super) semantics: Semantics,
    pub(super) call: &'a Call<'a>,
    pub(super) policy: P,
    pub(super) derivations: Derivations,
    pub(super) accepting: Option<NodeId>,
    states: WorkVec<StateInfo>,
    further_nodes: Table<(Frame, State)>,
    call_infos: WorkVec<CallInfo>,
    id_lists: Lists<u32>,
    caller_lists: Lists<(State, Letter)>,
    partners: Partners<'a>,
    /// Caller, target, and whether a final state lies between. The ids are those of the derivations.
    summaries: StateTable<(State, bool)>,
    /// The work to do, if the search [chooses its own order](Self::in_any_order). Its items are nodes.
    agenda: Option<Agenda<'a, Errand>>,
}

impl<'a, P: Policy> Saturation<'a, P> {
    pub(super) fn run(
        provider: &'a Provider,
        semantics: Semantics,
        policy: P,
        scratch: &Workspace,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        let mut search = Self::start(provider, semantics, policy, scratch, call)?;
        if let Some(automaton) = provider.as_explicit().filter(|_| !P::STOPS_AT_ACCEPTANCE) {
            search.states.grow_to(automaton.state_count(), UNSEEN)?;
            search.derivations.nodes.reserve(automaton.state_count() - search.derivations.nodes.len())?;
        }
        let mut taken = 0;
        while (taken as usize) < search.derivations.nodes.len() && search.accepting.is_none() {
            let next = search.policy.pick(taken);
            if !search.policy.skips(next) {
                search.expand(next)?;
            }
            taken += 1;
        }
        Ok(search)
    }

    /// A search that has reached the initial states. Its nodes may be expanded in any order, each once.
    pub(super) fn start(
        provider: &'a Provider,
        semantics: Semantics,
        policy: P,
        scratch: &Workspace,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        let mut search = Self {
            provider,
            semantics,
            call,
            policy,
            derivations: Derivations::new(scratch),
            accepting: None,
            states: WorkVec::new(scratch),
            further_nodes: Table::new(scratch),
            call_infos: WorkVec::filled(1, NO_CALLS, scratch)?,
            id_lists: Lists::new(scratch),
            caller_lists: Lists::new(scratch),
            partners: Partners::new(provider, call)?,
            summaries: StateTable::new(provider.is_large(), scratch),
            agenda: None,
        };
        for &state in provider.initial(call)? {
            call.tick(1)?;
            search.reach(Frame::BOTTOM, state, How::Start)?;
        }
        Ok(search)
    }

    /// Lets a search that has just started choose its order, for [`expand_next`](Self::expand_next). That order is kind
    /// to the processor's cache, and may keep a state waiting for long.
    pub(super) fn in_any_order(mut self) -> Result<Self> {
        let mut agenda = Agenda::new(self.provider, self.call.scratch()?);
        self.derivations.nodes.iter().zip(0..).try_for_each(|(node, id)| agenda.push(id, node.state))?;
        self.agenda = Some(agenda);
        Ok(self)
    }

    /// Expands one more node of the agenda, or says that the search is complete.
    #[inline]
    pub(super) fn expand_next(&mut self) -> Result<Option<NodeId>> {
        loop {
            match self.agenda.as_mut().expect("the search has an agenda").pop()? {
                Some(Task::Item(id)) => return self.expand(id).map(|()| Some(id)),
                Some(Task::Errand(errand)) => self.run_errand(errand)?,
                None => return Ok(None),
            }
        }
    }

    /// Runs an errand about a state now, or leaves it to the agenda.
    #[inline(always)]
    fn arrange(&mut self, errand: Errand, state: State) -> Result<()> {
        if let Some(agenda) = &mut self.agenda
            && agenda.puts_off(Task::Errand(errand), state)?
        {
            return self.call.tick(1);
        }
        self.run_errand(errand)
    }

    #[inline(always)]
    fn run_errand(&mut self, errand: Errand) -> Result<()> {
        self.call.tick(1)?;
        match errand {
            Errand::Enter(id, caller, letter, entry) => self.enter(id, caller, letter, entry),
            Errand::Resume(caller, target, visits_final, way) => {
                self.resume(caller, (target, visits_final), way)
            }
        }
    }

    #[inline]
    pub(super) fn expand(&mut self, id: NodeId) -> Result<()> {
        let Node { frame, state, .. } = self.derivations.node(id);
        let moves = self.provider.moves(state, self.call)?;
        self.call.tick(1)?;
        for (letter, target) in moves.internal.iter() {
            self.call.tick(1)?;
            self.reach(frame, target, How::Step(id, letter))?;
        }
        if !moves.calls.is_empty() {
            self.expand_calls(id, frame, state, moves.calls)?;
        }
        if moves.may_return {
            self.expand_returns(id, frame, state)?;
        }
        Ok(())
    }

    fn expand_calls(&mut self, id: NodeId, frame: Frame, caller: State, calls: Row) -> Result<()> {
        let call_info = self.call_info_of(caller)?;
        let CallInfo { nodes, mut summaries, .. } = self.call_infos[call_info];
        self.id_lists.push(&mut self.call_infos[call_info].nodes, id)?;
        while let Some(summary) = self.id_lists.next(&mut summaries) {
            self.replay(id, frame, summary)?;
        }
        if !nodes.is_empty() {
            return Ok(());
        }
        calls
            .iter()
            .try_for_each(|(letter, entry)| self.arrange(Errand::Enter(id, caller, letter, entry), entry))
    }

    fn enter(&mut self, id: NodeId, caller: State, letter: Letter, entry: State) -> Result<()> {
        let callee = self.call_info_of(entry)?;
        let CallInfo { callers, exits, .. } = self.call_infos[callee];
        match self.caller_lists.next(&mut { callers }) {
            None => self.reach(Frame::new(callee), entry, How::Entry(id, letter))?,
            // The same call under another letter adds nothing.
            Some((latest, _)) if latest == caller => return Ok(()),
            Some(_) => {}
        }
        self.caller_lists.push(&mut self.call_infos[callee].callers, (caller, letter))?;
        let state_of = |exit| self.derivations.node(exit).state;
        let mut exits = self.partners.of(
            Newcomer::Caller(caller),
            (callee as u32, exits),
            &mut self.id_lists,
            &state_of,
        )?;
        while let Some(exit) = self.id_lists.next(&mut exits) {
            self.join(caller, letter, exit)?;
        }
        Ok(())
    }

    fn expand_returns(&mut self, id: NodeId, frame: Frame, source: State) -> Result<()> {
        if frame != Frame::BOTTOM {
            self.id_lists.push(&mut self.call_infos[frame.index()].exits, id)?;
            let all = (frame.index() as u32, self.call_infos[frame.index()].callers);
            let mut callers =
                self.partners.of(Newcomer::Exit(source), all, &mut self.caller_lists, &|it| it.0)?;
            while let Some((caller, letter)) = self.caller_lists.next(&mut callers) {
                self.join(caller, letter, id)?;
            }
        } else if self.semantics.has_pending_returns() {
            self.policy.met(source, StackTop::BOTTOM)?;
            for (letter, target) in
                self.provider.row(source, Via::Return(StackTop::BOTTOM), self.call)?.iter()
            {
                self.call.tick(1)?;
                self.reach(frame, target, How::Step(id, letter))?;
            }
        }
        Ok(())
    }

    fn join(&mut self, caller: State, call_letter: Letter, exit: NodeId) -> Result<()> {
        self.call.tick(1)?;
        if self.accepting.is_some() || self.policy.skips(exit) {
            return Ok(());
        }
        let (Node { frame, state: source, .. }, top) = (self.derivations.node(exit), caller.into());
        self.policy.met(source, top)?;
        for (letter, target) in self.provider.row(source, Via::Return(top), self.call)?.iter() {
            let way = Summary { call: call_letter, exit, back: letter };
            self.arrange(Errand::Resume(caller, target, frame.has_visited_final(), way), caller)?;
        }
        Ok(())
    }

    #[inline]
    fn resume(&mut self, caller: State, outcome: (State, bool), way: Summary) -> Result<()> {
        let (summary, is_new) = self.summaries.intern((caller, outcome), ())?;
        if is_new {
            self.derivations.add_summary(way, self.call)?;
            let call_info = &mut self.call_infos[self.states[caller.index()].call_info as usize];
            self.id_lists.push(&mut call_info.summaries, summary)?;
            let mut nodes = call_info.nodes;
            while let Some(node) = self.id_lists.next(&mut nodes) {
                self.replay(node, self.derivations.node(node).frame, summary)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn replay(&mut self, caller: NodeId, frame: Frame, summary: SummaryId) -> Result<()> {
        self.call.tick(1)?;
        let (_, (target, visits_final)) = self.summaries.key(summary);
        self.reach(frame.visiting(visits_final), target, How::Summary(caller, summary))
    }

    #[inline(always)]
    fn reach(&mut self, mut frame: Frame, state: State, how: How) -> Result<()> {
        if P::TRACKS_FINAL_VISITS && frame != Frame::BOTTOM {
            frame = frame.visiting(self.provider.accepts_in(state)?);
        }
        if self.is_known(frame, state) {
            return Ok(());
        }
        let id = self.derivations.nodes.len() as NodeId;
        if self.policy.admits(frame, state, id)? || matches!(how, How::Entry(..)) {
            self.add(Node { frame, state, how })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, node: Node) -> Result<()> {
        let id = self.derivations.add_node(node, self.call)?;
        if let Some(agenda) = &mut self.agenda {
            agenda.push(id, node.state)?;
        }
        let info = self.states.slot(node.state.index(), UNSEEN)?;
        if info.first_frame == Frame::NONE {
            info.first_frame = node.frame;
        } else {
            self.further_nodes.add((node.frame, node.state), ())?;
        }
        if P::STOPS_AT_ACCEPTANCE && self.accepting.is_none() && self.is_accepting(node)? {
            self.accepting = Some(id);
        }
        Ok(())
    }

    fn call_info_of(&mut self, state: State) -> Result<usize> {
        let info = self.states.slot(state.index(), UNSEEN)?;
        if info.call_info == 0 {
            info.call_info = self.call_infos.len() as u32;
            self.call_infos.push(NO_CALLS)?;
        }
        Ok(info.call_info as usize)
    }
}

impl<P> Saturation<'_, P> {
    #[inline(always)]
    fn is_known(&self, frame: Frame, state: State) -> bool {
        let first = self.states.get(state.index()).map_or(Frame::NONE, |info| info.first_frame);
        first == frame || (first != Frame::NONE && self.further_nodes.find((frame, state)).is_some())
    }

    /// Whether a finite word may end in this node.
    #[inline]
    fn is_accepting(&self, node: Node) -> Result<bool> {
        let may_end = node.frame == Frame::BOTTOM || self.semantics.has_pending_calls();
        Ok(may_end && self.provider.accepts_in(node.state)?)
    }

    /// The spine among expanded states. A summary counts as one step.
    pub(super) fn spine(&self, vertices: &Vertices) -> Result<Spine> {
        let summaries_of = |caller: State| {
            let list = self.call_infos[self.states[caller.index()].call_info as usize].summaries;
            self.id_lists.iter(list).map(|summary| {
                let (_, (target, visits_final)) = self.summaries.key(summary);
                Shortcut { summary, target, cost: 1, visits_final }
            })
        };
        Spine::connect(vertices, summaries_of, &mut Prices::new(None, self.call.scratch()?, self.call))
    }
}
