//! Whole briefs of the tasks in `tests/fixtures/briefs/`, and how true and complete they are.

use std::path::Path;

use serde::Deserialize;

use crate::support::{Sandbox, assert_has, assert_lacks};

const TASKS: [&str; 6] = [
    "choir-rota",
    "ferry-booking",
    "kiln-alarm",
    "seed-catalogue",
    "tide-tables",
    "温室灌溉",
];
const OPENING_CHARS: usize = 1500;

#[derive(Deserialize)]
struct Labels {
    next: String,
    needed: Vec<String>,
    stale: Vec<String>,
}

struct Briefed {
    text: String,
    labels: Labels,
}

fn brief(task: &str, budget: usize) -> Briefed {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/briefs")
        .join(task);
    let sandbox = Sandbox::new();
    for name in ["plan.md", "investigation.md", "context.md", "tasks.md"] {
        if let Ok(bytes) = std::fs::read(folder.join(name)) {
            sandbox.write(&format!("dev/active/{task}/{name}"), bytes);
        }
    }
    Briefed {
        text: sandbox.ok(&["continue", "--budget", &budget.to_string()]),
        labels: yaml_serde::from_slice(&std::fs::read(folder.join("facts.yaml")).unwrap()).unwrap(),
    }
}

/// The share of the needed facts that the briefs hold, in per cent.
fn recall(budget: usize) -> usize {
    let mut needed = 0;
    let mut carried = 0;
    for Briefed { text, labels } in TASKS.map(|task| brief(task, budget)) {
        needed += labels.needed.len();
        carried += labels.needed.iter().filter(|fact| text.contains(*fact)).count();
    }
    100 * carried / needed
}

#[test]
fn each_brief_reads_as_it_did() {
    let briefs = TASKS.map(|task| brief(task, 8000).text);
    insta::assert_snapshot!(briefs.join("\n\n"));
}

#[test]
fn the_briefs_carry_the_needed_facts() {
    for (budget, floor) in [(8000, 100), (2000, 95), (1000, 75)] {
        let recall = recall(budget);
        assert!(recall >= floor, "{recall}% at a budget of {budget}");
    }
}

#[test]
fn the_opening_has_the_next_step_and_nothing_is_stale() {
    for task in TASKS {
        for budget in [1000, 8000] {
            let Briefed { text, labels } = brief(task, budget);
            let opening: String = text.chars().take(OPENING_CHARS).collect();
            let (_, from_next) = opening
                .split_once("## Next\n")
                .unwrap_or_else(|| panic!("no Next in:\n{text}"));
            // The step may stand under the date of its log entry.
            assert_has(&from_next.lines().take(2).collect::<String>(), &[&labels.next]);
            let text = text.split("## May be out of date").next().unwrap();
            assert_lacks(text, &Vec::from_iter(labels.stale.iter().map(String::as_str)));
        }
    }
}
