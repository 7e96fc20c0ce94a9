//! The commands that run devdocs's hook. Settings are shared between systems, so no command depends on where `init` ran.
//!
//! In every shell, a teammate without the binary sees no error, and no failure can become the exit status that rejects a
//! prompt or a tool. Without the binary the shell takes the event, since a client reports a pipe that closes before it has
//! written everything. There is no `$`, which Gemini CLI would expand, and no `"`, which Windows would have to escape.

use super::Scope;

/// What every handler that runs the hook contains, a hand-written one too.
pub const BARE_HOOK_COMMAND: &str = "devdocs hook";

/// The command line of one agent's hooks in one scope.
#[derive(Clone)]
pub struct HookCommand {
    /// What a handler must contain to count, a hand-written one too.
    pub essence: String,
    /// The program and its arguments.
    pub words: String,
    /// What `init` wrote in an earlier release. It is replaced, and taken out by a removal.
    pub earlier: Option<&'static str>,
}

impl HookCommand {
    /// The user's hook says that it is the user's, so that an event which the project's hook gets too is answered once.
    pub fn for_agent(key: &str, scope: Scope) -> Self {
        let essence = format!("{BARE_HOOK_COMMAND} --agent {key}");
        let words = match scope {
            Scope::User => format!("{essence} --user"),
            Scope::Project | Scope::Local => essence.clone(),
        };
        Self {
            essence,
            words,
            earlier: None,
        }
    }

    pub fn for_sh(&self) -> String {
        let words = &self.words;
        format!("command -v devdocs >/dev/null 2>&1 || {{ cat >/dev/null 2>&1; exit 0; }}; {words} || exit 0")
    }

    /// Only an application is looked for. Otherwise npm's `devdocs.ps1` would win, and Windows refuses scripts by default.
    pub fn for_powershell(&self) -> String {
        let program = "(Get-Command devdocs -CommandType Application -ErrorAction Stop)[0]";
        let words = self.words.replacen("devdocs", program, 1);
        format!("try {{ & {words} }} catch {{ [void][Console]::In.ReadToEnd() }}; exit 0")
    }

    /// For a client that gives one command to `sh` on one system and to PowerShell on another. Each shell takes the other's
    /// part for a comment. A backslash escapes nothing in PowerShell, so there `<#` is outside the quotes and opens a comment
    /// that `#>` closes. To `sh`, `<#` is quoted, and the `#` of `#>` starts a comment.
    pub fn for_any_shell(&self) -> String {
        let sh = self.for_sh();
        let powershell = self.for_powershell();
        format!(r"echo \'' <# ' >/dev/null; {sh} #> | Out-Null; {powershell}")
    }

    /// Whether some version of `init` wrote `command`.
    pub fn is_own(&self, command: &str) -> bool {
        command == self.for_sh() || command == self.for_any_shell() || self.earlier == Some(command)
    }
}
