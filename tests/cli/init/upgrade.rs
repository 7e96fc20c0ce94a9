//! Telling the user what the hooks save, and bringing an earlier install up to date.

use serde_json::{Value, json};

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks};

const SETTINGS: &str = ".claude/settings.json";
const FIRST_SETTINGS: &str = include_str!("../../fixtures/v1/stored/project/dot-claude/settings.json.stored");

fn notice(session: &Session) -> String {
    let reply = session.raw("SessionStart", &json!({"source": "startup"}));
    let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
    assert_lacks(&reply["hookSpecificOutput"].to_string(), &["by itself"]);
    reply["systemMessage"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn init_says_what_is_switched_on_and_the_hook_does_not_repeat_it() {
    let sandbox = &project(&["kiln"]);
    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: false, keep_prompts: false}");
    assert_lacks(&sandbox.ok(&["init"]), &["by itself"]);

    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: false}");
    let said = sandbox.ok(&["init"]).replace(std::path::MAIN_SEPARATOR, "/");
    assert_has(
        &said,
        &[
            "your messages",
            ".local/state/devdocs",
            "30 days",
            "{keep_prompts: false}",
        ],
    );
    assert_lacks(&said, &["compaction", "replies"]);
    assert_eq!(notice(&Session { sandbox, id: "s" }), "");

    sandbox.write(".devdocs/config.yaml", "");
    let told = notice(&Session { sandbox, id: "s" });
    assert_has(&told, &["summariser's note", "`devdocs undo`", "replies"]);
    assert_lacks(&told, &["devdocs init"]);
}

#[test]
fn after_an_upgrade_the_hook_tells_the_user_once() {
    let sandbox = &Sandbox::new();
    sandbox.write(SETTINGS, FIRST_SETTINGS);
    sandbox.needs_hook_shell();
    sandbox.task("kiln", ["", "", "- [ ] Work\n"]);
    sandbox.ok(&["init", "--dry-run"]);
    assert_has(&sandbox.ok(&["doctor"]), &["note:", "out of date", "`devdocs init`"]);
    assert_has(
        &notice(&Session { sandbox, id: "first" }),
        &["saves by itself", "out of date: run `devdocs init`"],
    );
    assert_eq!(notice(&Session { sandbox, id: "second" }), "");

    sandbox.ok(&["init"]);
    assert_lacks(&sandbox.ok(&["doctor"]), &["note:"]);
}

#[test]
fn an_earlier_command_in_another_scope_is_pointed_out() {
    let sandbox = &project(&["kiln"]);
    sandbox.write("../../.claude/settings.json", FIRST_SETTINGS);
    sandbox.ok(&["init"]);
    assert_has(
        &notice(&Session { sandbox, id: "first" }),
        &["out of date: run `devdocs init --user`"],
    );
    assert_has(
        &sandbox.run(&["doctor"]).out,
        &["out of date", "run `devdocs init --user`"],
    );
    sandbox.ok(&["init", "--user"]);
    sandbox.needs_hook_shell();
    sandbox.ok(&["doctor"]);
}

#[test]
fn hooks_that_fall_out_of_date_later_are_told_of_once() {
    let sandbox = &project(&["kiln"]);
    sandbox.ok(&["init"]);
    assert_eq!(notice(&Session { sandbox, id: "current" }), "");
    sandbox.write(SETTINGS, FIRST_SETTINGS);
    assert_eq!(
        notice(&Session { sandbox, id: "first" }),
        "devdocs's hooks for Claude Code are out of date: run `devdocs init`."
    );
    assert_eq!(notice(&Session { sandbox, id: "second" }), "");
}

#[test]
fn init_takes_back_the_permission_for_the_hook_and_leaves_the_users() {
    for args in [&["init"][..], &["init", "--remove"]] {
        let sandbox = project(&["kiln"]);
        let with_users = FIRST_SETTINGS.replace(r#""allow": ["#, r#""allow": ["Bash(devdocs said *)","#);
        assert_has(&with_users, &["Bash(devdocs hook *)"]);
        sandbox.write(SETTINGS, with_users);
        sandbox.ok(args);
        assert_lacks(&sandbox.read(SETTINGS), &["Bash(devdocs hook"]);
        assert_has(&sandbox.read(SETTINGS), &["Bash(devdocs said *)"]);
    }
}

#[test]
fn a_permission_of_the_users_that_covers_the_hook_stays_and_is_pointed_out() {
    for permission in [
        "Bash(devdocs hook *)",
        "Bash(devdocs *)",
        "Bash(devdocs:*)",
        "PowerShell(devdocs *)",
    ] {
        let sandbox = project(&["kiln"]);
        sandbox.write(SETTINGS, json!({"permissions": {"allow": [permission]}}).to_string());
        sandbox.ok(&["init"]);
        assert_has(&sandbox.ok(&["init"]), &["already set up"]);
        assert_has(&sandbox.run(&["doctor"]).out, &[permission, "pose as you"]);
    }
}

#[test]
fn an_upgrade_adds_the_permissions_for_powershell_and_a_removal_leaves_the_users() {
    const USERS: &str = "PowerShell(devdocs update *)";
    for upgrades in [true, false] {
        let sandbox = project(&["kiln"]);
        sandbox.write(
            SETTINGS,
            FIRST_SETTINGS.replace(r#""allow": ["#, &format!(r#""allow": ["{USERS}","#)),
        );
        if upgrades {
            sandbox.ok(&["init"]);
            assert_has(&sandbox.read(SETTINGS), &["PowerShell(devdocs create *)"]);
            assert_has(&sandbox.ok(&["init"]), &["already set up"]);
        }
        sandbox.ok(&["init", "--remove"]);
        let left = sandbox.read(SETTINGS);
        assert_has(&left, &[USERS]);
        assert_eq!(left.matches("PowerShell").count(), 1);
    }
}

#[test]
fn doctor_notices_that_only_the_permissions_for_powershell_are_missing() {
    let sandbox = project(&["kiln"]);
    sandbox.needs_hook_shell();
    sandbox.ok(&["init"]);
    let doctor_without = |start: &str| {
        let mut settings: Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
        let allowed = settings["permissions"]["allow"].as_array_mut().unwrap();
        allowed.retain(|permission| !permission.as_str().unwrap().starts_with(start));
        sandbox.write(SETTINGS, settings.to_string());
        sandbox.ok(&["doctor"])
    };
    assert_has(&doctor_without("PowerShell"), &["out of date", "`devdocs init`"]);
    sandbox.ok(&["init"]);
    assert_lacks(&sandbox.ok(&["doctor"]), &["out of date"]);
    assert_lacks(&doctor_without(""), &["out of date"]);
}

#[test]
fn a_plain_init_refreshes_the_agents_that_are_set_up_and_adds_no_other() {
    const CODEX: &str = ".codex/hooks.json";
    let sandbox = project(&["kiln"]);
    sandbox.write(SETTINGS, FIRST_SETTINGS);
    sandbox.write(
        CODEX,
        include_str!("../../fixtures/v2/stored/project/dot-codex/hooks.json.stored"),
    );
    sandbox.ok(&["init", "--agent", "claude"]);
    assert_has(&sandbox.run(&["doctor"]).out, &[".codex/hooks.json are out of date"]);

    assert_has(&sandbox.ok(&["init"]), &[CODEX]);
    assert_lacks(&sandbox.run(&["doctor"]).out, &["out of date"]);
    assert!(!sandbox.exists(".gemini"));
}
