//! The folders that the client works in. They change under a running server, as when a chat enters a worktree.

use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::service::RequestContext;

use crate::sys::resolve;

const PATIENCE: Duration = Duration::from_secs(2);

/// The client's roots that are folders on this machine. A client that does not tell has none.
#[expect(
    deprecated,
    reason = "the newest protocol drops roots, and clients still speak the ones before it"
)]
pub async fn of_client(context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
    if context
        .client_capabilities()
        .is_none_or(|offered| offered.roots.is_none())
    {
        return Vec::new();
    }
    match tokio::time::timeout(PATIENCE, context.peer.list_roots()).await {
        Ok(Ok(listed)) => listed.roots.iter().filter_map(|root| folder_at(&root.uri)).collect(),
        _ => Vec::new(),
    }
}

fn folder_at(uri: &str) -> Option<PathBuf> {
    let encoded = uri.strip_prefix("file://")?;
    let encoded = encoded.strip_prefix("localhost").unwrap_or(encoded);
    let decoded = percent_decode_str(encoded).decode_utf8().ok()?;
    // Anything before the slash names another machine. On Windows a drive follows it.
    let after_slash = decoded.strip_prefix('/')?;
    let path = PathBuf::from(if cfg!(windows) { after_slash } else { &decoded });
    resolve(&path).ok().filter(|real| real.is_dir())
}
