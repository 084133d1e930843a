//! The `nestrel` program, run as a user runs it.

#![cfg(feature = "cli")]

mod ats;
mod convert;
mod input;

use std::process::{Command, Stdio};

use tempfile::TempDir;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scripts/refinement.ats");

/// A working directory with some files in it.
struct Folder(TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        Self(folder)
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_into(Stdio::piped(), arguments)
    }

    fn run_into(&self, stdout: impl Into<Stdio>, arguments: &[&str]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nestrel"));
        let output = command.args(arguments).current_dir(&self.0).stdout(stdout).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code().expect("no signal"), stdout, stderr }
    }
}

impl Outcome {
    fn parts(&self) -> (i32, &str, &str) {
        (self.code, &self.stdout, &self.stderr)
    }
}

#[test]
fn bad_usage_exits_with_2_and_names_the_fault() {
    for (arguments, fault) in [
        (&[][..], "Usage"),
        (&["ats"], "<FILE>"),
        (&["ats", "absent.ats"], "cannot read absent.ats"),
        (&["ats", EXAMPLE, "--timeout=-1"], "a number of seconds"),
        (&["ats", EXAMPLE, "--timeout", "NaN"], "a number of seconds"),
        (&["convert", EXAMPLE, "--to", "png"], "png"),
        (&["convert", "absent.ats", "--to", "dot"], "cannot read absent.ats"),
    ] {
        let outcome = Folder::with(&[]).run(arguments);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""));
        assert!(outcome.stderr.contains(fault), "{}", outcome.stderr);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::with(&[("endless.ats", "while (true) { print(1); }")]);
    assert_eq!(folder.run_into(writer, &["ats", "endless.ats", EXAMPLE]).parts(), (2, "", ""));
}
