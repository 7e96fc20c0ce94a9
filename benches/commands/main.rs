//! Times whole `devdocs` processes against their floors, and prints Markdown tables. It needs a Unix shell and git.
//!
//! `cargo bench` runs every part. `cargo bench -- 1000 extremes` runs only that size and that part.

mod everywhere;
mod extremes;
mod generate;
mod journals;
mod lessons;
mod measure;
mod session;

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use self::measure::{BINARY_VARIABLE, Bench, binary, peak_memory};
use self::session::Session;

const SIZES: [usize; 4] = [10, 100, 1000, 10_000];
/// The task that is named. It has no IDs, as most do not.
const NAMED: usize = 1;

fn main() {
    let asked: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let wants = |part: &str| asked.is_empty() || asked.iter().any(|asked| asked == part);
    if std::env::var_os(BINARY_VARIABLE).is_none() {
        // Cargo builds a benchmark's binary with the dev-dependencies' features. This puts the real one in its place.
        let built = Command::new(env!("CARGO")).args(["build", "--release"]).status();
        assert!(built.unwrap().success());
    }
    println!(
        "Binary: {:.2} MiB",
        fs::metadata(binary()).unwrap().len() as f64 / f64::from(1 << 20)
    );
    println!(
        "\n| Tasks | Command | devdocs, ms | Floor, ms | Ratio | Target | Peak MiB |\n|--:|---|--:|--:|--:|--:|--:|"
    );
    SIZES
        .into_iter()
        .filter(|tasks| wants(&tasks.to_string()))
        .for_each(against_floors);
    if wants("everywhere") {
        everywhere::report();
    }
    if wants("extremes") {
        extremes::report();
    }
    if wants("journals") {
        journals::report();
    }
    if wants("lessons") {
        lessons::report();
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
    let row = |name: &str, target: f64, own: &dyn Fn() -> Command, times: [f64; 2]| {
        print_row(tasks, name, target, times, peak_memory(own(), times[0]));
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

    let cat_all = || cat_of_listed_files(bench, tasks);
    pair("`status`", 3.0, &|| bench.devdocs(&["status"]), &cat_all);
    pair("`status`, the first time", 3.0, &|| first_status(bench), &cat_all);
    status_of_short_items(tasks);
    let check = || bench.devdocs(&["check"]);
    let [time, log, cat] = bench.race([&check, &|| bench.command("git", &["log", "--name-only"]), &cat_all]);
    row("`check`", 3.0, &check, [time, log + cat]);
    // The history spans three weeks, so a third of the tasks are new in the last one, and all are since the date.
    pair("`report`", 2.0, &|| bench.devdocs(&["report"]), &check);
    let since_start = || bench.devdocs(&["report", "--since", "2026-01-01"]);
    pair("`report --since` the first commit", 2.0, &since_start, &check);

    let session = Session::of_task(bench, &name);
    print_row(tasks, "`hook`, for an edit", 2.0, session.race_edit(), None);
    print_row(tasks, "`hook`, after a command", 2.0, session.race_command(), None);
    print_row(
        tasks,
        "`hook`, for a prompt that it keeps",
        2.0,
        session.race_prompt(),
        None,
    );
    print_row(
        tasks,
        "the four hooks of a compaction",
        4.0,
        session.race_compaction(),
        None,
    );
    let sed = || {
        reset(bench);
        shell(format!("sed -i '0,/\\[ \\]/s//[x]/' {checklist}; sync {checklist}"))()
    };
    pair("`update TASK --done ITEM`", 2.0, &tick(bench), &sed);
}

/// A `status` that has to read every task, since it finds no summaries of an earlier one.
fn first_status(bench: &Bench) -> Command {
    let _ = fs::remove_dir_all(bench.home.path().join(".local/state/devdocs/summaries"));
    bench.devdocs(&["status"])
}

/// `status` costs by the item, so short items are its worst case for the bytes that it reads.
fn status_of_short_items(tasks: usize) {
    let bench = &Bench::new();
    generate::folder(bench, tasks);
    for number in 0..tasks {
        generate::write(
            &bench.dir.join(generate::path(number, "tasks")),
            generate::short_items(number),
        );
    }
    bench.output(bench.command("sync", &[]));
    let status = || first_status(bench);
    let times = bench.race([&status, &|| cat_of_listed_files(bench, tasks)]);
    let label = format!("`status`, the first time, {} short items a task", generate::SHORT_ITEMS);
    print_row(tasks, &label, 3.0, times, peak_memory(status(), times[0]));
}

/// Reads the files that a listing needs.
fn cat_of_listed_files(bench: &Bench, tasks: usize) -> Command {
    let mut cat = bench.command("cat", &[]);
    cat.args((0..tasks).flat_map(|number| ["tasks", "context"].map(|role| generate::path(number, role))));
    cat.stdout(File::create("/dev/null").unwrap());
    cat
}

fn print_row(tasks: usize, name: &str, target: f64, [time, floor]: [f64; 2], peak: Option<f64>) {
    let peak = peak.map_or("-".to_owned(), |peak| format!("{peak:.1}"));
    let ratio = time / floor;
    println!("| {tasks} | {name} | {time:.2} | {floor:.2} | {ratio:.2} | {target} | {peak} |");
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
