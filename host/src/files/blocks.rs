//! Output that is made on every thread and written on one.

use rayon::prelude::*;

/// Values for each thread between two meetings of all threads.
const SHARE: usize = 1 << 16;
/// More threads than this would only wait for the writer.
const MAX_THREADS: usize = 16;

/// Gives blocks `0..count`, of about `len` values each, to `write` in order while later ones are
/// made. `make` gets a buffer that holds an earlier block, or nothing.
pub(crate) fn write_blocks<T: Send, E: Send>(
    count: usize,
    len: usize,
    make: impl Fn(usize, &mut Vec<T>) -> Result<(), E> + Sync,
    mut write: impl FnMut(&[T]) -> Result<(), E>,
) -> Result<(), E> {
    // Small arrays do not wake the thread pool, and a lone thread keeps one block in its cache.
    if count <= 1 || rayon::current_num_threads() == 1 {
        let mut block = Vec::new();
        return (0..count).try_for_each(|index| {
            make(index, &mut block)?;
            write(&block)
        });
    }
    let make = |index, block: &mut Vec<T>| {
        // The buffers lie side by side, so threads would fight over the cache line of their lengths.
        let mut own = std::mem::take(block);
        make(index, &mut own).map(|()| *block = own)
    };
    let mut write = |blocks: &[Vec<T>]| blocks.iter().try_for_each(|block| write(block));
    let round = (SHARE * rayon::current_num_threads().min(MAX_THREADS)).div_ceil(len);
    let (mut ready, mut next) = (Vec::new(), Vec::new());
    for first in (0..count).step_by(round) {
        next.resize_with(round.min(count - first), Vec::new);
        let mut made = Ok(());
        rayon::in_place_scope(|scope| {
            let blocks = next.par_iter_mut().enumerate().with_max_len(1);
            scope.spawn(|_| made = blocks.try_for_each(|(i, block)| make(first + i, block)));
            write(&ready)
        })?;
        made?;
        std::mem::swap(&mut ready, &mut next);
    }
    write(&ready)
}
