//! Well-moded programs, and the cycles of their calls.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use nestrel_proof::term::{Signature, Term};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::arithmetic::Tests;
use super::modes::{Flow, Mode};

/// Each variable in an input of a body atom is in an input of the head or an output of an earlier atom. The same
/// holds for the outputs of the head, with all atoms. A test counts as an atom whose arguments are outputs.
#[derive(Debug)]
pub struct ModedProgram {
    pub(crate) signature: Signature,
    pub(crate) predicates: Vec<Mode>,
    /// In the order of their predicates.
    pub(crate) clauses: Vec<ModedClause>,
    /// The predicate of the queries.
    pub(crate) entry: usize,
    pub(crate) arithmetic: Option<Arithmetic>,
}

/// What the tests of a program mean.
#[derive(Debug)]
pub(crate) struct Arithmetic {
    /// Without the symbols that the filter has made, which are no operators whatever their names are.
    pub(crate) signature: Arc<Signature>,
    pub(crate) tests: Tests,
}

#[derive(Debug)]
pub(crate) struct ModedClause {
    pub(crate) head: Atom,
    pub(crate) body: Vec<Atom>,
    /// Each with the number of atoms of the body that come before it.
    pub(crate) tests: Vec<(usize, Term)>,
    /// More than any of its variables.
    pub(crate) variables: usize,
}

#[derive(Debug)]
pub(crate) struct Atom {
    pub(crate) predicate: usize,
    pub(crate) inputs: Vec<Term>,
    pub(crate) outputs: Vec<Term>,
}

/// An atom in the body of a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Call {
    pub(crate) clause: usize,
    pub(crate) index: usize,
}

/// The claim that no infinite sequence of ground instances of calls starts at the entry and ends up in these calls. In a
/// sequence, the atoms and tests before each call hold, and the call's predicate and inputs are those of the next head.
#[derive(Clone, Debug)]
pub struct Calls {
    pub(crate) program: Arc<ModedProgram>,
    /// Sorted.
    pub(crate) calls: Vec<Call>,
}

impl Atom {
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Term> {
        self.inputs.iter().chain(&self.outputs)
    }
}

impl ModedClause {
    /// The tests before the atom of the body with this index.
    pub(crate) fn tests_before(&self, index: usize) -> impl Iterator<Item = &Term> + Clone {
        self.tests.iter().filter(move |(place, _)| *place <= index).map(|(_, test)| test)
    }
}

impl ModedProgram {
    pub(crate) fn calls(&self) -> impl Iterator<Item = Call> {
        let bodies = self.clauses.iter().map(|clause| 0..clause.body.len()).enumerate();
        bodies.flat_map(|(clause, body)| body.map(move |index| Call { clause, index }))
    }

    pub(crate) fn definition(&self, predicate: usize) -> &[ModedClause] {
        let before = |bound| self.clauses.partition_point(|clause| clause.head.predicate < bound);
        &self.clauses[before(predicate)..before(predicate + 1)]
    }

    pub(crate) fn count(&self, predicate: usize, flow: Flow) -> usize {
        self.predicates[predicate].arguments.iter().filter(|&&argument| argument == flow).count()
    }

    /// The head, the atoms before the call, and the call.
    pub(crate) fn parts(&self, call: Call) -> (&Atom, &[Atom], &Atom) {
        let clause = &self.clauses[call.clause];
        (&clause.head, &clause.body[..call.index], &clause.body[call.index])
    }
}

/// For each node with an edge, the number of its strongly connected component. No edge leads to a greater number.
pub(crate) fn components(edges: impl IntoIterator<Item = (usize, usize)>) -> BTreeMap<usize, usize> {
    let (mut graph, mut nodes) = (DiGraph::<usize, ()>::new(), BTreeMap::new());
    for (from, to) in edges {
        let [from, to] = [from, to].map(|end| *nodes.entry(end).or_insert_with(|| graph.add_node(end)));
        graph.add_edge(from, to, ());
    }
    let numbered = kosaraju_scc(&graph).into_iter().enumerate();
    let members = numbered.flat_map(|(number, members)| members.into_iter().map(move |node| (node, number)));
    members.map(|(node, number)| (graph[node], number)).collect()
}

impl Calls {
    pub(super) fn all(program: ModedProgram) -> Self {
        let calls = program.calls().collect();
        Self { program: Arc::new(program), calls }
    }

    /// An infinite sequence ends up in one strongly connected component of the predicates.
    pub(super) fn cycles(&self) -> Vec<Self> {
        let edge = |&call: &Call| {
            let (head, _, callee) = self.program.parts(call);
            (head.predicate, callee.predicate)
        };
        let (component, mut groups) = (components(self.calls.iter().map(edge)), BTreeMap::<_, Vec<_>>::new());
        for call in &self.calls {
            let (from, to) = edge(call);
            if component[&from] == component[&to] {
                groups.entry(component[&from]).or_default().push(*call);
            }
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort();
        groups.into_iter().map(|calls| Self { program: self.program.clone(), calls }).collect()
    }

    /// For each clause with a call, the last one.
    pub(crate) fn last_calls(&self) -> impl Iterator<Item = Call> {
        self.calls.chunk_by(|first, second| first.clause == second.clause).map(|calls| calls[calls.len() - 1])
    }

    /// The predicates on which the atoms before the calls depend.
    pub(crate) fn helpers(&self) -> BTreeSet<usize> {
        let mut waiting: Vec<_> = self.last_calls().flat_map(|call| self.program.parts(call).1).collect();
        let mut helpers = BTreeSet::new();
        while let Some(atom) = waiting.pop() {
            if helpers.insert(atom.predicate) {
                waiting
                    .extend(self.program.definition(atom.predicate).iter().flat_map(|clause| &clause.body));
            }
        }
        helpers
    }
}
