//! Truncated Fourier series on a periodic box, to and from grids of any size.
//!
//! A series with `modes` modes holds, along each axis, the real and imaginary
//! parts of modes `0..modes` in turn. Pairs along the last axis are stored as
//! complex numbers, so `∂x` there, and `∂xx` anywhere, is a multiplication.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::kernel::fft::RealFft;
use crate::{Result, isa};

/// The shape of a series.
#[derive(Debug, Clone, Copy)]
pub struct Series {
    pub rank: usize,
    pub modes: usize,
    pub length: f64,
}

impl Series {
    /// The number of complex coefficients.
    pub fn len(self) -> usize {
        (2 * self.modes).pow(self.rank as u32) / 2
    }

    /// The mode of coefficient `index` along each axis.
    pub fn mode(self, index: usize) -> impl Iterator<Item = usize> {
        let side = 2 * self.modes;
        (0..self.rank as u32)
            .rev()
            .map(move |faster| 2 * index / side.pow(faster) % side / 2)
    }

    /// What differentiating `order` times does to a mode.
    pub fn symbol(self, mode: usize, order: u8) -> Complex64 {
        let once = Complex64::new(0.0, TAU / self.length * mode as f64);
        (0..order).fold(Complex64::ONE, |product, _| product * once)
    }
}

/// Transforms for a grid of `points` an axis.
pub struct Fourier {
    points: usize,
    fft: RealFft<Vec<f64>>,
    scratch: Vec<f64>,
}

impl Fourier {
    pub fn new(points: usize) -> Result<Self> {
        Ok(Self {
            points,
            fft: RealFft::new(points, vec![0.0; RealFft::storage_len(points)])?,
            scratch: vec![0.0; RealFft::scratch_len(points)],
        })
    }

    /// A derivative of the series, at the first `keep` points of each axis.
    /// Modes that the grid cannot hold are folded in, so every sample is exact.
    pub fn sample(
        &mut self,
        series: Series,
        coefficients: &[Complex64],
        orders: &[u8],
        keep: usize,
    ) -> Result<Vec<f64>> {
        let (n, side) = (self.points, 2 * series.modes);
        let mut data: Vec<f64> = coefficients.iter().flat_map(|c| [c.re, c.im]).collect();
        for &order in &orders[..series.rank] {
            let lines = data.len() / side;
            let mut bins = vec![[0.0; 2]; lines * (n / 2 + 1)];
            for (line, bins) in transposed(data, side)
                .chunks_exact(side)
                .zip(bins.chunks_exact_mut(n / 2 + 1))
            {
                for (mode, &[re, im]) in line.as_chunks().0.iter().enumerate() {
                    let c = Complex64::new(re, im) * series.symbol(mode, order) * n as f64;
                    let bin = if mode < n { mode } else { mode % n };
                    let mirror = if bin == 0 { 0 } else { n - bin };
                    // Every mode but 0 stands for its conjugate too.
                    for (bin, im) in [(bin, c.im), (mirror, -c.im)].into_iter().take(mode + 1) {
                        if let Some(bin) = bins.get_mut(bin) {
                            *bin = [bin[0] + c.re, bin[1] + im];
                        }
                    }
                }
            }
            data = vec![0.0; lines * n];
            self.fft
                .inverse(isa(), &bins, &mut data, &mut self.scratch)?;
            data = cropped(data, n, keep);
        }
        Ok(data)
    }

    /// The series of samples on the whole grid.
    pub fn expand(&mut self, series: Series, mut data: Vec<f64>) -> Result<Vec<Complex64>> {
        let (n, scale) = (self.points, 1.0 / data.len() as f64);
        for _ in 0..series.rank {
            let mut bins = vec![[0.0; 2]; data.len() / n * (n / 2 + 1)];
            self.fft
                .forward(isa(), &transposed(data, n), &mut bins, &mut self.scratch)?;
            data = cropped(bins.into_flattened(), 2 * (n / 2 + 1), 2 * series.modes);
        }
        Ok(data
            .as_chunks()
            .0
            .iter()
            .map(|&[re, im]| Complex64::new(re, im) * scale)
            .collect())
    }
}

/// Makes the slowest axis, of length `len`, the fastest. One turn an axis restores the order.
fn transposed(data: Vec<f64>, len: usize) -> Vec<f64> {
    match data.len() / len {
        1 => data,
        lines => (0..lines)
            .flat_map(|line| data[line..].iter().step_by(lines))
            .copied()
            .collect(),
    }
}

/// Keeps the start of each row of length `len`.
fn cropped(mut data: Vec<f64>, len: usize, keep: usize) -> Vec<f64> {
    let rows = data.len() / len;
    for row in 1..rows {
        data.copy_within(row * len..row * len + keep, row * keep);
    }
    data.truncate(rows * keep);
    data
}
