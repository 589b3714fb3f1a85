//! The points at which a test can stop a write.

use std::io;

#[cfg(test)]
type Hook = Box<dyn FnMut() -> io::Result<()>>;

#[cfg(test)]
thread_local! {
    /// Runs before each step of this thread. Its error takes the place of the step.
    pub(crate) static HOOK: std::cell::RefCell<Hook> = std::cell::RefCell::new(Box::new(|| Ok(())));
}

/// Makes one change to the file system.
pub(crate) fn step<T>(action: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    HOOK.with_borrow_mut(|hook| hook())?;
    action()
}
