//! The lessons that `create` and the brief quote from other work.

use serde_json::json;

use crate::mcp::server::Server;
use crate::support::{Sandbox, assert_has, assert_lacks, feed};

const PLAN: &str = "## Steps\n1. Lock `src/store.py` with flock\n2. Add the filelock package\n";
const DEAD_END: &str = "`flock` fails on the NFS mount";
const RULE: &str = "Never add a dependency unasked";

fn archived(sandbox: &Sandbox, name: &str, notes: &str) {
    sandbox.write(&format!("dev/archive/{name}/{name}-tasks.md"), "- [x] Build it\n");
    let context = format!("Last Updated: 2020-03-10\n\n{notes}");
    sandbox.write(&format!("dev/archive/{name}/{name}-context.md"), context);
}

fn with_store_task() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.write("dev/active/.keep", "");
    let notes = format!("## Avoid\n- {DEAD_END}\n## Constraints\n- {RULE}\n## Key Files\n- `src/store.py`\n");
    archived(&sandbox, "store", &notes);
    sandbox
}

fn create(sandbox: &Sandbox, name: &str, plan: &str) -> String {
    feed(sandbox.command(&["create", name, "--plan", "-"]), plan).ok()
}

#[test]
fn an_archived_tasks_lessons_reach_a_new_task_on_its_key_file() {
    let sandbox = with_store_task();
    let dead_end = format!("Avoid (store, 2020-03-10): {DEAD_END}");
    let rule = format!("Constraint (store, 2020-03-10): {RULE}");
    assert_has(&create(&sandbox, "locks", PLAN), &[&dead_end, &rule]);
    assert_has(&sandbox.ok(&["continue", "locks"]), &[&dead_end, &rule]);

    sandbox.write("plan.md", PLAN);
    let lessons = &sandbox.json(&["create", "second", "--plan", "plan.md"])["lessons"];
    assert_eq!(lessons[0]["kind"], "dead_end");
    assert_eq!(lessons[0]["file"], "dev/archive/store/store-context.md");
    assert_eq!(lessons[0]["line"], 4);

    let call = json!({"name": "create", "arguments": {"name": "third", "plan": PLAN}});
    assert_has(
        &Server::of(&sandbox).request("tools/call", &call).to_string(),
        &[&dead_end],
    );
}

#[test]
fn the_same_words_about_another_file_tie_nothing() {
    let plan = "## Steps\n1. Use flock on the NFS mount in `src/queue.py`\n";
    assert_lacks(&create(&with_store_task(), "queue", plan), &["Learned"]);
}

#[test]
fn a_plan_that_decides_on_a_dead_end_is_warned_and_a_saved_decision_takes_it_up() {
    let sandbox = with_store_task();
    let notes = "## Avoid\n- Poll the file: it drains the battery\n## Key Files\n- `src/store.py`\n";
    archived(&sandbox, "watch", notes);
    let plan = format!("{PLAN}## Decisions\n- Poll the file\n");
    assert_has(&create(&sandbox, "locks", &plan), &["drains the battery"]);
    sandbox.ok(&["update", "locks", "--decision", "Poll the file: it runs on mains now"]);
    let out = create(&sandbox, "later", PLAN);
    assert_has(&out, &[DEAD_END]);
    assert_lacks(&out, &["drains the battery"]);
}

#[test]
fn what_is_struck_superseded_or_lifted_later_stays_away() {
    let sandbox = with_store_task();
    let notes = "## Avoid\n- ~~Threads hang~~ fixed\n- Superseded on 2020-03-01: Use SQLite\n\
        ## Out of scope\n- Windows\n## Key Files\n- `src/store.py`\n";
    archived(&sandbox, "old", notes);
    archived(&sandbox, "lifting", &format!("## Constraints\n- ~~{RULE}~~\n"));
    let out = create(&sandbox, "locks", PLAN);
    assert_has(&out, &[DEAD_END]);
    assert_lacks(&out, &["Threads", "SQLite", "Windows", RULE]);
}

