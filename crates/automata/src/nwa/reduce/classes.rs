//! Reduction within a given partition of the states.
//!
//! Each class gets a letter of its own, on which its states move to an accepting sink. A reducer that keeps the language
//! of this marked automaton keeps the classes that each word leads to, and no simulation relates states of two classes.
//! So the reducers themselves know nothing of classes.

use nestrel_base::workspace::{Table, WorkVec};
use nestrel_base::{Call, Context, Result};

use super::quotient::{Reduction, quotient};
use crate::nwa::search::Mask;
use crate::nwa::{Acceptance, Alphabet, Automaton, Builder, Kind, Letter, Semantics, State};

impl Automaton {
    /// Runs a reducer so that it respects the classes, if there are any. One that drops dead ends says of which language:
    /// it would find none among the marked states.
    pub(super) fn within_classes(
        &self,
        prunes: Option<(Acceptance, Semantics)>,
        context: &Context,
        reduce: &dyn Fn(&Automaton, &Call) -> Result<Reduction>,
    ) -> Result<Reduction> {
        context.call(|call| {
            if self.classes().is_none() {
                return reduce(self, call);
            }
            let mut result = match prunes {
                Some((acceptance, semantics)) => Reduction::masked(
                    self,
                    &Mask::live(&self.provider(), acceptance, semantics, call)?,
                    call,
                )?,
                None => Reduction::identity(self, call)?,
            };
            let unmarked = &result.automaton;
            let reduced = reduce(&unmarked.marked(call)?, call)?;
            result.continue_with(without_marks(reduced, unmarked, call)?);
            Ok(result)
        })
    }

    /// A copy with the letters of the classes, over an alphabet of its own. The sink is its last state.
    fn marked(&self, call: &Call) -> Result<Automaton> {
        let alphabet = Alphabet::new();
        let add_letter =
            |kind| call.tick(4).and_then(|()| alphabet.intern(&alphabet.len().to_string(), kind));
        self.alphabet().letters().try_for_each(|(.., kind)| add_letter(kind).map(drop))?;
        let mut builder = self.copy_over(&alphabet, call)?;
        let sink = builder.add_state()?;
        builder.set_final(sink, true)?;
        builder.add_internal(sink, add_letter(Kind::Internal)?, sink)?;
        let mut marks = Table::<u32, Letter>::new(call.scratch()?);
        for (state, &class) in self.states().zip(self.classes().unwrap_or_default()) {
            call.tick(1)?;
            let (id, is_new) = marks.intern(class, Letter(0))?;
            if is_new {
                marks[id] = add_letter(Kind::Internal)?;
            }
            builder.add_internal(state, marks[id], sink)?;
        }
        builder.build(call.context())
    }

    /// A copy over an alphabet in which this automaton's letters have the same ids and kinds.
    fn copy_over(&self, alphabet: &Alphabet, call: &Call) -> Result<Builder> {
        let mut builder = Builder::new(alphabet);
        builder.copy_states(self)?;
        self.all_transitions()
            .try_for_each(|it| call.tick(1).and_then(|()| builder.add_transitions(&[it])))?;
        Ok(builder)
    }
}

/// Turns a reduction of the marked copy of `original` into one of `original`.
fn without_marks(mut reduced: Reduction, original: &Automaton, call: &Call) -> Result<Reduction> {
    let sink = reduced.state_map.pop().flatten();
    let (marked, class_of) =
        (reduced.automaton.clone(), |state: State| (Some(state) != sink).then_some(state.0));
    reduced.continue_with(quotient(&marked, class_of, |kind| marked.transitions(kind), call)?);
    let mut members = WorkVec::filled(reduced.automaton.state_count(), State::NONE, call.scratch()?)?;
    for (state, image) in original.states().zip(&reduced.state_map) {
        image.iter().for_each(|image| members[image.index()] = state);
    }
    let automaton = reduced.automaton.copy_over(original.alphabet(), call)?.build(call.context())?;
    Ok(Reduction {
        automaton: automaton.with_classes_of(original, members.iter().copied(), call)?,
        ..reduced
    })
}
