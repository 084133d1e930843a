//! Non-looping sequences. It guesses a family of start terms, and evaluates all of them at once.
//!
//! A guess is the left side of an open call, with a power such as `s^n(0)` for some of its variables. Changes to the
//! parameters, such as `n + m` for `n`, give further guesses.

mod evaluation;
mod lemmas;
mod sorts;

use std::collections::VecDeque;

use evaluation::{Evaluation, Tower};
use foldhash::HashSet;
use nestrel_proof::term::{Substitution, Variable};
use nestrel_proof::{Attempt, Effort, Halt, accepted};
use sorts::Sorts;

use super::focus::Focus;
use crate::trs::explain::cpf;
use crate::trs::kernel::nontermination::Pattern;
use crate::trs::kernel::nontermination::patterns::{self, Reason};
use crate::trs::kernel::nontermination::powers::{Exponent, PARAMETERS};
use crate::trs::search::Scope;

const MAX_GUESSES: usize = 50_000;
const MAX_CHANGES: usize = 4;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Guess {
    call: usize,
    towers: Vec<(Variable, Tower)>,
}

pub(super) fn find(focus: &Focus, scope: Scope, effort: &Effort) -> Attempt<Pattern> {
    let mut evaluation = Evaluation::new(focus, scope, effort);
    let mut waiting: VecDeque<_> =
        first_guesses(focus, &mut evaluation, effort)?.into_iter().map(|guess| (guess, 0)).collect();
    let mut known = HashSet::default();
    while let Some((guess, changes)) = waiting.pop_front() {
        // A second evaluation leaves out the lemmas of all other guesses.
        if accepted(try_guess(focus, &guess, &mut evaluation))?.flatten().is_some()
            && let Some(pattern) =
                accepted(try_guess(focus, &guess, &mut evaluation.without_lemmas()))?.flatten()
            && accepted(patterns::check(focus.problem, &pattern, effort))?.is_some()
            && (scope == Scope::All || cpf::patterns::translate(focus.problem, &pattern).is_some())
        {
            return Ok(Some(pattern));
        }
        if changes < MAX_CHANGES && known.len() < MAX_GUESSES {
            effort.spend(60)?;
            let variants: Vec<_> = match scope {
                Scope::All => guess.variants().collect(),
                Scope::Certifiable => guess.variants_in_one_parameter().collect(),
            };
            waiting.extend(
                variants
                    .into_iter()
                    .filter(|variant| known.insert(variant.clone()))
                    .map(|variant| (variant, changes + 1)),
            );
        }
    }
    Ok(None)
}

/// Each power has a parameter of its own, unless it is for CPF, which has only one.
fn first_guesses(focus: &Focus, evaluation: &mut Evaluation, effort: &Effort) -> Result<Vec<Guess>, Halt> {
    let (sorts, mut guesses, mut known) =
        (Sorts::infer(focus.problem, effort)?, Vec::new(), HashSet::default());
    for (call, part) in focus.calls.iter().enumerate().filter(|(_, part)| known.insert(&part.rule.lhs)) {
        let mut partial = vec![Vec::new()];
        for variable in (0..part.rule.lhs.variable_bound()).map(Variable) {
            let mut longer = Vec::new();
            for (context, base) in sorts.recursions(&part.rule.lhs, variable, effort)? {
                let Some(context) = evaluation.context(context) else { continue };
                for towers in partial.iter().filter(|towers: &&Vec<_>| towers.len() < PARAMETERS) {
                    effort.spend(4)?;
                    let place = if evaluation.scope == Scope::All { 1 + towers.len() } else { 1 };
                    let tower = Tower { context, exponent: Exponent::parameter(place), base: base.clone() };
                    longer.push([&towers[..], &[(variable, tower)]].concat());
                }
            }
            partial
                .extend(longer.into_iter().take(MAX_GUESSES.saturating_sub(guesses.len() + partial.len())));
        }
        guesses.extend(partial.into_iter().skip(1).rev().map(|towers| Guess { call, towers }));
    }
    Ok(guesses)
}

