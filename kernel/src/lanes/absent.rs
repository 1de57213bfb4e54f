//! A vector unit that the target lacks. The type has no values, so its path compiles to nothing.

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {}

impl Unit {
    pub const NAME: &str = "scalar";
    pub const WIDTH: usize = 1;

    pub fn detect() -> Option<Self> {
        None
    }

    pub fn run<R>(self, _body: impl FnOnce(f64) -> R) -> R {
        match self {}
    }
}
