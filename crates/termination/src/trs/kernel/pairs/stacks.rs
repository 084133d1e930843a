//! Two arguments as the stacks on either side of a cursor in one string.
//!
//! A call `f(s, t)` stands for the unary symbols at the top of `s`, in reverse order, followed by those at the top of `t`.
//! A pair `f(u(x), v(y)) -> g(u'(x), v'(y))` then rewrites that string, or only moves the cursor. If those string rules
//! terminate, a chain ends up only moving the cursor.

use nestrel_proof::term::Rule;
use nestrel_proof::{Effort, Halt, require};

use crate::trs::kernel::strings::{StringRule, StringSystem};
use crate::trs::kernel::{Goal, PairProblem};

/// The string rules, and the pairs that only move the cursor.
pub(crate) fn split(problem: &PairProblem, stacks: [usize; 2], effort: &Effort) -> Result<Vec<Goal>, Halt> {
    // Nothing changes the string between two pairs.
    require!(problem.rules.is_empty(), "there are rules");
    let (mut rules, mut moves) = (Vec::new(), Vec::new());
    for (index, pair) in problem.pairs.iter().enumerate() {
        effort.spend(pair.size())?;
        // Each stack keeps what lies below the pair's words, so the rest of the string stays.
        let stack = |argument: usize| {
            let [lhs, rhs] = pair.sides().map(|side| side.arguments().get(argument).cloned());
            StringRule::of(&Rule { lhs: lhs?, rhs: rhs?, is_weak: false })
        };
        let [Some(left), Some(right)] = stacks.map(stack) else {
            return Err(Halt::invalid(format!("pair {index} does not treat those arguments as stacks")));
        };
        let left = left.reversed();
        let (lhs, rhs) = ([left.lhs, right.lhs].concat(), [left.rhs, right.rhs].concat());
        if lhs == rhs {
            moves.push(pair.clone());
        } else {
            // Even a weak pair must apply finitely often, for the other subgoal to be about moves alone.
            rules.push(StringRule { lhs, rhs, is_weak: false });
        }
    }
    let strings = StringSystem { signature: problem.signature.clone(), rules };
    Ok(vec![Goal::Strings(strings), Goal::Pairs(problem.with_pairs(moves))])
}
