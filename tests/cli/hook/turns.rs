//! What the hook says during and after a turn: nudges, reminders and `verify` commands. Also the status line.

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{assert_has, assert_lacks, feed};

#[test]
fn one_nudge_comes_after_enough_tokens_with_unsaved_edits() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    session.devdocs(&["continue", "auth"]);
    session.reach(70_000);
    assert_eq!(session.prompt("no edits yet"), "");
    assert_has(&session.edit("a.rs"), &["1 file changed", "devdocs update auth"]);
    assert_eq!([session.edit("b.rs"), session.prompt("more")].concat(), "");
    session.devdocs(&["update", "--state", "Saved"]);
    session.reach(129_000);
    assert_eq!(session.edit("c.rs"), "");
    session.reach(130_000);
    assert_has(&session.prompt("go on"), &["1 file changed", "60000 tokens"]);
    session.start("compact");
    session.reach(65_000);
    assert_has(&session.edit("d.rs"), &["2 files changed"]);
}

#[test]
fn the_brief_shows_edits_until_the_notes_are_saved() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    sandbox.write("src/a.rs", "");
    session.edit("src/a.rs");
    session.edit("../outside.rs");
    let brief = session.start("compact");
    assert_has(&brief, &["Edited since the notes were saved: src/a.rs"]);
    assert_lacks(&brief, &["outside"]);
    session.edit("dev/active/auth/auth-context.md");
    assert_lacks(&session.start("compact"), &["src/a.rs"]);
}

#[test]
fn the_status_line_shows_the_task_and_reports_a_full_context() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    let line = |used| {
        feed(
            sandbox.command(&["statusline"]),
            session
                .payload("", &json!({"context_window": {"used_percentage": used}}))
                .to_string(),
        )
        .ok()
    };
    session.devdocs(&["continue", "auth"]);
    assert_eq!(line(json!(null)), "auth 0/1 · next 1.1 Work\n");
    assert_eq!(session.edit("a.rs"), "");
    assert_eq!(line(json!(83)), "auth 0/1 · next 1.1 Work · context 83%\n");
    assert_has(&session.prompt("next"), &["83% full"]);
}

#[test]
fn a_reminder_is_given_once_in_a_context() {
    let sandbox = &project(&["auth"]);
    sandbox.write(".devdocs/config.yaml", "reminders:\n- {prompt: [migration], say: DATABASE}\n- {paths: ['api/**/*.ts'], contains: [catch], say: LOGGER}\n");
    let session = Session { sandbox, id: "s" };
    assert_eq!(session.prompt("about immigration"), "");
    assert_has(&session.prompt("Run the Migrations"), &["DATABASE"]);
    assert_eq!(session.prompt("another migration"), "");
    let turn = |path: &str, text: &str| {
        sandbox.write(path, text);
        session.edit(path) + &session.stop(false)
    };
    assert_eq!([turn("api/a.ts", "fine"), turn("web/a.ts", "catch")], ["", ""]);
    assert_has(&turn("api/v1/b.ts", "catch (e)"), &["LOGGER"]);
    assert_eq!(turn("api/c.ts", "catch"), "");
    session.start("compact");
    assert_has(&session.prompt("a migration"), &["DATABASE"]);
}

#[test]
fn open_items_never_hold_a_stop_and_a_team_is_nudged_once() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    session.devdocs(&["continue", "auth"]);
    assert_eq!(
        [
            session.stop(false),
            session.edit("a.rs"),
            session.edit("b.rs"),
            session.stop(false)
        ]
        .concat(),
        ""
    );
    sandbox.write(".devdocs/config.yaml", "team: true");
    assert_eq!(session.stop(false), "", "a turn that edited nothing was a question");
    assert_has(
        &(session.edit("a.rs") + &session.stop(false)),
        &["2 files changed", "devdocs update auth"],
    );
    assert_eq!(
        [session.stop(true), session.edit("c.rs"), session.stop(false)].concat(),
        ""
    );
}

#[cfg(unix)]
mod verify {
    use super::*;
    use crate::support::{Sandbox, at_terminal};

    fn configure(sandbox: &Sandbox, commands: &str, answers: &str) {
        sandbox.write(".devdocs/config.yaml", format!("verify:\n{commands}"));
        at_terminal(&mut sandbox.command(&["init", "--allow-commands"]), answers).ok();
    }

    #[test]
    fn the_end_of_a_failure_is_given_once_for_the_parts_that_were_edited() {
        let sandbox = &project(&["auth"]);
        sandbox.write("web/a.ts", "");
        configure(
            sandbox,
            "- {paths: ['web/**'], dir: web, run: 'seq 5000; ls >&2; exit 3'}\n- {paths: ['api/**'], run: 'touch ran'}\n",
            "y\ny\n",
        );
        let session = Session { sandbox, id: "s" };
        session.edit("web/a.ts");
        let reason = session.stop(false);
        assert_has(&reason, &["failed with status 3", "5000\na.ts"]);
        assert_lacks(&reason, &["\n100\n"]);
        assert!(!sandbox.exists("ran"));
        assert_eq!(
            [session.edit("web/a.ts"), session.stop(true), session.stop(false)].concat(),
            ""
        );
        assert_eq!(session.edit("api/b.ts") + &session.stop(false), "");
        assert!(sandbox.exists("ran"));
    }

    #[test]
    fn only_the_exact_text_that_a_person_approved_runs() {
        let sandbox = &project(&["auth"]);
        let session = Session { sandbox, id: "s" };
        let ran = |file: &str| (session.edit("a.rs") + &session.stop(false)).is_empty() && sandbox.exists(file);
        sandbox.write(".devdocs/config.yaml", "verify: [{run: touch one}]");
        assert_has(
            &feed(sandbox.command(&["init", "--allow-commands"]), "y\n").refused(),
            &["a person at a terminal"],
        );
        assert!(!ran("one"));
        configure(sandbox, "- {run: touch one}\n- {run: touch two}\n", "y\nn\n");
        assert!(ran("one") && !ran("two"));
        sandbox.write(".devdocs/config.yaml", "verify: [{run: touch one three}]");
        assert!(!ran("three"));
        assert!(sandbox.home.join(".local/state/devdocs").is_dir());
    }

    #[test]
    fn a_command_that_hangs_is_stopped() {
        let sandbox = &project(&[]);
        configure(sandbox, "- {run: 'echo begun; sleep 600', timeout: 1}\n", "y\n");
        let session = Session { sandbox, id: "s" };
        assert_has(
            &(session.edit("a.rs") + &session.stop(false)),
            &["was stopped after 1 s", "begun"],
        );
    }
}
