//! The installed hook commands in each shell that a client gives them to, and bringing earlier ones up to date.

use std::path::Path;

use serde_json::{Value, json};

use crate::session::{Session, project};
use crate::support::{BINARY, Sandbox, assert_has, assert_lacks, binary_folder, feed};

struct Client {
    key: &'static str,
    file: &'static str,
    /// An event at which the client gets the brief.
    event: &'static str,
    /// Where the first handler of an event is in its list.
    handler: &'static str,
    sh_key: &'static str,
    powershell_key: &'static str,
}

const CLIENTS: [Client; 4] = [
    Client {
        key: "claude",
        file: ".claude/settings.json",
        event: "SessionStart",
        handler: "0/hooks/0",
        sh_key: "command",
        powershell_key: "command",
    },
    Client {
        key: "gemini",
        file: ".gemini/settings.json",
        event: "BeforeAgent",
        handler: "0/hooks/0",
        sh_key: "command",
        powershell_key: "command",
    },
    Client {
        key: "codex",
        file: ".codex/hooks.json",
        event: "SessionStart",
        handler: "0/hooks/0",
        sh_key: "command",
        powershell_key: "commandWindows",
    },
    Client {
        key: "copilot",
        file: ".github/hooks/devdocs.json",
        event: "UserPromptSubmit",
        handler: "0",
        sh_key: "bash",
        powershell_key: "powershell",
    },
];

impl Client {
    fn init(&self, sandbox: &Sandbox) {
        sandbox.ok(&["init", "--agent", self.key]);
    }

    fn settings(&self, sandbox: &Sandbox) -> Value {
        serde_json::from_str(&sandbox.read(self.file)).unwrap()
    }

    fn command(&self, sandbox: &Sandbox, key: &str) -> String {
        let pointer = format!("/hooks/SessionStart/{}/{key}", self.handler);
        let settings = self.settings(sandbox);
        settings.pointer(&pointer).unwrap().as_str().unwrap().to_owned()
    }

    /// Changes the handler of every event.
    fn rewrite(&self, sandbox: &Sandbox, change: impl Fn(&mut Value)) {
        let mut settings = self.settings(sandbox);
        for entries in settings["hooks"].as_object_mut().unwrap().values_mut() {
            change(entries.pointer_mut(&format!("/{}", self.handler)).unwrap());
        }
        sandbox.write(self.file, serde_json::to_string_pretty(&settings).unwrap());
    }

    /// Puts back the commands of version 0.2.0.
    fn make_earlier(&self, sandbox: &Sandbox) {
        let words = match self.key {
            "claude" => "hook --settings".to_owned(),
            key => format!("hook --agent {key}"),
        };
        let sh = format!(
            "command -v devdocs >/dev/null 2>&1 || {{ cat >/dev/null 2>&1; exit 0; }}; devdocs {words} || exit 0"
        );
        let powershell = format!(
            "try {{ & (Get-Command devdocs -CommandType Application -ErrorAction Stop)[0] {words} }} \
             catch {{ [void][Console]::In.ReadToEnd() }}; exit 0"
        );
        self.rewrite(sandbox, |handler| {
            if self.has_one_command() {
                handler[self.sh_key] = format!(r"echo \'' <# ' >/dev/null; {sh} #> | Out-Null; {powershell}").into();
            } else {
                handler[self.sh_key] = sh.as_str().into();
                handler[self.powershell_key] = powershell.as_str().into();
            }
        });
    }

    fn has_one_command(&self) -> bool {
        self.sh_key == self.powershell_key
    }

    /// The command that `init` writes where hooks run in PowerShell.
    fn powershell_command(&self, sandbox: &Sandbox) -> String {
        match self.key {
            "claude" => "devdocs hook --claude; exit 0".to_owned(),
            "gemini" if !cfg!(windows) => "devdocs hook --agent gemini; exit 0".to_owned(),
            _ => self.command(sandbox, self.powershell_key),
        }
    }
}

