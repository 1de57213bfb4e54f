//! Files that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::Result;
use crate::error::{At, ensure};

/// Writes `path` through `fill`. An existing file stays as it was until the
/// new content is complete and on disk; it keeps its permissions, and a
/// symbolic link keeps pointing at it. A [stream](is_stream) is written in place.
pub fn write(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &File| -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        Ok(out.flush()?)
    };
    let attempt = || -> Result<()> {
        // Renaming would replace even a write-protected file, so ask first.
        let existing = match OpenOptions::new().append(true).open(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            existing => existing,
        };
        let Some(target) = regular_target(path) else {
            return fill(&existing?);
        };
        drop(existing);
        let file = AtomicWriteFile::open(target)?;
        fill(file.as_file())?;
        Ok(file.commit()?)
    };
    attempt().at(format_args!("cannot write {}", path.display()))
}

/// The extension of `path`, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Refuses a name that promises a format other than JSON.
pub fn check_json_name(path: &Path) -> Result<()> {
    let extension = extension(path);
    ensure!(
        !["csv", "h5", "hdf5", "mat", "nc", "npy", "npz"].contains(&&*extension),
        scope,
        "cannot write this result as .{extension}; name the file .json, or .npz for a field, derivatives or a residual"
    );
    Ok(())
}

/// Whether `path` is a device, a pipe or an open descriptor such as `/dev/stdout`.
pub fn is_stream(path: impl AsRef<Path>) -> bool {
    regular_target(path.as_ref()).is_none()
}

/// The regular file, present or not, at the end of `path`'s symbolic links.
fn regular_target(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return None;
    }
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent()?.canonicalize().ok()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return (path.is_file() || !path.exists()).then_some(path),
        }
    }
    None
}
