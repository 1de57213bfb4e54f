//! The kernel, through its public interface.

mod accuracy;
mod decode;
mod flow;
mod numerics;
mod weak;
