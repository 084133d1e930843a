//! Each condition of the kernel, by a step that it accepts beside one that it must refuse or that must keep something.
//!
//! A problem is written `sast innermost basic? RULES`, in which each word and the `?` may be left out. An expected
//! result that starts with `!` is a part of the reason for a refusal, and one that ends in `...` is only the start.

mod calls;
mod confinement;
mod families;
mod rules;
mod script;
mod transform;
mod walks;

use nestrel_base::Context;
use nestrel_proof::Halt;

use crate::format::rewriting::{Format, read_problem};
use crate::trs::testing::is_refusal_for;
use crate::trs::{ProblemData, Property, Strategy};

fn problem_data(text: &str) -> ProblemData {
    let (options, rules) = text.split_once('?').unwrap_or(("", text));
    let file = format!("(VAR x y z)(RULES {})", rules.replace(':', " : "));
    let problem = read_problem(file.as_bytes(), "test", Format::Ptrs, &Context::new()).expect(text);
    let mut data = (*problem.0).clone();
    for option in options.split_whitespace() {
        match (Property::named(option.as_bytes()), Strategy::named(option.as_bytes())) {
            (Some(property), _) => data.property = property,
            (_, Some(strategy)) => data.strategy = strategy,
            _ if option == "basic" => data.start_terms = Some(ProblemData::CONSTRUCTOR_BASED.into()),
            _ => panic!("`{option}` is no option"),
        }
    }
    data
}

/// Each case is a problem, what is done with it, and the expected result.
fn check(run: impl Fn(&str, &str) -> Result<String, Halt>, cases: &[(&str, &str, &str)]) {
    let fault = |&(problem, steps, expected): &(&str, &str, &str)| {
        let result = run(problem, steps);
        let is_expected = match (&result, expected.strip_prefix('!'), expected.strip_suffix("...")) {
            (Err(Halt::Refused(reason)), Some(part), _) => is_refusal_for(reason, part),
            (Ok(shown), None, Some(start)) => shown.starts_with(start),
            (Ok(shown), None, None) => shown == expected,
            _ => false,
        };
        (!is_expected).then(|| format!("{problem}\n  {steps}\n  gives {result:?}\n  and not {expected}\n"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}
