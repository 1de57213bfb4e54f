//! The arithmetic of liegauge: `no_std`, no allocation, no `unsafe`, no panic,
//! and the same bits on every target.

#![no_std]
#![forbid(unsafe_code)]
