//! Proposes a pattern of which an older pattern and a new state are both instances.
//!
//! Slots that have been equal in both get one symbol. A slot that has moved by a multiple of another's step is written
//! in terms of that, which relates an index to a pointer, or to a counter that runs down.

use foldhash::HashMap;
use nestrel_c_language::program::Scalar;

use super::facts::Facts;
use super::machine::{Machine, Workshop};
use super::nodes::{Part, Pattern};
use super::state::{State, Value};
use super::terms::{Flaw, Op, Range, Term, Terms};

pub(super) struct Proposal {
    pub(super) pattern: Pattern,
    /// Whether each new symbol is in both programs' slots. If not, it hides something that only one has done so far.
    pub(super) is_balanced: bool,
}

/// A symbol of the new pattern, with what it stands for in the old one and in the state.
struct Variable {
    symbol: Term,
    values: [Term; 2],
    is_number: bool,
    /// Whether each side has it, or the old pattern had.
    is_used: [bool; 2],
}

struct Generaliser<'a, 'w> {
    shop: &'w mut Workshop<'a>,
    states: [&'w State; 2],
    own: Vec<(Term, Part)>,
    variables: Vec<Variable>,
    /// Each pair of values that has been met, with its term and the variable in that.
    known: HashMap<[Term; 2], (Term, usize)>,
}

impl Generaliser<'_, '_> {
    fn are_values(&mut self, values: [Term; 2]) -> bool {
        (0..2).all(|index| self.states[index].facts.flaw(&mut self.shop.terms, values[index]) == Flaw::None)
    }

    fn add(&mut self, symbol: Term, part: Part, values: [Term; 2], is_old: bool) -> (Term, usize) {
        let kind = self.shop.kind(&self.states[0].threads[part.side], part.side, part.slot);
        let is_integer = part.is_offset || matches!(kind, Some(Scalar::Integer(_)));
        let is_number = is_integer && self.are_values(values);
        self.own.push((symbol, part));
        self.variables.push(Variable { symbol, values, is_number, is_used: [is_old; 2] });
        *self.known.entry(values).or_insert((symbol, self.variables.len() - 1))
    }

    /// The values as a multiple of a variable and a rest that has not changed.
    fn derived(
        &mut self,
        values: [Term; 2],
        is_fixed: &mut impl FnMut(&mut Terms, Term) -> bool,
    ) -> Option<(Term, usize)> {
        let terms = &mut self.shop.terms;
        let step = terms.minus(values[1], values[0]);
        let leading = |terms: &Terms, term| {
            let sum = terms.linear(term);
            sum.parts.first().map_or(sum.constant, |part| part.1)
        };
        self.variables.iter().enumerate().filter(|(_, variable)| variable.is_number).find_map(
            |(index, variable)| {
                let unit = terms.minus(variable.values[1], variable.values[0]);
                let factor = leading(terms, step)
                    .checked_div(leading(terms, unit))
                    .filter(|factor| factor.abs() < 1 << 32)?;
                let rests = [0, 1].map(|at| terms.sum(0, &[(values[at], 1), (variable.values[at], -factor)]));
                (rests[0] == rests[1] && is_fixed(terms, rests[0]))
                    .then(|| (terms.sum(0, &[(rests[0], 1), (variable.symbol, factor)]), index))
            },
        )
    }

    fn fresh(&mut self, part: Part, values: [Term; 2]) -> (Term, usize) {
        let kind = self
            .shop
            .kind(&self.states[0].threads[part.side], part.side, part.slot)
            .filter(|_| !part.is_offset);
        let (states, terms) = (self.states, &mut self.shop.terms);
        let range = kind.map_or(Range::ALL, |kind| terms.range_of(kind));
        let fits = (0..2).all(|index| states[index].facts.shows_within(terms, values[index], range));
        let flaw = states[0].facts.flaw(terms, values[0]).max(states[1].facts.flaw(terms, values[1]));
        let symbol = terms.symbol(if fits { range } else { Range::ALL }, flaw);
        self.add(symbol, part, values, false)
    }

