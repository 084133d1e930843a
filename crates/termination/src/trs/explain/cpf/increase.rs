//! Bounded increase, with the derivations of its constraints.

use std::collections::BTreeSet;
use std::rc::Rc;

use nestrel_base::Result;
use nestrel_proof::term::{Rule, Symbol, Term};

use super::writer::Writer;
use super::{Proof, orders, pairs};
use crate::trs::kernel::PairProblem;
use crate::trs::kernel::pairs::increase::calculus::{
    Condition, Constraint, Derivation, Hypothesis, Inference,
};
use crate::trs::kernel::pairs::increase::{Bounds, Increase};
use crate::trs::kernel::pairs::usable::chosen;

/// No symbol of a problem is marked twice.
const BOUND: &str = "<sharp><sharp><name>bound</name></sharp></sharp>";

/// What is claimed of the sides of a pair.
#[derive(Clone, Copy)]
enum Claim {
    Falls,
    DoesNotRise,
    /// The left side is at least this constant.
    IsAbove(Symbol),
}

pub(super) fn write(
    out: &mut Writer,
    problem: &PairProblem,
    step: &Increase,
    bounds: &Bounds,
    proof: &Proof,
) -> Result<()> {
    out.open("generalRedPairProc");
    out.scope(|out| {
        let constant = Symbol(out.names.symbols.len() as u32);
        Rc::make_mut(&mut out.names).symbols.push(BOUND.into());
        let sides = || problem.pairs.iter().flat_map(Rule::sides);
        let used = sides().chain(problem.rules.iter().flat_map(Rule::sides)).flat_map(Term::symbols);
        let form = |symbol| {
            let table =
                if sides().any(|side| side.symbol() == Some(symbol)) { &step.ranks } else { &step.values };
            let entry = |place| table.get(&symbol).map_or(0, |form| form.at(place));
            (symbol, entry(0).into(), (1..=problem.signature.arity(symbol)).map(entry).collect())
        };
        let forms = BTreeSet::from_iter(used).into_iter().map(form);
        orders::write_linear(out, forms.chain([(constant, bounds.bound.into(), Vec::new())]));
        out.rules("strict", chosen(&problem.pairs, &bounds.is_strict));
        out.rules("bound", chosen(&problem.pairs, &bounds.is_bounded));
        out.open("condRedPairProof");
        out.symbol(constant);
        out.leaf("before", 0);
        out.leaf("after", 1);
        out.open("conditions");
        for (index, pair) in problem.pairs.iter().enumerate() {
            let decrease = if bounds.is_strict[index] { Claim::Falls } else { Claim::DoesNotRise };
            for claim in
                [decrease].into_iter().chain(bounds.is_bounded[index].then_some(Claim::IsAbove(constant)))
            {
                bounds.derivations[index]
                    .iter()
                    .for_each(|derivation| claim.succession(out, pair, derivation));
            }
        }
    });
    // A subgoal without a strict pair has no proof.
    let mut subproofs = proof.subproofs.iter();
    let lists = [&bounds.is_strict, &bounds.is_bounded];
    lists[..1 + usize::from(lists[0] != lists[1])].iter().try_for_each(|goes| {
        let is_open = problem.pairs.iter().zip(*goes).any(|(pair, goes)| !goes && !pair.is_weak);
        out.scope(|out| pairs::write(out, is_open.then(|| subproofs.next()).flatten()))
    })
}

fn relation(out: &mut Writer, left: &Term, relation: &str, right: &Term) {
    out.element("conditionalConstraint", |out| {
        out.open("constraint");
        out.term(left);
        out.empty(relation);
        out.term(right);
    });
}

fn condition(out: &mut Writer, [term, value]: &Condition) {
    relation(out, term, "rewrite", value);
}

