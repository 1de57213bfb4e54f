//! Window averages.

use liegauge::kernel::weak::{self, Layout};
use liegauge_reference::weak::{Windows, average};

use super::input::{GRID, Sampled, kernel_axis, require, sizes};
use super::{Operation, Reply, dirty};
use crate::Fields;
use crate::budget::{ROUNDING, if_tame, top};

fn windows(input: &Fields) -> Reply<(Sampled<'_>, Vec<Windows>)> {
    let data = Sampled::of(input)?;
    require(data.fields().len() == 1, "fields")?;
    let list = |key| require(input.ints(key).len() == data.axes.len(), key).and(sizes(input, key));
    let (half_widths, strides, margins) =
        (list("half_widths")?, list("strides")?, list("margins")?);
    let windows = (0..data.axes.len()).map(|axis| Windows {
        half_width: half_widths[axis],
        stride: strides[axis],
        margin: margins[axis],
    });
    Ok((data, windows.collect()))
}

pub static WEAK: Operation = operation! {
    "weak",
    inputs: &["half_widths:I strides:I margins:I", GRID],
    outputs: &["out:F"],
    steps: &["weights:F"],
    ours: |isa, input| {
        let (data, windows) = windows(input)?;
        let on_axis = |(axis, w): (_, Windows)| weak::Windows::new(&kernel_axis(axis), w.half_width, w.stride, w.margin);
        let layout = Layout::new(&data.axes.iter().zip(windows).map(on_axis).collect::<Result<Vec<_>, _>>()?)?;
        let mut out = dirty(layout.count());
        layout.average(isa, data.samples, &mut out, &mut dirty(layout.scratch_len()))?;
        Ok(values![out])
    },
    reference: Some(|input| {
        let (data, windows) = windows(input)?;
        Ok(values![average(&data.axes, &windows, data.samples)?])
    }),
    intermediate: |input| Ok(values![windows(input)?.1[0].weights()]),
    budget: |input, _, _| if_tame(input, ROUNDING * top(input.floats("fields"))),
};
