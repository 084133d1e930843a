//! Lemmas on demand, for a call that is stuck on a power.
//!
//! The call is generalised, to `plus(s^n(x), y)` for example, and evaluated at `n + 1` until it holds itself at `n`.
//! What has grown around it and around its variables by then grows in the same way `n` times.

use nestrel_proof::term::{Substitution, Term, Variable};
use nestrel_proof::{Attempt, Halt};

use super::evaluation::{Evaluation, Tower, primitive_root};
use crate::trs::kernel::nontermination::patterns::{Lemma, Reason};
use crate::trs::kernel::nontermination::powers::{Exponent, PARAMETERS};
use crate::trs::search::Scope;

const MAX_NESTING: usize = 2;
const MAX_LEMMA_MOVES: usize = 8;

/// Many steps at once.
pub(super) struct Leap {
    /// The call, with the powers that the lemma uses up on top.
    pub(super) redex: Term,
    pub(super) by: Reason,
    pub(super) result: Term,
}

/// For each argument that drives the induction, its context and how many layers each round uses up.
type Drive = Vec<Option<(usize, u8)>>;

fn times(count: u8, place: usize) -> Exponent {
    Exponent(Exponent::parameter(place).0.map(|unit| unit * count))
}

impl Evaluation<'_> {
    pub(super) fn accelerate(&mut self, call: &Term) -> Attempt<Leap> {
        self.effort.spend(call.size())?;
        let towers: Vec<_> = call.arguments().iter().map(|argument| self.tower(argument)).collect();
        for place in 1..=PARAMETERS {
            for (drive, keeps_others) in
                drives(&towers, place).iter().flat_map(|drive| [(drive, false), (drive, true)])
            {
                let Some(lemma) = self.lemma(self.generalise(call, drive, keeps_others), drive)? else {
                    continue;
                };
                let instance =
                    |side| self.powers().instantiate(side, &[Exponent::parameter(place)], self.effort);
                let [lhs, rhs] = self.lemmas[lemma].sides.each_ref().map(instance);
                if let Some(redex) = self.arrange(call, drive, place)
                    && let Some(matcher) = Substitution::matching(&lhs?, &redex)
                {
                    return Ok(Some(Leap {
                        redex,
                        by: Reason::Lemma(lemma, Exponent::parameter(place)),
                        result: matcher.apply(&rhs?),
                    }));
                }
            }
        }
        Ok(None)
    }

    /// The term as a tower of the context of its first power.
    fn tower(&self, term: &Term) -> Option<Tower> {
        let (context, _) = term.subterms().find_map(|subterm| self.powers().power(subterm))?;
        Some(self.peel(context, term))
    }

    fn has_power(&self, term: &Term) -> bool {
        term.subterms().any(|subterm| self.powers().power(subterm).is_some())
    }

    fn generalise(&self, call: &Term, drive: &Drive, keeps_others: bool) -> Term {
        let arguments = call.arguments().iter().zip(drive).zip(0..).map(|((argument, drive), index)| {
            let variable = Term::variable(Variable(index));
            match *drive {
                Some((context, count)) => self.powers().raise(context, times(count, 1), variable),
                None if keeps_others && argument.is_ground() && !self.has_power(argument) => argument.clone(),
                None => variable,
            }
        });
        Term::apply(call.symbol().expect("a call has a root"), arguments)
    }

    fn arrange(&self, call: &Term, drive: &Drive, place: usize) -> Option<Term> {
        let argument = |(argument, drive): (&Term, &Option<(usize, u8)>)| {
            let Some((context, count)) = *drive else { return Some(argument.clone()) };
            let mut rest = self.peel(context, argument);
            rest.exponent.0[place] = rest.exponent.0[place].checked_sub(count)?;
            Some(self.powers().raise(context, times(count, place), self.build(&rest)))
        };
        Some(Term::apply(
            call.symbol()?,
            call.arguments().iter().zip(drive).map(argument).collect::<Option<Vec<_>>>()?,
        ))
    }

    fn lemma(&mut self, lhs: Term, drive: &Drive) -> Attempt<usize> {
        self.effort.spend(2 * lhs.size())?;
        if self.nesting < MAX_NESTING && !self.attempts.contains_key(&lhs) {
            self.attempts.insert(lhs.clone(), None);
            self.nesting += 1;
            let lemma = self.prove(&lhs, drive);
            self.nesting -= 1;
            if let Some(lemma) = lemma? {
                self.attempts.insert(lhs.clone(), Some(self.lemmas.len()));
                self.lemmas.push(lemma);
            }
        }
        Ok(self.attempts.get(&lhs).copied().flatten())
    }

    fn prove(&mut self, lhs: &Term, drive: &Drive) -> Attempt<Lemma> {
        let successor = self.powers().instantiate(lhs, &[Exponent([1, 1, 0, 0])], self.effort)?;
        let mut run = self.begin(self.powers().normal_form(&successor, self.effort)?);
        while run.moves.len() < MAX_LEMMA_MOVES && self.advance(&mut run)? {
            let term = run.term.clone();
            for (position, call) in term.positions().filter(|(_, call)| call.head() == lhs.head()) {
                let Some(redex) = self.arrange(call, drive, 1) else { continue };
                let Some(matcher) = Substitution::matching(lhs, &redex) else { continue };
                let Some(rhs) = self.extrapolate(lhs, drive, &matcher, &term, &position)? else { continue };
                // In CPF, a context or the arguments may grow, but not both.
                let has_grown = |call: &Term| call.head() == lhs.head() && self.has_power(call);
                if self.scope == Scope::Certifiable && !position.is_empty() && rhs.subterms().any(has_grown) {
                    return Ok(None);
                }
                let arranged = term.replace(&position, redex).expect("the position exists");
                self.take(&mut run, arranged, position, Reason::Hypothesis, matcher.apply(&rhs))?;
                let wanted = self.powers().instantiate(&rhs, &[Exponent([1, 1, 0, 0])], self.effort)?;
                let holds = self.powers().normal_form(&wanted, self.effort)? == run.term;
                return Ok(holds.then(|| Lemma { sides: [lhs.clone(), rhs], moves: run.moves }));
            }
        }
        Ok(None)
    }

    /// The result of `n` rounds, if one round gives `term`, with the instance of `lhs` at the position.
    fn extrapolate(
        &mut self,
        lhs: &Term,
        drive: &Drive,
        matcher: &Substitution,
        term: &Term,
        position: &[usize],
    ) -> Result<Option<Term>, Halt> {
        self.effort.spend(4 * term.size())?;
        let mut arguments = Vec::new();
        for ((argument, drive), variable) in lhs.arguments().iter().zip(drive).zip((0..).map(Variable)) {
            let grown = match matcher.get(variable) {
                Some(image) => self.repeat(image, variable, Term::variable(variable)),
                None => drive.is_none().then(|| argument.clone()),
            };
            let Some(grown) = grown else { return Ok(None) };
            arguments.push(grown);
        }
        let hole = Variable(arguments.len() as u32);
        let around = term.replace(position, Term::variable(hole)).expect("the position exists");
        Ok(self.repeat(&around, hole, Term::apply(lhs.symbol().expect("a call has a root"), arguments)))
    }

    /// `growth^n(base)`, where the holes of `growth` are a variable and it has no other.
    fn repeat(&mut self, growth: &Term, hole: Variable, base: Term) -> Option<Term> {
        if growth.is_ground() || growth.variables().any(|variable| variable != hole) || self.has_power(growth)
        {
            return None;
        }
        if growth.symbol().is_none() {
            return Some(base);
        }
        let (root, count) = primitive_root(&growth.map_variables(&mut |_| Some(Term::variable(Variable(0)))));
        let context = self.context(root)?;
        Some(self.powers().raise(context, times(count, 1), base))
    }
}

/// All arguments that have the parameter, or one of them; by one layer in each round, or by all that they have.
fn drives(towers: &[Option<Tower>], place: usize) -> Vec<Drive> {
    let count = |index: usize| towers[index].as_ref().map_or(0, |tower| tower.exponent.0[place]);
    let driving: Vec<_> = (0..towers.len()).filter(|&index| count(index) > 0).collect();
    let mut drives = Vec::new();
    for chosen in [&driving[..]].into_iter().filter(|all| all.len() > 1).chain(driving.chunks(1)) {
        for most in [1, 2, u8::MAX] {
            let part = |index: usize| {
                Some((towers[index].as_ref()?.context, count(index).min(most)))
                    .filter(|_| chosen.contains(&index))
            };
            let drive: Drive = (0..towers.len()).map(part).collect();
            if !drives.contains(&drive) {
                drives.push(drive);
            }
        }
    }
    drives
}
