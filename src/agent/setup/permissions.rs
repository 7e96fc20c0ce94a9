//! devdocs's entries in the list at `permissions.allow`. `init` adds its own even where the user has the same one, so
//! that a removal on any machine takes one copy and leaves the user's.

use serde_json::Value;

/// With this an agent could send the hook a prompt, which would later be quoted as the user's words. `init` once gave it.
pub const HOOK_PERMISSION: &str = "Bash(devdocs hook *)";

/// Whether a permission lets the agent run `devdocs hook` by naming it, or all of devdocs.
pub fn covers_hook(permission: &str) -> bool {
    let Some(pattern) = permission.strip_prefix("Bash(devdocs") else {
        return false;
    };
    matches!(pattern.trim_matches([' ', ':', '*', ')']), "" | "hook") && pattern != ")"
}

/// Where `allowed` has the entries that `init` added, last first. `users` are known to have been there before it.
pub fn own_indexes(allowed: &[Value], own: &[String], users: &[String]) -> Vec<usize> {
    let mut indexes: Vec<usize> = Vec::new();
    for permission in own {
        let copies: Vec<usize> = (0..allowed.len())
            .filter(|&index| allowed[index] == *permission)
            .collect();
        if copies.len() > 1 || !users.contains(permission) {
            indexes.extend(copies.last());
        }
    }
    indexes.sort_unstable_by(|first, second| second.cmp(first));
    indexes
}