impl Guess {
    /// One parameter becomes 0, or has 1, itself or another parameter added.
    fn variants(&self) -> impl Iterator<Item = Self> {
        let is_used = |place: &usize| self.towers.iter().any(|(_, tower)| tower.exponent.0[*place] > 0);
        let places = (1..=PARAMETERS).filter(is_used);
        let changes = places.clone().flat_map(move |place| {
            [Some(0), None].into_iter().chain(places.clone().map(Some)).map(move |added| (place, added))
        });
        changes.map(|(place, added)| {
            let mut variant = self.clone();
            for (_, Tower { exponent: Exponent(counts), .. }) in &mut variant.towers {
                match added {
                    Some(added) => counts[added] += counts[place],
                    None => counts[place] = 0,
                }
            }
            variant
        })
    }

    /// One power has 1 or the parameter added, or loses the parameter.
    fn variants_in_one_parameter(&self) -> impl Iterator<Item = Self> {
        let changes =
            (0..self.towers.len()).flat_map(|tower| [Some(0), None, Some(1)].map(|added| (tower, added)));
        changes.map(|(tower, added)| {
            let mut variant = self.clone();
            let Exponent(counts) = &mut variant.towers[tower].1.exponent;
            match added {
                Some(place) => counts[place] += 1,
                None => counts[1] = 0,
            }
            variant
        })
    }
}

fn try_guess(focus: &Focus, guess: &Guess, evaluation: &mut Evaluation) -> Attempt<Pattern> {
    let part = &focus.calls[guess.call];
    let filling: Substitution =
        guess.towers.iter().map(|(variable, tower)| (*variable, evaluation.build(tower))).collect();
    let start = filling.apply(&part.rule.lhs);
    let mut run = evaluation.begin(start.clone());
    evaluation.take(
        &mut run,
        start.clone(),
        Vec::new(),
        Reason::Rule(part.index),
        filling.apply(&focus.problem.rules[part.index].normalized().rhs),
    )?;
    loop {
        for (position, subterm) in run.term.positions().filter(|(_, subterm)| subterm.head() == start.head())
        {
            let Some(mut matcher) = Substitution::matching(&part.rule.lhs, subterm) else { continue };
            let Some(next) = next_parameters(guess, &matcher, evaluation) else { continue };
            for (variable, tower) in &guess.towers {
                matcher.bind(
                    *variable,
                    evaluation.powers().instantiate(&evaluation.build(tower), &next, evaluation.effort)?,
                );
            }
            let end =
                run.term.replace(&position, matcher.apply(&part.rule.lhs)).expect("the position exists");
            let (contexts, lemmas) = (evaluation.contexts.clone(), evaluation.lemmas.clone());
            return Ok(Some(Pattern {
                contexts,
                lemmas,
                start,
                moves: run.moves.clone(),
                end,
                position,
                next,
            }));
        }
        if !evaluation.advance(&mut run)? {
            return Ok(None);
        }
    }
}

/// Values of the parameters at which the guess is what the matcher has.
fn next_parameters(
    guess: &Guess,
    matcher: &Substitution,
    evaluation: &Evaluation,
) -> Option<[Exponent; PARAMETERS]> {
    let mut equations = Vec::new();
    for (variable, tower) in &guess.towers {
        let found = evaluation.peel(tower.context, matcher.get(*variable)?);
        (found.base == tower.base).then_some(())?;
        equations.push((tower.exponent.0, found.exponent.0));
    }
    let mut next = [Exponent::default(); PARAMETERS];
    for place in 0..=PARAMETERS {
        let total = |(exponent, found): &([u8; 4], [u8; 4])| {
            found[place].checked_sub(if place == 0 { exponent[0] } else { 0 })
        };
        let totals = equations.iter().map(total).collect::<Option<Vec<_>>>()?;
        let values =
            solve(&equations.iter().map(|(exponent, _)| &exponent[1..]).collect::<Vec<_>>(), &totals, 0)?;
        next.iter_mut().zip(values.into_iter().rev()).for_each(|(exponent, value)| exponent.0[place] = value);
    }
    Some(next)
}

/// Naturals for the columns from this one on, last first, that make each row add up to its total.
fn solve(rows: &[&[u8]], totals: &[u8], column: usize) -> Option<Vec<u8>> {
    if column == PARAMETERS {
        return totals.iter().all(|&total| total == 0).then(Vec::new);
    }
    let most =
        rows.iter().zip(totals).filter_map(|(row, total)| total.checked_div(row[column])).min().unwrap_or(0);
    (0..=most).rev().find_map(|value| {
        let rest: Vec<_> = rows.iter().zip(totals).map(|(row, total)| total - row[column] * value).collect();
        Some([solve(rows, &rest, column + 1)?, vec![value]].concat())
    })
}
