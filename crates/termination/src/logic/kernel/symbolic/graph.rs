//! From a Prolog program to a definite one, by a symbolic evaluation graph.
//!
//! Each node is a pattern of calls, and is evaluated on its own. A call on the way is unfolded, or else it is an
//! instance of a node: then it is assumed to have any number of answers, with the kinds that the node promises. If each
//! node keeps its promise provided that its calls do, all do, by induction on runs.
//!
//! Each node becomes a predicate. Each way to an answer becomes a clause, whose body has the instances and the tests on
//! that way. So every answer of a call follows from these clauses. Each way to an instance becomes a clause too, which
//! fails after it. An evaluation is finite, so an infinite run has an infinite chain of instances, each within the one
//! before. By the lifting lemma, that gives an infinite derivation.

use foldhash::{HashMap, HashSet};
use nestrel_proof::term::{Signature, Symbol, Term};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::machine::{Event, Machine, Purpose};
use super::state::{Kind, Pattern, State, tuple};
use super::vocabulary::{NewSymbols, Vocabulary};
use crate::logic::kernel::program::{MAX_SIZE, Program, predicate};
use crate::logic::{Clause, ProblemData, Query};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Graph {
    pub(crate) symbols: NewSymbols,
    /// Whether the query's terms count as exact, and the clauses keep the tests.
    pub(crate) assumes_integers: bool,
    /// Whether each `findall/3` gives a ground list.
    pub(crate) collects_ground: bool,
    /// The first has the queries.
    pub(crate) nodes: Vec<Node>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Node {
    pub(crate) pattern: Pattern,
    /// The kinds of the pattern's variables in each answer.
    pub(crate) exits: Vec<Kind>,
    /// For each call after the first, the node of which it is an instance, or `None` if it is unfolded.
    pub(crate) calls: Vec<Option<usize>>,
}

/// The calls that a problem asks about.
pub(crate) fn queries(query: &Query, assumes_integers: bool) -> Pattern {
    let input = if assumes_integers { Kind::Exact } else { Kind::Ground };
    let kinds = query.inputs.iter().map(|&is_input| if is_input { input } else { Kind::Any });
    Pattern { atom: query.most_general(), kinds: kinds.collect() }
}

/// The least kinds of the first call's variables in an answer.
pub(crate) fn exits(mut answer: State, vocabulary: &Vocabulary) -> Vec<Kind> {
    let terms = answer.top().answer.clone();
    terms.arguments().iter().map(|term| answer.kind_of(term, vocabulary)).collect()
}

/// The ways to answers and to instances, as clauses over the nodes' predicates.
struct Ways {
    predicates: Vec<Symbol>,
    keeps_tests: bool,
    /// Each with whether it ends in an answer.
    clauses: Vec<(Clause, bool)>,
    size: usize,
}

impl Graph {
    /// The definite program, and for each node the clause that defines its predicate by its atom.
    pub(crate) fn apply(
        &self,
        problem: &ProblemData,
        effort: &Effort,
    ) -> Result<(Program, Vec<Clause>), Halt> {
        let Self { symbols, assumes_integers, collects_ground, nodes } = self;
        let mut vocabulary = Vocabulary::new(problem, symbols, effort)?;
        let has_queries =
            nodes.first().is_some_and(|first| first.pattern == queries(&problem.query, *assumes_integers));
        require!(has_queries, "the first node is not that of the queries");
        for Node { pattern, exits, .. } in nodes {
            effort.spend(3 * pattern.atom.size())?;
            pattern.validate(&vocabulary)?;
            require!(
                exits.len() == pattern.kinds.len() && !exits.contains(&Kind::Free),
                "a node's exits are malformed"
            );
        }
        let mut meanings = Vec::new();
        for (Node { pattern, .. }, number) in nodes.iter().zip(1usize..) {
            let name = format!("{}@{number}", vocabulary.signature.name(predicate(&pattern.atom)));
            let head = Term::apply(vocabulary.add_predicate(&name, pattern.kinds.len()), pattern.variables());
            meanings.push(Clause { head, body: vec![pattern.atom.clone()] });
        }
        let predicates = meanings.iter().map(|meaning| predicate(&meaning.head)).collect();
        let mut ways = Ways { predicates, keeps_tests: *assumes_integers, clauses: Vec::new(), size: 0 };
        let purpose =
            Purpose::Calls { assumes_integers: *assumes_integers, collects_ground: *collects_ground };
        let mut machine = Machine::new(vocabulary, purpose, effort);
        (0..nodes.len()).try_for_each(|number| self.evaluate(number, &mut machine, &mut ways, effort))?;
        let Vocabulary { mut signature, tests, .. } = machine.vocabulary;
        let query = Query { predicate: ways.predicates[0], inputs: problem.query.inputs.clone() };
        let clauses = ways.into_clauses(&mut signature, effort)?;
        let has_tests =
            clauses.iter().flat_map(|clause| &clause.body).any(|atom| tests.of(predicate(atom)).is_some());
        Ok((Program::new(signature, clauses, query, has_tests.then_some(tests)), meanings))
    }

    fn evaluate(
        &self,
        number: usize,
        machine: &mut Machine,
        ways: &mut Ways,
        effort: &Effort,
    ) -> Result<(), Halt> {
        let node = &self.nodes[number];
        // The first call is unfolded, so no cycle of instances is without a step.
        let mut choices = [&None].into_iter().chain(&node.calls);
        machine.start(&node.pattern, &[]);
        while let Some(event) = machine.next_event()? {
            match event {
                Event::Call(mut call) => {
                    let choice =
                        choices.next().ok_or_else(|| Halt::invalid("a node has more calls than it lists"))?;
                    let Some(index) = *choice else {
                        machine.unfold(call);
                        continue;
                    };
                    let target =
                        self.nodes.get(index).ok_or_else(|| Halt::invalid("there is no such node"))?;
                    // The target has all calls that this one stands for.
                    let arguments = target.pattern.covers(&call.atom, &call.state, &machine.vocabulary);
                    let arguments =
                        arguments.ok_or_else(|| Halt::invalid("a call is no instance of its node"))?;
                    ways.add(number, &mut call.state, Some((index, tuple(arguments.clone()))), effort)?;
                    machine.assume(call.state, index, arguments, &target.exits)?;
                }
                Event::Answer(mut state) => {
                    ways.add(number, &mut state, None, effort)?;
                    let mut kinds = exits(state, &machine.vocabulary).into_iter().zip(&node.exits);
                    require!(
                        kinds.all(|(actual, &promised)| actual <= promised),
                        "an answer may lack its node's exits"
                    );
                }
                Event::End(_) => {}
            }
        }
        require!(choices.next().is_none(), "a node has fewer calls than it lists");
        Ok(())
    }
}

impl Ways {
    /// The way that has led to the state, and on to an instance unless it ends in an answer.
    fn add(
        &mut self,
        node: usize,
        state: &mut State,
        last: Option<(usize, Term)>,
        effort: &Effort,
    ) -> Result<(), Halt> {
        let atom = |node: usize, arguments: &Term| {
            Term::apply(self.predicates[node], arguments.arguments().to_vec())
        };
        let (branch, mut body, mut done) = (state.top().clone(), Vec::new(), 0);
        let calls = branch.assumed.iter().map(|call| (call.tests, Some(atom(call.node, &call.arguments))));
        for (tests, call) in
            calls.chain([(state.tests.len(), last.as_ref().map(|(node, all)| atom(*node, all)))])
        {
            body.extend(state.tests[done..tests].iter().filter(|_| self.keeps_tests).cloned().chain(call));
            done = tests;
        }
        let clause = Clause { head: atom(node, &branch.answer), body };
        effort.spend(3 * clause.size() + state.kinds.len() / 8)?;
        self.size += clause.size();
        require_room!(self.size <= MAX_SIZE, "the graph has too many ways");
        self.clauses.push((clause.normalized(), last.is_none()));
        Ok(())
    }

    /// A way to an instance is left out if a longer way starts with it, since that makes the same call.
    fn into_clauses(self, signature: &mut Signature, effort: &Effort) -> Result<Vec<Clause>, Halt> {
        let (mut fails, mut starts) = (HashMap::default(), HashSet::default());
        for (Clause { head, body }, is_answer) in &self.clauses {
            effort.spend(body.len() * body.len() / 8)?;
            starts.extend((1..body.len() + usize::from(*is_answer)).map(|length| (head, &body[..length])));
        }
        let mut seen = HashSet::default();
        let kept = self.clauses.iter().filter(|way| {
            let (Clause { head, body }, is_answer) = way;
            (*is_answer || !starts.contains(&(head, &body[..]))) && seen.insert(*way)
        });
        let finished = kept.cloned().map(|(mut clause, is_answer)| {
            // It has the arguments of the head, so that a groundness analysis may take them for its outputs.
            let arguments = clause.head.arguments();
            let fail =
                *fails.entry(arguments.len()).or_insert_with(|| signature.add("fail", arguments.len()));
            clause.body.extend((!is_answer).then(|| Term::apply(fail, arguments.to_vec())));
            clause
        });
        Ok(finished.collect())
    }
}
