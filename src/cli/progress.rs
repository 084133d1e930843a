//! A progress bar on the last line of stderr, if that is a terminal.

use std::io::{self, IsTerminal, Write};

const BAR_WIDTH: usize = 30;

pub(crate) fn show(finished: usize, total: usize, participle: &str) {
    let bar = "#".repeat(BAR_WIDTH * finished / total.max(1));
    replace_line(&format!("[{bar:BAR_WIDTH$}] {finished} of {total} {participle}"));
}

pub(crate) fn clear() {
    replace_line("");
}

fn replace_line(line: &str) {
    if io::stderr().is_terminal() {
        let _ = io::stderr().write_all(format!("\r\x1b[K{line}").as_bytes());
    }
}
