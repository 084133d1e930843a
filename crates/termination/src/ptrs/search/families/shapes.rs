//! Contexts that may be repeated, and the terms with counters that the left sides suggest.

use foldhash::HashSet;
use nestrel_proof::term::{Term, Variable};
use nestrel_proof::{Effort, Halt};

use crate::ptrs::kernel::families::layers::{Layers, atom};
use crate::ptrs::kernel::walks::Setting;

const MAX_ARITY: usize = 4;
const MAX_LEFT_SIDE_SIZE: usize = 40;
const MAX_BASES: usize = 8;

/// Without repetitions, also up to renaming.
pub(super) fn distinct(terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
    let mut seen = HashSet::default();
    terms.into_iter().map(|term| term.normalized()).filter(|term| seen.insert(term.clone())).collect()
}

/// The subterms of left sides, below their roots.
fn patterns(setting: &Setting) -> impl Iterator<Item = &Term> {
    setting.system.rules.iter().flat_map(|rule| rule.lhs.subterms().skip(1))
}

/// Each symbol that a left side takes apart, with a hole in one argument or in all.
pub(super) fn contexts(setting: &Setting) -> Vec<Term> {
    let (hole, mut contexts) = (Term::variable(Variable(0)), Vec::new());
    for pattern in patterns(setting) {
        if let (Some(symbol), arity @ 1..=MAX_ARITY) = (pattern.symbol(), pattern.arguments().len()) {
            for chosen in (0..arity).rev().map(Some).chain([None]) {
                let is_hole = |index| chosen.is_none_or(|chosen| chosen == index);
                let arguments =
                    (0..arity).map(|index| if is_hole(index) { hole.clone() } else { atom(setting) });
                contexts.push(Term::apply(symbol, arguments));
            }
        }
    }
    distinct(contexts)
}

/// What the innermost layer may stand around. If the context is defined, a constructor can shield a variable from it.
pub(super) fn bases(setting: &Setting, context: &Term) -> Vec<Term> {
    let is_defined = |term: &Term| term.symbol().is_some_and(|root| setting.is_defined[root.index()]);
    let constants = patterns(setting).filter(|pattern| pattern.is_ground() && pattern.size() == 1).cloned();
    let signature = &setting.system.signature;
    let shields = signature.symbols().filter(|&symbol| signature.arity(symbol) == 1 && is_defined(context));
    let shields = shields.map(|symbol| Term::apply(symbol, [Term::variable(Variable(0))]));
    let first = [Term::variable(Variable(0)), atom(setting)];
    let mut bases =
        distinct(first.into_iter().chain(constants).chain(shields.filter(|term| !is_defined(term))));
    bases.truncate(MAX_BASES);
    bases
}

/// A place in a term for a stack of layers.
#[derive(Clone)]
pub(super) struct Slot {
    term: Term,
    position: Vec<usize>,
}

impl Slot {
    /// Where the term has a topmost layer, and if `takes_variables` also where it has a variable outside any.
    pub(super) fn all(
        term: &Term,
        context: &Term,
        takes_variables: bool,
        effort: &Effort,
    ) -> Result<Vec<Self>, Halt> {
        effort.spend(term.size())?;
        let mut slots = Vec::<Self>::new();
        for (position, part) in term.positions().take_while(|_| term.size() <= MAX_LEFT_SIDE_SIZE) {
            let is_free = slots.last().is_none_or(|last| !position.starts_with(&last.position));
            if is_free && (part.head() == context.head() || (takes_variables && part.symbol().is_none())) {
                slots.push(Self { term: term.clone(), position });
            }
        }
        Ok(slots)
    }

    /// The filling shares no variable with the rest.
    pub(super) fn filled(&self, filling: &Term) -> Term {
        self.term
            .replace(&self.position, filling.shifted(self.term.variable_bound()))
            .expect("the position exists")
    }

    /// With the power of the first layer around each base.
    pub(super) fn stacks(&self, layers: &Layers, bases: &[Term]) -> Vec<Term> {
        bases.iter().map(|base| self.filled(&layers.power(0, base.clone()))).collect()
    }

    /// With the power of the first layer here, and that of the second at a parallel slot of the same term.
    pub(super) fn beside(&self, other: &Self, layers: &Layers, base: &Term) -> Term {
        let term = self.filled(&layers.power(0, base.clone()));
        Self { term, position: other.position.clone() }.filled(&layers.power(1, base.clone()))
    }
}
