//! Orders, and among them the interpretations.

use std::collections::BTreeMap;

use nestrel_proof::CpfVersion;
use nestrel_proof::term::{Signature, Symbol, Term, Variable};

use super::paths;
use super::writer::Writer;
use crate::trs::kernel::Goal;
use crate::trs::kernel::orders::matrices::{Affine, Entry, Semiring};
use crate::trs::kernel::orders::polynomials::Monomial;
use crate::trs::kernel::orders::{Matrices, Orientation, PathOrder, Polynomials, Step};
use crate::trs::kernel::pairs::usable::chosen;
use crate::trs::kernel::strings::{StringSystem, Weights};

/// The coefficient of each variable, and under `None` the constant.
type Linear = BTreeMap<Option<Variable>, i64>;

fn monomials(order: &Polynomials) -> impl Iterator<Item = &Monomial> {
    order.0.values().flatten().flatten()
}

fn has_maximum(order: &Polynomials) -> bool {
    order.0.values().any(|alternatives| alternatives.len() > 1)
}

pub(crate) fn has_negative(order: &Polynomials) -> bool {
    monomials(order).any(|(coefficient, _)| *coefficient < 0)
}

pub(crate) fn obstacle(goal: &Goal, order: &Step, orientation: &Orientation) -> Option<&'static str> {
    match order {
        Step::Polynomials(order) if has_negative(order) && as_arctic(order, goal.signature()).is_none() => {
            let is_estimated = !has_maximum(order) && is_oriented_by_estimates(goal, order, orientation);
            (!is_estimated).then_some("with these negative constants")
        }
        Step::Path(PathOrder { weights: Some(weights), .. }) => {
            has_negative(weights).then_some("with a negative constant")
        }
        _ => None,
    }
}

/// A maximum of arguments with offsets, which CPF allows to be negative only in an arctic sum.
///
/// The kernel's variables are at least 0 and arctic ones need not be, so each constant is raised to the value at 0.
fn as_arctic(order: &Polynomials, signature: &Signature) -> Option<Matrices> {
    let affine = |symbol, alternatives: &[Vec<Monomial>]| {
        let (mut factors, mut constant) = (vec![vec![None]; signature.arity(symbol)], 0);
        for polynomial in alternatives {
            let (constants, others): (Vec<_>, Vec<_>) =
                polynomial.iter().partition(|(_, factors)| factors.is_empty());
            let offset = constants.iter().try_fold(0i64, |sum, (value, _)| sum.checked_add(*value))?;
            match others[..] {
                [] => {}
                [(1, argument)] if argument.len() == 1 => {
                    factors[argument[0]][0] = factors[argument[0]][0].max(Some(offset));
                }
                _ => return None,
            }
            constant = constant.max(offset);
        }
        Some((symbol, Affine { factors, constant: vec![Some(constant)] }))
    };
    let symbols = order.0.iter().map(|(&symbol, alternatives)| affine(symbol, alternatives));
    Some(Matrices { semiring: Semiring::Arctic, dimension: 1, symbols: symbols.collect::<Option<_>>()? })
}

/// The kernel works out each maximum with 0, where CeTA compares linear bounds. (Hirokawa, Middeldorp, Polynomial
/// Interpretations with Negative Coefficients, 2004.)
fn is_oriented_by_estimates(goal: &Goal, order: &Polynomials, orientation: &Orientation) -> bool {
    let Goal::Pairs(problem) = goal else { return false };
    let rules = chosen(&problem.rules, &orientation.is_usable).map(|rule| (rule, &false));
    problem.pairs.iter().zip(&orientation.is_strict).chain(rules).all(|(rule, &is_strict)| {
        let bounds = estimate(order, &rule.lhs, false).zip(estimate(order, &rule.rhs, true));
        bounds.is_some_and(|(left, right)| {
            let covers = right.iter().all(|(key, value)| left.get(key).unwrap_or(&0) >= value);
            covers && (!is_strict || left[&None] > right[&None])
        })
    })
}

/// `None` if a number overflows.
fn estimate(order: &Polynomials, term: &Term, is_upper: bool) -> Option<Linear> {
    let mut sum = Linear::from([(None, 0)]);
    let Some(symbol) = term.symbol() else {
        sum.insert(term.as_variable(), 1);
        return Some(sum);
    };
    for (coefficient, factors) in order.0.get(&symbol)?.iter().flatten() {
        let part = match factors.first() {
            Some(&index) => estimate(order, &term.arguments()[index], is_upper)?,
            None => Linear::from([(None, 1)]),
        };
        for (key, value) in part {
            let total = sum.entry(key).or_default();
            *total = total.checked_add(value.checked_mul(*coefficient)?)?;
        }
    }
    if is_upper || sum.len() == 1 {
        sum.insert(None, sum[&None].max(0));
    }
    Some(sum)
}

pub(super) fn write(out: &mut Writer, order: &Step, signature: &Signature) {
    out.wrapper("orderingConstraintProof", |out| {
        out.wrapper("redPair", |out| match order {
            Step::Polynomials(order) => polynomials(out, order, signature),
            Step::Matrices(order) => matrices(out, order, signature),
            Step::Path(order) => paths::write(out, order, signature),
        });
    });
}

pub(super) fn write_weights(out: &mut Writer, weights: &Weights, system: &StringSystem) {
    let weight = |letter: Symbol| weights.get(letter.index()).copied().unwrap_or(0).into();
    write_linear(out, system.letters().into_iter().map(|letter| (letter, weight(letter), vec![1])));
}

