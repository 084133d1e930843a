//! Linear ranking functions, by Farkas' lemma. (Podelski, Rybalchenko, A Complete Method for the Synthesis of Linear
//! Ranking Functions, 2004.) They range over integer arguments, the sizes of arrays and the weights of terms, so the
//! value and subterm criteria are among them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use nestrel_proof::math::over_common_denominator;
use nestrel_proof::{Attempt, Effort, Halt};
use num_bigint::BigInt;
use num_rational::BigRational;

use super::cubes::{Constraint, cubes};
use crate::kernel::coverage::parameters;
use crate::kernel::smt::{Answer, Arithmetic, Smt};
use crate::kernel::termination::{ByLocation, Step, Transitions, before_and_after, ends};
use crate::system::Rule;
use crate::terms::{Expr, Head, Op, Polynomial, Sort, Symbol};

const QUERY_BUDGET: u64 = 300_000;

/// A sum of unknowns, each times a polynomial.
type Template = Vec<(Expr, Polynomial)>;

/// For each location, the terms of which its measure is a sum, each with the unknown that is its factor.
type Templates = BTreeMap<Symbol, Vec<(Expr, Expr)>>;

#[derive(Default)]
pub(super) struct Program {
    unknowns: usize,
    pub(super) requirements: Vec<Expr>,
}

/// Nothing is folded, which would take long here.
pub(super) fn raw(op: Op, arguments: Vec<Expr>) -> Expr {
    Expr::new(
        Head::Op(op),
        arguments,
        if matches!(op, Op::Add | Op::Multiply) { Sort::Int } else { Sort::Bool },
    )
}

impl Program {
    pub(super) fn templates(&mut self, goal: &Transitions) -> Templates {
        let mut templates = Templates::new();
        for location in goal.rules.iter().flat_map(ends) {
            templates.entry(location).or_insert_with(|| {
                features(goal, location)
                    .into_iter()
                    .map(|feature| (self.unknown(Sort::Int), feature))
                    .collect()
            });
        }
        templates
    }

    pub(super) fn unknown(&mut self, sort: Sort) -> Expr {
        self.unknowns += 1;
        Expr::variable(self.unknowns - 1, sort)
    }

    /// That the template is at least 0 on the cube, as a combination of its constraints.
    pub(super) fn implied(&mut self, template: &Template, cube: &[Constraint]) -> Expr {
        let (mut sums, mut places, mut conditions) =
            (Vec::<Vec<Expr>>::new(), HashMap::default(), Vec::new());
        let mut add = |unknown: &Expr, polynomial: &Polynomial, sign: i32| {
            for (factors, coefficient) in polynomial.monomials() {
                let place = *places.entry(factors.clone()).or_insert(sums.len());
                sums.resize(places.len(), Vec::new());
                sums[place].push(raw(Op::Multiply, vec![Expr::integer(coefficient * sign), unknown.clone()]));
            }
        };
        template.iter().for_each(|(unknown, polynomial)| add(unknown, polynomial, 1));
        for (polynomial, is_equation) in cube.iter().chain([&(Polynomial::constant(1), false)]) {
            let multiplier = self.unknown(Sort::Int);
            conditions
                .extend((!is_equation).then(|| raw(Op::AtMost, vec![Expr::integer(0), multiplier.clone()])));
            add(&multiplier, polynomial, -1);
        }
        conditions
            .extend(sums.into_iter().map(|sum| raw(Op::Equal, vec![raw(Op::Add, sum), Expr::integer(0)])));
        raw(Op::And, conditions)
    }
}

fn features(goal: &Transitions, location: Symbol) -> Vec<Expr> {
    let measured =
        parameters(&goal.signature, location).into_iter().map(|parameter| match parameter.sort() {
            Sort::Int => parameter,
            Sort::Array(_) => Expr::apply(Op::Size, [parameter]),
            Sort::Term(_) => Expr::apply(Op::Weight, [parameter]),
            Sort::Bits(_) => Expr::apply(Op::ToNatural, [parameter]),
            Sort::Bool => Expr::apply(Op::Ite, [parameter, Expr::integer(1), Expr::integer(0)]),
        });
    measured.chain([Expr::integer(1)]).collect()
}

/// The measure before a rule, and the opposite of the one after it.
pub(super) fn sides(templates: &Templates, rule: &Rule) -> [Template; 2] {
    [(&rule.lhs, 1), (&rule.rhs, -1)].map(|(side, sign)| {
        let term = |feature: &Expr| {
            Polynomial::of(&feature.substitute(side.arguments())).scaled(&BigInt::from(sign))
        };
        let template = templates[&side.as_call().expect("it is a location")].iter();
        template.map(|(unknown, feature)| (unknown.clone(), term(feature))).collect()
    })
}

