//! An unknown interpretation as a circuit, and how it compares a left side with its branches.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::HashMap;
use nestrel_proof::math::{self, over_common_denominator};
use nestrel_proof::solver::sat::{Binary, Bit, Sat};
use nestrel_proof::term::{Head, Signature, Symbol, Term};
use nestrel_proof::{Attempt, Halt};
use num_rational::BigRational;

use crate::ptrs::kernel::RandomRule;
use crate::ptrs::kernel::interpretation::{Factor, Interpretation};

const MAX_MULTIPLIED_ARITY: usize = 3;
const MAX_DEGREE: usize = 4;

/// Numbers are given by their bits.
#[derive(Clone, Copy)]
pub(super) struct Template {
    pub(super) dimension: usize,
    pub(super) slope: usize,
    pub(super) constant: usize,
    /// Of a coefficient in the value of a term.
    pub(super) width: usize,
    pub(super) has_products: bool,
}

type Polynomial = math::Polynomial<Factor, Binary>;

pub(super) struct Encoding {
    template: Template,
    symbols: BTreeMap<Symbol, Vec<Polynomial>>,
    values: HashMap<Term, Rc<[Polynomial]>>,
}

pub(super) struct Relation {
    pub(super) never_rises: Bit,
    pub(super) falls: Bit,
}

/// The relation of a left side to the expectation, and to each branch.
pub(super) struct Descent {
    pub(super) never_rises: Bit,
    pub(super) falls: Bit,
    pub(super) branches: Vec<Relation>,
}

impl Encoding {
    /// Without `marked` symbols, which have one component, it is strictly monotone. `None` if the template has products
    /// and no symbol can take one.
    pub(super) fn new(
        template: Template,
        signature: &Signature,
        all: &BTreeSet<Symbol>,
        marked: Option<&BTreeSet<Symbol>>,
        sat: &mut Sat,
    ) -> Attempt<Self> {
        let multiplies = |symbol: &Symbol| {
            template.has_products && (2..=MAX_MULTIPLIED_ARITY).contains(&signature.arity(*symbol))
        };
        if template.has_products && !all.iter().any(multiplies) {
            return Ok(None);
        }
        let mut symbols = BTreeMap::new();
        for symbol in all {
            let factors = (0..signature.arity(*symbol))
                .flat_map(|index| (0..template.dimension).map(move |at| (index, at)));
            let is_marked = marked.is_some_and(|marked| marked.contains(symbol));
            // Only a marked symbol's constant has to pay for whole calls.
            let constant = template.constant + usize::from(is_marked);
            let mut components = vec![Polynomial::default(); template.dimension];
            for (component, polynomial) in
                components.iter_mut().enumerate().filter(|(at, _)| *at == 0 || !is_marked)
            {
                *polynomial = Polynomial::constant(sat.binary(constant));
                for factor in factors.clone() {
                    let slope = sat.binary(template.slope);
                    if marked.is_none() && (component, factor.1) == (0, 0) {
                        sat.require_any(slope.bits());
                    }
                    polynomial.extend([(vec![factor], slope)]);
                    let earlier =
                        factors.clone().take_while(|earlier| multiplies(symbol) && earlier.0 < factor.0);
                    polynomial.extend(earlier.map(|earlier| (vec![earlier, factor], sat.binary(1))));
                    sat.charge()?;
                }
            }
            symbols.insert(*symbol, components);
        }
        Ok(Some(Self { template, symbols, values: HashMap::default() }))
    }

    pub(super) fn depends_on(&self, sat: &mut Sat, symbol: Symbol, argument: usize) -> Bit {
        let monomials = self.symbols[&symbol].iter().flat_map(Polynomial::monomials);
        let monomials = monomials.filter(|(factors, _)| factors.iter().any(|factor| factor.0 == argument));
        sat.any(monomials.flat_map(|(_, coefficient)| coefficient.bits()))
    }

    /// Makes the symbol's first component at least the sum of its arguments', and larger if `is_strict`.
    pub(super) fn require_sum(&self, sat: &mut Sat, symbol: Symbol, is_strict: bool) {
        for (factors, coefficient) in self.symbols[&symbol][0].monomials() {
            if matches!(factors[..], [(_, 0)]) || (is_strict && factors.is_empty()) {
                sat.require_any(coefficient.bits());
            }
        }
    }

    fn value(&mut self, sat: &mut Sat, term: &Term) -> Result<Rc<[Polynomial]>, Halt> {
        let symbol = match term.head() {
            Head::Variable(variable) => {
                let component = |at| Polynomial::linear((variable.index(), at), Binary::constant(1));
                return Ok((0..self.template.dimension).map(component).collect());
            }
            Head::Symbol(symbol) => symbol,
        };
        if let Some(known) = self.values.get(term) {
            return Ok(known.clone());
        }
        let arguments = term.arguments().iter().map(|argument| self.value(sat, argument));
        let (arguments, mut value) = (arguments.collect::<Result<Vec<_>, _>>()?, Vec::new());
        for polynomial in &self.symbols[&symbol] {
            let mut sum = Polynomial::default();
            for (factors, coefficient) in polynomial.monomials() {
                let mut product = Polynomial::constant(coefficient.clone());
                for &(argument, component) in factors {
                    product = self.bounded(multiply(sat, &product, &arguments[argument][component])?, sat);
                }
                add(sat, &mut sum, &product, 1)?;
                sum = self.bounded(sum, sat);
            }
            value.push(sum);
        }
        Ok(self.values.entry(term.clone()).or_insert(value.into()).clone())
    }

