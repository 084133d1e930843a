//! `nestrel convert`: writes a rewrite system, or the automata of a file, in another format.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use nestrel::certificate::Subject;
use nestrel::format::{ats, ba, constrained, dot, hoa, mata, rewriting, unite_alphabets};
use nestrel::nwa::Automaton;
use nestrel::{Context, Result};

use crate::automata::AutomataFile;
use crate::bounds::Bounds;
use crate::console::{Status, Stdout};
use crate::functions::{Functions, is_c_file};
use crate::inputs::has_extension;
use crate::output::Inputs;
use crate::problem::{Question, misuse};

#[derive(Args)]
pub(crate) struct Arguments {
    /// A .trs, .srs, .ptrs, .ctrs, .lctrs, .itrs, .koat, .smt2, .ari, .xml, .c, .ba, .hoa or .mata file, or an AutomataScript file, whose statements and imports are not run
    file: PathBuf,
    /// The format to write to stdout
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    /// Write only the automaton with this name
    #[arg(long, value_name = "NAME")]
    automaton: Option<String>,
    /// Write automata over the alphabet that they share with this file's, so that another tool can compare the two
    #[arg(long, value_name = "FILE")]
    alphabet_with: Option<PathBuf>,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    functions: Functions,
    #[command(flatten)]
    bounds: Bounds,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// AutomataScript definitions
    Ats,
    /// One automaton without calls, as RABIT and GOAL read it
    Ba,
    /// Büchi automata without calls, in the Hanoi Omega-Automata format
    Hoa,
    /// Finite automata without calls, as the library Mata reads them
    Mata,
    /// One Graphviz graph for each automaton
    Dot,
    /// A rewrite system as WST text
    #[value(alias = "wst")]
    Trs,
    /// A system of unary symbols as WST strings
    Srs,
    /// A probabilistic rewrite system as WST text
    Ptrs,
    /// A constrained rewrite system as the tool Ctrl reads it
    Ctrs,
    /// A rewrite system as S-expressions
    Ari,
    /// A rewrite system as XML
    #[value(alias = "xml")]
    Xtc,
}

pub(crate) fn run(arguments: &Arguments) -> Status {
    let mut out = Stdout::default();
    convert(arguments, &mut out).map_or_else(|error| out.fail(&error), |()| Status::Done)
}

fn convert(arguments: &Arguments, out: &mut Stdout) -> Result<()> {
    let file = arguments.file.display();
    match (is_c_file(&arguments.file), arguments.to) {
        (true, Format::Ctrs | Format::Ari) if arguments.question.is_given() => {
            return Err(misuse("--goal, --strategy and --query do not apply to C"));
        }
        (true, Format::Ctrs | Format::Ari) => {}
        (true, _) => return Err(misuse(format!("{file} is a C file, which converts to ctrs or ari"))),
        _ if arguments.functions.is_given() => {
            return Err(misuse(
                "--function, --assume, --int-model, --ignore, -I, -D and --with apply only to C",
            ));
        }
        _ => {}
    }
    match arguments.to {
        Format::Ats => automata(arguments, ats::write_automaton, out),
        Format::Ba => automata(
            arguments,
            |automaton, _, out, context| ba::write_automaton(automaton, out, context),
            out,
        ),
        Format::Hoa => automata(arguments, hoa::write_automaton, out),
        Format::Mata => automata(
            arguments,
            |automaton, _, out, context| mata::write_automaton(automaton, out, context),
            out,
        ),
        Format::Dot => automata(arguments, dot::write_automaton, out),
        _ => problem(arguments, out),
    }
}

fn problem(arguments: &Arguments, out: &mut Stdout) -> Result<()> {
    let flags = [
        ("--automaton", arguments.automaton.is_some()),
        ("--alphabet-with", arguments.alphabet_with.is_some()),
    ];
    if let Some((flag, _)) = flags.iter().find(|flag| flag.1) {
        return Err(misuse(format!("{flag} goes with --to {AUTOMATA_FORMATS}")));
    }
    let (context, file) = (arguments.bounds.context(), arguments.file.display());
    if ["ba", "hoa", "mata"].iter().any(|ending| has_extension(&arguments.file, ending)) {
        return Err(misuse(format!("{file} holds automata, which convert to {AUTOMATA_FORMATS}")));
    }
    let subject = match is_c_file(&arguments.file) {
        true => {
            let source = arguments.functions.load(&arguments.file, &[], &mut Inputs::default())?;
            Subject::Constrained(arguments.functions.question().translate(&source, &context)?)
        }
        false => arguments.question.read(&arguments.file, &context)?,
    };
    match (subject, arguments.to) {
        (Subject::Constrained(problem), Format::Ctrs) => {
            constrained::write_problem(&problem, constrained::Format::Ctrs, out, &context)
        }
        (Subject::Constrained(problem), Format::Ari) => {
            constrained::write_problem(&problem, constrained::Format::Ari, out, &context)
        }
        (Subject::Rewriting(problem), format) => {
            let format = match format {
                Format::Trs => rewriting::Format::Trs,
                Format::Srs => rewriting::Format::Srs,
                Format::Ptrs => rewriting::Format::Ptrs,
                Format::Ari => rewriting::Format::Ari,
                Format::Xtc => rewriting::Format::Xtc,
                _ => return Err(misuse(format!("{file} {REWRITING_FORMATS}"))),
            };
            rewriting::write_problem(&problem, format, out, &context)
        }
        (Subject::Logic(_), _) => {
            Err(misuse(format!("{file} is a logic program, which has no other format")))
        }
        _ => Err(misuse(format!("{file} {CONSTRAINED_FORMATS}"))),
    }
}

const AUTOMATA_FORMATS: &str = "ats, ba, hoa, mata or dot";
const CONSTRAINED_FORMATS: &str = "is a constrained system, which converts to ctrs or ari";
const REWRITING_FORMATS: &str = "is a rewrite system, which converts to trs, srs, ptrs, ari or xtc";

type WriteAutomaton = fn(&Automaton, &str, &mut dyn Write, &Context) -> Result<()>;

fn automata(arguments: &Arguments, write: WriteAutomaton, out: &mut Stdout) -> Result<()> {
    let (context, file) = (arguments.bounds.context(), arguments.file.to_string_lossy());
    if rewriting::Format::of_path(&arguments.file).is_some() {
        return Err(misuse(format!("{file} {REWRITING_FORMATS}")));
    }
    if constrained::Format::of_path(&arguments.file).is_some() {
        return Err(misuse(format!("{file} {CONSTRAINED_FORMATS}")));
    }
    if arguments.question.is_given() {
        return Err(misuse("--goal, --strategy and --query do not apply to automata"));
    }
    let read = AutomataFile::read(&arguments.file, &context)?;
    let chosen = match (arguments.automaton.as_deref(), arguments.to) {
        (None, format) if format != Format::Ba => &read.automata[..],
        (wanted, _) => std::slice::from_ref(read.one(wanted, "--automaton")?),
    };
    let partners =
        arguments.alphabet_with.as_ref().map(|path| AutomataFile::read(path, &context)).transpose()?;
    chosen.iter().try_for_each(|(name, automaton)| {
        let mut automaton = automaton.clone();
        for (_, partner) in partners.iter().flat_map(|partners| &partners.automata) {
            [automaton, _] = unite_alphabets(&automaton, partner, &context)?;
        }
        write(&automaton, name, out, &context)
    })
}
