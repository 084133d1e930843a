//! Whether an automaton accepts a word, whose letters it may not know.

use nestrel_base::{Context, Error, ErrorKind, Result, owned};

use super::{Operands, Operation, WORDS, operation};
use crate::format::ats::syntax::Type;
use crate::nwa::{Kind, Letter, Provider, StackTop, Via};
use crate::script::value::{Value, Word};

pub(super) const OPERATIONS: &[Operation] = &[
    operation("accepts", &[Type::Automaton, Type::Word], Type::Boolean, |o| accepts(o).map(Value::Boolean)),
    lasso_test("buchiAccepts"),
    lasso_test("buchiAcceptsRecursive"),
    operation("stackGrowth", &[Type::Lasso], Type::Int, |o| {
        super::questions::count(pending(&o.lasso(0)[1], o.context)?.calls)
    }),
];

const fn lasso_test(name: &'static str) -> Operation {
    operation(name, &[Type::Automaton, Type::Lasso], Type::Boolean, |o| buchi_accepts(o).map(Value::Boolean))
}

fn accepts(operands: &Operands) -> Result<bool> {
    let (provider, context) = (operands.provider(0), operands.context);
    let letters = translate(std::slice::from_ref(operands.word(1)), &provider, context)?;
    letters.map_or(Ok(false), |letters| provider.accepts(&letters, WORDS, context))
}

/// Stem and loop match their brackets apart, so neither may close a call of the other.
fn buchi_accepts(operands: &Operands) -> Result<bool> {
    let (provider, context, parts @ [stem, cycle]) =
        (operands.provider(0), operands.context, operands.lasso(1));
    if cycle.letters.is_empty() || pending(stem, context)?.returns + pending(cycle, context)?.returns > 0 {
        return Ok(false);
    }
    let Some(letters) = translate(parts, &provider, context)? else { return Ok(false) };
    let (stem, cycle) = letters.split_at(stem.letters.len());
    provider.buchi_accepts(stem, cycle, WORDS, context)
}

#[derive(Default)]
struct Pending {
    calls: usize,
    returns: usize,
}

fn pending(word: &Word, context: &Context) -> Result<Pending> {
    context.call(|call| {
        let mut pending = Pending::default();
        for &letter in &word.letters {
            call.tick(1)?;
            match word.alphabet.kind(letter)? {
                Kind::Internal => {}
                Kind::Call => pending.calls += 1,
                Kind::Return if pending.calls > 0 => pending.calls -= 1,
                Kind::Return => pending.returns += 1,
            }
        }
        Ok(pending)
    })
}

/// The provider's letters for `parts`, end to end. A letter that it lacks is an error if some run gets that
/// far, and otherwise gives `None`.
fn translate(parts: &[Word], provider: &Provider, context: &Context) -> Result<Option<Vec<Letter>>> {
    context.call(|call| {
        let mut letters = owned::with_capacity(parts.iter().map(|part| part.letters.len()).sum())?;
        for symbol in parts.iter().flat_map(Word::spelling) {
            call.tick(1)?;
            let (name, kind) = symbol?;
            match provider.alphabet().find(name, kind) {
                Some(letter) => letters.push(letter),
                None if has_run(provider, &letters, context)? => {
                    let message = format!("the automaton has no {kind} letter `{name}`");
                    return Err(Error::new(ErrorKind::InvalidId, message));
                }
                None => return Ok(None),
            }
        }
        Ok(Some(letters))
    })
}

/// Whether some run reads all of `word`. The lazy determinisation builds only the states along it.
fn has_run(provider: &Provider, word: &[Letter], context: &Context) -> Result<bool> {
    if provider.initial_states(context)?.is_empty() {
        return Ok(false);
    }
    let subsets = provider.determinize(context)?;
    let (mut current, mut callers) = (subsets.initial_states(context)?, Vec::new());
    for &letter in word {
        let &[state] = current else { break };
        let via = match subsets.alphabet().kind(letter)? {
            Kind::Internal => Via::Internal,
            Kind::Call => {
                callers.push(StackTop::from(state));
                Via::Call
            }
            Kind::Return => match callers.pop() {
                Some(caller) => Via::Return(caller),
                None => return Ok(false),
            },
        };
        current = subsets.successors(state, via, letter, context)?;
    }
    Ok(!current.is_empty())
}
