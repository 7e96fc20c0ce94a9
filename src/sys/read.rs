//! Reading files and standard input, within the size limit and without ever waiting on a FIFO or a device.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::Env;
use crate::error::fail;
use crate::markdown::Document;

pub const MAX_BYTES: u64 = 16 * 1024 * 1024;

/// A file's bytes, or `None` where there is no such file. `shown` names it in errors.
pub fn optional_bytes(path: &Path, shown: &str) -> Result<Option<Vec<u8>>> {
    let metadata = match path.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other.map_err(|error| unreadable(shown, &error))?,
    };
    if !metadata.is_file() {
        let kind = if metadata.is_dir() {
            "a folder"
        } else {
            "a pipe, socket or device"
        };
        return Err(fail(
            format!("cannot read {shown}: it is {kind}, not a file"),
            "rename or remove it",
        ));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large(shown));
    }
    capped(
        File::open(path).map_err(|error| unreadable(shown, &error))?,
        metadata.len(),
        shown,
    )
    .map(Some)
}

pub fn optional_document(path: &Path, shown: &str) -> Result<Option<Document>> {
    optional_bytes(path, shown)?
        .map(|bytes| decode(bytes, shown))
        .transpose()
}

pub fn document(path: &Path, shown: &str) -> Result<Document> {
    optional_document(path, shown)?.ok_or_else(|| {
        let why = if path.is_symlink() {
            "it is a link to a file that does not exist"
        } else {
            "there is no such file"
        };
        fail(format!("cannot read {shown}: {why}"), "check the path")
    })
}

/// What a `FILE|-` argument names. A pipe, such as a shell's `<(…)`, is fine here.
pub fn input(env: &Env, argument: &str) -> Result<Document> {
    if argument == "-" {
        if io::stdin().is_terminal() {
            eprintln!("Reading standard input. End it with Ctrl-D.");
        }
        return decode(capped(io::stdin().lock(), 0, "standard input")?, "standard input");
    }
    let path = env.path(argument);
    if path
        .metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    {
        return decode(
            capped(
                File::open(path).map_err(|error| unreadable(argument, &error))?,
                0,
                argument,
            )?,
            argument,
        );
    }
    document(&path, argument)
}

fn decode(bytes: Vec<u8>, shown: &str) -> Result<Document> {
    Document::decode(bytes).with_context(|| format!("cannot read {shown}"))
}

fn capped(reader: impl Read, expected: u64, shown: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(shown, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        Err(too_large(shown))
    } else {
        Ok(bytes)
    }
}

pub fn too_large(shown: &str) -> anyhow::Error {
    fail(
        format!("{shown} is over the limit of 16 MiB"),
        "move logs and other bulk to a file of their own",
    )
}

pub fn unreadable(shown: &str, error: &io::Error) -> anyhow::Error {
    fail(
        format!("cannot read {shown}: {}", cause(error)),
        "check its permissions and any link, and run the command again",
    )
}

/// An I/O error in words, without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}
