//! First-order terms, substitutions, matching and unification.
//!
//! Functions here recurse over the depth of a term. Every way in bounds it, by [`Term::is_within_limits`], and
//! runs on the stack that [`on_deep_stack`](crate::proof::on_deep_stack) provides. Only dropping needs neither.

mod admission;
mod display;
mod encoding;
mod node;
mod rule;
mod signature;
mod sorts;
mod substitution;
mod unification;

pub(crate) use admission::{MAX_NAME_BYTES, check_limit, check_name};
pub(crate) use node::{Head, Term, Variable};
pub(crate) use rule::Rule;
pub(crate) use signature::{Signature, Symbol};
pub(crate) use sorts::InferredSorts;
pub(crate) use substitution::Substitution;
pub(crate) use unification::{may_unify, unify};
