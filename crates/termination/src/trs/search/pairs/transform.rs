//! Chooses which pairs to rewrite, narrow or instantiate.

use nestrel_proof::term::{Rule, Substitution, Term};
use nestrel_proof::{Attempt, Effort, Halt, accepted};

use super::graph::groups;
use crate::trs::explain::cpf;
use crate::trs::kernel::PairProblem;
use crate::trs::kernel::pairs::graph::Group;
use crate::trs::kernel::pairs::transform::{self, Change, Changes, Transformer};
use crate::trs::kernel::pairs::{Step, TermIndex};
use crate::trs::search::{Proposal, Scope};

const MAX_PAIR_SIZE: usize = 300;
const MAX_PAIRS: usize = 300;

/// The changes that leave one pair for one.
pub(super) fn sharpen(problem: &PairProblem, scope: Scope, effort: &Effort) -> Attempt<Proposal> {
    let changes = choose(problem, 1, scope, effort)?;
    Ok((!changes.is_empty()).then(|| Proposal::simplify(Step::Transform(changes)).translating()))
}

/// The changes that split a pair. They are a gamble if more pairs than before then lie on cycles.
pub(super) fn unfold(problem: &PairProblem, scope: Scope, effort: &Effort) -> Attempt<Proposal> {
    let changes = choose(problem, MAX_PAIRS / problem.pairs.len(), scope, effort)?;
    if changes.is_empty() {
        return Ok(None);
    }
    let Some(groups) = groups(&transform::apply(problem, &changes, effort)?.0, effort)? else {
        return Ok(None);
    };
    let length = |group: &Group| if let Group::Component(pairs) = group { pairs.len() } else { 0 };
    let (count, step) = (groups.iter().map(length).sum::<usize>(), Step::Transform(changes));
    let proposal =
        if count <= problem.pairs.len() { Proposal::simplify(step) } else { Proposal::branch(step, 1.5) };
    Ok(Some(proposal.translating()))
}

/// For each pair, the change with the fewest replacements, if they are at most `most`.
fn choose(problem: &PairProblem, most: usize, scope: Scope, effort: &Effort) -> Result<Changes, Halt> {
    let (mut transformer, mut changes) = (Transformer::new(problem, effort)?, Changes::new());
    let left_sides = TermIndex::new(problem.rules.iter().map(|rule| &rule.lhs));
    for (index, pair) in problem.pairs.iter().enumerate().filter(|(_, pair)| pair.size() <= MAX_PAIR_SIZE) {
        let mut fewest = most + 1;
        effort.spend(4 * pair.size())?;
        for change in candidates(problem, pair, &left_sides) {
            if scope == Scope::Certifiable && cpf::pairs::obstacle(problem, index, &change).is_some() {
                continue;
            }
            let Some(replacements) = accepted(transformer.replacements(index, &change))? else { continue };
            let is_progress = replacements.iter().all(|new| new != pair && new.size() <= MAX_PAIR_SIZE);
            if is_progress && replacements.len() < fewest {
                fewest = replacements.len();
                changes.insert(index, change);
            }
            if fewest <= 1 && changes.contains_key(&index) {
                break;
            }
        }
    }
    Ok(changes)
}

/// The more promising come first.
fn candidates(problem: &PairProblem, pair: &Rule, left_sides: &TermIndex) -> Vec<Change> {
    let is_call = |term: &Term| term.symbol().is_some_and(|root| left_sides.has_root(root));
    let (mut rewritings, mut topmost) = (Vec::new(), Vec::<Vec<usize>>::new());
    for (position, call) in pair.rhs.positions().filter(|(_, term)| is_call(term)) {
        let matches = |&rule: &usize| Substitution::matching(&problem.rules[rule].lhs, call).is_some();
        let rule = left_sides.candidates(call).find(matches).filter(|_| problem.is_innermost);
        rewritings.extend(rule.map(|rule| Change::Rewrite { position: position.clone(), rule }));
        if topmost.last().is_none_or(|above| !position.starts_with(above)) {
            topmost.push(position);
        }
    }
    let everywhere = (topmost.len() > 1).then(Vec::new);
    let narrowings = topmost.into_iter().chain(everywhere).map(Change::Narrow);
    rewritings
        .into_iter()
        .rev()
        .chain(narrowings)
        .chain([Change::Instantiate, Change::InstantiateForwards])
        .collect()
}
