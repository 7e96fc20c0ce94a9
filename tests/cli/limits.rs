//! Configuration and templates past their limits, a disk that fills, and an editor that is in the middle of a save.

use std::io::Write;

use crate::session::Session;
use crate::support::{Sandbox, assert_has};

const CONFIG: &str = ".devdocs/config.yaml";

#[test]
fn a_configuration_past_a_limit_is_refused_and_the_hook_still_finds_the_notes() {
    let aliases = format!(
        "reminders:\n  - &r {{say: {}}}\n{}",
        "a".repeat(30_000),
        "  - *r\n".repeat(3000)
    );
    for (settings, cause) in [
        (format!("# {}\n", "x".repeat(70_000)), "over the limit of 64 KiB"),
        (format!("include: {}", "[".repeat(30_000)), "opening brackets"),
        (
            format!("include: {}{}", "[".repeat(20), "]".repeat(20)),
            "nested over 16 levels",
        ),
        (aliases, "aliases expand"),
        (format!("include: [{}]", "a.md,".repeat(65)), "at most 64 files"),
        ("a_later_key: true".to_owned(), "unknown key"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("notes/active/a/tasks.md", "- [ ] Read the probe\n");
        sandbox.write(CONFIG, format!("root: notes\n{settings}\n"));
        assert_has(&sandbox.refused(&["status"]), &[CONFIG, cause]);
        assert_has(
            &Session {
                sandbox: &sandbox,
                id: "s",
            }
            .start("compact"),
            &["Read the probe"],
        );
    }
}

#[test]
fn the_hook_keeps_the_settings_beside_an_unknown_key() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", "- [ ] One\n"]);
    sandbox.write(
        CONFIG,
        "hooks: {later: 1}\nreminders: [{prompt: [deploy], say: Ask first, later: 2}]\n",
    );
    assert_has(
        &Session {
            sandbox: &sandbox,
            id: "s",
        }
        .prompt("deploy it"),
        &["Ask first"],
    );
}

#[test]
fn a_runaway_template_is_refused() {
    let doubling = format!("{{% set a = 'x' * 9999 %}}{}", "{% set a = a ~ a %}".repeat(60));
    for (template, cause) in [
        (
            "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
            "100000 steps",
        ),
        ("{{ 'x' * 20000000 }}", "100000 steps"),
        (&"x".repeat(70_000), "over the limit of 64 KiB"),
        (&doubling, "100000 steps"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".devdocs/templates/context.md", template);
        assert_has(
            &sandbox.refused(&["create", "a"]),
            &[".devdocs/templates/context.md", cause],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_neither_the_undo_history_nor_the_ignore_file() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "# a\n", "- [ ] One\n"]);
    // With the signal ignored, a write past the limit fails as it does on a full disk.
    let with_room_for = |blocks: u32, command: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; {command}");
        crate::support::run(sandbox.program("sh").args(["-c", &script]))
    };
    with_room_for(
        0,
        r#"echo '{"hook_event_name":"UserPromptSubmit","session_id":"s"}' | devdocs hook"#,
    );
    sandbox.ok(&["update", "--state", &"word ".repeat(60)]);
    crate::support::assert_lacks(&sandbox.git(&["status", "--short", "-uall"]), &[".devdocs/local"]);

    for round in 0..8 {
        sandbox.ok(&["update", "--state", &format!("round{round} ").repeat(40)]);
    }
    let before = sandbox.role("a", "context");
    assert_has(
        &with_room_for(2, "devdocs update --state short").ok(),
        &["cannot be undone"],
    );
    sandbox.write("dev/active/a/a-context.md", before);
    sandbox.ok(&["undo"]);
    assert_has(&sandbox.role("a", "context"), &["round6"]);
}

#[test]
fn a_save_in_place_and_an_update_both_land() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "# a\n", "- [ ] One\n"]);
    let mut editor = std::fs::File::create(sandbox.dir.join("dev/active/a/a-context.md")).unwrap();
    let mut command = sandbox.command(&["update", "--decision", "A new one"]);
    let mut update = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    editor
        .write_all(b"# a\n\n## Decisions\n\n- A month of notes\n")
        .unwrap();
    drop(editor);
    assert!(update.wait().unwrap().success());
    assert_has(&sandbox.role("a", "context"), &["A month of notes", "A new one"]);
}
