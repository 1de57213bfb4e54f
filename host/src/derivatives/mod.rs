//! Derivatives of sampled fields, by FFT, by stencils or in the weak form.
//!
//! [`derive()`] returns whole arrays, and a [`Derivation`] can write them as they come.
//! [`Sampler`] evaluates formulas of derivatives without storing them. A result that touches a
//! missing sample is missing.

mod correlation;
mod derivation;
mod operators;
mod pieces;
mod products;
mod sampler;
mod scheme;
mod windows;

pub use derivation::Derivation;
pub use pieces::Piece;
pub use sampler::Sampler;
pub use scheme::Scheme;

use crate::error::ensure;
use crate::json::{Map, Value, number, object};
use crate::kernel::grid::MAX_AXES;
use crate::kernel::program::Input;
use crate::objects::{Backend, DerivativeBatch, FieldBatch};
use crate::{Error, Result};
use operators::Method;

/// The derivatives with the given `names`, such as `u_t` or `v_xxy`, each of `field`'s shape.
///
/// In a field of several variables, `u_x` fills the place of `u` and is NaN in the others.
/// A weak derivative stands at the centre of its window, and is NaN where no window has room.
pub fn derive(
    field: &FieldBatch,
    names: &[impl AsRef<str>],
    scheme: Scheme,
) -> Result<DerivativeBatch> {
    Derivation::new(field, names, scheme)?.to_batch()
}

/// Each field's first derivative on every axis and second on every space axis, as far as the
/// axes have the points for them: `u_t`, `u_x` and `u_xx` in one dimension.
pub fn default_names(field: &FieldBatch) -> Result<Vec<String>> {
    let (grid, axes) = (field.grid()?, field.axis_names());
    let mut names = Vec::new();
    for variable in &field.var_names {
        for (name, axis) in axes.iter().zip(grid.axes()) {
            let orders = (1..=if *name == "t" { 1 } else { 2 })
                .filter(|&order| operators::fits(axis, order));
            names.extend(orders.map(|order| format!("{variable}_{}", name.repeat(order))));
        }
    }
    ensure!(
        !names.is_empty(),
        shape,
        "every axis is too short for a derivative; give at least 3 points"
    );
    Ok(names)
}

/// The input that a name such as `u_xx` stands for.
pub(crate) fn parse_name(field: &FieldBatch, name: &str) -> Result<Input> {
    let axes = field.axis_names();
    let parse = || {
        let (variable, letters) = name
            .rsplit_once('_')
            .filter(|(_, letters)| !letters.is_empty())?;
        let field = field.var_names.iter().position(|known| known == variable)?;
        let mut orders = [0_u8; MAX_AXES];
        for letter in letters.chars() {
            let order = &mut orders[axes.iter().position(|axis| axis.starts_with(letter))?];
            *order = order.saturating_add(1);
        }
        Some(Input::Jet {
            field: field.try_into().ok()?,
            orders,
        })
    };
    parse().ok_or_else(|| {
        Error::schema(format_args!(
            "{name:?} is not a derivative of these data; write a field ({}), an underscore, and axes ({})",
            field.var_names.join(", "),
            axes.join(", ")
        ))
    })
}

/// The method on each axis that is differentiated.
fn methods(sampler: &Sampler) -> impl Iterator<Item = (&'static str, bool, Method)> {
    let axes = sampler.settings.axes.iter().zip(sampler.grid().axes());
    (axes.zip(sampler.operators.methods()))
        .filter_map(|((&name, axis), method)| Some((name, axis.periodic, (*method)?)))
}

pub(crate) fn config(sampler: &Sampler) -> Map {
    let name = |is_spectral| {
        if is_spectral {
            "spectral"
        } else {
            "finite_difference"
        }
    };
    let backend = sampler.backend();
    let mut config = object! {
        "spatial_method": name(matches!(backend, Backend::Spectral | Backend::SpectralFd)),
        "temporal_method": name(backend == Backend::Spectral),
    };
    for (axis, _, method) in methods(sampler) {
        let key = if axis == "t" { "temporal" } else { axis };
        config.extend(
            method
                .accuracy()
                .map(|accuracy| (format!("{key}_edge_order"), accuracy.into())),
        );
    }
    config.extend(
        sampler
            .describe_windows()
            .map(|windows| ("windows".into(), Value::Object(windows))),
    );
    config
}

fn boundary_assumptions(sampler: &Sampler) -> String {
    let mut axes: Vec<_> = methods(sampler).collect();
    axes.sort_by_key(|&(name, ..)| name == "t");
    let describe = |(name, periodic, _)| match (name, periodic) {
        ("t", false) => "finite differences in time".into(),
        ("t", true) => "periodic in time".into(),
        (_, false) => format!("one-sided differences at the ends of {name}"),
        (_, true) => format!("periodic in {name}"),
    };
    axes.into_iter()
        .map(describe)
        .collect::<Vec<String>>()
        .join("; ")
}

fn diagnostics(sampler: &Sampler) -> Map {
    let mut axes: Vec<_> = sampler
        .settings
        .axes
        .iter()
        .zip(sampler.grid().axes())
        .collect();
    axes.sort_by_key(|(name, _)| **name == "t");
    let steps = axes
        .iter()
        .map(|(name, axis)| (format!("d{name}"), number(axis.step)));
    let points = axes.iter().map(|&(&name, axis)| {
        (
            format!("{}_points", if name == "t" { "time" } else { name }),
            axis.len.into(),
        )
    });
    steps.chain(points).collect()
}
