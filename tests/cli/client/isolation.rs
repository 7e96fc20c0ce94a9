//! Runs a test again with no environment, only loopback, its own `/tmp` and its own processes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{BINARY, run};

const CLIENT: &str = "DEVDOCS_TEST_CLIENT";
const INSIDE: &str = "DEVDOCS_TEST_ISOLATED";
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// `$1` becomes `/tmp`, keeping each folder of the real one that is named before `--`. The rest is the command.
const SET_UP: &str = r#"
set -eu
ip link set lo up
[ "$(ip -o link show up | wc -l)" -eq 1 ] || { echo "an interface other than loopback is up" >&2; exit 1; }
private=$1; shift
while [ "$1" != -- ]; do mkdir -p "$private/$1"; mount --bind "/tmp/$1" "$private/$1"; shift; done; shift
mount --rbind "$private" /tmp
exec "$@"
"#;

/// The path of a client's program, which `variable` holds. A missing client fails the test.
pub fn program(variable: &str) -> PathBuf {
    let path = std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable} to the client that npm installed, or run .ci/clients"));
    std::fs::canonicalize(&path).unwrap_or_else(|error| panic!("{variable}={}: {error}", path.display()))
}

/// [`enter_with`] Claude Code alone. Inside the isolation, that client's path.
pub fn enter() -> Option<PathBuf> {
    enter_with(&[CLIENT]).map(|()| program(CLIENT))
}

/// `Some` inside the isolation. Outside, runs the calling test inside, with the clients that `variables` name, and
/// returns `None` once it passed.
pub fn enter_with(variables: &[&str]) -> Option<()> {
    if std::env::var_os(INSIDE).is_some() {
        return Some(());
    }
    let clients: Vec<PathBuf> = variables.iter().map(|variable| program(variable)).collect();
    let tests = std::env::current_exe().unwrap();
    let private = tempfile::tempdir().unwrap();
    // Some clients are scripts for Node, which may be installed anywhere.
    let node_folder = run(Command::new("node").args(["-p", "path.dirname(process.execPath)"])).ok();
    let node_folder = node_folder.trim_end();
    let others = [
        &tests,
        Path::new(BINARY),
        Path::new(node_folder),
        Path::new(env!("CARGO_MANIFEST_DIR")),
    ];
    let kept: BTreeSet<_> = (clients.iter().map(PathBuf::as_path).chain(others))
        .filter_map(|path| path.strip_prefix("/tmp").ok()?.iter().next())
        .collect();
    let mut command = Command::new("unshare");
    command
        .env_clear()
        .env("PATH", format!("{SYSTEM_PATH}:{node_folder}"))
        .env(INSIDE, "1")
        .envs(variables.iter().zip(&clients));
    command.args((run(Command::new("id").arg("-u")).ok().trim() != "0").then_some("--map-root-user"));
    command
        .args([
            "--net",
            "--mount",
            "--pid",
            "--kill-child",
            "--mount-proc",
            "sh",
            "-c",
            SET_UP,
            "sh",
        ])
        .arg(private.path())
        .args(kept);
    command
        .arg("--")
        .arg(&tests)
        .args(["--ignored", "--exact", std::thread::current().name().unwrap()]);
    assert!(run(&mut command).ok().contains("1 passed"));
    None
}
