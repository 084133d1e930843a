//! The files that the program writes. A reader finds the old file or the whole new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use nestrel::{Error, ErrorKind, Result};
use tempfile::NamedTempFile;

use crate::problem::misuse;

/// These name a stream that is open already, so a file behind them must not be replaced.
const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A report that is saved after a long run.
pub(crate) struct Destination<Format> {
    pub(crate) path: PathBuf,
    pub(crate) format: Format,
}

impl<Format: Copy> Destination<Format> {
    /// The extension picks the format. It fails now, and not after the run, if a file cannot be written.
    pub(crate) fn of_each(paths: &[PathBuf], formats: &[(&str, Format)]) -> Result<Vec<Self>> {
        let of_path = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            let Some(&(_, format)) = formats.iter().find(|(own, _)| extension.eq_ignore_ascii_case(own))
            else {
                let mut endings: Vec<_> = formats.iter().map(|(own, _)| format!(".{own}")).collect();
                let (last, others) = (endings.pop().unwrap_or_default(), endings.join(", "));
                return Err(misuse(format!("the report {} must end in {others} or {last}", path.display())));
            };
            probe(path).map(|()| Self { path: path.clone(), format })
        };
        paths.iter().map(of_path).collect()
    }
}

/// Fails if [`save`] could not begin. It leaves nothing behind.
pub(crate) fn probe(path: &Path) -> Result<()> {
    match is_stream(path) {
        true => Ok(()),
        false => draft(&target(path)).map(drop).map_err(|cause| cannot_write(path, cause)),
    }
}

pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    let saved = match is_stream(path) {
        true => File::options().append(true).open(path).and_then(|mut own| own.write_all(text.as_bytes())),
        false => replace(&target(path), text),
    };
    saved.map_err(|cause| cannot_write(path, cause))
}

pub(crate) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| cannot_write(path, cause))
}

pub(crate) fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()))
}

/// A pipe or a device has no old contents to keep.
fn is_stream(path: &Path) -> bool {
    OPEN_STREAMS.iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|own| !own.is_file() && !own.is_dir())
}

/// A link stays a link, even if its target does not exist yet.
fn target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS + 1).last().unwrap_or_default()
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = draft(path)?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}

/// An empty file beside the destination, with the permissions that writing to that would give.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    // Renaming alone would also replace a file that is write-protected.
    let permissions = match File::options().write(true).open(path) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let folder = path.parent().unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    permissions.map(|permissions| draft.as_file().set_permissions(permissions)).transpose()?;
    Ok(draft)
}
