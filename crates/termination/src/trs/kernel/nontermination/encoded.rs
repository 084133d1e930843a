//! A loop of a context-sensitive system refutes its complete [encoding](decoding).
//!
//! With a constant for its variables, the loop is an infinite sequence of ground terms. The encoding imitates each step
//! `s -> t` of it as `top(active(s)) ->+ top(mark(t)) -> top(proper(t)) ->+ top(ok(t)) -> top(active(t))`. (Giesl,
//! Middeldorp, Transformation Techniques for Context-Sensitive Rewrite Systems, 2004.)

use std::collections::BTreeSet;

use foldhash::HashSet;
use nestrel_proof::term::{Rule, Symbol, Term};
use nestrel_proof::{Effort, Halt, require};
use serde::{Deserialize, Serialize};

use super::loops::{self, Loop, ReplayedLoop};
use crate::trs::kernel::System;
use crate::trs::kernel::transformations::decoding::{self, Roles};
use crate::trs::{ProblemData, Strategy};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EncodedLoop {
    pub(crate) roles: Roles,
    pub(crate) constant: Symbol,
    /// Of the [`decoded`] problem.
    pub(crate) found: Loop,
}

/// The context-sensitive problem that a plain one encodes.
pub(crate) fn decoded(problem: &ProblemData, roles: &Roles, effort: &Effort) -> Result<ProblemData, Halt> {
    // Every step of the imitation must be allowed, and must count.
    let is_plain = problem.strategy == Strategy::Full
        && problem.frozen.is_empty()
        && problem.conditions.is_empty()
        && problem.rules.iter().all(|rule| !rule.is_weak);
    require!(is_plain, "there is a strategy, a condition or a weak rule");
    let rules = problem.rules.iter().map(Rule::normalized).collect();
    let System { rules, frozen, .. } =
        decoding::decode(&System::full(problem.signature.clone(), rules), roles, effort)?;
    Ok(ProblemData { rules, frozen: (*frozen).clone(), ..problem.clone() })
}

pub(crate) fn replay(
    problem: &ProblemData,
    step: &EncodedLoop,
    effort: &Effort,
) -> Result<ReplayedLoop, Halt> {
    let (EncodedLoop { roles, constant, found }, signature) = (step, &problem.signature);
    let decoded = decoded(problem, roles, effort)?;
    let replayed = loops::replay(&decoded, found, effort)?;
    // `proper` gets through a term only if that is ground.
    require!(signature.admits(&Term::apply(*constant, [])), "the constant is none");
    // No other symbol is in the sequence, since the decoded rules are proper.
    let terms = replayed.rules.iter().map(|rule| &rule.rhs).chain([&found.start]);
    let symbols: BTreeSet<_> = terms.flat_map(Term::symbols).chain([*constant]).collect();
    require!(symbols.is_disjoint(&roles.symbols()), "the loop has a symbol of the encoding");
    // Decoding asks for no rule to be there. The imitation needs those for all these symbols and their active arguments.
    let present: HashSet<_> =
        problem.rules.iter().map(|rule| rule.normalized().sides().map(Term::clone)).collect();
    let signs = symbols.into_iter().flat_map(|symbol| roles.rules_of(symbol, signature.arity(symbol)));
    let needed =
        signs.filter(|(_, opened)| opened.is_none_or(|argument| !decoded.frozen.contains(&argument)));
    let mut needed = needed.map(|(sides, _)| sides).chain(roles.top_rules());
    require!(needed.all(|sides| present.contains(&sides)), "a rule of the encoding is missing");
    Ok(replayed)
}
