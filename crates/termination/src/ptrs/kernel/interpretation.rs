//! Multilinear interpretations over vectors of naturals, which include polynomials and matrices.
//!
//! No monomial has two factors from one argument. So a context is an affine map of its hole, and commutes with
//! expectation. (Avanzini, Dal Lago, Yamada, On Probabilistic Term Rewriting, 2020.)

use std::collections::BTreeMap;

use nestrel_proof::math;
use nestrel_proof::term::{Head, Signature, Symbol, Term};
use nestrel_proof::{Effort, Halt, require, require_room};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::{Deserialize, Serialize};

const MAX_DIMENSION: usize = 8;
const MAX_MONOMIALS: usize = 10_000;
const MAX_DEGREE: usize = 64;
const MAX_BITS: u64 = 1 << 14;

/// An argument or a variable, and one of its components.
pub(crate) type Factor = (usize, usize);
pub(crate) type Monomial = (u64, Vec<Factor>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interpretation {
    pub(crate) dimension: usize,
    /// A polynomial for each component.
    pub(crate) symbols: BTreeMap<Symbol, Vec<Vec<Monomial>>>,
}

type Polynomial = math::Polynomial<Factor, BigRational>;

/// A polynomial for each component.
#[derive(Clone)]
pub(crate) struct Value(Vec<Polynomial>);

impl Interpretation {
    /// The other methods may assume that this has succeeded.
    pub(super) fn validate(&self, signature: &Signature, effort: &Effort) -> Result<(), Halt> {
        require!(self.dimension > 0, "the dimension is 0");
        require_room!(self.dimension <= MAX_DIMENSION, "the dimension is above {MAX_DIMENSION}");
        for (symbol, components) in &self.symbols {
            require!(symbol.index() < signature.len(), "the interpretation has a symbol that does not exist");
            require!(components.len() == self.dimension, "a symbol has the wrong dimension");
            for (_, factors) in components.iter().flatten() {
                effort.spend(1 + factors.len())?;
                let exists = |&(argument, component): &Factor| {
                    argument < signature.arity(*symbol) && component < self.dimension
                };
                require!(factors.iter().all(exists), "a factor does not exist");
                // Each context must be affine in its hole, so that the expectation of a step carries over to the whole
                // term.
                require!(
                    factors.is_sorted_by(|first, second| first.0 < second.0),
                    "a monomial is not multilinear"
                );
            }
        }
        Ok(())
    }

    /// Whether the first component of each listed symbol grows at least as fast as that of each argument.
    pub(super) fn is_monotone(&self, signature: &Signature) -> bool {
        self.symbols.keys().all(|&symbol| self.sums_arguments(signature, symbol))
    }

    pub(super) fn sums_arguments(&self, signature: &Signature, symbol: Symbol) -> bool {
        (0..signature.arity(symbol)).all(|argument| self.has_monomial(symbol, &[(argument, 0)]))
    }

    /// Whether the first component has it with a positive coefficient.
    pub(super) fn has_monomial(&self, symbol: Symbol, wanted: &[Factor]) -> bool {
        self.symbols.get(&symbol).is_some_and(|components| {
            components[0].iter().any(|(coefficient, factors)| *coefficient > 0 && factors == wanted)
        })
    }

    /// False promises that the argument has no bearing on any value.
    pub(crate) fn depends_on(&self, symbol: Symbol, argument: usize) -> bool {
        self.symbols.get(&symbol).is_none_or(|components| {
            components.iter().flatten().flat_map(|(_, factors)| factors).any(|factor| factor.0 == argument)
        })
    }

    pub(super) fn value(&self, term: &Term, effort: &Effort) -> Result<Value, Halt> {
        let components = match term.head() {
            Head::Variable(variable) => {
                let component = |index| Polynomial::linear((variable.index(), index), BigRational::one());
                return Ok(Value((0..self.dimension).map(component).collect()));
            }
            Head::Symbol(symbol) => {
                self.symbols.get(&symbol).ok_or_else(|| Halt::invalid("the interpretation lacks a symbol"))?
            }
        };
        let symbol = term.symbol().expect("it is no variable");
        let size: usize = components.iter().flatten().map(|(_, factors)| factors.len().max(1)).sum();
        let mut arguments = Vec::new();
        for (index, argument) in term.arguments().iter().enumerate() {
            effort.spend(size / 4)?;
            arguments.push(if self.depends_on(symbol, index) {
                self.value(argument, effort)?
            } else {
                self.zero()
            });
        }
        let mut value = self.zero();
        for (sum, monomials) in value.0.iter_mut().zip(components) {
            for (coefficient, factors) in monomials {
                let mut product = Polynomial::constant(BigRational::one());
                for &(argument, component) in factors {
                    product = multiply(&product, &arguments[argument].0[component], effort)?;
                }
                add(sum, &product, &BigRational::from_integer((*coefficient).into()), effort)?;
            }
        }
        Ok(value)
    }

    pub(super) fn zero(&self) -> Value {
        Value(vec![Polynomial::default(); self.dimension])
    }
}

fn add(sum: &mut Polynomial, part: &Polynomial, scale: &BigRational, effort: &Effort) -> Result<(), Halt> {
    for (factors, coefficient) in part.monomials() {
        let total = sum.coefficient_mut(factors.clone(), BigRational::zero);
        *total += coefficient * scale;
        let bits = total.numer().bits() + total.denom().bits();
        require_room!(bits <= MAX_BITS && sum.monomial_count() <= MAX_MONOMIALS, "a polynomial is too large");
        effort.spend(8 + bits as usize)?;
    }
    Ok(())
}

fn multiply(first: &Polynomial, second: &Polynomial, effort: &Effort) -> Result<Polynomial, Halt> {
    let mut product = Polynomial::default();
    for (factor, scale) in first.monomials() {
        let part: Polynomial =
            second.times(factor).map(|(monomial, coefficient)| (monomial, coefficient.clone())).collect();
        require_room!(
            part.monomials().all(|(monomial, _)| monomial.len() <= MAX_DEGREE),
            "a polynomial's degree is too high"
        );
        add(&mut product, &part, scale, effort)?;
    }
    Ok(product)
}

impl Value {
    pub(super) fn add(&mut self, other: &Value, scale: &BigRational, effort: &Effort) -> Result<(), Halt> {
        self.0.iter_mut().zip(&other.0).try_for_each(|(sum, part)| add(sum, part, scale, effort))
    }

    /// If it is at least `other` for all values of the variables, by how much at least in the first component.
    pub(super) fn excess(&self, other: &Value) -> Option<BigRational> {
        let zero = BigRational::zero();
        // Over the naturals, no smaller coefficients mean no smaller value.
        let covers = |(left, right): (&Polynomial, &Polynomial)| {
            left.aligned(right, &zero).all(|(larger, smaller)| larger >= smaller)
        };
        let [before, after] = [self, other].map(|value| value.0[0].coefficient(&[]).unwrap_or(&zero));
        self.0.iter().zip(&other.0).all(covers).then(|| before - after)
    }
}

/// How a left side compares with its branches.
pub struct Descent {
    /// The least fall of the expectation.
    pub(crate) expected: BigRational,
    /// The least fall in each branch that never rises.
    pub(super) branches: Vec<Option<BigRational>>,
}

impl Descent {
    /// `None` if the expectation may rise.
    pub(super) fn of(
        lhs: &Value,
        branches: &[(&BigRational, Value)],
        effort: &Effort,
    ) -> Result<Option<Self>, Halt> {
        let mut expectation = Value(vec![Polynomial::default(); lhs.0.len()]);
        branches.iter().try_for_each(|(chance, value)| expectation.add(value, chance, effort))?;
        let branches = branches.iter().map(|(_, value)| lhs.excess(value)).collect();
        Ok(lhs.excess(&expectation).map(|expected| Self { expected, branches }))
    }

    pub(super) fn never_rises(&self) -> bool {
        self.branches.iter().all(Option::is_some)
    }

    pub(crate) fn falls_in(&self, branch: usize) -> bool {
        self.branches[branch].as_ref().is_some_and(BigRational::is_positive)
    }
}
