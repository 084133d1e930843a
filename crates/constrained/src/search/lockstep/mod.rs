//! Finding a lockstep. Sampled runs tell who moves and suggest the relations, of which the inductive parts are kept. A
//! pair that no sample has met is added when Z3 cannot rule it out.

mod alignment;
mod candidates;
mod conditions;
mod gaps;
mod machine;
mod product;
mod runs;

use alignment::Policy;
use machine::{Cuts, Machine};
use nestrel_proof::{Attempt, Effort, accepted};
use product::Product;
use runs::Run;

use super::formulas::Attempted;
use super::houdini::{Clause, Houdini};
use super::lemmas::facts::Guesser;
use super::support::Support;
use super::{Proposal, Technique, formulas, horn, on_equations};
use crate::kernel::Step;
use crate::kernel::induction::Equation;
use crate::kernel::lockstep::execution::{Claim, Obligation, obligations};
use crate::kernel::lockstep::positions::redex;
use crate::kernel::lockstep::{self, Action, Lockstep};
use crate::kernel::smt::Smt;
use crate::terms::{Expr, Symbol};

/// How often pairs are added that no sample has met.
const MAX_REFINEMENTS: usize = 10;
const MAX_PARTNERS: usize = 2;
const FIRST_BUDGET: u64 = 15_000_000;

/// What the relations may state. Each of the first three has all that the ones before have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vocabulary {
    Linear,
    Ranges,
    Cases,
    /// Linear facts from the samples, and whatever Spacer adds to them.
    Horn,
}

/// What decides who moves.
#[derive(Clone, Copy)]
enum Alignment {
    /// The sides simply keep step.
    None,
    /// The values that they compute, with this worth for equal counters.
    Values(u32),
    Nesting,
    Patient,
}

pub(super) fn techniques() -> Vec<Technique> {
    // Where both sides must end, lemmas come first: they say more to a reader.
    let table = [
        ("linear", Vocabulary::Linear, [0.023, 0.006]),
        ("ranges", Vocabulary::Ranges, [0.043, 0.013]),
        ("cases", Vocabulary::Cases, [0.063, 0.025]),
        ("horn", Vocabulary::Horn, [0.12, 0.05]),
    ];
    let techniques = table.into_iter().flat_map(|(name, vocabulary, weights)| {
        let search = move |goal: &Equation, effort: &Effort| prove(goal, vocabulary, effort);
        on_equations(format!("lockstep-{name}"), FIRST_BUDGET, weights, search)
    });
    techniques.collect()
}

fn prove(goal: &Equation, vocabulary: Vocabulary, effort: &Effort) -> Attempt<Proposal> {
    let is_retry = effort.remaining() > FIRST_BUDGET;
    let (cuts, signature) = (Cuts::of(goal, effort)?, &*goal.system.signature);
    let has_arrays =
        signature.symbols.iter().flat_map(|symbol| &symbol.arguments).any(|sort| sort.cell().is_some());
    if (cuts.symbols.is_empty() && vocabulary > Vocabulary::Linear)
        || (vocabulary == Vocabulary::Ranges && !has_arrays)
    {
        return Ok(None);
    }
    let mut machine = Machine::new(goal, &cuts, effort);
    let runs =
        if cuts.symbols.is_empty() { Some(Vec::new()) } else { runs::collect(goal, &mut machine, effort)? };
    let Some(runs) = runs else { return Ok(None) };
    let guesser = Guesser {
        goal,
        system: &goal.system,
        starts_right: false,
        has_cases: vocabulary == Vocabulary::Cases,
        has_ranges: matches!(vocabulary, Vocabulary::Ranges | Vocabulary::Cases),
        is_relational: true,
        has_polynomials: false,
        effort,
    };
    let (mut attempted, mut tried) =
        (Attempted::new(&goal.system, is_retry || runs.is_empty(), effort), Vec::new());
    let mut attempts = vec![Alignment::Values(0), Alignment::Values(3), Alignment::None, Alignment::Nesting];
    if runs.iter().filter(|run| run.counts).all(|run| run.states[0].len() == run.states[1].len()) {
        attempts[..3].rotate_right(1);
    } else if cuts.symbols.len() == 2 && vocabulary >= Vocabulary::Cases {
        attempts.push(Alignment::Patient);
    }
    let partners = partners(&runs, &cuts).into_iter().map(Some).chain([None]);
    for (partner, alignment) in
        partners.flat_map(|partner| attempts.iter().map(move |&alignment| (partner, alignment)))
    {
        let policy = match alignment {
            Alignment::None => Policy::default(),
            Alignment::Values(counter_worth) => alignment::policy(&runs, counter_worth, effort)?,
            Alignment::Nesting => alignment::by_nesting(&runs, effort)?,
            Alignment::Patient => alignment::patient(&runs, effort)?,
        };
        let mut product = Product::new(goal, &cuts, &policy, partner, effort);
        if accepted(runs.iter().try_for_each(|run| product.sample(run, &mut machine)))?.is_none() {
            continue;
        }
        let outline =
            Vec::from_iter(product.step.pairs.iter().map(|pair| (pair.positions.clone(), pair.action)));
        if !tried.contains(&outline) {
            tried.push(outline);
            if let Some(found) =
                accepted(relate(&mut product, &cuts, vocabulary, &guesser, &mut attempted.smt))?.flatten()
            {
                return Ok(Some(found));
            }
        }
    }
    attempted.or_retry(None)
}

