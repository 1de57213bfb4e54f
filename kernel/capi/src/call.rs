//! Turns the pointers of one C call into references, after checking them.

use core::slice;

use crate::status::{Result, Status};

#[derive(Clone, Copy)]
struct Claim {
    start: usize,
    end: usize,
    writes: bool,
}

/// The memory that a call has claimed so far, in at most `N` pieces. Once inlined, it is only
/// the comparisons between each output and the other arguments.
///
/// The unsafe methods need a pointer that passes their checks to be valid for its length until
/// the call returns.
pub struct Call<const N: usize> {
    claims: [Option<Claim>; N],
    count: usize,
}

impl<const N: usize> Call<N> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self {
            claims: [None; N],
            count: 0,
        }
    }

    /// Checks a buffer, and returns a pointer fit for a slice.
    #[inline(always)]
    fn claim<T>(&mut self, pointer: *const T, len: usize, writes: bool) -> Result<*mut T> {
        if len == 0 {
            self.count += 1;
            return Ok(core::ptr::dangling_mut());
        }
        check_pointer(pointer)?;
        let start = pointer.addr();
        let end = start.wrapping_add(len.wrapping_mul(size_of::<T>()));
        if len > isize::MAX as usize / size_of::<T>() || end < start {
            return Err(Status::Capacity);
        }
        self.claim_addresses(start, end, writes)?;
        Ok(pointer.cast_mut())
    }

    /// Checks some memory against the earlier claims.
    #[inline(always)]
    pub fn claim_addresses(&mut self, start: usize, end: usize, writes: bool) -> Result<()> {
        for other in self.claims.iter().flatten() {
            if (writes || other.writes) && start < other.end && other.start < end {
                return Err(Status::Overlap);
            }
        }
        let slot = self.claims.get_mut(self.count).ok_or(Status::Capacity)?;
        *slot = Some(Claim { start, end, writes });
        self.count += 1;
        Ok(())
    }

    #[inline(always)]
    pub unsafe fn input<'a, T>(&mut self, pointer: *const T, len: usize) -> Result<&'a [T]> {
        Ok(unsafe { slice::from_raw_parts(self.claim(pointer, len, false)?, len) })
    }

    #[inline(always)]
    pub unsafe fn output<'a, T>(&mut self, pointer: *mut T, len: usize) -> Result<&'a mut [T]> {
        Ok(unsafe { slice::from_raw_parts_mut(self.claim(pointer, len, true)?, len) })
    }

    #[inline(always)]
    pub unsafe fn value<T: Copy>(&mut self, pointer: *const T) -> Result<T> {
        Ok(unsafe { self.claim(pointer, 1, false)?.read() })
    }

    #[inline(always)]
    pub unsafe fn set<T>(&mut self, pointer: *mut T, value: T) -> Result<()> {
        unsafe { self.result(pointer)?.write(value) };
        Ok(())
    }

    /// The place for one result, claimed before the work that yields it.
    #[inline(always)]
    pub unsafe fn result<'a, T>(
        &mut self,
        pointer: *mut T,
    ) -> Result<&'a mut core::mem::MaybeUninit<T>> {
        Ok(unsafe { &mut *self.claim(pointer, 1, true)?.cast() })
    }
}

#[inline(always)]
pub fn check_pointer<T>(pointer: *const T) -> Result<()> {
    if pointer.is_null() {
        Err(Status::Null)
    } else if pointer.is_aligned() {
        Ok(())
    } else {
        Err(Status::Misaligned)
    }
}
