//! devdocs's entries in the list at `permissions.allow`. `init` adds its own even where the user has the same one, so
//! that a removal on any machine takes one copy and leaves the user's.

use serde_json::Value;

/// With this an agent could send the hook a prompt, which would later be quoted as the user's words. `init` once gave it.
pub const HOOK_PERMISSION: &str = "Bash(devdocs hook *)";

/// Claude Code's tools that run commands. Each has rules of its own.
pub const SHELL_TOOLS: [&str; 2] = ["Bash", POWERSHELL_TOOL];
const POWERSHELL_TOOL: &str = "PowerShell";

/// Those of `wanted` that an `init` which has been here gave. Where most of PowerShell's are missing, it was an older
/// one, and the few that are there are the user's.
pub fn given_by_init(allowed: &[Value], wanted: &[String]) -> Vec<String> {
    let (for_powershell, others): (Vec<_>, Vec<_>) = wanted
        .iter()
        .cloned()
        .partition(|name| name.starts_with(POWERSHELL_TOOL));
    let present = for_powershell
        .iter()
        .filter(|name| allowed.iter().any(|entry| entry == *name));
    if present.count() > for_powershell.len() / 2 {
        wanted.to_vec()
    } else {
        others
    }
}

/// These, and what `init` once gave.
pub fn with_retired(permissions: &[String]) -> Vec<String> {
    [permissions, &[HOOK_PERMISSION.to_owned()]].concat()
}

/// Whether a permission lets the agent run `devdocs hook` by naming it, or all of devdocs.
pub fn covers_hook(permission: &str) -> bool {
    let after_tool = |tool: &&str| permission.strip_prefix(tool)?.strip_prefix("(devdocs");
    let Some(pattern) = SHELL_TOOLS.iter().find_map(after_tool) else {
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
