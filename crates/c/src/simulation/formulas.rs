//! Terms as Z3 sees them: integers. Pointers, floating values and memories are some integers there, and their operators
//! unknown functions.

use foldhash::{HashMap, HashSet};
use nestrel_c_language::program::Operator;
use nestrel_constrained::terms::{self as rules, Expr, Sort, UnknownFunction};

use super::cuts::Cut;
use super::terms::{Op, Range, Term, Terms};
use crate::translate::arithmetic;

#[derive(Default)]
pub(super) struct Formulas {
    /// The formula of each term, and what is known of that if Z3 does not know its operator.
    formulas: HashMap<Term, (Expr, Expr)>,
    functions: HashMap<(Op, usize), UnknownFunction>,
    variables: usize,
}

/// The terms that a term's formula is made of. A flaw is no function of the number that stands for a value, but it is one
/// of where that was loaded from.
pub(super) fn below(terms: &Terms, term: Term) -> &[Term] {
    let operands = terms.operands(term);
    if let Op::Lacks(_) = terms.op(term) { terms.operands(operands[0]) } else { operands }
}

fn within(formula: &Expr, range: Range) -> Expr {
    let least = range.least.map(|least| Expr::integer(least).at_most(formula));
    Expr::all(least.into_iter().chain(range.most.map(|most| formula.at_most(&Expr::integer(most)))))
}

impl Formulas {
    /// With a variable for each leaf, or for each group of them. Of a group only the sign is kept, so that the queries
    /// about sums of different lengths are the same.
    pub(super) fn above(terms: &Terms, cut: &Cut) -> Self {
        let mut formulas = Self::default();
        for group in cut.groups(terms) {
            let (total, is_natural) =
                (formulas.variable(), group.iter().all(|&it| terms.range(it).is_natural()));
            let sign = within(&total, Range { least: is_natural.then_some(0), most: None });
            formulas.formulas.extend(group.iter().map(|&leaf| (leaf, (Expr::integer(0), Expr::truth(true)))));
            formulas.formulas.insert(group[0], (total, sign));
        }
        for &leaf in &cut.leaves {
            if !formulas.formulas.contains_key(&leaf) {
                let variable = formulas.variable();
                formulas.formulas.insert(leaf, (variable.clone(), within(&variable, terms.range(leaf))));
            }
        }
        formulas
    }

    fn variable(&mut self) -> Expr {
        self.variables += 1;
        Expr::variable(self.variables - 1, Sort::Int)
    }

    /// What is known of the variables and unknown functions in the formulas of these terms.
    pub(super) fn axioms(&self, terms: &mut Terms, mut waiting: Vec<Term>) -> Vec<Expr> {
        let (mut seen, mut axioms) = (HashSet::default(), Vec::new());
        waiting.iter_mut().for_each(|truth| *truth = terms.literal(*truth).0);
        while let Some(term) = waiting.pop() {
            if let Some((_, axiom)) = self.formulas.get(&term).filter(|_| seen.insert(term)) {
                axioms.extend((!axiom.is(true)).then(|| axiom.clone()));
                waiting.extend(below(terms, term));
            }
        }
        terms.work += 4 * seen.len();
        axioms
    }

    fn unknown(&mut self, op: &Op, operands: Vec<Expr>) -> Expr {
        if operands.is_empty() {
            return self.variable();
        }
        let name = UnknownFunction::named(&format!("f{}", self.functions.len())).expect("it is a short name");
        Expr::apply(
            rules::Op::Unknown(*self.functions.entry((op.clone(), operands.len())).or_insert(name)),
            operands,
        )
    }

    fn formula(&mut self, terms: &Terms, term: Term) -> Expr {
        if let Some((formula, _)) = self.formulas.get(&term) {
            return formula.clone();
        }
        let (op, below) = (terms.op(term), below(terms, term));
        let operands = Vec::from_iter(below.iter().map(|&operand| self.formula(terms, operand)));
        let known = match (op, &operands[..]) {
            (Op::Sum(constant, coefficients), _) => {
                let parts = operands
                    .iter()
                    .zip(coefficients)
                    .filter(|(part, _)| **part != Expr::integer(0))
                    .map(|(part, &factor)| Expr::integer(factor).with(rules::Op::Multiply, part));
                Some(parts.fold(Expr::integer(*constant), |sum, part| sum.with(rules::Op::Add, &part)))
            }
            (&Op::Exact(operator), [first, second]) => {
                let may_be_negative = !terms.range(below[0]).is_natural();
                let result = arithmetic::result(operator, first, second, may_be_negative);
                let has_divisor = matches!(operator, Operator::Divide | Operator::Remainder);
                let is_defined = if has_divisor { arithmetic::truth_of(second) } else { Expr::truth(true) };
                Some(Expr::apply(rules::Op::Ite, [is_defined, result, Expr::integer(0)]))
            }
            (&Op::Floor(divisor), [only]) => Some(arithmetic::floor_quotient(only, &Expr::integer(divisor))),
            (&Op::Wrap(kind), [only]) => Some(arithmetic::wrapped(only, kind)),
            (Op::IsNatural, [only]) => Some(arithmetic::number_of(&Expr::integer(0).at_most(only))),
            (Op::IsZero, [only]) => Some(arithmetic::number_of(&only.equals(&Expr::integer(0)))),
            (Op::Choice { .. }, [truth, yes, no]) => {
                Some(Expr::apply(rules::Op::Ite, [arithmetic::truth_of(truth), yes.clone(), no.clone()]))
            }
            (Op::Pick { row, .. }, [offset, values @ .., last]) => {
                Some(values.iter().enumerate().rfold(last.clone(), |rest, (index, value)| {
                    let is_here = offset.equals(&Expr::integer(row.offset(index)));
                    Expr::apply(rules::Op::Ite, [is_here, value.clone(), rest])
                }))
            }
            (&Op::Extreme { is_greatest }, all) => {
                let extreme = self.variable();
                let bounds =
                    all.iter().map(|it| if is_greatest { it.at_most(&extreme) } else { extreme.at_most(it) });
                let axiom =
                    Expr::all(bounds.chain([Expr::any(all.iter().map(|value| extreme.equals(value)))]));
                return self.formulas.entry(term).or_insert((extreme, axiom)).0.clone();
            }
            _ => None,
        };
        // Choices are used again and again, and would make a formula grow as a tree does.
        let known = known.map(|formula| match op {
            Op::Choice { .. } | Op::Pick { .. } => {
                let name = self.variable();
                (name.clone(), name.equals(&formula))
            }
            _ => (formula, Expr::truth(true)),
        });
        let entry = known.unwrap_or_else(|| {
            let formula = self.unknown(op, operands);
            (formula.clone(), within(&formula, terms.range(term)))
        });
        self.formulas.entry(term).or_insert(entry).0.clone()
    }

    pub(super) fn statement(&mut self, terms: &Terms, truth: Term) -> Expr {
        let (test, holds) = terms.literal(truth);
        let statement = arithmetic::truth_of(&self.formula(terms, test));
        if holds { statement } else { statement.negated() }
    }
}
