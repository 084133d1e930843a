//! The English for string systems and their steps.

mod match_bounds;

use foldhash::HashSet;
use nestrel_proof::Page;
use nestrel_proof::term::{Signature, Symbol};

use crate::trs::kernel::strings::tiling::{TileAlphabet, Tiled};
use crate::trs::kernel::strings::{Step, StringRule, StringSystem, Tiling, Weights};
use crate::trs::kernel::{Evidence, Goal};

fn word(signature: &Signature, word: &[Symbol]) -> String {
    if word.is_empty() {
        "ε".into()
    } else {
        word.iter().map(|&letter| signature.name(letter)).collect::<Vec<_>>().join(" ")
    }
}

fn show(signature: &Signature, rule: &StringRule) -> String {
    format!(
        "{} {} {}",
        word(signature, &rule.lhs),
        if rule.is_weak { "->=" } else { "->" },
        word(signature, &rule.rhs)
    )
}

fn all_rules(system: &StringSystem) -> impl Iterator<Item = String> {
    system.rules.iter().map(|rule| show(&system.signature, rule))
}

pub(super) fn describe(system: &StringSystem, page: &mut Page) {
    page.paragraph(super::goal::claim(
        "sequence of strings",
        "rules",
        system.rules.iter().any(|rule| rule.is_weak),
    ));
    page.lines("The rules:", all_rules(system));
}

/// A goal with weak rules alone is not listed, so then only the strict ones are known to be gone.
pub(super) fn removed(system: &StringSystem, subgoals: &[&Goal]) -> Vec<String> {
    let kept: HashSet<_> = match subgoals {
        [Goal::Strings(rest)] => rest.rules.iter().collect(),
        _ => system.rules.iter().filter(|rule| rule.is_weak).collect(),
    };
    system
        .rules
        .iter()
        .filter(|rule| !kept.contains(rule))
        .map(|rule| show(&system.signature, rule))
        .collect()
}

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, subgoals: &[&Goal], page: &mut Page) {
    let mut plain = |title: &str, text| {
        page.title = title.into();
        page.paragraph(text);
    };
    match (goal, step, evidence) {
        (_, Step::FromTerms, _) => plain(
            "Terms as strings",
            "All symbols of the rules are unary, so a(b(x)) is read as the string a b.",
        ),
        (_, Step::ToTerms, _) => plain("Strings as terms", "The string a b is read as the term a(b(x))."),
        (_, Step::Reverse, _) => {
            plain("Reversal", "The mirror image of a sequence is a sequence of the mirrored rules.")
        }
        (_, Step::Strengthen, _) => {
            plain("Weak rules as strict", "It is enough to prove that all rules together terminate.")
        }
        (_, Step::Strip(_), _) => plain(
            "Common ends",
            "Letters with which both sides of a rule begin or end are dropped. Each step of an old rule is a step of \
             the new one.",
        ),
        (_, Step::Invert, _) => plain(
            "Inversion",
            "All rules keep the length, so a sequence with infinitely many strict steps has a cycle with one. Read \
             backwards, that is a cycle of the rules with their sides swapped.",
        ),
        (_, Step::ContextClosure, _) => plain(
            "Context closure",
            "Each rule with an empty side is replaced by a copy with each letter in front. Letters that are in no rule \
             cut a string into parts, so only strings of the rules' letters matter. If one of those is put before all \
             strings of a sequence, each of its steps is a step of the new rules.",
        ),
        (Goal::Strings(system), Step::Weights(weights), _) => {
            page.criterion("Weights", "Geser: Relative Termination, 1990");
            page.lines(
                "These letters have a weight, and the others none:",
                weighted(&system.signature, weights),
            );
            page.lines("No rule gains weight. These lose some, and are removed:", removed(system, subgoals));
        }
        (Goal::Strings(system), Step::MatchBound(bound), Evidence::Automaton(automaton)) => {
            match_bounds::explain(&system.signature, bound, automaton, page);
            page.lines(
                "These rules have no redex wholly at the top height, and are removed:",
                removed(system, subgoals),
            );
        }
        (Goal::Strings(system), Step::Tile(tiling), Evidence::Tiles(alphabet)) => {
            tiles(system, tiling, alphabet, page)
        }
        (Goal::Strings(system), Step::TiledWeights(tiling, rounds), Evidence::TiledRules(tiled)) => {
            tiles(system, tiling, &tiled.alphabet, page);
            tiled_weights(system, tiled, rounds, subgoals, page);
        }
        (Goal::Strings(system), Step::FullTile(_), Evidence::TiledRules(tiled)) => {
            all_tiles(system, &tiled.alphabet, page)
        }
        (Goal::Strings(system), Step::FullTiledWeights(_, weights), Evidence::TiledRules(tiled)) => {
            all_tiles(system, &tiled.alphabet, page);
            tiled_weights(system, tiled, std::slice::from_ref(weights), subgoals, page);
        }
        _ => unreachable!("the kernel gives each step its sort of evidence"),
    }
}

fn weighted(signature: &Signature, weights: &Weights) -> impl Iterator<Item = String> {
    let heavy = signature.symbols().zip(weights).filter(|(_, weight)| **weight > 0);
    heavy.map(|(letter, weight)| format!("{}: {weight}", signature.name(letter)))
}

fn tiles(system: &StringSystem, tiling: &Tiling, alphabet: &TileAlphabet, page: &mut Page) {
    page.criterion(
        "Sparse tiling",
        "Geser, Hofbauer, Waldmann: Sparse Tiling through Overlap Closures for Termination of String Rewriting, 2019",
    );
    page.paragraph(format!(
        "A string between the markers < and > is replaced by its factors of length {}. Only those in right sides of {} \
         closures are needed. Each rule is copied for every context that they allow.",
        tiling.width,
        if tiling.forward_closures { "forward" } else { "overlap" }
    ));
    abbreviations(system, alphabet, page);
}

fn all_tiles(system: &StringSystem, alphabet: &TileAlphabet, page: &mut Page) {
    page.criterion("Full tiling", "Zantema: Termination of Term Rewriting by Semantic Labelling, 1995");
    page.paragraph(format!(
        "A string is padded and replaced by its factors of length {}. Each rule is copied for every left and right \
         context that is one letter shorter.",
        alphabet.width
    ));
    abbreviations(system, alphabet, page);
}

fn tiled_weights(
    system: &StringSystem,
    tiled: &Tiled,
    rounds: &[Weights],
    subgoals: &[&Goal],
    page: &mut Page,
) {
    if tiled.system.rules.is_empty() {
        page.paragraph("There are no tiled rules.");
    }
    page.lines("The tiled rules:", all_rules(&tiled.system));
    for weights in rounds {
        let introduction =
            "No tiled rule that is left gains weight by these, and those that lose some are removed:";
        page.lines(introduction, weighted(&tiled.system.signature, weights));
    }
    page.lines("These rules have no tiled copy left, and are removed:", removed(system, subgoals));
}

fn abbreviations(system: &StringSystem, alphabet: &TileAlphabet, page: &mut Page) {
    let meaning = |(name, factor): (String, Option<String>)| Some(format!("{name} = {}", factor?));
    page.lines("Long names are abbreviated:", alphabet.names(&system.signature).filter_map(meaning));
}
