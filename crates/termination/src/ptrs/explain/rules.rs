//! The English for steps on the rules as a whole.

use nestrel_proof::Page;

use super::notation;
use crate::ptrs::kernel::calls::confinement::inert_symbols;
use crate::ptrs::kernel::interpretation::{Descent, Interpretation};
use crate::ptrs::kernel::rules::Step;
use crate::ptrs::kernel::{Claim, Evidence, System};

pub(super) const FOR_AST: &str = "Kassing, Giesl: The Annotated Dependency Pair Framework for Almost-Sure \
    Termination of Probabilistic Term Rewriting, 2024";
pub(super) const FOR_SAST: &str = "Kassing, Spitzer, Giesl: Dependency Pairs for Expected Innermost Runtime \
    Complexity and Strong Almost-Sure Termination of Probabilistic Term Rewriting, 2025";

pub(super) fn source(claim: Claim) -> &'static str {
    if claim == Claim::Bounded { FOR_SAST } else { FOR_AST }
}

pub(super) fn explain(system: &System, step: &Step, evidence: &Evidence, page: &mut Page) {
    match step {
        Step::DropIdleBranches => {
            page.title = "Idle branches".into();
            page.paragraph(
                "A branch that gives its left side back only delays the others, by a bounded number of steps on \
                 average. It is dropped, and the others share its probability.",
            );
        }
        Step::Innermost => {
            page.criterion(
                "Switch to innermost rewriting",
                "Kassing, Frohn, Giesl: From Innermost to Full Almost-Sure Termination of Probabilistic Term Rewriting, 2024",
            );
            let copies = if system.is_basic {
                "from basic terms they copy only constructor terms"
            } else {
                "right-linear"
            };
            page.paragraph(format!(
                "The rules are non-overlapping, left-linear, and {copies}. So the strategies agree."
            ));
        }
        Step::Interpretation(interpretation) => {
            let Evidence::Descents(descents) = evidence else {
                unreachable!("the kernel gives each step its sort of evidence")
            };
            interpret(system, interpretation, descents, page);
        }
        Step::Plain(weak) if weak.is_empty() => {
            page.title = "Forgetting the probabilities".into();
            page.paragraph(
                "If no sequence is infinite, whichever branches it takes, each term has a longest one.",
            );
        }
        Step::Plain(_) => {
            page.criterion("Relative termination", "Lévy's extension of the Borel-Cantelli lemma, 1937");
            page.paragraph(
                "Each branch becomes a rule, and of each rule's branches one at least is strict (->). So an infinite \
                 sequence almost surely takes infinitely many strict steps.",
            );
            if system.claim == Claim::Bounded {
                page.paragraph("No weak rule enlarges a term, so each term has a bound on the strict steps, if they are finite.");
            }
        }
        Step::Opacity => {
            let Evidence::RandomSymbols(is_random) = evidence else {
                unreachable!("the kernel gives each step its sort of evidence")
            };
            opacity(system, is_random, page);
        }
        Step::Confinement => confinement(system, page),
        Step::Calls => {
            page.criterion("Annotated dependency pairs", source(system.claim));
            page.paragraph(
                "Each rule gives an annotated pair, which lists for each branch its calls: the subterms with a defined \
                 root, marked with #. The steps of a rule without calls are at most a multiple of the others.",
);
            if !system.is_innermost() {
                page.paragraph(match system.claim {
                    Claim::Bounded => "No rule can copy a call.",
                    _ => {
                        "Each set of mutually recursive symbols is taken alone, from the lowest up, on arguments that \
                         terminate almost surely. No rule can copy one of its calls."
                    }
                });
            }
        }
    }
}

fn names<'a>(system: &'a System, is_chosen: &[bool]) -> Vec<&'a str> {
    let chosen = system.signature.symbols().filter(|symbol| is_chosen[symbol.index()]);
    chosen.map(|symbol| system.signature.name(symbol)).collect()
}

