//! The published Claude Code client against a scripted model. This shows what reaches the model, not what a model does
//! with it. `.ci/run` installs the client and runs these.

#![cfg(target_os = "linux")]

mod agents;
mod carry_over;
mod isolation;
mod launch;
mod mcp;
mod model;
mod plugin;
mod private;
mod rules;
mod subagents;

use std::path::PathBuf;

use serde_json::json;

use self::model::{Answer, Conversation, Model, SUMMARY};
use crate::support::{Sandbox, assert_has, assert_lacks, at_terminal, feed};

struct Client {
    program: PathBuf,
    model: Model,
    sandbox: Sandbox,
}

impl Client {
    /// In a project that has run `devdocs init`.
    fn isolated() -> Option<Self> {
        let client = Self {
            program: isolation::enter()?,
            model: Model::start(),
            sandbox: Sandbox::with_git(),
        };
        client.sandbox.ok(&["init"]);
        // The client takes a project's permissions only once the user has trusted its folder.
        let trusted = json!({"projects": {client.sandbox.dir.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
        client.sandbox.write("../../.claude/.claude.json", trusted.to_string());
        Some(client)
    }

    fn prompt(&self, args: &[&str], prompt: &str, script: Vec<Answer>) -> Conversation {
        let mut command = self.sandbox.program("timeout");
        command
            .arg("120")
            .arg(&self.program)
            .args(["--permission-mode", "acceptEdits"])
            .args(args)
            .args(["-p", "--", prompt]);
        command
            .env("ANTHROPIC_BASE_URL", &self.model.url)
            .env("ANTHROPIC_API_KEY", "not-a-key");
        command.env("CLAUDE_CONFIG_DIR", self.sandbox.home.join(".claude"));
        command
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1");
        self.model.play(script, || drop(feed(command, "").ok()))
    }

    fn write(&self, path: &str) -> Answer {
        Answer::tool(
            "Write",
            &json!({"file_path": self.sandbox.dir.join(path), "content": "text\n"}),
        )
    }

    fn with_task(self) -> Self {
        self.sandbox.ok(&["create", "export", "--goal", "Export invoices"]);
        self.sandbox.ok(&[
            "update",
            "--add",
            "Write the rows",
            "--decision",
            "DECIDED-OUTSIDE: stream the rows",
        ]);
        self
    }
}

fn bash(command: &str) -> Answer {
    Answer::tool("Bash", &json!({"command": command}))
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn the_brief_reaches_the_model_after_an_automatic_compaction() {
    let Some(client) = Client::isolated().map(Client::with_task) else {
        return;
    };
    let save = bash(
        "devdocs update export --from - <<'EOF'\n## Current State\nSAVED-IN-SESSION, with \"quotes\" and $signs\nEOF",
    );
    let script = vec![
        save,
        client.write("src/rows.rs"),
        bash("echo filler").using(95_000),
        Answer::text("done"),
    ];
    let sent = client.prompt(&["--autocompact", "100000"], "SAID-IN-CHAT", script);
    assert_has(&sent.turns[0], &["Live tasks: export"]);
    assert_lacks(&sent.turns[0], &["DECIDED-OUTSIDE"]);
    assert_has(&sent.summaries[0], &["SAID-IN-CHAT", "the devdocs task is export"]);
    let after = sent.turns.last().unwrap();
    assert_has(
        after,
        &[
            SUMMARY,
            "DECIDED-OUTSIDE",
            "SAVED-IN-SESSION, with \"quotes\" and $signs",
            "saved: src/rows.rs",
        ],
    );
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn what_nobody_saved_reaches_the_next_context_and_the_next_session() {
    let Some(client) = Client::isolated().map(Client::with_task) else {
        return;
    };
    client
        .model
        .write_note("## Current State\nNOTED-STATE\n## Avoid\n- NOTED-TRAP\n## Checklist\n- [x] 1.1");
    client.sandbox.ok(&["update", "--add", "Write the totals"]);
    let script = vec![
        bash("devdocs continue export"),
        bash("echo filler").using(95_000),
        Answer::text("LAST-REPLY: the totals are next"),
    ];
    let sent = client.prompt(
        &["--autocompact", "100000"],
        "SAID-IN-CHAT: amounts stay in cents",
        script,
    );
    assert_has(
        sent.turns.last().unwrap(),
        &[SUMMARY, "export: 1 of 2 done", "SAID-IN-CHAT"],
    );
    assert_has(
        &client.sandbox.role("export", "context"),
        &["NOTED-STATE", "NOTED-TRAP"],
    );
    for (_, bytes) in client.sandbox.files() {
        assert_lacks(&String::from_utf8_lossy(&bytes), &["SAID-IN-CHAT", "LAST-REPLY"]);
    }

    let next_session = client.prompt(&[], "continue", Vec::new());
    assert_has(
        &next_session.turns[0],
        &["NOTED-STATE", "NOTED-TRAP", "SAID-IN-CHAT", "LAST-REPLY"],
    );
    assert_lacks(&next_session.turns[0], &["echo filler"]);

    client.sandbox.ok(&["undo"]);
    assert_lacks(
        &client.sandbox.role("export", "context"),
        &["NOTED-STATE", "NOTED-TRAP"],
    );
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn each_skill_expands_and_runs_none_of_the_users_words() {
    let Some(client) = Client::isolated() else { return };
    let words = "it's \"odd\"; touch injected `id` #7";
    let expand = |client: &Client, skill: &str| {
        client
            .prompt(&[], &format!("/{skill} {words}"), Vec::new())
            .turns
            .remove(0)
    };
    assert_has(&expand(&client, "continue-dev-docs"), &["no docs root"]);
    let client = client.with_task();
    for (skill, output, instruction) in [
        (
            "create-dev-docs",
            "1.1 Write the rows",
            "devdocs create NAME --last-plan",
        ),
        ("update-dev-docs", "DECIDED-OUTSIDE", "devdocs update NAME --from -"),
        ("continue-dev-docs", "DECIDED-OUTSIDE", "stop for review"),
        ("dev-docs-status", "1.1 Write the rows", "Show the table"),
        ("handoff", "1.1 Write the rows", "devdocs handoff NAME --from -"),
    ] {
        assert_has(&expand(&client, skill), &[output, instruction, words]);
    }
    assert!(!client.sandbox.exists("injected"));
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn a_verify_command_that_keeps_failing_gives_exactly_one_more_turn() {
    let Some(client) = Client::isolated() else { return };
    client.sandbox.write(
        ".devdocs/config.yaml",
        "verify: [{paths: ['src/**'], run: 'echo TYPE-$((6 * 7)); exit 1'}]",
    );
    at_terminal(&mut client.sandbox.command(&["init", "--allow-commands"]), "y\n").ok();
    let script = vec![
        client.write("src/a.rs"),
        Answer::text("finished"),
        client.write("src/b.rs"),
        Answer::text("finished again"),
    ];
    let sent = client.prompt(&[], "Write a file", script);
    let told: Vec<bool> = sent.turns.iter().map(|turn| turn.contains("TYPE-42")).collect();
    assert_eq!(told, [false, false, true, true]);
}
