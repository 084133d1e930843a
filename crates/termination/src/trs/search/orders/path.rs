//! Weighted path orders. Without weights it is the lexicographic path order.

use std::collections::BTreeMap;

use foldhash::HashMap;
use nestrel_proof::solver::sat::{Binary, Bit, Sat};
use nestrel_proof::term::{Symbol, Term};
use nestrel_proof::{Attempt, Halt};

use super::maxima;
use super::task::{Encoding, Relation, Task};
use crate::trs::kernel::orders::path::Role;
use crate::trs::kernel::orders::{PathOrder, Step};

/// The longest status. Only one that must hold every argument is longer than the first.
const MAX_STATUS: [usize; 2] = [5, 12];
/// Two symbols are compared by their arguments only if the product of their arities is at most this.
const MAX_TIED_ARGUMENTS: usize = 16;

struct Choices {
    precedence: Binary,
    /// For each place of the status, which argument stands there.
    places: Vec<Vec<Bit>>,
    is_filled: Vec<Bit>,
    /// By argument.
    in_status: Vec<Bit>,
    collapses_to: Vec<Bit>,
    is_kept: Bit,
}

pub(super) struct Order {
    weights: Option<maxima::Interpretation>,
    symbols: BTreeMap<Symbol, Choices>,
    known: HashMap<[Term; 2], Relation>,
}

pub(super) fn encode(weights: Option<&maxima::Template>, task: &Task, sat: &mut Sat) -> Attempt<Order> {
    let weights = weights.map(|template| template.encode(task, sat)).transpose()?;
    let (listed, mut symbols) = (task.symbols()?, BTreeMap::new());
    let width = (listed.len().max(2) - 1).ilog2() as usize + 1;
    let may_collapse = weights.is_none() || !task.is_monotone();
    for symbol in listed {
        let arity = task.signature.arity(symbol);
        let length = arity.min(MAX_STATUS[usize::from(task.is_monotone())]);
        let choices = Choices::new(sat, arity, length, width, may_collapse);
        for argument in 0..arity {
            if task.must_grow_with(symbol, argument) {
                sat.require_any([choices.in_status[argument], choices.collapses_to[argument]]);
            }
            if let Some(weights) = &weights {
                let is_simple = weights.is_at_least(sat, symbol, argument);
                sat.require_any([!choices.in_status[argument], is_simple]);
                let is_projection = weights.is_at_most(sat, symbol, argument);
                sat.require_any([!choices.collapses_to[argument], is_simple]);
                sat.require_any([!choices.collapses_to[argument], is_projection]);
            }
        }
        symbols.insert(symbol, choices);
        sat.charge()?;
    }
    Ok(Some(Order { weights, symbols, known: HashMap::default() }))
}

/// Requires that at most one of the bits holds, and tells whether one does.
fn one_of(sat: &mut Sat, bits: impl IntoIterator<Item = Bit>) -> Bit {
    bits.into_iter().fold(Bit::FALSE, |earlier, bit| {
        sat.require_any([!earlier, !bit]);
        sat.or(earlier, bit)
    })
}

impl Choices {
    fn new(sat: &mut Sat, arity: usize, length: usize, width: usize, may_collapse: bool) -> Self {
        let places: Vec<Vec<_>> = (0..length).map(|_| (0..arity).map(|_| sat.bit()).collect()).collect();
        let is_filled: Vec<_> = places.iter().map(|place| one_of(sat, place.iter().copied())).collect();
        is_filled.windows(2).for_each(|two| sat.require_any([two[0], !two[1]]));
        let in_status =
            (0..arity).map(|argument| one_of(sat, places.iter().map(|place| place[argument]))).collect();
        let collapses_to: Vec<_> =
            (0..arity).map(|_| if may_collapse { sat.bit() } else { Bit::FALSE }).collect();
        let is_kept = !one_of(sat, collapses_to.iter().copied());
        let choices =
            Self { precedence: sat.binary(width), places, is_filled, in_status, collapses_to, is_kept };
        sat.require_any([is_kept, !choices.fills(0)]);
        choices
    }

    fn fills(&self, place: usize) -> Bit {
        self.is_filled.get(place).copied().unwrap_or(Bit::FALSE)
    }
}

impl Relation {
    fn map(self, mut image: impl FnMut(Bit) -> Bit) -> Self {
        Self { weak: image(self.weak), strict: image(self.strict) }
    }

    /// One of the cases has its condition and its relation.
    fn in_some(sat: &mut Sat, cases: &[(Bit, Relation)]) -> Self {
        let held: Vec<_> =
            cases.iter().map(|&(condition, case)| case.map(|bit| sat.and(condition, bit))).collect();
        Self {
            weak: sat.any(held.iter().map(|case| case.weak)),
            strict: sat.any(held.iter().map(|case| case.strict)),
        }
    }

    /// On a tie, `next` decides.
    fn then(self, sat: &mut Sat, next: Self) -> Self {
        next.map(|bit| {
            let on_tie = sat.and(self.weak, bit);
            sat.or(self.strict, on_tie)
        })
    }
}

