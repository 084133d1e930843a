//! Whether two problems ask the same question.

use foldhash::HashMap;
use nestrel_proof::term::{Head, Symbol, Term};

use super::chances::Fraction;
use super::{Condition, Problem, ProblemData, Property};

impl Problem {
    /// Names a part in which the two ask different questions, such as `"the rules"`.
    ///
    /// Symbols are told by their names. The order of symbols and rules, and the names of variables, do not count.
    pub fn difference(&self, other: &Problem) -> Option<&'static str> {
        let (ours, theirs) = (Canonical::new(&self.0), Canonical::new(&other.0));
        let parts = [
            ("the goal", self.0.property == other.0.property),
            ("the symbols", ours.symbols == theirs.symbols),
            ("the rules", ours.rules == theirs.rules),
            ("the probabilities", ours.distributions == theirs.distributions),
            ("the strategy", self.0.strategy == other.0.strategy),
            ("the frozen arguments", ours.frozen == theirs.frozen),
            ("the theories", ours.theories == theirs.theories),
            ("the equations", ours.equations == theirs.equations),
            ("the start terms", self.0.start_terms == other.0.start_terms),
            ("a part that is not understood", self.0.unknown.is_empty() && other.0.unknown.is_empty()),
        ];
        parts.into_iter().find(|(_, is_same)| !is_same).map(|(part, _)| part)
    }
}

/// Everything sorted, with symbols numbered in the order of their names.
struct Canonical<'a> {
    symbols: Vec<(&'a str, usize)>,
    /// Whether it is weak, which conditions are oriented, and all its terms.
    rules: Vec<(bool, Vec<bool>, Vec<u32>)>,
    /// The branches of each probabilistic rule. It is empty if the goal does not depend on them.
    distributions: Vec<Vec<(Vec<u32>, &'a Fraction)>>,
    frozen: Vec<(u32, usize)>,
    theories: Vec<(u32, &'static str)>,
    equations: Vec<Vec<u32>>,
}

impl<'a> Canonical<'a> {
    fn new(problem: &'a ProblemData) -> Self {
        // A new field must not be overlooked here.
        let ProblemData {
            signature,
            rules,
            frozen,
            theories,
            equations,
            property,
            chances: _,
            conditions: _,
            variables: _,
            strategy: _,
            start_terms: _,
            unknown: _,
            has_dropped_sorts: _,
        } = problem;
        let by_name = sorted(signature.symbols().map(|symbol| (signature.name(symbol), symbol)));
        let mut ranks = vec![0; by_name.len()];
        by_name.iter().zip(0..).for_each(|((_, symbol), rank)| ranks[symbol.index()] = rank);
        let rank = |symbol: &Symbol| ranks[symbol.index()];
        let rules = rules.iter().enumerate().map(|(index, rule)| {
            let conditions = problem.conditions_of(index).iter();
            let senses = conditions.clone().map(|condition| matches!(condition, Condition::Oriented(_)));
            let terms = rule.sides().into_iter().chain(conditions.flat_map(Condition::sides));
            (rule.is_weak, senses.collect(), spell(terms, &ranks))
        });
        let distributions = problem.distributions().filter(|_| *property != Property::Termination);
        let distributions = distributions.map(|(branches, chances)| {
            sorted(
                problem.rules[branches]
                    .iter()
                    .map(|rule| spell(rule.sides().into_iter(), &ranks))
                    .zip(chances),
            )
        });
        Self {
            distributions: sorted(distributions),
            symbols: by_name.iter().map(|&(name, symbol)| (name, signature.arity(symbol))).collect(),
            rules: sorted(rules),
            frozen: sorted(frozen.iter().map(|(symbol, index)| (rank(symbol), *index))),
            theories: sorted(theories.iter().map(|(symbol, theory)| (rank(symbol), theory.name()))),
            equations: sorted(equations.iter().map(|sides| spell(sides.iter(), &ranks))),
        }
    }
}

/// The terms in prefix notation. Variables are numbered after the symbols, as they first occur.
fn spell<'a>(terms: impl Iterator<Item = &'a Term>, ranks: &[u32]) -> Vec<u32> {
    let mut variables = HashMap::default();
    let numbers = terms.flat_map(Term::subterms).map(|subterm| match subterm.head() {
        Head::Symbol(symbol) => ranks[symbol.index()],
        Head::Variable(variable) => {
            let next = (ranks.len() + variables.len()) as u32;
            *variables.entry(variable).or_insert(next)
        }
    });
    numbers.collect()
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items
}
