//! Match-bounds, by completing an automaton.
//!
//! Letters carry heights up to a top. A step gives its new letters one more than the least height in its redex, or
//! the top. Steps whose redex has a letter below the top shrink the multiset of such heights, and the others leave it
//! alone. So a rule with no reachable redex wholly at the top applies finitely often. (Geser, Hofbauer, Waldmann,
//! Match-Bounded String Rewriting Systems, 2004; Approximating Relative Match-Bounds, 2022.)
//!
//! The automaton is the least one that has the start strings and, beside each redex path, empty links into and out of
//! a path for the right side. Every state is initial and state 0 is final. For forward closures, a proper prefix of a
//! left side that ends in state 0 is also linked to the rule's right side at height 0.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use nestrel_base::memory;
use nestrel_proof::term::Symbol;
use nestrel_proof::{Effort, Halt, require_room};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{StringSystem, require_forward_closures};

/// States, links, partial matches and the connections between them. It keeps the memory near 400 MB.
const MAX_FACTS: usize = 6 << 20;
const FINAL: u32 = 0;
const ROOT: u32 = 0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchBound {
    pub(crate) top: u8,
    /// The start strings are the right sides of forward closures, and otherwise all strings.
    pub(crate) forward_closures: bool,
    /// Redexes below the top share a path only if their leftmost lowest letter is the same transition, at the same
    /// place in the left side. Otherwise there is one path for each rule and height.
    pub(crate) is_exact: bool,
}

/// The automaton, without what it took to build it.
pub struct Automaton {
    /// For each state, the letter that leads to the next one, with its height.
    pub(crate) letters: Vec<Option<(Symbol, u8)>>,
    /// The empty transitions, sorted by their sources.
    pub(crate) links: Vec<(u32, u32)>,
    /// False if the construction has stopped because every rule reaches the top.
    pub(crate) is_closed: bool,
    /// Whether no rule reaches the top, not even a weak one.
    pub(crate) bounds_all: bool,
}

pub(crate) struct Completed {
    states: Vec<State>,
    /// By rule. Once all do, the automaton is left incomplete.
    pub(crate) reaches_top: Vec<bool>,
}

impl Completed {
    pub(crate) fn automaton(&self) -> Automaton {
        let links = self
            .states
            .iter()
            .zip(0..)
            .flat_map(|(state, from)| state.links.iter().map(move |&to| (from, to)));
        Automaton {
            letters: self.states.iter().map(|state| state.letter).collect(),
            links: links.collect(),
            is_closed: self.reaches_top.contains(&false),
            bounds_all: !self.reaches_top.contains(&true),
        }
    }
}

#[derive(Default)]
struct State {
    /// A letter with its height, which leads to the next state.
    letter: Option<(Symbol, u8)>,
    links: Ids,
    /// The partial matches that have been followed from here.
    matches: Ids,
}

type Ids = SmallVec<[u32; 3]>;

/// A prefix of some left sides, read along any paths that end in one state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Match {
    prefix: u32,
    state: u32,
    lowest: Lowest,
}

/// The least height and, for an exact bound, the state and the prefix before the first letter that has it.
type Lowest = (u8, [u32; 2]);

struct Known {
    key: Match,
    earlier: Ids,
    /// The states to which the beginning of each of its paths is linked.
    targets: Ids,
}

#[derive(Default)]
struct Prefix {
    whole_rules: Ids,
    longer_rules: Ids,
    /// A state that is linked to the right sides of the longer rules.
    junction: Option<u32>,
}

enum Task {
    Follow(u32),
    Link(u32, u32),
    LinkBeginnings(u32, u32),
}

struct Completion<'a> {
    system: &'a StringSystem,
    bound: MatchBound,
    automaton: Completed,
    prefixes: Vec<Prefix>,
    extensions: HashMap<(u32, Symbol), u32>,
    paths: HashMap<(u32, Lowest), u32>,
    /// For forward closures, the first state of each right side at height 0.
    starts: Vec<u32>,
    matches: Vec<Known>,
    match_ids: HashMap<Match, u32>,
    links: HashSet<(u32, u32)>,
    linked_beginnings: HashSet<(u32, u32)>,
    tasks: VecDeque<Task>,
    rules_below_top: usize,
    facts: usize,
}

