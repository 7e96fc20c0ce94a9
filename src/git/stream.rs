//! A git process that is read bit by bit, and may be asked one question after another. No read waits for ever.

use std::ffi::OsStr;
use std::io::{self, BufRead, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::Git;
use crate::sys::process::{self, ErrorOutput, Failure};

/// How long git may say nothing before it counts as hung.
pub const TIMEOUT: Duration = Duration::from_secs(10);
/// What ends a field in the output of a command with `-z`.
pub const NUL: u8 = 0;
/// How far git may run ahead of the reader.
const MAX_WAITING_CHUNKS: usize = 256;
const CHUNK_BYTES: usize = 16 * 1024;

/// Dropping a stream kills its process.
pub struct Stream {
    child: Child,
    errors: ErrorOutput,
    waiting: Receiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
    deadline: Option<Instant>,
}

impl Stream {
    /// A command that prints all it has to say.
    pub fn output_of(git: &Git, args: &[impl AsRef<OsStr>]) -> Result<Self, Failure> {
        Self::start(git.command(args).env("GIT_FLUSH", "0"))
    }

    /// A command that answers what `send` gives it.
    pub fn interactive(git: &Git, args: &[&str]) -> Result<Self, Failure> {
        Self::start(git.command(args).env("GIT_FLUSH", "1").stdin(Stdio::piped()))
    }

    fn start(command: &mut Command) -> Result<Self, Failure> {
        let mut child = command.spawn().map_err(|_| Failure::NotInstalled)?;
        let (sender, waiting) = mpsc::sync_channel(MAX_WAITING_CHUNKS);
        let mut stream = Self {
            errors: ErrorOutput::of(&mut child),
            child,
            waiting,
            current: io::Cursor::default(),
            deadline: None,
        };
        let stdout = stream.child.stdout.take().ok_or(Failure::Refused)?;
        thread::Builder::new()
            .spawn(move || forward_chunks(stdout, &sender))
            .map_err(|_| Failure::Refused)?;
        Ok(stream)
    }

    /// From now on git is waited for until `deadline`, in place of `TIMEOUT` for each read.
    pub fn set_deadline(&mut self, deadline: Instant) {
        self.deadline = Some(deadline);
    }

    fn time_left(&self) -> Duration {
        self.deadline
            .map_or(TIMEOUT, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A question is far smaller than a pipe's buffer, so sending one does not wait.
    pub fn send(&mut self, question: &str) -> Result<(), Failure> {
        let stdin = self.child.stdin.as_mut().ok_or(Failure::Refused)?;
        stdin.write_all(question.as_bytes()).map_err(as_failure)
    }

    /// The output up to the next `terminator`, or `None` once git has ended with success.
    pub fn next_field(&mut self, terminator: u8) -> Result<Option<String>, Failure> {
        let mut field = Vec::new();
        self.read_until(terminator, &mut field).map_err(as_failure)?;
        if field.pop() == Some(terminator) {
            return Ok(Some(String::from_utf8_lossy(&field).into_owned()));
        }
        let exit_by = Instant::now() + self.time_left().max(process::EXIT_GRACE);
        match process::wait_until(&mut self.child, exit_by) {
            Some(status) if status.success() => Ok(None),
            Some(_) => Err(Failure::Refused),
            None => Err(Failure::TimedOut),
        }
    }

    /// As `next_field`, where the output must go on.
    pub fn required_field(&mut self, terminator: u8) -> Result<String, Failure> {
        self.next_field(terminator)?.ok_or(Failure::Refused)
    }

    pub fn peek(&mut self) -> Result<Option<u8>, Failure> {
        Ok(self.fill_buf().map_err(as_failure)?.first().copied())
    }

    pub fn skip_bytes(&mut self, count: u64) -> Result<(), Failure> {
        io::copy(&mut self.take(count), &mut io::sink()).map_err(as_failure)?;
        Ok(())
    }

    pub fn next_bytes(&mut self, count: usize) -> Result<Vec<u8>, Failure> {
        let mut bytes = vec![0; count];
        self.read_exact(&mut bytes).map_err(as_failure)?;
        Ok(bytes)
    }

    /// What a git that has ended wrote to its standard error.
    pub fn error_text(&self) -> Option<String> {
        self.errors.text()
    }
}

/// Passes git's output on until it ends, or until the stream is dropped.
fn forward_chunks(mut stdout: ChildStdout, sender: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    while let Ok(length) = stdout.read(&mut buffer) {
        if length == 0 || sender.send(buffer[..length].to_vec()).is_err() {
            break;
        }
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to map_err")]
fn as_failure(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::TimedOut => Failure::TimedOut,
        _ => Failure::Refused,
    }
}

impl BufRead for Stream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.current.fill_buf()?.is_empty() {
            match self.waiting.recv_timeout(self.time_left()) {
                Ok(chunk) => self.current = io::Cursor::new(chunk),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.current.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.current.consume(count);
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.current.read(buffer)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        process::kill(&mut self.child);
    }
}
