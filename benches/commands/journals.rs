//! A project with 200 journals of full size, which `init` reads from 1 GB of transcripts.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{BufWriter, Write};

use serde_json::{Value, json};

use crate::generate;
use crate::measure::{Bench, EARLIER_VARIABLE, medians, peak_memory, print_row};
use crate::session::Session;

const TASKS: usize = 100;
const SESSIONS: usize = 200;
/// As many as a journal keeps messages.
const TURNS: usize = 200;
/// For each turn, so that the transcripts come to 1 GB.
const TOOL_OUTPUT_BYTES: usize = 24_000;

pub fn report() {
    let bench = &Bench::new();
    let task = generate::name(1);
    generate::repository(bench, TASKS);
    let bytes: u64 = (0..SESSIONS).map(|number| write_transcript(bench, number)).sum();
    let seconds = bench.timed(bench.devdocs(&["init"])).1.as_secs_f64();
    let state = bench.home.path().join(".local/state/devdocs");
    fs::remove_dir_all(&state).unwrap();
    let journals = state.join("journals");
    let peak = peak_memory(bench.devdocs(&["init"]), seconds * 1000.0).unwrap_or(f64::NAN);
    let sizes: Vec<u64> = journals
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len())
        .collect();
    assert_eq!(sizes.len(), SESSIONS, "not every transcript was read");
    println!(
        "\n`init` read {:.2} GB of transcripts in {seconds:.1} s and {peak:.1} MiB, into journals of {} KiB.",
        bytes as f64 / 1e9,
        sizes[0] / 1024
    );
    bench.output(bench.command("sync", &[]));

    println!("\n| With {SESSIONS} journals | devdocs, ms | Floor, ms | Ratio | Target |\n|---|--:|--:|--:|--:|");
    let resume = || bench.timed(bench.devdocs(&["continue", &task])).1;
    let session = Session::of_task(bench, &task);
    let newcomers = Cell::new(0);
    let first_prompt = || {
        let id = format!("new-{}", newcomers.replace(newcomers.get() + 1));
        let event = json!({"hook_event_name": "UserPromptSubmit", "session_id": id, "prompt": "Go on with the totals"});
        let (text, time) = session.hook(event);
        assert!(text.contains("rounds"), "no session was quoted: {text}");
        // Otherwise the next one would find this empty session the latest.
        bench.output(bench.devdocs(&["sessions", "--forget", &id]));
        time
    };
    print_row(
        "the first prompt, against `continue TASK`",
        medians([&first_prompt, &resume]),
        2.0,
    );
    if let Ok(binary) = std::env::var(EARLIER_VARIABLE) {
        against_earlier(&session, &task, binary);
    }
}

fn against_earlier(session: &Session, task: &str, binary: String) {
    let bench = &Bench { binary, ..Bench::new() };
    generate::repository(bench, TASKS);
    let earlier = Session::of_task(bench, task);
    let edit = json!({"file_path": "src/part1/file1.ts"});
    let events = [
        (
            "an edit",
            json!({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit}),
        ),
        (
            "a command",
            json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}),
        ),
        (
            "a later prompt",
            json!({"hook_event_name": "UserPromptSubmit", "prompt": request(0)}),
        ),
        (
            "a turn's end",
            json!({"hook_event_name": "Stop", "last_assistant_message": reply(0)}),
        ),
        (
            "a session's start",
            json!({"hook_event_name": "SessionStart", "source": "startup"}),
        ),
        (
            "the brief after a compaction",
            json!({"hook_event_name": "SessionStart", "source": "compact"}),
        ),
    ];
    for (name, event) in events {
        let time = |session: &Session| session.hook(event.clone()).1;
        let times = medians([&|| time(session), &|| time(&earlier)]);
        print_row(&format!("{name}, against the earlier build"), times, 1.2);
    }
}

fn request(turn: usize) -> String {
    format!(
        "Add case {turn} to the totals. {}",
        "Keep the amounts in cents, and leave the tax alone. ".repeat(5)
    )
}

fn reply(turn: usize) -> String {
    format!(
        "Case {turn} passes. {}",
        "The cart rounds each line before it adds the tax. ".repeat(20)
    )
}

/// Writes one session as Claude Code does, and returns the file's size.
fn write_transcript(bench: &Bench, number: usize) -> u64 {
    let name = bench
        .dir
        .to_str()
        .unwrap()
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let folder = bench.home.path().join(".claude/projects").join(name);
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join(format!("past-{number}.jsonl"));
    let mut file = BufWriter::new(File::create(&path).unwrap());
    let mut write = |role: &str, content: Value| {
        let row = json!({
            "type": role, "sessionId": format!("past-{number}"), "cwd": bench.dir, "gitBranch": "main",
            "timestamp": format!("2026-03-09T{:02}:{:02}:00Z", number / 60, number % 60),
            "message": {"role": role, "content": content},
        });
        writeln!(file, "{row}").unwrap();
    };
    let output = "a line of output\n".repeat(TOOL_OUTPUT_BYTES / 17);
    for turn in 0..TURNS {
        let id = format!("tool-{turn}");
        write("user", json!(request(turn)));
        write(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "npm test"}}]),
        );
        write(
            "user",
            json!([{"type": "tool_result", "tool_use_id": id, "content": output}]),
        );
        write("assistant", json!([{"type": "text", "text": reply(turn)}]));
    }
    file.flush().unwrap();
    path.metadata().unwrap().len()
}
