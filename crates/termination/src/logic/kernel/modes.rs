//! From a definite program to a well-moded one.
//!
//! A *filter* drops some arguments of function symbols, and commutes with substitution. A *mode* names the arguments
//! of a predicate that are ground after filtering when it is called, and those that are when it succeeds. If every
//! clause keeps its mode's promise provided that its calls keep theirs, then all do, by induction on derivations.
//! Later bindings leave ground terms as they are. So the filtered inputs and outputs in a derivation form ground
//! instances of the moded clauses, and an infinite derivation gives an infinite sequence of their calls.
//! (Schneider-Kamp, Giesl, Serebrenik, Thiemann, Automated Termination Proofs for Logic Programs by Term Rewriting,
//! 2009.)

use std::collections::{BTreeMap, BTreeSet};

use nestrel_proof::term::{Signature, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::calls::{Arithmetic, Atom, ModedClause, ModedProgram};
use super::program::{MAX_SIZE, Program, predicate};
use crate::logic::Clause;

/// Function symbols, each with the index of an argument that is dropped.
pub(crate) type Filter = BTreeSet<(Symbol, usize)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modes {
    pub(crate) filter: Filter,
    /// One for each way in which a predicate is called.
    pub(crate) modes: Vec<Mode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mode {
    pub(crate) predicate: Symbol,
    pub(crate) arguments: Vec<Flow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Flow {
    Input,
    Output,
    Unknown,
}

/// The variables of a clause that are known to be ground.
pub(crate) struct Ground(Vec<bool>);

impl Ground {
    pub(crate) fn on_entry(clause: &Clause, mode: &Mode) -> Self {
        let mut ground = Self(vec![false; clause.variable_bound() as usize]);
        ground.add(mode.select(&clause.head, Flow::Input));
        ground
    }

    pub(crate) fn add<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) {
        terms.into_iter().flat_map(Term::variables).for_each(|variable| self.0[variable.index()] = true);
    }

    pub(crate) fn has(&self, variable: Variable) -> bool {
        self.0[variable.index()]
    }

    pub(crate) fn covers(&self, term: &Term) -> bool {
        term.variables().all(|variable| self.has(variable))
    }

    /// What tells the mode of a call.
    pub(crate) fn pattern(&self, atom: &Term) -> (Symbol, Vec<bool>) {
        (predicate(atom), atom.arguments().iter().map(|argument| self.covers(argument)).collect())
    }
}

impl Mode {
    pub(crate) fn select<'a>(&self, atom: &'a Term, flow: Flow) -> impl Iterator<Item = &'a Term> {
        atom.arguments()
            .iter()
            .zip(&self.arguments)
            .filter(move |(_, argument)| **argument == flow)
            .map(|(term, _)| term)
    }

    pub(crate) fn name(&self, signature: &Signature) -> String {
        let letter = |flow: &Flow| match flow {
            Flow::Input => 'i',
            Flow::Output => 'o',
            Flow::Unknown => '-',
        };
        format!(
            "{}[{}]",
            signature.name(self.predicate),
            self.arguments.iter().map(letter).collect::<String>()
        )
    }
}

/// The program's clauses after filtering. A symbol that loses arguments becomes a new one of the same name.
pub(crate) fn filtered(
    program: &Program,
    filter: &Filter,
    effort: &Effort,
) -> Result<(Signature, Vec<Clause>), Halt> {
    fn image(term: &Term, filter: &Filter, symbols: &BTreeMap<Symbol, Symbol>) -> Term {
        let Some(root) = term.symbol() else { return term.clone() };
        let kept = term.arguments().iter().enumerate().filter(|&(index, _)| !filter.contains(&(root, index)));
        Term::apply(
            *symbols.get(&root).unwrap_or(&root),
            kept.map(|(_, inner)| image(inner, filter, symbols)),
        )
    }

    let (old, mut symbols) = (&program.signature, BTreeMap::new());
    effort.spend(old.len() + filter.len() + 2 * program.clauses.iter().map(Clause::size).sum::<usize>())?;
    let mut signature = (**old).clone();
    for &(symbol, index) in filter {
        require!(symbol.index() < old.len() && index < old.arity(symbol), "the filter names no argument");
        symbols.entry(symbol).or_insert_with(|| {
            let dropped = filter.range((symbol, 0)..(symbol, old.arity(symbol))).count();
            signature.add(old.name(symbol), old.arity(symbol) - dropped)
        });
    }
    let atom = |atom: &Term| {
        Term::apply(predicate(atom), atom.arguments().iter().map(|term| image(term, filter, &symbols)))
    };
    let clauses = program.clauses.iter().map(|clause| clause.map(atom)).collect();
    Ok((signature, clauses))
}

impl Modes {
    pub(crate) fn apply(&self, program: &Program, effort: &Effort) -> Result<ModedProgram, Halt> {
        let (signature, originals) = filtered(program, &self.filter, effort)?;
        let mut numbers = BTreeMap::new();
        for (number, Mode { predicate, arguments }) in self.modes.iter().enumerate() {
            effort.spend(4 + arguments.len())?;
            let fits =
                predicate.index() < program.signature.len() && signature.arity(*predicate) == arguments.len();
            require!(fits, "a mode fits no predicate");
            numbers.insert((*predicate, arguments.iter().map(|&flow| flow == Flow::Input).collect()), number);
        }
        // The induction starts at the query, whose ground arguments must be a mode's inputs.
        let entry = numbers.get(&(program.query.predicate, program.query.inputs.clone()));
        let entry = *entry.ok_or_else(|| Halt::invalid("the query has no mode"))?;
        let split = |atom: &Term, mode: usize| {
            let [inputs, outputs] = [Flow::Input, Flow::Output]
                .map(|flow| self.modes[mode].select(atom, flow).cloned().collect());
            Atom { predicate: mode, inputs, outputs }
        };
        let (mut clauses, mut size) = (Vec::new(), 0);
        for (mode_number, mode) in self.modes.iter().enumerate() {
            for clause in program.definition(mode.predicate).map(|(number, _)| &originals[number]) {
                effort.spend(2 * clause.size())?;
                size += clause.size();
                require_room!(size <= MAX_SIZE, "the moded program is too large");
                let (mut ground, mut body, mut tests) =
                    (Ground::on_entry(clause, mode), Vec::new(), Vec::new());
                for atom in &clause.body {
                    // The answers of a test are ground.
                    if program.is_test(atom) {
                        ground.add([atom]);
                        tests.push((body.len(), atom.clone()));
                        continue;
                    }
                    // Each call has the mode whose inputs are ground by then, and may rely on its outputs afterwards.
                    let called = numbers.get(&ground.pattern(atom));
                    let call = split(atom, *called.ok_or_else(|| Halt::invalid("a call has no mode"))?);
                    ground.add(&call.outputs);
                    body.push(call);
                }
                let head = split(&clause.head, mode_number);
                // The clause keeps its mode's promise, given that its calls keep theirs.
                require!(head.outputs.iter().all(|term| ground.covers(term)), "an output may not be ground");
                clauses.push(ModedClause { head, body, tests, variables: clause.variable_bound() as usize });
            }
        }
        let arithmetic =
            program.tests.map(|tests| Arithmetic { signature: program.signature.clone(), tests });
        Ok(ModedProgram { signature, predicates: self.modes.clone(), clauses, entry, arithmetic })
    }
}
