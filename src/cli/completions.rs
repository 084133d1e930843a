//! `nestrel completions`: the script with which a shell completes commands, flags and their values.

use clap::{Args, Command};
use clap_complete::Shell;

use crate::console::{Status, Stdout};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(arguments: &Arguments, mut program: Command) -> Status {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "nestrel", &mut script);
    Stdout::default().conclude(&String::from_utf8_lossy(&script))
}
