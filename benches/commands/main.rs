//! Times whole `devdocs` processes against their floors, and prints Markdown tables. It needs a Unix shell and git.
//!
//! `cargo bench` runs every part. `cargo bench -- 1000 extremes` runs only that size and that part.

mod extremes;
mod generate;
mod measure;

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use serde_json::json;

use self::measure::{BINARY, Bench, peak_memory};

const SIZES: [usize; 4] = [10, 100, 1000, 10_000];
/// The task that is named. It has no IDs, as most do not.
const NAMED: usize = 1;

fn main() {
    let asked: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let wants = |part: &str| asked.is_empty() || asked.iter().any(|asked| asked == part);
    // Cargo builds a benchmark's binary with the features of the dev-dependencies. This puts the real one in its place.
    assert!(
        Command::new(env!("CARGO"))
            .args(["build", "--release"])
            .status()
            .unwrap()
            .success()
    );
    println!(
        "Binary: {:.2} MiB",
        fs::metadata(BINARY).unwrap().len() as f64 / f64::from(1 << 20)
    );
    println!(
        "\n| Tasks | Command | devdocs, ms | Floor, ms | Ratio | Target | Peak MiB |\n|--:|---|--:|--:|--:|--:|--:|"
    );
    SIZES
        .into_iter()
        .filter(|tasks| wants(&tasks.to_string()))
        .for_each(against_floors);
    if wants("extremes") {
        extremes::report();
    }
    if wants("backlog") {
        against_backlog();
    }
}

/// The id of the task's next item, and a command that ticks it after opening it again.
fn tick(bench: &Bench) -> impl Fn() -> Command {
    let name = generate::name(NAMED);
    let status: serde_json::Value =
        serde_json::from_str(&bench.output(bench.devdocs(&["status", &name, "--json"]))).unwrap();
    move || {
        reset(bench);
        bench.devdocs(&[
            "update",
            &name,
            "--done",
            status["tasks"][0]["next"]["id"].as_str().unwrap(),
        ])
    }
}

fn reset(bench: &Bench) {
    let mut file = File::create(bench.dir.join(generate::path(NAMED, "tasks"))).unwrap();
    file.write_all(generate::task(NAMED)[2].as_bytes())
        .and_then(|()| file.sync_all())
        .unwrap();
}

fn against_floors(tasks: usize) {
    let (bench, plain) = (&Bench::new(), &Bench::new());
    generate::repository(bench, tasks);
    generate::folder(plain, tasks);
    bench.output(bench.command("sync", &[]));
    let row = |name: &str, target: f64, own: &dyn Fn() -> Command, [time, floor]: [f64; 2]| {
        let peak = peak_memory(own(), time).map_or("-".to_owned(), |peak| format!("{peak:.1}"));
        println!(
            "| {tasks} | {name} | {time:.2} | {floor:.2} | {:.2} | {target} | {peak} |",
            time / floor
        );
    };
    let pair = |name: &str, target: f64, own: &dyn Fn() -> Command, floor: &dyn Fn() -> Command| {
        row(name, target, own, bench.race([own, floor]))
    };
    let (name, [plan, context, checklist]) = (
        generate::name(NAMED),
        ["plan", "context", "tasks"].map(|role| generate::path(NAMED, role)),
    );
    let shell = |line: String| move || bench.command("sh", &["-c", &line]);
    pair(
        "`continue TASK`",
        1.2,
        &|| bench.devdocs(&["continue", &name]),
        &shell(format!("cat {context}; git log --oneline -5; git status --short")),
    );
    pair(
        "`continue TASK`, outside git",
        2.5,
        &|| plain.devdocs(&["continue", &name]),
        &|| plain.command("cat", &[&plan, &context, &checklist]),
    );

    let every_file: Vec<String> = (0..tasks)
        .flat_map(|number| ["tasks", "context"].map(|role| generate::path(number, role)))
        .collect();
    let cat_all = || {
        let mut cat = bench.command("cat", &[]);
        cat.args(&every_file).stdout(File::create("/dev/null").unwrap());
        cat
    };
    pair("`status`", 3.0, &|| bench.devdocs(&["status"]), &cat_all);
    let check = || bench.devdocs(&["check"]);
    let [time, log, cat] = bench.race([&check, &|| bench.command("git", &["log", "--name-only"]), &cat_all]);
    row("`check`", 3.0, &check, [time, log + cat]);
    // The history spans three weeks, so a third of the tasks are new in the last one, and all are since the date.
    pair("`report`", 2.0, &|| bench.devdocs(&["report"]), &check);
    let since_start = || bench.devdocs(&["report", "--since", "2026-01-01"]);
    pair("`report --since` the first commit", 2.0, &since_start, &check);

    for (label, event) in hook_events(bench) {
        let fed = |mut command: Command| {
            command.stdin(File::open(&event).unwrap());
            command
        };
        let hook = || {
            grow_transcript(bench);
            fed(bench.devdocs(&["hook"]))
        };
        pair(label, 2.0, &hook, &|| fed(bench.command("cat", &[])));
    }
    let sed = || {
        reset(bench);
        shell(format!("sed -i '0,/\\[ \\]/s//[x]/' {checklist}; sync {checklist}"))()
    };
    pair("`update TASK --done ITEM`", 2.0, &tick(bench), &sed);
}

