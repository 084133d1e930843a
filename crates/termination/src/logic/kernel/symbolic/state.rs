//! Abstract states, and unification in them.
//!
//! A state stands for all stacks of goals that come from replacing each variable by a term of its [`Kind`], such that
//! its tests hold and its pairs do not unify. One replacement serves all branches. So where a step binds a variable
//! inside such a term, which backtracking will undo, the branch that takes it gets new variables.

use foldhash::HashMap;
use nestrel_proof::term::{Substitution, Symbol, Term, Variable, unify};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::vocabulary::Vocabulary;
use crate::logic::kernel::arithmetic::{Test, Values, integer};

const MAX_TERM_SIZE: usize = 1 << 13;

/// The terms that a variable stands for. Each kind up to `Any` includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Integer,
    /// A ground term of which each part, if it is evaluated without an error, gives its value.
    Exact,
    Ground,
    Any,
    /// An unbound variable that lies in no other variable's term.
    Free,
}

/// All calls that come from replacing the variables of an atom by terms of their kinds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pattern {
    pub(crate) atom: Term,
    pub(crate) kinds: Vec<Kind>,
}

/// Where a goal comes from.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The number of branches that a cut in the goal keeps.
    pub(super) barrier: usize,
    /// The number of the call whose clause has the goal.
    pub(crate) caller: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Task {
    Solve(Term, Scope),
    /// Tries the predicate's clauses from this index on, for the call with this number.
    Try {
        atom: Term,
        index: usize,
        call: usize,
    },
    Unify([Term; 2]),
    /// Drops all but so many of the branches below.
    Cut(usize),
    Fail,
    /// Adds a copy of the template to the list of a `findall`, and fails.
    Collect(Term),
    /// Unifies the term with that list.
    Deliver(Term),
}

/// A call that was not followed, but taken to succeed.
#[derive(Clone)]
pub(super) struct Assumed {
    pub(super) node: usize,
    /// A tuple.
    pub(super) arguments: Term,
    /// How many tests came before it.
    pub(super) tests: usize,
}

/// One way to go on.
#[derive(Clone)]
pub(super) struct Branch {
    /// The tuple of the first call's variables, as far as they are bound.
    pub(super) answer: Term,
    pub(super) assumed: Vec<Assumed>,
    /// The next one is last.
    pub(super) tasks: Vec<Task>,
}

#[derive(Clone)]
pub(crate) struct State {
    /// The last one runs, and the others wait for it to fail.
    pub(super) branches: Vec<Branch>,
    /// The number of branches below these, which another state follows.
    pub(super) base: usize,
    pub(super) kinds: Vec<Kind>,
    /// Atoms of the tests, over ground variables.
    pub(crate) tests: Vec<Term>,
    /// Pairs of tuples that do not unify. No branch has their free variables.
    pub(super) apart: Vec<[Term; 2]>,
}

/// What is left of a unification once the free variables are bound.
pub(super) struct Residue {
    pub(super) bindings: Vec<(Variable, Term)>,
    /// Two tuples. In each place, one of them has a variable that is not free.
    pub(super) sides: [Term; 2],
}

/// Several terms as one. No signature has its root.
pub(super) fn tuple(terms: impl IntoIterator<Item = Term>) -> Term {
    Term::apply(Symbol(u32::MAX), terms)
}

/// Applies a substitution, within the limits.
fn instance(
    term: &Term,
    image: &mut impl FnMut(Variable) -> Option<Term>,
    effort: &Effort,
) -> Result<Term, Halt> {
    effort.spend(if term.is_ground() { 0 } else { term.size() })?;
    let instance = term.map_variables(image);
    require_room!(instance.size() <= MAX_TERM_SIZE, "a term of the evaluation is too large");
    Ok(instance)
}

impl Pattern {
    pub(super) fn validate(&self, vocabulary: &Vocabulary) -> Result<(), Halt> {
        let fits = vocabulary.admits(&self.atom)
            && self.atom.normalized() == self.atom
            && self.kinds.len() == self.atom.variable_bound() as usize;
        // Only the call of a clause is sure to be a step.
        require!(fits && vocabulary.is_defined(&self.atom), "a pattern is malformed");
        Ok(())
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Term> + use<> {
        (0..self.kinds.len() as u32).map(Variable).map(Term::variable)
    }

    /// What its variables stand for, if it has every call that the atom stands for in the state.
    pub(crate) fn covers(&self, atom: &Term, state: &State, vocabulary: &Vocabulary) -> Option<Vec<Term>> {
        let matcher = Substitution::matching(&self.atom, atom)?;
        let images = Vec::from_iter(self.variables().map(|variable| matcher.apply(&variable)));
        let fits = |(actual, &wanted): (Kind, &Kind)| {
            actual == wanted || (wanted != Kind::Free && actual.min(Kind::Any) <= wanted)
        };
        state.kinds_of(&images, vocabulary).into_iter().zip(&self.kinds).all(fits).then_some(images)
    }
}

impl Branch {
    fn terms(&mut self) -> impl Iterator<Item = &mut Term> {
        let in_tasks = self.tasks.iter_mut().flat_map(|task| match task {
            Task::Solve(term, _)
            | Task::Try { atom: term, .. }
            | Task::Collect(term)
            | Task::Deliver(term) => std::slice::from_mut(term),
            Task::Unify(sides) => sides,
            Task::Cut(_) | Task::Fail => &mut [],
        });
        in_tasks.chain(self.assumed.iter_mut().map(|call| &mut call.arguments)).chain([&mut self.answer])
    }
}

impl State {
    pub(super) fn top(&mut self) -> &mut Branch {
        self.branches.last_mut().expect("a branch is running")
    }

