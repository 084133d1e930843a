//! A guard as a few conjunctions of linear constraints, in whatever of it is not linear.

use nestrel_proof::Halt;
use num_traits::Signed;

use crate::kernel::smt::{Answer, Smt, weight_equation};
use crate::search::models::Model;
use crate::terms::{Expr, Op, Polynomial, Signature, Sort};

const MAX_CUBES: usize = 12;

/// A polynomial that is at least 0, or with the flag is 0.
pub(super) type Constraint = (Polynomial, bool);

/// One of them holds wherever the guard does. `terms` are of interest too.
pub(super) fn cubes(
    guard: &Expr,
    terms: &[Expr],
    signature: &Signature,
    smt: &mut Smt,
) -> Result<Vec<Vec<Constraint>>, Halt> {
    let mut formulas: Vec<_> = guard
        .conjuncts()
        .into_iter()
        .filter(|conjunct| !conjunct.has_call() && !has_quantifier(conjunct))
        .collect();
    let parts: Vec<_> = Expr::distinct_subterms(formulas.iter().chain(terms)).cloned().collect();
    formulas.extend(parts.iter().flat_map(|part| known_of(part, signature)));
    let (plain, branching): (Vec<_>, Vec<_>) =
        formulas.into_iter().partition(|formula| !is_branching(formula));
    let base: Vec<_> = plain.iter().filter_map(constraint).collect();
    // The implications are lemmas by cases, which are many and seldom matter here.
    let few: Vec<_> = branching.iter().filter(|formula| formula.op() != Some(Op::Implies)).cloned().collect();
    for wanted in [&branching[..], &few].into_iter().filter(|wanted| (1..=MAX_CUBES).contains(&wanted.len()))
    {
        let found = smt.scoped(|smt| {
            smt.assume(&[&plain[..], wanted].concat())?;
            let mut cubes = Vec::new();
            while cubes.len() <= MAX_CUBES {
                match smt.decide(&[])? {
                    Answer::Unsatisfiable => return Ok(Some(cubes)),
                    Answer::Unknown => break,
                    Answer::Satisfiable => {
                        let literals = implicant(wanted, smt)?;
                        cubes.push(
                            base.iter().cloned().chain(literals.iter().filter_map(constraint)).collect(),
                        );
                        smt.assume(&[Expr::all(literals).negated()])?;
                    }
                }
            }
            Ok(None)
        })?;
        if let Some(cubes) = found {
            return Ok(cubes);
        }
    }
    Ok(vec![base])
}

fn has_quantifier(formula: &Expr) -> bool {
    formula.subterms().any(|part| matches!(part.op(), Some(Op::Forall(_))))
}

fn is_branching(formula: &Expr) -> bool {
    match (formula.op(), formula.arguments()) {
        (Some(Op::Not), [only]) => {
            let is_about_a_cell = only.arguments().iter().any(|side| side.op() == Some(Op::Select));
            (only.as_difference().is_some() && !is_about_a_cell)
                || matches!(only.op(), Some(Op::And | Op::Or | Op::Implies))
        }
        (op, _) => matches!(op, Some(Op::Or | Op::Implies)),
    }
}

pub(super) fn constraint(literal: &Expr) -> Option<Constraint> {
    literal
        .as_difference()
        .map(|difference| (difference, true))
        .or_else(|| Some((literal.as_inequality()?.tightened(), false)))
}

