//! Writing automata with state-based Büchi acceptance and explicit labels.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use nestrel_base::text::Sink;
use nestrel_base::{Context, Result, owned};

use super::bdd::{Bdd, Connective, Node};
use super::formula::Printer;
use super::letters::{Meanings, internal_names, needs_binary};
use super::scanner::{is_word_byte, quoted};
use crate::format::require_no_calls;
use crate::nwa::{Automaton, Kind, State};

/// Writes `automaton`, which has no calls or returns, as a Büchi automaton called `name`.
///
/// Letters that were read from HOA are written as their formulas. Of up to 64 other letters each is a proposition, and
/// only that one holds in it; more are numbered in binary.
pub fn write_automaton(
    automaton: &Automaton,
    name: &str,
    out: &mut dyn Write,
    context: &Context,
) -> Result<()> {
    require_no_calls(automaton, "HOA")?;
    let labels = Labels::of(automaton, context)?;
    Sink::with(out, context, |sink| {
        writeln!(sink, "HOA: v1\nname: {}\nStates: {}", quoted(name), automaton.state_count())?;
        automaton.initial_states().iter().try_for_each(|state| writeln!(sink, "Start: {}", state.0))?;
        labels.header.iter().try_for_each(|line| writeln!(sink, "{line}"))?;
        sink.put("acc-name: Buchi\nAcceptance: 1 Inf(0)\n")?;
        sink.put("properties: trans-labels explicit-labels state-acc\n--BODY--\n")?;
        let mut edges = labels.edges.iter().peekable();
        for state in automaton.states() {
            let name =
                automaton.state_name(state).map(|name| format!(" {}", quoted(name))).unwrap_or_default();
            writeln!(
                sink,
                "State: {}{name}{}",
                state.0,
                if automaton.is_final(state) { " {0}" } else { "" }
            )?;
            while let Some((_, label, target)) = edges.next_if(|edge| edge.0 == state) {
                writeln!(sink, "[{}] {}", labels.texts[*label], target.0)?;
            }
        }
        sink.put("--END--\n")
    })
}

#[derive(Default)]
pub(in crate::format) struct Labels {
    /// What declares the propositions and aliases.
    pub(in crate::format) header: Vec<String>,
    pub(in crate::format) texts: Vec<String>,
    /// One for each pair of states that a letter connects, by source.
    pub(in crate::format) edges: Vec<(State, usize, State)>,
}

impl Labels {
    /// Labels without aliases, or `None` unless the letters are formulas. The header has just the propositions, each as
    /// `spell` writes it.
    pub(in crate::format) fn plain(
        automaton: &Automaton,
        spell: fn(&str) -> Result<String>,
        context: &Context,
    ) -> Result<Option<Self>> {
        context.call(|call| {
            let mut meanings = Meanings::new(call)?;
            let Some(nodes) = meanings.of_classes(&internal_names(automaton.alphabet()))? else {
                return Ok(None);
            };
            let header: Vec<_> = meanings.propositions.names().map(spell).collect::<Result<_>>()?;
            let mut labels = Self::default();
            let sets = labels.gather(automaton, context)?;
            labels.by_unions(&sets, &nodes, &mut Printer::new(&header).without_aliases(), meanings.bdd())?;
            Ok(Some(Self { header, ..labels }))
        })
    }

    /// Writes each set of letters as the formula of their union.
    fn by_unions(
        &mut self,
        sets: &[Vec<usize>],
        nodes: &[Node],
        printer: &mut Printer,
        bdd: &mut Bdd,
    ) -> Result<()> {
        for set in sets {
            let mut members: Vec<Node> = set.iter().map(|&member| nodes[member]).collect();
            let union = bdd.join(Connective::Or, &mut members)?;
            self.texts.push(printer.formula(union, bdd)?);
        }
        Ok(())
    }

    fn of(automaton: &Automaton, context: &Context) -> Result<Self> {
        context.call(|call| {
            let (names, mut labels) = (internal_names(automaton.alphabet()), Self::default());
            let sets = labels.gather(automaton, context)?;
            let mut meanings = Meanings::new(call)?;
            let classes = meanings.of_classes(&names)?;
            let is_named = classes.is_none();
            let nodes = match classes {
                Some(nodes) => nodes,
                None => {
                    meanings = Meanings::new(call)?;
                    meanings.of_names(&names, needs_binary(&names))?
                }
            };
            let count = meanings.propositions.len();
            labels.header.push(item(&format!("AP: {count}"), meanings.propositions.names()));
            let numbers: Vec<_> = (0..count).map(|number| number.to_string()).collect();
            let mut printer = Printer::new(&numbers);
            if is_named {
                let codes = nodes
                    .iter()
                    .map(|&node| printer.formula(node, meanings.bdd()))
                    .collect::<Result<Vec<_>>>()?;
                labels.by_aliases(&sets, &names, &codes);
                return Ok(labels);
            }
            labels.by_unions(&sets, &nodes, &mut printer, meanings.bdd())?;
            let aliases = printer.take_aliases();
            labels.header.extend(aliases.map(|(number, formula)| format!("Alias: @{number} {formula}")));
            Ok(labels)
        })
    }

    /// Fills in the edges, and gives the letters of each label, as positions among the internal ones.
    fn gather(&mut self, automaton: &Automaton, context: &Context) -> Result<Vec<Vec<usize>>> {
        let internal: Vec<_> = automaton.alphabet().letters_of(Kind::Internal).collect();
        let (mut numbers, mut transitions) =
            (HashMap::new(), automaton.transitions(Kind::Internal).peekable());
        context.call(|call| {
            automaton.states().try_for_each(|source| {
                let mut by_target = BTreeMap::<State, Vec<usize>>::new();
                while let Some(transition) = transitions.next_if(|transition| transition.source == source) {
                    call.tick(4)?;
                    let position = internal.partition_point(|&letter| letter < transition.letter);
                    by_target.entry(transition.target).or_default().push(position);
                }
                owned::reserve(&mut self.edges, by_target.len())?;
                for (target, set) in by_target {
                    let fresh = numbers.len();
                    self.edges.push((source, *numbers.entry(set).or_insert(fresh), target));
                }
                Ok(())
            })
        })?;
        let mut sets = vec![Vec::new(); numbers.len()];
        numbers.into_iter().for_each(|(set, number)| sets[number] = set);
        Ok(sets)
    }

    /// Gives each named letter an alias, which is its name if all names can be one.
    fn by_aliases(&mut self, sets: &[Vec<usize>], names: &[&str], codes: &[String]) {
        let are_words = names.iter().all(|name| !name.is_empty() && name.bytes().all(is_word_byte));
        let alias =
            |letter: usize| if are_words { format!("@{}", names[letter]) } else { format!("@{letter}") };
        self.header.extend(
            codes.iter().enumerate().map(|(letter, code)| format!("Alias: {} {code}", alias(letter))),
        );
        self.texts.extend(
            sets.iter().map(|set| set.iter().map(|&letter| alias(letter)).collect::<Vec<_>>().join(" | ")),
        );
    }
}

fn item<'a>(start: &str, strings: impl Iterator<Item = &'a str>) -> String {
    strings.fold(start.to_owned(), |line, string| line + " " + &quoted(string))
}
