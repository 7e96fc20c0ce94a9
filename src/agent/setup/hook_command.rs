//! The commands that run devdocs's hook, and the rule that tells one of devdocs's own, of any version, from the user's.
//!
//! Each ends in `exit 0`, so that neither a missing binary nor a failure becomes the status that rejects a prompt. None
//! has a comment, which would turn a payload that a client appends into shell code, or a `$`, which Gemini CLI expands.

use super::Scope;

/// What every handler that runs the hook contains, a hand-written one too.
pub const BARE_HOOK_COMMAND: &str = "devdocs hook";

/// The words with which `sh` and PowerShell look for a program, pass over its absence and silence it, and a flag that
/// only labels the hook.
const IDLE_WORDS: &str = "command -v echo cat /dev/null exit 0 1 2 \
    try catch Get-Command -CommandType Application -ErrorAction Stop Out-Null void Console In.ReadToEnd \
    --settings";
const SHELL_PUNCTUATION: &str = r" (){}[]<>|&;:#'\";

/// The command line of one agent's hooks in one scope.
#[derive(Clone)]
pub struct HookCommand {
    /// What a handler must contain to count, a hand-written one too.
    pub essence: String,
    /// The program and its arguments.
    pub words: String,
}

impl HookCommand {
    /// The user's hook says that it is the user's, so that an event which the project's hook gets too is answered once.
    pub fn for_agent(key: &str, scope: Scope) -> Self {
        let essence = format!("{BARE_HOOK_COMMAND} --agent {key}");
        let words = match scope {
            Scope::User => format!("{essence} --user"),
            Scope::Project | Scope::Local => essence.clone(),
        };
        Self { essence, words }
    }

    /// A teammate without the binary sees nothing. `cat` then takes the event, since a client reports a pipe that closes
    /// before it has written everything. The brackets bring an appended here-document to devdocs.
    pub fn for_sh(&self) -> String {
        format!("( {} || cat >/dev/null; exit 0 ) 2>/dev/null", self.words)
    }

    /// `sh` runs this too. In either shell, a missing binary is named on standard error.
    pub fn for_powershell(&self) -> String {
        format!("{}; exit 0", self.words)
    }

    /// Whether `command` runs this hook, guards against its failure, and does nothing else. Whichever version of `init`
    /// wrote it, nothing is lost by replacing it. A path, a variable, an option or another program makes it the user's.
    pub fn is_own(&self, command: &str) -> bool {
        let is_known = |word: &str| {
            self.words
                .split(' ')
                .chain(IDLE_WORDS.split(' '))
                .any(|known| known == word)
        };
        let words: Vec<&str> = command.split(|c| SHELL_PUNCTUATION.contains(c)).collect();
        ["devdocs", "hook", "exit"].iter().all(|needed| words.contains(needed))
            && words.iter().all(|word| word.is_empty() || is_known(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_does_anything_more_is_the_users() {
        let hook = HookCommand::for_agent("codex", Scope::Project);
        assert!(hook.is_own(&hook.for_sh()) && hook.is_own(&hook.for_powershell()));
        assert!(hook.is_own("devdocs hook --agent codex 2>/dev/null || exit 0"));
        for users in [
            "devdocs hook --agent codex",
            "./devdocs hook --agent codex; exit 0",
            "DEVDOCS_TASK=kiln devdocs hook --agent codex; exit 0",
            "devdocs hook --agent codex --root dev; exit 0",
            "devdocs hook --agent codex 2>>hook.log; exit 0",
            "make lint; devdocs hook --agent codex; exit 0",
            "exit 0",
        ] {
            assert!(!hook.is_own(users), "{users}");
        }
    }
}