/// Each symbol comes with its constant, and a factor for each argument.
pub(super) fn write_linear(out: &mut Writer, forms: impl IntoIterator<Item = (Symbol, i128, Vec<i64>)>) {
    out.wrapper("orderingConstraintProof", |out| {
        out.wrapper("redPair", |out| {
            begin_polynomials(out, 1);
            for (symbol, constant, factors) in forms {
                out.element("interpret", |out| {
                    out.symbol(symbol);
                    out.leaf("arity", factors.len());
                    operation(out, "sum", |out| {
                        for (index, &factor) in factors.iter().enumerate() {
                            match factor {
                                0 => {}
                                1 => argument(out, index),
                                _ => operation(out, "product", |out| {
                                    integer(out, factor.into());
                                    argument(out, index);
                                }),
                            }
                        }
                        integer(out, constant);
                    });
                });
            }
        });
    });
}

fn interpret(out: &mut Writer, symbol: Symbol, signature: &Signature, value: impl FnOnce(&mut Writer)) {
    out.element("interpret", |out| {
        out.symbol_with_arity(symbol, signature);
        value(out);
    });
}

fn operation(out: &mut Writer, name: &'static str, operands: impl FnOnce(&mut Writer)) {
    out.wrapper("polynomial", |out| out.element(name, operands));
}

fn argument(out: &mut Writer, index: usize) {
    out.wrapper("polynomial", |out| out.leaf("variable", index + 1));
}

fn coefficient(out: &mut Writer, value: impl FnOnce(&mut Writer)) {
    out.wrapper("polynomial", |out| out.wrapper("coefficient", value));
}

fn integer(out: &mut Writer, value: i128) {
    coefficient(out, |out| out.leaf("integer", value));
}

fn begin_polynomials(out: &mut Writer, degree: usize) {
    out.open("interpretation");
    out.element("type", |out| {
        out.open("polynomial");
        out.element("domain", |out| out.empty("naturals"));
        out.leaf("degree", degree);
    });
}

pub(super) fn polynomials(out: &mut Writer, order: &Polynomials, signature: &Signature) {
    if has_negative(order)
        && let Some(arctic) = as_arctic(order, signature)
    {
        return matrices(out, &arctic, signature);
    }
    if has_maximum(order) {
        return maxima(out, order, signature);
    }
    begin_polynomials(out, monomials(order).map(|(_, factors)| factors.len()).fold(1, usize::max));
    for (&symbol, alternatives) in &order.0 {
        interpret(out, symbol, signature, |out| {
            if alternatives.iter().all(Vec::is_empty) {
                return integer(out, 0);
            }
            operation(out, "sum", |out| {
                for (value, factors) in alternatives.iter().flatten() {
                    operation(out, "product", |out| {
                        integer(out, (*value).into());
                        factors.iter().for_each(|&index| argument(out, index));
                    });
                }
            });
        });
    }
}

fn maxima(out: &mut Writer, order: &Polynomials, signature: &Signature) {
    let monomial = |out: &mut Writer, (value, factors): &Monomial| {
        out.element("product", |out| {
            out.leaf("constant", value);
            factors.iter().for_each(|index| out.leaf("variable", index + 1));
        });
    };
    out.open("maxPoly");
    for (&symbol, alternatives) in &order.0 {
        interpret(out, symbol, signature, |out| {
            match alternatives.len() {
                0 => out.leaf("constant", 0),
                1 => {}
                _ => out.open("max"),
            }
            for polynomial in alternatives {
                out.element("sum", |out| polynomial.iter().for_each(|part| monomial(out, part)));
            }
        });
    }
}

fn matrices(out: &mut Writer, order: &Matrices, signature: &Signature) {
    let size = order.dimension;
    let parts = order.symbols.values().flat_map(|affine| affine.factors.iter().chain([&affine.constant]));
    let is_below_zero = parts.flatten().flatten().any(|&entry| entry < 0);
    out.open("interpretation");
    out.element("type", |out| {
        out.open("matrixInterpretation");
        out.element("domain", |out| {
            if order.semiring == Semiring::Arctic {
                ["arctic", "domain"].into_iter().for_each(|name| out.open(name));
            }
            out.empty(if is_below_zero { "integers" } else { "naturals" });
        });
        out.leaf("dimension", size);
        out.leaf("strictDimension", 1);
    });
    let vector = |out: &mut Writer, entry: &dyn Fn(usize) -> Entry| {
        out.element("vector", |out| {
            for index in 0..size {
                out.wrapper("coefficient", |out| match entry(index) {
                    Some(value) => out.leaf("integer", value),
                    None => out.empty("minusInfinity"),
                });
            }
        });
    };
    let matrix = |out: &mut Writer, entries: &[Entry]| {
        let [across, along] = if out.version == CpfVersion::Two { [1, size] } else { [size, 1] };
        out.open("matrix");
        (0..size).for_each(|line| vector(out, &|index| entries[line * across + index * along]));
    };
    for (&symbol, affine) in &order.symbols {
        interpret(out, symbol, signature, |out| {
            operation(out, "sum", |out| {
                coefficient(out, |out| vector(out, &|index| affine.constant[index]));
                for (index, factor) in affine.factors.iter().enumerate() {
                    operation(out, "product", |out| {
                        coefficient(out, |out| matrix(out, factor));
                        argument(out, index);
                    });
                }
            });
        });
    }
}
