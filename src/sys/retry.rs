//! Renaming and removing on Windows, where a virus scanner, an indexer or an editor holds a file open for a moment. That
//! also stops the folders above the file from being renamed.

use std::fs;
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempPath;

const MAX_RETRIES: usize = 40;
const PAUSE: Duration = Duration::from_millis(25);

/// Windows's errors for "access denied", "sharing violation" and "lock violation".
const IN_USE_CODES: [i32; 3] = [5, 32, 33];

/// Runs `operation` again, for about a second, while it fails as it does when another program has the file open.
pub fn while_in_use(mut operation: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for _ in 0..MAX_RETRIES {
        match operation() {
            Err(error) if may_be_in_use(&error) => std::thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    operation()
}

pub fn may_be_in_use(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE_CODES.contains(&code))
}

/// Renames a temporary file over `target`. If that fails for good, the temporary file is removed.
pub fn persist(temporary: TempPath, target: &Path) -> io::Result<()> {
    // Unlike `TempPath::persist`, the standard library can replace a file that Windows has open for a reader.
    let path = temporary.keep()?;
    while_in_use(|| fs::rename(&path, target)).inspect_err(|_| {
        let _ = fs::remove_file(&path);
    })
}
