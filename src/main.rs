//! Parses the arguments, runs one command, prints its error and chooses the exit status.

mod adr;
mod advice;
mod agent;
mod brief;
mod capture;
mod check;
mod cli;
mod edit;
mod error;
mod git;
mod handoff;
mod journal;
mod lesson;
mod markdown;
mod mcp;
mod merge;
mod ops;
mod project;
mod recap;
mod report;
mod rules;
mod search;
mod session;
mod sys;
mod task;
mod text;
mod vocabulary;
mod wording;

use std::process::ExitCode;

use cli::Cli;
use cli::output::{self, Output};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    // The hook runs on every prompt and every tool call, so it does not wait for the full parser.
    if let Some(args) = cli::hook::Args::as_installed(&arguments) {
        return cli::hook::run(None, None, &args);
    }
    let (output, result) = match Cli::parse(&arguments) {
        Ok(cli) => (cli.output(), cli.run(mcp::serve)),
        // Exit status 2 from a hook would reject the user's prompt.
        Err(usage) if usage.use_stderr() && arguments.get(1).is_some_and(|first| first == "hook") => {
            return cli::hook::run(None, None, &cli::hook::Args::default());
        }
        Err(usage) if usage.use_stderr() && arguments.iter().any(|argument| argument == "--json") => {
            (Output::Json, Err(output::usage_error(&usage)))
        }
        Err(usage) => usage.exit(),
    };
    match result {
        Ok(status) => status,
        Err(error) => {
            output.print_error(&error);
            ExitCode::from(2)
        }
    }
}
