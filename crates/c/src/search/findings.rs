//! A verdict with its *finding*: whether the other program is right in the plain case, where all edges are waived, and
//! what is known of it at each edge.

use std::time::{Duration, Instant};

use nestrel_base::{ErrorKind, Result};
use nestrel_c_language::program::{
    Channel, End, Expression, Instruction, Integer, IntegerModel, Program, Written,
};
use nestrel_proof::{Effort, Outcome, StopReason, Verdict, on_deep_stack_in};

use super::{Allowance, Inquiry};
use crate::Witness;
use crate::comparison::Comparison;
use crate::edges::{Edge, Edges};
use crate::explain::exception;

pub(super) const UNDECIDED: &str = "undecided";
/// A first search of the whole question, which settles most.
const FIRST: Allowance = Allowance { part: 0.25, work: Some(4_000_000) };
/// That search where only time is limited. A later one would start afresh, so this one gets the most.
const TIMED: Allowance = Allowance::part(0.75);
/// The search of the plain case once an edge has given a NO. It changes only the finding or the input that is shown.
const AFTER_NO: Allowance = Allowance { part: 0.8, work: Some(8_000_000) };

/// How long after the deadline a NO may still be described.
const GRACE: Duration = Duration::from_millis(40);

/// The edges that are not waived, and that might matter to these programs.
fn open_edges(Comparison { interface, sides }: &Comparison) -> Edges {
    let programs = || sides.iter().map(|side| &*side.program);
    let functions = || programs().flat_map(|program| &program.functions);
    let has_instruction =
        |program: &Program, is_wanted: fn(&Instruction) -> bool| program.instructions().any(is_wanted);
    let may_matter = |edge: &Edge| match edge {
        Edge::Overflow => functions().flat_map(|function| function.expressions()).any(|part| match part {
            Expression::Arithmetic(_, Integer { is_signed: true, .. }, _) => {
                matches!(interface.model, IntegerModel::C | IntegerModel::Checked)
            }
            Expression::Convert(..) => interface.model == IntegerModel::Checked,
            _ => matches!(part, Expression::Truncate(..)),
        }),
        Edge::Overlap | Edge::Null => interface.pointers().next().is_some(),
        Edge::BadInput => {
            has_instruction(&interface.reference, |found| {
                matches!(found, Instruction::InputLacks { is_noticed: false })
            }) || interface.reference.reads_natively()
        }
        Edge::LaterCalls => {
            let has_state = programs()
                .flat_map(|program| &program.globals)
                .any(|global| global.is_used && global.written != Written::Never);
            let reads = |found: &Instruction| {
                matches!(found, Instruction::ReadByte { .. } | Instruction::ReadNumber { .. })
            };
            !interface.is_main() && (has_state || programs().any(|program| has_instruction(program, reads)))
        }
        Edge::ExitStatus => {
            interface.is_main()
                || functions()
                    .flat_map(|function| &function.blocks)
                    .any(|block| matches!(block.end.1, End::Exit(_)))
        }
        Edge::Stderr => programs().any(|program| program.prints(Channel::Stderr)),
        Edge::ExtraOutput => [Channel::Stdout, Channel::Stderr]
            .into_iter()
            .any(|channel| sides[1].program.prints(channel) && !interface.reference.prints(channel)),
        Edge::Spacing => programs().any(|program| program.prints(Channel::Stdout)),
    };
    Edges::ALL.iter().filter(|&edge| !interface.ignores(edge)).filter(may_matter).collect()
}

/// What is left when the edge is waived, so as to fit "right ...".
fn proviso(edge: Edge) -> &'static str {
    match edge {
        Edge::Overflow => "where nothing overflows",
        Edge::Overlap => "for separate arrays",
        Edge::Null => "for pointers that are not null",
        Edge::BadInput => "for input that can be read",
        Edge::LaterCalls => "for the first call",
        Edge::ExitStatus => "but for the exit status",
        Edge::Stderr => "but for stderr",
        Edge::ExtraOutput => "but for extra output",
        Edge::Spacing => "but for spacing",
    }
}

fn partly_right(undecided: Edges) -> String {
    let [provisos, names] = [proviso, Edge::name].map(|word| Vec::from_iter(undecided.iter().map(word)));
    let listed = |words: &[&str]| match words {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    };
    format!(
        "right {}; {} {} undecided",
        listed(&provisos),
        listed(&names),
        if names.len() == 1 { "is" } else { "are" }
    )
}

