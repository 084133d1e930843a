//! The A* search, guided by the host's callbacks.

use crate::Result;
use crate::ffi::lasso::nestrel_lasso;
use crate::ffi::prelude::*;
use crate::nwa::{Guide, Penalties, Strategy, Transition};

/// The host's knowledge for an A* search. Its states are those of the provider being searched.
/// Every field but `size` may be zero or NULL.
#[repr(C)]
pub struct nestrel_guide {
    /// `sizeof(nestrel_guide)`.
    pub size: usize,
    /// Added to the cost of each transition into a loop head.
    pub loop_head_penalty: u64,
    /// Added to the cost of each call.
    pub call_penalty: u64,
    /// Gives the cost of taking a transition. NULL stands for 1.
    pub cost: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            transition: *const nestrel_transition,
            out_cost: *mut u64,
        ) -> MaybeUninit<nestrel_status>,
    >,
    /// Gives a lower bound on the cost from a state to acceptance. If it overestimates, the run found is still
    /// accepting but may not be the cheapest. NULL stands for 0.
    pub estimate: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            state: nestrel_state,
            out_estimate: *mut u64,
        ) -> MaybeUninit<nestrel_status>,
    >,
    /// Says whether a state is a loop head. NULL stands for no.
    pub is_loop_head: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            state: nestrel_state,
            out_loop_head: *mut bool,
        ) -> MaybeUninit<nestrel_status>,
    >,
}

struct HostGuide {
    callbacks: nestrel_guide,
    data: *mut c_void,
}

type Question<A, T> = unsafe extern "C" fn(*mut c_void, A, *mut T) -> MaybeUninit<nestrel_status>;

impl HostGuide {
    fn penalties(&self) -> Penalties {
        Penalties { loop_head: self.callbacks.loop_head_penalty, call: self.callbacks.call_penalty }
    }

    fn strategy(&mut self) -> Strategy<'_> {
        let penalties = self.penalties();
        Strategy::Guided(self, penalties)
    }

    fn ask<A, T>(&self, callback: Option<Question<A, T>>, about: A, mut answer: T) -> Result<T> {
        if let Some(callback) = callback {
            // SAFETY: the host gave this function for this data.
            unsafe { ask_host(|| callback(self.data, about, &mut answer)) }?;
        }
        Ok(answer)
    }
}

impl Guide for HostGuide {
    fn cost(&mut self, transition: Transition) -> Result<u64> {
        self.ask(self.callbacks.cost, bytemuck::cast_ref::<_, nestrel_transition>(&transition), 1)
    }

    fn estimate(&mut self, state: State) -> Result<u64> {
        self.ask(self.callbacks.estimate, state.0, 0)
    }

    fn is_loop_head(&mut self, state: State) -> Result<bool> {
        self.ask(self.callbacks.is_loop_head, state.0, false)
    }
}

/// Makes a cheapest accepting run under the guide's costs and penalties, or gives NULL if the language is empty.
/// It says nothing of infinite words; `nestrel_provider_guided_lasso` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_guided_run(
    provider: *const nestrel_provider,
    guide: *const nestrel_guide,
    data: *mut c_void,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_run: *mut *mut nestrel_run,
) -> nestrel_status {
    deliver_optional(out_run, || {
        let mut guide = HostGuide { callbacks: table(guide)?, data };
        Ok(hold(provider)?.accepting_run(guide.strategy(), to_semantics(semantics)?, &*read(context)?)?)
    })
}

/// Makes an accepting infinite run whose stem and one round are cheapest under the guide's costs and penalties, or
/// gives NULL if the Buchi language is empty. It asks for no estimate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_provider_guided_lasso(
    provider: *const nestrel_provider,
    guide: *const nestrel_guide,
    data: *mut c_void,
    semantics: MaybeUninit<nestrel_semantics>,
    context: *const nestrel_context,
    out_lasso: *mut *mut nestrel_lasso,
) -> nestrel_status {
    deliver_optional(out_lasso, || {
        let mut guide = HostGuide { callbacks: table(guide)?, data };
        Ok(hold(provider)?.accepting_lasso_by(
            guide.strategy(),
            to_semantics(semantics)?,
            &*read(context)?,
        )?)
    })
}

/// What a run costs under the guide's costs and penalties, as a guided search counts it. The sum stops at `UINT64_MAX`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_run_cost(
    run: *const nestrel_run,
    guide: *const nestrel_guide,
    data: *mut c_void,
    context: *const nestrel_context,
    out_cost: *mut u64,
) -> nestrel_status {
    deliver(out_cost, || {
        let mut guide = HostGuide { callbacks: table(guide)?, data };
        let penalties = guide.penalties();
        Ok(hold(run)?.cost(&mut guide, penalties, &*read(context)?)?)
    })
}
