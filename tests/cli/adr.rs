use crate::support::{Sandbox, assert_has, feed};

#[test]
fn the_first_record_needs_no_task_and_no_docs_root() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["adr"]), &["No decision records"]);
    assert_has(&sandbox.ok(&["adr", "list"]), &["No decision records"]);
    assert_has(
        &sandbox.ok(&["adr", "Use", "queues"]),
        &["Wrote docs/adr/0001-use-queues.md"],
    );
    let text = sandbox.read("docs/adr/0001-use-queues.md");
    assert!(
        text.starts_with("# 1. Use queues\n\nDate: 2026-03-10\n\n## Status\n\nAccepted\n\n## Context\n"),
        "{text}"
    );
    assert_eq!(sandbox.files().len(), 1);
}

#[test]
fn the_folder_and_the_names_follow_the_projects_own() {
    let cases = [
        ("doc/adr/0009-a.md", "doc/adr/0010-use-queues.md"),
        ("docs/decisions/ADR-007-a.md", "docs/decisions/ADR-008-use-queues.md"),
        ("docs/adr/9_some_title.md", "docs/adr/10_use_queues.md"),
        ("docs/adr/2025-06-01-a.md", "docs/adr/2026-03-10-use-queues.md"),
        ("docs/adr/20250601-a.md", "docs/adr/20260310-use-queues.md"),
        ("docs/decisions/adr-template.md", "docs/decisions/0001-use-queues.md"),
    ];
    for (existing, next) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(existing, "---\nstatus: proposed\n---\n# A\n");
        assert_eq!(sandbox.json(&["adr", "Use queues"])["file"], next);
        assert!(
            sandbox
                .read(next)
                .starts_with("---\nstatus: accepted\n---\n\n# Use queues\n"),
            "{existing}"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write(".adr-dir", "design/log\n");
    assert_eq!(
        sandbox.json(&["adr", "使用队列"])["file"],
        "design/log/0001-使用队列.md"
    );
}

#[test]
fn superseding_marks_the_old_record_links_the_task_and_can_be_undone() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["adr", "Poll"]);
    sandbox.ok(&["create", "jobs"]);
    let before = sandbox.files();
    let supersede = || {
        feed(
            sandbox.command(&["adr", "--supersedes", "1", "--from", "-"]),
            "# Use queues\n\n## Why\n\nLoad.\n",
        )
        .ok()
    };
    assert_has(&supersede(), &["supersedes docs/adr/0001-poll.md", "Decisions of jobs"]);
    assert_has(
        &sandbox.read("docs/adr/0002-use-queues.md"),
        &["Accepted\n\nSupersedes [1. Poll](0001-poll.md)\n\n## Why\n\nLoad.\n"],
    );
    assert_has(
        &sandbox.role("jobs", "context"),
        &["- Use queues: [docs/adr/0002-use-queues.md](../../../docs/adr/0002-use-queues.md)"],
    );
    assert_eq!(
        sandbox.ok(&["adr"]),
        "1  Poll        Superseded by 2. Use queues  docs/adr/0001-poll.md\n\
         2  Use queues  Accepted                     docs/adr/0002-use-queues.md\n"
    );
    assert_eq!(sandbox.json(&["adr"])["records"][1]["date"], "2026-03-10");
    let after = sandbox.files();
    assert_has(&supersede(), &["Already recorded"]);
    assert!(sandbox.files() == after);
    assert_has(
        &sandbox.refused(&["adr", "Use streams", "--supersedes", "1"]),
        &["already says"],
    );
    sandbox.ok(&["undo"]);
    assert!(sandbox.files() == before);
}

#[test]
fn with_several_live_tasks_none_is_guessed() {
    let sandbox = Sandbox::new();
    ["a", "b"]
        .iter()
        .for_each(|name| sandbox.task(name, ["", "", "- [ ] One\n"]));
    assert_has(
        &sandbox.ok(&["adr", "Poll"]),
        &["several tasks are live", "--task NAME"],
    );
    assert!(!sandbox.exists("dev/active/a/a-context.md") && !sandbox.exists("dev/active/b/b-context.md"));
    assert_eq!(sandbox.json(&["adr", "Poll", "--task", "b"])["created"], false);
    assert_has(&sandbox.role("b", "context"), &["0001-poll.md"]);
}

#[test]
fn what_is_unclear_or_would_lose_text_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/adr/0001-a.md", "# 1. A\n");
    sandbox.write("docs/adr/0001-b.md", "# 1. B\n");
    sandbox.write("text.md", "Another reason.\n");
    assert_has(
        &sandbox.refused(&["adr", "C", "--supersedes", "5"]),
        &["no decision record 5"],
    );
    assert_has(
        &sandbox.refused(&["adr", "C", "--supersedes", "1"]),
        &["0001-a.md, 0001-b.md"],
    );
    assert_has(&sandbox.refused(&["adr", "--from", "text.md"]), &["no title"]);
    assert_has(&sandbox.refused(&["adr", "A", "--from", "text.md"]), &["another text"]);
    sandbox.refused(&["adr", "C", "--task", "nothing"]);
    sandbox.ok(&["adr", "C", "--supersedes", "0001-b.md"]);
    assert_has(
        &sandbox.read("docs/adr/0001-b.md"),
        &["Superseded by [ADR-0002](0002-c.md)"],
    );
}

#[test]
fn records_written_at_once_never_share_a_number() {
    let sandbox = &Sandbox::new();
    ["a", "b"]
        .iter()
        .for_each(|name| sandbox.task(name, ["", "", "- [ ] One\n"]));
    std::thread::scope(|scope| {
        for number in 0..12 {
            let task = [&["--task", "a"][..], &["--task", "b"], &[]][number % 3];
            scope.spawn(move || sandbox.ok(&[&["adr", &format!("Choice {number}")], task].concat()));
        }
    });
    let listed = sandbox.json(&["adr"]);
    let numbers = listed["records"]
        .as_array()
        .unwrap()
        .iter()
        .map(|record| record["number"].as_u64().unwrap());
    assert!(numbers.eq(1..=12), "{listed}");
}

#[test]
fn the_list_points_out_a_number_that_two_records_share() {
    for (number, clashes) in [("0002", 1), ("20250601", 0), ("2025-06-01", 0)] {
        let sandbox = Sandbox::new();
        for title in ["steam", "stone"] {
            sandbox.write(&format!("docs/adr/{number}-{title}.md"), format!("# {title}\n"));
        }
        assert_eq!(sandbox.ok(&["adr"]).matches("share the number 2:").count(), clashes);
        assert_eq!(sandbox.json(&["adr"])["warnings"].as_array().unwrap().len(), clashes);
    }
}
