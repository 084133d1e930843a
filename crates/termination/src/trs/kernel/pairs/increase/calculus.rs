//! The induction calculus of bounded increase, under a fixed strategy.
//!
//! A term is *normal* here if no rule applies in it. A constraint speaks of all substitutions by normal terms. Its
//! condition `[s, t]` says that `s` terminates, and evaluates to `t`, which is normal.
//! Its claim is any property of two terms. Each inference keeps a counterexample, so
//! a constraint holds if its final cases do without their conditions.

use std::collections::BTreeSet;

use nestrel_proof::term::{Rule, Substitution, Term, Variable};
use nestrel_proof::{Effort, Halt, require, require_room};

use super::super::TermIndex;
use crate::trs::kernel::PairProblem;

/// How many calls are looked into on one branch.
const MAX_DEPTH: usize = 3;
const MAX_INFERENCES: usize = 5000;
const MAX_CONSTRAINT_SIZE: usize = 400;

pub(crate) type Condition = [Term; 2];

#[derive(Clone)]
pub(crate) struct Constraint {
    pub(crate) conditions: Vec<Condition>,
    pub(crate) hypotheses: Vec<Hypothesis>,
    /// Two terms of which the claim is known.
    pub(crate) assumed: Option<[Term; 2]>,
    pub(crate) claim: [Term; 2],
}

/// For all values of its own variables, which occur nowhere else, the conditions imply the claim.
#[derive(Clone)]
pub(crate) struct Hypothesis {
    pub(crate) variables: Vec<Variable>,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) claim: [Term; 2],
}

pub(crate) struct Derivation {
    pub(crate) constraint: Constraint,
    pub(crate) inference: Inference,
    pub(crate) premises: Vec<Derivation>,
}

/// A number is the place of a condition, unless it says otherwise.
pub(crate) enum Inference {
    /// The pair may be followed by this one, which has variables of its own. The premise has the same constraint.
    Succession(Rule),
    Final,
    /// A constructor does not evaluate to another root.
    Clash(usize),
    Decompose(usize),
    Substitute(Variable, Term),
    /// The variable stands for the normal form of this argument of the first condition's call.
    Name(usize, Variable),
    /// The hypothesis at this place applies.
    Apply(usize, Substitution),
    /// On the evaluation of the first condition, with the next ones in its hypotheses. It has a premise for each rule.
    Induct {
        conjuncts: usize,
        cases: Vec<Case>,
    },
}

/// A rule with fresh variables, and the calls in its right side that have a hypothesis.
pub(crate) struct Case {
    pub(crate) rule: Rule,
    pub(crate) calls: Vec<Term>,
    /// Those that each hypothesis has for its own, before they are renamed.
    pub(crate) variables: Vec<Variable>,
}

struct Calculus<'a> {
    rules: &'a [Rule],
    left_sides: TermIndex,
    prefers_last: bool,
    next_variable: u32,
    inferences: usize,
    effort: &'a Effort<'a>,
}

/// For each pair and each pair that may follow it, the claim about the first under the condition that the second follows.
pub(crate) fn derive(
    problem: &PairProblem,
    prefers_last: bool,
    effort: &Effort,
) -> Result<Vec<Vec<Derivation>>, Halt> {
    // Variables must hold normal forms, and induction on an evaluation needs that to end.
    require!(problem.is_innermost && problem.is_minimal, "the chains are not innermost and minimal");
    let left_sides = TermIndex::new(problem.rules.iter().map(|rule| &rule.lhs));
    let mut calculus =
        Calculus { rules: &problem.rules, left_sides, prefers_last, next_variable: 0, inferences: 0, effort };
    let mut derivations = Vec::new();
    for pair in &problem.pairs {
        effort.spend(1 + problem.pairs.len() / 16)?;
        let mut of_pair = Vec::new();
        for next in problem.pairs.iter().filter(|next| next.lhs.symbol() == pair.rhs.symbol()) {
            calculus.next_variable = pair.variable_bound();
            let next = calculus.renamed(next);
            let (conditions, claim) =
                (vec![[pair.rhs.clone(), next.lhs.clone()]], pair.sides().map(Term::clone));
            let constraint = Constraint { conditions, hypotheses: Vec::new(), assumed: None, claim };
            of_pair.push(calculus.infer(
                constraint.clone(),
                Inference::Succession(next),
                vec![constraint],
                MAX_DEPTH,
            )?);
        }
        derivations.push(of_pair);
    }
    Ok(derivations)
}

impl Derivation {
    /// The constraints at which it ends without a clash.
    pub(crate) fn cases(&self) -> Vec<&Constraint> {
        match self.inference {
            Inference::Final => vec![&self.constraint],
            _ => self.premises.iter().flat_map(Self::cases).collect(),
        }
    }
}

