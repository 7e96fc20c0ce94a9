//! `devdocs mcp` under the protocol's own TypeScript client, and inside Codex and Claude Code.

use serde_json::{Value, json};

use super::isolation;
use super::launch::{Claude, Codex, Launcher, Setting};
use super::model::{Answer, Model};
use crate::support::{Sandbox, assert_has, run};

/// The folder of the npm package `@modelcontextprotocol/client`.
const SDK: &str = "DEVDOCS_TEST_MCP";
const DECISION: &str = "SAVED-DECISION";

/// With two live tasks, a write that names none shows that the session is known.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_git();
    for task in ["export", "search"] {
        sandbox.ok(&["create", task]);
        sandbox.ok(&["update", task, "--add", "Write it", "--add", "Test it"]);
    }
    sandbox.ok(&["update", "export", "--decision", DECISION]);
    sandbox
}

#[test]
#[ignore = "needs the MCP client from npm"]
fn the_protocols_client_uses_every_tool_with_and_without_a_handshake() {
    let Some(()) = isolation::enter_with(&[SDK]) else {
        return;
    };
    let calls = json!([
        {"name": "continue", "arguments": {"task": "export"}},
        {"name": "update", "arguments": {"done": ["9.9"]}},
        {"name": "update", "arguments": {"done": ["1.1"]}},
        {"name": "handoff", "arguments": {"shipped": ["The rows"]}},
        {"name": "create", "arguments": {"name": "import"}},
        {"name": "search", "arguments": {"query": DECISION}},
        {"name": "status"},
        {"name": "check"},
    ]);
    let expected = [
        DECISION,
        "help:",
        "1 of 2",
        "SESSION_STATE",
        "Created",
        DECISION,
        "import",
        "Checked 3",
    ];
    for (mode, version) in [("legacy", "2025-11-25"), ("auto", "2026-07-28")] {
        let sandbox = project();
        sandbox.write("client.mjs", include_str!("mcp_client.mjs"));
        let mut node = sandbox.program("node");
        node.arg("client.mjs")
            .arg(isolation::program(SDK))
            .args([mode, &calls.to_string()]);
        let printed: Value = serde_json::from_str(&run(&mut node).ok()).unwrap();
        assert_eq!(printed["version"], version);
        assert_eq!(printed["tools"].as_array().unwrap().len(), 7);
        for (index, text) in expected.into_iter().enumerate() {
            let result = &printed["results"][index];
            assert_has(result["content"][0]["text"].as_str().unwrap(), &[text]);
            assert_eq!(result["isError"], text == "help:");
        }
    }
}

/// The agent resumes a task, makes a mistake and then saves without naming the task.
fn works_in<L: Launcher>(sandbox: &Sandbox, args: &[&str], call: impl Fn(&str, Value) -> Answer) {
    let script = vec![
        call("continue", json!({"task": "export"})),
        call("update", json!({"done": ["9.9"]})),
        call("update", json!({"done": ["1.1"], "state": "SAVED-BY-TOOL"})),
    ];
    let model = &Model::start();
    let sent = L::prompt(Setting { sandbox, model }, args, "Go on with the export", script);
    assert_has(sent.turns.last().unwrap(), &[DECISION, "help:", "export: 1 of 2 done"]);
    assert_has(&sandbox.role("export", "context"), &["SAVED-BY-TOOL"]);
}

#[test]
#[ignore = "needs Codex from npm"]
fn codex_resumes_and_saves_through_the_server() {
    let Some(()) = isolation::enter_with(&[Codex::VARIABLE]) else {
        return;
    };
    let sandbox = project();
    sandbox.write(
        ".codex/config.toml",
        "[mcp_servers.devdocs]\ncommand = \"devdocs\"\nargs = [\"mcp\"]\ntools.update.approval_mode = \"approve\"\n",
    );
    works_in::<Codex>(&sandbox, &[], |tool, arguments| {
        Answer::tool(
            "exec",
            &json!(format!("text(await tools.mcp__devdocs__{tool}({arguments}))")),
        )
    });
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn claude_code_resumes_and_saves_through_the_server() {
    let Some(_) = isolation::enter() else { return };
    let sandbox = project();
    sandbox.write(
        ".mcp.json",
        r#"{"mcpServers": {"devdocs": {"command": "devdocs", "args": ["mcp"]}}}"#,
    );
    works_in::<Claude>(&sandbox, &["--allowedTools=mcp__devdocs"], |tool, arguments| {
        Answer::tool(&format!("mcp__devdocs__{tool}"), &arguments)
    });
}
