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