    /// The number of branches below the running one.
    pub(super) fn height(&self) -> usize {
        self.base + self.branches.len() - 1
    }

    /// About the work of a copy.
    pub(super) fn weight(&self) -> usize {
        let tasks: usize = self.branches.iter().map(|branch| 2 + branch.tasks.len()).sum();
        tasks + self.tests.len() + self.apart.len() + self.kinds.len() / 32
    }

    /// The state after the running branch has failed.
    pub(super) fn backtracked(mut self) -> Self {
        self.branches.pop();
        self
    }

    pub(super) fn fresh(&mut self, kind: Kind) -> Term {
        self.kinds.push(kind);
        Term::variable(Variable(self.kinds.len() as u32 - 1))
    }

    pub(super) fn is(&self, term: &Term, kind: Kind) -> bool {
        term.as_variable().is_some_and(|variable| self.kinds[variable.index()] == kind)
    }

    pub(super) fn has(&self, term: &Term, kind: Kind) -> bool {
        term.variables().any(|variable| self.kinds[variable.index()] == kind)
    }

    /// The least kind, up to `Any`, that has all that the term stands for.
    pub(super) fn kind_of(&self, term: &Term, vocabulary: &Vocabulary) -> Kind {
        let of_part = |part: &Term| match (part.as_variable(), part.symbol()) {
            (Some(variable), _) => self.kinds[variable.index()].min(Kind::Any),
            (_, Some(symbol)) if vocabulary.is_inexact(symbol) => Kind::Ground,
            (_, Some(symbol)) if integer(&vocabulary.signature, symbol).is_some() => Kind::Integer,
            _ => Kind::Exact,
        };
        term.subterms().map(of_part).max().unwrap_or(Kind::Any)
    }

    /// The least kinds for variables that stand for these terms together.
    pub(crate) fn kinds_of(&self, terms: &[Term], vocabulary: &Vocabulary) -> Vec<Kind> {
        let mut counts = HashMap::<_, usize>::default();
        terms.iter().flat_map(Term::variables).for_each(|variable| *counts.entry(variable).or_default() += 1);
        let kind = |term: &Term| match term.as_variable() {
            // It stays free only if no other term shares it.
            Some(variable) if self.is(term, Kind::Free) && counts[&variable] == 1 => Kind::Free,
            _ => self.kind_of(term, vocabulary),
        };
        terms.iter().map(kind).collect()
    }

    /// Learns that a term without free variables is of a kind, and tells whether it can be.
    pub(super) fn restrict(&mut self, term: &Term, kind: Kind, vocabulary: &Vocabulary) -> bool {
        for variable in term.variables().filter(|_| kind < Kind::Any) {
            self.kinds[variable.index()] = self.kinds[variable.index()].min(kind);
        }
        kind != Kind::Integer
            || term.symbol().is_none_or(|root| integer(&vocabulary.signature, root).is_some())
    }

    /// Binds the free variables, which always works. `None` if the terms never unify.
    pub(super) fn residue(&self, pair: [Term; 2], effort: &Effort) -> Result<Option<Residue>, Halt> {
        let (mut waiting, mut open, mut bindings) = (vec![pair], Vec::new(), Vec::<(Variable, Term)>::new());
        while let Some([first, second]) = waiting.pop() {
            effort.spend(1)?;
            let free = [(&second, &first), (&first, &second)]
                .into_iter()
                .find(|(side, _)| self.is(side, Kind::Free));
            match (
                free.and_then(|(side, image)| Some((side.as_variable()?, image))),
                first.symbol().zip(second.symbol()),
            ) {
                _ if first == second => {}
                (Some((_, image)), _) if free.is_some_and(|(side, _)| image.contains(side)) => {
                    return Ok(None);
                }
                (Some((variable, image)), _) => {
                    waiting.append(&mut open);
                    for term in waiting.iter_mut().flatten().chain(bindings.iter_mut().map(|(_, term)| term))
                    {
                        *term =
                            instance(term, &mut |other| (other == variable).then(|| image.clone()), effort)?;
                    }
                    bindings.push((variable, image.clone()));
                }
                (None, Some((root, other))) if root != other => return Ok(None),
                (None, Some(_)) => {
                    let pairs = first.arguments().iter().zip(second.arguments()).rev();
                    waiting.extend(pairs.map(|(ours, theirs)| [ours.clone(), theirs.clone()]));
                }
                (None, None) => open.push([first, second]),
            }
        }
        Ok(Some(Residue {
            bindings,
            sides: [0, 1].map(|side| tuple(open.iter().map(|pair| pair[side].clone()))),
        }))
    }

