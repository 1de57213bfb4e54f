//! Derivatives in the layout of their field, made one trajectory at a time.

use std::cell::RefCell;
use std::path::Path;

use rayon::prelude::*;

use super::{Sampler, Scheme, boundary_assumptions, config, diagnostics, parse_name, windows};
use crate::array::reserve;
use crate::error::ensure;
use crate::files::archive::{self, Data};
use crate::files::write_blocks;
use crate::kernel::NAN;
use crate::kernel::program::Input;
use crate::objects::{DerivativeBatch, DerivativeParts, FieldBatch};
use crate::{Array, Result};

/// The work of [`derive()`](super::derive), planned and not yet done.
#[derive(Debug)]
pub struct Derivation<'a> {
    field: &'a FieldBatch,
    sampler: Sampler,
    /// The point of the grid at the centre of each window, if there are windows.
    places: Option<Vec<usize>>,
    outline: DerivativeParts,
}

impl<'a> Derivation<'a> {
    /// Plans the derivatives with the given `names`. A repeated name counts once.
    pub fn new(field: &'a FieldBatch, names: &[impl AsRef<str>], scheme: Scheme) -> Result<Self> {
        let (mut derivatives, mut inputs) = (Vec::<(String, Array)>::new(), Vec::new());
        for name in names.iter().map(|name| name.as_ref().trim()) {
            if derivatives.iter().all(|(other, _)| other != name) {
                inputs.push(parse_name(field, name)?);
                derivatives.push((name.into(), Vec::new().into()));
            }
        }
        ensure!(
            !inputs.is_empty(),
            schema,
            "no derivative is named; ask for one, such as u_x"
        );
        let sampler = Sampler::new(field, &inputs, scheme)?.dense()?;
        Ok(Self {
            field,
            places: window_places(&sampler),
            outline: DerivativeParts {
                derivatives,
                backend: sampler.backend(),
                config: config(&sampler),
                boundary_assumptions: boundary_assumptions(&sampler),
                diagnostics: diagnostics(&sampler),
            },
            sampler,
        })
    }

    /// The result, with empty arrays.
    pub fn outline(&self) -> &DerivativeParts {
        &self.outline
    }

    /// Computes every array.
    pub fn to_batch(&self) -> Result<DerivativeBatch> {
        let mut parts = self.outline.clone();
        for ((_, array), &input) in parts.derivatives.iter_mut().zip(self.inputs()) {
            *array = Array::zeros(self.field.values.shape())?;
            let make = self.maker(input);
            let entries = array.data_mut().par_chunks_mut(self.entry_len());
            entries
                .enumerate()
                .try_for_each_init(Vec::new, |entry, (index, out)| {
                    make(index, entry).map(|()| out.copy_from_slice(entry))
                })?;
        }
        DerivativeBatch::new(parts)
    }

    /// Writes the [same archive](crate::files::ToNpz) as the batch would, with only a few
    /// trajectories in memory. `watch(i, values)` sees all values of derivative `i`, in order.
    pub fn write_npz(&self, path: &Path, watch: impl FnMut(usize, &[f64])) -> Result<()> {
        let watch = &RefCell::new(watch);
        let data = self.inputs().iter().enumerate().map(|(index, &input)| {
            Data::Stream(Box::new(move |sink| {
                let (count, make) = (self.field.batch_len(), self.maker(input));
                write_blocks(count, self.entry_len(), make, |entry| {
                    watch.borrow_mut()(index, entry);
                    sink(entry)
                })
            }))
        });
        archive::write_derivatives(path, &self.outline, self.field.values.shape(), data)
    }

    fn inputs(&self) -> &[Input] {
        &self.sampler.settings.inputs
    }

    /// The values in one trajectory of an array.
    fn entry_len(&self) -> usize {
        self.field.values.data().len() / self.field.batch_len()
    }

    /// What puts one derivative of a given trajectory in a buffer.
    fn maker(&self, input: Input) -> impl Fn(usize, &mut Vec<f64>) -> Result<()> + Sync {
        let sampler = self.sampler.only(input);
        move |index, entry: &mut Vec<f64>| {
            sampler.sample(&self.field.trajectory(index)?, 1, entry, |_, piece, out| {
                out.copy_from_slice(piece.input(0));
                Ok(())
            })?;
            if self.field.var_names.len() > 1 || self.places.is_some() {
                self.spread(entry, input.field().unwrap_or(0))?;
            }
            Ok(())
        }
    }

    /// Moves a plane's values to their places in the field's layout, with NaN between them.
    fn spread(&self, entry: &mut Vec<f64>, field: usize) -> Result<()> {
        let (mut plane, fields) = (Vec::new(), self.field.var_names.len());
        reserve(&mut plane, entry.len())?;
        plane.append(entry);
        reserve(entry, self.entry_len())?;
        entry.resize(self.entry_len(), NAN);
        for (i, value) in plane.into_iter().enumerate() {
            let point = self.places.as_ref().map_or(i, |places| places[i]);
            entry[point * fields + field] = value;
        }
        Ok(())
    }
}

fn window_places(sampler: &Sampler) -> Option<Vec<usize>> {
    let mut places = vec![0];
    for (windows, axis) in sampler.layout()?.axes().iter().zip(sampler.grid().axes()) {
        let centres = windows::centres(windows, axis);
        let row = |&place: &usize| centres.iter().map(move |centre| place * axis.len + centre);
        places = places.iter().flat_map(row).collect();
    }
    Some(places)
}
