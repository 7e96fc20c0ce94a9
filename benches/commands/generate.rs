//! Projects of real-sized tasks: about 6 KB of checklist, 7 KB of context and 7 KB of plan each, with the markup and
//! the many headings that make real ones costly to read.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::Path;
use std::process::Stdio;

use crate::measure::Bench;

pub const COMMITS: usize = 5000;
pub const SHORT_ITEMS: usize = 185;
pub const SOURCE_FILES: usize = 500;
/// The last commit, on the day of `measure::NOW`.
const LAST_COMMIT: usize = 1_773_100_800;
const WORDS: &str = "request handler cache token invoice export retry queue schema index session layout worker report import \
    the the the a a of for with when before after each and so that because validate stream rotate merge render parse measure";
const SUBHEADINGS: [&str; 6] = [
    "Backend",
    "Database ✅",
    "Interface — forms",
    "Tests",
    "Rollout (later)",
    "Docs 📝",
];

/// Seeded filler, the same on every run.
struct Prose(u64);

impl Prose {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn words(&mut self, count: usize) -> String {
        let words: Vec<&str> = WORDS.split(' ').collect();
        (0..count)
            .map(|_| words[self.below(words.len())])
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn path(&mut self) -> String {
        source_path(self.below(SOURCE_FILES))
    }

    fn bullets(&mut self, heading: &str, count: usize) -> String {
        (0..count).fold(format!("\n## {heading}\n\n"), |text, _| {
            text + &format!("- **{}**: {}.\n", self.words(3), self.words(20))
        })
    }

    /// An item's text, in one of the ways that agents write them.
    fn item(&mut self) -> String {
        match self.below(4) {
            0 => format!("Change {}", self.words(4)),
            1 => format!("Change {} in `{}`", self.words(8), self.path()),
            2 => format!("**Change {}** — {} (`{}`)", self.words(3), self.words(6), self.path()),
            _ => format!("Change {} → *{}* ⚠️", self.words(5), self.words(2)),
        }
    }

    fn subheading(&mut self) -> String {
        format!("\n### {}\n\n", SUBHEADINGS[self.below(SUBHEADINGS.len())])
    }

    fn table(&mut self, heading: &str) -> String {
        let mut text = format!("\n## {heading}\n\n| Part | Where | Remark |\n|---|---|---|\n");
        for _ in 0..6 {
            let _ = writeln!(
                text,
                "| **{}** | `{}` | {} |",
                self.words(2),
                self.path(),
                self.words(5)
            );
        }
        text
    }

