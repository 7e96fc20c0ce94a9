//! Every released MCP tool, with its arguments and their types.

use serde_json::json;

use crate::mcp::server::Server;
use crate::support::Sandbox;

/// An argument is a string unless it has another type after a colon. `!` marks one that is required.
const TOOLS: &[(&str, &str)] = &[
    ("continue", "task budget:integer"),
    ("status", "task all:boolean"),
    ("search", "query!"),
    ("check", "task since"),
    ("create", "name! goal plan kind"),
    (
        "update",
        "task done:array start:array block:array because drop:array reopen:array edit:array add:array phase state next \
         decision:array supersede avoid:array hypothesis result remove_note note plan pause:boolean unpause:boolean \
         reviewed:boolean",
    ),
    ("handoff", "task shipped:array verified:array needs:array next:array"),
];

#[test]
fn every_tool_takes_its_arguments_and_requires_no_more() {
    let listed = Server::of(&Sandbox::new()).request("tools/list", &json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    for (tool, arguments) in TOOLS {
        let schema = &tools.iter().find(|found| found["name"] == *tool).expect(tool)["inputSchema"];
        for argument in arguments.split(' ') {
            let (name, kind) = argument.split_once(':').unwrap_or((argument, "string"));
            let property = &schema["properties"][name.trim_end_matches('!')];
            assert_eq!(property["type"], kind, "{tool}: {name}");
            if kind == "array" {
                assert_eq!(property["items"]["type"], "string", "{tool}: {name}");
            }
        }
        for required in schema["required"].as_array().into_iter().flatten() {
            let marked = format!("{}!", required.as_str().unwrap());
            assert!(
                arguments.split(' ').any(|argument| argument == marked),
                "{tool} now requires {required}"
            );
        }
    }
}
