//! Terms in which a context is repeated as often as a counter says.
//!
//! The signature gets a constant, which stands for a variable that is never instantiated, and after it a unary symbol
//! for each layer, its *power*. For each value of the counters such a term stands for an ordinary one. Under the
//! innermost strategy its variables hold normal forms.

use nestrel_proof::term::{Signature, Substitution, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use crate::ptrs::kernel::walks::{Move, Setting};

pub(crate) const COUNTER_NAMES: [&str; 4] = ["n", "m", "k", "l"];
const MAX_LAYERS: usize = 16;
const MAX_REPETITIONS: usize = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layer {
    /// Its holes are the first variable, and it has no other.
    pub(crate) context: Term,
    pub(crate) counter: usize,
}

/// `factor * n + offset`, in place of a counter `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Affine {
    pub(crate) factor: usize,
    pub(crate) offset: usize,
}

impl Affine {
    pub(crate) const ZERO: Self = Self { factor: 0, offset: 0 };

    pub(crate) fn shift(offset: usize) -> Self {
        Self { factor: 1, offset }
    }
}

impl Layer {
    pub(crate) fn around(&self, term: &Term) -> Term {
        self.context.map_variables(&mut |_| Some(term.clone()))
    }

    /// What the layer is around, if the term starts with it.
    pub(crate) fn inside(&self, term: &Term) -> Option<Term> {
        Substitution::matching(&self.context, term)?.get(Variable(0)).cloned()
    }
}

pub(crate) struct Layers<'a> {
    pub(crate) setting: &'a Setting,
    pub(crate) layers: &'a [Layer],
    pub(crate) signature: Signature,
    pub(crate) counters: usize,
    pub(crate) effort: &'a Effort<'a>,
}

/// The constant that stands for a variable.
pub(crate) fn atom(setting: &Setting) -> Term {
    Term::apply(Symbol(setting.system.signature.len() as u32), [])
}

impl<'a> Layers<'a> {
    pub(crate) fn new(
        setting: &'a Setting,
        layers: &'a [Layer],
        effort: &'a Effort<'a>,
    ) -> Result<Self, Halt> {
        require_room!(layers.len() <= MAX_LAYERS, "there are too many layers");
        effort.spend(setting.system.signature.len())?;
        let mut signature = (*setting.system.signature).clone();
        signature.add_fresh("atom", 0);
        for Layer { context, counter } in layers {
            effort.spend(context.size())?;
            require_room!(*counter < COUNTER_NAMES.len(), "there are too many counters");
            // A power must hold its argument, and depend on nothing but that and its counter.
            let is_context = context.symbol().is_some() && context.variable_bound() == 1;
            require!(is_context && signature.admits(context), "a layer is no context");
        }
        for (layer, number) in layers.iter().zip(1..) {
            signature.add_fresh(&format!("L{number}^{}", COUNTER_NAMES[layer.counter]), 1);
        }
        let counters = layers.iter().map(|layer| layer.counter + 1).max().unwrap_or(1);
        Ok(Self { setting, layers, signature, counters, effort })
    }

    pub(crate) fn power(&self, layer: usize, term: Term) -> Term {
        Term::apply(Symbol((self.setting.system.signature.len() + 1 + layer) as u32), [term])
    }

    /// The layer of which the term's root is the power.
    pub(crate) fn layer_at(&self, term: &Term) -> Option<usize> {
        term.symbol()?.index().checked_sub(self.setting.system.signature.len() + 1)
    }

    /// Rebuilds the term from the leaves up.
    fn rebuilt(&self, term: &Term, image: &impl Fn(Term) -> Result<Term, Halt>) -> Result<Term, Halt> {
        let Some(symbol) = term.symbol() else { return Ok(term.clone()) };
        self.effort.spend(2)?;
        let arguments = term.arguments().iter().map(|argument| self.rebuilt(argument, image));
        image(within_limits(Term::apply(symbol, arguments.collect::<Result<Vec<_>, _>>()?))?)
    }

    fn repeated(&self, count: usize, term: Term, wrap: impl Fn(Term) -> Term) -> Result<Term, Halt> {
        require_room!(count <= MAX_REPETITIONS, "a layer is repeated too many times");
        self.effort.spend(2 * count)?;
        (0..count).try_fold(term, |term, _| within_limits(wrap(term)))
    }

    /// The same term, with single layers above their powers. Terms are compared in this form.
    pub(crate) fn raised(&self, term: &Term) -> Result<Term, Halt> {
        self.rebuilt(term, &|term| {
            let Some(number) = self.layer_at(&term) else { return Ok(term) };
            let (layer, mut core, mut count) = (&self.layers[number], term.arguments()[0].clone(), 0);
            while let Some(inner) = layer.inside(&core) {
                self.effort.spend(layer.context.size() + core.size() / 8)?;
                (core, count) = (inner, count + 1);
            }
            self.repeated(count, self.power(number, core), |term| layer.around(&term))
        })
    }

    /// The same term, with single layers below their powers.
    pub(crate) fn lowered(&self, term: &Term) -> Result<Term, Halt> {
        self.rebuilt(term, &|term| {
            for (number, layer) in self.layers.iter().enumerate() {
                self.effort.spend(layer.context.size() + term.size() / 8)?;
                let Some(mut core) = layer.inside(&term) else { continue };
                let mut count = 0;
                while self.layer_at(&core) == Some(number) {
                    (core, count) = (core.arguments()[0].clone(), count + 1);
                }
                if count > 0 {
                    return self.repeated(count, layer.around(&core), |term| self.power(number, term));
                }
            }
            Ok(term)
        })
    }

