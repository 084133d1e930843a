//! Dependency pairs, with or without theories, and the steps on them.

use std::collections::BTreeMap;
use std::rc::Rc;

use nestrel_base::Result;
use nestrel_proof::CpfVersion;
use nestrel_proof::term::{Rule, Symbol, Term};

use super::writer::Writer;
use super::{Proof, counted, increase, lack, orders, paths, refuse, remaining, systems};
use crate::trs::kernel::orders::path::Role;
use crate::trs::kernel::orders::{self as kernel_orders, Orientation};
use crate::trs::kernel::pairs::Step as Pairs;
use crate::trs::kernel::pairs::graph::Group;
use crate::trs::kernel::pairs::size_change::SizeChange;
use crate::trs::kernel::pairs::subterm::Projection;
use crate::trs::kernel::pairs::transform::{Change, Changes, Replacement};
use crate::trs::kernel::pairs::usable::chosen;
use crate::trs::kernel::variants::Equational;
use crate::trs::kernel::{Evidence, Goal, PairProblem, Step};

/// Names the marked symbols, which follow the others in the order of the rules. Gives the mark of each defined symbol.
fn mark(out: &mut Writer, rules: &[Rule]) -> BTreeMap<Symbol, Symbol> {
    let (symbols, mut marks) = (&mut Rc::make_mut(&mut out.names).symbols, BTreeMap::new());
    for root in rules.iter().filter_map(|rule| rule.lhs.symbol()) {
        marks.entry(root).or_insert_with(|| {
            symbols.push(format!("<sharp>{}</sharp>", symbols[root.index()]));
            Symbol(symbols.len() as u32 - 1)
        });
    }
    marks
}

pub(super) fn enter(out: &mut Writer, proof: &Proof) -> Result<()> {
    let next = proof.subproofs.first();
    mark(out, &counted(proof.goal));
    systems::begin(out);
    out.open("dpTrans");
    out.rules("dps", &next.map_or_else(Vec::new, |next| counted(next.goal)));
    if out.version == CpfVersion::Two {
        out.leaf("markedSymbols", true);
    }
    write(out, next)
}

/// Here CeTA wants the pairs and the extensions with the variables of their rules.
pub(super) fn enter_modulo(out: &mut Writer, system: &Equational, proof: &Proof) -> Result<()> {
    let marks = mark(out, &system.rules);
    let marked =
        |term: &Term| Some(Term::apply(*marks.get(&term.symbol()?)?, term.arguments().iter().cloned()));
    let pair = |lhs: &Term, rhs: &Term| Some(Rule { lhs: marked(lhs)?, rhs: marked(rhs)?, is_weak: false });
    let pairs_of = |rule: &Rule| {
        let calls = rule.rhs.subterms().filter(|call| !rule.lhs.contains_properly(call));
        Vec::from_iter(calls.filter_map(|call| pair(&rule.lhs, call)))
    };
    let (rules, axioms) =
        (out.names.all_spellings(&system.rules), &system.relative().rules[system.rules.len()..]);
    let [pairs, axiom_pairs] = [&rules, axioms].map(|rules| Vec::from_iter(rules.iter().flat_map(pairs_of)));
    let extensions: Vec<_> = rules.iter().flat_map(|rule| system.extensions(rule)).collect();
    systems::begin(out);
    out.open("acDependencyPairs");
    out.spelled_rules("equations", axioms);
    out.spelled_rules("dpEquations", &axiom_pairs);
    out.spelled_rules("dps", &pairs);
    out.spelled_rules("extensions", &extensions);
    let marked_extensions = extensions.iter().filter_map(|rule| pair(&rule.lhs, &rule.rhs));
    let has_pairs = [!pairs.is_empty(), !extensions.is_empty()];
    let names = Rc::make_mut(&mut out.names);
    names.add(pairs.into_iter().chain(axiom_pairs).chain(marked_extensions).chain(axioms.iter().cloned()));
    let mut subproofs = proof.subproofs.iter();
    has_pairs
        .into_iter()
        .try_for_each(|has| out.scope(|out| write(out, has.then(|| subproofs.next()).flatten())))
}

