//! What the two programs share: a way to start, print and stop on each target, and their inputs.

#![cfg_attr(not(target_os = "linux"), no_std)]

pub mod numbers;

/// Makes `$main` the program's entry point.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        #[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
        #[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
        #[cfg(target_os = "none")]
        fn start() -> ! {
            $main();
            $crate::exit(0)
        }

        #[cfg(not(target_os = "none"))]
        #[unsafe(export_name = "main")]
        extern "C" fn start() -> i32 {
            $main();
            0
        }
    };
}

cfg_select! {
    feature = "no-panic" => {
        pub fn print(text: &[u8]) {
            core::hint::black_box(text);
        }
        pub use semihosting::process::exit;
    }
    target_os = "none" => {
        pub fn print(text: &[u8]) {
            use semihosting::io::{Write, stdout};
            if stdout().and_then(|mut out| out.write_all(text)).is_err() {
                exit(1);
            }
        }
        pub use semihosting::process::exit;
    }
    target_arch = "wasm32" => {
        #[link(wasm_import_module = "host")]
        unsafe extern "C" {
            safe fn write(text: *const u8, len: usize);
            pub safe fn exit(status: i32) -> !;
        }
        pub fn print(text: &[u8]) {
            write(text.as_ptr(), text.len());
        }
    }
    _ => {
        pub fn print(text: &[u8]) {
            std::io::Write::write_all(&mut std::io::stdout(), text).expect("standard output");
        }
        pub use std::process::exit;
    }
}

#[cfg(not(target_os = "linux"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere, so a program that can reach this handler does not link.
        safe fn a_panic_is_reachable() -> !;
    }
    if cfg!(feature = "no-panic") {
        a_panic_is_reachable();
    }
    print(b" panicked\n");
    exit(101)
}
