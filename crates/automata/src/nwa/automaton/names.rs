//! The optional names of states.

use std::sync::Arc;

use nestrel_base::{Call, Error, ErrorKind, Result, owned};

use crate::nwa::State;

/// The names of some states, in one text that derived automata share.
#[derive(Clone, Default)]
pub(crate) struct Names {
    text: Arc<String>,
    /// Each state's range in `text`. States beyond the end have no name.
    ranges: Vec<(u32, u32)>,
}

const UNNAMED: (u32, u32) = (1, 0);

impl Names {
    pub(super) fn get(&self, state: State) -> Option<&str> {
        let &(start, end) = self.ranges.get(state.index())?;
        self.text.get(start as usize..end as usize)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Names a state that is newer than all named ones.
    pub(crate) fn append(&mut self, state: State, name: &str) -> Result<()> {
        let text = Arc::make_mut(&mut self.text);
        let too_long =
            |_| Error::new(ErrorKind::InputLimit, "the names of an automaton's states exceed 4 GiB");
        let range = (text.len() as u32, u32::try_from(text.len() + name.len()).map_err(too_long)?);
        let added = state.index() + 1 - self.ranges.len();
        owned::reserve(&mut self.ranges, added)?;
        text.try_reserve(name.len()).map_err(|_| owned::refused())?;
        text.push_str(name);
        self.ranges.resize(state.index(), UNNAMED);
        self.ranges.push(range);
        Ok(())
    }

    /// The names for an automaton whose states stand for `origins`.
    pub(crate) fn select(&self, origins: &[State], call: &Call) -> Result<Self> {
        if self.is_empty() {
            return Ok(Self::default());
        }
        let mut ranges = owned::with_capacity(origins.len())?;
        for origin in origins {
            call.tick(1)?;
            ranges.push(self.ranges.get(origin.index()).copied().unwrap_or(UNNAMED));
        }
        Ok(Self { text: self.text.clone(), ranges })
    }
}
