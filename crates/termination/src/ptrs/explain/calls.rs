//! The English for steps on annotated pairs.

use nestrel_proof::{Block, Engine, Page};

use super::notation;
use super::rules::source;
use crate::ptrs::kernel::calls::transform::{Site, Transformation};
use crate::ptrs::kernel::calls::{AnnotatedPair, CallProblem, Step};
use crate::ptrs::kernel::interpretation::Interpretation;
use crate::ptrs::kernel::{Claim, Evidence, Goal};
use crate::trs::kernel::pairs::graph::MAX_DRAWN_NODES;
use crate::trs::kernel::pairs::usable::chosen;
use crate::trs::{self, Termination};

pub(super) fn explain(
    problem: &CallProblem,
    step: &Step,
    evidence: &Evidence,
    subgoals: &[&Goal],
    page: &mut Page,
) {
    let (signature, claim) = (&*problem.system.signature, problem.system.claim);
    match (step, evidence) {
        (Step::Graph, Evidence::Edges(edges)) => split(problem, edges, page),
        (Step::TrimmedGraph, Evidence::Edges(edges)) => {
            split(problem, edges, page);
            page.paragraph(
                format!(
                "{} So variables hold normal forms, and each part keeps only the rules of its pairs, and those of the \
                 symbols that the arguments of its calls can reach. With fewer rules, no step ceases to be innermost.",
                match claim {
                    Claim::Bounded => "The start terms are basic.",
                    _ => "It is enough to start from one call with normal arguments.",
                }),
            );
        }
        (Step::Sizes(sizes), Evidence::UsableRules(is_usable)) => confine(problem, sizes, is_usable, page),
        (Step::Interpretation(interpretation), Evidence::UsableRules(is_usable)) => {
            page.criterion("Reduction pair", source(claim));
            notation::interpretation(signature, interpretation, page);
            let usable = problem.system.rules.iter().zip(is_usable).filter(|(_, is_usable)| **is_usable);
            match is_usable.contains(&false) {
                false => page.paragraph("No rule raises the expected value."),
                true if !is_usable.contains(&true) => page.paragraph("No rule applies in an argument that the value depends on."),
                true => page.lines(
                    "Only these rules apply in arguments that the value depends on, and none raises its expectation:",
                    usable.map(|(rule, _)| notation::rule(signature, rule)),
                ),
            }
            settled(problem, subgoals, page);
        }
        (Step::Types(weights), Evidence::GroundCalls(calls)) => {
            page.criterion(
                "Branching decision process",
                "After Etessami, Stewart, Yannakakis: Greatest Fixed Points of Probabilistic Min/Max Polynomial \
                 Equations, and Reachability for Branching Markov Decision Processes, 2018",
            );
            let lines = calls
                .iter()
                .zip(weights)
                .map(|(call, weight)| format!("{} = {weight}", signature.show(call)));
            page.lines("The calls are ground, with normal arguments. They are given these values:", lines);
            settled(problem, subgoals, page);
        }
        (Step::Pairs(step), Evidence::Plain(evidence)) => {
            let goal = trs::kernel::Goal::Pairs(problem.pairs());
            page.paragraph(
                "Each call is read as a dependency pair, and each branch as a rule. A call whose pair is removed lies \
                 finitely often on each path of calls, and is dropped.",
            );
            Termination::explain(&goal, step, evidence, &[], page);
        }
        (Step::Plain, _) => {
            page.criterion("Probability removal", source(claim));
            page.paragraph("Each call becomes a dependency pair, and each branch a rule. Infinitely many steps need an infinite chain.");
        }
        (Step::Transform(index, transformation), Evidence::Replacements(new)) => {
            transform(problem, *index, transformation, new, page)
        }
        (Step::Refine(index, transformation), Evidence::Replacements(new)) => {
            transform(problem, *index, transformation, new, page);
            page.paragraph(
                "The bound carries over. Expectations add up, and innermost rewriting copies no call that can still step. So \
                 each call may be followed alone, with a private copy of its arguments and coins of its own. A coin that is \
                 tossed early only tells the scheduler more. Then each step of the old pair is a step of a new one, unless \
                 none of its calls ever steps. Those exceptions are at most a multiple of the start term's size and of the \
                 steps of their parents, which still count or are taken as bounded.",
            );
        }
        _ => unreachable!("the kernel gives each step its sort of evidence"),
    }
}

