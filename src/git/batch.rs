//! A git command that stays running and answers questions in turn, so that many questions cost one process.

use super::Git;
use super::stream::Stream;
use crate::sys::process::Failure;

/// A question that git cannot answer may end its process. The next question gets a new one, but not without end.
const MAX_FAILURES: usize = 3;

pub struct BatchProcess {
    args: &'static [&'static str],
    /// `None` before the first question, and after a failure.
    stream: Option<Stream>,
    failures: usize,
    has_hung: bool,
}

impl BatchProcess {
    pub fn new(args: &'static [&'static str]) -> Self {
        Self {
            args,
            stream: None,
            failures: 0,
            has_hung: false,
        }
    }

    /// Whether it is of no use to ask again.
    pub fn has_given_up(&self) -> bool {
        self.has_hung || self.failures == MAX_FAILURES
    }

    /// `exchange` sends one question and reads all of its answer.
    pub fn ask<T>(
        &mut self,
        git: &Git,
        exchange: impl FnOnce(&mut Stream) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let answer = self.running(git).and_then(exchange);
        if let Err(failure) = answer {
            self.stream = None;
            self.failures += 1;
            self.has_hung = failure == Failure::TimedOut;
        }
        answer
    }

    fn running(&mut self, git: &Git) -> Result<&mut Stream, Failure> {
        let stream = match self.stream.take() {
            Some(stream) => stream,
            None => Stream::interactive(git, self.args)?,
        };
        Ok(self.stream.insert(stream))
    }
}
