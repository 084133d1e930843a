//! The automaton of a match-bound.
//!
//! The kernel joins paths by empty transitions, over which CeTA takes very long. So only state 0 and the states inside
//! paths are written, and each letter leads straight between those. A word passes through one of them after each letter.

use std::collections::BTreeSet;

use nestrel_proof::term::Symbol;

use super::writer::Writer;
use crate::trs::kernel::strings::match_bounds::Automaton;

/// From a state, by a letter with its height or by none, to a state.
type Transition = (usize, Option<(Symbol, u8)>, usize);

/// Those that are written.
pub(crate) fn transitions(automaton: &Automaton) -> impl Iterator<Item = Transition> {
    let Automaton { letters, links, .. } = automaton;
    let is_kept =
        move |state: usize| state == 0 || (letters[state].is_some() && letters[state - 1].is_some());
    let (mut after, mut before) = (vec![Vec::new(); letters.len()], vec![Vec::new(); letters.len()]);
    for &(from, to) in links {
        after[from as usize].push(to as usize);
        before[to as usize].push(from as usize);
    }
    // The first kept states on the ways from these.
    let nearest = move |states: &[usize], links: &[Vec<usize>]| {
        let (mut seen, mut waiting) = (BTreeSet::new(), states.to_vec());
        while let Some(state) = waiting.pop() {
            if seen.insert(state) && !is_kept(state) {
                waiting.extend(&links[state]);
            }
        }
        Vec::from_iter(seen.into_iter().filter(|&state| is_kept(state)))
    };
    letters.iter().enumerate().flat_map(move |(state, &letter)| {
        let mut found = Vec::new();
        if letter.is_some() {
            let targets = nearest(&[state + 1], &after);
            for from in nearest(&[state], &before) {
                found.extend(targets.iter().map(|&to| (from, letter, to)));
            }
        }
        // A rule with an empty right side still needs an empty transition.
        if is_kept(state) {
            let others = nearest(&after[state], &after).into_iter().filter(|&to| to != state);
            found.extend(others.map(|to| (state, None, to)));
        }
        found
    })
}

pub(super) fn write(out: &mut Writer, automaton: &Automaton) {
    let final_states = |out: &mut Writer| out.element("finalStates", |out| out.leaf("state", 0));
    out.open("bounds");
    out.element("type", |out| out.empty("match"));
    out.leaf("bound", automaton.letters.iter().flatten().map(|&(_, height)| height).max().unwrap_or(0));
    final_states(out);
    out.open("treeAutomaton");
    final_states(out);
    out.open("transitions");
    for each in transitions(automaton) {
        if out.check().is_err() {
            return;
        }
        transition(out, each);
    }
}

/// A tree automaton reads a string from its end, so the transition is turned round.
fn transition(out: &mut Writer, (from, letter, to): Transition) {
    out.element("transition", |out| {
        out.element("lhs", |out| {
            if let Some((letter, height)) = letter {
                out.symbol(letter);
                out.leaf("height", height);
            }
            out.leaf("state", to);
        });
        out.element("rhs", |out| out.leaf("state", from));
    });
}
