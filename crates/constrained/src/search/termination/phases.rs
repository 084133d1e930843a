//! Nested ranking functions, which give all phases of a loop at once: the first measure falls, and each later one falls
//! by more than the one before it is above 0. (Leike, Heizmann, Ranking Templates for Linear Loops, 2015.)

use nestrel_proof::{Attempt, Effort, accepted};

use super::cubes::cubes;
use super::ranking::{self, Program, raw};
use crate::kernel::smt::{Answer, Arithmetic, Smt};
use crate::kernel::termination::{self, ByLocation, Transitions};
use crate::search::Proposal;
use crate::terms::{Expr, Op, Polynomial, Sort};

const MAX_PHASES: usize = 6;
const MAX_RULES: usize = 4;

pub(super) fn find(goal: &Transitions, effort: &Effort) -> Attempt<Proposal> {
    if goal.rules.len() > MAX_RULES {
        return Ok(None);
    }
    // If no deep function exists, no shallow one does.
    let Some(mut measures) = solve(goal, MAX_PHASES, effort)? else { return Ok(None) };
    for phases in 2..MAX_PHASES {
        if let Some(fewer) = solve(goal, phases, effort)? {
            measures = fewer;
            break;
        }
    }
    let (mut goal, mut proposal) = (goal.clone(), None::<Proposal>);
    for measure in measures {
        let Some(step) = ranking::step_for(&goal, measure, false, &mut ranking::solver(&goal, effort))?
        else {
            continue;
        };
        let Some((mut rest, _)) = accepted(termination::apply(&goal, &step, effort))? else { break };
        proposal = Some(match proposal {
            None => Proposal::branch(step, 1.0),
            Some(earlier) => earlier.then(step),
        });
        let (Some(next), true) = (rest.pop(), rest.is_empty()) else { break };
        goal = next;
    }
    Ok(proposal)
}

/// A rule may join in at a later phase, if it does not raise the measures before that.
fn solve(goal: &Transitions, phases: usize, effort: &Effort) -> Attempt<Vec<ByLocation>> {
    let (mut program, mut smt) = (Program::default(), ranking::solver(goal, effort));
    let levels = Vec::from_iter((0..phases).map(|_| program.templates(goal)));
    let one = program.unknown(Sort::Int);
    program.requirements.push(Expr::integer(1).at_most(&one));
    for rule in &goal.rules {
        effort.spend(30 * phases * rule.size())?;
        let sides = Vec::from_iter(levels.iter().map(|templates| ranking::sides(templates, rule)));
        let cubes = cubes(&rule.guard, &ranking::terms_of(&sides[0]), &goal.signature, &mut smt)?;
        effort
            .spend(100 * phases * cubes.iter().map(|cube| cube.len() + sides[0][0].len()).sum::<usize>())?;
        let mut everywhere = |parts: &[&[_]]| {
            Expr::all(Vec::from_iter(cubes.iter().map(|cube| program.implied(&parts.concat(), cube))))
        };
        let fall = [(one.clone(), Polynomial::constant(-1))];
        let stays = Vec::from_iter(sides.iter().map(|[before, after]| everywhere(&[before, after])));
        let falls = Vec::from_iter(sides.iter().map(|[before, after]| everywhere(&[before, after, &fall])));
        let nests = Vec::from_iter(
            sides.windows(2).map(|pair| everywhere(&[&pair[0][0], &pair[1][0], &pair[1][1], &fall])),
        );
        let mut bounds = |cube| Vec::from_iter(sides.iter().map(|[before, _]| program.implied(before, cube)));
        let bounds = Vec::from_iter(cubes.iter().map(|cube| bounds(cube)));
        let joins_at = |first: usize| {
            let bounded = bounds.iter().map(|by_phase| raw(Op::Or, by_phase[first..].to_vec()));
            raw(
                Op::And,
                stays[..first]
                    .iter()
                    .chain([&falls[first]])
                    .chain(&nests[first..])
                    .cloned()
                    .chain(bounded)
                    .collect(),
            )
        };
        program.requirements.push(raw(Op::Or, (0..phases).map(joins_at).collect()));
    }
    let mut reals = Smt::new(&goal.signature, Arithmetic::Real, effort);
    reals.assume(&program.requirements)?;
    if reals.decide(&[])? != Answer::Satisfiable {
        return Ok(None);
    }
    ranking::measures(&levels, &mut reals).map(Some)
}
