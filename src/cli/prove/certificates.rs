//! The folder that gets a certificate for each problem.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use nestrel::Result;

use crate::inputs::Input;
use crate::output;
use crate::problem::misuse;

/// The file of each row.
pub(super) struct Certificates(Vec<PathBuf>);

impl Certificates {
    /// Fails now if the folder cannot be written, or one certificate would replace another.
    pub(super) fn new(folder: &Path, problems: &[Input]) -> Result<Self> {
        let files: Vec<_> = problems.iter().map(|problem| file_of(&problem.path, folder)).collect();
        let mut owners = HashMap::new();
        for (file, problem) in files.iter().zip(problems).filter(|(_, problem)| problem.fault.is_none()) {
            if let Some(other) = owners.insert(file, &problem.path) {
                let [other, own, file] = [other, &problem.path, file].map(|path| path.display());
                return Err(misuse(format!(
                    "{other} and {own} would share the certificate {file}; give their absolute paths"
                )));
            }
        }
        output::make_folder(folder)?;
        output::probe(&folder.join("PROBLEM.json"))?;
        Ok(Self(files))
    }

    pub(super) fn save(&self, row: usize, certificate: &str) -> Result<&Path> {
        let file = &self.0[row];
        file.parent().map(output::make_folder).transpose()?;
        output::save(file, certificate).map(|()| file.as_path())
    }
}

/// Without its root and its `..`, no path leads out of the folder.
fn file_of(problem: &Path, folder: &Path) -> PathBuf {
    let names = problem.components().filter(|part| matches!(part, Component::Normal(_)));
    folder.join(names.collect::<PathBuf>()).with_added_extension("json")
}
