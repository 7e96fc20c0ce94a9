//! `status --everywhere` against a `status` in each of its projects.

use std::fs;

use crate::generate;
use crate::measure::{Bench, medians, print_row};

const PROJECTS: usize = 20;
const TASKS: usize = 30;

pub fn report() {
    let bench = &Bench::new();
    let mut folders = Vec::new();
    for number in 0..PROJECTS {
        generate::folder(bench, TASKS);
        bench.output(bench.command("git", &["init", "-q", "-b", "main"]));
        let folder = bench.home.path().join(format!("project-{number}"));
        fs::rename(&bench.dir, &folder).unwrap();
        fs::create_dir(&bench.dir).unwrap();
        folders.push(folder);
    }
    let each = || {
        let times = folders.iter().map(|folder| {
            let mut status = bench.devdocs(&["status"]);
            status.current_dir(folder);
            bench.timed(status).1
        });
        times.sum()
    };
    let all = || {
        let (text, time) = bench.timed(bench.devdocs(&["status", "--everywhere"]));
        assert_eq!(text.matches("~/project-").count(), PROJECTS, "{text}");
        time
    };
    // A project's own `status` makes it known, so that goes first.
    let [floor, time] = medians([&each, &all]);
    println!(
        "\n| {PROJECTS} projects of {TASKS} tasks | devdocs, ms | Floor, ms | Ratio | Target |\n|---|--:|--:|--:|--:|"
    );
    print_row(
        "`status --everywhere`, against the sum of their `status`",
        [time, floor],
        1.5,
    );
}
