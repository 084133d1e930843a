//! The proving steps in English.

use nestrel_proof::Page;
use nestrel_proof::term::{Term, Variable};

use super::{goal, notation};
use crate::logic::Clause;
use crate::logic::kernel::calls::{Call, ModedProgram};
use crate::logic::kernel::modes::{Flow, Modes};
use crate::logic::kernel::norms::{RankChange, Ranking};
use crate::logic::kernel::{Calls, Program};

pub(super) fn entry(program: &Program, page: &mut Page) {
    page.title = "The definite program".into();
    page.paragraph(
        "Only the clauses that the query can reach are kept. A name with $ stands for a part of a body.",
    );
    if !program.approximated.is_empty() {
        page.paragraph(format!(
            "Calls of {} are left out, apart from the goals inside them. They can only prune the search or bind \
             variables, so no derivation is lost.",
            goal::approximated(program)
        ));
    }
}

pub(super) fn finite_tree(program: &Program, nodes: u64, page: &mut Page) {
    page.criterion("The lifting lemma", "Lloyd, Foundations of Logic Programming, 1987");
    page.paragraph(format!(
        "The whole search tree of {} has {nodes} nodes. Every query is an instance of this one, and has no more.",
        notation::term(&program.signature, &program.query.most_general())
    ));
}

pub(super) fn specialisation(special: &Program, meanings: &[Clause], page: &mut Page) {
    page.criterion("Partial deduction", "Lloyd, Shepherdson, Partial Evaluation in Logic Programming, 1991");
    page.lines(
        "Each atom in a body gets a predicate of its own, with the instances of the clauses that unify with it. \
         The search trees keep their shape. The new predicates mean:",
        meanings.iter().map(|meaning| notation::clause(&special.signature, meaning)),
    );
}

pub(super) fn modes(program: &Program, step: &Modes, moded: &ModedProgram, page: &mut Page) {
    page.criterion(
        "Groundness analysis",
        "Schneider-Kamp, Giesl, Serebrenik, Thiemann, Automated Termination Proofs for Logic Programs by Term \
         Rewriting, 2009",
    );
    let place = |&(symbol, index): &(_, usize)| {
        format!("argument {} of {}", index + 1, notation::indicator(&program.signature, symbol))
    };
    page.lines("These arguments are dropped from all terms:", step.filter.iter().map(place));
    page.paragraph(
        "A predicate has a copy for each way in which it is called. An argument marked i is ground at the call, one \
         marked o is ground on success, and one marked - is left out.",
    );
    page.lines(
        "The clauses, with the inputs before the semicolon and the outputs after it:",
        moded.clauses.iter().map(|clause| notation::moded_clause(moded, clause, None)),
    );
    page.paragraph(
        "An infinite derivation would end up in the calls of one group of mutually recursive predicates.",
    );
}

pub(super) fn ranking(goal: &Calls, step: &Ranking, changes: &[RankChange], page: &mut Page) {
    page.criterion(
        "A norm and a ranking function",
        "Codish, Taboch, A Semantic Basis for the Termination Analysis of Logic Programs, 1999",
    );
    let program = &*goal.program;
    let sum =
        |entries: &[i64], sign: i128| notation::sum(entries.iter().map(|&entry| sign * i128::from(entry)));
    let names = |range: std::ops::Range<usize>| range.map(notation::variable).collect::<Vec<_>>().join(", ");
    let sizes = step.norm.iter().map(|(&symbol, factors)| {
        let term = Term::apply(symbol, (0..factors.len() as u32 - 1).map(Variable).map(Term::variable));
        format!("|{}| = {}", notation::term(&program.signature, &term), sum(factors, 1))
    });
    page.lines("The sizes of terms, of which all others have size 0:", sizes);
    let relations = step.relations.iter().flat_map(|(&predicate, sums)| {
        let (inputs, all) = (program.count(predicate, Flow::Input), program.dimension(predicate) - 1);
        let atom = notation::applied(program, predicate, &names(0..inputs), &names(inputs..all));
        sums.iter().map(move |factors| format!("{atom} implies {} >= {}", sum(factors, 1), sum(factors, -1)))
    });
    page.lines("Each clause keeps these relations, so all answers have them:", relations);
    let ranks = step.ranks.iter().map(|(&predicate, factors)| {
        format!(
            "{} has rank {}",
            notation::applied(program, predicate, &names(0..factors.len() - 1), ""),
            sum(factors, 1)
        )
    });
    page.lines("The ranks of calls:", ranks);
    let change = |(call, change): (&Call, &RankChange)| {
        let [before, after] =
            change.ranks.each_ref().map(|rank| rank.as_ref().map_or("its rank".into(), |rank| sum(rank, 1)));
        format!("{}    [from {before} to {after}]", goal::call(program, *call))
    };
    let (removed, kept): (Vec<_>, Vec<_>) =
        goal.calls.iter().zip(changes).partition(|(_, change)| change.falls);
    page.lines(
        "The rank falls at these calls, so they occur finitely often:",
        removed.into_iter().map(change),
    );
    page.lines(
        "It does not rise at the others, of which those on a cycle remain:",
        kept.into_iter().map(change),
    );
}

pub(super) fn measures(page: &mut Page) {
    page.title = "Translation to integer transitions".into();
    page.paragraph(
        "Each input becomes its value, which is the result of evaluating it, and some integer where that gives none. \
         If the calls take terms apart, the sizes of the inputs follow: their numbers of symbols that are not \
         constants. Each call becomes a transition whose guard has the comparisons before it, and what other atoms \
         give is arbitrary. So an infinite sequence of calls would give an infinite sequence of transitions.",
    );
}

pub(super) fn translation(page: &mut Page) {
    page.criterion(
        "Translation to rewriting",
        "Ohlebusch, Termination of Logic Programs: Transformational Methods Revisited, 2001",
    );
    page.paragraph(
        "A call p(inputs) rewrites to each of its answers p.out(outputs). A symbol u$n waits for the answer of one \
         atom, and holds the variables that are needed later. The pairs lead in the same way from each head to its \
         call, so an infinite sequence of calls would give an infinite innermost chain.",
    );
}
