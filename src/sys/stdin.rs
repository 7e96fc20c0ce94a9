//! Standard input under a deadline, for a caller that may never close it.

use std::io::{self, BufRead, IsTerminal};
use std::time::{Duration, Instant};

pub struct TimedInput {
    deadline: Instant,
}

impl TimedInput {
    /// There is none at a terminal, where nobody would know to type.
    pub fn new(timeout: Duration) -> Option<Self> {
        (!io::stdin().is_terminal()).then(|| Self {
            deadline: Instant::now() + timeout,
        })
    }

    /// What has arrived since the last call. `None` at the end of the input, or at the deadline.
    pub fn next_chunk(&self) -> Option<Vec<u8>> {
        read_within(self.deadline.checked_duration_since(Instant::now())?)
    }
}

/// A thread would cost the hook a tenth of its time.
#[cfg(unix)]
fn read_within(time: Duration) -> Option<Vec<u8>> {
    use rustix::event::{PollFd, PollFlags, poll};
    let ready = poll(
        &mut [PollFd::new(&io::stdin(), PollFlags::IN)],
        Some(&time.try_into().ok()?),
    )
    .ok()?;
    if ready > 0 { read() } else { None }
}

#[cfg(not(unix))]
fn read_within(time: Duration) -> Option<Vec<u8>> {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(read())).ok()?;
    receiver.recv_timeout(time).ok()?
}

fn read() -> Option<Vec<u8>> {
    let mut input = io::stdin().lock();
    let chunk = input.fill_buf().ok()?.to_vec();
    input.consume(chunk.len());
    (!chunk.is_empty()).then_some(chunk)
}