/// Each event finds a new reply, as it would in a session.
fn grow_transcript(bench: &Bench) {
    let mut transcript = File::options()
        .append(true)
        .open(bench.home.path().join("transcript.jsonl"))
        .unwrap();
    let tokens = 20_000 + transcript.metadata().unwrap().len() as usize / 1000 % 30_000;
    transcript.write_all(generate::reply(tokens).as_bytes()).unwrap();
}

/// The files that hold an edit's event and a prompt's, for a session that has a task and a 50 MB transcript.
fn hook_events(bench: &Bench) -> [(&'static str, std::path::PathBuf); 2] {
    let (transcript, reply) = (bench.home.path().join("transcript.jsonl"), generate::reply(20_000));
    generate::write(&transcript, reply.repeat(50_000_000 / reply.len()));
    File::open(&transcript).and_then(|file| file.sync_all()).unwrap();
    let mut tie = bench.devdocs(&["continue", &generate::name(NAMED)]);
    tie.env("CLAUDE_CODE_SESSION_ID", "bench");
    bench.output(tie);
    let edit = json!({
        "hook_event_name": "PostToolUse", "tool_name": "Edit",
        "tool_input": {"file_path": bench.dir.join("src/part1/file1.ts"), "old_string": "1", "new_string": "2"},
        "tool_response": {"originalFile": "export const version = 1;\n".repeat(200)},
    });
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "prompt": "Now add the tests for it"});
    [("`hook`, for an edit", edit), ("`hook`, for a prompt", prompt)].map(|(label, mut event)| {
        (event["session_id"], event["cwd"], event["transcript_path"]) =
            (json!("bench"), json!(bench.dir), json!(transcript));
        let path = bench.home.path().join(event["hook_event_name"].as_str().unwrap());
        generate::write(&path, event.to_string());
        (label, path)
    })
}

fn against_backlog() {
    const TASKS: usize = 100;
    let bench = &Bench::new();
    let Ok(version) = bench.command("backlog", &["--version"]).output() else {
        return println!("\nBacklog.md is not installed, so it is not compared.");
    };
    generate::repository(bench, TASKS);
    generate::backlog(bench, TASKS);
    let (name, number) = (generate::name(NAMED), (NAMED + 1).to_string());
    assert_eq!(
        bench
            .output(bench.command("backlog", &["task", "list", "--plain"]))
            .matches("Work ")
            .count(),
        TASKS
    );
    println!(
        "\n| At {TASKS} tasks | devdocs, ms | Backlog.md {}, ms | Times faster |\n|---|--:|--:|--:|",
        String::from_utf8_lossy(&version.stdout).trim()
    );
    let row = |label: &str, own: &dyn Fn() -> Command, theirs: &[&str]| {
        let [own, theirs] = bench.race([own, &|| bench.command("backlog", theirs)]);
        println!("| {label} | {own:.1} | {theirs:.0} | {:.0} |", theirs / own);
    };
    row("list", &|| bench.devdocs(&["status"]), &["task", "list", "--plain"]);
    row(
        "view",
        &|| bench.devdocs(&["status", &name, "--all"]),
        &["task", "view", &number, "--plain"],
    );
    row("tick", &tick(bench), &["task", "edit", &number, "--check-ac", "15"]);
}
