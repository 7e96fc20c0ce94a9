//! A note that cannot be applied is kept, and the brief still comes.

use super::{CONTEXT, Compaction, TASKS, Told, kiln};
use crate::support::{Sandbox, assert_has, assert_lacks};

const NOTE: &str = "## Avoid\n- Quenching: it cracks\n## Pinned\n- PLANTED\n## Checklist\n- [x] 1.2\n- [ ] PLANTED";

/// Applies the file that the notice names, and checks that the note was in it.
#[track_caller]
fn assert_can_be_applied(sandbox: &Sandbox, told: &Told) {
    let (_, after_flag) = told.user.split_once("--from ").unwrap();
    let path = after_flag.split('`').next().unwrap().trim_matches('\'');
    assert!(!std::path::Path::new(path).starts_with(&sandbox.dir));
    sandbox.ok(&["update", "kiln", "--from", path]);
    let files = sandbox.role("kiln", "context") + &sandbox.role("kiln", "tasks");
    assert_has(&files, &["- Quenching: it cracks", "[x] 1.2"]);
    assert_lacks(&files, &["PLANTED"]);
}

#[test]
fn a_conflict_keeps_the_note() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    let conflicted = format!("{CONTEXT}\n<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n");
    sandbox.task("kiln", ["", &conflicted, TASKS]);
    let told = compaction.finish_with_note(NOTE);
    assert_has(&told.user, &["merge conflict", "devdocs update kiln --from"]);
    assert_has(&told.model, &["Calibrate it", "--from"]);
    assert_eq!(sandbox.role("kiln", "context"), conflicted);
    sandbox.task("kiln", ["", CONTEXT, TASKS]);
    assert_can_be_applied(sandbox, &told);
}

#[test]
fn a_task_that_is_gone_is_not_made_again() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    std::fs::remove_dir_all(sandbox.dir.join("dev/active/kiln")).unwrap();
    let told = compaction.finish_with_note(NOTE);
    assert!(!sandbox.exists("dev/active/kiln"));
    sandbox.task("kiln", ["", CONTEXT, TASKS]);
    assert_can_be_applied(sandbox, &told);
}

#[cfg(unix)]
#[test]
fn a_lock_is_not_waited_for() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    let folder = std::fs::File::open(sandbox.dir.join("dev/active/kiln")).unwrap();
    folder.lock().unwrap();
    let told = compaction.finish_with_note(NOTE);
    folder.unlock().unwrap();
    assert_has(&told.user, &["restored the notes", "locked"]);
    assert_can_be_applied(sandbox, &told);
}
