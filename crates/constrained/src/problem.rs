//! A question about a constrained rewrite system, as it was asked.

use std::collections::BTreeSet;
use std::sync::Arc;

use nestrel_base::{Error, ErrorKind, Result};
use nestrel_proof::term::check_name;
use nestrel_proof::{Halt, require};
use serde::{Deserialize, Serialize};

use super::system::{Rule, System};
use super::terms::{Declaration, Expr, Head, Op, Signature, Sort, Symbol, Value};

/// A logically constrained rewrite system, and what is asked of it. Clones share the data.
#[derive(Clone, Debug)]
pub struct Problem(#[doc(hidden)] pub Arc<ProblemData>);

/// What is asked of a constrained rewrite system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Property {
    /// No rewrite sequence is infinite. With an entry point, only those count that start there, from values.
    #[default]
    Termination,
    /// On every instance of each equation, both sides have a result, and all their results are the same.
    Equivalence,
    /// Any two reducts of a term have a common one.
    Confluence,
    /// Some rule applies to each defined symbol, whatever values it is applied to.
    Completeness,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemData {
    pub property: Property,
    pub signature: Arc<Signature>,
    pub rules: Vec<Rule>,
    /// The proof of each may use the later ones as lemmas.
    pub equations: Vec<Rule>,
    pub entry_point: Option<Symbol>,
    /// Whether only innermost rewrite sequences count. The property is then termination.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_innermost: bool,
    /// The rules whose right sides were written with other operators, such as `x > y` for `y < x`, around a term that
    /// may have no value. Their values are the same, but their normal forms may differ.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub respelled: BTreeSet<usize>,
    /// Whether it is the translation of C functions. Its rules then come with labels, and its equation needs no instance.
    #[serde(skip)]
    pub is_translation: bool,
    /// A constructor without arguments, of the sort of the equations. An instance on which either side ends in it does
    /// not count.
    #[serde(skip)]
    pub excuse: Option<Symbol>,
    /// Whether two sides also agree if both run for ever with the same `traces`.
    #[serde(skip)]
    pub may_diverge: bool,
    /// The sorts of what a run shows before it ends, such as its output. Their values only grow. A loop or a recursive
    /// function that can add to one has the whole of it as its one argument of that sort.
    #[serde(skip)]
    pub traces: Vec<Sort>,
}

#[warn(missing_docs)]
impl Problem {
    /// The greatest depth of a term.
    pub const MAX_DEPTH: usize = 1000;
    /// The most occurrences of symbols and variables in a problem.
    pub const MAX_SIZE: usize = 1 << 20;
    /// The most arguments of a function symbol.
    pub const MAX_ARITY: usize = 1000;
    /// The most function symbols, and the most variables of a rule.
    pub const MAX_NAMES: usize = 10_000;

    /// What is asked.
    pub fn property(&self) -> Property {
        self.0.property
    }

    /// Replaces the file's query. Equivalence needs an equation.
    pub fn set_property(&mut self, property: Property) -> Result<()> {
        if property == Property::Equivalence && self.0.equations.is_empty() {
            return Err(Error::new(ErrorKind::InvalidArgument, "the problem has no equation to prove"));
        }
        if property != Property::Termination && self.0.is_innermost {
            return Err(Error::new(
                ErrorKind::InvalidArgument,
                "under the innermost strategy, the goal is termination",
            ));
        }
        Arc::make_mut(&mut self.0).property = property;
        Ok(())
    }

    /// Names a part in which the two ask different questions, such as `"the rules"`. Order counts, and the names of
    /// variables do not.
    pub fn difference(&self, other: &Problem) -> Option<&'static str> {
        let (ours, theirs) = (&self.0, &other.0);
        let are_same = |rules: &[Rule], others: &[Rule]| {
            rules.iter().map(Rule::outline).eq(others.iter().map(Rule::outline))
        };
        let parts = [
            ("the goal", ours.property == theirs.property),
            ("the strategy", ours.is_innermost == theirs.is_innermost || !ours.sees_strategy()),
            ("the symbols", ours.signature == theirs.signature),
            ("the rules", are_same(&ours.rules, &theirs.rules)),
            ("the spelling", ours.property != Property::Confluence || ours.respelled == theirs.respelled),
            ("the equations", are_same(&ours.equations, &theirs.equations)),
            ("the entry point", ours.entry_point == theirs.entry_point),
        ];
        parts.into_iter().find(|(_, is_same)| !is_same).map(|(part, _)| part)
    }
}

impl ProblemData {
    pub fn system(&self) -> System {
        if self.is_translation {
            return System::new(self.signature.clone(), &self.rules);
        }
        let numbered = self
            .rules
            .iter()
            .zip(1..)
            .map(|(rule, number): (_, usize)| rule.clone().labelled(number.to_string()));
        System::new(self.signature.clone(), &numbered.collect::<Vec<_>>())
    }

    /// Whether an instance on which a side has this result does not count.
    pub(crate) fn excuses(&self, result: &Value) -> bool {
        is_excuse(self.excuse, result)
    }

    /// Whether a term can have a call below its root. If not, the strategy only decides when to calculate.
    pub(crate) fn can_nest_calls(&self) -> bool {
        let arguments: BTreeSet<_> =
            self.signature.symbols.iter().flat_map(|symbol| &symbol.arguments).collect();
        self.rules.iter().map(|rule| rule.lhs.sort()).any(|sort| sort.is_theory() || arguments.contains(sort))
    }

