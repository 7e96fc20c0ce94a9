//! `devdocs doctor`.

mod agents;

use crate::support::{Sandbox, assert_has, run};

fn installed() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("auth", ["", "", "- [ ] Work\n"]);
    sandbox.ok(&["init"]);
    sandbox
}

#[test]
fn a_sound_set_up_passes_and_nothing_is_changed() {
    let sandbox = installed();
    sandbox.ok(&["init", "--user"]);
    sandbox.write(
        ".claude/rules/api.md",
        "---\npaths: [api/**]\n---\n- Never log tokens.\n",
    );
    sandbox.write(".claude/after-compact.md", "Never log tokens\n");
    let before = sandbox.files();
    assert_has(&sandbox.ok(&["doctor"]), &["the hook ran", "No problems"]);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn the_trial_leaves_no_record_in_the_home_folder() {
    let sandbox = installed();
    let count_files = || walkdir::WalkDir::new(&sandbox.home).into_iter().count();
    let before = count_files();
    assert_has(&sandbox.ok(&["doctor"]), &["the hook ran"]);
    assert_eq!(count_files(), before);
}

#[test]
fn each_problem_is_named_and_exits_1() {
    let (long, large) = ("line\n".repeat(201), "word ".repeat(4100));
    for (path, text, problem) in [
        (".claude/settings.json", "{}", "missing from every settings file"),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "devdocs hook"}]}]}}"#,
            "missing for SessionStart",
        ),
        (
            ".claude/settings.local.json",
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "devdocs hook"}]}]}}"#,
            "doubled for Stop",
        ),
        (
            ".claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
            "disabled by disableAllHooks",
        ),
        (".claude/settings.local.json", "{,}", "settings.local.json:1"),
        (".claude/dev/active/old/tasks.md", "", "dev shadows .claude/dev"),
        (".gitattributes", "dev/**/*.md merge=devdocs\n", "has not configured it"),
        ("CLAUDE.md", &long, "201 lines"),
        (
            ".claude/rules/api.md",
            "---\npaths: [api/**]\n---\n- Never log tokens.\n",
            "api.md:4",
        ),
        ("web/CLAUDE.md", "You must use pnpm.\n", "web/CLAUDE.md:1"),
        (".claude/skills/big/SKILL.md", &large, "only 5000 come back"),
        (".devdocs/config.yaml", "verify: [{run: make}]", "not approved"),
        (".devdocs/config.yaml", "taem: true", "unknown key `taem`"),
    ] {
        let sandbox = installed();
        sandbox.write(path, text);
        let ran = sandbox.run(&["doctor"]);
        assert_eq!(ran.code, 1, "{problem}");
        assert_has(&ran.out, &[problem, "1 problem."]);
    }
}

#[test]
fn it_sees_what_depends_on_where_the_client_starts() {
    let sandbox = installed();
    assert_has(
        &sandbox.run(&["-C", "dev", "doctor"]).out,
        &["not loaded when Claude Code starts in this subfolder"],
    );
    assert_has(
        &run(sandbox.command(&["doctor"]).env("DEVDOCS_HOOKS", "off")).out,
        &["DEVDOCS_HOOKS=off"],
    );
}

#[cfg(unix)]
#[test]
fn a_binary_that_is_not_on_the_path_is_named() {
    let sandbox = installed();
    std::os::unix::fs::symlink("/bin/sh", sandbox.home.join("sh")).unwrap();
    assert_has(
        &run(sandbox.command(&["doctor"]).env("PATH", &sandbox.home)).out,
        &["not on the PATH"],
    );
}

#[cfg(unix)]
#[test]
fn a_missing_shell_is_not_taken_for_a_missing_binary() {
    let sandbox = installed();
    let out = run(sandbox.command(&["doctor"]).env("PATH", &sandbox.home)).out;
    assert_has(&out, &["`sh` is missing"]);
    crate::support::assert_lacks(&out, &["`devdocs` is not on"]);
}
