//! Starting other programs, and waiting for them no longer than a deadline.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// A process's output ends just before the process does, so its exit gets this long even after the deadline.
pub const EXIT_GRACE: Duration = Duration::from_millis(100);
/// The pause between two looks at a process doubles from the first to the longest, since most processes end at once.
const FIRST_PAUSE: Duration = Duration::from_micros(20);
const MAX_PAUSE: Duration = Duration::from_millis(20);
/// How much of a process's standard error is kept.
const MAX_ERROR_BYTES: u64 = 64 * 1024;
/// How long standard error may take to close after its process has ended.
const ERROR_TIMEOUT: Duration = Duration::from_millis(50);

/// Why a program gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NotInstalled,
    TimedOut,
    /// The program ran, and exited with a status other than 0.
    Refused,
}

/// A command that runs while its caller does other work. Dropping it kills the command.
pub struct Running {
    /// `None` if the command could not start.
    process: Option<Process>,
}

struct Process {
    child: Child,
    output: Receiver<Vec<u8>>,
    errors: ErrorOutput,
}

impl Running {
    /// Starts a command whose standard output is piped.
    pub fn new(mut command: Command) -> Self {
        let Ok(mut child) = command.spawn() else {
            return Self { process: None };
        };
        let output = read_output(&mut child);
        let errors = ErrorOutput::of(&mut child);
        Self {
            process: Some(Process { child, output, errors }),
        }
    }

    /// The command's standard output, if it succeeds by the deadline.
    pub fn finish(mut self, deadline: Instant) -> Result<Vec<u8>, Failure> {
        self.wait(deadline)
    }

    /// As `finish`, for a caller that may want `error_text` afterwards.
    pub fn wait(&mut self, deadline: Instant) -> Result<Vec<u8>, Failure> {
        let process = self.process.as_mut().ok_or(Failure::NotInstalled)?;
        let time_left = deadline.saturating_duration_since(Instant::now());
        let output = process.output.recv_timeout(time_left).map_err(|_| Failure::TimedOut)?;
        match wait_until(&mut process.child, deadline.max(Instant::now() + EXIT_GRACE)) {
            Some(status) if status.success() => Ok(output),
            Some(_) => Err(Failure::Refused),
            None => Err(Failure::TimedOut),
        }
    }

    /// What a command that has ended wrote to its standard error.
    pub fn error_text(&self) -> Option<String> {
        self.process.as_ref()?.errors.text()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            kill(&mut process.child);
        }
    }
}

/// Reads all of a child's standard output on another thread.
fn read_output(child: &mut Child) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    if let Some(mut stdout) = child.stdout.take() {
        // If no thread can start, the sender is dropped and the wait ends at once.
        let _ = thread::Builder::new().spawn(move || {
            let mut output = Vec::new();
            if stdout.read_to_end(&mut output).is_ok() {
                let _ = sender.send(output);
            }
        });
    }
    receiver
}

/// What a process writes to its standard error. A thread reads it, so that a full pipe never stalls the process.
pub struct ErrorOutput(Receiver<Vec<u8>>);

impl ErrorOutput {
    pub fn of(child: &mut Child) -> Self {
        let (sender, receiver) = mpsc::channel();
        if let Some(mut stderr) = child.stderr.take() {
            let _ = thread::Builder::new().spawn(move || {
                let mut kept = Vec::new();
                let _ = stderr.by_ref().take(MAX_ERROR_BYTES).read_to_end(&mut kept);
                let _ = sender.send(kept);
                let _ = io::copy(&mut stderr, &mut io::sink());
            });
        }
        Self(receiver)
    }

    /// The text, once the process has ended. It can be taken only once.
    pub fn text(&self) -> Option<String> {
        let bytes = self.0.recv_timeout(ERROR_TIMEOUT).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// A process's exit status, if it ends by the deadline.
pub fn wait_until(child: &mut Child, deadline: Instant) -> Option<ExitStatus> {
    let mut pause = FIRST_PAUSE;
    loop {
        let status = child.try_wait().ok()?;
        if status.is_some() || Instant::now() >= deadline {
            return status;
        }
        thread::sleep(pause);
        pause = (pause * 2).min(MAX_PAUSE);
    }
}

/// Ends a process, and waits for it so that it leaves no zombie. The process may have ended already.
pub fn kill(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
}

/// Ends a process that a `ShellProgram` started, and every process that it started in turn.
pub fn kill_tree(child: &mut Child) {
    kill_descendants(child);
    kill(child);
}

#[cfg(unix)]
fn kill_descendants(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(not(unix))]
fn kill_descendants(child: &Child) {
    use std::process::Stdio;
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &child.id().to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
}
