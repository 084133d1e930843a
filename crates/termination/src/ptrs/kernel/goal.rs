//! What a proof of almost-sure termination has to show.

use std::sync::Arc;

use nestrel_proof::Halt;
use nestrel_proof::term::{Rule, Signature, Term};
use num_rational::BigRational;

use super::calls::CallProblem;
use crate::trs::{self, ProblemData, Property, Strategy};

#[derive(Clone, Debug)]
pub enum Goal {
    Input(Arc<ProblemData>),
    Rules(System),
    Calls(CallProblem),
    Plain(trs::kernel::Goal),
}

/// What holds of the number of steps that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// It is finite with probability 1.
    Finite,
    /// For each start term, its expectation has a bound.
    Bounded,
    /// Only of annotated pairs: each infinite chain is [confined](super::calls::confinement), whatever its probability.
    Confined,
}

/// Proper, with its variables numbered as they occur on the left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RandomRule {
    pub(crate) lhs: Term,
    /// The probabilities are positive, and sum to 1.
    pub(crate) branches: Vec<(BigRational, Term)>,
}

/// A claim about all steps.
#[derive(Clone, Debug)]
pub struct System {
    pub(crate) signature: Arc<Signature>,
    pub(crate) rules: Arc<[RandomRule]>,
    /// Empty for full rewriting. Otherwise no redex holds an instance of one of these, and all left sides are here.
    pub(crate) normal_forms: Arc<[Term]>,
    pub(crate) claim: Claim,
    /// Whether every start term is a root of a left side, applied to terms without such roots.
    pub(crate) is_basic: bool,
}

impl RandomRule {
    /// The problem's rules, each with its branches gathered.
    pub(crate) fn all_of(problem: &ProblemData) -> impl Iterator<Item = Self> {
        problem.distributions().map(|(branches, chances)| {
            let plain: Vec<_> = problem.rules[branches].iter().map(Rule::normalized).collect();
            let branches =
                chances.iter().zip(&plain).map(|(chance, rule)| (chance.0.clone(), rule.rhs.clone()));
            Self { branches: branches.collect(), lhs: plain[0].lhs.clone() }
        })
    }

    /// Each branch as a rule.
    pub(crate) fn plain(&self) -> impl Iterator<Item = Rule> {
        self.branches.iter().map(|(_, rhs)| Rule { lhs: self.lhs.clone(), rhs: rhs.clone(), is_weak: false })
    }

    pub(crate) fn results(&self) -> impl Iterator<Item = &Term> + Clone {
        self.branches.iter().map(|(_, rhs)| rhs)
    }

    pub(crate) fn size(&self) -> usize {
        self.results().map(|rhs| self.lhs.size() + rhs.size()).sum()
    }
}

impl System {
    /// Why no system stands for the problem.
    pub(crate) fn obstacle(problem: &ProblemData) -> Option<&'static str> {
        let obstacles = [
            (!problem.frozen.is_empty(), "some arguments are frozen"),
            (problem.rules.iter().any(|rule| rule.is_weak), "some rules are weak"),
            (
                !problem.rules.iter().all(Rule::is_proper),
                "a rule has a variable on the left or a new one on the right",
            ),
        ];
        let probabilistic = obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle));
        trs::kernel::entry::obstacle(problem).or(probabilistic)
    }

    /// The outermost strategy is forgotten, which only adds steps. A bound implies PAST.
    pub(crate) fn of(problem: &ProblemData) -> Result<Self, Halt> {
        // All theorems here are about proper, strict rules without conditions, equations or frozen arguments.
        if let Some(obstacle) = Self::obstacle(problem) {
            return Err(Halt::invalid(obstacle));
        }
        let full = Self {
            signature: problem.signature.clone(),
            rules: RandomRule::all_of(problem).collect(),
            normal_forms: Arc::default(),
            claim: if problem.property == Property::Ast { Claim::Finite } else { Claim::Bounded },
            is_basic: problem.start_terms.is_some(),
        };
        Ok(if problem.strategy == Strategy::Innermost { full.innermost() } else { full })
    }

    pub(super) fn innermost(&self) -> Self {
        Self { normal_forms: self.rules.iter().map(|rule| rule.lhs.clone()).collect(), ..self.clone() }
    }

    pub(crate) fn is_innermost(&self) -> bool {
        !self.normal_forms.is_empty()
    }

    /// Each branch of each rule, in order.
    pub(crate) fn plain(&self) -> impl Iterator<Item = Rule> {
        self.rules.iter().flat_map(RandomRule::plain)
    }

    /// Where each rule's first branch stands among the [plain](Self::plain) rules.
    pub(crate) fn first_branches(&self) -> impl Iterator<Item = usize> {
        self.rules.iter().scan(0, |next, rule| Some(std::mem::replace(next, *next + rule.branches.len())))
    }

    /// For each symbol, whether it is the root of a left side.
    pub(crate) fn defined(&self) -> Vec<bool> {
        let mut is_defined = vec![false; self.signature.len()];
        self.rules
            .iter()
            .filter_map(|rule| rule.lhs.symbol())
            .for_each(|root| is_defined[root.index()] = true);
        is_defined
    }

    pub(crate) fn size(&self) -> usize {
        self.rules.iter().map(RandomRule::size).sum()
    }
}

impl Goal {
    pub(super) fn is_trivial(&self) -> bool {
        match self {
            Self::Input(_) | Self::Plain(_) => false,
            Self::Rules(system) => system.rules.is_empty(),
            Self::Calls(problem) => !problem.adps.iter().any(|adp| adp.counts),
        }
    }
}
