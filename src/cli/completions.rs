//! `devdocs completions`: a script for a shell, and the task names that the script asks for.

use std::path::PathBuf;

use clap::{CommandFactory, ValueEnum};
use serde::Serialize;

use super::Cli;
use super::output::Report;
use crate::project::{Project, listing};
use crate::sys::Env;
use crate::text::visible::is_steering;

const EXAMPLES: &str = "\
Put the line for your shell in its start-up file; in zsh, after compinit. Task
names complete in bash, zsh and fish.

Examples:
  eval \"$(devdocs completions bash)\"
  eval \"$(devdocs completions zsh)\"
  devdocs completions fish | source
  devdocs completions powershell | Out-String | Invoke-Expression";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: ShellName,
    /// For the scripts: list the tasks that may follow these words of a command line.
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    tasks_after: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ShellName {
    Bash,
    Zsh,
    Fish,
    Powershell,
}

#[derive(Serialize)]
pub struct Completions {
    text: String,
}

pub fn run(args: &Args) -> Completions {
    Completions {
        text: if args.tasks_after.is_empty() {
            script(args.shell)
        } else {
            task_names(&args.tasks_after).unwrap_or_default()
        },
    }
}

fn script(shell: ShellName) -> String {
    let generate = |shell: clap_complete::Shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "devdocs", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    match shell {
        ShellName::Bash => generate(clap_complete::Shell::Bash) + include_str!("../../templates/completion.bash"),
        ShellName::Fish => generate(clap_complete::Shell::Fish) + include_str!("../../templates/completion.fish"),
        ShellName::Zsh => generate(clap_complete::Shell::Zsh).replacen(
            "_devdocs() {\n",
            include_str!("../../templates/completion.zsh"),
            1,
        ),
        ShellName::Powershell => generate(clap_complete::Shell::PowerShell),
    }
}

/// One name a line, if the next word is a TASK. The real parser decides that, so the scripts know no flag.
fn task_names(words: &[String]) -> Option<String> {
    const NEXT_WORD: &str = "\0";
    let line = words.iter().map(String::as_str).chain([NEXT_WORD]);
    let matches = Cli::command().ignore_errors(true).try_get_matches_from(line).ok()?;
    let (_, command) = matches.subcommand()?;
    let mut tasks = ["task", "tasks"]
        .into_iter()
        .filter_map(|id| command.try_get_raw(id).ok()?)
        .flatten();
    tasks.find(|typed| *typed == NEXT_WORD)?;
    let path = |id| command.try_get_one::<PathBuf>(id).ok().flatten().map(PathBuf::as_path);
    let project = Project::find(&Env::read(path("folder"), path("root"), crate::agent::detect_caller()).ok()?).ok()?;
    let archived = matches!(command.try_get_one("restore"), Ok(Some(true)));
    let tasks = listing::list(&project, archived).ok()?.tasks;
    let mut names = String::new();
    for task in tasks.iter().filter(|task| task.archived == archived) {
        // A name that is shown with `?` in it would not reach its task.
        if !task
            .dir
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .contains(is_steering)
        {
            names.push_str(&format!("{}\n", task.name));
        }
    }
    Some(names)
}

impl Report for Completions {
    fn text(&self) -> String {
        self.text.clone()
    }
}
