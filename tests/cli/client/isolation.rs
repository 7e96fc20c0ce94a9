//! Runs a test again with no environment, only loopback, its own `/tmp` and its own processes.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{BINARY, run};

const CLIENT: &str = "DEVDOCS_TEST_CLIENT";
const INSIDE: &str = "DEVDOCS_TEST_ISOLATED";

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

/// Inside the isolation, the client's path. Outside, runs the calling test inside, and returns `None` once it passed.
pub fn enter() -> Option<PathBuf> {
    let client = PathBuf::from(
        std::env::var_os(CLIENT).unwrap_or_else(|| panic!("set {CLIENT} to the `claude` that npm installed")),
    );
    if std::env::var_os(INSIDE).is_some() {
        return Some(client);
    }
    let (client, tests, private) = (
        client.canonicalize().unwrap(),
        std::env::current_exe().unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let needed = [client.as_path(), &tests, Path::new(BINARY)];
    let kept: std::collections::BTreeSet<_> = needed
        .iter()
        .filter_map(|path| path.strip_prefix("/tmp").ok()?.iter().next())
        .collect();
    let mut command = Command::new("unshare");
    command
        .env_clear()
        .env("PATH", "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
        .env(INSIDE, "1")
        .env(CLIENT, &client);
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
