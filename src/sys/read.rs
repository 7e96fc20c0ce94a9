//! Reading files and streams, within the size limit and without ever waiting on a FIFO or a device.
//!
//! Each function takes the name to show in its errors, since only the caller knows what the path is relative to.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use crate::error::ErrorKind;
use crate::markdown::Document;

const MAX_MEBIBYTES: u64 = 16;
pub const MAX_BYTES: u64 = MAX_MEBIBYTES * 1024 * 1024;

/// A file's bytes, or `None` where there is no such file.
pub fn optional_bytes(path: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    let metadata = match path.metadata() {
        Ok(metadata) => metadata,
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(unreadable(name, &error)),
    };
    if !metadata.is_file() {
        let kind = if metadata.is_dir() {
            "a folder"
        } else {
            "a pipe, socket or device"
        };
        return Err(ErrorKind::BadInput.error(
            format!("cannot read {name}: it is {kind}, not a file"),
            "rename or remove it",
        ));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large(name));
    }
    let file = File::open(path).map_err(|error| unreadable(name, &error))?;
    Ok(Some(read_within_limit(file, metadata.len(), name)?))
}

pub fn optional_document(path: &Path, name: &str) -> Result<Option<Document>> {
    match optional_bytes(path, name)? {
        Some(bytes) => Ok(Some(decode(bytes, name)?)),
        None => Ok(None),
    }
}

pub fn document(path: &Path, name: &str) -> Result<Document> {
    optional_document(path, name)?.ok_or_else(|| {
        let why = if path.is_symlink() {
            "it is a link to a file that does not exist"
        } else {
            "there is no such file"
        };
        ErrorKind::NotFound.error(format!("cannot read {name}: {why}"), "check the path")
    })
}

/// All that a pipe delivers.
pub fn stream(reader: impl Read, name: &str) -> Result<Document> {
    decode(read_within_limit(reader, 0, name)?, name)
}

fn decode(bytes: Vec<u8>, name: &str) -> Result<Document> {
    Document::decode(bytes).with_context(|| format!("cannot read {name}"))
}

fn read_within_limit(reader: impl Read, expected_bytes: u64, name: &str) -> Result<Vec<u8>> {
    // With one byte to spare, the read that finds the end needs no larger buffer.
    let mut bytes = Vec::with_capacity(expected_bytes as usize + 1);
    reader
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large(name));
    }
    Ok(bytes)
}

pub fn too_large(name: &str) -> anyhow::Error {
    ErrorKind::OverLimit.error(
        format!("{name} is over the limit of {MAX_MEBIBYTES} MiB"),
        "move logs and other bulk to a file of their own",
    )
}

pub fn unreadable(name: &str, error: &io::Error) -> anyhow::Error {
    ErrorKind::System.error(
        format!("cannot read {name}: {}", cause(error)),
        "check its permissions and any link, and run the command again",
    )
}

/// An I/O error in words, without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}
