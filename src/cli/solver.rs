//! `nestrel solver`: the interface of the Termination Competition, where the category asks the question.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use nestrel::Result;
use nestrel::proof::{Options, Outcome, ProofFormat, Verdict};

use crate::bounds::{Memory, seconds};
use crate::console::{Status, Stdout, diagnose, fail, note};
use crate::machine;
use crate::problem::{Goal, Question, Strategy};
use crate::search::{Decision, deadlines, decide, leave_behind};

const MAYBE: &str = "MAYBE\n";

#[derive(Args)]
pub(crate) struct Arguments {
    /// Print the name of the tool
    #[arg(long, exclusive = true)]
    name: bool,
    /// The wall time within which the answer is printed
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    timeout: Duration,
    /// Such as TRS_Standard. For one that is not covered, the answer is MAYBE
    #[arg(long, required_unless_present = "name")]
    category: Option<String>,
    /// Give a proof in CPF 3, or else MAYBE
    #[arg(long)]
    cert: bool,
    /// A problem of the competition's database
    #[arg(required_unless_present = "name")]
    file: Option<PathBuf>,
}

enum Category {
    Termination(Question),
    /// Only an infinite sequence of steps refutes this, and no endless evaluation of conditions.
    ConditionalTermination,
    Probabilistic(Strategy),
}

impl Category {
    fn named(name: &str) -> Option<Self> {
        let termination =
            |strategy, format| Self::Termination(Question::new(Goal::Termination, strategy, format));
        Some(match name {
            "TRS_Standard"
            | "TRS_Relative"
            | "TRS_Equational"
            | "TRS_Contextsensitive"
            | "SRS_Standard"
            | "SRS_Relative"
            | "TRS_Conditional_Operational_Termination" => termination(Some(Strategy::Full), None),
            "TRS_Innermost" => termination(Some(Strategy::Innermost), None),
            "TRS_Outermost" => termination(Some(Strategy::Outermost), None),
            "TRS_Conditional_Termination" => Self::ConditionalTermination,
            "PTRS_Standard" => Self::Probabilistic(Strategy::Full),
            "PTRS_Innermost" => Self::Probabilistic(Strategy::Innermost),
            // No other format of integer rules means the innermost strategy.
            "Integer_TRS_Innermost" => termination(None, Some("itrs")),
            "Integer_Transition_Systems" | "Logic_Programming" | "Logic_Programming_with_Cut" | "Prolog" => {
                termination(None, None)
            }
            _ => return None,
        })
    }
}

struct Run<'a> {
    file: &'a Path,
    options: Options,
    search_end: Option<Instant>,
    proof_end: Option<Instant>,
}

pub(crate) fn run(arguments: &Arguments) -> Status {
    let mut out = Stdout::default();
    let (Some(name), Some(file)) = (&arguments.category, &arguments.file) else {
        return out.conclude("Nestrel\n");
    };
    let Some(category) = Category::named(name) else {
        note(format_args!("warning: the category {name} is not covered"));
        return out.conclude(MAYBE);
    };
    let [search_end, proof_end] = deadlines(arguments.timeout, if arguments.cert { 0.08 } else { 0.03 });
    let mut options = Options::default();
    (options.jobs, options.certifiable) = (machine::cores(), arguments.cert);
    let mut run = Run { file, options, search_end, proof_end };
    let answer = match category {
        Category::Termination(question) => run.termination(&question),
        Category::ConditionalTermination => {
            run.options.without.extend((!arguments.cert).then(|| "loops-explore".into()));
            run.termination(&Question::new(Goal::Termination, Some(Strategy::Full), None))
        }
        Category::Probabilistic(strategy) => run.worst_case(strategy),
    };
    // The platform reads the first line, whatever has gone wrong.
    answer.map_or_else(
        |error| Stdout::default().conclude(MAYBE).max(fail(&error)),
        |answer| out.conclude(&answer),
    )
}

impl Run<'_> {
    /// `None` for MAYBE.
    fn decide(&self, question: &Question, deadline: Option<Instant>) -> Result<Option<Outcome>> {
        let read = |context: &_| question.read(self.file, context);
        Ok(match decide(read, &self.options, deadline, Memory::default())? {
            Decision::Outcome(outcome) if outcome.verdict() != Verdict::Maybe => Some(outcome),
            _ => None,
        })
    }

    /// `None`, with a warning, if it cannot be written in time.
    fn proof(&self, outcome: Outcome, format: ProofFormat) -> Option<String> {
        let mut context = Memory::default().context();
        context.set_deadline(self.proof_end);
        let proof = outcome.render(format, &context).inspect_err(|cause| diagnose("warning", cause));
        leave_behind(outcome, &context);
        proof.ok()
    }

    fn termination(&self, question: &Question) -> Result<String> {
        let Some(outcome) = self.decide(question, self.search_end)? else { return Ok(MAYBE.into()) };
        let verdict = format!("{}\n", outcome.verdict());
        Ok(match self.options.certifiable {
            true => self.proof(outcome, ProofFormat::Cpf).map_or(MAYBE.into(), |proof| verdict + &proof),
            false => self.proof(outcome, ProofFormat::Plain).unwrap_or(verdict),
        })
    }

    /// SAST implies AST, so it is asked first, for half of the time.
    fn worst_case(&self, strategy: Strategy) -> Result<String> {
        let ask = |goal, deadline| self.decide(&Question::new(goal, Some(strategy), None), deadline);
        let is =
            |outcome: &Option<Outcome>, verdict| outcome.as_ref().is_some_and(|it| it.verdict() == verdict);
        let halfway = self.search_end.map(|end| end - end.saturating_duration_since(Instant::now()) / 2);
        let sast = ask(Goal::Sast, halfway)?;
        let ast = if is(&sast, Verdict::Yes) { None } else { ask(Goal::Ast, self.search_end)? };
        let first = |bounds: [(bool, &'static str); 2]| {
            bounds.iter().find(|(holds, _)| *holds).map_or("?", |it| it.1)
        };
        let lower = first([(is(&ast, Verdict::No), "Non-AST"), (is(&sast, Verdict::No), "Non-SAST")]);
        let upper = first([(is(&sast, Verdict::Yes), "SAST"), (is(&ast, Verdict::Yes), "AST")]);
        if sast.is_none() && ast.is_none() {
            return Ok(MAYBE.into());
        }
        let proofs =
            [sast, ast].into_iter().flatten().filter_map(|outcome| self.proof(outcome, ProofFormat::Plain));
        Ok(proofs.fold(format!("WORST_CASE({lower},{upper})\n"), |answer, proof| answer + "\n" + &proof))
    }
}
