//! Proving steps from text, and goals as text.

use std::sync::Arc;

use nestrel_proof::term::{Rule, Signature};
use nestrel_proof::{Conclusion, Engine, Halt};

use crate::ptrs::Probabilistic;
use crate::ptrs::kernel::calls::transform::Transformation;
use crate::ptrs::kernel::calls::{self, AnnotatedPair};
use crate::ptrs::kernel::interpretation::{Interpretation, Monomial};
use crate::ptrs::kernel::{Goal, RandomRule, Step, rules};
use crate::trs::kernel::orders::{self, Polynomials};
use crate::trs::kernel::{Goal as Plain, pairs};
use crate::trs::testing::{effort, symbol};

/// The steps are divided by `/`. Each applies to the first goal left, and `skip` passes over that one.
pub(super) fn goals(problem: &str, steps: &str) -> Result<Vec<Goal>, Halt> {
    let mut goals = vec![Probabilistic::root(&Arc::new(super::problem_data(problem)))?];
    for text in ["entry"].into_iter().chain(steps.split_terminator('/').map(str::trim)) {
        let goal = goals.remove(0);
        if text != "skip" {
            let Conclusion::Reduced(new) =
                Probabilistic::apply(&goal, &step(&goal, text), &effort())?.conclusion
            else {
                panic!("`{text}` refutes");
            };
            goals = new;
        }
    }
    Ok(goals)
}

pub(super) fn run(problem: &str, steps: &str) -> Result<String, Halt> {
    let goals = goals(problem, steps)?;
    Ok(if goals.is_empty() { "proved".into() } else { join(goals.iter().map(show), " & ") })
}

fn step(goal: &Goal, text: &str) -> Step {
    let signature = match goal {
        Goal::Rules(system) => &system.signature,
        Goal::Calls(problem) => &problem.system.signature,
        _ => return Step::Entry,
    };
    let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
    let numbers: Vec<usize> = rest.split(' ').filter_map(|word| word.parse().ok()).collect();
    let transform = |transformation| calls::Step::Transform(numbers[0], transformation).into();
    match name {
        "idle" => rules::Step::DropIdleBranches.into(),
        "innermost" => rules::Step::Innermost.into(),
        "opaque" => rules::Step::Opacity.into(),
        "remove" => rules::Step::Interpretation(interpretation(signature, rest)).into(),
        "weaken" => rules::Step::Plain(numbers.iter().copied().collect()).into(),
        "calls" => rules::Step::Calls.into(),
        "confine" => rules::Step::Confinement.into(),
        "sizes" => calls::Step::Sizes(interpretation(signature, rest)).into(),
        "trim" => calls::Step::TrimmedGraph.into(),
        "refine" => match step(goal, rest) {
            Step::Calls(calls::Step::Transform(adp, transformation)) => {
                calls::Step::Refine(adp, transformation).into()
            }
            _ => panic!("`{rest}` is no transformation"),
        },
        "graph" => calls::Step::Graph.into(),
        "measure" => calls::Step::Interpretation(interpretation(signature, rest)).into(),
        "types" => calls::Step::Types(numbers.iter().map(|&weight| weight as u64).collect()).into(),
        "plain" => calls::Step::Plain.into(),
        "usable" => calls::Step::Pairs(pairs::Step::UsableRules.into()).into(),
        "subterm" => {
            calls::Step::Pairs(pairs::Step::Subterm([(symbol(signature, rest), 0)].into()).into()).into()
        }
        "order" => {
            let plain = |(coefficient, factors): &Monomial| {
                (*coefficient as i64, factors.iter().map(|factor| factor.0).collect())
            };
            let symbols = interpretation(signature, rest).symbols;
            let symbols =
                symbols.iter().map(|(&f, components)| (f, vec![components[0].iter().map(plain).collect()]));
            calls::Step::Pairs(orders::Step::Polynomials(Polynomials(symbols.collect())).into()).into()
        }
        "instantiate" => transform(Transformation::Instantiation),
        "forward" => transform(Transformation::ForwardInstantiation),
        "overlap" => transform(Transformation::Overlap((numbers[1], numbers[2]))),
        "rewrite" => transform(Transformation::Rewriting((numbers[1], numbers[2]), numbers[3..].to_vec())),
        _ => panic!("`{name}` is no step"),
    }
}

