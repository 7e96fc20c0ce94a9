//! Unpacks what a release stored. `tests/fixtures/README.md` explains the stand-in names, and the scripts there the contents.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

/// A release, by its folder in `tests/fixtures`.
#[derive(Clone, Copy)]
pub struct Release(&'static str);

/// 0.1.0
pub const V1: Release = Release("v1");
/// 0.2.0
pub const V2: Release = Release("v2");
pub const RELEASES: [Release; 2] = [V1, V2];

/// The first release's files.
pub fn open() -> Sandbox {
    V1.open()
}

/// Runs a test on the files of each release.
pub fn in_each(test: impl Fn(&Sandbox)) {
    for release in RELEASES {
        test(&release.open());
    }
}

impl Release {
    fn stored(self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{}/stored", self.0))
    }

    /// The text of one stored file, named without its `.stored`.
    pub fn text(self, name: &str) -> String {
        fs::read_to_string(self.stored().join(format!("{name}.stored"))).unwrap()
    }

    /// The project and the home folder as the release left them, later on the same day.
    pub fn open(self) -> Sandbox {
        // A test that fails shows this, and so says which release's files it had.
        println!("opening tests/fixtures/{}", self.0);
        let sandbox = Sandbox::with_git();
        sandbox.git(&["config", "merge.devdocs.driver", self.text("merge-driver").trim_end()]);
        unpack(&sandbox, &self.stored().join("project"), &sandbox.dir);
        unpack(&sandbox, &self.stored().join("home"), &sandbox.home);
        sandbox
    }
}

fn unpack(sandbox: &Sandbox, from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let name = source.file_name().unwrap().to_str().unwrap();
        let target = to.join(with_dot(&filled_in(sandbox, name.trim_end_matches(".stored"))));
        if source.is_dir() {
            unpack(sandbox, &source, &target);
        } else {
            fs::write(target, filled_in(sandbox, &fs::read_to_string(source).unwrap())).unwrap();
        }
    }
}

fn with_dot(name: &str) -> String {
    name.strip_prefix("dot-")
        .map_or_else(|| name.to_owned(), |rest| format!(".{rest}"))
}

/// `text` with the value of each `@stand-in@`. Any other `@` stays.
fn filled_in(sandbox: &Sandbox, text: &str) -> String {
    let mut filled = text.to_owned();
    for word in text.split('@') {
        if let Some(value) = value_of(sandbox, word) {
            filled = filled.replace(&format!("@{word}@"), &value);
        }
    }
    filled
}

fn value_of(sandbox: &Sandbox, stand_in: &str) -> Option<String> {
    // An absolute path is only ever inside a JSON string.
    let escaped = |path: &Path| path.to_str().unwrap().replace('\\', "\\\\");
    let mut parts = stand_in.split('+');
    let mut path = match parts.next()? {
        "PROJECT" => return Some(escaped(&sandbox.dir)),
        "HOME" => return Some(escaped(&sandbox.home)),
        "project" => sandbox.dir.clone(),
        "home" => sandbox.home.clone(),
        _ => return None,
    };
    path.extend(parts.map(with_dot));
    Some(format!("{:016x}", hash(&path)))
}

/// 64-bit FNV-1a, with which the releases named their records.
fn hash(path: &Path) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes
        .iter()
        .fold(OFFSET_BASIS, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}
