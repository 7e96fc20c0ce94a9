//! What 0.2.0 stored for a `--root` outside the working repository, which it took for a project of its own.

use std::process::Command;

use super::fixture::V2;
use crate::support::{Sandbox, assert_has, assert_lacks, run};

/// The fixture's notes as a root that nothing but `--root` leads to, and a repository beside them.
fn open() -> Sandbox {
    let sandbox = V2.open();
    let config = sandbox.read(".devdocs/config.yaml");
    sandbox.write(".devdocs/config.yaml", config.replace("root: notes\n", ""));
    sandbox.git(&["init", "-q", "../code"]);
    sandbox
}

fn from_beside(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.command(args);
    command.current_dir(sandbox.dir.join("../code"));
    command.env("DEVDOCS_ROOT", sandbox.dir.join("notes"));
    command
}

#[test]
fn a_change_can_be_undone_from_any_folder() {
    let sandbox = open();
    assert_has(
        &run(&mut from_beside(&sandbox, &["undo", "lamp"])).ok(),
        &["Wire the dimmer"],
    );
    run(&mut from_beside(&sandbox, &["update", "bell", "--pin", "REGRETTED"])).ok();
    sandbox.ok(&["--root", "notes", "undo", "bell"]);
    assert_lacks(&sandbox.ok(&["--root", "notes", "continue", "bell"]), &["REGRETTED"]);
}

#[test]
fn a_session_is_still_tied_to_its_task() {
    let sandbox = open();
    let mut command = from_beside(&sandbox, &["update", "--pin", "Dim slowly"]);
    assert_has(&run(command.env("CLAUDE_CODE_SESSION_ID", "working")).ok(), &["lamp"]);
}

#[test]
fn the_tasks_messages_come_along_and_no_others() {
    let sandbox = open();
    let brief = run(&mut from_beside(&sandbox, &["continue", "kiln"])).ok();
    assert_has(&brief, &["Never fire it unattended", "The door seal is cut"]);
    let taskless = ["Glazes must be free of lead"];
    assert_lacks(&run(&mut from_beside(&sandbox, &["said"])).ok(), &taskless);
    assert_has(&sandbox.ok(&["--root", "notes", "said"]), &taskless);
}
