//! The files that an `apply_patch` call names. OpenAI's models edit with that tool, in whichever agent they run.

use std::path::PathBuf;

pub const PATCH_TOOL: &str = "apply_patch";

const FILE_HEADERS: [&str; 4] = [
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
];

pub fn files_in(patch: &str) -> Vec<PathBuf> {
    let named_file = |line: &str| {
        let path = FILE_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
        Some(PathBuf::from(path.trim()))
    };
    patch.lines().filter_map(named_file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_header_names_a_file_and_no_line_of_content_does() {
        let patch = "*** Begin Patch\r\n*** Add File: my notes.txt\r\n+*** Add File: quoted.txt\r\n\
                     *** Update File: old.rs\n*** Move to: new.rs\n*** Delete File: gone.rs\n*** End Patch\n";
        assert_eq!(
            files_in(patch),
            ["my notes.txt", "old.rs", "new.rs", "gone.rs"].map(PathBuf::from)
        );
    }
}
