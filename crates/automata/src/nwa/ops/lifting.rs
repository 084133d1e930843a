//! Taking a run of a minuend through a difference.

use nestrel_base::workspace::WorkVec;
use nestrel_base::{Call, Context, Error, ErrorKind, Phase, Result, owned};

use crate::nwa::{Provider, Run, StackTop, State, Via};

impl Provider {
    /// The run of this difference or remainder whose [`left`](crate::nwa::Origin::left) origins are `run`, a run of the
    /// minuend. It is `None` unless that run is accepting here, which means that no subtrahend accepts the word.
    ///
    /// It searches nothing, and asks the subtrahends only about this word.
    pub fn lift_run(&self, run: &Run, context: &Context) -> Result<Option<Run>> {
        self.call(context, |call| {
            let Some(minuend) = self.minuend()? else {
                let message = "only a difference of finite words or a remainder can lift a run";
                return Err(Error::new(ErrorKind::InvalidArgument, message));
            };
            if !run.alphabet().is_same(self.alphabet()) {
                return Err(Error::new(
                    ErrorKind::AlphabetMismatch,
                    "the run is not over the minuend's alphabet",
                ));
            }
            minuend.replay_from_start(run, "run", call)?;
            self.lift(run, Ok, call)
        })
    }

    /// [`lift_run`](Self::lift_run) for a valid run, whose states `in_minuend` turns into those of the minuend.
    pub(in crate::nwa) fn lift(
        &self,
        run: &Run,
        in_minuend: impl Fn(State) -> Result<State>,
        call: &Call,
    ) -> Result<Option<Run>> {
        let lifted = call.hot(Phase::Lifting, |scratch| {
            let mut lifted = WorkVec::<State>::new(scratch);
            let mut choices = self.initial(call)?;
            for (position, &old) in run.states().iter().enumerate() {
                call.tick(1 + choices.len())?;
                let Some(state) = self.choose(choices, in_minuend(old)?)? else { return Ok(None) };
                lifted.push(state)?;
                if let Some(&letter) = run.letters().get(position) {
                    let opening = usize::try_from(run.matching()[position]).ok().filter(|&at| at < position);
                    let top = opening.map_or(StackTop::BOTTOM, |opening| lifted[opening].into());
                    choices =
                        self.targets(state, Via::new(run.alphabet().kind(letter)?, top), letter, call)?;
                }
            }
            Ok(self.accepts_in(lifted[run.letters().len()])?.then_some(lifted))
        })?;
        lifted.map(|states| run.through(owned::copied(&states, call)?, call)).transpose()
    }

    /// The subtrahends run deterministically, so at most one of the choices stands for a state of the minuend.
    fn choose(&self, choices: &[State], wanted: State) -> Result<Option<State>> {
        for &choice in choices {
            if self.in_minuend(choice)? == wanted {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    /// The minuend's state for one of this difference or remainder.
    #[inline]
    pub(in crate::nwa) fn in_minuend(&self, state: State) -> Result<State> {
        Ok(self.origin_of(state)?.left.expect("a difference has a left state"))
    }
}
