//! Readers and writers.

pub use nestrel_automata::format::{ba, dot, hoa, mata, read_automata, unite_alphabets};
#[cfg(feature = "provers")]
pub use nestrel_termination::format::{prolog, rewriting};

/// AutomataScript, the text format of the Ultimate automata library. [`script`](crate::script) runs it.
///
/// Nestrel extends the format in one place: a return that reads the empty stack has a bare `_` as its
/// hierarchical predecessor, as in `(p _ r q)`.
///
/// ```
/// use nestrel::{Context, format::ats};
///
/// let text = b"FiniteAutomaton one = (alphabet = {a}, states = {p q}, initialStates = {p},
///                                     finalStates = {q}, transitions = {(p a q)});";
/// let automata = ats::read_automata(text, "one.ats", None, &Context::new())?;
/// assert_eq!((automata[0].0.as_str(), automata[0].1.state_count()), ("one", 2));
/// # Ok::<(), nestrel::Error>(())
/// ```
pub mod ats {
    pub use nestrel_automata::format::ats::*;
}

/// The files of logically constrained rewrite systems: Ctrl's and ARI, and those of other tools for integer programs.
#[cfg(feature = "provers")]
pub mod constrained {
    pub use nestrel_constrained::format::{Format, read_problem, write_problem};
}
