//! The number types that binary files hold, and their conversion to `f64`.

use std::io::{self, Read};
use std::ops::Range;

use rayon::prelude::*;

/// Numbers converted at a time, which stay in cache.
const BLOCK: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// One stored real number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Element {
    kind: Kind,
    size: usize,
    big_endian: bool,
}

impl Element {
    /// `None` for a size that no `f64` conversion is defined for, such as a long double.
    pub fn new(kind: Kind, size: usize, big_endian: bool) -> Option<Self> {
        let known = matches!(size, 2 | 4 | 8) || (size == 1 && kind != Kind::Float);
        known.then_some(Self {
            kind,
            size,
            big_endian,
        })
    }

    pub fn size(self) -> usize {
        self.size
    }

    /// Fills `out` with the numbers in `bytes`.
    pub fn convert(self, bytes: &[u8], out: &mut [f64]) {
        macro_rules! convert {
            ($type:ty, $widen:expr) => {{
                let pairs = out.iter_mut().zip(bytes.as_chunks().0);
                if self.big_endian {
                    pairs.for_each(|(out, &word)| *out = $widen(<$type>::from_be_bytes(word)));
                } else {
                    pairs.for_each(|(out, &word)| *out = $widen(<$type>::from_le_bytes(word)));
                }
            }};
        }
        match (self.kind, self.size) {
            (Kind::Signed, 1) => convert!(i8, f64::from),
            (Kind::Signed, 2) => convert!(i16, f64::from),
            (Kind::Signed, 4) => convert!(i32, f64::from),
            (Kind::Signed, _) => convert!(i64, |value| value as f64),
            (Kind::Unsigned, 1) => convert!(u8, f64::from),
            (Kind::Unsigned, 2) => convert!(u16, f64::from),
            (Kind::Unsigned, 4) => convert!(u32, f64::from),
            (Kind::Unsigned, _) => convert!(u64, |value| value as f64),
            (Kind::Float, 2) => convert!(u16, half),
            (Kind::Float, 4) => convert!(f32, f64::from),
            (Kind::Float, _) => convert!(f64, f64::from),
        }
    }

    /// Reads the numbers at positions `keep` of a stream.
    pub fn read(self, input: &mut (impl Read + Send), keep: Range<usize>) -> io::Result<Vec<f64>> {
        let mut values = zeros(keep.len())?;
        skip(input, keep.start as u64 * self.size as u64)?;
        let mut status = Ok(());
        let blocks = values.chunks_mut(BLOCK).map_while(|out| {
            let mut bytes = vec![0; out.len() * self.size];
            status = input.read_exact(&mut bytes);
            status.is_ok().then_some((bytes, out))
        });
        let convert = |(bytes, out): (Vec<u8>, &mut [f64])| self.convert(&bytes, out);
        if keep.len() <= BLOCK {
            blocks.for_each(convert);
        } else {
            // Threads take turns to read. Most of the time goes on touching fresh pages of `values`.
            blocks.par_bridge().for_each(convert);
        }
        status.map(|()| values)
    }
}

/// The value of an IEEE binary16 number.
fn half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let magnitude = match i32::from(bits >> 10 & 0x1f) {
        0 => libm::scalbn(fraction, -24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => return f64::NAN,
        exponent => libm::scalbn(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 {
        -magnitude
    } else {
        magnitude
    }
}

/// An empty vector with room for `count` items, or an error where `Vec` would abort.
pub(crate) fn reserve<T>(count: usize) -> io::Result<Vec<T>> {
    let mut items = Vec::new();
    items
        .try_reserve_exact(count)
        .map_err(|_| out_of_memory::<T>(count))?;
    Ok(items)
}

/// `count` zeros, whose pages are not touched yet, or an error where `Vec` would abort.
pub(super) fn zeros(count: usize) -> io::Result<Vec<f64>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| out_of_memory::<f64>(count))
}

fn out_of_memory<T>(count: usize) -> io::Error {
    let mebibytes = count.saturating_mul(size_of::<T>()) >> 20;
    io::Error::new(
        io::ErrorKind::OutOfMemory,
        format!("not enough memory for {mebibytes} MiB"),
    )
}

/// Passes over `count` bytes of a stream that cannot seek.
pub(super) fn skip(input: &mut impl Read, count: u64) -> io::Result<()> {
    if io::copy(&mut input.take(count), &mut io::sink())? < count {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(())
}

/// Fails unless the stream has ended. Reaching the end is what makes an archive check its sum.
pub(super) fn expect_end(input: &mut impl Read) -> io::Result<()> {
    match input.read(&mut [0])? {
        0 => Ok(()),
        _ => Err(invalid("it holds more data than its header declares")),
    }
}

pub(super) fn invalid(message: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.to_string())
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_precision_covers_every_class() {
        let cases = [
            (0x3c00, 1.0),
            (0xc000, -2.0),
            (0x7bff, 65504.0),
            (0x0001, 1.0 / 16_777_216.0),
            (0xfc00, f64::NEG_INFINITY),
        ];
        for (bits, value) in cases {
            assert_eq!(super::half(bits), value);
        }
        assert!(super::half(0x7e00).is_nan());
    }
}