pub(crate) fn complete(
    system: &StringSystem,
    bound: &MatchBound,
    effort: &Effort,
) -> Result<Completed, Halt> {
    // Starting only from right sides of forward closures rests on the theorem of Dershowitz.
    if bound.forward_closures {
        require_forward_closures(system)?;
    }
    effort.spend(system.size())?;
    let mut completion = Completion::new(system, *bound);
    // The automaton is closed once no task is left. It may stop earlier only when no rule will be removed.
    while let Some(task) = completion.tasks.pop_front().filter(|_| completion.rules_below_top > 0) {
        let before = completion.facts;
        match task {
            Task::Follow(id) => completion.follow(id),
            Task::Link(from, to) => completion.link(from, to),
            Task::LinkBeginnings(id, target) => completion.link_beginnings(id, target),
        }
        effort.spend(1 + completion.facts - before)?;
        require_room!(memory::is_within(completion.facts, MAX_FACTS), "the automaton is too large");
    }
    Ok(completion.automaton)
}

impl<'a> Completion<'a> {
    fn new(system: &'a StringSystem, bound: MatchBound) -> Self {
        let mut this = Self {
            system,
            bound,
            automaton: Completed { states: Vec::new(), reaches_top: vec![false; system.rules.len()] },
            prefixes: vec![Prefix::default()],
            extensions: HashMap::default(),
            paths: HashMap::default(),
            starts: Vec::new(),
            matches: Vec::new(),
            match_ids: HashMap::default(),
            links: HashSet::default(),
            linked_beginnings: HashSet::default(),
            tasks: VecDeque::new(),
            rules_below_top: system.rules.len(),
            facts: 0,
        };
        for (rule, index) in system.rules.iter().zip(0..) {
            let mut prefix = ROOT;
            for &letter in &rule.lhs {
                this.prefixes[prefix as usize].longer_rules.push(index);
                prefix = *this.extensions.entry((prefix, letter)).or_insert(this.prefixes.len() as u32);
                this.prefixes.resize_with(this.extensions.len() + 1, Prefix::default);
            }
            this.prefixes[prefix as usize].whole_rules.push(index);
        }
        this.add_path(&[], 0);
        if bound.forward_closures {
            for rule in &system.rules {
                let start = this.add_path(&rule.rhs, 0);
                this.tasks.push_back(Task::Link(start + rule.rhs.len() as u32, FINAL));
                this.starts.push(start);
            }
        } else {
            for letter in system.letters() {
                let start = this.add_path(&[letter], 0);
                this.tasks.extend([Task::Link(FINAL, start), Task::Link(start + 1, FINAL)]);
            }
        }
        this
    }

    /// Gives the first of its consecutive states.
    fn add_path(&mut self, word: &[Symbol], height: u8) -> u32 {
        let start = self.automaton.states.len() as u32;
        for (letter, state) in word.iter().map(|&letter| Some((letter, height))).chain([None]).zip(start..) {
            self.automaton.states.push(State { letter, ..State::default() });
            self.facts += 1;
            let begins = letter.is_some_and(|(letter, _)| self.extensions.contains_key(&(ROOT, letter)));
            if begins || !self.prefixes[ROOT as usize].whole_rules.is_empty() {
                self.add_match(Match { prefix: ROOT, state, lowest: (self.bound.top, [0; 2]) });
            }
        }
        start
    }

    fn add_match(&mut self, key: Match) -> u32 {
        *self.match_ids.entry(key).or_insert_with(|| {
            self.tasks.push_back(Task::Follow(self.matches.len() as u32));
            self.matches.push(Known { key, earlier: Ids::new(), targets: Ids::new() });
            self.facts += 1;
            self.matches.len() as u32 - 1
        })
    }

