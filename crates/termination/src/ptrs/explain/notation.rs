//! Rules, annotated pairs and interpretations as formulas.

use nestrel_proof::Page;
use nestrel_proof::term::{Signature, Term};
use num_rational::BigRational;

use crate::ptrs::kernel::RandomRule;
use crate::ptrs::kernel::calls::AnnotatedPair;
use crate::ptrs::kernel::interpretation::{Interpretation, Monomial};
use crate::ptrs::kernel::walks::Move;

fn distribution<T>(
    signature: &Signature,
    lhs: &Term,
    branches: &[(BigRational, T)],
    show: impl Fn(&T) -> String,
) -> String {
    let shown = branches.iter().map(|(chance, result)| match branches.len() {
        1 => show(result),
        _ => format!("{chance} : {}", show(result)),
    });
    format!("{} -> {}", signature.show(lhs), shown.collect::<Vec<_>>().join(" || "))
}

pub(super) fn rule(signature: &Signature, rule: &RandomRule) -> String {
    distribution(signature, &rule.lhs, &rule.branches, |rhs| signature.show(rhs))
}

pub(super) fn adp(signature: &Signature, adp: &AnnotatedPair) -> String {
    let shown = distribution(signature, &adp.lhs, &adp.branches, |calls| {
        format!("{{{}}}", calls.iter().map(|call| signature.show(call)).collect::<Vec<_>>().join(", "))
    });
    if adp.is_tail { format!("{shown}    [tail call]") } else { shown }
}

/// As argument numbers from 1.
pub(super) fn position(position: &[usize]) -> String {
    let numbers: Vec<_> = position.iter().map(|index| (index + 1).to_string()).collect();
    if numbers.is_empty() { "the root".into() } else { numbers.join(".") }
}

pub(super) fn step(step: &Move) -> String {
    format!("rule {} at {}", step.rule + 1, position(&step.position))
}

pub(super) fn interpretation(signature: &Signature, interpretation: &Interpretation, page: &mut Page) {
    let is_scalar = interpretation.dimension == 1;
    let monomial = |(coefficient, factors): &Monomial| {
        let number = (*coefficient != 1 || factors.is_empty()).then(|| coefficient.to_string());
        let factors = factors.iter().map(|(argument, component)| match is_scalar {
            true => format!("x{}", argument + 1),
            false => format!("x{}[{}]", argument + 1, component + 1),
        });
        number.into_iter().chain(factors).collect::<Vec<_>>().join("*")
    };
    let polynomial = |monomials: &Vec<Monomial>| {
        let (constants, others): (Vec<_>, Vec<_>) =
            monomials.iter().partition(|(_, factors)| factors.is_empty());
        let parts: Vec<_> = others.into_iter().chain(constants).map(monomial).collect();
        if parts.is_empty() { "0".into() } else { parts.join(" + ") }
    };
    let lines = interpretation.symbols.iter().map(|(&symbol, components)| {
        let arguments: Vec<_> = (1..=signature.arity(symbol)).map(|index| format!("x{index}")).collect();
        let arguments =
            if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        let value = components.iter().map(polynomial).collect::<Vec<String>>().join(", ");
        format!(
            "{}{arguments} = {}",
            signature.name(symbol),
            if is_scalar { value } else { format!("({value})") }
        )
    });
    let introduction = match is_scalar {
        true => "The symbols are interpreted over the naturals:",
        false => {
            "The symbols are interpreted over vectors of naturals. A value falls if its first component does and no other rises:"
        }
    };
    page.lines(introduction, lines);
}
