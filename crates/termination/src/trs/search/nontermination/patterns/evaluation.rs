//! Innermost evaluation of terms with powers, which records its moves for the kernel.

use foldhash::HashMap;
use nestrel_proof::term::{Substitution, Term, Variable};
use nestrel_proof::{Effort, Halt};

use crate::trs::kernel::nontermination::patterns::{Lemma, Move, Reason};
use crate::trs::kernel::nontermination::powers::{Exponent, MAX_CONTEXTS, Powers};
use crate::trs::kernel::pairs::TermIndex;
use crate::trs::search::Scope;
use crate::trs::search::nontermination::focus::Focus;

const MAX_MOVES: usize = 60;
const MAX_SIZE: usize = 250;

/// `context^exponent(base)`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Tower {
    pub(super) context: usize,
    pub(super) exponent: Exponent,
    pub(super) base: Term,
}

pub(super) struct Run {
    /// In the normal form of powers.
    pub(super) term: Term,
    pub(super) moves: Vec<Move>,
}

pub(super) struct Evaluation<'a> {
    focus: &'a Focus<'a>,
    left_sides: TermIndex,
    pub(super) contexts: Vec<Term>,
    pub(super) lemmas: Vec<Lemma>,
    /// The lemma for each left side that was tried.
    pub(super) attempts: HashMap<Term, Option<usize>>,
    /// How many lemmas are being proved.
    pub(super) nesting: usize,
    pub(super) scope: Scope,
    pub(super) effort: &'a Effort<'a>,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(focus: &'a Focus<'a>, scope: Scope, effort: &'a Effort<'a>) -> Self {
        let left_sides = TermIndex::new(focus.rules.iter().map(|part| &part.rule.lhs));
        Self {
            focus,
            left_sides,
            contexts: Vec::new(),
            lemmas: Vec::new(),
            attempts: HashMap::default(),
            nesting: 0,
            scope,
            effort,
        }
    }

    pub(super) fn without_lemmas(&self) -> Self {
        Self { contexts: self.contexts.clone(), ..Self::new(self.focus, self.scope, self.effort) }
    }

    pub(super) fn powers(&self) -> Powers<'_> {
        Powers { signature: &self.focus.problem.signature, contexts: &self.contexts }
    }

    /// The number of a context, unless there are too many.
    pub(super) fn context(&mut self, context: Term) -> Option<usize> {
        if !self.contexts.contains(&context) && self.contexts.len() < MAX_CONTEXTS {
            self.contexts.push(context.clone());
        }
        self.contexts.iter().position(|known| *known == context)
    }

    pub(super) fn build(&self, tower: &Tower) -> Term {
        self.powers().raise(tower.context, tower.exponent, tower.base.clone())
    }

    /// Takes off all layers of a context.
    pub(super) fn peel(&self, context: usize, term: &Term) -> Tower {
        let mut tower = Tower { context, exponent: Exponent::default(), base: term.clone() };
        while let Some((place, below)) = self.powers().peel(context, &tower.base)
            && let Some(count) = tower.exponent.0[place].checked_add(1)
        {
            (tower.exponent.0[place], tower.base) = (count, below);
        }
        tower
    }

    pub(super) fn begin(&self, term: Term) -> Run {
        Run { term, moves: Vec::new() }
    }

    /// Records a move from the run's term, as it is arranged for that.
    pub(super) fn take(
        &self,
        run: &mut Run,
        term: Term,
        position: Vec<usize>,
        by: Reason,
        result: Term,
    ) -> Result<(), Halt> {
        let next = term.replace(&position, result).expect("the position exists");
        run.term = self.powers().normal_form(&next, self.effort)?;
        run.moves.push(Move { term, position, by });
        self.effort.spend(4 * run.term.size())
    }

    /// Makes the leftmost innermost move, if there is one and the run is still short.
    pub(super) fn advance(&mut self, run: &mut Run) -> Result<bool, Halt> {
        if run.moves.len() >= MAX_MOVES || run.term.size() > MAX_SIZE {
            return Ok(false);
        }
        self.advance_below(run, &run.term.clone(), &mut Vec::new())
    }

    fn advance_below(&mut self, run: &mut Run, term: &Term, position: &mut Vec<usize>) -> Result<bool, Halt> {
        for (index, argument) in term.arguments().iter().enumerate() {
            position.push(index);
            if self.advance_below(run, argument, position)? {
                return Ok(true);
            }
            position.pop();
        }
        if !term.symbol().is_some_and(|root| self.left_sides.has_root(root)) {
            return Ok(false);
        }
        for part in self.left_sides.candidates(term).map(|index| &self.focus.rules[index]) {
            if let Some(matcher) = Substitution::matching(&part.rule.lhs, term) {
                let result = matcher.apply(&part.rule.rhs);
                return self
                    .take(run, run.term.clone(), position.clone(), Reason::Rule(part.index), result)
                    .map(|()| true);
            }
        }
        let Some(leap) = self.accelerate(term)? else { return Ok(false) };
        let arranged = run.term.replace(position, leap.redex).expect("the position exists");
        self.take(run, arranged, position.clone(), leap.by, leap.result).map(|()| true)
    }
}

/// The smallest context of which this one is a power, and which power.
pub(super) fn primitive_root(context: &Term) -> (Term, u8) {
    let mut parts: Vec<_> =
        context.subterms().filter(|part| !part.is_ground() && part.symbol().is_some()).collect();
    parts.sort_by_key(|part| part.size());
    let power_of = |root: &Term| {
        let under = |term: &Term| Substitution::matching(root, term)?.get(Variable(0)).cloned();
        let count = std::iter::successors(Some(context.clone()), under)
            .position(|rest| rest.as_variable().is_some())?;
        Some((root.clone(), u8::try_from(count).ok()?))
    };
    parts.into_iter().find_map(power_of).unwrap_or((context.clone(), 1))
}
