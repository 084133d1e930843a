//! AST of full rewriting from that of innermost rewriting, where rules may copy redexes but no coin that matters.
//!
//! A symbol is *random* if the call graph leads from it to a rule with several branches. The rules must be left-linear
//! and must not overlap, except that rules for another symbol may do so at the root with equal results.
//!
//! Take a start term without a random symbol below its root, and let no rule ever copy one. Give each random symbol a
//! seed, which decides the branch of its step and gives independent seeds to those in the result. This is a system
//! without chance whose only overlaps are trivial and at the root. Its innermost steps commute, so if one innermost
//! sequence from a term ends, all do, and then the term terminates. (Gramlich, Abstract Relations between Restricted
//! Termination and Confluence Properties of Rewrite Systems, 1995; the theorem for single terms.) A random symbol inside a
//! left side overlaps no rule, so it never steps, and its seed is ignored. No run uses a seed twice, so each has its proper
//! distribution. So if an innermost run ends almost surely, almost all seeds make every run finite.
//!
//! In any other start term the random subterms must be *opaque*: whatever they become, no left side looks into them.
//! Then the rest runs as if they were variables, and almost surely ends. It has made finitely many copies of them, and
//! those are AST by induction.

use nestrel_proof::math::graph;
use nestrel_proof::term::Term;
use nestrel_proof::{Effort, Halt, require};
use petgraph::Direction;
use petgraph::graph::NodeIndex;

use super::calls::entry::call_graph;
use super::flow::Flow;
use super::rules::is_orthogonal;
use super::{Claim, System};

/// The innermost system, and for each symbol whether it is random.
pub(super) fn innermost(system: &System, effort: &Effort) -> Result<(System, Vec<bool>), Halt> {
    // Copies of a redex cost steps, even if they all end alike.
    require!(system.claim == Claim::Finite, "the step gives no bound");
    let (calls, count) = (call_graph(system), system.signature.len());
    let coins = system.rules.iter().filter(|rule| rule.branches.len() > 1);
    let is_random = graph::reachable(count, coins.filter_map(|rule| root(&rule.lhs)), |symbol| {
        calls.neighbors_directed(NodeIndex::new(symbol), Direction::Incoming).map(NodeIndex::index)
    });
    // Two rules for a random symbol could hand out their seeds differently.
    let is_orthogonal = is_orthogonal(system, &|symbol| !is_random[symbol.index()], effort)?;
    require!(!system.is_innermost() && is_orthogonal, "the strategies may differ");
    // Copies would share a seed.
    require!(!Flow::of(system, &is_random, effort)?.copies_marks, "a rule may copy a random call");
    // A basic term has no random symbol below its root.
    require!(system.is_basic || are_opaque(system, &is_random), "a rule may look into a random result");
    Ok((system.innermost(), is_random))
}

fn root(term: &Term) -> Option<usize> {
    Some(term.symbol()?.index())
}

/// Whether no term with a random root can get a root that stands inside a left side, or collapse to an argument.
fn are_opaque(system: &System, is_random: &[bool]) -> bool {
    // The node after the symbols stands for a variable.
    let variable = is_random.len();
    let mut results = vec![Vec::new(); variable + 1];
    for rule in &*system.rules {
        let roots = rule.results().map(|rhs| root(rhs).unwrap_or(variable));
        results[root(&rule.lhs).expect("the rule is proper")].extend(roots);
    }
    let random = (0..variable).filter(|&symbol| is_random[symbol]);
    let is_result = graph::reachable(variable + 1, random, |symbol| results[symbol].iter().copied());
    let patterns = system.rules.iter().flat_map(|rule| rule.lhs.arguments());
    !is_result[variable] && !patterns.flat_map(Term::symbols).any(|symbol| is_result[symbol.index()])
}
