//! The kernel as a C library, and as a WebAssembly module with the same functions.
//!
//! `include/liegauge.h` is generated from this crate, and opens with the rules for callers.
//! Every pointer goes through `call::Call`, which checks all that can be checked. What is left to
//! the caller, in every function, is that a buffer is as long as it is said to be.

#![cfg_attr(any(target_os = "none", target_os = "unknown"), no_std)]
#![allow(clippy::missing_safety_doc, reason = "one rule, stated above")]

mod call;
pub mod decode;
pub mod derivative;
pub mod measure;
mod plan;
pub mod policy;
pub mod residual;
pub mod status;
#[cfg(test)]
mod tests;

use core::ffi::c_char;

use liegauge_kernel::Isa;
use status::{Status, status};

/// Checks that this device's double arithmetic gives the kernel's bits. Call it at start-up.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn liegauge_self_test() -> Status {
    status(|| Ok(liegauge_kernel::self_test()?))
}

/// The instruction set in use: "scalar", "avx2", "avx512", "neon" or "simd128".
/// It never changes a result.
#[unsafe(no_mangle)]
pub extern "C" fn liegauge_isa() -> *const c_char {
    let is_in_use = |name: &&core::ffi::CStr| name.to_bytes() == Isa::detect().name().as_bytes();
    let mut vector_sets = [c"avx2", c"avx512", c"neon", c"simd128"].into_iter();
    vector_sets.find(is_in_use).unwrap_or(c"scalar").as_ptr()
}

/// Only the JSON parser and printer hold a path to here.
#[cfg(any(target_os = "none", target_os = "unknown"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    cfg_select! {
        target_arch = "wasm32" => { core::arch::wasm32::unreachable() }
        _ => {
            unsafe extern "C" {
                safe fn abort() -> !;
            }
            abort()
        }
    }
}