    /// Whether the answer may depend on the strategy. When to calculate matters if a calculation can be stuck, or a
    /// left side has one.
    pub(crate) fn sees_strategy(&self) -> bool {
        let mut parts = Expr::distinct_subterms(self.rules.iter().flat_map(Rule::parts));
        self.can_nest_calls()
            || self.rules.iter().any(Rule::has_operator_on_left)
            || parts.any(|part| part.op().and_then(Op::closed).is_some())
    }

    /// The symbols from which the question starts. `None` if it is about all symbols.
    pub fn roots(&self) -> Option<Vec<Symbol>> {
        let called =
            self.equations.iter().flat_map(Rule::parts).flat_map(Expr::calls).map(|(symbol, _)| symbol);
        match self.property {
            Property::Equivalence => Some(called.collect()),
            Property::Termination => self.entry_point.map(|symbol| vec![symbol]),
            Property::Confluence | Property::Completeness => None,
        }
    }

    /// Checks that it is well sorted and within the limits, which one from a certificate need not be.
    pub fn validate(&self) -> Result<(), Halt> {
        let (signature, all) = (&*self.signature, || self.rules.iter().chain(&self.equations));
        let size: usize = all().map(Rule::size).sum();
        let counts =
            all().map(|rule| rule.sorts.len()).chain([signature.symbols.len(), signature.sorts.len()]);
        require!(
            size <= Problem::MAX_SIZE && counts.max() <= Some(Problem::MAX_NAMES),
            "the problem is beyond the limits"
        );
        let symbols = signature.symbols.iter().map(|symbol| &symbol.name);
        for name in symbols.chain(&signature.sorts).chain(all().flat_map(|rule| &rule.names)) {
            check_name(name).map_err(|error| Halt::invalid(error.message()))?;
        }
        for symbol in &signature.symbols {
            let fits =
                symbol.arguments.iter().chain([&symbol.result]).all(|sort| signature.admits_sort(sort));
            require!(
                fits && !(symbol.is_constructor && symbol.result.is_theory()),
                "the sorts of {} are malformed",
                symbol.name
            );
        }
        for (rule, is_equation) in self
            .rules
            .iter()
            .map(|rule| (rule, false))
            .chain(self.equations.iter().map(|equation| (equation, true)))
        {
            let fits = rule.names.len() == rule.sorts.len()
                && rule.sorts.iter().all(|sort| signature.admits_sort(sort))
                && rule.parts().into_iter().all(|part| signature.admits(part, &rule.sorts));
            require!(fits, "a rule or an equation does not fit the signature");
            rule.flaw(is_equation).map_or(Ok(()), |flaw| Err(Halt::invalid(flaw)))?;
        }
        require!(
            self.entry_point.is_none_or(|symbol| symbol < signature.symbols.len()),
            "the entry point does not exist"
        );
        require!(
            self.property != Property::Equivalence || !self.equations.is_empty(),
            "there is no equation"
        );
        let is_about_all_terms = self.property == Property::Termination && self.entry_point.is_none();
        require!(!self.is_innermost || is_about_all_terms, "this question has no strategy");
        let is_outcome = |symbol: &Declaration| {
            symbol.is_constructor
                && symbol.arguments.is_empty()
                && self.equations.iter().all(|equation| *equation.lhs.sort() == symbol.result)
        };
        require!(
            self.excuse.is_none_or(|excuse| signature.symbols.get(excuse).is_some_and(is_outcome)),
            "the excuse is no constant of the equations' sort"
        );
        Ok(())
    }
}

pub(crate) fn is_excuse(excuse: Option<Symbol>, result: &Value) -> bool {
    matches!(result, Value::Node(constructor, ..) if Some(*constructor) == excuse)
}

impl Rule {
    /// Its nodes in preorder, with the variables numbered as they occur there.
    fn outline(&self) -> Vec<(Head, usize, &Sort)> {
        let mut numbers = foldhash::HashMap::default();
        let nodes = self.parts().into_iter().flat_map(Expr::subterms).map(|part| {
            let next = numbers.len();
            let variable =
                part.as_variable().map(|index| Head::Variable(*numbers.entry(index).or_insert(next)));
            (variable.unwrap_or_else(|| part.head().clone()), part.arguments().len(), part.sort())
        });
        nodes.collect()
    }

    /// What is wrong with a well-sorted rule or equation.
    pub(crate) fn flaw(&self, is_equation: bool) -> Option<&'static str> {
        let mut subterms = self.parts().into_iter().flat_map(Expr::subterms);
        let is_foreign = |part: &Expr| match part.head() {
            Head::Op(Op::Forall(_)) if part.has_call() => true,
            Head::Op(op) => {
                !op.is_theory() || part.arguments().iter().any(|argument| !argument.sort().is_theory())
            }
            _ => false,
        };
        let is_unbounded = |variable: usize| !is_equation && !self.sorts[variable].is_theory();
        let flaws = [
            (
                self.lhs.sort() != self.rhs.sort() || *self.guard.sort() != Sort::Bool,
                "the two sides differ in their sorts",
            ),
            (!is_equation && self.lhs.as_call().is_none(), "a left side must start with a function symbol"),
            (self.guard.has_call(), "a guard may hold only operators, values and variables"),
            (
                subterms.any(is_foreign),
                "an operator takes only terms of theory sorts, and a quantifier no call",
            ),
            (
                self.extra_variables().any(is_unbounded),
                "a variable that the left side lacks must be of a theory sort",
            ),
        ];
        flaws.into_iter().find_map(|(applies, flaw)| applies.then_some(flaw))
    }
}
