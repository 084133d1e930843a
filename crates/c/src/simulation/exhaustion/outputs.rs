//! Shows that two programs print the same. Each has a list of items, of which a run prints those whose guards it meets.

use foldhash::HashMap;
use nestrel_c_language::program::Channel;

use super::Exhaustion;
use super::guards::Guard;
use crate::simulation::plan::Walked;
use crate::simulation::terms::{Op, Term, Terms, Unknown};

type Items<'a> = &'a [(Guard, Term)];

/// The channel and the value of an item that is printed with this format.
fn printed_as(terms: &Terms, item: Term, wanted: Option<&str>) -> Option<(Channel, Term)> {
    let Op::Unknown(Unknown::Printed(channel, format)) = terms.op(item) else { return None };
    (format.as_deref() == wanted).then(|| (*channel, terms.operands(item)[0]))
}

/// The number that the first items spell as `%d` would, and how many they are. They have one guard.
fn spelt(terms: &Terms, items: Items, channel: Channel) -> Option<(i64, usize)> {
    let bytes = items.iter().map_while(|&(guard, item)| {
        let (_, byte) =
            printed_as(terms, item, None).filter(|found| found.0 == channel && guard == items[0].0)?;
        u8::try_from(terms.as_constant(byte)?).ok()
    });
    let digits =
        bytes.enumerate().take_while(|&(index, byte)| byte.is_ascii_digit() || (index, byte) == (0, b'-'));
    let text = String::from_iter(digits.map(|(_, byte)| char::from(byte)));
    text.parse().ok().filter(|number: &i64| number.to_string() == text).map(|number| (number, text.len()))
}

struct Comparison<'a> {
    lists: [Items<'a>; 2],
    /// For two positions, whether all runs have been shown to print the same from there on.
    rests: HashMap<[usize; 2], bool>,
}

impl Exhaustion<'_, '_, '_> {
    pub(super) fn print_alike(&mut self, lists: [Items; 2]) -> Walked<bool> {
        self.are_rests_alike(&mut Comparison { lists, rests: HashMap::default() }, [0, 0])
    }

    fn are_rests_alike(&mut self, comparison: &mut Comparison, at: [usize; 2]) -> Walked<bool> {
        if let Some(&known) = comparison.rests.get(&at) {
            return Ok(known);
        }
        let are_alike = self.are_alike_under(comparison, at, Guard::ALWAYS)?;
        Ok(*comparison.rests.entry(at).or_insert(are_alike))
    }

    /// How many items of each list are the same text on the runs that meet a guard, if the first ones are.
    fn matching(&mut self, rests: [Items; 2], guard: Guard) -> Walked<Option<[usize; 2]>> {
        let (terms, mut lengths) = (&mut self.walk.shop.terms, [1, 1]);
        let mut pair = rests.map(|rest| rest[0].1);
        for side in 0..2 {
            if let Some((channel, value)) = printed_as(terms, pair[side], Some("%d"))
                && let Some((number, length)) = spelt(terms, rests[1 - side], channel)
            {
                (pair, lengths[1 - side]) = ([value, terms.constant(number)], length);
                break;
            }
        }
        let is_same = pair[0] == pair[1]
            || self
                .under(guard, |walk, facts| Ok(walk.oracle.are_same(&mut walk.shop.terms, facts, pair)?))?;
        Ok(is_same.then_some(lengths))
    }

    /// Whether the runs that meet a guard print the same from these positions on.
    fn are_alike_under(
        &mut self,
        comparison: &mut Comparison,
        mut at: [usize; 2],
        case: Guard,
    ) -> Walked<bool> {
        let start = at;
        loop {
            self.pay()?;
            // The runs of the case that print the next item of each list.
            let mut guards = [None; 2];
            for side in 0..2 {
                while let Some(&(guard, _)) = comparison.lists[side].get(at[side]) {
                    guards[side] = Some(self.guards.and(case, guard)).filter(|&guard| guard != Guard::NEVER);
                    if guards[side].is_some() {
                        break;
                    }
                    at[side] += 1;
                }
            }
            let rests = [0, 1].map(|side| &comparison.lists[side][at[side]..]);
            let open = guards.into_iter().flatten().find(|&guard| guard != case);
            // A case is left as soon as it no longer matters, or the cases would multiply.
            let is_free = rests.iter().all(|rest| rest.first().is_none_or(|item| item.0 == Guard::ALWAYS));
            if case != Guard::ALWAYS
                && at != start
                && (is_free || open.is_some())
                && self.are_rests_alike(comparison, at)?
            {
                return Ok(true);
            }
            match (guards, open) {
                ([None, None], _) => return Ok(true),
                ([Some(ours), Some(theirs)], _)
                    if ours == theirs
                        && let Some(lengths) = self.matching(rests, ours)? =>
                {
                    at = [0, 1].map(|side| at[side] + lengths[side])
                }
                (_, None) => return self.is_impossible(case),
                (_, Some(guard)) => {
                    let other = self.guards.and_not(case, guard);
                    return Ok(self.are_alike_under(comparison, at, guard)?
                        && self.are_alike_under(comparison, at, other)?);
                }
            }
        }
    }
}
