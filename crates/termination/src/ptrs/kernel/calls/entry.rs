//! From rules to their annotated pairs.
//!
//! If all defined symbols are marked, every step is an annotated pair's. That needs no mark to be copied, which holds
//! for innermost rewriting and for rules that duplicate no variable.
//!
//! For AST of full rewriting less will do. Take the components of the symbols' call graph from the lowest, and a term
//! whose root is in one and whose arguments are AST. Mark that root, and then the component's symbols. If the marked
//! steps end almost surely, what is left is AST terms under lower symbols and marks that never fire, and so AST by
//! induction. So only the marks of one component at a time must never be copied.

use nestrel_proof::math::graph::{self, Graph};
use nestrel_proof::term::Term;
use nestrel_proof::{Effort, Halt, require, require_room};

use super::{AnnotatedPair, CallProblem};
use crate::ptrs::kernel::flow::Flow;
use crate::ptrs::kernel::{Claim, System};
use crate::trs::kernel::pairs::dependency::Marking;

const MAX_CALLS_SIZE: usize = 2 * Term::MAX_SIZE;

/// A bound on the size of all calls.
fn calls_size(system: &System) -> usize {
    system.plain().map(|rule| rule.size() * rule.rhs.depth()).sum()
}

/// The marked symbols, and a problem over them that has no annotated pair yet.
pub(super) fn blank(system: &System, effort: &Effort) -> Result<(Marking, CallProblem), Halt> {
    let size = calls_size(system);
    require_room!(size <= MAX_CALLS_SIZE, "the calls are too large");
    effort.spend(size)?;
    let marking = Marking::new(&system.signature, &system.plain().collect::<Vec<_>>(), effort)?;
    let marked = System { signature: marking.signature.clone(), ..system.clone() };
    Ok((marking, CallProblem { system: marked, adps: Vec::new(), is_nested: true }))
}

pub(crate) fn problems(system: &System, effort: &Effort) -> Result<Vec<CallProblem>, Halt> {
    let (marking, blank) = blank(system, effort)?;
    if system.is_innermost() || system.claim == Claim::Bounded {
        // The steps form a forest only if no mark is copied. An innermost step copies only normal forms.
        let copies_marks = !system.is_innermost()
            && match system.is_basic {
                true => Flow::of(system, &system.defined(), effort)?.copies_marks,
                false => system.plain().any(|rule| rule.is_duplicating()),
            };
        require!(!copies_marks, "a rule may copy a call");
        return Ok(vec![blank.with_adps(adps(system, &marking, &system.defined()))]);
    }
    let (mut problems, size) = (Vec::new(), calls_size(system));
    for component in graph::cyclic_components(&call_graph(system)) {
        effort.spend(size + system.signature.len() / 16)?;
        let mut is_marked = vec![false; system.signature.len()];
        component.iter().for_each(|&symbol| is_marked[symbol] = true);
        let flow = Flow::of(system, &is_marked, effort)?;
        // The induction over components needs that only for the marks of this one.
        require!(!flow.copies_marks, "a rule may copy a recursive call");
        let problem = blank.with_adps(adps(system, &marking, &is_marked));
        problems.push(CallProblem { is_nested: flow.nests(&is_marked), ..problem });
    }
    Ok(problems)
}

fn adps(system: &System, marking: &Marking, is_marked: &[bool]) -> Vec<AnnotatedPair> {
    let mark =
        |term: &Term| term.symbol().filter(|root| is_marked[root.index()]).and_then(|_| marking.mark(term));
    let adps = system.rules.iter().enumerate().filter_map(|(index, rule)| {
        let lhs = mark(&rule.lhs)?;
        let branches = rule
            .branches
            .iter()
            .map(|(chance, rhs)| (chance.clone(), rhs.subterms().filter_map(mark).collect()));
        Some(AnnotatedPair { rule: index, lhs, branches: branches.collect(), counts: true, is_tail: false })
    });
    adps.collect()
}

/// An edge leads from the root of each left side to each symbol of its branches.
pub(crate) fn call_graph(system: &System) -> Graph {
    let edges = system.rules.iter().flat_map(|rule| {
        let root = rule.lhs.symbol().expect("the rule is proper");
        rule.results().flat_map(Term::symbols).map(move |symbol| (root.index(), symbol.index()))
    });
    graph::from_edges(system.signature.len(), edges)
}
