//! What the first release promised: its flags, JSON keys and exit statuses, and that what it stored still opens.
//!
//! Additions pass these tests. A failure means that a user's script or files would break, so mend the product.

mod exit_statuses;
mod fixture;
mod flags;
mod json_keys;
mod stored_config;
mod stored_install;
mod stored_notes;
mod stored_sessions;
