//! The signals that would otherwise end the program before it has saved its results.

use std::sync::Arc;

use nestrel::{Error, ErrorKind, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::machine;

/// From now on, a signal that asks the program to stop only calls `react`, on another thread.
pub(crate) fn on_stop(react: impl Fn() + Send + 'static) -> Result<()> {
    // Under `nohup` a run must outlive its terminal.
    let hangup = (!machine::is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup)).map_err(cannot_handle)?;
    std::thread::spawn(move || signals.forever().for_each(|_| react()));
    Ok(())
}

pub(crate) fn interruption() -> Error {
    Error::new(ErrorKind::Cancelled, "the run was interrupted")
}

/// Makes a write past `ulimit -f` fail as one to a full disk does.
pub(crate) fn survive_size_limit() -> Result<()> {
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop).map_err(cannot_handle)
}

fn cannot_handle(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot handle signals: {cause}"))
}
