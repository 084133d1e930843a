//! The English for steps of the pairs family.

mod increase;
mod sizes;

use nestrel_proof::{Block, Page};

use crate::trs::kernel::pairs::Step;
use crate::trs::kernel::pairs::graph::Group;
use crate::trs::kernel::pairs::size_change::SizeChange;
use crate::trs::kernel::pairs::subterm::{Projection, project};
use crate::trs::kernel::pairs::transform::{Change, Changes, Replacement};
use crate::trs::kernel::{Evidence, Goal, PairProblem};

const ARTS_GIESL: &str = "Arts, Giesl: Termination of Term Rewriting Using Dependency Pairs, 2000";
pub(super) const MECHANIZING: &str =
    "Giesl, Thiemann, Schneider-Kamp, Falke: Mechanizing and Improving Dependency Pairs, 2006";

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, page: &mut Page) {
    match (goal, step, evidence) {
        (_, Step::DependencyPairs, _) => {
            page.criterion("Dependency pairs", ARTS_GIESL);
            page.paragraph(
                "Each call of a defined symbol on a right side gives a pair, unless it is a proper subterm of the \
                 left side. The rules terminate if no infinite minimal chain of these pairs exists.",
            );
        }
        (_, Step::ContextSensitivePairs, _) => {
            page.criterion(
                "Context-sensitive dependency pairs",
                "Alarcón et al.: Improving Context-Sensitive Dependency Pairs, 2008",
            );
            page.paragraph(
                "Each active call on a right side gives a pair. A variable that a rule makes active gives a pair to \
                 unhide#, whose pairs lead to the calls that some right side has frozen.",
            );
        }
        (_, Step::RelativePairs, _) => {
            page.criterion(
                "Relative dependency pairs",
                "After Iborra, Nishida, Vidal, Yamada: Relative Termination via Dependency Pairs, 2017",
            );
            page.paragraph(
                "A rule counts if it is strict or duplicates a variable. A call is relevant if it can lead to a step by \
                 such a rule, and each relevant call gives a pair. The pair is weak if its rule does not count and has \
                 no other relevant call. Infinitely many strict steps give a chain with infinitely many strict pairs.",
            );
        }
        (_, Step::Innermost, _) => {
            page.criterion(
                "Switch to innermost chains",
                "Giesl, Thiemann, Schneider-Kamp: The Dependency Pair Framework, 2004",
            );
            page.paragraph(
                "All critical pairs of the rules can be joined, and no rule overlaps the left side of a pair. So an \
                 infinite minimal chain gives an infinite innermost one.",
            );
        }
        (_, Step::Isolated(symbols), _) => {
            let signature = goal.signature();
            page.title = "Isolated symbols".into();
            page.lines(
                "These symbols occur in no pair, and only in rules that have one of them at the root of both sides:",
                signature.symbols().filter(|symbol| symbols.contains(symbol)).map(|symbol| signature.name(symbol).into()),
            );
            page.paragraph(
                "If each subterm with such a root is replaced by one fixed variable, a chain stays a chain and needs \
                 none of those rules. They are removed. It stays minimal if the other rules are left-linear.",
            );
        }
        (_, Step::Stacks([left, right]), _) => {
            page.title = "Two stacks as one string".into();
            page.paragraph(format!(
                "A call stands for a string: the unary symbols at the top of its argument {}, in reverse order, and then \
                 those at the top of its argument {}. No rule applies between two pairs. A pair that turns u(x) into \
                 u'(x) in the first of these and v(y) into v'(y) in the second rewrites the string by the rule \
                 reverse(u) v -> reverse(u') v', which is strict even if the pair is weak. If the rules that change the \
                 string terminate, an infinite chain ends up with the pairs that leave it as it is.",
                left + 1,
                right + 1
            ));
        }
        (_, Step::UsableRules, _) => {
            page.criterion("Usable rules", MECHANIZING);
            page.paragraph(
                "In an innermost chain the variables hold normal forms. So only the rules that the pairs' right sides \
                 call, directly or through other rules, can apply. The others are removed.",
            );
        }
        (Goal::Pairs(problem), Step::SizeChange, Evidence::SizeChanges(graphs)) => {
            size_change(problem, graphs, page)
        }
        (Goal::Pairs(problem), Step::Transform(changes), Evidence::Replacements(new)) => {
            transform(problem, changes, new, page)
        }
        (_, Step::Sizes(ranking), Evidence::Ranked(ranked)) => {
            sizes::explain(goal.signature(), ranking, ranked, page)
        }
        (Goal::Pairs(problem), Step::Increase(step), Evidence::Bounds(bounds)) => {
            increase::explain(problem, step, bounds, page)
        }
        (Goal::Pairs(problem), Step::Graph(groups), _) => graph(problem, groups, evidence, page),
        (Goal::Pairs(problem), Step::Subterm(projection), _) => subterm(problem, projection, page),
        _ => unreachable!("the kernel gives each step its sort of evidence"),
    }
}