pub(super) fn write(out: &mut Writer, proof: Option<&Proof>) -> Result<()> {
    out.check()?;
    if let Some(Proof { goal: Goal::Pairs(problem), step, evidence: Evidence::Replacements(new), .. }) = proof
        && let Step::Pairs(Pairs::Transform(changes)) = step
        && let Some(proof) = proof
    {
        refuse(proof, changes.iter().find_map(|(&pair, change)| obstacle(problem, pair, change)))?;
        transform(out, problem, changes, new);
        return write(out, proof.subproofs.first());
    }
    out.open(if out.is_equational { "acDPTerminationProof" } else { "dpProof" });
    let Some(proof @ Proof { goal: Goal::Pairs(problem), .. }) = proof else {
        out.empty(if out.is_equational { "acTrivialProc" } else { "pIsEmpty" });
        return Ok(());
    };
    match (proof.step, proof.evidence) {
        (Step::Pairs(Pairs::Graph(groups)), _) => return graph(out, problem, groups, proof),
        (Step::Pairs(Pairs::SizeChange), Evidence::SizeChanges(graphs)) if !out.is_equational => {
            size_change(out, problem, graphs);
            return Ok(());
        }
        (Step::Pairs(Pairs::Increase(step)), Evidence::Bounds(bounds)) => {
            return increase::write(out, problem, step, bounds, proof);
        }
        (Step::Pairs(Pairs::Subterm(projection)), _) => {
            subterm(out, problem, projection);
            out.removal("dps", &problem.pairs, &remaining(proof));
        }
        (Step::Pairs(Pairs::Innermost), _) => {
            out.open("switchInnermostProc");
            let joining =
                if out.version == CpfVersion::Two { "joinableCriticalPairsAuto" } else { "joinAutoNF" };
            out.element("wcrProof", |out| out.empty(joining));
        }
        (Step::Pairs(Pairs::UsableRules), _) => {
            out.open("usableRulesProc");
            out.rules("usableRules", remaining_rules(problem, proof));
        }
        (Step::Orders(order), Evidence::Orientation(orientation)) => {
            refuse(proof, orders::obstacle(proof.goal, order, orientation))?;
            reduction_pair(out, problem, order, orientation, proof);
        }
        _ => return Err(lack(proof, None)),
    }
    write(out, proof.subproofs.first())
}

fn remaining_rules<'a>(problem: &'a PairProblem, proof: &'a Proof) -> &'a [Rule] {
    match proof.subproofs.first() {
        Some(Proof { goal: Goal::Pairs(rest), .. }) => &rest.rules,
        _ => &problem.rules,
    }
}

fn graph(out: &mut Writer, problem: &PairProblem, groups: &[Group], proof: &Proof) -> Result<()> {
    out.open(if out.is_equational { "acDepGraphProc" } else { "depGraphProc" });
    let mut subproofs = proof.subproofs.iter();
    groups.iter().try_for_each(|group| {
        let (members, is_cyclic) = match group {
            Group::Passing(pair) => (std::slice::from_ref(pair), false),
            Group::Component(pairs) => (&pairs[..], true),
        };
        let mut pairs = members.iter().map(|&pair| &problem.pairs[pair]);
        out.element("component", |out| {
            out.rules("dps", pairs.clone());
            if out.version == CpfVersion::Two {
                out.leaf("realScc", is_cyclic);
            }
            match is_cyclic {
                true => write(out, pairs.any(|pair| !pair.is_weak).then(|| subproofs.next()).flatten()),
                false => Ok(()),
            }
        })
    })
}

