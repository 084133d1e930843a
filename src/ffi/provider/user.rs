//! Providers that the host implements with a table of callbacks.

use std::ptr;
use std::sync::Arc;

use bytemuck::Pod;

use crate::ffi::prelude::*;
use crate::nwa::{Alphabet, Kind, Output, Provider, UserAutomaton, Via};
use crate::{Error, Result};

/// Where a provider's callback lists its answer. It lives until that callback returns.
pub struct nestrel_output<'a> {
    extend: &'a mut dyn FnMut(&[u32]) -> Result<()>,
    /// Kept, so that a callback that overlooks it cannot pass off half an answer as the whole.
    failure: Option<Error>,
}

/// An automaton whose transitions the host works out on demand. It may have infinitely many states.
///
/// The host numbers the states, densely from 0: an id counts against the state limit as if all smaller ones
/// existed. A question that was answered is not asked again. The callbacks run on the thread of the call in
/// progress, one at a time.
#[repr(C)]
pub struct nestrel_provider_callbacks {
    /// `sizeof(nestrel_provider_callbacks)`.
    pub size: usize,
    /// Lists the initial states.
    pub initial_states: Option<
        unsafe extern "C" fn(data: *mut c_void, out: *mut nestrel_output) -> MaybeUninit<nestrel_status>,
    >,
    /// Says whether a state is final. It is asked when the state is first listed.
    pub is_final: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            state: nestrel_state,
            out_final: *mut bool,
        ) -> MaybeUninit<nestrel_status>,
    >,
    /// Lists the targets of a state's transitions on one letter. `top` is the caller for a matched return,
    /// and otherwise `NESTREL_BOTTOM`.
    pub successors: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            state: nestrel_state,
            kind: nestrel_kind,
            top: nestrel_state,
            letter: nestrel_letter,
            out: *mut nestrel_output,
        ) -> MaybeUninit<nestrel_status>,
    >,
    /// Lists the letters of one kind on which a state may have a transition, under any stack. A letter too
    /// many is harmless, and a subtrahend is never asked. The answer is final, even if the alphabet grows.
    /// NULL stands for all letters of that kind that there are at that moment.
    pub letters: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            state: nestrel_state,
            kind: nestrel_kind,
            out: *mut nestrel_output,
        ) -> MaybeUninit<nestrel_status>,
    >,
    /// Frees `data` once no provider needs it. It may be NULL.
    pub release: nestrel_release_callback,
}

struct HostAutomaton {
    callbacks: nestrel_provider_callbacks,
    data: Arc<HostData>,
}

const CHECKED: &str = "a provider is only made with its three needed callbacks";

/// Lets `callback` fill `out`.
unsafe fn list<T: Pod>(
    out: &mut Output<'_, T>,
    callback: impl FnOnce(*mut nestrel_output) -> MaybeUninit<nestrel_status>,
) -> Result<()> {
    let extend = &mut |ids: &[u32]| out.extend_from_slice(bytemuck::cast_slice(ids));
    let mut output = nestrel_output { extend, failure: None };
    let answered = ask_host(|| callback(ptr::from_mut(&mut output)));
    answered.and(output.failure.map_or(Ok(()), Err))
}

impl UserAutomaton for HostAutomaton {
    fn initial_states(&mut self, out: &mut Output<'_, State>) -> Result<()> {
        let callback = self.callbacks.initial_states.expect(CHECKED);
        // SAFETY: the host gave this function for this data.
        unsafe { list(out, |out| callback(self.data.pointer(), out)) }
    }

    fn is_final(&mut self, state: State) -> Result<bool> {
        let (callback, mut is_final) = (self.callbacks.is_final.expect(CHECKED), false);
        // SAFETY: the host gave this function for this data.
        unsafe { ask_host(|| callback(self.data.pointer(), state.0, &mut is_final)) }?;
        Ok(is_final)
    }

    fn successors(
        &mut self,
        state: State,
        via: Via,
        letter: Letter,
        out: &mut Output<'_, State>,
    ) -> Result<()> {
        let callback = self.callbacks.successors.expect(CHECKED);
        let (kind, top) = (via.kind().into(), bytemuck::cast(via.top()));
        // SAFETY: the host gave this function for this data.
        unsafe { list(out, |out| callback(self.data.pointer(), state.0, kind, top, letter.0, out)) }
    }

    fn letters(
        &mut self,
        state: State,
        kind: Kind,
        alphabet: &Alphabet,
        out: &mut Output<'_, Letter>,
    ) -> Result<()> {
        match self.callbacks.letters {
            // SAFETY: the host gave this function for this data.
            Some(callback) => unsafe {
                list(out, |out| callback(self.data.pointer(), state.0, kind.into(), out))
            },
            None => alphabet.letters_of(kind).try_for_each(|letter| out.push(letter)),
        }
    }
}

/// Makes a provider that asks the callbacks and caches their answers. It has the host's state ids.
/// The table is copied. After a failure `data` is still the caller's, and `release` is not called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_new(
    alphabet: *const nestrel_alphabet,
    callbacks: *const nestrel_provider_callbacks,
    data: *mut c_void,
    context: *const nestrel_context,
    out_provider: *mut *mut nestrel_provider,
) -> nestrel_status {
    deliver_handle(out_provider, || {
        let callbacks = table(callbacks)?;
        if callbacks.initial_states.is_none()
            || callbacks.is_final.is_none()
            || callbacks.successors.is_none()
        {
            let message = "a provider needs the callbacks initial_states, is_final and successors";
            return Err(Failure::new(nestrel_status::NullPointer, message));
        }
        let (data, release) = (HostData::new(data), callbacks.release);
        let automaton = HostAutomaton { callbacks, data: data.clone() };
        let provider = Provider::from_user(&*hold(alphabet)?, automaton, &*read(context)?)?;
        data.adopt(release);
        Ok(provider)
    })
}

/// Adds states or letters to a callback's answer, in any order and with any repetition. It does not touch the
/// heap. If it fails, so does the callback, whatever that returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_output_add(
    out: *mut nestrel_output,
    ids: *const u32,
    count: usize,
) -> nestrel_status {
    boundary(|| {
        let out = output(out)?.as_mut();
        let added = items(ids, count).and_then(|ids| Ok((out.extend)(ids)?));
        added.inspect_err(|failure| out.failure = Some(failure.error.clone()))
    })
}
