//! CPF's calculus of pattern rules. (Emmes, Enger, Giesl, Proving Non-Looping Non-Termination Automatically, 2012.)
//!
//! A pattern term `t σ^k μ` has a term for each `k`, and a pattern rule says that each of its left side rewrites to that
//! of its right side. An inference gives `None` unless its side conditions hold.

use nestrel_proof::term::{Rule, Substitution, Term, Variable};

use crate::trs::explain::cpf::writer::Writer;

#[derive(Clone)]
pub(super) struct PatternTerm {
    pub(super) base: Term,
    pub(super) pumping: Substitution,
    pub(super) closing: Substitution,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

/// A pattern rule with its derivation.
pub(super) struct Derived {
    pub(super) sides: [PatternTerm; 2],
    premises: Vec<Derived>,
    by: Inference,
}

enum Inference {
    Original(Rule),
    Pumping([Substitution; 2]),
    PumpingContext(Substitution, Vec<usize>, Variable),
    /// `irrelevant` or `simplification`.
    Equivalence(Side, &'static str, [Substitution; 2]),
    Narrowing(Vec<usize>),
    /// Of the `base`, the `pumping` or the `closing`.
    Instantiation(&'static str, Substitution),
    /// One step in the base, or in what a variable is closed with.
    Rewriting {
        from: Term,
        position: Vec<usize>,
        rule: Rule,
        to: Term,
        closed: Option<Variable>,
    },
}

pub(super) fn image(substitution: &Substitution, variable: Variable) -> Term {
    substitution.apply(&Term::variable(variable))
}

/// The bindings of both, and those of the second where they disagree.
pub(super) fn union(first: &Substitution, second: &Substitution) -> Substitution {
    first.bindings().chain(second.bindings()).map(|(variable, term)| (variable, term.clone())).collect()
}

pub(super) fn restricted(substitution: &Substitution, keeps: impl Fn(Variable) -> bool) -> Substitution {
    let kept = substitution.bindings().filter(|&(variable, _)| keeps(variable));
    kept.map(|(variable, term)| (variable, term.clone())).collect()
}

fn mapped(substitution: &Substitution, by: &Substitution) -> Substitution {
    substitution.bindings().map(|(variable, term)| (variable, by.apply(term))).collect()
}

fn composed(first: &Substitution, second: &Substitution) -> Substitution {
    union(second, &mapped(first, second))
}

fn commute(first: &Substitution, second: &Substitution) -> bool {
    let [one, other] = [composed(first, second), composed(second, first)];
    one.bindings().all(|(variable, term)| *term == image(&other, variable))
}

impl PatternTerm {
    fn plain(base: Term) -> Self {
        Self { base, pumping: Substitution::default(), closing: Substitution::default() }
    }
}

impl Derived {
    pub(super) fn original(rule: &Rule) -> Option<Self> {
        let sides = rule.sides().map(|side| PatternTerm::plain(side.clone()));
        (!rule.is_weak && rule.is_proper()).then(|| Self {
            sides,
            premises: Vec::new(),
            by: Inference::Original(rule.clone()),
        })
    }

    pub(super) fn right(&self) -> &PatternTerm {
        &self.sides[1]
    }

    fn infer(self, by: Inference, change: impl FnOnce(&mut [PatternTerm; 2])) -> Self {
        let mut sides = self.sides.clone();
        change(&mut sides);
        Self { sides, premises: vec![self], by }
    }

    /// The substitution must have no variable that is pumped or closed.
    pub(super) fn instantiate(self, by: Substitution) -> Self {
        self.infer(Inference::Instantiation("base", by.clone()), |sides| {
            for PatternTerm { base, pumping, closing } in sides {
                (*base, *pumping, *closing) = (by.apply(base), mapped(pumping, &by), mapped(closing, &by));
            }
        })
    }

    pub(super) fn pump(self, by: Substitution) -> Option<Self> {
        let commutes = |side: &PatternTerm| commute(&by, &side.pumping) && commute(&by, &side.closing);
        self.sides.iter().all(commutes).then(|| {
            self.infer(Inference::Instantiation("pumping", by.clone()), |sides| {
                sides.iter_mut().for_each(|side| side.pumping = composed(&side.pumping, &by));
            })
        })
    }

    pub(super) fn close(self, by: Substitution) -> Self {
        self.infer(Inference::Instantiation("closing", by.clone()), |sides| {
            sides.iter_mut().for_each(|side| side.closing = composed(&side.closing, &by));
        })
    }

    /// Repeats a plain rule whose left side is taken apart by one substitution while the other builds up its right side.
    pub(super) fn repeat(self, [left, right]: [Substitution; 2]) -> Option<Self> {
        let fits =
            right.apply(&self.sides[0].base) == left.apply(&self.sides[1].base) && commute(&left, &right);
        let by = Inference::Pumping([left.clone(), right.clone()]);
        fits.then(|| self.infer(by, |sides| (sides[0].pumping, sides[1].pumping) = (left, right)))
    }

    /// Repeats a plain rule whose right side has the next redex at a position. A new variable stands for that.
    pub(super) fn repeat_below(self, left: Substitution, position: &[usize], hole: Variable) -> Option<Self> {
        let redex = self.right().base.at(position)?.clone();
        let base = self.right().base.replace(position, Term::variable(hole))?;
        let by = Inference::PumpingContext(left.clone(), position.into(), hole);
        (left.apply(&redex) == self.sides[0].base).then(|| {
            let pumping = union(&left, &Substitution::from_iter([(hole, base.clone())]));
            let right = PatternTerm { base, pumping, closing: Substitution::from_iter([(hole, redex)]) };
            self.infer(by, |sides| (sides[0].pumping, sides[1]) = (left, right))
        })
    }

    /// Takes a step in the right side's base, or in what it closes a variable with.
    pub(super) fn rewrite(self, closed: Option<Variable>, position: &[usize], rule: &Rule) -> Option<Self> {
        let from =
            closed.map_or(self.right().base.clone(), |variable| image(&self.right().closing, variable));
        let matcher = Substitution::matching(&rule.lhs, from.at(position)?).filter(|_| !rule.is_weak)?;
        let to = from.replace(position, matcher.apply(&rule.rhs))?;
        let by = Inference::Rewriting {
            from,
            position: position.into(),
            rule: rule.clone(),
            to: to.clone(),
            closed,
        };
        Some(self.infer(by, |[_, right]| match closed {
            Some(variable) => right.closing.bind(variable, to),
            None => right.base = to,
        }))
    }

    /// The four sides must be pumped and closed alike.
    pub(super) fn narrow(self, other: Self, position: &[usize]) -> Option<Self> {
        let base = &self.right().base;
        let base = base
            .replace(position, other.right().base.clone())
            .filter(|_| base.at(position) == Some(&other.sides[0].base))?;
        let mut narrowed = self.infer(Inference::Narrowing(position.into()), |[_, right]| right.base = base);
        narrowed.premises.push(other);
        Some(narrowed)
    }

    /// Restates a side with new substitutions. The images replace variables that the new ones do not bind, and on all
    /// other variables of the base old and new must agree.
    pub(super) fn restate(self, side: Side, images: Substitution, new: [&Substitution; 2]) -> Option<Self> {
        let old = &self.sides[side as usize];
        let [pumping, closing] = [(&old.pumping, new[0]), (&old.closing, new[1])]
            .map(|(old, new)| union(new, &restricted(old, |variable| images.get(variable).is_some())));
        let agrees = |x| {
            [(&old.pumping, &pumping), (&old.closing, &closing)]
                .iter()
                .all(|(a, b)| image(a, x) == image(b, x))
        };
        let closes_alike = images.bindings().all(|(x, term)| image(&closing, x) == new[1].apply(term));
        if !(old.base.variables().all(agrees) && closes_alike && commute(&images, &pumping)) {
            return None;
        }
        let replace = |derived: Self, [pumping, closing]: [Substitution; 2]| {
            let by = Inference::Equivalence(side, "irrelevant", [pumping.clone(), closing.clone()]);
            derived.infer(by, |sides| {
                (sides[side as usize].pumping, sides[side as usize].closing) = (pumping, closing)
            })
        };
        let derived = replace(self, [pumping, closing]);
        if images.bindings().next().is_none() {
            return Some(derived);
        }
        let by = Inference::Equivalence(side, "simplification", [images.clone(), new[1].clone()]);
        let simplified = derived.infer(by, |sides| {
            let PatternTerm { base, closing, .. } = &mut sides[side as usize];
            (*base, *closing) = (images.apply(base), new[1].clone());
        });
        Some(replace(simplified, new.map(Substitution::clone)))
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.element("patternRule", |out| {
            for PatternTerm { base, pumping, closing } in &self.sides {
                out.element("patternTerm", |out| {
                    out.term(base);
                    out.substitution(pumping);
                    out.substitution(closing);
                });
            }
            out.open(self.by.name());
            self.premises.iter().for_each(|premise| premise.write(out));
            self.by.write_arguments(out);
        });
    }
}

impl Inference {
    fn name(&self) -> &'static str {
        match self {
            Self::Original(_) => "originalRule",
            Self::Pumping(_) => "initialPumping",
            Self::PumpingContext(..) => "initialPumpingContext",
            Self::Equivalence(..) => "equivalence",
            Self::Narrowing(_) => "narrowing",
            Self::Instantiation(..) => "instantiation",
            Self::Rewriting { .. } => "rewriting",
        }
    }

    fn write_arguments(&self, out: &mut Writer) {
        match self {
            Self::Original(rule) => {
                out.rule(rule);
                out.leaf("isPair", false);
            }
            Self::Pumping(both) => both.iter().for_each(|substitution| out.substitution(substitution)),
            Self::PumpingContext(pumping, position, hole) => {
                out.substitution(pumping);
                out.positions("positionInTerm", position);
                out.variable(*hole);
            }
            Self::Equivalence(side, kind, both) => {
                out.empty(if *side == Side::Left { "left" } else { "right" });
                ["patternEquivalence", kind].into_iter().for_each(|name| out.open(name));
                both.iter().for_each(|substitution| out.substitution(substitution));
            }
            Self::Narrowing(position) => out.positions("positionInTerm", position),
            Self::Instantiation(part, substitution) => {
                out.substitution(substitution);
                out.empty(part);
            }
            Self::Rewriting { from, position, rule, to, closed } => {
                out.element("rewriteSequence", |out| {
                    out.element("startTerm", |out| out.term(from));
                    out.rewrite_step(position, rule, to);
                });
                match closed {
                    Some(variable) => out.element("closing", |out| out.variable(*variable)),
                    None => out.empty("base"),
                }
            }
        }
    }
}
