//! A user's evaluator, applied to single trajectories.

use std::sync::Arc;

use crate::json::Map;
use crate::kernel::grid::Axis;
use crate::objects::{Dim, FieldBatch, FieldParts, ResidualBatch};
use crate::{Array, Result, Trajectory};

type Evaluate<'a> = dyn Fn(&FieldBatch) -> Result<ResidualBatch> + Send + Sync + 'a;

/// An evaluator, and what a field needs beside its samples.
#[derive(Clone)]
pub(super) struct Operator<'a> {
    evaluate: Arc<Evaluate<'a>>,
    dims: Vec<Dim>,
    metadata: Map,
}

impl<'a> Operator<'a> {
    pub fn new(
        field: &FieldBatch,
        evaluate: impl Fn(&FieldBatch) -> Result<ResidualBatch> + Send + Sync + 'a,
    ) -> Self {
        Self {
            evaluate: Arc::new(evaluate),
            dims: field.dims.clone(),
            metadata: field.metadata.clone(),
        }
    }

    /// Writes one plane an equation.
    pub fn evaluate(&self, trajectory: &Trajectory, out: &mut Vec<f64>) -> Result<()> {
        let field = self.field_of(trajectory)?;
        let batch = (self.evaluate)(&field)?;
        batch.validate_against(&field)?;
        out.clear();
        let equations = batch.residual.shape()[self.dims.len() - 1];
        for equation in 0..equations {
            out.extend(batch.residual.data()[equation..].iter().step_by(equations));
        }
        Ok(())
    }

    fn field_of(&self, trajectory: &Trajectory) -> Result<FieldBatch> {
        let grid_dims = self
            .dims
            .iter()
            .copied()
            .filter(|dim| dim.axis_name().is_some());
        let axes: Vec<(Dim, &Axis)> = grid_dims.zip(trajectory.grid.axes()).collect();
        let shape: Vec<usize> = (self.dims.contains(&Dim::Batch).then_some(1).into_iter())
            .chain(axes.iter().map(|(_, axis)| axis.len))
            .chain([trajectory.planes.len()])
            .collect();
        let coordinates = |axis: &Axis| (0..axis.len).map(|i| axis.coordinate(i)).collect();
        let mut parts = FieldParts::new(
            Array::from_planes(shape, &trajectory.planes)?,
            self.dims.clone(),
            axes.iter()
                .map(|&(dim, axis)| (dim, coordinates(axis)))
                .collect(),
            trajectory.fields.to_vec(),
        );
        parts.metadata = self.metadata.clone();
        for (dim, axis) in axes {
            if parts.is_periodic(dim) && !axis.periodic {
                parts.set_boundary(dim, "open_unknown");
            }
        }
        FieldBatch::new(parts)
    }
}
