//! Whether a language is finite.
//!
//! A tabulation is a grammar for the accepted words, in which every symbol derives some word and every cycle of rules
//! adds a letter. So the language is infinite just if the start symbol leads to a cycle.

use nestrel_base::workspace::{Table, WorkVec};
use nestrel_base::{Call, Context, Phase, Result};

use super::tabulation::{Recorder, SummaryId, Tabulation};
use crate::nwa::graph::Adjacency;
use crate::nwa::{Provider, Semantics, State, Transition};

impl Provider {
    /// Whether only finitely many finite words are accepted. It explores this provider fully.
    pub fn is_finite(&self, semantics: Semantics, context: &Context) -> Result<bool> {
        self.call(context, |call| {
            let scratch = call.scratch()?;
            let (symbols, uses, summaries) =
                (Table::new(scratch), WorkVec::new(scratch), WorkVec::new(scratch));
            let mut grammar = Grammar { call, symbols, uses, summaries };
            let start = grammar.id(Symbol::Accepted)?;
            let mut tabulation = Tabulation::run(self, semantics, grammar, call)?;
            call.hot(Phase::Components, |_| {
                add_rules(&mut tabulation)?;
                Ok(!tabulation.recorder.leads_to_cycle(start)?)
            })
        })
    }
}

/// A set of words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol {
    Accepted,
    /// Those that lead to a state.
    Reaching(State),
    /// Those that end with a call into a frame.
    Opening(u32),
    /// Those that lead from the start of a frame to a state in it.
    Within(u32, State),
    Summary(SummaryId),
}

struct Grammar<'a> {
    call: &'a Call<'a>,
    symbols: Table<Symbol>,
    /// The left side of a rule, and a symbol on its right side.
    uses: WorkVec<(u32, u32)>,
    /// The caller and the target of each summary.
    summaries: WorkVec<(State, State)>,
}

impl Recorder for Grammar<'_> {
    fn returned(&mut self, frame: u32, transition: Transition, summary: Option<SummaryId>) -> Result<()> {
        let exit = Symbol::Within(frame, transition.source);
        let Some((summary, caller)) = summary.zip(transition.top.state()) else {
            return self.add(Symbol::Within(frame, transition.target), &[exit]);
        };
        if summary as usize == self.summaries.len() {
            self.summaries.push((caller, transition.target))?;
        }
        self.add(Symbol::Summary(summary), &[exit])
    }
}

/// Adds the rules for all but the returns.
fn add_rules(tabulation: &mut Tabulation<Grammar>) -> Result<()> {
    let (provider, call) = (tabulation.provider, tabulation.call);
    let has_pending_calls = tabulation.semantics.has_pending_calls();
    let mut openings = WorkVec::new(call.scratch()?);
    for frame in 0..tabulation.frame_count() {
        openings.extend(tabulation.callers_of(frame).map(|caller| (frame, caller)))?;
    }
    let (sets, grammar) = (&tabulation.sets, &mut tabulation.recorder);
    for &(frame, caller) in openings.iter() {
        grammar.add(Symbol::Opening(frame), &[Symbol::Reaching(caller)])?;
    }
    let summaries =
        grammar.summaries.iter().zip(0..).map(|(&(caller, target), id)| (caller.index(), (id, target)));
    let summaries = Adjacency::group(sets.state_bound(), summaries, call)?;
    for cell in sets.cells() {
        call.tick(1)?;
        for frame in sets.reached(cell).iter() {
            let state = sets.state(cell);
            let (here, moves) = (Symbol::Within(frame, state), provider.moves(state, call)?);
            for &target in moves.internal.targets() {
                grammar.add(Symbol::Within(frame, target), &[here])?;
            }
            for &(summary, target) in summaries.of(state.index()) {
                grammar.add(Symbol::Within(frame, target), &[here, Symbol::Summary(summary)])?;
            }
            let is_final = provider.accepts_in(state)?;
            if (is_final || !moves.calls.is_empty()) && (frame == 0 || has_pending_calls) {
                grammar.add(Symbol::Reaching(state), &[Symbol::Opening(frame), here])?;
            }
            if is_final {
                grammar.add(Symbol::Accepted, &[Symbol::Reaching(state)])?;
            }
        }
    }
    Ok(())
}

impl Grammar<'_> {
    fn id(&mut self, symbol: Symbol) -> Result<u32> {
        self.call.tick(1)?;
        self.call.limits().allow_relation_pairs(self.symbols.len())?;
        Ok(self.symbols.intern(symbol, ())?.0)
    }

    fn add(&mut self, left: Symbol, right: &[Symbol]) -> Result<()> {
        let left = self.id(left)?;
        right.iter().try_for_each(|&used| self.id(used).and_then(|used| self.uses.push((left, used))))
    }

    fn leads_to_cycle(&self, start: u32) -> Result<bool> {
        let (call, count) = (self.call, self.symbols.len());
        let graph =
            Adjacency::group(count, self.uses.iter().map(|&(left, used)| (left as usize, used)), call)?;
        let component = graph.components(|used| used, call)?;
        let mut is_seen = WorkVec::filled(count, false, call.scratch()?)?;
        let mut waiting = WorkVec::filled(1, start, call.scratch()?)?;
        while let Some(symbol) = waiting.pop() {
            for &used in graph.of(symbol as usize) {
                call.tick(1)?;
                if component[used as usize] == component[symbol as usize] {
                    return Ok(true);
                }
                if !std::mem::replace(&mut is_seen[used as usize], true) {
                    waiting.push(used)?;
                }
            }
        }
        Ok(false)
    }
}
