//! Determinisation, over hash-consed [relations](super::relation).

use std::cell::{Cell, RefCell};

use nestrel_base::workspace::{IdTable, Span, WorkVec, hash_of};
use nestrel_base::{Call, Context, Result, sort_by_key};

use super::TrapCertificate;
use super::bit_steps::BitSteps;
use super::relation::{self, Step};
use crate::nwa::provider::{Operator, Parentage, Properties, Relation, RowBuffer, RowCost, Work};
use crate::nwa::{Kind, Letter, Pair, Provider, StackTop, State, Via};

/// Under a certificate, this state stands for every relation that holds a trap. It is never expanded.
pub(super) const TRAPPED: State = State(0);

impl Provider {
    /// A deterministic provider for the same finite words.
    ///
    /// Its states are relations of (down, up) pairs. The empty relation is the rejecting sink, and
    /// transitions into it are left out; [`totalize`](Self::totalize) spells them out.
    pub fn determinize(&self, context: &Context) -> Result<Provider> {
        context.call(|call| self.powerset(None, call))
    }

    pub(in crate::nwa) fn powerset(
        &self,
        certificate: Option<&TrapCertificate>,
        call: &Call,
    ) -> Result<Provider> {
        let properties = Properties::new(self.properties().row_cost.max(RowCost::PerLetter), true);
        Provider::lazy(self.alphabet(), &[self], properties, call.context(), |shelf| {
            let workspace = shelf.workspace();
            let mut relations =
                Relations { ids: IdTable::new(workspace), entries: WorkVec::new(workspace), pairs: 0 };
            if certificate.is_some() {
                // No relation has this hash and is empty, so the entry is never found.
                let hash = !hash_pairs(&[]);
                relations.add(Entry { pairs: Span::default(), hash, is_final: true })?;
            }
            Ok(Powerset {
                operand: self.clone(),
                certificate: certificate.cloned(),
                relations: RefCell::new(relations),
                pairs: RefCell::new(WorkVec::new(workspace)),
                moves: RefCell::new(WorkVec::new(workspace)),
                singletons: RefCell::new(WorkVec::new(workspace)),
                bit_steps: RefCell::new(None),
                sorted: Cell::new(0),
            })
        })
    }
}

struct Powerset {
    operand: Provider,
    certificate: Option<TrapCertificate>,
    relations: RefCell<Relations>,
    pairs: RefCell<WorkVec<Pair>>,
    moves: RefCell<WorkVec<(Letter, Pair)>>,
    /// For a state of the operand, the relation that has just it on the empty stack, or `NONE` if that is not known.
    singletons: RefCell<WorkVec<State>>,
    /// They are made once sorting has cost a good part of what making them does.
    bit_steps: RefCell<Option<BitSteps>>,
    /// How many moves have been sorted.
    sorted: Cell<usize>,
}

struct Relations {
    ids: IdTable,
    entries: WorkVec<Entry>,
    pairs: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    pairs: Span,
    hash: u64,
    is_final: bool,
}

impl Relations {
    fn add(&mut self, entry: Entry) -> Result<State> {
        self.ids.reserve(|id| self.entries[id].hash)?;
        self.entries.push(entry)?;
        Ok(State(self.ids.add(entry.hash)))
    }
}

#[inline]
fn hash_pairs(pairs: &[Pair]) -> u64 {
    hash_of(bytemuck::cast_slice::<Pair, u8>(pairs))
}

impl Powerset {
    #[inline]
    fn entry(&self, state: State) -> Entry {
        self.relations.borrow().entries[state.index()]
    }

