//! From a pattern with powers to a derivation in CPF's [calculus].
//!
//! That has one parameter `k`, and a lemma in it takes at least one round, so our parameter `n` becomes `k + 1`. A
//! *tower* `C^(an)(u)`, where `u` has no power, becomes `C^a(z)` for a variable `z` that is pumped by `C^a` and closed
//! with `u`. Patterns with several parameters, with a power below another context's, or with a lemma in the proof of a
//! lemma have no translation.

mod calculus;

use std::iter::Peekable;
use std::slice::Iter;

use calculus::{Derived, Side, image, restricted, union};
use nestrel_proof::term::{Substitution, Term, Variable};

use super::writer::Writer;
use crate::trs::ProblemData;
use crate::trs::kernel::nontermination::Pattern;
use crate::trs::kernel::nontermination::patterns::{Lemma, Move, Reason};
use crate::trs::kernel::nontermination::powers::{Exponent, Powers};

/// The derivation is as deep as a few times the moves, and each of its levels holds terms.
const MAX_MOVES: usize = 100;
const MAX_SIZE: usize = 2000;

/// A pattern rule whose right side holds a later member of its left side.
pub(crate) struct NonLoop {
    rule: Derived,
    /// What the right side is pumped and closed with, besides the substitutions of the left.
    further: [Substitution; 2],
    /// Member `k` leads to member `factor * k + offset`.
    factor: usize,
    offset: usize,
    position: Vec<usize>,
}

/// `context^(slope * n + constant)(base)`.
struct Tower {
    slope: usize,
    constant: usize,
    base: Term,
}

struct Translation<'a> {
    problem: &'a ProblemData,
    pattern: &'a Pattern,
    powers: Powers<'a>,
    /// The place of the one parameter in an exponent.
    place: usize,
    /// Of the variables that stand for towers.
    pumping: Substitution,
    closing: Substitution,
    next_variable: u32,
}

type Moves<'a> = Peekable<Iter<'a, Move>>;

pub(crate) fn translate(problem: &ProblemData, pattern: &Pattern) -> Option<NonLoop> {
    let powers = Powers { signature: &problem.signature, contexts: &pattern.contexts };
    let moves = pattern.lemmas.iter().flat_map(|lemma| &lemma.moves).chain(&pattern.moves);
    let sides = pattern.lemmas.iter().flat_map(|lemma| &lemma.sides).chain([&pattern.start, &pattern.end]);
    let terms = moves.clone().map(|step| &step.term).chain(sides);
    if moves.count() > MAX_MOVES || terms.clone().chain(&pattern.contexts).any(|term| term.size() > MAX_SIZE)
    {
        return None;
    }
    let (_, place) = pattern.start.subterms().find_map(|term| powers.power(term))?;
    let next_variable = terms.chain(problem.terms()).map(Term::variable_bound).max()?;
    let (pumping, closing) = Default::default();
    Translation { problem, pattern, powers, place, pumping, closing, next_variable }.run()
}

impl NonLoop {
    pub(super) fn write(&self, out: &mut Writer) {
        out.open("nonLoop");
        self.rule.write(out);
        self.further.iter().for_each(|substitution| out.substitution(substitution));
        out.leaf("natural", self.factor);
        out.leaf("natural", self.offset);
        out.positions("positionInTerm", &self.position);
    }
}