    /// Binds free variables in the running branch.
    pub(super) fn bind(&mut self, bindings: Vec<(Variable, Term)>, effort: &Effort) -> Result<(), Halt> {
        let images = HashMap::from_iter(bindings);
        for term in self.top().terms().filter(|_| !images.is_empty()) {
            *term = instance(term, &mut |variable| images.get(&variable).cloned(), effort)?;
        }
        Ok(())
    }

    /// Lets the running branch bind anything in the terms, and renames them as it does its own.
    ///
    /// The terms of variables of the kind `Any` may share, so a binding in one may reach all of them.
    pub(super) fn release(&mut self, terms: &mut [Term], effort: &Effort) -> Result<(), Halt> {
        let (all, mut images) = (tuple(terms.iter().cloned()), HashMap::default());
        let reaches_all = self.has(&all, Kind::Any);
        for variable in all.variables() {
            if self.kinds[variable.index()] == Kind::Free {
                images.entry(variable).or_insert_with(|| self.fresh(Kind::Any));
            }
        }
        let Self { branches, kinds, apart, .. } = self;
        let mut rename = |images: &mut HashMap<Variable, Term>, term: &mut Term| {
            let image = &mut |variable: Variable| {
                if reaches_all && kinds[variable.index()] == Kind::Any && !images.contains_key(&variable) {
                    images.insert(variable, Term::variable(Variable(kinds.len() as u32)));
                    kinds.push(Kind::Any);
                }
                images.get(&variable).cloned()
            };
            instance(term, image, effort).map(|renamed| *term = renamed)
        };
        let running = branches.last_mut().expect("a branch is running");
        running.terms().chain(terms).try_for_each(|term| rename(&mut images, term))?;
        // Terms that do not unify stay so when they are bound further.
        let is_reached = |pair: &&[Term; 2]| {
            pair.iter().flat_map(Term::variables).any(|variable| images.contains_key(&variable))
        };
        let mut copies = Vec::from_iter(apart.iter().filter(is_reached).cloned());
        copies.iter_mut().flatten().try_for_each(|term| rename(&mut images, term))?;
        apart.extend(copies);
        Ok(())
    }

    /// Learns that two terms without free variables stand for the same, and tells whether they can.
    pub(super) fn identify(
        &mut self,
        [first, second]: &[Term; 2],
        vocabulary: &Vocabulary,
        effort: &Effort,
    ) -> Result<bool, Halt> {
        effort.spend(first.size() + second.size() + self.kinds.len() / 8)?;
        let Some(unifier) = unify(first, second) else { return Ok(false) };
        for (variable, image) in unifier.bindings() {
            require_room!(image.size() <= MAX_TERM_SIZE, "a term of the evaluation is too large");
            if !self.restrict(image, self.kinds[variable.index()], vocabulary) {
                return Ok(false);
            }
        }
        let in_branches = self.branches.iter_mut().flat_map(Branch::terms);
        for term in in_branches.chain(&mut self.tests).chain(self.apart.iter_mut().flatten()) {
            *term = instance(term, &mut |variable| unifier.get(variable).cloned(), effort)?;
        }
        for pair in std::mem::take(&mut self.apart) {
            match self.residue(pair.clone(), effort)? {
                Some(residue) if residue.sides[0].arguments().is_empty() => return Ok(false),
                residue => self.apart.extend(residue.map(|_| pair)),
            }
        }
        let mut values = Values::new(&vocabulary.signature, self.kinds.len());
        Ok(!self
            .tests
            .iter()
            .any(|test| test.is_ground() && values.formula(vocabulary.tests, test).is(false)))
    }

    /// Learns that the sides of a residue do not unify.
    pub(super) fn separate(&mut self, sides: &[Term; 2], vocabulary: &Vocabulary) {
        if let ([first], [second]) = (sides[0].arguments(), sides[1].arguments())
            && [first, second].iter().all(|side| self.kind_of(side, vocabulary) == Kind::Integer)
        {
            self.tests.push(vocabulary.tests.atom(Test::Unequal, [first.clone(), second.clone()]));
        }
        let mut images = HashMap::default();
        let pair = sides.each_ref().map(|side| {
            side.map_variables(&mut |variable| {
                let is_free = self.kinds[variable.index()] == Kind::Free;
                is_free.then(|| images.entry(variable).or_insert_with(|| self.fresh(Kind::Free)).clone())
            })
        });
        self.apart.push(pair);
    }
}
