//! The jet space of an equation: axes, fields and derivatives as independent coordinates.

use liegauge_kernel::grid::MAX_AXES;
use liegauge_kernel::program::{Input, Program};

use crate::equation::{Equation, input_order};

/// How often something is differentiated along each axis.
pub(super) type Orders = [u8; MAX_AXES];

/// Every coordinate up to the order of an equation. A point has one value for each, in this order.
pub(super) struct JetSpace {
    pub coordinates: Vec<Input>,
}

impl JetSpace {
    pub fn of(equation: &Equation) -> Self {
        let variables = equation.variables();
        let axis_count = variables.axes().len();
        let order = equation
            .inputs()
            .into_iter()
            .map(input_order)
            .max()
            .unwrap_or(0);
        let corner = std::array::from_fn(|axis| if axis < axis_count { order as u8 } else { 0 });
        let jets = (0..variables.fields().len() as u8)
            .flat_map(|field| orders_within(corner).map(move |orders| Input::Jet { field, orders }))
            .filter(|&jet| input_order(jet) <= order);
        Self {
            coordinates: (0..axis_count as u8).map(Input::Axis).chain(jets).collect(),
        }
    }

    pub fn index(&self, coordinate: Input) -> usize {
        self.coordinates
            .partition_point(|&other| other < coordinate)
    }

    /// The value of `program` at `point`, and its derivative by each coordinate that it reads.
    pub fn gradient(&self, program: Program, point: &[f64]) -> (f64, Vec<(usize, f64)>) {
        let indices: Vec<usize> = program
            .inputs()
            .iter()
            .map(|&input| self.index(input))
            .collect();
        let inputs: Vec<f64> = indices.iter().map(|&index| point[index]).collect();
        let mut partials = vec![0.0; inputs.len()];
        let mut scratch = vec![0.0; program.gradient_scratch_len()];
        let value = program.gradient(&inputs, &mut partials, &mut scratch);
        (
            value.expect("the buffers fit the program"),
            indices.into_iter().zip(partials).collect(),
        )
    }
}

/// All orders that are at most `corner` along every axis, sorted.
pub(super) fn orders_within(corner: Orders) -> impl Iterator<Item = Orders> {
    std::iter::successors(Some([0; MAX_AXES]), move |previous| {
        let mut next = *previous;
        let axis = (0..MAX_AXES).rfind(|&axis| next[axis] < corner[axis])?;
        next[axis] += 1;
        next[axis + 1..].fill(0);
        Some(next)
    })
}
