//! Loops of the context-sensitive system that a problem encodes.

use std::sync::Arc;

use nestrel_proof::term::Term;
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::exploration;
use super::focus::Focus;
use super::unfolding::{self, Mode};
use crate::trs::ProblemData;
use crate::trs::kernel::Goal;
use crate::trs::kernel::nontermination::Step;
use crate::trs::kernel::nontermination::encoded::{self, EncodedLoop};
use crate::trs::search::transformations;

pub(super) fn find(goal: &Goal, problem: &ProblemData, effort: &Effort) -> Attempt<Step> {
    let Goal::Terms(system) = goal else { return Ok(None) };
    let Some(roles) = transformations::roles(system, effort)? else { return Ok(None) };
    let Some(decoded) = accepted(encoded::decoded(problem, &roles, effort))?.map(Arc::new) else {
        return Ok(None);
    };
    let Some(focus) = Focus::of_terms(&Goal::Input(decoded.clone()), &decoded, effort)? else {
        return Ok(None);
    };
    let (share, mut result) = (effort.remaining() / 3, Ok(None));
    for mode in [None, Some(Mode::Needed), Some(Mode::Forward)] {
        let found = effort.part(share, |effort| match mode {
            Some(mode) => Ok(unfolding::find_loop(&focus, mode, effort)?.map(Step::Loop)),
            None => exploration::find(&decoded, effort),
        });
        match found {
            Ok(Some(Step::Loop(found))) => {
                let mut checked = system.rules.iter().filter(|rule| rule.lhs.symbol() == Some(roles.proper));
                let is_constant = |term: &&Term| term.arguments().is_empty();
                let constant =
                    checked.find_map(|rule| rule.lhs.arguments().first().filter(is_constant)?.symbol());
                let Some(step) = constant.map(|constant| EncodedLoop { roles, constant, found }) else {
                    break;
                };
                return Ok(
                    accepted(encoded::replay(problem, &step, effort))?.map(|_| Step::EncodedLoop(step))
                );
            }
            Ok(_) => {}
            Err(Halt::Spent) => result = Err(Halt::Spent),
            Err(halt) => return Err(halt),
        }
    }
    result
}
