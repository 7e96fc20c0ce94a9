//! Unpacks `tests/fixtures/v1/stored`. The README beside it explains the stand-in names, and `make.sh` the contents.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/stored")
}

/// The text of one stored file, named without its `.stored`.
pub fn text(name: &str) -> String {
    fs::read_to_string(stored().join(format!("{name}.stored"))).unwrap()
}

/// The project and the home folder as the release left them, three hours later.
pub fn open() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.git(&["config", "merge.devdocs.driver", text("merge-driver").trim_end()]);
    unpack(&sandbox, &stored().join("project"), &sandbox.dir);
    unpack(&sandbox, &stored().join("home"), &sandbox.home);
    sandbox
}

fn unpack(sandbox: &Sandbox, from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let target = to.join(real_name(sandbox, source.file_name().unwrap().to_str().unwrap()));
        if source.is_dir() {
            unpack(sandbox, &source, &target);
        } else {
            // The project's path is only ever inside a JSON string.
            let project = sandbox.dir.to_str().unwrap().replace('\\', "\\\\");
            fs::write(
                target,
                fs::read_to_string(source).unwrap().replace("@PROJECT@", &project),
            )
            .unwrap();
        }
    }
}

fn real_name(sandbox: &Sandbox, stand_in: &str) -> String {
    match stand_in.trim_end_matches(".stored") {
        "approved-HASH.json" => format!("approved-{:016x}.json", hash(&sandbox.dir)),
        "init-HASH.json" => format!(
            "init-{:016x}.json",
            hash(&sandbox.dir.join(".claude").join("settings.json"))
        ),
        name => name
            .strip_prefix("dot-")
            .map_or_else(|| name.to_owned(), |rest| format!(".{rest}")),
    }
}

/// 64-bit FNV-1a, with which the release named its records.
fn hash(path: &Path) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes
        .iter()
        .fold(OFFSET_BASIS, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}
