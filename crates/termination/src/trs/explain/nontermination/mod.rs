//! The English for disproofs.

mod recurrent_pairs;
mod recursion;

use nestrel_proof::Page;
use nestrel_proof::term::{Rule, Signature, Term};

use crate::trs::kernel::nontermination::encoded::EncodedLoop;
use crate::trs::kernel::nontermination::loops::ReplayedLoop;
use crate::trs::kernel::nontermination::patterns::{Move, Reason};
use crate::trs::kernel::nontermination::powers::{Exponent, PARAMETERS, Powers};
use crate::trs::kernel::nontermination::{Loop, Pattern, Rewrite, Step};
use crate::trs::kernel::transformations::decoding::Roles;
use crate::trs::kernel::{Evidence, Goal};
use crate::trs::{ProblemData, Strategy};

pub(super) const PARAMETER_NAMES: [&str; PARAMETERS] = ["n", "m", "k"];

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, page: &mut Page) {
    let Goal::Input(problem) = goal else { return };
    match (step, evidence) {
        (Step::Loop(found), Evidence::Loop(replayed)) => repetition(problem, found, replayed, page),
        (Step::Pattern(pattern), Evidence::LemmaEnds(ends)) => family(problem, pattern, ends, page),
        (Step::LoopModulo(found), Evidence::Loop(replayed)) => {
            page.paragraph("The equations are used as weak rules.");
            repetition(problem, found, replayed, page);
        }
        (Step::EncodedLoop(step), Evidence::Loop(replayed)) => encoding(problem, step, replayed, page),
        (Step::Recursion(found), Evidence::Recursion(replayed)) => {
            recursion::explain(problem, found, replayed, page)
        }
        (Step::RecurrentPair(pair), Evidence::RecurrentPair(replayed)) => {
            recurrent_pairs::explain(problem, pair, replayed, page)
        }
        _ => unreachable!("the kernel gives each step its sort of evidence"),
    }
}

fn place(position: &[usize]) -> String {
    match position.len() {
        0 => "the root".into(),
        depth @ 4.. if position.iter().all(|&index| index == 0) => format!("depth {depth}"),
        _ => format!(
            "position {}",
            position.iter().map(|index| (index + 1).to_string()).collect::<Vec<_>>().join(".")
        ),
    }
}

/// The first term, and then each step with the term that it gives.
fn sequence<'a>(
    signature: &Signature,
    start: &Term,
    terms: &[Term],
    steps: impl Iterator<Item = (&'a Rewrite, &'a Rule)>,
) -> Vec<String> {
    let steps = terms.iter().zip(steps).map(|(term, (step, rule))| {
        let rule = signature.show_rule(&rule.normalized());
        format!("-> {}    at {} by {rule}", signature.show(term), place(&step.position))
    });
    [signature.show(start)].into_iter().chain(steps).collect()
}

fn repetition(problem: &ProblemData, found: &Loop, replayed: &ReplayedLoop, page: &mut Page) {
    match problem.strategy {
        Strategy::Full => page
            .criterion("Loop", "Payet: Guided Unfoldings for Finding Loops in Standard Term Rewriting, 2018"),
        Strategy::Outermost => {
            page.criterion("Outermost loop", "Thiemann, Sternagel: Loops under Strategies, 2009")
        }
        Strategy::Innermost => page
            .criterion("Innermost loop", "Thiemann, Giesl, Schneider-Kamp: Deciding Innermost Loops, 2008"),
    }
    turn("This is a rewrite sequence:", &problem.signature, found, replayed, page);
    if !problem.frozen.is_empty() {
        page.paragraph("Neither that instance nor any step is inside a frozen argument.");
    }
    match problem.strategy {
        Strategy::Full => {}
        Strategy::Innermost => page.paragraph(
            "They stay innermost: no power of that substitution makes a proper subterm of a redex reducible.",
        ),
        Strategy::Outermost => page.paragraph(
            "They stay outermost: however many turns have been made, no left side matches above a step.",
        ),
    }
}

fn encoding(problem: &ProblemData, step: &EncodedLoop, replayed: &ReplayedLoop, page: &mut Page) {
    let Roles { active, mark, proper, ok, top } = step.roles;
    let [active, mark, proper, ok, top, constant] =
        [active, mark, proper, ok, top, step.constant].map(|symbol| problem.signature.name(symbol));
    page.criterion(
        "Loop of an encoded system",
        "Giesl, Middeldorp: Transformation Techniques for Context-Sensitive Rewrite Systems, 2004",
    );
    page.paragraph(format!(
        "Each rule {active}(l) -> {mark}(r) encodes a rule l -> r, which may apply in the arguments that {active} can enter \
         and {mark} can leave. The following steps, and the instance, are at such positions."
    ));
    turn("This is a sequence of the encoded rules:", &problem.signature, &step.found, replayed, page);
    page.paragraph(format!(
        "With the constant {constant} for each variable, all its terms are ground. The problem has the rules that pass \
         {proper} and {ok} through each of their symbols, and the rules {top}({mark}(x)) -> {top}({proper}(x)) and \
         {top}({ok}(x)) -> {top}({active}(x)). So each step s -> t gives {top}({active}(s)) ->+ {top}({active}(t)) in the \
         problem itself."
    ));
}

