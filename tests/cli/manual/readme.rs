//! The commands of the README and the guide do what those pages say, followed as a new user would follow them.

use serde_json::{Value, json};

use super::pictures::play_the_morning;
use super::{in_checkout, read};
use crate::support::{Ran, Sandbox, assert_has, feed, run};

/// A command of a `console` block, and what the page says that it prints.
struct Example {
    command: String,
    output: String,
}

/// A line that starts with `$ ` is a command, which a here-document or a backslash continues.
fn console_examples(page: &str) -> Vec<Example> {
    let blocks = page.split("```console").skip(1);
    let mut examples = Vec::new();
    for block in blocks.filter_map(|rest| rest.split("```\n").next()) {
        for example in block.split("\n$ ").skip(1) {
            let mut lines = example.lines();
            let mut command = lines.next().unwrap().to_owned();
            while command.ends_with('\\') || command.contains("<<'EOF'") && !command.ends_with("\nEOF") {
                command = format!("{command}\n{}", lines.next().unwrap());
            }
            let output = lines.collect::<Vec<_>>().join("\n");
            examples.push(Example { command, output });
        }
    }
    examples
}

/// The first line of the README that starts with `words`.
fn line_starting<'a>(readme: &'a str, words: &str) -> &'a str {
    readme.lines().find(|line| line.starts_with(words)).unwrap()
}

fn in_shell(sandbox: &Sandbox, command_line: &str, input: &str) -> Ran {
    let mut shell = sandbox.program("sh");
    shell
        .args(["-c", command_line])
        .env("DEVDOCS_NOW", "2026-12-25T17:00:00Z");
    feed(shell, input)
}

#[track_caller]
fn assert_prints(sandbox: &Sandbox, command: &str, output: &str) {
    let ran = in_shell(sandbox, command, "");
    let printed = (ran.out + &ran.err).replace(sandbox.dir.to_str().unwrap(), "~/app");
    assert_eq!(printed.trim_end(), output.trim_end(), "{command}");
}

/// What the model gets after a compaction, from the hook command that `init` installed.
fn restored_by_the_installed_hook(sandbox: &Sandbox) -> String {
    let settings: Value = serde_json::from_str(&sandbox.read(".claude/settings.json")).unwrap();
    let installed = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let event = json!({"hook_event_name": "SessionStart", "source": "compact", "session_id": "s", "cwd": sandbox.dir});
    let reply: Value = serde_json::from_str(&in_shell(sandbox, installed, &event.to_string()).ok()).unwrap();
    reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn its_first_command_prints_the_examples_brief() {
    let sandbox = Sandbox::new();
    run(sandbox.program("cp").arg("-R").arg(in_checkout("examples")).arg(".")).ok();
    let command = line_starting(&read("README.md"), "cargo run").replace("cargo run -q --", "devdocs");
    assert_has(
        &in_shell(&sandbox, &command, "").ok(),
        &["# csv-export: 2 of 5 done", "Next item: 1.3"],
    );
}

#[test]
fn its_examples_print_what_it_says_and_lead_from_an_empty_project_to_a_restored_brief() {
    let sandbox = Sandbox::new();
    let readme = read("README.md");
    assert!(readme.lines().count() < 200);
    in_shell(&sandbox, line_starting(&readme, "devdocs init"), "").ok();
    in_shell(&sandbox, line_starting(&readme, "devdocs doctor"), "").ok();

    let mut was_restored = false;
    for Example { command, output } in console_examples(&readme) {
        assert_prints(&sandbox, &command, &output);
        if command == "devdocs continue" {
            assert_has(&restored_by_the_installed_hook(&sandbox), &[output.trim_end()]);
            was_restored = true;
        }
    }
    assert!(was_restored, "the README shows no brief");
}

#[test]
fn the_guides_examples_print_what_it_says_and_lead_from_a_session_to_an_archived_task() {
    let sandbox = play_the_morning();
    for Example { command, output } in console_examples(&read("docs/guide.md")) {
        assert_prints(&sandbox, &command, &output);
    }
    assert!(sandbox.exists("dev/archive/auth/auth-tasks.md"));
}
