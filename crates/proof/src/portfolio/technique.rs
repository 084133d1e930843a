//! Techniques, and what they propose.

use std::borrow::Cow;

use crate::{Attempt, Effort, Engine};

type Prover<E> = dyn Fn(&<E as Engine>::Goal, &Effort) -> Attempt<Proposal<E>> + Send + Sync;
type Disprover<E> = dyn Fn(&<E as Engine>::Goal, &<E as Engine>::Problem, &Effort) -> Attempt<<E as Engine>::Step>
    + Send
    + Sync;

/// The goal of engine `E` that a goal of `F` holds or gives rise to.
type View<F, E> = for<'a> fn(&'a <F as Engine>::Goal, &Effort) -> Attempt<Cow<'a, <E as Engine>::Goal>>;

/// A search that starts afresh at each attempt, with three times the budget of the one before.
///
/// The cheapest attempt runs next. Its cost is budget × technique weight × goal penalty.
pub struct Technique<E: Engine> {
    pub(super) name: String,
    pub(super) first_budget: u64,
    pub(super) weight: f64,
    pub(super) has_backoff: bool,
    pub(super) search: Search<E>,
}

pub(super) enum Search<E: Engine> {
    Proof(Box<Prover<E>>),
    Disproof(Box<Disprover<E>>),
}

impl<E: Engine> Technique<E> {
    pub fn proof(
        name: impl Into<String>,
        first_budget: u64,
        weight: f64,
        search: impl Fn(&E::Goal, &Effort) -> Attempt<Proposal<E>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            first_budget,
            weight,
            has_backoff: false,
            search: Search::Proof(Box::new(search)),
        }
    }

    /// A search for a step that refutes the problem's claim. The goal that it gets only tells it where to look:
    /// it is an open one that no [`translating`](Proposal::translating) step has led to.
    pub fn disproof(
        name: impl Into<String>,
        first_budget: u64,
        weight: f64,
        search: impl Fn(&E::Goal, &E::Problem, &Effort) -> Attempt<E::Step> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            first_budget,
            weight,
            has_backoff: false,
            search: Search::Disproof(Box::new(search)),
        }
    }

    /// Makes the technique back off: each of its steps raises the weight of all such techniques on the goals
    /// below. One that could go on simplifying for ever needs this, so that the others get their turn.
    pub fn with_backoff(self) -> Self {
        Self { has_backoff: true, ..self }
    }

    /// Multiplies its weight, so a factor below 1 gives it more of the time.
    pub fn weighted(self, factor: f64) -> Self {
        Self { weight: factor * self.weight, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// This prover as one of another engine, with its name prefixed and its weight multiplied. A disprover gives none.
    pub fn lift<F: Engine>(
        self,
        prefix: &str,
        factor: f64,
        view: View<F, E>,
        wrap: fn(E::Step) -> F::Step,
    ) -> Option<Technique<F>>
    where
        E::Goal: Clone,
    {
        let Search::Proof(search) = self.search else { return None };
        let lifted = move |goal: &F::Goal, effort: &Effort| {
            let Some(goal) = view(goal, effort)? else { return Ok(None) };
            Ok(search(&goal, effort)?.map(|Proposal { steps, penalty, is_translating }| Proposal {
                steps: steps.into_iter().map(wrap).collect(),
                penalty,
                is_translating,
            }))
        };
        let technique = Technique::proof(
            format!("{prefix}{}", self.name),
            self.first_budget,
            factor * self.weight,
            lifted,
        );
        Some(Technique { has_backoff: self.has_backoff, ..technique })
    }

    pub(super) fn is_disproof(&self) -> bool {
        matches!(self.search, Search::Disproof(_))
    }
}

/// One step, or a chain in which each step but the last leaves one goal.
pub struct Proposal<E: Engine> {
    pub(super) steps: Vec<E::Step>,
    /// For a branch, the factor on the penalty of the new goals. `None` for a simplification.
    pub(super) penalty: Option<f64>,
    pub(super) is_translating: bool,
}

impl<E: Engine> Proposal<E> {
    /// A step whose goals are no harder, so that the search on the old goal ends. A chain of these must be
    /// finite, unless the technique [backs off](Technique::with_backoff).
    pub fn simplify(step: impl Into<E::Step>) -> Self {
        Self { steps: vec![step.into()], penalty: None, is_translating: false }
    }

    /// A step whose goals may be harder, so they are tried beside the old goal, with their penalty multiplied.
    /// It replaces any branch that the same technique made before that goal was simplified.
    pub fn branch(step: impl Into<E::Step>, penalty: f64) -> Self {
        Self { penalty: Some(penalty), ..Self::simplify(step) }
    }

    pub fn then(mut self, step: impl Into<E::Step>) -> Self {
        self.steps.push(step.into());
        self
    }

    /// Marks the new goals as translated: their rules are not the problem's, so disprovers stay with the old goal.
    pub fn translating(self) -> Self {
        Self { is_translating: true, ..self }
    }
}
