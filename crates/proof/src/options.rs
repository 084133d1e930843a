//! What a user can set for any prover.

use std::num::NonZeroUsize;

use nestrel_base::{Error, ErrorKind, Result};

/// The technique that makes the first goal of a problem. No other proof can start without it.
const ENTRY: &str = "entry";

/// How a prover searches. Its time is bounded by the [`Context`](nestrel_base::Context).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many threads search, up to 1,024. With one, the default, a problem always gets the same proof if
    /// time allows.
    pub jobs: NonZeroUsize,
    /// Techniques whose names start with one of these are not tried.
    pub without: Vec<String>,
    /// If not empty, only techniques whose names start with one of these are tried.
    pub only: Vec<String>,
    /// The answer is MAYBE once the searches have spent this much work, of which a unit takes about 100 ns. With one
    /// job, such a run does not depend on the machine or its load.
    pub work_limit: Option<u64>,
    /// The search keeps to steps that [CPF](crate::ProofFormat::Cpf) has, so it decides fewer problems. It is an error
    /// for any question but the termination of a rewrite system.
    pub certifiable: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: NonZeroUsize::MIN,
            without: Vec::new(),
            only: Vec::new(),
            work_limit: None,
            certifiable: false,
        }
    }
}

impl Options {
    /// Fails if a prefix fits no technique, since such a slip would silently change the search.
    pub(super) fn check_prefixes(&self, techniques: &[&str]) -> Result<()> {
        let is_unknown = |prefix: &&String| !techniques.iter().any(|name| name.starts_with(*prefix));
        let Some(prefix) = self.only.iter().chain(&self.without).find(is_unknown) else { return Ok(()) };
        let mut seen = foldhash::HashSet::default();
        // What follows a slash is listed only for the technique that the prefix has, as there are hundreds in all.
        let shown = techniques.iter().map(|name| match name.split_once('/') {
            Some((start, _)) if !prefix.starts_with(&name[..=start.len()]) => start,
            _ => name,
        });
        let names = Vec::from_iter(shown.filter(|name| seen.insert(*name)));
        let message = format!("no technique starts with {prefix:?}; there are {}", names.join(", "));
        Err(Error::new(ErrorKind::InvalidArgument, message))
    }

    pub(super) fn allows(&self, technique: &str) -> bool {
        let names = |prefixes: &[String]| prefixes.iter().any(|prefix| technique.starts_with(prefix));
        technique == ENTRY || ((self.only.is_empty() || names(&self.only)) && !names(&self.without))
    }
}
