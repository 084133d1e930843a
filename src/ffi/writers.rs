//! Writing AutomataScript, HOA, `.ba` and DOT.

use super::lasso::nestrel_lasso;
use super::prelude::*;
use crate::format::{ats, ba, dot, hoa, mata};

/// Writes an automaton as the AutomataScript definition of `name`, which must be an identifier and no keyword.
/// Reading it back gives the same state ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_write_ats(
    automaton: *const nestrel_automaton,
    name: *const c_char,
    length: usize,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (automaton, name, context) = (hold(automaton)?, text(name, length)?, read(context)?);
        Sink::lend(write, data, |out| Ok(ats::write_automaton(&automaton, name, out, &context)?))
    })
}

/// Writes an automaton without calls or returns in the Hanoi Omega-Automata format, as one called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_write_hoa(
    automaton: *const nestrel_automaton,
    name: *const c_char,
    length: usize,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (automaton, name, context) = (hold(automaton)?, text(name, length)?, read(context)?);
        Sink::lend(write, data, |out| Ok(hoa::write_automaton(&automaton, name, out, &context)?))
    })
}

/// Writes an automaton without calls or returns in the `.ba` format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_write_ba(
    automaton: *const nestrel_automaton,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (automaton, context) = (hold(automaton)?, read(context)?);
        Sink::lend(write, data, |out| Ok(ba::write_automaton(&automaton, out, &context)?))
    })
}

/// Writes an automaton without calls or returns in Mata's format. Letters that are formulas become labels over bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_write_mata(
    automaton: *const nestrel_automaton,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (automaton, context) = (hold(automaton)?, read(context)?);
        Sink::lend(write, data, |out| Ok(mata::write_automaton(&automaton, out, &context)?))
    })
}

/// Writes an automaton as a DOT graph called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_automaton_write_dot(
    automaton: *const nestrel_automaton,
    name: *const c_char,
    length: usize,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| {
        let (automaton, name, context) = (hold(automaton)?, text(name, length)?, read(context)?);
        Sink::lend(write, data, |out| Ok(dot::write_automaton(&automaton, name, out, &context)?))
    })
}

/// Writes the word of a run as an AutomataScript literal, such as `[f< "x := 0" >f]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_run_write_ats(
    run: *const nestrel_run,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| Sink::lend(write, data, |out| Ok(ats::write_run(&*hold(run)?, out, &*read(context)?)?)))
}

/// Writes the word of a lasso as an AutomataScript literal, such as `[a, f< b]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nestrel_lasso_write_ats(
    lasso: *const nestrel_lasso,
    context: *const nestrel_context,
    write: nestrel_write_callback,
    data: *mut c_void,
) -> nestrel_status {
    boundary(|| Sink::lend(write, data, |out| Ok(ats::write_lasso(&*hold(lasso)?, out, &*read(context)?)?)))
}
