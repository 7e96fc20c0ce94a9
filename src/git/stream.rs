//! A git process that is read bit by bit, and may be asked one question after another. No read waits for ever.

use std::io::{self, BufRead, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Git;
use crate::sys::process::{self, ErrorOutput, Failure};

/// How long git may say nothing before it counts as hung.
pub const TIMEOUT: Duration = Duration::from_secs(10);
/// How far git may run ahead of the reader, in pieces of at most `PIECE` bytes.
const BACKLOG: usize = 256;
const PIECE: usize = 16 * 1024;

/// Dropping it kills the process.
pub struct Stream {
    child: Child,
    pub errors: ErrorOutput,
    pieces: Receiver<Vec<u8>>,
    piece: io::Cursor<Vec<u8>>,
}

impl Stream {
    /// A command that prints all it has to say.
    pub fn report(git: &Git, args: &[&str]) -> Result<Self, Failure> {
        Self::start(git.command(args).env("GIT_FLUSH", "0"))
    }

    /// A command that answers what `send` gives it.
    pub fn dialogue(git: &Git, args: &[&str]) -> Result<Self, Failure> {
        Self::start(git.command(args).env("GIT_FLUSH", "1").stdin(Stdio::piped()))
    }

    fn start(command: &mut std::process::Command) -> Result<Self, Failure> {
        let mut child = command.spawn().map_err(|_| Failure::NotInstalled)?;
        let (sender, pieces) = mpsc::sync_channel(BACKLOG);
        let stdout = child.stdout.take();
        let stream = Self {
            errors: ErrorOutput::of(&mut child),
            child,
            pieces,
            piece: io::Cursor::default(),
        };
        let mut stdout = stdout.ok_or(Failure::Refused)?;
        let pump = move || {
            let mut buffer = vec![0; PIECE];
            while let Ok(length @ 1..) = stdout.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        };
        std::thread::Builder::new()
            .spawn(pump)
            .map(|_| stream)
            .map_err(|_| Failure::Refused)
    }

    /// A question is far smaller than a pipe's buffer, so this does not wait.
    pub fn send(&mut self, question: &str) -> Result<(), Failure> {
        let stdin = self.child.stdin.as_mut().ok_or(Failure::Refused)?;
        stdin.write_all(question.as_bytes()).map_err(failure)
    }

    /// The output up to the next `end`, or nothing once git has ended well.
    pub fn until(&mut self, end: u8) -> Result<Option<String>, Failure> {
        let mut field = Vec::new();
        self.read_until(end, &mut field).map_err(failure)?;
        if field.pop() == Some(end) {
            let lossy = |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into_owned();
            return Ok(Some(String::from_utf8(field).unwrap_or_else(lossy)));
        }
        let status = process::wait_until(&mut self.child, Instant::now() + TIMEOUT).ok_or(Failure::TimedOut)?;
        if status.success() {
            Ok(None)
        } else {
            Err(Failure::Refused)
        }
    }

    /// As `until`, where the output must go on.
    pub fn expect(&mut self, end: u8) -> Result<String, Failure> {
        self.until(end)?.ok_or(Failure::Refused)
    }

    pub fn peek(&mut self) -> Result<Option<u8>, Failure> {
        Ok(self.fill_buf().map_err(failure)?.first().copied())
    }

    pub fn skip(&mut self, count: u64) -> Result<(), Failure> {
        io::copy(&mut self.take(count), &mut io::sink())
            .map(|_| ())
            .map_err(failure)
    }

    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>, Failure> {
        let mut bytes = vec![0; count];
        self.read_exact(&mut bytes).map_err(failure).map(|()| bytes)
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to map_err")]
fn failure(error: io::Error) -> Failure {
    if error.kind() == io::ErrorKind::TimedOut {
        Failure::TimedOut
    } else {
        Failure::Refused
    }
}

impl BufRead for Stream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece.fill_buf()?.is_empty() {
            match self.pieces.recv_timeout(TIMEOUT) {
                Ok(piece) => self.piece = io::Cursor::new(piece),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.piece.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.piece.consume(count);
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.piece.read(buffer)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