fn opacity(system: &System, is_random: &[bool], page: &mut Page) {
    page.criterion(
        "Switch to innermost rewriting, since no coin is copied",
        "After Gramlich: Abstract Relations between Restricted Termination and Confluence Properties of Rewrite \
         Systems, 1995",
    );
    page.paragraph(format!(
        "Call a symbol random if it can lead to a rule with several branches. The random symbols are {{{}}}. From a term \
         that has none below its root, no step ever copies one. The rules are left-linear. They overlap only at the \
         root, for a symbol that is not random, and with equal results.",
        names(system, is_random).join(", ")
    ));
    page.paragraph(
        "Give each random symbol of such a term a seed, which decides the branch of its step and gives independent seeds \
         to those in the result. No run uses a seed twice, so each has its proper distribution. With fixed seeds the \
         system has no chance and only trivial overlaps at the root, and its innermost steps commute. So a term \
         terminates if one innermost sequence from it does. So if innermost rewriting ends almost surely, almost all seeds make every run from the term finite.",
    );
    page.paragraph(match system.is_basic {
        true => "Each basic term is such a term.",
        false => {
            "A term with a random root never collapses to an argument, and never gets a root that stands inside a left \
             side. So any start term runs as if its proper subterms with random roots were variables, and that part ends \
             almost surely. It makes finitely many copies of those subterms, which end almost surely by induction \
             on the nesting of random symbols."
        }
    });
}

fn confinement(system: &System, page: &mut Page) {
    page.title = "Finitely many states".into();
    let inert = names(system, &inert_symbols(system));
    page.paragraph(match inert.is_empty() {
        true => "Here no part of a term counts as inert.".into(),
        false => format!(
            "The rules are left-linear, and no left side has one of these symbols below its root: {}. So no rule can \
             tell apart two normal forms with such roots. They are called inert, and terms that differ only in inert \
             parts count as one: they take the same steps with the same probabilities.",
            inert.join(", ")
        ),
    });
    page.paragraph(
        "A call is a subterm of a branch with a defined root, marked with #, and a tail call is a whole branch. In a \
         chain, the arguments of each call are rewritten to the normal forms with which the next pair applies. A chain \
         is confined if from some point on it has only tail calls, and it has finitely many different calls.",
    );
    page.paragraph(
        "Call a term wide if it reaches infinitely many terms. If there is one, a least wide subterm leads to \
         a wide redex with normal arguments. From each such redex, follow the calls whose arguments are not wide to the finitely many wide \
         redexes that they become. If infinitely many are reached, König's lemma gives a chain that repeats no call. \
         Otherwise some of them reach only each other. If they did so by tail calls alone they would not be wide, so a \
         cycle has another call. Either way some chain is not confined.",
    );
    page.paragraph(
        "So if all chains are confined, each start term spans a finite Markov decision process. If that ends almost \
         surely under every scheduler, then from each state it ends within as many steps as there are states, with a \
         probability above some fixed bound. That bounds the expected number of steps. Two claims remain: confinement, \
         and almost-sure termination.",
    );
}

fn interpret(system: &System, interpretation: &Interpretation, descents: &[Descent], page: &mut Page) {
    let title =
        if interpretation.dimension == 1 { "Multilinear interpretation" } else { "Matrix interpretation" };
    page.criterion(title, match system.claim {
        Claim::Bounded => "Avanzini, Dal Lago, Yamada: On Probabilistic Term Rewriting, 2020",
        _ => "After Kassing, Giesl: Proving Almost-Sure Innermost Termination of Probabilistic Term Rewriting Using Dependency Pairs, 2023",
    });
    notation::interpretation(&system.signature, interpretation, page);
    let descents = system.rules.iter().zip(descents);
    if system.claim == Claim::Bounded {
        let least = descents.map(|(_, descent)| &descent.expected).min().expect("the goal has a rule");
        let value = if interpretation.dimension == 1 { "value" } else { "first component" };
        return page.paragraph(format!(
            "Each step lowers the expected {value} by {least} at least. So the expected number of steps from a term is \
             at most {} times its {value}.",
            least.recip()
        ));
    }
    let removed =
        descents.filter(|(rule, descent)| (0..rule.branches.len()).any(|branch| descent.falls_in(branch)));
    page.lines(
        "No rule raises the expected value. These have a branch in which it falls, so they apply finitely often, and are removed:",
        removed.map(|(rule, _)| notation::rule(&system.signature, rule)),
    );
}