    fn extend(&mut self, id: u32, longer: Match) {
        let longer = self.add_match(longer);
        let longer = &mut self.matches[longer as usize];
        longer.earlier.push(id);
        self.facts += 1 + longer.targets.len();
        self.tasks.extend(longer.targets.iter().map(|&target| Task::LinkBeginnings(id, target)));
    }

    fn follow(&mut self, id: u32) {
        let key @ Match { prefix, state, lowest } = self.matches[id as usize].key;
        if prefix == ROOT {
            self.add_redexes(id, key);
        } else {
            self.automaton.states[state as usize].matches.push(id);
            for next in self.automaton.states[state as usize].links.clone() {
                self.extend(id, Match { state: next, ..key });
            }
            // A forward closure extends to the right: a prefix of a left side at the end of a string is completed and
            // rewritten.
            if state == FINAL && self.bound.forward_closures {
                let junction = self.junction(prefix);
                self.tasks.push_back(Task::LinkBeginnings(id, junction));
            }
        }
        let Some((letter, height)) = self.automaton.states[state as usize].letter else { return };
        let Some(&longer) = self.extensions.get(&(prefix, letter)) else { return };
        let place = if self.bound.is_exact { [state, prefix] } else { [0; 2] };
        let next = Match {
            prefix: longer,
            state: state + 1,
            lowest: if height < lowest.0 { (height, place) } else { lowest },
        };
        self.add_redexes(id, next);
        if !self.prefixes[longer as usize].longer_rules.is_empty() {
            self.extend(id, next);
        }
    }

    /// For each rule whose left side is the prefix of `whole`, which begins where the match `id` does.
    fn add_redexes(&mut self, id: u32, whole: Match) {
        for rule in self.prefixes[whole.prefix as usize].whole_rules.clone() {
            let (rhs, (least, _)) = (&self.system.rules[rule as usize].rhs, whole.lowest);
            // A step whose redex is wholly at the top does not shrink the multiset, so its rule must stay.
            if least == self.bound.top
                && !std::mem::replace(&mut self.automaton.reaches_top[rule as usize], true)
            {
                self.rules_below_top -= 1;
            }
            // Closure under the step: the right side, one higher than the least letter, runs beside the redex.
            let start = match self.paths.get(&(rule, whole.lowest)) {
                Some(&start) => start,
                None => self.add_path(rhs, least.saturating_add(1).min(self.bound.top)),
            };
            self.paths.insert((rule, whole.lowest), start);
            self.facts += 2;
            self.tasks
                .extend([Task::LinkBeginnings(id, start), Task::Link(start + rhs.len() as u32, whole.state)]);
        }
    }

    fn junction(&mut self, prefix: u32) -> u32 {
        if let Some(junction) = self.prefixes[prefix as usize].junction {
            return junction;
        }
        let junction = self.add_path(&[], 0);
        let Prefix { longer_rules, junction: known, .. } = &mut self.prefixes[prefix as usize];
        *known = Some(junction);
        self.facts += longer_rules.len();
        self.tasks.extend(longer_rules.iter().map(|&rule| Task::Link(junction, self.starts[rule as usize])));
        junction
    }

    fn link(&mut self, from: u32, to: u32) {
        if from != to && self.links.insert((from, to)) {
            self.automaton.states[from as usize].links.push(to);
            for id in self.automaton.states[from as usize].matches.clone() {
                self.extend(id, Match { state: to, ..self.matches[id as usize].key });
            }
        }
    }

    fn link_beginnings(&mut self, id: u32, target: u32) {
        let known = &mut self.matches[id as usize];
        if known.key.prefix == ROOT {
            let from = known.key.state;
            self.link(from, target);
        } else if self.linked_beginnings.insert((id, target)) {
            known.targets.push(target);
            self.facts += known.earlier.len();
            self.tasks.extend(known.earlier.iter().map(|&earlier| Task::LinkBeginnings(earlier, target)));
        }
    }
}
