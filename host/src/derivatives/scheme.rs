//! The choice of a backend.

use crate::Result;
use crate::error::ensure;
use crate::kernel::grid::Grid;
use crate::kernel::program::Input;
use crate::objects::Backend;

/// How to differentiate. What is `None` is chosen from the data.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Scheme {
    /// By default `spectral_fd` if every differentiated space axis is periodic and no sample
    /// is missing, and `finite` otherwise.
    pub backend: Option<Backend>,
    /// The stencils' order of accuracy: 2, 4, 6 or 8. By default 2, or for `weak` the highest
    /// that each axis has room for.
    pub accuracy: Option<usize>,
}

impl Scheme {
    /// The weak form, as discovery and verification use it.
    pub const WEAK: Self = Self::of(Backend::Weak);

    /// `backend` with its default accuracy.
    pub const fn of(backend: Backend) -> Self {
        Self {
            backend: Some(backend),
            accuracy: None,
        }
    }

    pub(super) fn backend_for(
        self,
        grid: &Grid,
        names: &[&str],
        inputs: &[Input],
        has_gaps: bool,
    ) -> Result<Backend> {
        if let Some(accuracy) = self.accuracy {
            ensure!(
                matches!(accuracy, 2 | 4 | 6 | 8),
                scope,
                "accuracy: found {accuracy}; give 2, 4, 6 or 8"
            );
        }
        let axes = || names.iter().copied().zip(grid.axes()).enumerate();
        let differentiates = |axis: usize| inputs.iter().any(|input| input.orders()[axis] > 0);
        let (mut periodic, mut bounded) = (Vec::new(), Vec::new());
        for (index, (name, axis)) in axes() {
            // With only derivatives in time, the space axes still tell which backend the data suit.
            let is_used = differentiates(index)
                || axes().all(|(other, (name, _))| name == "t" || !differentiates(other));
            if is_used && name != "t" {
                if axis.periodic {
                    &mut periodic
                } else {
                    &mut bounded
                }
                .push(name);
            }
        }
        let refused = match self.backend {
            // One missing sample would take its whole line out of an FFT.
            None if has_gaps || periodic.is_empty() || !bounded.is_empty() => {
                return Ok(Backend::Finite);
            }
            Some(Backend::SpectralFd) if periodic.is_empty() => bounded.first(),
            Some(Backend::Spectral)
                if axes().any(|(_, (name, axis))| name == "t" && !axis.periodic) =>
            {
                Some(&"t")
            }
            Some(Backend::Spectral) => bounded.first(),
            _ => None,
        };
        let backend = self.backend.unwrap_or(Backend::SpectralFd);
        match refused {
            None => Ok(backend),
            Some(axis) => Err(crate::Error::scope(format_args!(
                "the {backend} backend needs {axis} to be periodic; \
                 declare it with --periodic {axis} if it is, or use --backend finite"
            ))),
        }
    }
}