    fn bounded(&self, polynomial: Polynomial, sat: &mut Sat) -> Polynomial {
        let width = |factors: &[Factor]| if factors.len() > MAX_DEGREE { 0 } else { self.template.width };
        let bounded = polynomial
            .monomials()
            .map(|(factors, coefficient)| (factors.clone(), sat.binary_bounded(coefficient, width(factors))));
        bounded.filter(|(_, coefficient)| *coefficient != Binary::default()).collect()
    }

    pub(super) fn rule(&mut self, sat: &mut Sat, rule: &RandomRule) -> Attempt<Descent> {
        let branches: Vec<_> =
            rule.branches.iter().map(|(chance, rhs)| (chance, std::slice::from_ref(rhs))).collect();
        self.descent(sat, &rule.lhs, &branches)
    }

    /// A branch is worth the sum of its terms. `None` if the probabilities are too long.
    pub(super) fn descent(
        &mut self,
        sat: &mut Sat,
        lhs: &Term,
        branches: &[(&BigRational, &[Term])],
    ) -> Attempt<Descent> {
        let (total, weights) = over_common_denominator(branches.iter().map(|(chance, _)| *chance));
        let Ok(total) = u128::try_from(total) else { return Ok(None) };
        let (lhs, zero) = (self.value(sat, lhs)?, vec![Polynomial::default(); self.template.dimension]);
        let (mut scaled, mut expectation, mut relations) = (zero.clone(), zero.clone(), Vec::new());
        add_all(sat, &mut scaled, &lhs, total)?;
        for ((_, terms), weight) in branches.iter().zip(weights) {
            let mut sum = zero.clone();
            for term in *terms {
                let value = self.value(sat, term)?;
                add_all(sat, &mut sum, &value, 1)?;
            }
            add_all(sat, &mut expectation, &sum, weight.try_into().expect("it is a part of the total"))?;
            relations.push(compare(sat, &lhs, &sum));
        }
        let Relation { never_rises, falls } = compare(sat, &scaled, &expectation);
        Ok(Some(Descent { never_rises, falls, branches: relations }))
    }

    pub(super) fn decode(&self, sat: &Sat) -> Interpretation {
        let monomials = |polynomial: &Polynomial| {
            let all = polynomial
                .monomials()
                .map(|(factors, coefficient)| (sat.binary_value(coefficient), factors.clone()));
            all.filter(|monomial| monomial.0 > 0).collect()
        };
        let symbols = self.symbols.iter().map(|(&symbol, all)| (symbol, all.iter().map(monomials).collect()));
        Interpretation { dimension: self.template.dimension, symbols: symbols.collect() }
    }
}

fn add(sat: &mut Sat, sum: &mut Polynomial, part: &Polynomial, scale: u128) -> Result<(), Halt> {
    for (factors, coefficient) in part.monomials() {
        let (known, scaled) = (
            sum.coefficient_mut(factors.clone(), Binary::default),
            sat.binary_product(&Binary::constant(scale), coefficient),
        );
        *known = sat.binary_sum(known, &scaled);
        sat.charge_with(4)?;
    }
    Ok(())
}

fn add_all(sat: &mut Sat, sum: &mut [Polynomial], part: &[Polynomial], scale: u128) -> Result<(), Halt> {
    sum.iter_mut().zip(part).try_for_each(|(sum, part)| add(sat, sum, part, scale))
}

fn multiply(sat: &mut Sat, first: &Polynomial, second: &Polynomial) -> Result<Polynomial, Halt> {
    let mut product = Polynomial::default();
    for (factor, scale) in first.monomials() {
        for (monomial, coefficient) in second.times(factor) {
            let part = Polynomial::from_iter([(monomial, sat.binary_product(scale, coefficient))]);
            add(sat, &mut product, &part, 1)?;
        }
    }
    Ok(product)
}

fn compare(sat: &mut Sat, left: &[Polynomial], right: &[Polynomial]) -> Relation {
    let zero = Binary::default();
    let mut covers = Vec::new();
    for (left, right) in left.iter().zip(right) {
        covers
            .extend(left.aligned(right, &zero).map(|(larger, smaller)| sat.binary_at_least(larger, smaller)));
    }
    let [before, after] = [left, right].map(|value| value[0].coefficient(&[]).unwrap_or(&zero));
    let (never_rises, is_greater) = (sat.all(covers), sat.binary_greater(before, after));
    Relation { never_rises, falls: sat.and(never_rises, is_greater) }
}