/// Comparisons that hold in the last model, and imply the formulas.
pub(super) fn implicant(formulas: &[Expr], smt: &mut Smt) -> Result<Vec<Expr>, Halt> {
    let (mut literals, mut waiting) =
        (Vec::new(), formulas.iter().rev().map(|formula| (formula.clone(), true)).collect::<Vec<_>>());
    while let Some((formula, wanted)) = waiting.pop() {
        match (formula.op(), formula.arguments()) {
            (Some(Op::Not), [only]) => waiting.push((only.clone(), !wanted)),
            (Some(Op::Implies), [premise, conclusion]) => {
                waiting.push((Expr::any([premise.negated(), conclusion.clone()]), wanted))
            }
            (Some(op @ (Op::And | Op::Or)), parts) if (op == Op::And) == wanted => {
                waiting.extend(parts.iter().rev().map(|part| (part.clone(), wanted)))
            }
            (Some(Op::And | Op::Or), parts) => {
                for part in parts {
                    if smt.holds(part)? == wanted {
                        waiting.push((part.clone(), wanted));
                        break;
                    }
                }
            }
            (Some(Op::Equal), [first, second]) if !wanted && *first.sort() == Sort::Int => {
                let less = first.with(Op::Less, second);
                literals.push(if smt.holds(&less)? { less } else { second.with(Op::Less, first) });
            }
            _ => literals.push(if wanted { formula } else { formula.negated() }),
        }
    }
    Ok(literals)
}

/// What a linear solver should know of a term that it takes as a variable.
fn known_of(term: &Expr, signature: &Signature) -> Vec<Expr> {
    let zero = Expr::integer(0);
    match (term.op(), term.arguments()) {
        (Some(Op::Size), _) => vec![zero.at_most(term)],
        (Some(Op::Weight), [only]) => {
            let wholes = std::iter::successors(Some(only), |field| {
                field.arguments().first().filter(|_| matches!(field.op(), Some(Op::Field(..))))
            });
            let equations: Vec<_> =
                wholes.filter_map(|whole| Some(weight_equation(whole, signature)?.1)).collect();
            let weights = Expr::distinct_subterms(equations.iter().chain([term]))
                .filter(|part| part.op() == Some(Op::Weight));
            weights.map(|weight| zero.at_most(weight)).chain(equations.iter().cloned()).collect()
        }
        (Some(op @ (Op::Div | Op::Mod | Op::OpenDiv | Op::OpenMod)), [number, divisor]) => {
            let is_open = op.closed().is_some();
            let pair = if is_open { [Op::OpenDiv, Op::OpenMod] } else { [Op::Div, Op::Mod] };
            let [quotient, rest] = pair.map(|op| number.with(op, divisor));
            let Some(size) = divisor.as_integer().map(|value| Expr::integer(value.abs())) else {
                let shrinks =
                    Expr::all([zero.at_most(&quotient), quotient.with(Op::Add, &quotient).at_most(number)]);
                let bound = match op == pair[1] {
                    true => Expr::any([
                        divisor.at_most(&zero),
                        Expr::all([zero.with(Op::Less, divisor), rest.with(Op::Less, divisor)]),
                    ]),
                    false => {
                        Expr::any([divisor.at_most(&Expr::integer(1)), number.with(Op::Less, &zero), shrinks])
                    }
                };
                let is_unknown = Expr::all([Expr::truth(is_open), divisor.equals(&zero)]);
                return vec![Expr::any([is_unknown, zero.at_most(&rest)]), bound];
            };
            let whole = divisor.with(Op::Multiply, &quotient).with(Op::Add, &rest);
            if size == zero {
                Vec::new()
            } else {
                vec![zero.at_most(&rest), rest.with(Op::Less, &size), number.equals(&whole)]
            }
        }
        (Some(Op::Ite), [test, first, second]) if *term.sort() == Sort::Int => {
            vec![Expr::any([
                Expr::all([test.clone(), term.equals(first)]),
                Expr::all([test.negated(), term.equals(second)]),
            ])]
        }
        (Some(Op::Multiply), [.., first, second]) if first == second => {
            let square = first.with(Op::Multiply, first);
            // The lines through the squares of 0 and 1, of 1 and 2, and their mirror images.
            let line = |(slope, height)| {
                Expr::integer(slope).with(Op::Multiply, first).plus(height).at_most(&square)
            };
            [(1, 0), (-1, 0), (3, -2), (-3, -2)].map(line).into()
        }
        _ => Vec::new(),
    }
}
