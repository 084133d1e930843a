//! Proofs about a system of terms or strings, with or without theories.

use std::rc::Rc;

use nestrel_base::Result;
use nestrel_proof::term::Rule;

use super::names::Names;
use super::writer::Writer;
use super::{Proof, bounds, counted, labelling, lack, orders, pairs, refuse, remaining, uncurrying};
use crate::trs::kernel::strings::{Step as Strings, StringRule};
use crate::trs::kernel::transformations::Step as Transformation;
use crate::trs::kernel::{self, Evidence, Goal, Step, variants};

/// `None` stands for the proof of a system that has only weak rules.
pub(super) fn write(out: &mut Writer, proof: Option<&Proof>) -> Result<()> {
    out.check()?;
    let Some(proof) = proof else {
        begin(out);
        out.empty(if out.is_equational { "acRIsEmpty" } else { "rIsEmpty" });
        return Ok(());
    };
    let next = proof.subproofs.first();
    match (proof.goal, proof.step, proof.evidence) {
        (Goal::Terms(system), Step::Strings(Strings::FromTerms), _) if !system.normal_forms.is_empty() => {
            // Strings have no strategy, and CeTA forgets it at a reversal.
            let rules = system.rules.iter().filter_map(StringRule::of);
            let mirrored: Vec<_> = rules.map(|rule| rule.reversed().to_terms()).collect();
            reverse(out, &system.rules, &mirrored);
            reverse(out, &mirrored, &system.rules);
        }
        (_, Step::Entry | Step::Strings(Strings::FromTerms | Strings::ToTerms), _) => {}
        (_, Step::Variants(variants::Step::Modulo), _) => {}
        (_, Step::Transformations(Transformation::ForgetStrategy), _) => {
            // So does uncurrying, and CPF has no step that does only this.
            let is_uncurried =
                |next: &Proof| matches!(next.step, Step::Transformations(Transformation::Uncurry(_)));
            refuse(proof, (!next.is_some_and(is_uncurried)).then_some("except before uncurrying"))?;
        }
        (_, Step::Orders(order), Evidence::Orientation(orientation)) => {
            refuse(proof, orders::obstacle(proof.goal, order, orientation))?;
            begin(out);
            out.open(if out.is_equational { "acRuleRemoval" } else { "ruleRemoval" });
            orders::write(out, order, proof.goal.signature());
            out.removal("trs", &counted(proof.goal), &remaining(proof));
        }
        (Goal::Strings(system), Step::Strings(Strings::Weights(weights)), _) => {
            begin(out);
            out.open("ruleRemoval");
            orders::write_weights(out, weights, system);
            out.removal("trs", &counted(proof.goal), &remaining(proof));
        }
        (_, Step::Strings(Strings::Reverse), _) => reverse(out, &counted(proof.goal), &remaining(proof)),
        (Goal::Strings(system), Step::Strings(Strings::ContextClosure), _) => {
            labelling::close_empty_sides(out, system)
        }
        (_, Step::Strings(Strings::Strengthen), _) => {
            return split(out, &counted(proof.goal), |out| write(out, next), None);
        }
        (_, Step::Strings(Strings::MatchBound(bound)), Evidence::Automaton(automaton)) => {
            refuse(proof, bound.forward_closures.then_some("on forward closures"))?;
            refuse(proof, (!automaton.bounds_all).then_some("unless they remove every rule"))?;
            begin(out);
            bounds::write(out, automaton);
            return Ok(());
        }
        (Goal::Strings(system), Step::Strings(Strings::FullTile(_)), Evidence::TiledRules(tiled)) => {
            labelling::tile(out, system, tiled);
        }
        (
            Goal::Strings(system),
            Step::Strings(Strings::FullTiledWeights(_, weights)),
            Evidence::TiledRules(tiled),
        ) => {
            return labelling::weigh_tiles(out, system, tiled, weights, proof);
        }
        (Goal::Terms(system), Step::Transformations(Transformation::RootLabel), Evidence::Labels(labels)) => {
            refuse(proof, labelling::obstacle(system))?;
            labelling::label_roots(out, system, labels, &remaining(proof));
        }
        (Goal::Terms(system), Step::Transformations(Transformation::Uncurry(application)), _) => {
            let Some(Goal::Terms(uncurried)) = next.map(|next| next.goal) else {
                return Err(lack(proof, None));
            };
            refuse(proof, uncurrying::obstacle(system, uncurried))?;
            uncurrying::write(out, system, *application, uncurried);
        }
        (_, Step::Pairs(kernel::pairs::Step::DependencyPairs), _) => return pairs::enter(out, proof),
        (Goal::Equational(system), Step::Variants(variants::Step::EquationalPairs), _) => {
            return pairs::enter_modulo(out, system, proof);
        }
        _ => return Err(lack(proof, None)),
    }
    write(out, next)
}

/// Opens the proof of a system.
pub(super) fn begin(out: &mut Writer) {
    out.open(if out.is_equational { "acTerminationProof" } else { "trsTerminationProof" });
}

/// Some rules terminate relative to the others, and the others do by themselves.
pub(super) fn split(
    out: &mut Writer,
    some: &[Rule],
    relatively: impl FnOnce(&mut Writer) -> Result<()>,
    others: Option<&Proof>,
) -> Result<()> {
    begin(out);
    out.open("split");
    out.rules("trs", some);
    out.scope(relatively)?;
    write(out, others)
}

fn reverse(out: &mut Writer, rules: &[Rule], mirrored: &[Rule]) {
    let spelled = mirrored.iter().zip(rules).flat_map(|(new, old)| out.names.inherited(new, old));
    out.names = Rc::new(Names::new(out.names.symbols.clone(), spelled));
    begin(out);
    out.open("stringReversal");
    out.rules("trs", mirrored);
}
