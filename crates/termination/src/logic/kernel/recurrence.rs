//! Disproofs: a query that reaches a family of atoms which it never has to leave.
//!
//! A family is a pattern in which some variables stand for ground terms. These are replayed as new constants, so what
//! is derived holds for all their values. If each member leads, in one step or more, to a first goal that is at least
//! as general as a member, then by the lifting lemma each has an infinite derivation. That covers loops with neutral
//! arguments. (Payet, Mesnard, Nontermination Inference of Logic Programs, 2006.)
//!
//! Variables may also range over the *towers* `b`, `c[b]`, `c[c[b]]` and so on. One of them is the counter, and there
//! is one derivation for when it is `b`, and one for when it is higher. That covers recurrent pairs, whose derivations
//! need not loop. (Payet, Non-Termination in Term Rewriting and Logic Programming, 2024.)

use nestrel_proof::term::{Signature, Substitution, Symbol, Term, Variable, unify};
use nestrel_proof::{Effort, Halt, require, require_room};
use serde::{Deserialize, Serialize};

use super::program::Program;
use super::resolution::{Derivation, replay};

const MAX_PATTERN_SIZE: usize = 1 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recurrence {
    pub(crate) query: Term,
    /// The numbers of the clauses that lead from the query to the family.
    pub(crate) approach: Vec<usize>,
    pub(crate) family: Family,
    /// For each of the family's cases, the clauses that lead back to it.
    pub(crate) turns: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Family {
    pub(crate) pattern: Term,
    /// For each variable of the pattern.
    pub(crate) roles: Vec<Role>,
    pub(crate) towers: Option<Towers>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// It stays a variable.
    Unbound,
    Ground,
    Tower,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Towers {
    pub(crate) base: Term,
    /// The variable 0 is its hole, which may occur several times.
    pub(crate) context: Term,
    pub(crate) counter: Variable,
}

pub struct ReplayedRecurrence {
    pub(crate) approach: Derivation,
    /// For each of the family's cases.
    pub(crate) turns: Vec<Derivation>,
}

impl Recurrence {
    pub(crate) fn check(&self, program: &Program, effort: &Effort) -> Result<ReplayedRecurrence, Halt> {
        // The definite program must have exactly the derivations of the problem.
        require!(program.approximated.is_empty(), "a built-in may cut the derivation short");
        let Self { query, approach, family, turns } = self;
        // The query must be one that the problem asks about.
        let fits = program.signature.admits(query) && program.query.has(query);
        require!(fits, "the query does not have the moding");
        family.validate(&program.signature)?;
        let approach = replay(program, query, approach, effort)?;
        // By the lifting lemma, a first goal at least as general as a member has its infinite derivation.
        require!(
            family.covers(&approach.reached, &program.signature, effort)?,
            "the query does not reach the family"
        );
        Ok(ReplayedRecurrence { approach, turns: family.check_turns(turns, program, effort)? })
    }
}

impl Towers {
    pub(crate) fn above(&self, tower: &Term) -> Term {
        self.context.map_variables(&mut |_| Some(tower.clone()))
    }
}

impl Family {
    fn validate(&self, signature: &Signature) -> Result<(), Halt> {
        let towers = self.towers.iter().flat_map(|towers| [&towers.base, &towers.context]);
        let is_small = towers.chain([&self.pattern]).all(|term| term.size() <= MAX_PATTERN_SIZE);
        require_room!(is_small, "the family's terms are too large");
        let admits = |term: &Term| signature.admits(term);
        let fits = admits(&self.pattern) && self.roles.len() == self.pattern.variable_bound() as usize;
        require!(fits && self.pattern.symbol().is_some(), "the pattern is malformed");
        // Towers must be ground, and each must be the base or the context around a lower one.
        let are_towers_defined = match &self.towers {
            None => !self.roles.contains(&Role::Tower),
            Some(Towers { base, context, counter }) => {
                (admits(base) && base.is_ground())
                    && (admits(context) && context.symbol().is_some() && context.variable_bound() == 1)
                    && self.roles.get(counter.index()) == Some(&Role::Tower)
            }
        };
        require!(are_towers_defined, "the towers are malformed");
        Ok(())
    }

    pub(crate) fn check_turns(
        &self,
        turns: &[Vec<usize>],
        program: &Program,
        effort: &Effort,
    ) -> Result<Vec<Derivation>, Halt> {
        let (cases, mut derivations) = (self.cases(&program.signature), Vec::new());
        // The cases together are all members of the family.
        require!(turns.len() == cases.len(), "each case needs one derivation");
        for (case, turn) in cases.iter().zip(turns) {
            // Each member leads to another in at least one step, so the derivation is infinite.
            require!(!turn.is_empty(), "a derivation has no step");
            let derivation = replay(program, case, turn, effort)?;
            require!(
                self.covers(&derivation.reached, &program.signature, effort)?,
                "a derivation leaves the family"
            );
            derivations.push(derivation);
        }
        Ok(derivations)
    }

    /// The new constant for a variable of the pattern.
    pub(crate) fn constant(signature: &Signature, variable: Variable) -> Term {
        Term::apply(Symbol(signature.len() as u32 + variable.0), [])
    }

    fn role_of(&self, signature: &Signature, symbol: Symbol) -> Option<Role> {
        self.roles.get(symbol.index().checked_sub(signature.len())?).copied()
    }

    /// Each member is one of these, with values in place of the new constants.
    pub(crate) fn cases(&self, signature: &Signature) -> Vec<Term> {
        let case = |counter: Option<(Variable, Term)>| {
            self.pattern.map_variables(&mut |variable| match &counter {
                Some((counted, value)) if *counted == variable => Some(value.clone()),
                _ => (self.roles[variable.index()] != Role::Unbound)
                    .then(|| Self::constant(signature, variable)),
            })
        };
        let Some(towers) = &self.towers else { return vec![case(None)] };
        let values = [towers.base.clone(), towers.above(&Self::constant(signature, towers.counter))];
        values.map(|value| case(Some((towers.counter, value)))).into()
    }

    /// The pattern with constants for its unbound variables, and the others renamed by `offset`.
    pub(crate) fn target(&self, signature: &Signature, offset: u32) -> Term {
        self.pattern.map_variables(&mut |variable| match self.roles[variable.index()] {
            Role::Unbound => Some(Self::constant(signature, variable)),
            _ => Some(Term::variable(Variable(variable.0 + offset))),
        })
    }

    /// Whether the term has a constant that stands for an unbound variable.
    pub(crate) fn is_open(&self, term: &Term, signature: &Signature) -> bool {
        term.symbols().any(|symbol| self.role_of(signature, symbol) == Some(Role::Unbound))
    }

    /// Whether the atom is at least as general as a member, whatever values its new constants have.
    pub(crate) fn covers(&self, atom: &Term, signature: &Signature, effort: &Effort) -> Result<bool, Halt> {
        effort.spend(atom.size() + 2 * self.pattern.size() + self.roles.len())?;
        let offset = atom.variable_bound();
        let Some(unifier) = unify(atom, &self.target(signature, offset)) else { return Ok(false) };
        for (role, index) in self.roles.iter().zip(offset..) {
            let Some(value) = unifier.get(Variable(index)) else { continue };
            require_room!(value.is_within_limits(), "a member of the family is too large");
            effort.spend(value.size())?;
            // The member's values must be ground, and towers where the family asks for them.
            if self.is_open(value, signature) || (*role == Role::Tower && !self.is_tower(value, signature)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The variables that unification has left may take any ground value, and all take the base.
    fn is_tower(&self, term: &Term, signature: &Signature) -> bool {
        let Some(Towers { base, context, .. }) = &self.towers else { return false };
        let mut term = term.map_variables(&mut |_| Some(base.clone()));
        while term != *base
            && term.symbol().and_then(|root| self.role_of(signature, root)) != Some(Role::Tower)
        {
            let below =
                Substitution::matching(context, &term).and_then(|hole| hole.get(Variable(0)).cloned());
            let Some(below) = below else { return false };
            term = below;
        }
        true
    }
}