#[test]
fn a_lesson_that_the_task_holds_is_not_quoted_again() {
    let sandbox = with_store_task();
    create(&sandbox, "locks", PLAN);
    sandbox.ok(&["update", "locks", "--state", &format!("Stuck, since {DEAD_END}.")]);
    let brief = sandbox.ok(&["continue", "locks"]);
    assert_has(&brief, &[RULE]);
    assert_eq!(brief.matches(DEAD_END).count(), 1, "{brief}");
}

#[test]
fn five_are_quoted_and_those_that_name_the_file_come_first() {
    let sandbox = with_store_task();
    let named: Vec<String> = (1..=4).map(|n| format!("- Trick {n} breaks `store.py`\n")).collect();
    archived(&sandbox, "tricks", &format!("## Avoid\n{}", named.concat()));
    let out = create(&sandbox, "locks", PLAN);
    assert!(out.find("Trick 4").unwrap() < out.find(DEAD_END).unwrap(), "{out}");
    assert_lacks(&out, &[RULE]);
}

#[test]
fn a_file_of_many_tasks_and_a_name_of_two_files_tie_nothing() {
    let sandbox = with_store_task();
    for n in 0..6 {
        let notes = format!("## Avoid\n- Mistake {n} in README.md\n## Key Files\n- README.md\n");
        archived(&sandbox, &format!("docs{n}"), &notes);
    }
    archived(&sandbox, "barrel", "## Avoid\n- Re-exports in index.ts make a circle\n");
    sandbox.write("web/index.ts", "");
    let plan = "## Steps\n1. Edit README.md\n2. Edit `web/index.ts`\n";
    let out = create(&sandbox, "one", plan);
    assert_has(&out, &["Re-exports"]);
    assert_lacks(&out, &["Mistake"]);
    sandbox.write("api/index.ts", "");
    assert_lacks(&create(&sandbox, "two", plan), &["Learned"]);
}

#[test]
fn the_task_at_hand_is_not_one_of_the_many_that_touch_a_file() {
    let sandbox = with_store_task();
    let notes = "## Avoid\n- Sleeping in `src/clock.py`\n## Key Files\n- `src/clock.py`\n";
    for n in 0..4 {
        archived(&sandbox, &format!("clock{n}"), notes);
    }
    create(&sandbox, "one", "## Steps\n1. Edit `src/clock.py`\n");
    assert_has(&sandbox.ok(&["continue", "one"]), &["Sleeping"]);
    archived(&sandbox, "clock4", notes);
    assert_lacks(&sandbox.ok(&["continue", "one"]), &["Sleeping"]);
}

#[test]
fn a_note_under_a_looser_heading_is_no_lesson() {
    let sandbox = with_store_task();
    let notes =
        "## Gotchas\n- `src/store.py` is imported twice\n## Facts (do not check again)\n- `src/store.py` is short\n";
    archived(&sandbox, "old", notes);
    let out = create(&sandbox, "locks", PLAN);
    assert_has(&out, &[DEAD_END]);
    assert_lacks(&out, &["imported twice", "is short"]);
}

#[test]
fn large_tasks_must_share_many_files() {
    let sandbox = with_store_task();
    let list = |from: usize| {
        (from..from + 12)
            .map(|n| format!("- `src/f{n}.py`\n"))
            .collect::<Vec<_>>()
            .concat()
    };
    archived(
        &sandbox,
        "wide",
        &format!("## Avoid\n- Globals leak\n## Key Files\n{}", list(0)),
    );
    let plan = |from| format!("## Steps\n1. Work\n## Key Files\n{}", list(from));
    assert_lacks(&create(&sandbox, "far", &plan(11)), &["Globals"]);
    assert_has(&create(&sandbox, "near", &plan(6)), &["Globals"]);
}

/// A plan with a step for `src/store.py`, and one for each of some other files.
fn plan_with_others(prefix: &str, others: usize) -> String {
    let steps: Vec<String> = (0..others).map(|n| format!("- Write `src/{prefix}{n}.py`\n")).collect();
    format!("## Steps\n- Write `src/store.py`\n{}", steps.concat())
}

