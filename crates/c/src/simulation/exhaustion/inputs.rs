//! The integers that a case starts from: the arguments, and the numbers of a described input.

use foldhash::{HashMap, HashSet};
use nestrel_c_language::program::{Instruction, Operator};

use crate::description::{self, Count, Description, Field, Kind};
use crate::edges::Edge;
use crate::input::Number;
use crate::simulation::facts::Facts;
use crate::simulation::machine::Workshop;
use crate::simulation::plan::{Walked, refuse};
use crate::simulation::subject::Subject;
use crate::simulation::terms::{Name, Op, Range, Term, Terms};

/// The most cases into which the inputs are split.
const MAX_CASES: i128 = 100_000;
/// The most numbers of an input.
const MAX_NUMBERS: i128 = 10_000;
/// The most parts of a term that is searched for an input to split.
const MAX_PARTS: usize = 32;

/// So many times an input, which has this range.
type Multiple = (i128, Name, Range);

/// A part of all inputs.
#[derive(Clone)]
pub(crate) struct Case {
    /// An input that it leaves out may be anything.
    pub(super) ranges: HashMap<Name, Range>,
    /// The inputs that exceed a multiple of another by a number.
    pub(super) excesses: HashMap<Name, (Multiple, i128)>,
    /// The symbols that stand for its inputs. Another case's may have a range that does not hold here.
    pub(super) symbols: HashSet<Term>,
    /// Into how many cases it may still be split.
    pub(super) room: i128,
    /// How often its ranges have been narrowed since it was split off.
    pub(super) narrowings: usize,
    /// The words of standard input, if they are described, each with whether it is an integer.
    pub(crate) numbers: Option<Vec<(Term, bool)>>,
}

impl Default for Case {
    fn default() -> Self {
        Self {
            ranges: HashMap::default(),
            excesses: HashMap::default(),
            symbols: HashSet::default(),
            room: MAX_CASES,
            narrowings: 0,
            numbers: None,
        }
    }
}

/// The description of the input, if it has only numbers and the programs read nothing else.
fn described<'a>(subject: &Subject<'a>) -> Option<&'a Description> {
    let interface = subject.interface;
    // A later call finds only what the earlier ones have left.
    let starts_text = interface.is_main() || interface.ignores(Edge::LaterCalls);
    let mut instructions = subject.codes.iter().flat_map(|code| code.program.instructions());
    let reads_bytes = instructions.any(|found| matches!(found, Instruction::ReadByte { .. }));
    interface
        .description
        .as_deref()
        .filter(|description| starts_text && !reads_bytes && !description.has_text())
}

/// What the conditions of a field may speak of.
#[derive(Clone, Copy)]
struct Known {
    /// Its value, or the one at hand of an array.
    integer: Option<Term>,
    length: Option<Term>,
}

fn integer(terms: &mut Terms, known: &[Known], term: &description::Term) -> Option<Term> {
    use description::Term::{Arithmetic, Constant, Field, Length};
    match *term {
        Constant(Number::Integer(number)) if number.unsigned_abs() <= u64::MAX.into() => {
            Some(terms.constant(number))
        }
        Field(field) => known.get(field)?.integer,
        Length(field) => known.get(field)?.length,
        Arithmetic(operator, ref pair) => {
            let [first, second] = [integer(terms, known, &pair[0])?, integer(terms, known, &pair[1])?];
            let is_defined = !matches!(operator, Operator::Divide | Operator::Remainder)
                || terms.as_constant(second).is_some_and(|divisor| divisor != 0);
            is_defined.then(|| terms.exact(operator, first, second))
        }
        _ => None,
    }
}