fn subterm(out: &mut Writer, problem: &PairProblem, projection: &Projection) {
    // The kernel looks only at the roots of the pairs, so any other entry may be forged.
    let roots = problem.pairs.iter().flat_map(Rule::sides).filter_map(Term::symbol);
    let chosen: Projection = roots.map(|root| (root, projection[&root])).collect();
    if !out.is_equational {
        out.open("subtermProc");
        let roles = chosen.into_iter().map(|(root, index)| (root, Role::Collapsed(index))).collect();
        return paths::argument_filter(out, &roles, &problem.signature);
    }
    out.open("acSubtermProc");
    out.element("multisetArgumentFilter", |out| {
        for (root, index) in chosen {
            out.element("multisetArgumentFilterEntry", |out| {
                out.symbol_with_arity(root, &problem.signature);
                out.positions("status", &[index]);
            });
        }
    });
}

fn size_change(out: &mut Writer, problem: &PairProblem, graphs: &[SizeChange]) {
    out.open("sizeChangeProc");
    out.empty("subtermCriterion");
    for (pair, graph) in problem.pairs.iter().zip(graphs) {
        out.element("sizeChangeGraph", |out| {
            out.rule(pair);
            for &(from, to, is_proper) in &graph.arcs {
                out.element("edge", |out| {
                    out.leaf("position", from + 1);
                    out.leaf("strict", is_proper);
                    out.leaf("position", to + 1);
                });
            }
        });
    }
}

fn reduction_pair(
    out: &mut Writer,
    problem: &PairProblem,
    order: &kernel_orders::Step,
    orientation: &Orientation,
    proof: &Proof,
) {
    let rules = remaining_rules(problem, proof);
    let removes_rules = rules.len() < problem.rules.len();
    let lists_usable = out.is_equational || orientation.is_usable.contains(&false);
    out.open(match (out.is_equational, removes_rules, lists_usable) {
        (true, true, _) => "acMonoRedPairProc",
        (true, false, _) => "acRedPairProc",
        (false, true, true) => "monoRedPairUrProc",
        (false, true, false) => "monoRedPairProc",
        (false, false, true) => "redPairUrProc",
        (false, false, false) => "redPairProc",
    });
    orders::write(out, order, &problem.signature);
    out.removal("dps", &problem.pairs, &remaining(proof));
    if removes_rules {
        out.removal("trs", &problem.rules, rules);
    }
    if lists_usable {
        out.rules("usableRules", chosen(&problem.rules, &orientation.is_usable));
    }
}

/// Why the change of a pair cannot be written.
pub(crate) fn obstacle(problem: &PairProblem, pair: usize, change: &Change) -> Option<&'static str> {
    match change {
        _ if problem.has_axioms() => Some("modulo theories"),
        Change::Narrow(_) if !problem.is_innermost && !problem.pairs[pair].rhs.is_linear() => {
            Some("if it narrows a right side that is not linear")
        }
        _ => None,
    }
}

/// CPF changes one pair at a time. Instances come first, since they are worked out from the old right sides.
fn transform(out: &mut Writer, problem: &PairProblem, changes: &Changes, replacements: &[Replacement]) {
    let mut changes: Vec<_> = changes.iter().zip(replacements).collect();
    changes.sort_by_key(|((_, change), _)| !matches!(change, Change::Instantiate));
    for ((&index, change), Replacement { pairs, is_usable }) in changes {
        out.open("dpProof");
        out.open(match change {
            Change::Narrow(_) => "narrowingProc",
            Change::Rewrite { .. } => "rewritingProc",
            Change::Instantiate => "instantiationProc",
            Change::InstantiateForwards => "forwardInstantiationProc",
        });
        out.rule(&problem.pairs[index]);
        match change {
            Change::Narrow(position) => {
                out.positions("positionInTerm", position);
                out.rules("narrowings", pairs);
            }
            Change::Rewrite { position, rule } => {
                let rule = out.names.spellings(&problem.rules[*rule])[0].clone();
                out.rewrite_step(position, &Rule { is_weak: false, ..rule }, &pairs[0].rhs);
                out.rule(&pairs[0]);
            }
            Change::Instantiate | Change::InstantiateForwards => out.rules("instantiations", pairs),
        }
        if let Some(is_usable) = is_usable {
            out.rules("usableRules", chosen(&problem.rules, is_usable));
        }
    }
}