impl Order {
    fn by_path(&mut self, sat: &mut Sat, lhs: &Term, rhs: &Term) -> Result<Relation, Halt> {
        let from_arguments = lhs.arguments().iter().map(|argument| self.compare(sat, argument, rhs));
        let from_arguments = from_arguments.collect::<Result<Vec<_>, _>>()?;
        let to_arguments = rhs.arguments().iter().map(|argument| self.compare(sat, lhs, argument));
        let to_arguments = to_arguments.collect::<Result<Vec<_>, _>>()?;
        let by_roots = self.by_roots(sat, lhs, rhs)?;
        let [left_root, other] = [lhs, rhs].map(|side| side.symbol().map(|symbol| &self.symbols[&symbol]));
        let mut cases = Vec::new();
        if let Some(left_root) = left_root {
            for (index, &relation) in from_arguments.iter().enumerate() {
                cases.push((
                    left_root.in_status[index],
                    Relation { weak: relation.weak, strict: relation.weak },
                ));
                cases.push((left_root.collapses_to[index], relation));
            }
        }
        if let Some(other) = other {
            let mut conditions =
                vec![left_root.map_or(Bit::TRUE, |left_root| left_root.is_kept), other.is_kept];
            for (index, &relation) in to_arguments.iter().enumerate() {
                conditions.push(sat.implies(other.in_status[index], relation.strict));
                cases.push((other.collapses_to[index], relation));
            }
            cases.push((sat.all(conditions), by_roots));
        }
        Ok(Relation::in_some(sat, &cases))
    }

    /// By precedence, and then by the status arguments.
    fn by_roots(&mut self, sat: &mut Sat, lhs: &Term, rhs: &Term) -> Result<Relation, Halt> {
        let Some(other) = rhs.symbol() else { return Ok(Relation::NONE) };
        let Some(left_root) = lhs.symbol() else {
            let other = &self.symbols[&other];
            let is_least = sat.binary_at_least(&Binary::default(), &other.precedence);
            return Ok(Relation { weak: sat.and(is_least, !other.fills(0)), strict: Bit::FALSE });
        };
        let [left, right] = [lhs, rhs].map(Term::arguments);
        let mut arguments = Vec::new();
        if left_root == other {
            for (index, (first, second)) in left.iter().zip(right).enumerate() {
                arguments.push(([index; 2], self.compare(sat, first, second)?));
            }
        } else if left.len() * right.len() <= MAX_TIED_ARGUMENTS {
            for (from, to) in (0..left.len()).flat_map(|from| (0..right.len()).map(move |to| (from, to))) {
                arguments.push(([from, to], self.compare(sat, &left[from], &right[to])?));
            }
        }
        let (is_same, left_root, other) =
            (left_root == other, &self.symbols[&left_root], &self.symbols[&other]);
        let length = left_root.places.len().min(other.places.len());
        let ended = |sat: &mut Sat, place| Relation {
            weak: !other.fills(place),
            strict: sat.and(left_root.fills(place), !other.fills(place)),
        };
        let mut by_status = ended(sat, length);
        for place in (0..length).rev() {
            let case = |&([from, to], relation): &([usize; 2], Relation)| {
                (sat.and(left_root.places[place][from], other.places[place][to]), relation)
            };
            let cases: Vec<_> = arguments.iter().map(case).collect();
            let compared = Relation::in_some(sat, &cases).then(sat, by_status);
            let cases = [(Bit::TRUE, compared), (Bit::TRUE, ended(sat, place))];
            by_status = Relation::in_some(sat, &cases);
        }
        if is_same {
            return Ok(by_status);
        }
        let weak = sat.binary_at_least(&left_root.precedence, &other.precedence);
        Ok(Relation { weak, strict: sat.binary_greater(&left_root.precedence, &other.precedence) }
            .then(sat, by_status))
    }
}

impl Encoding for Order {
    fn compare(&mut self, sat: &mut Sat, lhs: &Term, rhs: &Term) -> Result<Relation, Halt> {
        if lhs == rhs {
            return Ok(Relation::EQUAL);
        }
        let key = [lhs.clone(), rhs.clone()];
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let by_weight = match &mut self.weights {
            Some(weights) => weights.compare(sat, lhs, rhs)?,
            None => Relation::EQUAL,
        };
        let by_path =
            if by_weight.weak == Bit::FALSE { Relation::NONE } else { self.by_path(sat, lhs, rhs)? };
        let relation = by_weight.then(sat, by_path);
        self.known.insert(key, relation);
        sat.charge().map(|()| relation)
    }

    fn depends_on(&self, sat: &mut Sat, symbol: Symbol, argument: usize) -> Bit {
        let Choices { in_status, collapses_to, .. } = &self.symbols[&symbol];
        match &self.weights {
            Some(weights) => weights.depends_on(sat, symbol, argument),
            None => sat.or(in_status[argument], collapses_to[argument]),
        }
    }

    fn decode(&self, sat: &Sat) -> Step {
        let chosen = |bits: &Vec<Bit>| bits.iter().position(|&bit| sat.value(bit));
        let role = |choices: &Choices| match chosen(&choices.collapses_to) {
            Some(argument) => Role::Collapsed(argument),
            None => Role::Kept {
                precedence: sat.binary_value(&choices.precedence) as u32,
                status: choices.places.iter().filter_map(chosen).collect(),
            },
        };
        Step::Path(PathOrder {
            weights: self.weights.as_ref().map(|weights| weights.polynomials(sat)),
            symbols: self.symbols.iter().map(|(&symbol, choices)| (symbol, role(choices))).collect(),
        })
    }
}
