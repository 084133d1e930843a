//! Sorted terms with built-in theories, and their values.
//!
//! Functions here recurse over the depth of a term. Every way in bounds it, by [`Expr::is_within_limits`], and runs on
//! the provers' deep stack. Only dropping a term needs neither.

mod display;
mod elimination;
mod encoding;
mod expression;
mod folding;
mod operator;
mod polynomial;
mod signature;
mod value;

pub(crate) use display::{Notation, Printer};
pub(crate) use elimination::eliminate;
pub(crate) use expression::{Expr, Head};
pub(crate) use operator::Op;
pub(crate) use polynomial::Polynomial;
pub(crate) use signature::{Declaration, Signature, Sort, Symbol};
pub(crate) use value::{Value, calculate};
