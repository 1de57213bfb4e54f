//! The kernel, through its public interface.

mod decode;
mod weak;
