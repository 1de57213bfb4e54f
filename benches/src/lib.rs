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
struct Aligned<T = f64> {
    memory: Vec<T>,
    skip: usize,
}

impl<T: Copy + Default> Aligned<T> {
    fn new(values: &[T]) -> Self {
        let mut memory: Vec<T> = Vec::with_capacity(values.len() + 8);
        let skip = memory.as_ptr().addr().wrapping_neg() % 64 / size_of::<T>();
        memory.resize(skip, T::default());
        memory.extend_from_slice(values);
        Self { memory, skip }
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        Self::new(self)
    }
}

impl<T> std::ops::Deref for Aligned<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.memory[self.skip..]
    }
}

impl<T> std::ops::DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.memory[self.skip..]
    }
}
