//! `devdocs hook`: reads an agent's event from standard input, and prints the reply. It never fails and never blocks
//! the user.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use super::output;
use crate::agent::{self, Agent};
use crate::ops::Context;
use crate::ops::init::out_of_date;
use crate::project::state::off_record::OffRecord;
use crate::session;
use crate::sys::env::FolderChoice;
use crate::sys::read::MAX_BYTES;
use crate::sys::stdin::TimedInput;
use crate::sys::{Actor, Env, resolve};
use crate::wording::shell::Shell;

const INPUT_TIMEOUT: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
`devdocs init` installs it. It always exits 0. DEVDOCS_HOOKS=off silences it.

Example:
  echo '{\"hook_event_name\":\"SessionStart\",\"source\":\"compact\"}' | devdocs hook";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What a later version may be given must not be a usage error, whose exit status rejects the user's prompt.
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

impl Args {
    /// The arguments, if the command line is one that `init` or the plugin installs.
    pub fn as_installed(command_line: &[OsString]) -> Option<Self> {
        let [_program, command, words @ ..] = command_line else {
            return None;
        };
        let is_installed = words
            .first()
            .is_none_or(|first| first == "--agent" || first == "--plugin" || first == "--claude");
        (command == "hook" && is_installed).then(|| Self {
            words: words.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        })
    }

    fn agent_key(&self) -> Option<&str> {
        let mut from_flag = self.words.iter().skip_while(|word| *word != "--agent");
        from_flag.nth(1).map(String::as_str)
    }
}

pub fn run(folder: Option<&Path>, root: Option<&Path>, args: &Args) -> ExitCode {
    std::panic::set_hook(Box::new(|_| std::process::exit(0)));
    let decode = |payload: &[u8]| {
        let agent = agent::sender(args.agent_key(), payload)?;
        Ok((agent, agent.decode(payload)?))
    };
    let Some((agent, Some(mut event))) = receive(decode) else {
        return ExitCode::SUCCESS;
    };
    let context = session_context(agent, event.folder.as_deref().or(folder), root, event.session.clone());
    if agent::hooks_are_switched_off() {
        // What the hooks did not keep must not be read from the session's transcript later.
        if let Ok(context) = context {
            OffRecord::note_hooks_are_off(&context.env, &context.project);
        }
        return ExitCode::SUCCESS;
    }
    let reply = match context {
        Ok(context) => session::handle(&context, &mut event, agent, &args.words.join(" "))
            .followed_by(out_of_date::notice(&context, &event, agent.capabilities())),
        Err(refusal) => session::handle_without_project(&event, &refusal, &Shell),
    };
    let _ = output::print(&agent.encode(&event, &reply));
    ExitCode::SUCCESS
}

/// Reads standard input up to the end of one JSON object, and decodes it. It does not wait for the end of the input,
/// which some callers never close.
pub fn receive<T>(decode: impl Fn(&[u8]) -> serde_json::Result<T>) -> Option<T> {
    let input = TimedInput::new(INPUT_TIMEOUT)?;
    let mut bytes = Vec::new();
    while bytes.len() as u64 <= MAX_BYTES {
        bytes.append(&mut input.next_chunk()?);
        if bytes.trim_ascii_end().ends_with(b"}") {
            match decode(&bytes) {
                // The brace closed an inner object, and more is to come.
                Err(error) if error.is_eof() => {}
                Err(_) => break,
                Ok(decoded) => return Some(decoded),
            }
        }
    }
    // What is of no use is still read, so that the caller's write does not fail.
    while input.next_chunk().is_some() {}
    None
}

/// The context for the folder and the session that an agent named, which need not be those of this process.
pub fn session_context(
    agent: &dyn Agent,
    folder: Option<&Path>,
    root: Option<&Path>,
    session: Option<String>,
) -> Result<Context> {
    let start_folder = agent.start_folder().and_then(|start| resolve(&start).ok());
    let folder = match folder {
        // The agent may have removed the worktree that it was in.
        Some(gone) if !gone.is_dir() => start_folder.as_deref().or(folder),
        _ => folder,
    };
    let mut env = Env::read(folder, root, Actor::Agent { session })?;
    env.folder_choice = FolderChoice::OfEvent { start_folder };
    env.ignores_bad_config = true;
    let mut context = Context::new(env, &Shell)?;
    if !context.project.has_opted_in() {
        context.project.is_set_up = agent::is_set_up_for(&context.env, &context.project);
    }
    Ok(context)
}
