//! What the hook does with its standard input.

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{assert_has, feed};

#[test]
fn an_event_with_half_an_emoji_is_read() {
    let sandbox = &project(&["kiln"]);
    let event = Session { sandbox, id: "s" }.payload("SessionStart", &json!({"source": "compact", "model": "HALF"}));
    let text = event.to_string().replace("HALF", r"cut \ud83c");
    assert_has(&feed(sandbox.command(&["hook"]), text).ok(), &["kiln-NOTE"]);
}

#[cfg(unix)]
#[test]
fn the_installed_command_reads_a_long_event_that_it_has_no_use_for() {
    use std::io::Write;
    use std::process::Stdio;

    let sandbox = project(&["kiln"]);
    sandbox.ok(&["init"]);
    let settings: serde_json::Value = serde_json::from_str(&sandbox.read(".claude/settings.json")).unwrap();
    let command = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    std::os::unix::fs::symlink("/bin/cat", sandbox.home.join("cat")).unwrap();
    let event = json!({"hook_event_name": "PostToolUse", "tool_response": "x".repeat(300_000)});
    for (variable, value) in [("PATH", sandbox.home.to_str().unwrap()), ("DEVDOCS_HOOKS", "off")] {
        let mut shell = sandbox.program("/bin/sh");
        let mut hook = shell
            .args(["-c", command])
            .env(variable, value)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let written = hook.stdin.take().unwrap().write_all(event.to_string().as_bytes());
        assert!(hook.wait().unwrap().success());
        assert!(written.is_ok(), "{variable}");
    }
}