impl Constraint {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let assumed = self.hypotheses.iter().flat_map(|it| it.conditions.iter().chain([&it.claim]));
        self.conditions.iter().chain(assumed).chain(&self.assumed).chain([&self.claim]).flatten()
    }

    fn instance(&self, substitution: &Substitution) -> Self {
        let both = |sides: &[Term; 2]| sides.each_ref().map(|side| substitution.apply(side));
        let all = |conditions: &[Condition]| conditions.iter().map(both).collect();
        let hypothesis = |it: &Hypothesis| Hypothesis {
            variables: it.variables.clone(),
            conditions: all(&it.conditions),
            claim: both(&it.claim),
        };
        Self {
            conditions: all(&self.conditions),
            hypotheses: self.hypotheses.iter().map(hypothesis).collect(),
            assumed: self.assumed.as_ref().map(both),
            claim: both(&self.claim),
        }
    }
}

impl Calculus<'_> {
    fn fresh(&mut self) -> Variable {
        self.next_variable += 1;
        Variable(self.next_variable - 1)
    }

    fn renamed(&mut self, rule: &Rule) -> Rule {
        self.next_variable += rule.variable_bound();
        rule.map_sides(|side| side.shifted(self.next_variable - rule.variable_bound()))
    }

    fn is_call(&self, term: &Term) -> bool {
        term.symbol().is_some_and(|root| self.left_sides.has_root(root))
    }

    /// Such a term is normal if its variables are.
    fn has_no_call(&self, term: &Term) -> bool {
        !term.subterms().any(|subterm| self.is_call(subterm))
    }

    /// Whether a rule must apply at the root of the left side, since that has another root than the normal form.
    fn is_test(&self, [call, value]: &Condition) -> bool {
        self.is_call(call) && value.symbol().is_some_and(|root| Some(root) != call.symbol())
    }

    fn infer(
        &mut self,
        constraint: Constraint,
        inference: Inference,
        premises: Vec<Constraint>,
        depth: usize,
    ) -> Result<Derivation, Halt> {
        let premises =
            premises.into_iter().map(|premise| self.simplify(premise, depth)).collect::<Result<_, _>>()?;
        Ok(Derivation { constraint, inference, premises })
    }

    fn simplify(&mut self, constraint: Constraint, depth: usize) -> Result<Derivation, Halt> {
        let size = constraint.terms().fold(0, |size: usize, term| size.saturating_add(term.size()));
        self.inferences += 1;
        require_room!(
            size <= MAX_CONSTRAINT_SIZE && self.inferences <= MAX_INFERENCES,
            "the cases are too large"
        );
        self.effort.spend(4 * size)?;
        if let Some((inference, premises)) = self.equate(&constraint).or_else(|| self.assume(&constraint)) {
            return self.infer(constraint, inference, premises, depth);
        }
        let is_open = depth > 0 && constraint.assumed.is_none();
        // A hypothesis waits for other conditions than its first, which is the call that it is about.
        let is_awaited =
            |condition: &Condition| constraint.hypotheses.iter().any(|it| it.conditions[0] == *condition);
        let tests = (0..constraint.conditions.len())
            .filter(|&at| is_open && self.is_test(&constraint.conditions[at]));
        let mut tests = Vec::from_iter(tests);
        if self.prefers_last {
            tests.reverse();
        }
        let helps = |&&at: &&usize| {
            !is_awaited(&constraint.conditions[at]) && constraint.conditions.iter().any(is_awaited)
        };
        match (tests.iter().find(helps), tests.first()) {
            (Some(&test), _) => self.name_arguments(constraint, test, 0, true, depth),
            (_, Some(&test)) => self.name_arguments(constraint, test, 0, false, depth),
            _ => self.infer(constraint, Inference::Final, Vec::new(), depth),
        }
    }

    /// An inference on a condition whose left side is no call.
    fn equate(&self, constraint: &Constraint) -> Option<(Inference, Vec<Constraint>)> {
        constraint.conditions.iter().enumerate().find_map(|(place, [term, value])| {
            let mut rest = constraint.clone();
            rest.conditions.remove(place);
            let (variable, image) = match (term.as_variable(), value.as_variable()) {
                // What is normal evaluates only to itself.
                (Some(variable), _) => (variable, value),
                (_, Some(variable)) if self.has_no_call(term) => (variable, term),
                (_, None) if !self.is_call(term) && term.symbol() != value.symbol() => {
                    return Some((Inference::Clash(place), Vec::new()));
                }
                (_, None) if !self.is_call(term) => {
                    let parts = term.arguments().iter().zip(value.arguments());
                    rest.conditions.extend(parts.map(|(term, value)| [term.clone(), value.clone()]));
                    return Some((Inference::Decompose(place), vec![rest]));
                }
                _ => return None,
            };
            let premise = rest.instance(&Substitution::from_iter([(variable, image.clone())]));
            Some((Inference::Substitute(variable, image.clone()), vec![premise]))
        })
    }

    /// Applies a hypothesis all of whose conditions are there.
    fn assume(&self, constraint: &Constraint) -> Option<(Inference, Vec<Constraint>)> {
        constraint.hypotheses.iter().enumerate().find_map(|(place, hypothesis)| {
            let mut matcher = Substitution::default();
            // Only its own variables may change, and they stand for normal forms.
            let is_allowed =
                |(variable, image): (Variable, &Term)| match hypothesis.variables.contains(&variable) {
                    true => self.has_no_call(image),
                    false => image.as_variable() == Some(variable),
                };
            for wanted in &hypothesis.conditions {
                matcher = constraint.conditions.iter().find_map(|known| {
                    let mut longer = matcher.clone();
                    let matches =
                        wanted.iter().zip(known).all(|(wanted, known)| longer.extend_to_match(wanted, known));
                    (matches && longer.bindings().all(is_allowed)).then_some(longer)
                })?;
            }
            let assumed = Some(hypothesis.claim.each_ref().map(|side| matcher.apply(side)));
            let premise = Constraint {
                conditions: Vec::new(),
                hypotheses: Vec::new(),
                assumed,
                claim: constraint.claim.clone(),
            };
            Some((Inference::Apply(place, matcher), vec![premise]))
        })
    }

    /// Makes the arguments of a test distinct variables, of which `named` are so far, and then looks into it. If that
    /// `only_splits`, the old premises stay and there is no new hypothesis.
    fn name_arguments(
        &mut self,
        mut constraint: Constraint,
        test: usize,
        named: usize,
        only_splits: bool,
        depth: usize,
    ) -> Result<Derivation, Halt> {
        constraint.conditions[..=test].rotate_right(1);
        let call = constraint.conditions[0][0].clone();
        let arguments = call.arguments();
        let is_due = |&index: &usize| {
            arguments[index].symbol().is_some() || arguments[..index].contains(&arguments[index])
        };
        let Some(index) = (0..arguments.len()).find(is_due) else {
            let conjuncts = if only_splits { constraint.conditions.len() - 1 } else { named };
            return self.induct(constraint, conjuncts, only_splits, depth);
        };
        require_room!(named < MAX_CONSTRAINT_SIZE, "the cases are too large");
        let (variable, mut premise) = (self.fresh(), constraint.clone());
        premise.conditions[0][0] =
            call.replace(&[index], Term::variable(variable)).expect("it has the argument");
        premise.conditions.insert(1, [arguments[index].clone(), Term::variable(variable)]);
        let premises = vec![self.name_arguments(premise, 0, named + 1, only_splits, depth)?];
        Ok(Derivation { constraint, inference: Inference::Name(index, variable), premises })
    }

    fn induct(
        &mut self,
        constraint: Constraint,
        conjuncts: usize,
        only_splits: bool,
        depth: usize,
    ) -> Result<Derivation, Halt> {
        let [call, value] = &constraint.conditions[0];
        let mut general = constraint.clone();
        general.conditions.truncate(1 + conjuncts);
        general.hypotheses.retain(|_| only_splits);
        let at =
            |term: &Term| Substitution::matching(call, term).expect("the arguments are distinct variables");
        let others = general.conditions[1..].iter().flatten().chain([value]).flat_map(Term::variables);
        let variables =
            Vec::from_iter(BTreeSet::from_iter(others.filter(|x| !call.variables().any(|y| y == *x))));
        let (mut cases, mut premises) = (Vec::new(), Vec::new());
        self.effort.spend(self.rules.len() / 16)?;
        for rule in self.rules.iter().filter(|rule| rule.lhs.symbol() == call.symbol()) {
            // The arguments are normal and the value has another root, so the first step is by one of these rules.
            let rule = self.renamed(rule);
            require_room!(rule.size() <= MAX_CONSTRAINT_SIZE, "the cases are too large");
            let mut premise = general.instance(&at(&rule.lhs));
            premise.conditions[0][0] = rule.rhs.clone();
            // Such a call has normal arguments, and is a part of a reduct, so it is smaller.
            let is_smaller = |part: &&Term| {
                part.symbol() == call.symbol()
                    && part.arguments().iter().all(|argument| self.has_no_call(argument))
            };
            let calls =
                Vec::from_iter(rule.rhs.subterms().filter(|part| !only_splits && is_smaller(part)).cloned());
            for smaller in &calls {
                let (mut substitution, own) =
                    (at(smaller), Vec::from_iter(variables.iter().map(|_| self.fresh())));
                variables
                    .iter()
                    .zip(&own)
                    .for_each(|(&old, &new)| substitution.bind(old, Term::variable(new)));
                let Constraint { conditions, claim, .. } = general.instance(&substitution);
                premise.hypotheses.push(Hypothesis { variables: own, conditions, claim });
            }
            cases.push(Case { rule, calls, variables: variables.clone() });
            premises.push(premise);
        }
        let hypotheses = general.hypotheses;
        self.infer(
            Constraint { hypotheses, ..constraint },
            Inference::Induct { conjuncts, cases },
            premises,
            depth - 1,
        )
    }
}