/// `shell` is a program with the options that come before the command.
fn assert_hooks_run_in(shell: &[&str], command_of: fn(&Client, &Sandbox) -> String) {
    for client in &CLIENTS {
        let sandbox = &project(&["窯-kiln"]);
        client.init(sandbox);
        let run_with = |folder: &Path, event: String| {
            let mut command = sandbox.program(shell[0]);
            command.args(&shell[1..]).arg(command_of(client, sandbox));
            command.env("PATH", folder).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
            feed(command, event)
        };
        let event =
            json!({"hook_event_name": client.event, "source": "compact", "prompt": "continue", "cwd": sandbox.dir});
        let answer = run_with(&binary_folder(), event.to_string()).ok();
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert_has(&answer.to_string(), &["窯-kiln"]);

        let missing = run_with(&sandbox.home, String::new());
        assert_eq!((missing.code, missing.out.as_str()), (0, ""));
        assert!(missing.err.is_empty() || command_of(client, sandbox) == client.powershell_command(sandbox));

        // A program that knows no `hook`, and fails.
        let stranger = sandbox.home.join(Path::new(BINARY).file_name().unwrap());
        std::fs::write(&stranger, "#!/bin/sh\nexit 2\n").unwrap();
        #[cfg(unix)]
        std::fs::set_permissions(&stranger, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        assert_eq!(run_with(&sandbox.home, String::new()).ok(), "");
    }
}

#[test]
fn the_hooks_run_in_sh_and_never_block() {
    assert_hooks_run_in(&["sh", "-c"], |client, sandbox| client.command(sandbox, client.sh_key));
    assert_hooks_run_in(&["sh", "-c"], Client::powershell_command);
}

#[test]
#[cfg_attr(not(windows), ignore = "needs PowerShell")]
fn the_hooks_run_in_powershell_and_never_block() {
    let program = if cfg!(windows) { "powershell" } else { "pwsh" };
    assert_hooks_run_in(
        &[program, "-NoProfile", "-NonInteractive", "-Command"],
        Client::powershell_command,
    );
}

#[test]
fn an_earlier_command_is_pointed_out_and_replaced_or_removed() {
    for client in &CLIENTS {
        let sandbox = &project(&["kiln"]);
        client.init(sandbox);
        let current = client.settings(sandbox);
        client.make_earlier(sandbox);
        assert_has(&sandbox.run(&["doctor"]).out, &["out of date", "devdocs init"]);
        client.init(sandbox);
        assert_eq!(client.settings(sandbox), current);
        assert_lacks(&sandbox.run(&["doctor"]).out, &["out of date"]);

        client.make_earlier(sandbox);
        sandbox.ok(&["init", "--remove"]);
        assert!(!sandbox.exists(client.file));
    }
}

#[cfg(unix)]
#[test]
fn doctor_names_the_other_shell_and_the_command_for_both_stays() {
    for client in CLIENTS.iter().filter(|client| client.has_one_command()) {
        let sandbox = &project(&["kiln"]);
        client.init(sandbox);
        assert_has(&sandbox.ok(&["doctor"]), &["is for sh", "PowerShell"]);
        let for_both = client.powershell_command(sandbox);
        client.rewrite(sandbox, |handler| handler[client.sh_key] = for_both.as_str().into());
        client.init(sandbox);
        assert_eq!(client.command(sandbox, client.sh_key), for_both);
        assert_lacks(&sandbox.ok(&["doctor"]), &["is for sh", "out of date"]);
    }
}

#[test]
fn a_payload_that_is_appended_as_a_here_document_reaches_the_hook_as_text() {
    let sandbox = &project(&["kiln"]);
    let claude = &CLIENTS[0];
    claude.init(sandbox);
    let fields = json!({"source": "compact", "prompt": "why does `touch was-run` fail?"});
    let event = Session { sandbox, id: "s" }.payload("SessionStart", &fields);
    let mut shell = sandbox.program("sh");
    shell.args([
        "-c",
        &format!("{} <<'END'\n{event}\nEND", claude.command(sandbox, claude.sh_key)),
    ]);
    assert_has(&feed(shell, "").ok(), &["kiln"]);
    assert!(!sandbox.exists("was-run"));
}

#[test]
fn a_command_for_windows_that_the_user_wrote_stays() {
    for client in CLIENTS.iter().filter(|client| !client.has_one_command()) {
        let sandbox = &Sandbox::new();
        client.init(sandbox);
        client.rewrite(sandbox, |handler| handler[client.powershell_key] = "my-hook.exe".into());
        client.init(sandbox);
        assert_eq!(client.command(sandbox, client.powershell_key), "my-hook.exe");
    }
}

#[test]
fn an_event_that_also_reaches_an_earlier_command_is_answered_once() {
    let sandbox = &project(&["kiln"]);
    let claude = &CLIENTS[0];
    let answer = || {
        let mut shell = sandbox.program("sh");
        shell.args(["-c", &claude.command(sandbox, claude.sh_key)]);
        let event = Session { sandbox, id: "s" }.payload("SessionStart", &json!({"source": "compact"}));
        feed(shell, event.to_string()).ok()
    };
    claude.init(sandbox);
    assert_has(&answer(), &["kiln"]);
    claude.make_earlier(sandbox);
    assert_lacks(&answer(), &["kiln"]);
}
