//! The Rust side of every benchmark, for `compare` and for criterion.

#![cfg(feature = "jobs")]

mod decode;
mod json;
mod numerics;
mod residual;
mod sweep;

use std::collections::BTreeMap;
use std::str::FromStr;

/// The work to time. It leaves its answer in the vector, which it gets back on each call.
pub type Job = Box<dyn FnMut(&mut Vec<f64>)>;

/// Sets up the job called `name`. The setup is not timed.
pub fn job(name: &str, input: Vec<f64>, options: &Options) -> Job {
    let setup = match name {
        "burgers" => residual::burgers,
        "json-read" => json::read,
        "json-write" => json::write,
        "decode" => decode::batch,
        "decode-single" => decode::single,
        "norm" => numerics::norm,
        "realfft" => numerics::realfft,
        "spectral" => numerics::spectral,
        "stencil" => numerics::stencil,
        "sweep" => sweep::sweep,
        _ => panic!("no job is called {name}"),
    };
    setup(input, options)
}

/// A job's settings.
pub struct Options(BTreeMap<String, String>);

impl Options {
    /// Reads words of the form `name=value`.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let pairs = words
            .into_iter()
            .map(|word| word.split_once('=').expect("name=value"));
        Self(
            pairs
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        )
    }

    /// The setting called `name`.
    pub fn get<T: FromStr>(&self, name: &str) -> T {
        let value = self.0.get(name).and_then(|value| value.parse().ok());
        value.unwrap_or_else(|| panic!("the option {name} is missing or malformed"))
    }
}

/// Values that start on a cache line, as the peers' do. Left to chance, that moves a time by half.
struct Aligned(Vec<f64>, usize);

impl Aligned {
    fn new(values: &[f64]) -> Self {
        let mut all: Vec<f64> = Vec::with_capacity(values.len() + 8);
        let skip = all.as_ptr().align_offset(64);
        all.resize(skip, 0.0);
        all.extend_from_slice(values);
        Self(all, skip)
    }
}

impl std::ops::Deref for Aligned {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.0[self.1..]
    }
}

impl std::ops::DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0[self.1..]
    }
}
