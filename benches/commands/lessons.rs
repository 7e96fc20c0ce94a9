//! A project with one live task and 1,000 archived ones, each of which has left lessons.

use std::cell::Cell;
use std::time::Duration;

use serde_json::json;

use crate::generate::{self, SOURCE_FILES};
use crate::measure::{Bench, EARLIER_VARIABLE, medians, print_row};
use crate::session::Session;

const ARCHIVED: usize = 1000;
const DEAD_END: &str = "A lock file does not work in";

pub fn report() {
    let bench = &with_archive(Bench::new());
    let task = generate::name(0);
    println!("\n| With {ARCHIVED} archived tasks | devdocs, ms | Floor, ms | Ratio | Target |\n|---|--:|--:|--:|--:|");
    let resume = || bench.devdocs(&["continue", &task]);
    let (brief, first_time) = bench.timed(resume());
    let context = generate::path(0, "context");
    let floor = format!("cat {context}; git log --oneline -5; git status --short");
    let times = bench.race([&resume, &|| bench.command("sh", &["-c", &floor])]);
    print_row("`continue TASK`", times, 1.5);

    let session = Session::of_task(bench, &task);
    if let Ok(binary) = std::env::var(EARLIER_VARIABLE) {
        let earlier = &with_archive(Bench { binary, ..Bench::new() });
        against_earlier(&session, &Session::of_task(earlier, &task));
    }
    let (remark, remarking) = edit(&session, &own_file(ARCHIVED));
    assert!(remark.contains(DEAD_END), "no lesson was told: {remark}");
    generate::write(&bench.dir.join("dev/archive/late/late-context.md"), "# Late\n");
    let (_, after_change) = edit(&session, "src/other.ts");
    println!(
        "\nOnce each: `continue` with no cache {first_time:.0?}, an edit that gets a remark {remarking:.0?}, and the \
         first edit after the notes change {after_change:.0?}."
    );
    assert!(brief.contains(DEAD_END), "no lesson was quoted: {brief}");
}

fn against_earlier(session: &Session, earlier: &Session) {
    let race = |name: &str, file: &dyn Fn() -> String| {
        let times = medians([&|| edit(session, &file()).1, &|| edit(earlier, &file()).1]);
        print_row(&format!("{name}, against the earlier build"), times, 1.2);
    };
    race("another edit of a file that lessons name", &|| own_file(ARCHIVED / 2));
    let files = Cell::new(0);
    race("the first edit of a file", &|| {
        format!("src/new/new{}.ts", files.replace(files.get() + 1))
    });
}

fn edit(session: &Session, file: &str) -> (String, Duration) {
    session.hook(json!({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": file}}))
}

/// A file that no other archived task touches.
fn own_file(number: usize) -> String {
    format!("src/area{}/own{number}.ts", number % 20)
}

fn with_archive(bench: Bench) -> Bench {
    generate::repository_of(&bench, ARCHIVED + 1, task_files);
    bench.output(bench.command("sync", &[]));
    bench
}

/// Each archived task has a dead end on a file of its own, and one on a file that many share. The live task works on
/// ten of the former.
fn task_files(number: usize) -> Vec<(String, String)> {
    let mut files = generate::task_files(number);
    let (_, context) = &mut files[1];
    if number == 0 {
        context.extend((1..=10).map(|other| format!("- `{}`\n", own_file(other))));
        return files;
    }
    let own = own_file(number);
    let shared = generate::source_path(number % SOURCE_FILES);
    *context += &format!("\n## Dead Ends\n\n- {DEAD_END} `{own}`.\n- Retrying in `{shared}` hides error {number}.\n");
    for (path, _) in &mut files {
        *path = path.replace("/active/", "/archive/");
    }
    files.push((own, String::new()));
    files
}
