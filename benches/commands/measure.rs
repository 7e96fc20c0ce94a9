//! Timing whole processes in turn with their floor, and reading a process's peak memory.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Names a program to time in place of Cargo's own build, such as a release's static one.
pub const BINARY_VARIABLE: &str = "DEVDOCS_BENCH_BINARY";
/// Names an earlier build, whose hooks are the floor for today's.
pub const EARLIER_VARIABLE: &str = "DEVDOCS_BENCH_EARLIER";
const NOW: &str = "2026-03-10";
const MIN_RUNS: usize = 6;
const MAX_RUNS: usize = 400;
const TIME_FOR_A_ROW: Duration = Duration::from_secs(2);

pub fn binary() -> String {
    let named = std::env::var(BINARY_VARIABLE).unwrap_or_else(|_| env!("CARGO_BIN_EXE_devdocs").to_owned());
    std::path::absolute(named).unwrap().to_str().unwrap().to_owned()
}

/// A throwaway project.
pub struct Bench {
    pub dir: PathBuf,
    pub home: tempfile::TempDir,
    pub binary: String,
}

impl Bench {
    pub fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let dir = home.path().join("project");
        std::fs::create_dir(&dir).unwrap();
        Self {
            dir,
            home,
            binary: binary(),
        }
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        // Found beforehand, so that no floor pays for a search of the PATH.
        let found = std::env::split_paths(&path)
            .map(|folder| folder.join(program))
            .find(|path| path.is_file());
        let mut command = Command::new(found.unwrap_or_else(|| program.into()));
        command
            .args(args)
            .current_dir(&self.dir)
            .env_clear()
            .env("PATH", path)
            .env("HOME", self.home.path())
            .env("DEVDOCS_NOW", NOW);
        command.stdin(Stdio::null());
        command
    }

    pub fn devdocs(&self, args: &[&str]) -> Command {
        self.command(&self.binary, args)
    }

    /// The output of a command that must work: a quick failure would pass for a good time.
    pub fn output(&self, mut command: Command) -> String {
        let output = command.output().unwrap();
        assert!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The output of a command that must work, and how long it took.
    pub fn timed(&self, command: Command) -> (String, Duration) {
        let started = Instant::now();
        let output = self.output(command);
        (output, started.elapsed())
    }

    /// The median milliseconds of each command. They take turns, and making a command is not timed.
    pub fn race<const N: usize>(&self, commands: [&dyn Fn() -> Command; N]) -> [f64; N] {
        let runs = commands.map(|make| move || self.timed(make()).1);
        medians(runs.each_ref().map(|run| run as &dyn Fn() -> Duration))
    }
}

/// The median milliseconds of each piece of work, which times itself. They take turns.
pub fn medians<const N: usize>(runs: [&dyn Fn() -> Duration; N]) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::new());
    let begun = Instant::now();
    while times[0].len() < MIN_RUNS || times[0].len() < MAX_RUNS && begun.elapsed() < TIME_FOR_A_ROW {
        for (run, times) in runs.iter().zip(&mut times) {
            times.push(run().as_secs_f64() * 1000.0);
        }
    }
    times.map(|mut times| {
        // The first run warms the caches.
        times.remove(0);
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// The peak resident memory in MiB of a command that takes about `milliseconds`, on Linux. Its output goes to a pipe
/// that is already full, which holds it at its last step while `/proc` is read.
pub fn peak_memory(mut command: Command, milliseconds: f64) -> Option<f64> {
    const PIPE_CAPACITY: usize = 1 << 16;
    std::fs::metadata("/proc/self/status").ok()?;
    let (_reader, mut writer) = std::io::pipe().ok()?;
    writer.write_all(&[0; PIPE_CAPACITY]).ok()?;
    let mut child = command.stdout(writer).spawn().ok()?;
    std::thread::sleep(Duration::from_secs_f64(0.1 + 3.0 * milliseconds / 1000.0));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
    child.kill().and_then(|()| child.wait()).ok()?;
    let kib: f64 = status
        .ok()?
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kib / 1024.0)
}

pub fn print_row(name: &str, [time, floor]: [f64; 2], target: f64) {
    println!("| {name} | {time:.2} | {floor:.2} | {:.2} | {target} |", time / floor);
}
