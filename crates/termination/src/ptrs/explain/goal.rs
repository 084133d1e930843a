//! Goals in English.

use nestrel_proof::{Engine, Page};

use super::notation;
use crate::ptrs::kernel::calls::CallProblem;
use crate::ptrs::kernel::{Claim, Goal, RandomRule, System};
use crate::trs::{ProblemData, Property, Strategy, Termination};

const BASIC: &str = "Only basic terms start: a defined symbol applied to constructor terms.";

pub(crate) fn describe(goal: &Goal, page: &mut Page) {
    match goal {
        Goal::Input(problem) => input(problem, page),
        Goal::Rules(system) => {
            page.paragraph(claim(system.claim, "steps"));
            rules(system, page);
        }
        Goal::Calls(problem) => calls(problem, page),
        Goal::Plain(goal) => Termination::describe(goal, page),
    }
}

fn claim(claim: Claim, steps: &str) -> String {
    match claim {
        Claim::Finite => format!("Claim: with probability 1 there are finitely many {steps}."),
        Claim::Bounded => format!("Claim: each start term has a bound on the expected number of {steps}."),
        Claim::Confined => format!(
            "Claim: each infinite chain of {steps} is confined: from some point on it has only tail calls, and it has \
             finitely many different calls, up to inert parts."
        ),
    }
}

fn input(problem: &ProblemData, page: &mut Page) {
    let (strategy, name) = (problem.strategy.name().to_lowercase(), problem.property.name());
    let meaning = match problem.property {
        Property::Sast => "each start term has one bound on the expected number of steps",
        Property::Past => "the expected number of steps is finite",
        _ => "it ends with probability 1",
    };
    page.paragraph(format!(
        "Claim: {strategy} rewriting is {name}. However redexes and rules are chosen, {meaning}."
    ));
    if let Some(obstacle) = System::obstacle(problem) {
        page.lines("These parts of the file may change the question:", problem.unknown.iter().cloned());
        return page.paragraph(format!("No technique applies, since {obstacle}."));
    }
    page.lines(
        "The rules:",
        RandomRule::all_of(problem).map(|rule| notation::rule(&problem.signature, &rule)),
    );
    if problem.start_terms.is_some() {
        page.paragraph(BASIC);
    }
}

pub(super) fn explain_entry(problem: &ProblemData, page: &mut Page) {
    page.title = "The rewrite relation".into();
    page.paragraph("The rules are taken as they stand.");
    if problem.strategy == Strategy::Outermost {
        page.paragraph("The strategy only forbids steps, so it is enough to prove the claim without it.");
    }
    if problem.property == Property::Past {
        page.paragraph("A bound for each start term is more than is asked.");
    }
}

fn rules(system: &System, page: &mut Page) {
    page.shared_lines("The rules", &system.rules, |rule| notation::rule(&system.signature, rule));
    if system.normal_forms.iter().eq(system.rules.iter().map(|rule| &rule.lhs)) {
        page.paragraph("All steps are innermost.");
    } else if system.is_innermost() {
        page.paragraph("A step is taken only where no proper subterm is an instance of a blocking term.");
        page.shared_lines("The blocking terms", &system.normal_forms, |form| system.signature.show(form));
    }
    if system.is_basic {
        page.paragraph(BASIC);
    }
}

fn calls(problem: &CallProblem, page: &mut Page) {
    let shown = |counts: bool| {
        let adps = problem.adps.iter().filter(move |adp| adp.counts == counts);
        adps.map(|adp| notation::adp(&problem.system.signature, adp))
    };
    page.paragraph(claim(problem.system.claim, "steps by these annotated pairs"));
    page.lines("The annotated pairs, with the calls of each branch:", shown(true));
    page.lines("These annotated pairs take steps too. Those that directly precede one above may be taken as bounded:", shown(false));
    if !problem.is_nested {
        page.paragraph("No annotated pair steps inside a call.");
    }
    rules(&problem.system, page);
}
