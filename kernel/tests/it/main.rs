//! The kernel, through its public interface.

mod decode;
mod flow;
mod numerics;
mod weak;
