//! Recurrent pairs among the first unfoldings: one that takes a context off a variable, and one that ends that.

use nestrel_proof::term::{Rule, Term, Variable, unify};
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::focus::Focus;
use super::unfolding::{self, Derived};
use crate::trs::kernel::nontermination::recurrent_pairs::{RecurrentPair, Sequence, check, floors};

const MAX_UNFOLDINGS: usize = 300;
const MAX_SIZE: usize = 80;
/// The most constants that are tried as the base, and the greatest height of the first tower at the start.
const MAX_BASES: usize = 3;
const MAX_FIRST: usize = 3;

/// How an unfolding may be the descent.
struct Descent {
    /// Of the two towers.
    places: [Vec<usize>; 2],
    context: Term,
    top: usize,
}

/// The least context of which a term with one variable is a tower, and its height.
fn as_tower(term: &Term) -> Option<(Term, usize)> {
    let variable = term.variables().next().filter(|&first| term.variables().all(|other| other == first))?;
    let hole = Term::variable(Variable(0));
    let whole = term.map_variables(&mut |found| (found == variable).then(|| hole.clone()));
    let mut contexts =
        Vec::from_iter(whole.subterms().filter(|part| part.symbol().is_some() && !part.is_ground()));
    contexts.sort_by_key(|context| context.size());
    contexts
        .into_iter()
        .find_map(|context| Some((context.clone(), floors(context, &whole).position(|it| it == hole)?)))
}

fn descents(Rule { lhs, rhs, .. }: &Rule, effort: &Effort) -> Result<Vec<Descent>, Halt> {
    let mut found = Vec::new();
    for (second, high) in lhs.positions().skip(1) {
        effort.spend(high.size() * high.depth())?;
        let Some(((context, top), low)) = as_tower(high).zip(rhs.at(&second)) else { continue };
        if !floors(&context, high).skip(1).any(|floor| floor == *low) {
            continue;
        }
        for (first, variable) in
            lhs.positions().filter(|(place, it)| it.symbol().is_none() && !place.starts_with(&second))
        {
            if rhs.at(&first).is_some_and(|raised| floors(&context, raised).any(|floor| floor == *variable)) {
                found.push(Descent { places: [first, second.clone()], context: context.clone(), top });
            }
        }
    }
    Ok(found)
}

/// A term with the two towers' variables that all four sides fit, apart from their towers.
fn common_frame(rules: [&Rule; 2], places: &[Vec<usize>; 2], filler: &Term) -> Option<Term> {
    let apart = rules[1].map_sides(|side| side.shifted(rules[0].variable_bound()));
    let blank =
        |side: &Term| places.iter().try_fold(side.clone(), |side, place| side.replace(place, filler.clone()));
    let sides = rules[0].sides().into_iter().chain(apart.sides()).map(blank).collect::<Option<Vec<_>>>()?;
    // Any symbol serves to unify several terms at once.
    let tuple = |terms: &[Term]| Some(Term::apply(filler.symbol()?, terms.iter().cloned()));
    let unifier = unify(&tuple(&sides[1..])?, &tuple(&sides[..3])?)?;
    let ground = unifier.apply(&sides[0]).map_variables(&mut |_| Some(filler.clone()));
    (0..)
        .zip(places)
        .try_fold(ground, |frame, (number, place)| frame.replace(place, Term::variable(Variable(number))))
}

pub(super) fn find(focus: &Focus, effort: &Effort) -> Attempt<RecurrentPair> {
    let (problem, mut all) = (focus.problem, unfolding::first(focus, MAX_UNFOLDINGS, effort)?);
    all.retain(|derived| {
        derived.pair.size() <= MAX_SIZE && derived.pair.lhs.head() == derived.pair.rhs.head()
    });
    let constants = problem.signature.symbols().filter(|&symbol| problem.signature.arity(symbol) == 0);
    let constants = Vec::from_iter(constants.take(MAX_BASES).map(|symbol| Term::apply(symbol, [])));
    let Some(filler) = constants.first() else { return Ok(None) };
    let sequence = |derived: &Derived, height| Sequence {
        height,
        steps: derived.steps.clone(),
        position: derived.hole.clone(),
    };
    for descending in &all {
        for Descent { places, context, top } in descents(&descending.pair, effort)? {
            for restarting in &all {
                effort.spend(2)?;
                let [first, second] = places.each_ref().map(|place| restarting.pair.lhs.at(place));
                // The restart hands the first tower on to the second place.
                let is_handed_on = first
                    .zip(restarting.pair.rhs.at(&places[1]))
                    .is_some_and(|(first, next)| first.symbol().is_none() && next.contains(first));
                let Some(second) = second.filter(|_| is_handed_on) else { continue };
                effort.spend(4 * (descending.pair.size() + restarting.pair.size()))?;
                let Some(frame) = common_frame([&descending.pair, &restarting.pair], &places, filler) else {
                    continue;
                };
                let (bottom, ground) = floors(&context, second).enumerate().last().expect("it has itself");
                let bases = if ground.is_ground() { &[ground][..] } else { &constants };
                for (base, first) in
                    bases.iter().flat_map(|base| (0..=MAX_FIRST).map(move |first| (base, first)))
                {
                    let (descent, restart) = (sequence(descending, top), sequence(restarting, bottom));
                    let (frame, context, base) = (frame.clone(), context.clone(), base.clone());
                    let pair = RecurrentPair { frame, context, base, descent, restart, first };
                    if accepted(check(problem, &pair, effort))?.is_some() {
                        return Ok(Some(pair));
                    }
                }
            }
        }
    }
    Ok(None)
}
