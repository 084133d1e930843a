//! Steps as certificates hold them, with everything by its name. `docs/certificates.md` specifies them.

mod induction;
mod lockstep;
mod names;
mod termination;
mod terms;

use induction::Induction;
use lockstep::Product;
pub use names::Name;
use nestrel_proof::{Effort, Halt};
use serde::{Deserialize, Serialize};
pub use termination::RecurrentSet;
use termination::{ByName, Ranking};
pub use terms::{Assignment, Variables, Vocabulary};

use crate::kernel::counterexample::{Difference, Peak, Stuck};
use crate::kernel::evaluation::Choices;
use crate::kernel::simplification::Simplification;
use crate::kernel::termination::Step as OnTransitions;
use crate::kernel::termination::summaries::Summary;
use crate::kernel::{Evidence, Goal, Step};
use crate::problem::ProblemData;
use crate::system::Rule;
use crate::terms::Expr;

/// Rules and equations are numbered from 1, as the problem lists them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Record {
    Equations { simplification: Simplification, instances: Vec<Assignment> },
    Pairs(Simplification),
    Summaries { summaries: Vec<(Name, Summary)>, simplification: Simplification },
    Induction(Induction),
    Lockstep(Product),
    Graph,
    Invariants(ByName),
    Ranking(Ranking),
    Unroll,
    Coverage,
    Orthogonality,
    CriticalPairs(Simplification),
    Difference { equation: usize, values: Assignment, choices: [Choices; 2] },
    Peak([(usize, Assignment); 2]),
    Stuck { symbol: Name, values: Assignment },
    Recurrence(RecurrentSet),
}

/// The step must have been accepted.
pub(crate) fn record(goal: &Goal, step: &Step, evidence: &Evidence) -> Record {
    match (goal, step, evidence) {
        (Goal::Equation(equation), Step::Induction(lemmas), Evidence::Induction(cases)) => {
            Record::Induction(Induction::record(equation, lemmas, cases))
        }
        (Goal::Equation(equation), Step::Lockstep(step), _) => {
            Record::Lockstep(Product::record(equation, step))
        }
        (Goal::Transitions(transitions), Step::Termination(step), _) => {
            termination::record(transitions, step)
        }
        (_, Step::Recurrence(found), Evidence::Recurrence(replay)) => {
            Record::Recurrence(RecurrentSet::record(found, replay))
        }
        (Goal::Input(problem), ..) => record_on_input(problem, step),
        _ => unreachable!("the kernel has accepted the step"),
    }
}

fn record_on_input(problem: &ProblemData, step: &Step) -> Record {
    let vocabulary = Vocabulary::new(&problem.signature);
    let values =
        |names: &[Name], terms: &[Expr]| vocabulary.record_assignment(names, terms, &Variables::default());
    match step {
        Step::Equations { simplification, instances } => Record::Equations {
            simplification: simplification.clone(),
            instances: problem
                .equations
                .iter()
                .zip(instances)
                .map(|(equation, terms)| values(&equation.names, terms))
                .collect(),
        },
        Step::Pairs(simplification) => Record::Pairs(simplification.clone()),
        Step::Summaries(summaries, simplification) => Record::Summaries {
            summaries: summaries
                .iter()
                .map(|(&symbol, summary)| (vocabulary.symbols.name(symbol), summary.clone()))
                .collect(),
            simplification: simplification.clone(),
        },
        Step::Coverage => Record::Coverage,
        Step::Orthogonality => Record::Orthogonality,
        Step::CriticalPairs(simplification) => Record::CriticalPairs(simplification.clone()),
        Step::Difference(found) => Record::Difference {
            equation: found.equation + 1,
            values: values(&problem.equations[found.equation].names, &found.values),
            choices: found.choices,
        },
        Step::Peak(found) => Record::Peak(
            found
                .rules
                .each_ref()
                .map(|(rule, terms)| (rule + 1, values(&problem.rules[*rule].names, terms))),
        ),
        Step::Stuck(found) => Record::Stuck {
            symbol: vocabulary.symbols.name(found.symbol),
            values: values(&problem.system().parameters(found.symbol), &found.values),
        },
        Step::Induction(_) | Step::Lockstep(_) | Step::Termination(_) | Step::Recurrence(_) => {
            unreachable!("the kernel has accepted the step")
        }
    }
}

pub(crate) fn resolve(goal: &Goal, record: Record, effort: &Effort) -> Result<Step, Halt> {
    Ok(match (goal, record) {
        (Goal::Input(problem), record) => resolve_on_input(problem, record, effort)?,
        (Goal::Equation(equation), Record::Induction(induction)) => {
            Step::Induction(induction.resolve(equation, effort)?)
        }
        (Goal::Equation(equation), Record::Lockstep(product)) => {
            Step::Lockstep(product.resolve(equation, effort)?)
        }
        (Goal::Transitions(_), Record::Graph) => OnTransitions::Graph.into(),
        (Goal::Transitions(_), Record::Unroll) => OnTransitions::Unroll.into(),
        (Goal::Transitions(transitions), Record::Invariants(invariants)) => {
            OnTransitions::Invariants(termination::resolve_terms(transitions, &invariants, effort)?).into()
        }
        (Goal::Transitions(transitions), Record::Ranking(ranking)) => {
            ranking.resolve(transitions, effort)?.into()
        }
        _ => return Err(Halt::invalid("the step is for another sort of goal")),
    })
}

fn resolve_on_input(problem: &ProblemData, record: Record, effort: &Effort) -> Result<Step, Halt> {
    let vocabulary = Vocabulary::new(&problem.signature);
    let values = |names: &[Name], terms: &Assignment| {
        vocabulary.resolve_assignment(names, terms, &Variables::default())
    };
    let instance = |rules: &[Rule], number: usize, terms: &Assignment| {
        let index = number.wrapping_sub(1);
        let rule = rules
            .get(index)
            .ok_or_else(|| Halt::invalid(format!("no rule or equation has the number {number}")))?;
        Ok::<_, Halt>((index, values(&rule.names, terms)?))
    };
    Ok(match record {
        Record::Equations { simplification, instances } => {
            let instances = instances
                .iter()
                .zip(1..)
                .map(|(terms, number)| Ok(instance(&problem.equations, number, terms)?.1));
            Step::Equations { simplification, instances: instances.collect::<Result<_, Halt>>()? }
        }
        Record::Pairs(simplification) => Step::Pairs(simplification),
        Record::Summaries { summaries, simplification } => {
            let summaries =
                summaries.into_iter().map(|(name, summary)| Ok((vocabulary.symbols.index(&name)?, summary)));
            Step::Summaries(summaries.collect::<Result<_, Halt>>()?, simplification)
        }
        Record::Coverage => Step::Coverage,
        Record::Orthogonality => Step::Orthogonality,
        Record::CriticalPairs(simplification) => Step::CriticalPairs(simplification),
        Record::Difference { equation, values, choices } => {
            let (equation, values) = instance(&problem.equations, equation, &values)?;
            Step::Difference(Difference { equation, values, choices })
        }
        Record::Peak(rules) => {
            let [first, second] = rules.map(|(number, terms)| instance(&problem.rules, number, &terms));
            Step::Peak(Peak { rules: [first?, second?] })
        }
        Record::Stuck { symbol, values: terms } => {
            let symbol = vocabulary.symbols.index(&symbol)?;
            Step::Stuck(Stuck { symbol, values: values(&problem.system().parameters(symbol), &terms)? })
        }
        Record::Recurrence(set) => Step::Recurrence(set.resolve(problem, effort)?),
        _ => return Err(Halt::invalid("the step is for another sort of goal")),
    })
}