fn truth(terms: &mut Terms, known: &[Known], term: &description::Term) -> Option<Term> {
    use description::Term::{All, Any, Compare, Not};
    let mut parts =
        || term.operands().iter().map(|part| truth(terms, known, part)).collect::<Option<Vec<_>>>();
    Some(match term {
        Not(_) => parts().map(|parts| terms.not(parts[0]))?,
        All(_) => {
            parts()?.into_iter().fold(Terms::ONE, |all, part| terms.choice(part, [all, Terms::ZERO], true))
        }
        Any(_) => {
            parts()?.into_iter().fold(Terms::ZERO, |any, part| terms.choice(part, [Terms::ONE, any], true))
        }
        Compare(comparison, pair) => {
            let [first, second] = [integer(terms, known, &pair[0])?, integer(terms, known, &pair[1])?];
            terms.compare(*comparison, first, second)
        }
        _ => return None,
    })
}

/// Adds the conditions that are about integers. To leave one out only lets more inputs count.
fn assume(terms: &mut Terms, known: &[Known], conditions: &[description::Term], facts: &mut Facts) {
    for condition in conditions {
        match condition {
            description::Term::All(parts) => assume(terms, known, parts, facts),
            _ => truth(terms, known, condition).into_iter().for_each(|truth| facts.add(truth)),
        }
    }
}

/// Why a case is not followed to its end.
pub(super) enum Detour {
    /// It is taken apart by the values of an input, or by how much that exceeds a multiple of another.
    Split(Name, Option<Box<Multiple>>, [i128; 2]),
    /// It starts again with these ranges, outside of which no input counts.
    Narrowed(Vec<(Name, Range)>),
    /// No input of it counts.
    Empty,
}

