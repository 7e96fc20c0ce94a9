//! A note that cannot be applied is kept, and the brief still comes.

use serde_json::json;

use super::{CONTEXT, Compaction, TASKS, Told, kiln};
use crate::session::Session;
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

fn kept_notes(sandbox: &Sandbox) -> Vec<String> {
    let folder = sandbox.home.join(".local/state/devdocs/unsaved-notes");
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let notes = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "md"));
    notes
        .map(|file| std::fs::read_to_string(file.path()).unwrap())
        .collect()
}

#[test]
fn a_note_belongs_to_the_branch_on_which_it_was_asked_for() {
    for other_branch_has_notes in [true, false] {
        let sandbox = &kiln();
        sandbox.git(&["init", "-q"]);
        sandbox.git(&["checkout", "-qb", "probe"]);
        sandbox.git(&["add", "dev"]);
        sandbox.git(&["commit", "-qm", "notes"]);
        let compaction = Compaction::begin(sandbox);
        sandbox.git(&["checkout", "-qb", "other"]);
        if !other_branch_has_notes {
            sandbox.git(&["rm", "-qr", "dev"]);
            sandbox.git(&["commit", "-qm", "no notes"]);
        }
        let told = compaction.finish_with_note(NOTE);
        assert_has(&told.user, &["belongs to the branch probe"]);
        sandbox.git(&["checkout", "-q", "probe"]);
        assert_eq!(sandbox.role("kiln", "context"), CONTEXT);
        assert_can_be_applied(sandbox, &told);
    }
}

#[test]
fn a_note_that_breaks_off_is_kept_and_a_later_session_is_told() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    compaction.ends(&compaction.tagged(NOTE).replace("</devdocs-note>", ""));
    assert_eq!(sandbox.role("kiln", "context"), CONTEXT);
    let later = Session { sandbox, id: "later" };
    let start = || Told::at(&later, "SessionStart", &json!({"source": "startup"}));
    assert_can_be_applied(sandbox, &start());
    assert_lacks(&start().user, &["could not save"]);
}

#[test]
fn only_a_note_that_was_not_saved_whole_is_kept() {
    let sandbox = &kiln();
    Compaction::begin(sandbox).finish_with_note("## Avoid\n- Quenching");
    assert!(kept_notes(sandbox).is_empty());

    let long = "slowly ".repeat(500);
    let told =
        Compaction::begin(sandbox).finish_with_note(&format!("## Current State\n{long}ONE\n## Avoid\n- {long}TWO"));
    assert_has(&told.user, &["2 long texts cut", "unsaved-notes"]);
    assert_has(&told.model, &["unsaved-notes"]);
    let told = Compaction::begin(sandbox).finish_with_note("## Key Files\n- THREE");
    assert_has(&told.user, &["nothing new (1 line left out)", "unsaved-notes"]);
    assert_has(&kept_notes(sandbox).concat(), &["ONE", "TWO", "THREE"]);
}

#[test]
fn what_may_hold_a_credential_is_held_back_and_replaces_nothing() {
    let sandbox = &kiln();
    let unclear = "the password is purple dishwasher";
    let told = Compaction::begin(sandbox).finish_with_note(&format!(
        "## Current State\n{unclear}\n## Decisions\n- {unclear}\n## Avoid\n- REAL <private>dishwasher</private>\n\
         ## Key Files\n- {unclear}\n## Retired\n- D2: corrected\n- B1: it arrived"
    ));
    let context = sandbox.role("kiln", "context");
    assert_has(
        &context,
        &["reads low", "REAL", "\n- Store degrees", "Retired from Blockers"],
    );
    for text in [&told.user, &told.model] {
        assert_has(text, &["held back text for Current State, Decisions"]);
    }
    for text in [context, told.user, told.model, kept_notes(sandbox).concat()] {
        assert_lacks(&text, &["dishwasher"]);
    }
}

/// The hook is killed while it waits for the task's lock.
#[cfg(unix)]
#[test]
fn a_killed_hook_leaves_the_note_and_word_of_it() {
    use std::io::Write;
    use std::process::Stdio;

    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    let folder = std::fs::File::open(sandbox.dir.join("dev/active/kiln")).unwrap();
    folder.lock().unwrap();
    let fields = json!({"compact_summary": compaction.tagged(NOTE)});
    let payload = compaction.session.payload("PostCompact", &fields).to_string();
    let mut hook = sandbox.command(&["hook"]).stdin(Stdio::piped()).spawn().unwrap();
    hook.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
    let notices = sandbox.home.join(".local/state/devdocs/unsaved-notices");
    let has_notice = || {
        let mut files = std::fs::read_dir(&notices).into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|extension| extension == "json"))
    };
    while !has_notice() && hook.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    hook.kill().unwrap();
    hook.wait().unwrap();
    folder.unlock().unwrap();
    let later = Session { sandbox, id: "later" };
    assert_can_be_applied(
        sandbox,
        &Told::at(&later, "SessionStart", &json!({"source": "startup"})),
    );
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
