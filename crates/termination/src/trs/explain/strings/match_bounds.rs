//! The English for match-bounds: the whole automaton, and the conditions that a reader has to check on it.

use std::fmt::Write;

use nestrel_proof::Page;
use nestrel_proof::term::Signature;

use crate::trs::kernel::strings::MatchBound;
use crate::trs::kernel::strings::match_bounds::Automaton;

pub(super) fn explain(signature: &Signature, bound: &MatchBound, automaton: &Automaton, page: &mut Page) {
    page.criterion("Match-bounds", "Geser, Hofbauer, Waldmann: Match-Bounded String Rewriting Systems, 2004");
    page.paragraph(format!(
        "Letters have heights up to the top, {}. A step gives its new letters one more than the least height in its \
         redex, or the top, so only finitely many steps have a letter below the top.",
        bound.top
    ));
    if !automaton.is_closed {
        return page.paragraph("Every rule may have a redex wholly at the top height, so none is removed.");
    }
    page.paragraph(format!(
        "The automaton below has {} states. Every state is initial, and state 0 is final. It is closed under such \
         steps: if a left side leads from one state to another, so does the right side at its new height.",
        automaton.letters.len()
    ));
    page.paragraph(match bound.forward_closures {
        true => {
            "A string system terminates if it does on the right sides of its forward closures (Dershowitz: Termination of \
             Linear Rewriting Systems, 1981), and the automaton accepts those. Each right side at height 0 leads to state 0, \
             from some state and from every state from which a non-empty proper prefix of its left side does."
        }
        false => "It accepts all strings at height 0: each letter of the rules leads from state 0 to itself.",
    });
    page.lines(
        "The transitions on letters, as paths of states with letter:height between them:",
        paths(signature, automaton),
    );
    page.lines(
        "The empty transitions, from a state to each of a list:",
        automaton.links.chunk_by(|first, second| first.0 == second.0).map(|links| {
            let targets: Vec<_> = links.iter().map(|(_, to)| to.to_string()).collect();
            format!("{} to {}", links[0].0, targets.join(" "))
        }),
    );
}

fn paths(signature: &Signature, automaton: &Automaton) -> Vec<String> {
    let (mut paths, mut path) = (Vec::new(), String::new());
    for (state, letter) in automaton.letters.iter().enumerate() {
        match letter {
            Some((letter, height)) => _ = write!(path, "{state} {}:{height} ", signature.name(*letter)),
            None if path.is_empty() => {}
            None => paths.push(std::mem::take(&mut path) + &state.to_string()),
        }
    }
    paths
}
