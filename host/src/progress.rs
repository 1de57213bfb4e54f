//! Progress of long work, for whoever wants to show it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// Hears about one [`Task`] at a time.
pub trait Observer: Send + Sync {
    /// A task of `total` steps has begun.
    fn start(&self, label: &str, total: usize);
    /// It has done `steps` more. Any thread may call this.
    fn advance(&self, steps: usize);
    /// It has ended, well or not.
    fn finish(&self);
}

static OBSERVER: OnceLock<Box<dyn Observer>> = OnceLock::new();
static BUSY: AtomicBool = AtomicBool::new(false);

/// Sets the observer of this process. Only the first call counts.
pub fn observe(observer: impl Observer + 'static) {
    OBSERVER.get_or_init(|| Box::new(observer));
}

/// Long work, which ends when this is dropped. A task begun during another is silent.
pub struct Task(Option<&'static dyn Observer>);

impl Task {
    /// Begins a task of `total` steps.
    pub fn new(label: &str, total: usize) -> Self {
        let observer = OBSERVER
            .get()
            .filter(|_| !BUSY.swap(true, Ordering::Acquire));
        Self(
            observer
                .map(Box::as_ref)
                .inspect(|observer| observer.start(label, total)),
        )
    }

    /// Reports `steps` more as done.
    pub fn advance(&self, steps: usize) {
        if let Some(observer) = self.0 {
            observer.advance(steps);
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if let Some(observer) = self.0 {
            observer.finish();
            BUSY.store(false, Ordering::Release);
        }
    }
}
