//! The MCP front end: a tool call in, text out, over standard input and output. This is the only user of rmcp and tokio.

mod arguments;
mod caller;
mod roots;
mod spelling;
mod tools;
mod transport;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

use self::caller::ServerState;
use self::spelling::ToolCalls;
use self::tools::{Access, TOOLS, ToolSpec};
use self::transport::StandardStreams;
use crate::error::{self, ErrorKind};
use crate::text::visible::is_steering;

const INSTRUCTIONS: &str = "devdocs keeps a long task's plan, notes and checklist. Call `continue` to resume work, also \
after a compaction, and `update` after each step or decision.";

/// The key of a call's `_meta` under which Codex names the chat.
const CHAT_KEY: &str = "threadId";

struct Server {
    state: Mutex<ServerState>,
}

/// Answers until the client closes standard input.
pub fn serve(folder: Option<&Path>, root: Option<&Path>) -> Result<()> {
    let server = Server {
        state: Mutex::new(ServerState::new(folder, root)?),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        match server.serve(StandardStreams::open()).await {
            Ok(running) => running.waiting().await.map(drop).context("the MCP server failed"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(failure) => Err(failure).context("the MCP client did not begin as the protocol asks"),
        }
    })
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("devdocs", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(describe).collect()))
    }

    /// A call takes milliseconds, so it runs on the server's one thread. Calls take the lock in the order they came.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name() == request.name) else {
            let names: Vec<&str> = TOOLS.iter().map(ToolSpec::name).collect();
            let message = format!("no tool is named {:?}; there are {}", request.name, names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let chat = context.meta.get(CHAT_KEY).and_then(|id| id.as_str());
        let mut state = self.state.lock().await;
        let client_roots = roots::of_client(&context).await;
        let result = tool_result(|| {
            (tool.run)(
                &mut state.caller(chat, &client_roots, &ToolCalls)?,
                request.arguments.unwrap_or_default(),
            )
        });
        Ok(result.into())
    }
}

fn describe(tool: &ToolSpec) -> Tool {
    let annotations = match tool.access {
        Access::Reads => ToolAnnotations::new().read_only(true),
        Access::Adds => ToolAnnotations::new().destructive(false),
        Access::Replaces => ToolAnnotations::new().destructive(true),
    };
    let schema = (tool.schema)().ensure_object().clone();
    Tool::new(tool.name(), tool.description, schema).with_annotations(annotations.open_world(false))
}

/// Whatever goes wrong in `run`, a panic included, becomes a tool error that the model can read.
fn tool_result(run: impl FnOnce() -> Result<String>) -> CallToolResult {
    let outcome = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
        Err(ErrorKind::System.error(
            "devdocs met a fault of its own",
            "the server's log has the cause; look at the task before repeating a write",
        ))
    });
    match outcome {
        Ok(text) => CallToolResult::success(content(text)),
        Err(failure) => {
            let mut text = format!("error: {failure:#}");
            if let Some(advice) = error::advice_of(&failure) {
                text += &format!("\nhelp: {}", advice.spell(&ToolCalls));
            }
            CallToolResult::error(content(text))
        }
    }
}

/// Clients show results in terminals, which control characters from a file could drive.
fn content(mut text: String) -> Vec<ContentBlock> {
    text.retain(|c| !is_steering(c) || c == '\n' || c == '\t');
    vec![ContentBlock::text(text)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_is_a_tool_error() {
        assert_eq!(super::tool_result(|| panic!("a fault")).is_error, Some(true));
    }
}