    /// Truths that may hold of the new variables: they go one way, and each loop's test holds or has just ceased to.
    fn guesses(&mut self, general: &mut State) -> Vec<Term> {
        let mut guesses = Vec::new();
        for variable in self
            .variables
            .iter()
            .filter(|variable| variable.is_number && variable.values[0] != variable.symbol)
        {
            for sign in [1, -1] {
                let gap = self.shop.terms.sum(0, &[(variable.symbol, sign), (variable.values[0], -sign)]);
                guesses.push(self.shop.terms.is_natural(gap));
            }
        }
        for side in 0..2 {
            let (facts, thread) = (Facts::default(), &mut general.threads[side]);
            let test = (!thread.frames.is_empty())
                .then(|| Machine::new(self.shop, side, thread, &facts).loop_test());
            let (Some(Some(test)), terms) = (test, &mut self.shop.terms) else { continue };
            guesses.push(test);
            if let (test, holds) = terms.literal(test)
                && let (Op::IsNatural | Op::IsZero, &[value]) = (terms.op(test), terms.operands(test))
            {
                let bounds = if *terms.op(test) == Op::IsZero {
                    [(0, 1), (0, -1)]
                } else if holds {
                    [(1, 1); 2]
                } else {
                    [(0, -1); 2]
                };
                guesses.extend(bounds.map(|(constant, sign)| {
                    let bound = terms.sum(constant, &[(value, sign)]);
                    terms.is_natural(bound)
                }));
            }
        }
        guesses
    }
}

impl Workshop<'_> {
    /// The two have one key, and the same cells.
    pub(super) fn generalise(&mut self, old: &Pattern, state: &State) -> Proposal {
        let (states, known) = ([&old.state, state], HashMap::default());
        let mut work = Generaliser { shop: self, states, own: Vec::new(), variables: Vec::new(), known };
        for &(symbol, part) in &old.own {
            if let Some(value) =
                work.shop.part(state, part).filter(|&value| work.shop.may_be(symbol, value, state))
            {
                work.add(symbol, part, [symbol, value], true);
            }
        }
        let binding = |work: &Generaliser, at: usize| {
            work.shop
                .terms
                .substitution(work.variables.iter().map(|variable| (variable.symbol, variable.values[at])))
        };
        let (mut kept, mut general) = (binding(&work, 1), old.state.clone());
        let mut parts = Vec::new();
        for (side, thread) in general.threads.iter_mut().enumerate() {
            thread.values.retain(|slot, _| state.threads[side].values.contains_key(slot));
            parts.extend(
                thread
                    .values
                    .keys()
                    .flat_map(|&slot| [false, true].map(|is_offset| Part { is_offset, side, slot })),
            );
        }
        // Integers come before offsets, so that a pointer is written in terms of an index.
        parts.sort_unstable();
        let mut guesses = Vec::new();
        for part in parts {
            let values = states.map(|state| work.shop.part(state, part).expect("both have the slot"));
            let terms = &mut work.shop.terms;
            if terms.substitute(values[0], &mut kept) == values[1]
                && state.facts.flaw(terms, values[1]) <= terms.flaw(values[0])
            {
                continue;
            }
            let kind =
                work.shop.kind(&state.threads[part.side], part.side, part.slot).filter(|_| !part.is_offset);
            let is_integer = part.is_offset || matches!(kind, Some(Scalar::Integer(_)));
            let mut found = work.known.get(&values).copied();
            if found.is_none() && is_integer && work.are_values(values) {
                found = work.derived(values, &mut |terms, rest| terms.substitute(rest, &mut kept) == rest);
            }
            let (term, variable) = found.unwrap_or_else(|| work.fresh(part, values));
            work.known.insert(values, (term, variable));
            work.variables[variable].is_used[part.side] = true;
            let terms = &mut work.shop.terms;
            guesses.extend(kind.iter().flat_map(|&kind| terms.limits(term, terms.range_of(kind))));
            let value: &mut Value =
                general.threads[part.side].values.get_mut(&part.slot).expect("it has the slot");
            let (base, offset) = terms.split(value.term);
            value.term = if part.is_offset { terms.moved(base, term) } else { terms.moved(term, offset) };
        }
        guesses.extend(work.guesses(&mut general));
        let (mut bindings, terms) = ([0, 1].map(|at| binding(&work, at)), &mut work.shop.terms);
        general.facts = Facts::default();
        for fact in old.state.facts.iter().chain(guesses) {
            let mut holds_in = |at: usize| {
                let instance = terms.substitute(fact, &mut bindings[at]);
                states[at].facts.shows(terms, instance)
            };
            if holds_in(1) && holds_in(0) {
                general.facts.add(fact);
            }
        }
        let is_balanced = work.variables.iter().all(|variable| variable.is_used == [true; 2]);
        Proposal { pattern: Pattern { state: general, own: work.own }, is_balanced }
    }
}