impl Inquiry<'_> {
    /// Searches the question with these edges waived as well.
    fn search_without(
        &mut self,
        comparison: &Comparison,
        waived: Edges,
        allowance: Allowance,
    ) -> Result<Outcome> {
        let problem = self
            .problem
            .ignoring(comparison, comparison.interface.ignored.iter().chain(waived.iter()).collect());
        self.search(&problem, allowance)
    }

    /// Decides the plain case. If that is wrong, the next search of the whole question gets its input to try.
    fn search_plain(
        &mut self,
        comparison: &Comparison,
        edges: Edges,
        allowance: Allowance,
    ) -> Result<Verdict> {
        let outcome = self.search_without(comparison, edges, allowance)?;
        self.hints.difference = Witness::of(&outcome).map(|witness| witness.input);
        Ok(outcome.verdict())
    }

    pub(super) fn decide(&mut self, comparison: &Comparison) -> Result<Outcome> {
        let (problem, edges, mut plain) = (self.problem, open_edges(comparison), None);
        let is_timed = self.context.deadline().is_some() && self.options.work_limit.is_none();
        let first = if is_timed { TIMED } else { FIRST };
        let mut outcome = self.search(problem, if edges.is_empty() { Allowance::ALL } else { first })?;
        if outcome.verdict() == Verdict::Maybe && !edges.is_empty() {
            let is_exhausted = is_timed || outcome.stop_reason() == Some(StopReason::Exhausted);
            plain = Some(self.search_plain(
                comparison,
                edges,
                Allowance::part(if is_exhausted { 0.8 } else { 0.4 }),
            )?);
            if !is_exhausted || plain == Some(Verdict::No) {
                // Some time is kept to tell which edges are undecided.
                let is_last = plain != Some(Verdict::Yes) || edges.iter().count() == 1;
                outcome = self.search(problem, Allowance::part(if is_last { 1.0 } else { 0.8 }))?;
            }
        }
        let finding = match (outcome.verdict(), plain) {
            (Verdict::Yes, _) => "right".into(),
            (Verdict::No, _) => return self.qualified(comparison, edges, outcome, plain),
            (Verdict::Maybe, Some(Verdict::Yes)) => partly_right(self.undecided(comparison, edges)?),
            (Verdict::Maybe, _) => UNDECIDED.into(),
        };
        Ok(outcome.with_finding(finding))
    }

    /// Edges with which waived there is a proof. It takes them back one at a time, as long as one is found.
    fn undecided(&mut self, comparison: &Comparison, mut edges: Edges) -> Result<Edges> {
        // Those that are hardest to decide come last.
        let order = Vec::from_iter(edges.iter());
        for (left, &edge) in order.iter().enumerate().rev() {
            let (fewer, allowance) = (edges.without(edge), Allowance::part(1.0 / (1.0 + left as f64).sqrt()));
            if !fewer.is_empty()
                && self.search_without(comparison, fewer, allowance)?.verdict() == Verdict::Yes
            {
                edges = fewer;
            }
        }
        Ok(edges)
    }

    /// The clause for a NO whose input shows no difference in the plain case.
    fn exception(&self, comparison: &Comparison, outcome: &Outcome) -> Result<Option<String>> {
        let Some(Witness { input, .. }) = Witness::of(outcome) else { return Ok(None) };
        let mut context = self.context.clone();
        context.set_deadline(context.deadline().map(|deadline| deadline.max(Instant::now()) + GRACE));
        on_deep_stack_in(&context, || {
            let found = exception(comparison, &input, &Effort::unlimited(&context));
            context.check().map(|()| found.map(|(_, clause)| clause))
        })
    }

    /// Gives a NO its finding. An input of the plain case is shown in place of one at an edge.
    fn qualified(
        &mut self,
        comparison: &Comparison,
        edges: Edges,
        outcome: Outcome,
        plain: Option<Verdict>,
    ) -> Result<Outcome> {
        const WRONG: &str = "wrong on an ordinary input";
        let clause = match self.exception(comparison, &outcome) {
            Ok(Some(clause)) => clause,
            Ok(None) => return Ok(outcome.with_finding(WRONG.into())),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // A verdict is not lost for want of time or memory to describe it.
            Err(_) => return Ok(outcome.with_finding("wrong on some input".into())),
        };
        let plain = plain.map_or_else(|| self.search_plain(comparison, edges, AFTER_NO), Ok)?;
        Ok(match plain {
            Verdict::Yes => outcome.with_finding(format!("right, except that {clause}")),
            Verdict::Maybe => {
                outcome.with_finding(format!("no ordinary input shows a difference, but {clause}"))
            }
            Verdict::No => {
                let again = self.search(self.problem, AFTER_NO)?;
                if again.verdict() == Verdict::No { again } else { outcome }.with_finding(WRONG.into())
            }
        })
    }
}
