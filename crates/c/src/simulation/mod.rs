//! A simulation of one program by another: a finite graph of symbolic states of the two, which covers all their runs.
//!
//! The programs run side by side on the same symbols. Whatever they hold, be it floating point, a heap or a call of
//! the library, is an unknown function there, so parts that do the same give the same terms. Names, temporaries, the
//! forms of loops, helpers and the order of independent statements leave no trace in a state.
//!
//! **Theorem.** The second program does what the first does wherever that is defined, if there are *nodes* such that
//!
//! 1. each node is a state in which both have printed the same, and the second has passed all its checks;
//! 2. from each node, and from the start of a call, each path on which the first passes its checks leads to an instance
//!    of a node, or to the same ending of both ([`paths`], [`meetings`], [`nodes`]);
//! 3. each cycle of nodes moves both programs, so that either both end or neither does ([`walk`]);
//! 4. two functions that are called together have such a graph too. Recursion may rely on that, since both then go on.
//!
//! Where the first program reads bytes in a way that the interpreter does not support, such as an address as a number, the
//! theorem says only that the second reads them in the same way.
//!
//! The nodes are found as a supercompiler finds them, by driving, generalising and folding. What [`generalisation`] and
//! [`flow`] propose is checked, and need not be trusted. Nothing here is random, so a certificate holds only a [`Strategy`].
//! Programs whose loops are bounded need no nodes, and are compared by [`exhaustion`].

mod cuts;
mod exhaustion;
mod facts;
mod flow;
mod formulas;
mod generalisation;
mod machine;
mod meetings;
mod nodes;
mod oracle;
mod paths;
mod plan;
mod state;
mod subject;
mod terms;
mod walk;

use nestrel_proof::{Effort, Halt, require};
use serde::{Deserialize, Serialize};
use subject::Subject;

use crate::edges::Edge;
use crate::interface::{Interface, Side};

/// The choices of a simulation. Each is sound, and they differ in what can then be proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strategy {
    /// Whether loops of a small fixed length are unrolled.
    pub(crate) unrolls: bool,
    /// Whether all calls of the files' functions are made together. If not, all but the recursive ones are inlined.
    pub(crate) pairs_calls: bool,
    /// Whether Z3 is asked where the normal forms differ.
    pub(crate) asks_solver: bool,
    /// Whether each program is run to its end by itself, for which the inputs must bound its loops.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) exhausts: bool,
}

/// Checks that the second program does what the first does. Each is the problem's, or else a third program.
pub(crate) fn check(
    interface: &Interface,
    sides: [&Side; 2],
    are_original: [bool; 2],
    strategy: Strategy,
    effort: &Effort,
) -> Result<(), Halt> {
    let [promised, needed] = sides.map(|side| &side.program.signature.restricted);
    require!(
        needed.iter().all(|index| promised.contains(index)),
        "only one of the two has a `restrict` parameter"
    );
    // With that edge waived, a third program is compared by its mathematical results.
    require!(
        are_original[0] || !interface.ignores(Edge::Overflow),
        "an overflow of a third program excuses nothing"
    );
    walk::check(&Subject::new(interface, sides, are_original, effort)?, strategy, effort)
}