#[test]
fn what_update_saved_returns_through_one_file_of_two_ordinary_tasks() {
    let sandbox = Sandbox::with_git();
    create(&sandbox, "store", &plan_with_others("old", 7));
    sandbox.ok(&["update", "store", "--avoid", DEAD_END, "--pin", RULE]);
    assert_has(
        &create(&sandbox, "locks", &plan_with_others("new", 6)),
        &[DEAD_END, RULE],
    );
    assert_lacks(&create(&sandbox, "sweep", &plan_with_others("any", 14)), &["Learned"]);
    let lessons = &sandbox.json(&["create", "last", "--plan", "dev/active/locks/locks-plan.md"])["lessons"];
    assert_eq!(lessons[1]["kind"], "constraint");
}

#[test]
fn a_constraint_needs_more_of_the_later_task_than_a_dead_end_does() {
    let sandbox = with_store_task();
    assert_has(&create(&sandbox, "near", &plan_with_others("a", 2)), &[DEAD_END, RULE]);
    let out = create(&sandbox, "far", &plan_with_others("b", 6));
    assert_has(&out, &[DEAD_END]);
    assert_lacks(&out, &[RULE]);
}

#[test]
fn a_plans_limits_stay_with_its_task() {
    let sandbox = with_store_task();
    let limits = "## Constraints\n- Leave `src/store.py` as it is\n## Avoid\n- Renaming anything\n";
    sandbox.write("dev/archive/store/store-plan.md", limits);
    let out = create(&sandbox, "locks", PLAN);
    assert_has(&out, &[DEAD_END]);
    assert_lacks(&out, &["as it is", "Renaming"]);
}

#[test]
fn a_file_that_the_task_only_mentions_ties_nothing() {
    let sandbox = with_store_task();
    archived(&sandbox, "index", "## Avoid\n- Long lines in `docs/index.md`\n");
    let plan = "## Background\nIt is like `src/store.py`.\n## Steps\n1. Write `src/queue.py`\n";
    sandbox.write("dev/active/queue/queue-plan.md", plan);
    let items = "- [ ] Write `src/queue.py`\n- [ ] List it in `docs/index.md`\n";
    sandbox.write("dev/active/queue/queue-tasks.md", items);
    assert_lacks(&sandbox.ok(&["continue", "queue"]), &[DEAD_END, "Long lines"]);
    sandbox.ok(&["update", "queue", "--key-file", "docs/index.md"]);
    assert_has(&sandbox.ok(&["continue", "queue"]), &["Long lines"]);
}

#[test]
fn a_record_applies_to_its_files_or_its_tasks_until_it_is_superseded() {
    let sandbox = Sandbox::with_git();
    create(&sandbox, "store", PLAN);
    sandbox.ok(&["adr", "Keep the data as JSON"]);
    let record =
        |status| format!("# 2. One writer\n\n## Status\n\n{status}\n\n## Decision\n\nOnly `src/store.py` writes.\n");
    sandbox.write("docs/adr/0002-one-writer.md", record("Accepted"));
    assert_has(
        &create(&sandbox, "one", PLAN),
        &["Keep the data as JSON", "Decided (ADR 2): One writer"],
    );

    sandbox.write("docs/adr/0002-one-writer.md", record("Deprecated"));
    sandbox.ok(&["adr", "Keep the data in SQLite", "--supersedes", "1", "--task", "store"]);
    let out = create(&sandbox, "two", PLAN);
    assert_has(&out, &["in SQLite"]);
    assert_lacks(&out, &["as JSON", "One writer"]);
}

#[test]
fn a_struck_lesson_returns_only_from_a_task_that_began_after_the_strike() {
    for (began, returns) in [("2020-01-01", false), ("2020-04-01", true)] {
        let sandbox = Sandbox::with_git();
        let note = "Trick one breaks `src/store.py`";
        let plan = format!("Last Updated: {began}\n");
        sandbox.task(
            "store",
            [&plan, &format!("{plan}\n## Avoid\n- {note}\n"), "- [ ] Build it\n"],
        );
        archived(&sandbox, "mount", &format!("## Avoid\n- ~~{note}~~\n"));
        sandbox.ok(&["update", "store", "--state", "Still at it"]);
        assert_eq!(create(&sandbox, "locks", PLAN).contains(note), returns, "{began}");
    }
}
