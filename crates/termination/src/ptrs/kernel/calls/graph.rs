//! The dependency graph of annotated pairs, which also drops the calls that lead nowhere.
//!
//! An infinite path of the forest ends up in one cyclic component. For a bound more is needed. An annotated pair's
//! steps are at most a multiple of its predecessors' and of the start term's size, so only cycles of annotated pairs
//! that count matter. But the terms with which a cycle is entered may have any distribution, so all that leads to it
//! stays, without counting.

use foldhash::HashSet;
use nestrel_base::memory;
use nestrel_proof::math::graph;
use nestrel_proof::{Effort, Halt, require_room};
use petgraph::Direction;
use petgraph::graph::NodeIndex;

use super::trimming::Trimmer;
use super::{AnnotatedPair, CallProblem};
use crate::ptrs::kernel::{Claim, Evidence};
use crate::trs::kernel::pairs::graph::Graph;

const MAX_EDGES: usize = 4 << 20;
/// Of all parts together, which may each repeat most of the problem.
const MAX_PARTS_SIZE: usize = 4 << 20;

/// For each annotated pair and each of its calls, the annotated pairs that the call may lead to.
fn successors(problem: &CallProblem, effort: &Effort) -> Result<Vec<Vec<Vec<usize>>>, Halt> {
    let (pairs, mut edges) = (problem.pairs(), 0);
    let owners = problem.adps.iter().enumerate().flat_map(|(index, adp)| adp.calls().map(move |_| index));
    let owners: Vec<_> = owners.collect();
    let (mut graph, mut successors) = (Graph::new(&pairs, effort)?, vec![Vec::new(); problem.adps.len()]);
    for (pair, &owner) in owners.iter().enumerate() {
        let entries = graph.successors(pair, |_| true)?;
        let mut next: Vec<_> =
            entries.iter().flat_map(|&entry| &graph.entries[entry]).map(|&pair| owners[pair]).collect();
        effort.spend(next.len())?;
        next.dedup();
        edges += next.len();
        require_room!(memory::is_within(edges, MAX_EDGES), "the graph is too large");
        successors[owner].push(next);
    }
    Ok(successors)
}

/// The nodes from which a path leads to these, sorted.
fn ancestors(whole: &graph::Graph, nodes: &[usize], effort: &Effort) -> Result<Vec<usize>, Halt> {
    let (mut found, mut waiting) = (HashSet::from_iter(nodes.iter().copied()), nodes.to_vec());
    while let Some(node) = waiting.pop() {
        for earlier in whole.neighbors_directed(NodeIndex::new(node), Direction::Incoming) {
            effort.spend(1)?;
            waiting.extend(found.insert(earlier.index()).then_some(earlier.index()));
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_unstable();
    Ok(found)
}

pub(crate) fn split(
    problem: &CallProblem,
    trims: bool,
    effort: &Effort,
) -> Result<(Vec<CallProblem>, Evidence), Halt> {
    let trimmer = trims.then(|| Trimmer::new(problem)).transpose()?;
    let (successors, count) = (successors(problem, effort)?, problem.adps.len());
    let edges = successors
        .iter()
        .enumerate()
        .flat_map(|(from, calls)| calls.iter().flatten().map(move |&to| (from, to)));
    let whole = graph::from_edges(count, edges.clone());
    let counting = graph::from_edges(count, edges.clone().filter(|&(from, _)| problem.adps[from].counts));
    let (mut problems, mut size) = (Vec::new(), 0);
    for component in graph::cyclic_components(&counting) {
        // A bound depends on the terms with which the cycle is entered, so for one all predecessors stay.
        let kept: Vec<_> = match problem.system.claim {
            Claim::Finite | Claim::Confined => component.clone(),
            Claim::Bounded => ancestors(&whole, &component, effort)?,
        };
        let work = |&index: &usize| {
            problem.adps[index].size() + successors[index].iter().map(Vec::len).sum::<usize>() / 4
        };
        effort.spend(kept.iter().map(work).sum())?;
        let is_kept = |index: &usize| kept.binary_search(index).is_ok();
        let mut part = problem.with_adps(kept.iter().map(|&index| {
            // A call that leads to nothing that is kept has no descendants in this part.
            let mut leads_on = successors[index].iter().map(|next| next.iter().any(is_kept));
            let counts = component.binary_search(&index).is_ok();
            AnnotatedPair { counts, ..problem.adps[index].retaining(|_| leads_on.next() == Some(true)) }
        }));
        if let Some(trimmer) = &trimmer {
            part = trimmer.trimmed(part, effort)?;
            size += part.system.size();
        }
        size += part.size();
        require_room!(memory::is_within(size, MAX_PARTS_SIZE), "the parts are too large");
        if part.is_nested {
            let is_usable = part.usable_rules(&|_, _| true, effort)?;
            // An annotated pair can step below a mark only if its rule is usable there.
            part.is_nested = part.adps.iter().any(|adp| is_usable[adp.rule]);
        }
        problems.push(part);
    }
    let mut edges: Vec<_> = edges.map(|(from, to)| (from as u32, to as u32)).collect();
    edges.sort_unstable();
    edges.dedup();
    Ok((problems, Evidence::Edges(edges)))
}