    /// Short sections, each with labelled and nested bullets and some code.
    fn sections(&mut self, heading: &str, count: usize) -> String {
        let mut text = format!("\n## {heading}\n");
        for _ in 0..count {
            let _ = writeln!(
                text,
                "\n### {}\n\n- **{}:** {}",
                self.words(3),
                self.words(2),
                self.words(5)
            );
            let _ = writeln!(text, "  - {}\n  - `{}`", self.words(4), self.path());
            let _ = writeln!(text, "\n```ts\nconst step = () => \"{}\";\n```", self.words(2));
        }
        text
    }
}

pub fn source_path(number: usize) -> String {
    format!("src/part{}/file{number}.ts", number % 20)
}

pub fn name(number: usize) -> String {
    format!("task-{number}")
}

/// The plan, context and checklist. As in public task folders, one in five has IDs and one in nine has boxes in its context.
/// One in four has open questions, and one in three no date, which has a listing read its plan.
pub fn task(number: usize) -> [String; 3] {
    let prose = &mut Prose(number as u64);
    let (mut tasks, mut progress) = (format!("# {}: tasks\n", name(number)), String::new());
    for phase in 1..=6 {
        let title = format!("Phase {phase}: {}", prose.words(2));
        let _ = writeln!(progress, "- [{}] {title}", if phase < 3 { 'x' } else { ' ' });
        let _ = write!(tasks, "\n## {title}\n\n");
        for item in 1..=9 {
            if item % 3 == 1 {
                tasks += &prose.subheading();
            }
            let id = if number.is_multiple_of(5) {
                format!("{phase}.{item} ")
            } else {
                String::new()
            };
            let mark = if phase < 3 { 'x' } else { ' ' };
            let _ = writeln!(tasks, "- [{mark}] {id}{}", prose.item());
            if item % 3 == 0 {
                let _ = writeln!(tasks, "  - [{mark}] {}", prose.item());
                let _ = writeln!(tasks, "  - Accepted when {}", prose.words(9));
            }
        }
    }
    let mut context = format!("# {}: context\n", name(number));
    if number % 3 != 2 {
        context += "\n**Last Updated:** 2026-03-09\n";
    }
    if number.is_multiple_of(9) {
        let _ = write!(context, "\n## Progress\n\n{progress}");
    }
    let _ = write!(
        context,
        "\n## Current State\n\n{}.\n\n## Next Steps\n\n1. {}\n2. {}\n",
        prose.words(50),
        prose.words(12),
        prose.words(12)
    );
    context += &[
        prose.bullets("Key Decisions", 14),
        prose.bullets("Constraints", 8),
        prose.sections("🏗️ Architecture", 10),
        prose.table("Testing"),
    ]
    .concat();
    if number % 4 == 3 {
        context += &prose.bullets("Open Questions", 3);
    }
    context += "\n## Key Files\n\n";
    (0..10).for_each(|_| context += &format!("- `{}`: {}\n", prose.path(), prose.words(8)));
    let mut plan = format!("# {}: plan\n\n## Goal\n\n{}.\n", name(number), prose.words(40));
    plan += &[
        prose.bullets("Approach", 20),
        prose.bullets("Risks", 10),
        prose.bullets("Success Metrics", 15),
    ]
    .concat();
    [plan, context, tasks]
}

/// A checklist of about the usual size in bytes, with four times the items. Every other one has IDs.
pub fn short_items(number: usize) -> String {
    const PHASES: usize = 5;
    let prose = &mut Prose(number as u64);
    let mut tasks = format!("# {}: tasks\n", name(number));
    for phase in 1..=PHASES {
        let _ = write!(tasks, "\n## Phase {phase}: {}\n\n", prose.words(2));
        for item in 1..=SHORT_ITEMS / PHASES {
            let mark = if phase < 3 { 'x' } else { ' ' };
            let id = if number.is_multiple_of(2) {
                format!("{phase}.{item} ")
            } else {
                String::new()
            };
            let _ = writeln!(tasks, "- [{mark}] {id}Change {}", prose.words(3));
        }
    }
    tasks
}

pub fn path(number: usize, role: &str) -> String {
    format!("dev/active/{0}/{0}-{role}.md", name(number))
}

/// Each file's path and text, in the order of [`task`].
pub fn task_files(number: usize) -> Vec<(String, String)> {
    ["plan", "context", "tasks"]
        .into_iter()
        .map(move |role| path(number, role))
        .zip(task(number))
        .collect()
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn folder(bench: &Bench, tasks: usize) {
    (0..tasks)
        .flat_map(task_files)
        .for_each(|(path, text)| write(&bench.dir.join(path), text));
}

/// A repository whose commits, over three weeks, each change a source file, and add the tasks along the way.
pub fn repository(bench: &Bench, tasks: usize) {
    repository_of(bench, tasks, task_files);
}

/// The same with other files for each task.
pub fn repository_of(bench: &Bench, tasks: usize, task_files: fn(usize) -> Vec<(String, String)>) {
    bench.output(bench.command("git", &["init", "-q", "-b", "main"]));
    let mut import = bench
        .command("git", &["fast-import", "--quiet"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stream = std::io::BufWriter::new(import.stdin.take().unwrap());
    for commit in 0..COMMITS {
        let time = LAST_COMMIT - (COMMITS - commit) * 360;
        write!(
            stream,
            "commit refs/heads/main\ncommitter Bench <bench@example.com> {time} +0000\ndata 11\nChange {commit:04}\n"
        )
        .unwrap();
        let sources = if commit == 0 {
            0..SOURCE_FILES
        } else {
            commit % SOURCE_FILES..commit % SOURCE_FILES + 1
        };
        let added = ((commit * tasks).div_ceil(COMMITS)..((commit + 1) * tasks).div_ceil(COMMITS)).flat_map(task_files);
        for (path, text) in sources
            .map(|number| (source_path(number), format!("export const version = {commit};\n")))
            .chain(added)
        {
            write!(stream, "M 100644 inline {path}\ndata {}\n{text}\n", text.len()).unwrap();
        }
    }
    drop(stream);
    assert!(import.wait().unwrap().success());
    bench.output(bench.command("git", &["reset", "-q", "--hard"]));
    // Git re-reads every file that is as new as its index, which no settled checkout has.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    bench.output(bench.command("git", &["update-index", "-q", "--refresh", "--force-write-index"]));
}

/// The same items and notes as Backlog.md's tasks, with its remote and cross-branch lookups off, which is its fastest.
pub fn backlog(bench: &Bench, tasks: usize) {
    let config = "project_name: bench\ndefault_status: To Do\nstatuses: [\"To Do\", \"Done\"]\nremote_operations: false\ncheck_active_branches: false\nauto_commit: false\n";
    write(&bench.dir.join("backlog/config.yml"), config);
    for number in 1..=tasks {
        let [_, context, checklist] = task(number - 1);
        let items = checklist.lines().filter(|line| line.starts_with("- [")).zip(1..);
        let criteria: String = items
            .map(|(line, index)| format!("{} #{index}{}\n", &line[..5], &line[5..]))
            .collect();
        let front = format!(
            "---\nid: TASK-{number}\ntitle: Work {number}\nstatus: To Do\nassignee: []\ncreated_date: '2026-03-09'\n---\n"
        );
        let notes = format!(
            "## Implementation Notes\n\n<!-- SECTION:NOTES:BEGIN -->\n{}<!-- SECTION:NOTES:END -->\n",
            context.replace("- [", "- (")
        );
        let text = format!("{front}\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n{criteria}<!-- AC:END -->\n\n{notes}");
        write(&bench.dir.join(format!("backlog/tasks/task-{number} - Work.md")), text);
    }
}

/// A transcript's row for one reply.
pub fn reply(tokens: usize) -> String {
    let usage = serde_json::json!({"input_tokens": 4, "cache_read_input_tokens": tokens, "output_tokens": 300});
    serde_json::json!({"type": "assistant", "message": {"content": [{"type": "text", "text": Prose(1).words(400)}], "usage": usage}}).to_string() + "\n"
}