impl Translation<'_> {
    fn run(&mut self) -> Option<NonLoop> {
        let mut moves = self.pattern.moves.iter().peekable();
        let first = moves.next()?;
        let start = self.skeleton(&first.term)?;
        let mut derived = self.first_step(&start, first)?;
        derived = derived.pump(self.pumping.clone())?.close(self.closing.clone());
        while let Some(step) = moves.next() {
            let is_current = self.skeleton(&step.term)? == derived.right().base;
            (is_current && self.below_powers(step).is_none()).then_some(())?;
            derived = match step.by {
                Reason::Rule(rule) => derived.rewrite(None, &step.position, &self.problem.rules[rule])?,
                Reason::Lemma(lemma, value) if value == Exponent::parameter(self.place) => {
                    let redex = step.term.at(&step.position)?;
                    let leap = self.leap(&self.pattern.lemmas[lemma], redex, &mut moves)?;
                    let leap = self.settle(leap)?;
                    self.settle(derived)?.narrow(leap, &step.position)?
                }
                _ => return None,
            };
        }
        self.conclude(derived)
    }

    /// A plain rule from a term, by a step at its root.
    fn first_step(&self, term: &Term, step: &Move) -> Option<Derived> {
        let (Reason::Rule(rule), []) = (step.by, &step.position[..]) else { return None };
        let rule = &self.problem.rules[rule];
        Some(Derived::original(rule)?.instantiate(Substitution::matching(&rule.lhs, term)?))
    }

    fn fresh(&mut self) -> Variable {
        self.next_variable += 1;
        Variable(self.next_variable - 1)
    }

    fn wrapped(&self, context: usize, count: usize, mut term: Term) -> Option<Term> {
        for _ in 0..count {
            term = Some(self.powers.layer(context, 0, term)).filter(|term| term.size() <= MAX_SIZE)?;
        }
        Some(term)
    }

    /// Takes off all layers of a context. `None` if that leaves a power, or one has another parameter.
    fn tower(&self, context: usize, place: usize, term: &Term) -> Option<Tower> {
        let mut tower = Tower { slope: 0, constant: 0, base: term.clone() };
        while let Some((layer, below)) = self.powers.peel(context, &tower.base) {
            match layer {
                0 => tower.constant += 1,
                _ if layer == place => tower.slope += 1,
                _ => return None,
            }
            tower.base = below;
        }
        (!self.has_power(&tower.base)).then_some(tower)
    }

    fn has_power(&self, term: &Term) -> bool {
        term.subterms().any(|part| self.powers.power(part).is_some())
    }

    /// The variable that stands for towers of this context, slope and base.
    fn variable(&mut self, context: usize, slope: usize, base: &Term) -> Option<Term> {
        let pumped = |x| self.wrapped(context, slope, Term::variable(x));
        let is_same =
            |&(x, term): &(Variable, &Term)| term == base && self.pumping.get(x) == pumped(x).as_ref();
        if let Some((known, _)) = self.closing.bindings().find(is_same) {
            return Some(Term::variable(known));
        }
        let new = self.fresh();
        self.pumping.bind(new, self.wrapped(context, slope, Term::variable(new))?);
        self.closing.bind(new, base.clone());
        Some(Term::variable(new))
    }

    /// The base of the pattern term for a term with powers.
    fn skeleton(&mut self, term: &Term) -> Option<Term> {
        let Some(symbol) = term.symbol() else { return Some(term.clone()) };
        let Some((context, _)) = self.powers.power(term) else {
            let arguments = term.arguments().iter().map(|argument| self.skeleton(argument));
            return Some(Term::apply(symbol, arguments.collect::<Option<Vec<_>>>()?));
        };
        let Tower { slope, constant, base } = self.tower(context, self.place, term)?;
        let variable = self.variable(context, slope, &base)?;
        self.wrapped(context, slope + constant, variable)
    }

    /// If the step is below a power, its position below the last one.
    fn below_powers<'m>(&self, step: &'m Move) -> Option<&'m [usize]> {
        let is_power = |&length: &usize| {
            step.term.at(&step.position[..length]).is_some_and(|term| self.powers.power(term).is_some())
        };
        Some(&step.position[1 + (0..step.position.len()).rfind(is_power)?..])
    }

    /// A lemma's side for one round, with its variables renamed. `pumping` learns what each further round adds to them.
    fn one_round(&self, term: &Term, offset: u32, pumping: &mut Substitution) -> Option<Term> {
        let Some(symbol) = term.symbol() else { return Some(term.shifted(offset)) };
        let Some((context, _)) = self.powers.power(term) else {
            let arguments = term.arguments().iter().map(|argument| self.one_round(argument, offset, pumping));
            return Some(Term::apply(symbol, arguments.collect::<Option<Vec<_>>>()?));
        };
        let Tower { slope, constant, base } = self.tower(context, 1, term)?;
        let base = base.shifted(offset);
        if let Some(variable) = base.as_variable() {
            pumping.bind(variable, self.wrapped(context, slope, base.clone())?);
        }
        self.wrapped(context, slope + constant, base)
    }

    /// The pattern rule of a lemma for a redex. It takes along the moves that follow below the lemma's own power.
    fn leap(&mut self, lemma: &Lemma, redex: &Term, moves: &mut Moves) -> Option<Derived> {
        let (offset, mut pumpings) = (self.next_variable, [Substitution::default(), Substitution::default()]);
        self.next_variable += lemma.sides[0].variable_bound();
        let start = self.one_round(&lemma.sides[0], offset, &mut pumpings[0])?;
        self.one_round(&lemma.sides[1], offset, &mut pumpings[1])?;
        let [first, further @ .., Move { by: Reason::Hypothesis, position, .. }] = &lemma.moves[..] else {
            return None;
        };
        let mut derived = self.first_step(&start, first)?;
        for step in further {
            let Reason::Rule(rule) = step.by else { return None };
            derived = derived.rewrite(None, &step.position, &self.problem.rules[rule])?;
        }
        let mut values = Vec::new();
        self.bind(&lemma.sides[0], redex, offset, &mut values)?;
        if position.is_empty() {
            derived = derived.repeat(pumpings)?;
        } else {
            let ([left, _], hole) = (pumpings, self.fresh());
            derived = derived.repeat_below(left.clone(), position, hole)?;
            // No pumping commutes with the closing of the hole, so other towers have to wait until the hole is gone.
            let is_ready = |(x, value): &(Variable, Term)| left.get(*x).is_some() || !self.has_power(value);
            let ready;
            (ready, values) = values.into_iter().partition(is_ready);
            derived =
                ready.into_iter().try_fold(derived, |derived, (x, value)| self.fill(derived, x, &value))?;
            derived = self.rewrite_hole(derived, hole, moves)?;
            let content = image(&derived.right().closing, hole);
            if let Some(variable) = content.as_variable().filter(|x| values.iter().any(|(y, _)| x == y)) {
                let images = Substitution::from_iter([(hole, content)]);
                let pumping = Substitution::from_iter([(
                    variable,
                    images.apply(&image(&derived.right().pumping, hole)),
                )]);
                derived = derived.restate(Side::Right, images, [&pumping, &Substitution::default()])?;
            }
        }
        values.into_iter().try_fold(derived, |derived, (x, value)| self.fill(derived, x, &value))
    }

    /// Finds what the renamed variables of a lemma's left side stand for in its redex.
    fn bind(&self, side: &Term, redex: &Term, offset: u32, values: &mut Vec<(Variable, Term)>) -> Option<()> {
        if let Some(Variable(index)) = side.as_variable() {
            let is_new = values.iter().all(|(known, _)| known.0 != index + offset);
            return is_new.then(|| values.push((Variable(index + offset), redex.clone())));
        }
        side.arguments()
            .iter()
            .zip(redex.arguments())
            .try_for_each(|(side, redex)| self.bind(side, redex, offset, values))
    }

    fn rewrite_hole(&self, mut derived: Derived, hole: Variable, moves: &mut Moves) -> Option<Derived> {
        while let Some(step) = moves.next_if(|step| self.below_powers(step).is_some()) {
            let (Reason::Rule(rule), end) = (step.by, self.below_powers(step)?) else { return None };
            let (rule, content) = (&self.problem.rules[rule], image(&derived.right().closing, hole));
            // Layers of the power's own context have moved out of it, and are still in the hole.
            let fits = |(position, redex): &(Vec<usize>, &Term)| {
                position.ends_with(end) && Substitution::matching(&rule.lhs, redex).is_some()
            };
            let (position, _) = content.positions().find(fits)?;
            derived = derived.rewrite(Some(hole), &position, rule)?;
        }
        Some(derived)
    }

    /// The context by which a substitution pumps a variable, and how many layers of it.
    fn pumped(&self, pumping: &Substitution, variable: Variable) -> Option<(usize, usize)> {
        let term = pumping.get(variable)?;
        (0..self.powers.contexts.len()).find_map(|context| {
            let tower = self.tower(context, 0, term)?;
            (tower.constant > 0 && tower.base.as_variable() == Some(variable))
                .then_some((context, tower.constant))
        })
    }

    /// Makes a variable of a lemma stand for a term with powers.
    fn fill(&mut self, derived: Derived, variable: Variable, value: &Term) -> Option<Derived> {
        let only = |term| Substitution::from_iter([(variable, term)]);
        let Some((context, _)) = derived.sides.iter().find_map(|side| self.pumped(&side.pumping, variable))
        else {
            let base = self.skeleton(value)?;
            // What is pumped already may not be brought into the base, so each tower comes under a new name.
            let towers: Vec<_> = base.variables().filter(|&x| self.closing.get(x).is_some()).collect();
            let renaming: Substitution =
                towers.into_iter().map(|x| (x, Term::variable(self.fresh()))).collect();
            let [pumping, closing] = [&self.pumping, &self.closing].map(|all| renamed(all, &renaming));
            return Some(derived.instantiate(only(renaming.apply(&base))).pump(pumping)?.close(closing));
        };
        let Tower { slope, constant, base } = self.tower(context, self.place, value)?;
        let derived = derived.pump(only(self.wrapped(context, slope, Term::variable(variable))?))?;
        Some(derived.close(only(self.wrapped(context, slope + constant, base)?)))
    }

    /// States both sides with the variables of the towers.
    fn settle(&mut self, mut derived: Derived) -> Option<Derived> {
        let mut images = [Substitution::default(), Substitution::default()];
        for (side, images) in derived.sides.iter().zip(&mut images) {
            for variable in side.base.variables() {
                let Some(closed) = side.closing.get(variable) else { continue };
                if self.closing.get(variable).is_some() {
                    continue;
                }
                let image = match self.pumped(&side.pumping, variable) {
                    None => closed.clone(),
                    Some((context, slope)) => {
                        let Tower { constant, base, .. } = self.tower(context, 0, closed)?;
                        let tower = self.variable(context, slope, &base)?;
                        self.wrapped(context, constant, tower)?
                    }
                };
                images.bind(variable, image);
            }
        }
        for (side, images) in [Side::Left, Side::Right].into_iter().zip(images) {
            derived = derived.restate(side, images, [&self.pumping, &self.closing])?;
        }
        Some(derived)
    }

    /// Renames the towers on the right, so that the later member has the variables of the left side.
    fn conclude(&mut self, derived: Derived) -> Option<NonLoop> {
        let Exponent(next) = self.pattern.next[self.place - 1];
        let factor = usize::from(next[self.place]);
        let offset = (factor + usize::from(next[0])).checked_sub(1).filter(|_| factor > 0)?;
        let (start, position) = (derived.sides[0].base.clone(), self.pattern.position.clone());
        let is_in_start = |variable| start.variables().any(|x| x == variable);
        let own = [&self.pumping, &self.closing].map(|all| restricted(all, is_in_start));
        let member = (0..offset).try_fold(start.clone(), |term, _| {
            Some(own[0].apply(&term)).filter(|term| term.size() <= MAX_SIZE)
        })?;
        let towers: Vec<_> = self.closing.bindings().map(|(variable, _)| variable).collect();
        let apart: Substitution = towers.into_iter().map(|x| (x, Term::variable(self.fresh()))).collect();
        let [pumping, closing] = [&self.pumping, &self.closing].map(|all| renamed(all, &apart));
        let derived = derived.restate(Side::Left, Substitution::default(), own.each_ref())?;
        let present = restricted(&apart, |x| derived.right().base.variables().any(|y| x == y));
        let derived = derived.restate(Side::Right, present, [&pumping, &closing])?;
        let matcher = Substitution::matching(derived.right().base.at(&position)?, &member)?;
        let back = restricted(&matcher, |x| closing.get(x).is_some());
        let further = [&pumping, &closing].map(|all| restricted(all, |x| back.get(x).is_none()));
        let faster = own[0].bindings().map(|(x, _)| {
            let (context, slope) = self.pumped(&own[0], x)?;
            Some((x, self.wrapped(context, slope * factor, Term::variable(x))?))
        });
        let pumping = union(&faster.collect::<Option<_>>()?, &further[0]);
        let rule = derived.restate(Side::Right, back, [&pumping, &union(&own[1], &further[1])])?;
        (rule.right().base.at(&position) == Some(&member)).then_some(NonLoop {
            rule,
            further,
            factor,
            offset,
            position,
        })
    }
}

/// The bindings of the variables that are renamed, under their new names.
fn renamed(substitution: &Substitution, renaming: &Substitution) -> Substitution {
    let binding = |(variable, term)| Some((renaming.get(variable)?.as_variable()?, renaming.apply(term)));
    substitution.bindings().filter_map(binding).collect()
}
