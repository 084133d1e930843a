//! The English for ranking functions over sizes.

use nestrel_proof::Page;
use nestrel_proof::term::{Signature, Symbol};

use crate::trs::kernel::pairs::sizes::evaluation::Case;
use crate::trs::kernel::pairs::sizes::inequalities::Linear;
use crate::trs::kernel::pairs::sizes::{Lemma, Ranked, Ranking};

pub(super) fn explain(signature: &Signature, ranking: &Ranking, ranked: &Ranked, page: &mut Page) {
    page.criterion(
        "Ranking by sizes",
        "After Giesl, Thiemann, Swiderski, Schneider-Kamp: Proving Termination by Bounded Increase, 2007",
    );
    if ranking.cuts.is_empty() {
        return page.paragraph("The roots of the pairs form no cycle.");
    }
    let size = |(&symbol, size)| format!("|{}| = {}", call(signature, symbol), sum(size, false));
    page.paragraph("The chains are innermost, so arguments are normal forms. The size |t| of one is 0 unless it is listed.");
    page.lines("The sizes:", ranking.sizes.norm.iter().map(size));
    page.lines(
        "These lemmas speak of calls with normal arguments, and r is a normal form. They follow together, by induction \
         on the length of the evaluation, with one case for each rule and one in which no rule applies:",
        ranking.sizes.lemmas.iter().map(|each| lemma(signature, each)),
    );
    let cuts: Vec<_> = ranking.cuts.iter().map(|&cut| signature.name(cut)).collect();
    page.paragraph(format!(
        "An infinite chain passes {} infinitely often. From one such term to the next it takes a transition, which \
         applies pairs and evaluates their arguments.",
        cuts.join(" or ")
    ));
    let mut opened = Vec::from_iter(
        ranking.inlined.iter().map(|&symbol| format!("each call of {}", signature.name(symbol))),
    );
    opened.extend(ranking.opens_calls.then(|| "each call that a pair makes".into()));
    if !opened.is_empty() {
        page.paragraph(format!(
            "There, {} is replaced by one case for each rule, and one in which it is a normal form. A case is left out \
             if an argument or a result holds a redex.",
            opened.join(" and ")
        ));
    }
    let transitions = ranked.transitions.iter().zip(1..);
    page.lines(
        "The transitions:",
        transitions.map(|(case, number)| format!("{number}: {}", transition(signature, case))),
    );
    if ranked.successions.is_empty() {
        return page.paragraph("By the lemmas, they cannot follow each other in a cycle.");
    }
    let successions = |round: Option<usize>| {
        let listed = ranked.successions.iter().filter(|(_, last)| round.is_none_or(|round| round == *last));
        listed
            .map(|([first, second], _)| format!("{} then {}", first + 1, second + 1))
            .collect::<Vec<_>>()
            .join(", ")
    };
    page.paragraph(format!(
        "By the lemmas, a cycle of transitions can have only these successions: {}.",
        successions(None)
    ));
    let is_of_use = |round: usize| ranked.successions.iter().any(|&(_, last)| last == round);
    for (round, ranks) in ranking.rounds.iter().enumerate().filter(|&(round, _)| is_of_use(round)) {
        let rank = |(&index, rank): (&usize, _)| {
            let start = call(signature, ranked.transitions.get(index)?.start.symbol()?);
            Some(format!("{} from {start}: {}", index + 1, sum(rank, false)))
        };
        page.lines(
            "No succession that is left raises these ranks of transitions, where the others have the rank 0:",
            ranks.iter().filter_map(rank),
        );
        page.paragraph(format!(
            "In these the rank falls from a value that is not negative, or they then lie on no cycle: {}.",
            successions(Some(round))
        ));
    }
}

pub(super) fn call(signature: &Signature, symbol: Symbol) -> String {
    let arguments: Vec<_> = (1..=signature.arity(symbol)).map(|number| format!("x{number}")).collect();
    let name = signature.name(symbol);
    if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(", ")) }
}

pub(super) fn sum(form: &Linear, has_result: bool) -> String {
    let part = |(place, &factor): (usize, &i64)| {
        let size = match place.checked_sub(usize::from(has_result)) {
            _ if place == 0 => return factor.to_string(),
            Some(0) => "|r|".into(),
            number => format!("|x{}|", number.unwrap_or_default()),
        };
        match factor {
            1 => size,
            -1 => format!("-{size}"),
            _ => format!("{factor}*{size}"),
        }
    };
    let mut entries: Vec<_> = form.0.iter().enumerate().filter(|(_, factor)| **factor != 0).collect();
    entries.sort_by_key(|&(place, &factor)| (factor < 0, place == 0));
    let parts: Vec<_> = entries.into_iter().map(part).collect();
    if parts.is_empty() { "0".into() } else { parts.join(" + ").replace("+ -", "- ") }
}

fn inequality(form: &Linear) -> String {
    let side = |sign: i64| {
        sum(&Linear(form.0.iter().map(|entry| entry.saturating_mul(sign).max(0)).collect()), true)
    };
    format!("{} >= {}", side(1), side(-1))
}

fn lemma(signature: &Signature, Lemma { symbol, root, guards, claim }: &Lemma) -> String {
    let root = root.map(|root| format!("the root of r is {}", signature.name(root)));
    let evaluation = format!("{} ->* r", call(signature, *symbol));
    let premises: Vec<_> =
        [evaluation].into_iter().chain(root).chain(guards.iter().map(inequality)).collect();
    format!("if {}, then {}", premises.join(" and "), inequality(claim))
}

fn transition(signature: &Signature, Case { start, end, calls, .. }: &Case) -> String {
    let calls: Vec<_> = calls
        .iter()
        .map(|call| format!("{} ->* {}", signature.show(&call.term), signature.show(&call.result)))
        .collect();
    let condition = if calls.is_empty() { String::new() } else { format!(" where {}", calls.join(", ")) };
    format!("{} to {}{condition}", signature.show(start), signature.show(end))
}