fn split(problem: &CallProblem, edges: &[(u32, u32)], page: &mut Page) {
    page.criterion("Dependency graph", source(problem.system.claim));
    let labels = problem.adps.iter().map(|adp| notation::adp(&problem.system.signature, adp));
    if problem.adps.len() <= MAX_DRAWN_NODES {
        let edges = edges.iter().map(|&(from, to)| (from as usize, to as usize)).collect();
        page.blocks.push(Block::Graph { labels: labels.collect(), edges });
    } else {
        page.lines("The nodes:", labels.zip(1..).map(|(label, number)| format!("({number}) {label}")));
        page.lines(
            "The edges:",
            edges.chunk_by(|first, second| first.0 == second.0).map(|edges| {
                let targets: Vec<_> = edges.iter().map(|(_, to)| (to + 1).to_string()).collect();
                format!("{} to {}", edges[0].0 + 1, targets.join(", "))
            }),
        );
    }
    page.paragraph(match problem.system.claim {
        Claim::Finite | Claim::Confined => "Each cyclic component is taken alone, with the calls that may lead into it.",
        Claim::Bounded => {
            "An annotated pair's steps are at most a multiple of its predecessors' and of the start term's size. So \
             each cycle of pairs that still need a bound is taken alone, with the pairs and calls that may lead to it."
}
    });
}

fn confine(problem: &CallProblem, sizes: &Interpretation, is_usable: &[bool], page: &mut Page) {
    let signature = &*problem.system.signature;
    page.title = "Calls of bounded size".into();
    notation::interpretation(signature, sizes, page);
    page.lines(
        "These rules may apply in the arguments that a value depends on, and no branch of theirs raises it:",
        chosen(&problem.system.rules, is_usable).map(|rule| notation::rule(signature, rule)),
    );
    if !is_usable.contains(&true) {
        page.paragraph("No rule applies in an argument that a value depends on.");
    }
    if sizes.dimension > 1 {
        page.paragraph("What a term is worth is the first component of its value.");
    }
    page.paragraph(
        "All calls are tail calls, and none is worth more than its left side. So along a chain the value never rises. \
         A call is worth at least each of its arguments, and a symbol that is not inert is worth more than each of its \
         own; one that is not listed is given their sum plus 1. So the arguments have a bounded depth outside their \
         inert parts, and a chain has finitely many different calls.",
    );
}

fn settled(problem: &CallProblem, subgoals: &[&Goal], page: &mut Page) {
    let remains = |adp: &AnnotatedPair| matches!(subgoals, [Goal::Calls(rest)] if rest.adps.contains(adp));
    let settled = problem.adps.iter().filter(|adp| adp.counts && !remains(adp));
    page.paragraph("No annotated pair raises the expected sum over all calls.");
    page.lines(
        match problem.system.claim {
            Claim::Finite | Claim::Confined => {
                "These have a branch in which it falls, so they step finitely often, and are removed:"
            }
            Claim::Bounded => {
                "These lower it, so their expected steps are at most a multiple of the start term's sum:"
            }
        },
        settled.map(|adp| notation::adp(&problem.system.signature, adp)),
    );
}

fn transform(
    problem: &CallProblem,
    index: usize,
    transformation: &Transformation,
    new: &[AnnotatedPair],
    page: &mut Page,
) {
    let (signature, adp) = (&*problem.system.signature, &problem.adps[index]);
    let call = |(branch, call): Site| signature.show(&adp.branches[branch].1[call]);
    let (title, argument) = match transformation {
        Transformation::Instantiation => ("Instantiation", "Only some instances can follow a call.".into()),
        Transformation::ForwardInstantiation => {
            ("Forward instantiation", "Only some instances can have a call that goes on.".into())
        }
        Transformation::Overlap(site) => (
            "Rule overlap instantiation",
            format!("The call {} is a normal form except in some instances.", call(*site)),
        ),
        Transformation::Rewriting(site, position) => (
            "Rewriting",
            format!(
                "In {} the step at {} must come first, and leaves no choice.",
                call(*site),
                notation::position(position)
            ),
        ),
    };
    page.criterion(
        title,
        "Kassing, Dollase, Giesl: A Complete Dependency Pair Framework for Almost-Sure Innermost Termination of \
         Probabilistic Term Rewriting, 2024",
    );
    page.lines(format!("{argument} So this annotated pair is replaced:"), [notation::adp(signature, adp)]);
    page.lines("In its place stand:", new.iter().map(|new| notation::adp(signature, new)));
}
