//! The kernel, through its public interface.

mod weak;