pub(super) fn terms_of(sides: &[Template; 2]) -> Vec<Expr> {
    sides.iter().flatten().map(|(_, polynomial)| polynomial.to_term()).collect()
}

pub(super) fn solver<'a>(goal: &'a Transitions, effort: &'a Effort<'a>) -> Smt<'a> {
    let mut smt = Smt::new(&goal.signature, Arithmetic::Exact, effort);
    smt.query_budget = QUERY_BUDGET;
    smt
}

/// Unless it `needs_bound`, a measure that only falls will do, which starts a new phase once it is negative.
pub(super) fn find(goal: &Transitions, needs_bound: bool, effort: &Effort) -> Attempt<Step> {
    let smt = &mut solver(goal, effort);
    let Some(measures) = solve(goal, needs_bound, smt, effort)? else { return Ok(None) };
    step_for(goal, measures, needs_bound, smt)
}

/// The step that makes the most of a measure, if it gains anything.
pub(super) fn step_for(
    goal: &Transitions,
    measures: ByLocation,
    needs_bound: bool,
    smt: &mut Smt,
) -> Attempt<Step> {
    let (zero, mut falling, mut bounded, mut is_new) =
        (Expr::integer(0), BTreeSet::new(), BTreeSet::new(), false);
    for (index, rule) in goal.rules.iter().enumerate() {
        let ([before, after], guard) = (before_and_after(&measures, rule, &zero), rule.guard.conjuncts());
        let falls = smt.proves(&guard, &after.with(Op::Less, &before))?;
        if !falls && !smt.proves(&guard, &after.at_most(&before))? {
            return Ok(None);
        }
        let is_bounded = (falls || !needs_bound) && smt.proves(&guard, &zero.at_most(&before))?;
        falling.extend((falls && (is_bounded || !needs_bound)).then_some(index));
        bounded.extend(is_bounded.then_some(index));
        is_new =
            is_new || is_bounded || (!needs_bound && !smt.proves(&guard, &before.with(Op::Less, &zero))?);
    }
    Ok((is_new && !falling.is_empty()).then_some(Step::Ranking { measures, falling, bounded }))
}

pub(super) fn solve(
    goal: &Transitions,
    needs_bound: bool,
    smt: &mut Smt,
    effort: &Effort,
) -> Attempt<ByLocation> {
    let (mut program, mut wins) = (Program::default(), Vec::new());
    let templates = program.templates(goal);
    for rule in &goal.rules {
        effort.spend(30 * rule.size())?;
        let sides = sides(&templates, rule);
        let (terms, [before, after]) = (terms_of(&sides), sides);
        let (win, fall) = (program.unknown(Sort::Bool), program.unknown(Sort::Int));
        let descent = [&before[..], &after, &[(fall.clone(), Polynomial::constant(-1))]].concat();
        let mut gains = vec![Expr::integer(1).at_most(&fall)];
        program.requirements.push(Expr::integer(0).at_most(&fall));
        for cube in cubes(&rule.guard, &terms, &goal.signature, smt)? {
            effort.spend(
                20 * (descent.len()
                    + cube.iter().map(|constraint| constraint.0.monomials().len()).sum::<usize>()),
            )?;
            let never_rises = program.implied(&descent, &cube);
            program.requirements.push(never_rises);
            gains.extend(needs_bound.then(|| program.implied(&before, &cube)));
        }
        program.requirements.push(raw(Op::Implies, vec![win.clone(), raw(Op::And, gains)]));
        wins.push(win);
    }
    let mut reals = Smt::new(&goal.signature, Arithmetic::Real, effort);
    reals.assume(&program.requirements)?;
    if reals.decide(&wins)? != Answer::Satisfiable
        && (wins.len() == 1 || reals.check(&[Expr::any(wins)])? != Answer::Satisfiable)
    {
        return Ok(None);
    }
    Ok(measures(&[templates], &mut reals)?.pop())
}

/// The model's coefficients, all scaled to integers by one factor.
pub(super) fn measures(levels: &[Templates], reals: &mut Smt) -> Result<Vec<ByLocation>, Halt> {
    let values = levels
        .iter()
        .flat_map(Templates::values)
        .flatten()
        .map(|(unknown, _)| Ok(reals.text(unknown)?.parse().unwrap_or_default()));
    let values = values.collect::<Result<Vec<BigRational>, Halt>>()?;
    let mut coefficients = over_common_denominator(values.iter()).1.into_iter();
    let mut measure = |template: &Vec<(Expr, Expr)>| {
        let parts = template
            .iter()
            .zip(coefficients.by_ref())
            .map(|((_, feature), coefficient)| Polynomial::of(feature).scaled(&coefficient));
        parts.fold(Polynomial::default(), |sum, part| sum.plus(&part)).to_term()
    };
    Ok(levels
        .iter()
        .map(|templates| templates.keys().copied().zip(templates.values().map(&mut measure)).collect())
        .collect())
}
