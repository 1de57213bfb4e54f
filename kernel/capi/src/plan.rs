//! Kernel values that live in the caller's words between calls.
//!
//! A plan is a seal, the address of its end, the value, and then any tables that the value borrows.
//! The seal depends on the value's type and on the plan's address, so a plan that was never made,
//! is of another kind, or was copied away from its tables is refused.

use core::slice;

use crate::call::{Call, check_pointer};
use crate::status::{Result, Status};

/// A value that can be the head of a plan. It must need no `Drop`.
pub trait Planned {
    /// Different for each type.
    const KIND: u8;
}

#[repr(C)]
struct Head<T> {
    seal: u64,
    end: usize,
    value: T,
}

fn seal<T: Planned>(plan: *const u64) -> u64 {
    u64::from_be_bytes([T::KIND, b'g', b'a', b'u', b'g', b'e', 0, 1]) ^ plan.addr() as u64
}

/// The words that `count` values of `T` take.
pub const fn words<T>(count: usize) -> usize {
    const { assert!(align_of::<T>() <= align_of::<u64>()) };
    size_of::<T>().saturating_mul(count).div_ceil(8)
}

/// The words that a plan of `T` takes, with tables of these sizes in words.
pub const fn plan_words<T>(mut tables: &[usize]) -> usize {
    let mut total = words::<Head<T>>(1);
    while let [table, rest @ ..] = tables {
        (total, tables) = (total.saturating_add(*table), rest);
    }
    total
}

/// The words of a plan that are still free. Its tables last as long as the plan does.
pub struct Tables(&'static mut [u64]);

impl Tables {
    /// The next table: `count` copies of `value`.
    pub fn take<T: Copy>(&mut self, count: usize, value: T) -> Result<&'static mut [T]> {
        let words = self.0.split_off_mut(..words::<T>(count));
        let start = words.ok_or(Status::ShortPlan)?.as_mut_ptr().cast::<T>();
        // SAFETY: the words are ours alone, aligned for `T`, and hold `count` of them.
        unsafe {
            (0..count).for_each(|index| start.add(index).write(value));
            Ok(slice::from_raw_parts_mut(start, count))
        }
    }

    /// All the rest, as scratch.
    pub fn rest(self) -> &'static mut [f64] {
        // SAFETY: any `u64` is an `f64`.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len()) }
    }
}

impl<const N: usize> Call<N> {
    /// Makes a plan of the value that `make` gives. If that fails, the words hold no plan.
    #[inline(always)]
    pub unsafe fn make_plan<T: Planned>(
        &mut self,
        plan: *mut u64,
        len: usize,
        make: impl FnOnce(Tables) -> Result<T>,
    ) -> Result<()> {
        check_pointer(plan)?;
        let memory = unsafe { self.output(plan, len)? };
        if let Some(old_seal) = memory.first_mut() {
            *old_seal = 0;
        }
        let (head, tables) = memory
            .split_at_mut_checked(plan_words::<T>(&[]))
            .ok_or(Status::ShortPlan)?;
        let made = Head {
            value: make(Tables(tables))?,
            seal: seal::<T>(plan),
            end: plan.wrapping_add(len).addr(),
        };
        unsafe { head.as_mut_ptr().cast::<Head<T>>().write(made) };
        Ok(())
    }

    #[inline(always)]
    pub unsafe fn plan<'a, T: Planned>(&mut self, plan: *const u64) -> Result<&'a T> {
        Ok(unsafe { &(*self.head(plan, false)?).value })
    }

    #[inline(always)]
    pub unsafe fn plan_mut<'a, T: Planned>(&mut self, plan: *mut u64) -> Result<&'a mut T> {
        Ok(unsafe { &mut (*self.head(plan, true)?).value })
    }

    #[inline(always)]
    unsafe fn head<T: Planned>(&mut self, plan: *const u64, writes: bool) -> Result<*mut Head<T>> {
        check_pointer(plan)?;
        if unsafe { plan.read() } != seal::<T>(plan) {
            return Err(Status::NoPlan);
        }
        let head = plan.cast_mut().cast::<Head<T>>();
        self.claim_addresses(plan.addr(), unsafe { (*head).end }, writes)?;
        Ok(head)
    }
}