impl Workshop<'_> {
    /// An input with this range, as far as it belongs to the case.
    pub(crate) fn given(&mut self, name: Name, range: Range) -> Term {
        let range = self.case.ranges.get(&name).map_or(range, |known| known.meet(range));
        match range.ends() {
            _ if let Some(&((factor, other, range), excess)) = self.case.excesses.get(&name) => {
                let other = self.given(other, range);
                self.terms.sum(excess, &[(other, factor)])
            }
            Some([least, most]) if least == most => self.terms.constant(least),
            _ => {
                let symbol = self.terms.apply(Op::Given(name, range), &[]);
                self.case.symbols.insert(symbol);
                symbol
            }
        }
    }

    /// A split with few enough cases, if the term depends on single inputs alone. That by `b - a` serves a loop from `a`
    /// to `b`. Otherwise the input with the fewest values is taken.
    pub(super) fn split_for(&self, term: Term) -> Option<Detour> {
        let (terms, mut parts, mut splits) = (&self.terms, vec![term], Vec::new());
        for index in 0.. {
            let Some(&part) = parts.get(index) else { break };
            match *terms.op(part) {
                Op::Given(Name::Element(..), _) => return None,
                Op::Given(..) if !self.case.symbols.contains(&part) => return None,
                Op::Given(name, range) => splits.extend(range.ends().map(|ends| (name, None, ends))),
                _ if terms.is_arithmetic(part) && parts.len() <= MAX_PARTS => {
                    parts.extend(terms.operands(part))
                }
                _ => return None,
            }
        }
        splits.sort_by_key(|(.., [least, most])| most - least);
        let compared = terms.operands(terms.literal(term).0).first().map(|&value| terms.linear(value).parts);
        if let Some(&[(first, factor), (second, sign @ (1 | -1))]) = compared.as_deref()
            && let (&Op::Given(other, range), &Op::Given(name, _)) = (terms.op(first), terms.op(second))
            && other != name
            && let Some(ends) = terms.range_of_sum(0, [(second, 1), (first, factor * sign)]).ends()
        {
            splits.insert(0, (name, Some(Box::new((-factor * sign, other, range))), ends));
        }
        let split = splits.into_iter().find(|(.., [least, most])| most - least < self.case.room);
        split.map(|(name, multiple, ends)| Detour::Split(name, multiple, ends))
    }

    /// An input, with the range that its conditions give it. `place` tells them about it.
    fn bounded(
        &mut self,
        (name, range): (Name, Range),
        conditions: &[description::Term],
        known: &mut [Known],
        place: fn(&mut Known) -> &mut Option<Term>,
        facts: &mut Facts,
    ) -> Result<Term, Detour> {
        let (mut value, mut own) = (self.given(name, range), Facts::default());
        *place(&mut known[known.len() - 1]) = Some(value);
        assume(&mut self.terms, known, conditions, &mut own);
        let range = own.range(&self.terms, value);
        if range.is_empty() {
            return Err(Detour::Empty);
        }
        value = self.given(name, range);
        *place(&mut known[known.len() - 1]) = Some(value);
        assume(&mut self.terms, known, conditions, facts);
        Ok(value)
    }

    fn length(
        &mut self,
        field: &Field,
        known: &mut [Known],
        facts: &mut Facts,
    ) -> Result<Option<Term>, Detour> {
        Ok(match &field.count {
            Count::One => Some(Terms::ONE),
            Count::Given(factors) => factors.iter().try_fold(Terms::ONE, |product, factor| {
                let factor = integer(&mut self.terms, known, factor)?;
                Some(self.terms.exact(Operator::Multiply, product, factor))
            }),
            Count::Open => {
                let input = (Name::Length(known.len() - 1), Range { least: Some(0), most: None });
                Some(self.bounded(input, &field.on_all, known, |own| &mut own.length, facts)?)
            }
        })
    }

    /// Lists the numbers of the case's input, if it is described, and adds what is known of them.
    pub(super) fn describe(&mut self, facts: &mut Facts) -> Walked<Result<(), Detour>> {
        let Some(description) = described(self.subject) else { return Ok(Ok(())) };
        let (mut known, mut numbers) = (Vec::new(), Vec::new());
        for (index, field) in description.fields.iter().enumerate() {
            known.push(Known { integer: None, length: None });
            let length = match self.length(field, &mut known, facts) {
                Ok(length) => length,
                Err(detour) => return Ok(Err(detour)),
            };
            let count = match length.and_then(|length| self.terms.as_constant(length)) {
                Some(..0) => return Ok(Err(Detour::Empty)),
                Some(count) if count + numbers.len() as i128 <= MAX_NUMBERS => count as usize,
                _ if let Some(split) = length.and_then(|length| self.split_for(length)) => {
                    return Ok(Err(split));
                }
                _ => return refuse("the input has too many numbers"),
            };
            let is_one = matches!(field.count, Count::One);
            for position in 0..count {
                self.pay(1)?;
                let name = if is_one { Name::Field(index) } else { Name::Element(index, position) };
                let Kind::Integer(kind) = field.kind else {
                    numbers.push((self.given(name, Range::ALL), false));
                    continue;
                };
                let (before, input) = (known[index].integer, (name, Range::of(kind)));
                match self.bounded(input, &field.on_each, &mut known, |own| &mut own.integer, facts) {
                    Ok(value) => numbers.push((value, true)),
                    Err(detour) => return Ok(Err(detour)),
                }
                if let (true, Some(before), Some(value)) = (field.is_sorted, before, known[index].integer) {
                    let gap = self.terms.sum(-i128::from(field.is_distinct), &[(value, 1), (before, -1)]);
                    facts.add(self.terms.is_natural(gap));
                }
            }
            known[index] = Known { integer: known[index].integer.filter(|_| is_one), length };
            assume(&mut self.terms, &known, &field.on_all, facts);
        }
        self.case.numbers = Some(numbers);
        Ok(Ok(()))
    }

    /// The narrower ranges that the facts give to the arguments, if any.
    pub(super) fn narrowing(&mut self, facts: &Facts) -> Option<Detour> {
        let reference = &self.subject.interface.reference.functions[0];
        let mut ranges = Vec::new();
        for (index, local) in reference.locals[..reference.parameters].iter().enumerate() {
            let value = self.given(Name::Argument(index), self.terms.range_of(local.kind));
            let range = facts.range(&self.terms, value);
            if range.is_empty() {
                return Some(Detour::Empty);
            }
            ranges.extend((range != self.terms.range(value)).then_some((Name::Argument(index), range)));
        }
        (!ranges.is_empty()).then_some(Detour::Narrowed(ranges))
    }
}