fn graph(problem: &PairProblem, groups: &[Group], evidence: &Evidence, page: &mut Page) {
    page.criterion("Dependency graph", ARTS_GIESL);
    let count = groups.iter().filter(|group| matches!(group, Group::Component(_))).count();
    page.paragraph(format!(
        "One pair can follow another only if their sides unify when all that rewriting may change is replaced by \
         fresh variables. An infinite chain ends up in a strongly connected component of this graph, which has {}.",
        if count == 0 { "none".into() } else { count.to_string() }
    ));
    if let Evidence::Edges(edges) = evidence {
        let labels = problem.pairs.iter().map(|pair| problem.signature.show_rule(pair)).collect();
        return page.blocks.push(Block::Graph { labels, edges: edges.clone() });
    }
    let line = |group: &Group| match group {
        Group::Passing(pair) => format!("{}, which cannot follow itself", pair + 1),
        Group::Component(pairs) => {
            pairs.iter().map(|pair| (pair + 1).to_string()).collect::<Vec<_>>().join(", ")
        }
    };
    page.lines(
        "With the pairs numbered from 1 as they are listed, no edge leads to an earlier line:",
        groups.iter().map(line),
    );
}

fn subterm(problem: &PairProblem, projection: &Projection, page: &mut Page) {
    page.criterion("Subterm criterion", "Hirokawa, Middeldorp: Dependency Pairs Revisited, 2004");
    let signature = &problem.signature;
    let chosen = signature.symbols().filter_map(|root| {
        Some(format!("{}: argument {}", signature.name(root), projection.get(&root)?.saturating_add(1)))
    });
    page.lines("In every pair, the chosen argument on the right lies in the one on the left:", chosen);
    if !problem.frozen.is_empty() {
        page.paragraph("It is at an active position there, unless all the chosen arguments are frozen. If a chain has an active chosen \
             argument, that terminates, and so do all later ones. Otherwise they are never rewritten.");
    }
    let shrinking =
        problem.pairs.iter().filter(|pair| project(projection, &pair.lhs) != project(projection, &pair.rhs));
    page.lines(
        "It is a proper subterm in these pairs, which are removed:",
        shrinking.map(|pair| signature.show_rule(pair)),
    );
}

fn size_change(problem: &PairProblem, graphs: &[SizeChange], page: &mut Page) {
    page.criterion(
        "Size-change criterion",
        "Thiemann, Giesl: The Size-Change Principle and Dependency Pairs for Termination of Term Rewriting, 2005",
    );
    let graphs = problem.pairs.iter().zip(graphs).map(|(pair, graph)| {
        let arc = |(from, to, is_proper)| {
            format!("{} {} {}", from + 1usize, if is_proper { ">" } else { ">=" }, to + 1usize)
        };
        let arcs: Vec<_> = graph.arcs.iter().copied().map(arc).collect();
        format!("{}: {}", problem.signature.show_rule(pair), arcs.join(", "))
    });
    page.lines(
        "Each arc i > j says that argument j on the right is a proper subterm of argument i on the left:",
        graphs,
    );
    page.paragraph(
        "Every idempotent composition of these graphs has such an arc from an argument to itself.",
    );
}

fn transform(problem: &PairProblem, changes: &Changes, replacements: &[Replacement], page: &mut Page) {
    page.criterion("Transforming pairs", MECHANIZING);
    let signature = &problem.signature;
    for ((&index, change), Replacement { pairs: replacements, .. }) in changes.iter().zip(replacements) {
        let pair = &problem.pairs[index];
        let part =
            |position: &[usize]| pair.rhs.at(position).map(|part| signature.show(part)).unwrap_or_default();
        let method = match change {
            Change::Narrow(position) => {
                format!("narrowing {}, which must be rewritten before any next pair,", part(position))
            }
            Change::Rewrite { position, .. } => {
                format!("rewriting {}, whose usable rules do not overlap,", part(position))
            }
            Change::Instantiate => "unifying with the pairs that can precede it".into(),
            Change::InstantiateForwards => "unifying with the pairs that can follow it".into(),
        };
        let introduction = format!("In {}, {method} leaves", signature.show_rule(pair));

        if replacements.is_empty() {
            page.paragraph(format!("{introduction} no pair."));
        }
        page.lines(format!("{introduction}:"), replacements.iter().map(|new| signature.show_rule(new)));
    }
}
