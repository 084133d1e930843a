//! Exploration of providers: reachability, emptiness, membership and liveness.

mod agenda;
mod buchi;
mod cheapest;
mod closure;
mod derivation;
mod determinism;
mod emptiness;
mod finiteness;
mod frame_sets;
mod guide;
mod lassos;
mod liveness;
mod mask;
mod membership;
mod partners;
mod products;
mod reachable;
mod saturation;
mod spine;
mod tabulation;

pub(super) use derivation::{Frame, NodeId};
pub use emptiness::Strategy;
pub(super) use emptiness::Verdict;
pub use guide::{Guide, Penalties};
pub use mask::Materialized;
pub(super) use mask::{Mask, StoredMask};
pub use reachable::ReachablePairs;
pub(super) use reachable::{Framed, Reachable};
pub(super) use saturation::Policy;
