//! What a `FILE|-` argument names. This is the only reader of standard input for notes and plans.

use std::fs::File;
use std::io::{self, IsTerminal};

use anyhow::Result;

use crate::markdown::Document;
use crate::sys::{self, Env};

pub fn read(env: &Env, argument: &str) -> Result<Document> {
    if argument == "-" {
        if io::stdin().is_terminal() {
            eprintln!("Reading standard input. End it with Ctrl-D.");
        }
        return sys::read::stream(io::stdin().lock(), "standard input");
    }
    let path = env.path(argument);
    // A task's own files may not be pipes, but one that the user names, such as a shell's `<(…)`, is fine.
    let is_pipe = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    if is_pipe {
        let pipe = File::open(path).map_err(|error| sys::read::unreadable(argument, &error))?;
        return sys::read::stream(pipe, argument);
    }
    sys::read::document(&path, argument)
}