impl Claim {
    fn of(self, out: &mut Writer, [lhs, rhs]: &[Term; 2]) {
        match self {
            Self::Falls => relation(out, lhs, "strict", rhs),
            Self::DoesNotRise => relation(out, lhs, "nonStrict", rhs),
            Self::IsAbove(constant) => relation(out, lhs, "nonStrict", &Term::apply(constant, [])),
        }
    }

    fn hypothesis(self, out: &mut Writer, hypothesis: &Hypothesis) {
        out.element("conditionalConstraint", |out| {
            for &variable in &hypothesis.variables {
                out.open("all");
                out.variable(variable);
                out.open("conditionalConstraint");
            }
            out.open("implication");
            hypothesis.conditions.iter().for_each(|each| condition(out, each));
            self.of(out, &hypothesis.claim);
        });
    }

    fn constraint(self, out: &mut Writer, constraint: &Constraint) {
        out.element("conditionalConstraint", |out| {
            out.open("implication");
            constraint.conditions.iter().for_each(|each| condition(out, each));
            constraint.hypotheses.iter().for_each(|each| self.hypothesis(out, each));
            constraint.assumed.iter().chain([&constraint.claim]).for_each(|sides| self.of(out, sides));
        });
    }

    fn succession(self, out: &mut Writer, pair: &Rule, derivation: &Derivation) {
        let Inference::Succession(next) = &derivation.inference else { return };
        out.element("condition", |out| {
            self.constraint(out, &derivation.constraint);
            out.spelled_rules("dpSequence", [pair, next]);
            self.proof(out, &derivation.premises[0]);
        });
    }

    fn premise(self, out: &mut Writer, premise: &Derivation) {
        self.constraint(out, &premise.constraint);
        self.proof(out, premise);
    }

    fn proof(self, out: &mut Writer, Derivation { constraint, inference, premises }: &Derivation) {
        let about = |out: &mut Writer, name, place: usize| {
            out.open(name);
            condition(out, &constraint.conditions[place]);
        };
        out.element("conditionalConstraintProof", |out| {
            match inference {
                Inference::Succession(_) => unreachable!("only a derivation's root is one"),
                Inference::Final => {
                    out.open("deleteCondition");
                    self.constraint(
                        out,
                        &Constraint { conditions: Vec::new(), hypotheses: Vec::new(), ..constraint.clone() },
                    );
                    out.element("conditionalConstraintProof", |out| out.empty("final"));
                }
                Inference::Clash(place) => about(out, "differentConstructor", *place),
                Inference::Decompose(place) => about(out, "sameConstructor", *place),
                Inference::Substitute(variable, image) => {
                    out.open("variableEquation");
                    out.variable(*variable);
                    out.term(image);
                }
                Inference::Name(argument, variable) => {
                    about(out, "funargIntoVar", 0);
                    out.leaf("position", argument + 1);
                    out.variable(*variable);
                }
                Inference::Apply(place, substitution) => {
                    out.open("simplifyCondition");
                    self.hypothesis(out, &constraint.hypotheses[*place]);
                    out.substitution(substitution);
                }
                Inference::Induct { conjuncts, cases } => {
                    about(out, "induction", 0);
                    out.element("conjuncts", |out| {
                        constraint.conditions[1..=*conjuncts].iter().for_each(|each| condition(out, each));
                        constraint.hypotheses.iter().for_each(|each| self.hypothesis(out, each));
                    });
                    out.open("ruleConstraintProofs");
                    for (case, premise) in cases.iter().zip(premises) {
                        out.element("ruleConstraintProof", |out| {
                            out.rule(&case.rule);
                            out.element("subtermVarEntries", |out| {
                                for call in &case.calls {
                                    out.element("subtermVarEntry", |out| {
                                        out.term(call);
                                        case.variables.iter().for_each(|&variable| out.variable(variable));
                                    });
                                }
                            });
                            self.premise(out, premise);
                        });
                    }
                    return;
                }
            }
            premises.iter().for_each(|premise| self.premise(out, premise));
        });
    }
}
