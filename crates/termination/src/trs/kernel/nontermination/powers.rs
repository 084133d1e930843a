//! Terms with powers: `C^n(t)` wraps `t` in the context `C` as often as the parameter `n` says.
//!
//! Each context and parameter has a unary symbol, numbered after those of the problem. `C^(2n+1)(t)` is then
//! `C(C^n(C^n(t)))`. Powers of one context commute, and the normal form sorts them.

use std::cell::Cell;

use nestrel_proof::term::{Signature, Substitution, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

pub(crate) const PARAMETERS: usize = 3;
pub(crate) const MAX_CONTEXTS: usize = 256;

/// A constant, and then the coefficient of each parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Exponent(pub(crate) [u8; 1 + PARAMETERS]);

impl Exponent {
    /// The parameter at this place, by itself.
    pub(crate) fn parameter(place: usize) -> Self {
        Self(std::array::from_fn(|other| u8::from(other == place)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Powers<'a> {
    pub(crate) signature: &'a Signature,
    /// Each has one or more holes, which are variable 0.
    pub(crate) contexts: &'a [Term],
}

impl Powers<'_> {
    /// The signature with the powers, which bear no names.
    pub(crate) fn extended_signature(&self) -> Result<Signature, Halt> {
        require_room!(self.contexts.len() <= MAX_CONTEXTS, "there are too many contexts");
        // A context has a hole, so a step below a power is never erased. It has no other variable, so substitutions
        // pass through a power.
        let is_context = |term: &Term| {
            self.signature.admits(term) && term.symbol().is_some() && term.variable_bound() == 1
        };
        require!(self.contexts.iter().all(is_context), "a context is malformed");
        let mut extended = self.signature.clone();
        for _ in 0..self.contexts.len() * PARAMETERS {
            extended.add("", 1);
        }
        Ok(extended)
    }

    /// The context of the power at the root, and the place of its parameter in an [`Exponent`].
    pub(crate) fn power(&self, term: &Term) -> Option<(usize, usize)> {
        let number = term.symbol()?.index().checked_sub(self.signature.len())?;
        Some((number / PARAMETERS, 1 + number % PARAMETERS))
    }

    /// One more layer: the context itself for place 0, and otherwise its power by a parameter.
    pub(crate) fn layer(&self, context: usize, place: usize, term: Term) -> Term {
        match place {
            0 => self.contexts[context].map_variables(&mut |_| Some(term.clone())),
            _ => {
                Term::apply(Symbol((self.signature.len() + context * PARAMETERS + place - 1) as u32), [term])
            }
        }
    }

    /// The place of the outermost layer if it is of this context, and what lies under it.
    pub(crate) fn peel(&self, context: usize, term: &Term) -> Option<(usize, Term)> {
        match self.power(term) {
            Some((outermost, place)) => (outermost == context).then(|| (place, term.arguments()[0].clone())),
            None => {
                Some((0, Substitution::matching(&self.contexts[context], term)?.get(Variable(0))?.clone()))
            }
        }
    }

    pub(crate) fn raise(&self, context: usize, exponent: Exponent, term: Term) -> Term {
        let places = exponent.0.into_iter().enumerate().rev();
        let layers = places.flat_map(|(place, count)| std::iter::repeat_n(place, count.into()));
        layers.fold(term, |term, place| self.layer(context, place, term))
    }

    /// Replaces the parameters. The term must not have more than there are exponents.
    pub(crate) fn instantiate(
        &self,
        term: &Term,
        exponents: &[Exponent],
        effort: &Effort,
    ) -> Result<Term, Halt> {
        // The limits on a finished term come too late for the memory that its parts take.
        let added = Cell::new(0);
        self.rebuild(term, effort, &|context, place, below| {
            let exponent =
                exponents.get(place - 1).ok_or_else(|| Halt::invalid("a parameter has no value"))?;
            let layers: usize = exponent.0.iter().map(|&count| usize::from(count)).sum();
            let size = layers * self.contexts[context].size();
            added.set(added.get() + size);
            require_room!(added.get() <= Term::MAX_SIZE, "the powers are too large");
            effort.spend(size)?;
            Ok(self.raise(context, *exponent, below))
        })
    }

    /// Terms with the same normal form are equal for all values of the parameters.
    pub(crate) fn normal_form(&self, term: &Term, effort: &Effort) -> Result<Term, Halt> {
        self.rebuild(term, effort, &|context, place, mut below| {
            let mut outer = Vec::new();
            while let Some((other, inner)) = self.peel(context, &below).filter(|&(other, _)| other < place) {
                effort.spend(2 * self.contexts[context].size())?;
                outer.push(other);
                below = inner;
            }
            Ok([place]
                .into_iter()
                .chain(outer.into_iter().rev())
                .fold(below, |term, place| self.layer(context, place, term)))
        })
    }

    fn rebuild(
        &self,
        term: &Term,
        effort: &Effort,
        power: &dyn Fn(usize, usize, Term) -> Result<Term, Halt>,
    ) -> Result<Term, Halt> {
        let Some(symbol) = term.symbol().filter(|_| !term.arguments().is_empty()) else {
            return Ok(term.clone());
        };
        effort.spend(1 + term.arguments().len() / 4)?;
        let arguments = term.arguments().iter().map(|argument| self.rebuild(argument, effort, power));
        let mut arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let rebuilt = match self.power(term) {
            Some((context, place)) => power(context, place, arguments.remove(0))?,
            None => Term::apply(symbol, arguments),
        };
        require_room!(rebuilt.is_within_limits(), "a term is too large");
        Ok(rebuilt)
    }
}