    /// The raised term with each counter replaced.
    pub(crate) fn instance(&self, term: &Term, counts: &[Affine]) -> Result<Term, Halt> {
        require!(counts.len() == self.counters, "there is not one count for each counter");
        let is_small = |count: &Affine| count.factor.max(count.offset) <= MAX_REPETITIONS;
        require_room!(counts.iter().all(is_small), "a layer is repeated too many times");
        self.raised(&self.rebuilt(term, &|term| {
            let Some(number) = self.layer_at(&term) else { return Ok(term) };
            let layer = &self.layers[number];
            let Affine { factor, offset } = counts[layer.counter];
            self.effort.spend(offset * layer.context.size())?;
            let core = self.repeated(factor, term.arguments()[0].clone(), |term| self.power(number, term))?;
            self.repeated(offset, core, |term| layer.around(&term))
        })?)
    }

    /// The ordinary term for which this one stands when all counters have the value.
    pub(super) fn ordinary(&self, term: &Term, value: usize) -> Result<Term, Halt> {
        let term = self.instance(term, &vec![Affine { factor: 0, offset: value }; self.counters])?;
        let (atom, variable) = (atom(self.setting), Term::variable(Variable(term.variable_bound())));
        self.rebuilt(&term, &|term| Ok(if term == atom { variable.clone() } else { term }))
    }

    /// False only if the pattern matches none of the terms for which this one stands.
    fn may_match(&self, pattern: &Term, mut term: &Term) -> Result<bool, Halt> {
        self.effort.spend(1)?;
        if pattern.symbol().is_none() {
            return Ok(true);
        }
        // A power is its argument, or a layer around a lower power.
        while let Some(number) = self.layer_at(term) {
            self.effort.spend(self.layers[number].context.size())?;
            if self.may_match(pattern, &self.layers[number].around(term))? {
                return Ok(true);
            }
            term = &term.arguments()[0];
        }
        if pattern.head() != term.head() {
            return Ok(term.symbol().is_none());
        }
        for (pattern, term) in pattern.arguments().iter().zip(term.arguments()) {
            if !self.may_match(pattern, term)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn may_be_redex(&self, term: &Term) -> Result<bool, Halt> {
        let rules = &self.setting.system.rules;
        if term.symbol().is_some_and(|root| self.setting.is_defined.get(root.index()) == Some(&true)) {
            self.effort.spend(rules.len() / 8)?;
            for rule in rules.iter().filter(|rule| rule.lhs.head() == term.head()) {
                if self.may_match(&rule.lhs, term)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the terms are normal for all values of the counters and variables. Always true for full rewriting.
    fn are_rigid<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Result<bool, Halt> {
        for subterm in terms.into_iter().filter(|_| self.setting.is_innermost).flat_map(Term::subterms) {
            self.effort.spend(1)?;
            let Some(number) = self.layer_at(subterm) else {
                if self.may_be_redex(subterm)? {
                    return Ok(false);
                }
                continue;
            };
            // Each repetition of the layer stands around a lower power.
            for part in self.layers[number].context.subterms().filter(|part| part.symbol().is_some()) {
                self.effort.spend(part.size())?;
                if self.may_be_redex(&part.map_variables(&mut |_| Some(subterm.clone())))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The subterm at a position that stands for exactly one position, whatever the counters are.
    fn single<'t>(&self, mut term: &'t Term, position: &[usize]) -> Result<&'t Term, Halt> {
        for &index in position {
            let context = self.layer_at(term).map(|number| &self.layers[number].context);
            self.effort.spend(context.map_or(1, Term::size))?;
            // Copies would each need a step, and toss their coins apart.
            require!(context.is_none_or(Term::is_linear), "a position lies below a layer with several holes");
            term = term.arguments().get(index).ok_or_else(|| Halt::invalid("a position does not exist"))?;
        }
        Ok(term)
    }

    /// The raised result of each branch.
    pub(crate) fn step(&self, term: &Term, step: &Move) -> Result<Vec<Term>, Halt> {
        let redex = self.single(term, &step.position)?;
        require!(self.are_rigid(redex.arguments())?, "a step may not be innermost");
        self.setting.step(term, step, self.effort)?.iter().map(|result| self.raised(result)).collect()
    }

    /// How the subterm at a position is an instance of the pattern with these counts.
    pub(crate) fn matcher(
        &self,
        term: &Term,
        position: &[usize],
        pattern: &Term,
        counts: &[Affine],
    ) -> Result<Substitution, Halt> {
        let matcher = Substitution::matching(&self.instance(pattern, counts)?, self.single(term, position)?);
        let matcher = matcher.ok_or_else(|| Halt::invalid("an occurrence does not match"))?;
        // What is known of a pattern is known only where its variables hold normal forms.
        require!(self.are_rigid(matcher.bindings().map(|(_, image)| image))?, "a variable may hold a redex");
        Ok(matcher)
    }
}

pub(super) fn within_limits(term: Term) -> Result<Term, Halt> {
    require_room!(term.is_within_limits(), "a term is too large");
    Ok(term)
}