fn turn(introduction: &str, signature: &Signature, found: &Loop, replayed: &ReplayedLoop, page: &mut Page) {
    let ReplayedLoop { terms, rules, matcher } = replayed;
    page.lines(introduction, sequence(signature, &found.start, terms, found.steps.iter().zip(rules)));
    page.paragraph(format!(
        "At {}, the last term has the instance of the first by {}. So the steps repeat for ever.",
        place(&found.position),
        signature.show_substitution(matcher)
    ));
}

fn exponent(Exponent([constant, coefficients @ ..]): Exponent) -> String {
    let used = coefficients.iter().zip(PARAMETER_NAMES).filter(|(count, _)| **count > 0);
    let mut parts: Vec<_> =
        used.map(|(&count, name)| if count == 1 { name.into() } else { format!("{count}{name}") }).collect();
    parts.extend((constant > 0 || parts.is_empty()).then(|| constant.to_string()));
    parts.join(" + ")
}

fn family(problem: &ProblemData, pattern: &Pattern, lemma_ends: &[Term], page: &mut Page) {
    page.criterion(
        "Non-looping pattern",
        "After Emmes, Enger, Giesl: Proving Non-Looping Non-Termination Automatically, 2012",
    );
    let mut signature = Signature::clone(&problem.signature);
    for context in 1..=pattern.contexts.len() {
        for name in PARAMETER_NAMES {
            signature.add_fresh(&format!("C{context}^{name}"), 1);
        }
    }
    let powers = Powers { signature: &problem.signature, contexts: &pattern.contexts };
    let terms = pattern.lemmas.iter().flat_map(|lemma| &lemma.sides).chain([&pattern.start]);
    let is_used = |context| {
        terms
            .clone()
            .flat_map(Term::subterms)
            .any(|term| matches!(powers.power(term), Some((raised, _)) if raised == context))
    };
    let contexts = pattern.contexts.iter().enumerate().filter(|&(index, _)| is_used(index));
    page.lines(
        "C^n(t) is t inside n copies of C, so C^n(C(t)) = C(C^n(t)). The contexts are:",
        contexts.map(|(index, context)| format!("C{}(x) = {}", index + 1, signature.show(context))),
    );
    let lines = |moves: &[Move]| {
        let line = |Move { term, position, by }: &Move| {
            let reason = match *by {
                Reason::Rule(rule) => problem.signature.show_rule(&problem.rules[rule].normalized()),
                Reason::Lemma(lemma, value) => format!("lemma {} with n := {}", lemma + 1, exponent(value)),
                Reason::Hypothesis => "the induction hypothesis".into(),
            };
            format!("{}    rewrites at {} by {reason}", signature.show(term), place(position))
        };
        moves.iter().map(line).collect::<Vec<_>>()
    };
    for ((lemma, end), number) in pattern.lemmas.iter().zip(lemma_ends).zip(1..) {
        let [lhs, rhs] = lemma.sides.each_ref().map(|side| signature.show(side));
        let claim = format!("Lemma {number}: {lhs} ->* {rhs}. For n = 0 the sides are equal, and for n + 1:");
        page.lines(claim, lines(&lemma.moves).into_iter().chain([signature.show(end)]));
    }
    let introduction = format!("For all values of the parameters, from {}:", signature.show(&pattern.start));
    page.lines(introduction, lines(&pattern.moves).into_iter().chain([signature.show(&pattern.end)]));
    let occurs = |parameter| {
        pattern
            .start
            .subterms()
            .any(|term| matches!(powers.power(term), Some((_, it)) if it == parameter + 1))
    };
    let next =
        PARAMETER_NAMES.iter().zip(pattern.next).enumerate().filter(|&(parameter, _)| occurs(parameter));
    let next = Vec::from_iter(next.map(|(_, (name, value))| format!("{name} := {}", exponent(value))));
    let with = if next.is_empty() { String::new() } else { format!(" with {}", next.join(", ")) };
    page.paragraph(format!(
        "At {}, the last term has an instance of the first{with}. So the sequence goes on for ever.",
        place(&pattern.position),
    ));
}
