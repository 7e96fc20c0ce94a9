//! `init --allow-commands`: a person reads each `verify` command at a terminal, and says yes or no.

use std::io::{self, IsTerminal};

use anyhow::Result;

use crate::error::fail;
use crate::project::Project;
use crate::project::config::{self, Verify};
use crate::project::verify::Approvals;
use crate::sys::Env;

/// The commands that are approved now: those that were, and those that the person accepts.
pub fn ask<'a>(env: &Env, project: &'a Project) -> Result<Vec<&'a Verify>> {
    if !io::stdin().is_terminal() {
        return Err(fail(
            "approving commands takes a person at a terminal",
            "nothing was changed; run `devdocs init --allow-commands` in one yourself",
        ));
    }
    if project.config.verify.is_empty() {
        return Err(fail(
            format!("{} has no `verify` command to approve", config::PATH),
            "add one, such as verify: [{run: cargo check}]",
        ));
    }
    let approvals = Approvals::read(env, project);
    let mut approved = Vec::new();
    for command in &project.config.verify {
        if approvals.cover(command) || accepts(project, command)? {
            approved.push(command);
        }
    }
    Ok(approved)
}

fn accepts(project: &Project, command: &Verify) -> Result<bool> {
    // Quoted with escapes, so that no control character can hide a part of it.
    eprint!(
        "After Claude's edits, in {:?}, run\n  {:?}\nAllow it? [y/N] ",
        project.dir.join(&command.dir),
        command.run
    );
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
