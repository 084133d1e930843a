//! The bounds under which operations run.

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::memory::{self, Account};
use crate::stop::Stop;
use crate::stragglers::Stragglers;
use crate::workspace::{self, Pool, Purpose, Workspace};
use crate::{Call, CancelToken, Limits, Phase, PhaseEvent, Result};

type Observer = Arc<dyn Fn(Phase, PhaseEvent) + Send + Sync>;

/// The bounds under which operations run: a cancellation token, a deadline and [`Limits`].
///
/// Reuse one context for many calls, since it keeps their scratch memory warm. Threads may share it.
/// A clone has the same token and scratch memory, and its own deadline, limits and observer.
#[derive(Clone, Default)]
pub struct Context {
    stop: Stop,
    limits: Limits,
    pub(crate) observer: Option<Observer>,
    /// They are waited for before the solvers, which they may still use, are ended.
    stragglers: Arc<Stragglers>,
    account: Arc<Account>,
    pool: Arc<Pool>,
    z3_helper: Option<Arc<Path>>,
    solvers: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

impl Context {
    /// A context with the default limits, no deadline and a fresh token.
    pub fn new() -> Self {
        Self::default()
    }

    /// The token that cancels calls made with this context.
    pub fn token(&self) -> &CancelToken {
        &self.stop.token
    }

    /// Replaces the token, so that one token can cancel several contexts.
    pub fn set_token(&mut self, token: CancelToken) {
        self.stop.token = token;
    }

    /// Sets the moment after which calls fail with [`ErrorKind::Timeout`](crate::ErrorKind::Timeout).
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.stop.deadline = deadline;
    }

    #[doc(hidden)]
    pub fn deadline(&self) -> Option<Instant> {
        self.stop.deadline
    }

    /// Sets the deadline to `timeout` from now. One beyond the clock's range means no deadline.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.set_deadline(Instant::now().checked_add(timeout));
    }

    /// The limits in force.
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The limits, for changing them.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.limits
    }

    /// Calls `observer` on the working thread whenever a hot phase is entered or left. Phases nest.
    pub fn set_observer(&mut self, observer: impl Fn(Phase, PhaseEvent) + Send + Sync + 'static) {
        self.observer = Some(Arc::new(observer));
    }

    /// Removes the observer.
    pub fn clear_observer(&mut self) {
        self.observer = None;
    }

    /// Names the program in which the provers run Z3: `nestrel-z3` or `nestrel`, of this version. `None`, the default,
    /// leaves that to the variable `NESTREL_Z3_HELPER`, and then to a search.
    pub fn set_z3_helper(&mut self, program: Option<&Path>) {
        self.z3_helper = program.map(Arc::from);
    }

    #[doc(hidden)]
    pub fn z3_helper(&self) -> Option<&Path> {
        self.z3_helper.as_deref()
    }

    /// Where the provers keep the helpers of this context and its clones.
    #[doc(hidden)]
    pub fn solvers(&self) -> &OnceLock<Box<dyn Any + Send + Sync>> {
        &self.solvers
    }

    /// Fails if the token is cancelled or the deadline has passed. Slow callbacks should poll this.
    pub fn check(&self) -> Result<()> {
        self.stop.check()?;
        memory::check()
    }

    /// The same, whatever memory the call in progress holds.
    #[doc(hidden)]
    pub fn check_time(&self) -> Result<()> {
        self.stop.check()
    }

    /// Runs `work` under the memory limit, which [`check`](Self::check) then enforces as well.
    #[doc(hidden)]
    pub fn metered<T>(&self, work: impl FnOnce() -> T) -> T {
        memory::metered(&self.account, self.limits.memory_bytes, work)
    }

    /// Takes over a thread that its call does not wait for. The last clone of this context does, when it is dropped.
    #[doc(hidden)]
    pub fn adopt(&self, thread: JoinHandle<()>) {
        self.stragglers.add(thread);
    }

    /// Whether such a thread is still running.
    #[doc(hidden)]
    pub fn has_stragglers(&self) -> bool {
        self.stragglers.are_running()
    }

    /// A clone for such a thread, which must not wait for itself. `dismissal` stops it even if the token is reset.
    #[doc(hidden)]
    pub fn for_straggler(&self, dismissal: &CancelToken) -> Self {
        let stop = Stop { dismissal: Some(dismissal.clone()), ..self.stop.clone() };
        Self { stop, stragglers: Arc::default(), ..self.clone() }
    }

    /// For a program that is about to end, and so need not wait for memory to be freed.
    #[doc(hidden)]
    pub fn detach_stragglers(&self) {
        self.stragglers.detach();
    }

    /// Runs one public operation under this context.
    #[doc(hidden)]
    pub fn call<T>(&self, operation: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        self.check()?;
        workspace::watching(&self.stop, || operation(&Call::new(self)))
    }

    #[doc(hidden)]
    pub fn workspace(&self, purpose: Purpose) -> Result<Workspace> {
        self.pool.take(purpose, self.limits.workspace_bytes)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("stop", &self.stop)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
