//! `nestrel completions`: the script with which a shell completes commands, flags and their values.

use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;

use crate::console::{Status, Stdout};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(arguments: &Arguments, program: Command) -> Status {
    let mut program = program.mut_subcommands(|command| command.mut_args(hint_at_files));
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "nestrel", &mut script);
    Stdout::default().conclude(&String::from_utf8_lossy(&script))
}

/// For any other path, Bash would end a folder's name with a space, and split names that have one.
fn hint_at_files(argument: Arg) -> Arg {
    match argument.get_value_hint() {
        ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
        _ => argument,
    }
}
