//! What the releases promised: their flags, JSON keys, MCP tools and exit statuses, and that what they stored still opens.
//!
//! Additions pass these tests. A failure means that a user's script or files would break, so mend the product.

mod exit_statuses;
mod fixture;
mod flags;
mod json_keys;
mod mcp_tools;
mod stored_agents;
mod stored_config;
mod stored_conversations;
mod stored_install;
mod stored_notes;
mod stored_outside_root;
mod stored_sessions;
