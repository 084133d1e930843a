//! The lazy operators.

mod ancestry;
mod bit_steps;
mod compound;
mod difference;
mod lasso_word;
mod lifting;
mod powerset;
mod product;
mod relabel;
pub(super) mod relation;
mod remainder;
mod survivors;
mod total;
mod traps;
mod union;
mod view;

pub use ancestry::AddedState;
pub(super) use compound::CompoundStates;
pub(super) use lasso_word::lasso_word;
pub(super) use remainder::Remainder;
pub use traps::TrapCertificate;
pub(super) use view::view;