/// From `f: 2*x*y + x', 1; a: 0, 1`, in which commas divide the components and primes choose one of an argument.
/// Any other symbol sums its arguments, and `g: none` is not listed.
fn interpretation(signature: &Signature, text: &str) -> Interpretation {
    let monomial = |text: &str| {
        let (numbers, names): (Vec<_>, Vec<_>) =
            text.split('*').map(str::trim).partition(|word| word.starts_with(char::is_numeric));
        let factor = |name: &&str| ("xyz".find(&name[..1]).unwrap(), name.len() - 1);
        (numbers.first().map_or(1, |number| number.parse().unwrap()), names.iter().map(factor).collect())
    };
    let dimension = text.split(';').next().unwrap().split(',').count();
    let sum = |f, component| (0..signature.arity(f)).map(|index| (1, vec![(index, component)])).collect();
    let sums = signature.symbols().map(|f| (f, (0..dimension).map(|component| sum(f, component)).collect()));
    let mut interpretation = Interpretation { dimension, symbols: sums.collect() };
    for (name, value) in text.split(';').filter_map(|entry| entry.split_once(": ")) {
        let f = symbol(signature, name.trim());
        interpretation.symbols.remove(&f);
        if value != "none" {
            let components = value.split(',').map(|component| component.split('+').map(monomial).collect());
            interpretation.symbols.insert(f, components.collect());
        }
    }
    interpretation
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

/// `~` stands before an annotated pair that does not count, and `-` for a branch without calls.
fn show(goal: &Goal) -> String {
    let strategy = |is_innermost| if is_innermost { "innermost" } else { "full" };
    let plain = |signature: &Signature, rules: &[Rule]| {
        join(rules.iter().map(|rule| signature.show_rule(rule)), "; ")
    };
    match goal {
        Goal::Rules(system) => {
            let rule = |RandomRule { lhs, branches }: &RandomRule| {
                let branches =
                    branches.iter().map(|(chance, rhs)| format!("{chance} {}", system.signature.show(rhs)));
                format!("{} -> {}", system.signature.show(lhs), join(branches, " | "))
            };
            let basic = if system.is_basic { " basic" } else { "" };
            format!(
                "{}{basic}: {}",
                strategy(system.is_innermost()),
                join(system.rules.iter().map(rule), "; ")
            )
        }
        Goal::Calls(problem) => {
            let signature = &problem.system.signature;
            let adp = |AnnotatedPair { lhs, branches, counts, .. }: &AnnotatedPair| {
                let branches = branches.iter().map(|(_, calls)| match calls.len() {
                    0 => "-".into(),
                    _ => join(calls.iter().map(|call| signature.show(call)), " "),
                });
                format!(
                    "{}{} -> {}",
                    if *counts { "" } else { "~" },
                    signature.show(lhs),
                    join(branches, " | ")
                )
            };
            let shape = if problem.is_nested { "nested" } else { "flat" };
            format!("{shape}: {}", join(problem.adps.iter().map(adp), "; "))
        }
        Goal::Plain(Plain::Terms(system)) => {
            format!("plain {}: {}", strategy(system.is_innermost()), plain(&system.signature, &system.rules))
        }
        Goal::Plain(Plain::Pairs(problem)) => {
            let minimal = if problem.is_minimal { " minimal" } else { "" };
            let [pairs, rules] =
                [&problem.pairs[..], &problem.rules[..]].map(|all| plain(&problem.signature, all));
            format!("pairs {}{minimal}: {pairs} over {rules}", strategy(problem.is_innermost))
        }
        _ => unreachable!("no step gives such a goal"),
    }
}
