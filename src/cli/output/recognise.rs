//! Telling by its name and contents what an existing file is.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::Deserialize;

use super::identity::resolve;
use crate::inputs::has_extension;
use crate::problem::is_problem_file;

const SOURCE_EXTENSIONS: [&str; 6] = ["c", "h", "ats", "ba", "hoa", "mata"];
/// Enough for the verdict of a proof, and for the title of a page.
const HEAD_BYTES: u64 = 1024;

/// The field in which each of our JSON formats names itself.
#[derive(Deserialize)]
struct Named {
    format: String,
}

/// Whether the file, or a link to it, is named like an input, and it holds something that Nestrel did not write.
pub(super) fn is_source(path: &Path) -> bool {
    let is_named_so = |path: &Path| {
        is_problem_file(path) || SOURCE_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
    };
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
        && (is_named_so(path) || is_named_so(&resolve(path)))
        && !is_ours(path)
}

/// Whether it is a certificate, a proof or a JSON or HTML report of Nestrel.
pub(super) fn is_ours(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(holds_our_output).unwrap_or(false)
}

fn holds_our_output(mut file: File) -> io::Result<bool> {
    let mut head = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);
    let text = String::from_utf8_lossy(head);
    if text.trim_start().starts_with('{') {
        // A certificate still checks after a tool has reordered its fields, so the name may come anywhere.
        let Named { format } = serde_json::from_reader(BufReader::new(head.chain(file)))?;
        return Ok(format.starts_with("nestrel-"));
    }
    let is_page = text.starts_with("<!DOCTYPE html>") && text.contains(" - Nestrel</title>");
    let is_proof = matches!(
        text.split_once("\n\n"),
        Some(("YES" | "NO" | "MAYBE", rest)) if rest.starts_with("Finding: ") || rest.contains(" goal")
    );
    // With its verdict before it, CPF has two lines before the comment that names us.
    let is_cpf = text.lines().take(3).any(|line| line == "<!-- A proof by Nestrel -->");
    Ok(is_page || is_proof || is_cpf)
}
