//! A JSON file's bytes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::Result;
use crate::error::{At, ensure};

/// The largest JSON file that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 30;

/// A file's content, refused past [`MAX_FILE_BYTES`].
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let attempt = || {
        let mut file = File::open(&path)?;
        let size = file.metadata()?.len();
        ensure!(
            size <= MAX_FILE_BYTES,
            scope,
            "JSON is limited to 16 GiB; split the data"
        );
        let mut bytes = bytemuck::try_zeroed_vec(size as usize)
            .map_err(|()| io::Error::from(io::ErrorKind::OutOfMemory))?;
        if fill_in_parallel(&file, &mut bytes) {
            file.seek(SeekFrom::Start(size))?;
        } else {
            bytes.clear();
        }
        // The size is only a hint: a pipe has none, and a file may change.
        file.take(MAX_FILE_BYTES - bytes.len() as u64)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    attempt().at(format_args!("cannot read {}", path.as_ref().display()))
}

/// Whether the file was large enough to share among threads, and filled `bytes`.
#[cfg(unix)]
fn fill_in_parallel(file: &File, bytes: &mut [u8]) -> bool {
    use rayon::prelude::*;
    use std::os::unix::fs::FileExt;

    const BLOCK: usize = 1 << 21;
    bytes.len() > BLOCK
        && (bytes.par_chunks_mut(BLOCK).enumerate())
            .all(|(i, block)| file.read_exact_at(block, (i * BLOCK) as u64).is_ok())
}

#[cfg(not(unix))]
fn fill_in_parallel(_: &File, _: &mut [u8]) -> bool {
    false
}