    #[inline]
    fn relation<'a>(&self, state: State, work: Work<'a>) -> &'a [Pair] {
        work.shelf.shelf().get(self.entry(state).pairs)
    }

    #[inline]
    fn step<'a>(&self, state: State, via: Via, work: Work<'a>) -> Step<'a> {
        let saved = via.top().state().map(|caller| self.relation(caller, work));
        Step { current: self.relation(state, work), kind: via.kind(), saved }
    }

    #[inline]
    fn is_worth_keeping(&self, state: State) -> bool {
        self.certificate.as_ref().is_none_or(|certificate| !certificate.is_dead(state))
    }

    /// Writes the internal row of a relation by bit sets, if they suit it, and says whether they did.
    #[inline(never)]
    fn row_by_bits(&self, relation: &[Pair], out: &mut RowBuffer, work: Work) -> Result<bool> {
        let suits = |automaton: &&_| self.certificate.is_none() && BitSteps::suit(automaton, relation.len());
        let Some(automaton) = self.operand.as_explicit().filter(suits) else { return Ok(false) };
        let steps = &mut *self.bit_steps.borrow_mut();
        if steps.is_none()
            && self.sorted.get() > 64 + (automaton.transition_count() + automaton.alphabet().len()) / 8
        {
            *steps = Some(BitSteps::new(automaton, work.shelf.workspace(), work.call)?);
        }
        let Some(steps) = steps else { return Ok(false) };
        let intern = |pairs: &[Pair]| self.intern(pairs, work);
        steps.row(relation, out, (&mut self.pairs.borrow_mut(), intern), work.call).map(|()| true)
    }

    /// This is kept out of `row`, whose frame is on the stack once for each of the operators that are stacked.
    #[inline(never)]
    fn row_of_moves(
        &self,
        moves: &mut WorkVec<(Letter, Pair)>,
        out: &mut RowBuffer,
        work: Work,
    ) -> Result<()> {
        let pairs = &mut *self.pairs.borrow_mut();
        self.sorted.set(self.sorted.get().saturating_add(moves.len()));
        sort_by_key(moves, |&(letter, _)| letter, work.call)?;
        for group in moves.chunk_by(|first, second| first.0 == second.0) {
            pairs.clear();
            pairs.extend(group.iter().map(|&(_, pair)| pair))?;
            pairs.sort_distinct_from(0, Pair::key, work.call)?;
            out.push(group[0].0, self.intern(pairs, work)?)?;
        }
        Ok(())
    }

    #[inline]
    fn intern(&self, pairs: &[Pair], work: Work) -> Result<State> {
        let [Pair { down: StackTop::BOTTOM, up }] = *pairs else { return self.intern_by_hash(pairs, work) };
        if let Some(known) = self.singletons.borrow().get(up.index()).and_then(|state| state.if_some()) {
            return Ok(known);
        }
        let state = self.intern_by_hash(pairs, work)?;
        *self.singletons.borrow_mut().slot(up.index(), State::NONE)? = state;
        Ok(state)
    }

    #[inline(never)]
    fn intern_by_hash(&self, pairs: &[Pair], Work { call, shelf }: Work) -> Result<State> {
        if self
            .certificate
            .as_ref()
            .is_some_and(|certificate| pairs.iter().any(|pair| certificate.is_trap(pair.up)))
        {
            return Ok(TRAPPED);
        }
        let hash = hash_pairs(pairs);
        let known = {
            let relations = self.relations.borrow();
            let bytes: &[u8] = bytemuck::cast_slice(pairs);
            let matches = |entry: Entry| entry.hash == hash && shelf.shelf().get::<u8>(entry.pairs) == bytes;
            relations.ids.find(hash, |id| matches(relations.entries[id]))
        };
        if let Some(id) = known {
            return Ok(State(id));
        }
        let is_final = relation::is_accepting(&self.operand, pairs)?;
        let mut relations = self.relations.borrow_mut();
        call.limits().allow_states(relations.entries.len() + 1)?;
        call.limits().allow_relation_pairs(relations.pairs + pairs.len())?;
        let state = relations.add(Entry { pairs: shelf.put(pairs)?, hash, is_final })?;
        relations.pairs += pairs.len();
        Ok(state)
    }
}

impl Operator for Powerset {
    fn has_state(&self, state: State) -> Result<bool> {
        Ok(state.index() < self.relations.borrow().entries.len())
    }

    fn is_final(&self, state: State) -> Result<bool> {
        Ok(self.entry(state).is_final)
    }

    fn origin(&self, state: State) -> Result<Parentage> {
        Ok(Parentage { relation: Relation::Stored(self.entry(state).pairs), ..Parentage::default() })
    }

    fn initial(&self, out: &mut WorkVec<State>, work: Work) -> Result<()> {
        let pairs = &mut *self.pairs.borrow_mut();
        pairs.clear();
        relation::start(&self.operand, |state| self.is_worth_keeping(state), pairs, work.call)?;
        out.push(self.intern(pairs, work)?)
    }

    fn row(&self, state: State, via: Via, out: &mut RowBuffer, work: Work) -> Result<()> {
        let step = self.step(state, via, work);
        if self.operand.as_explicit().is_some_and(|automaton| automaton.rows(via.kind()).len() == 0) {
            return Ok(());
        }
        if let ([Pair { down, up }], Via::Internal) = (step.current, via)
            && let row = self.operand.row(*up, via, work.call)?
            && !row.has_choice()
        {
            let mut kept = row.iter().filter(|&(_, up)| self.is_worth_keeping(up));
            return kept.try_for_each(|(letter, up)| {
                out.push(letter, self.intern(&[Pair { down: *down, up }], work)?)
            });
        }
        if via == Via::Internal && self.row_by_bits(step.current, out, work)? {
            return Ok(());
        }
        let moves = &mut *self.moves.borrow_mut();
        moves.clear();
        step.for_each_query(|state, via, down| {
            let row = self.operand.row(state, via, work.call)?;
            work.call.tick(1 + row.len())?;
            let mut kept = row.iter().filter(|&(_, up)| self.is_worth_keeping(up));
            kept.try_for_each(|(letter, up)| moves.push((letter, Pair { down, up })))
        })?;
        self.row_of_moves(moves, out, work)
    }

    fn successors(
        &self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut WorkVec<State>,
        work: Work,
    ) -> Result<()> {
        let pairs = &mut *self.pairs.borrow_mut();
        pairs.clear();
        let keep = |state| self.is_worth_keeping(state);
        self.step(state, via, work).take(&self.operand, letter, keep, pairs, work.call)?;
        if pairs.is_empty() { Ok(()) } else { out.push(self.intern(pairs, work)?) }
    }

    fn may_return(&self, state: State, work: Work) -> Result<bool> {
        if self.operand.as_explicit().is_some_and(|automaton| automaton.rows(Kind::Return).len() == 0) {
            return Ok(false);
        }
        for pair in self.relation(state, work) {
            if self.operand.may_return(pair.up, work.call)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