/// The last loops of a side that never recurs, if the other does. The rest of a loop is a call like any other.
fn partners(runs: &[Run], cuts: &Cuts) -> Vec<Symbol> {
    let positions =
        |side: usize| runs.iter().flat_map(move |run| &run.states[side]).map(|state| &state.position);
    let recurs = [0, 1].map(|side| positions(side).any(|position| cuts.recurs_at(position)));
    let mut loops = Vec::new();
    for side in (0..2).filter(|&side| !recurs[side] && recurs[1 - side]) {
        for (symbol, _) in positions(side).filter_map(redex) {
            loops.extend((!loops.contains(&symbol)).then_some(symbol));
        }
    }
    loops.into_iter().rev().take(MAX_PARTNERS).collect()
}

fn clauses(obligations: &[Obligation]) -> Vec<Clause<'_>> {
    obligations.iter().map(|case| Clause { facts: &case.path.facts, conclusion: &case.conclusion }).collect()
}

/// Looks for relations that make the product a proof.
fn relate(
    product: &mut Product,
    cuts: &Cuts,
    vocabulary: Vocabulary,
    guesser: &Guesser,
    smt: &mut Smt,
) -> Attempt<Proposal> {
    let (goal, effort, inputs) = (guesser.goal, guesser.effort, &guesser.goal.equation.variables());
    // What is left of the guesses at each pair that has had any, and for the results of each pair of calls.
    let (mut of_pairs, mut of_calls) = (Vec::<Option<Vec<Expr>>>::new(), Vec::new());
    for _ in 0..MAX_REFINEMENTS {
        product.cut();
        let step = &with_repetition(goal, product.step.clone());
        of_pairs.resize(step.pairs.len(), None);
        of_calls.resize(step.calls.len(), None);
        let candidates =
            of_pairs.drain(..).chain(of_calls.drain(..)).enumerate().map(|(number, known)| match known {
                Some(known) => Ok(known),
                None if !is_stated(step, number) => Ok(Vec::new()),
                None => candidates::guess(guesser, step, number, &product.samples(number)),
            });
        let (candidates, cases) =
            (candidates.collect::<Result<_, _>>()?, obligations(goal, step, &cuts.heads, effort)?);
        let mut houdini = Houdini { clauses: clauses(&cases), inputs, candidates };
        if vocabulary == Vocabulary::Horn {
            houdini.weaken(smt)?;
            // Only a huge input may get to a pair that is not listed, and then there is no solution that rules it out.
            let is_vital = |index: usize| !matches!(cases[index].claim, Claim::Unlisted(_) | Claim::Traces);
            let is_solved =
                horn::strengthen(&mut houdini, &|index| cases[index].claim != Claim::Traces, goal, effort)?;
            if !is_solved && !horn::strengthen(&mut houdini, &is_vital, goal, effort)? {
                return Ok(None);
            }
        }
        // If all guesses together fall short, no fewer will do.
        for (case, &clause) in cases.iter().zip(&houdini.clauses) {
            if case.claim == Claim::Equality && !houdini.shows(clause, smt)? {
                return Ok(None);
            }
        }
        let may_fail = |index: usize| matches!(cases[index].claim, Claim::Unlisted(_) | Claim::Traces);
        let support = houdini.support(&may_fail, smt)?;
        let Some(Support { needed, failed }) = support else { return Ok(None) };
        if failed.iter().all(|&index| cases[index].claim == Claim::Traces) {
            let mut step = step.clone();
            for source in failed.into_iter().filter_map(|index| cases[index].path.source) {
                step.pairs[source].may_repeat = false;
            }
            return formulas::choose(&mut houdini, needed, smt, effort, |formulas, effort| {
                let step = with_relations(step.clone(), formulas);
                lockstep::check(goal, &step, effort)
                    .map(|(transitions, _)| (Step::Lockstep(step), transitions))
            });
        }
        let kept = houdini.candidates.into_iter().enumerate();
        of_pairs = kept.map(|(number, kept)| is_stated(step, number).then_some(kept)).collect();
        of_calls = of_pairs.split_off(step.pairs.len());
        for case in failed.into_iter().map(|index| &cases[index]) {
            if let Claim::Unlisted(positions) = &case.claim {
                product.follow(case.path.last(), positions.clone())?;
            }
        }
    }
    Ok(None)
}

fn is_stated(step: &Lockstep, number: usize) -> bool {
    step.pairs.get(number).is_none_or(|pair| pair.relation.is_some())
}

/// Lets the sides pass each pair for ever at which they may both move. It is yet to be seen that they have shown the same.
fn with_repetition(goal: &Equation, mut step: Lockstep) -> Lockstep {
    for (index, pair) in step.pairs.iter_mut().enumerate().filter(|_| goal.may_diverge) {
        let is_alone = matches!(pair.action, Action::Move(moves) if moves.rounds.contains(&0));
        pair.may_repeat = pair.relation.is_some() && !(is_alone && pair.next.contains(&index));
    }
    step
}

fn with_relations(mut step: Lockstep, formulas: Vec<Expr>) -> Lockstep {
    let relations = step.pairs.iter_mut().map(|pair| pair.relation.as_mut());
    for (relation, formula) in
        relations.chain(step.calls.iter_mut().map(|call| Some(&mut call.relation))).zip(formulas)
    {
        relation.into_iter().for_each(|relation| relation.clone_from(&formula));
    }
    step
}
