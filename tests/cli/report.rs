//! `devdocs report`, on histories that are built by working tasks.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, assert_lacks, run};

const PLAN: &str = "# Plan\n\n## Goal\n\nSign-in with tokens.\n";
const ITEMS: &str = "# Tasks\n\n- [ ] 1.1 Sign\n- [ ] 1.2 Rotate\n- [ ] 1.3 Guard\n- [ ] 1.4 Log\n- [ ] 1.5 Ship\n";

/// Two tasks, committed well before the last week.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("auth", [PLAN, "# Context\n\n## Decisions\n\n- Use cookies\n", ITEMS]);
    sandbox.task("idle", ["", "", "- [ ] Wait\n"]);
    sandbox.commit("2026-02-01", "Start");
    sandbox.git(&["branch", "-M", "main"]);
    sandbox
}

fn commit_as(sandbox: &Sandbox, author: &str, date: &str) {
    sandbox.git(&["add", "-A"]);
    let time = format!("{date}T12:00:00Z");
    let mut git = sandbox.program("git");
    git.args(["commit", "-qm", "Work"]).env("GIT_AUTHOR_NAME", author);
    run(git.env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time)).ok();
}

fn tick(sandbox: &Sandbox, item: &str, author: &str, date: &str) {
    sandbox.ok(&["update", "auth", "--done", item]);
    commit_as(sandbox, author, date);
}

/// The first task's done items, each as its id, author and date.
fn credits(report: &Value) -> Value {
    let done = report["tasks"][0]["done"].as_array().unwrap().iter();
    done.map(|item| json!([item["id"], item["by"], item["date"]])).collect()
}

#[test]
fn the_last_week_has_what_needs_attention_first() {
    let sandbox = project();
    tick(&sandbox, "1.1", "Early", "2026-03-02");
    sandbox.ok(&[
        "update",
        "auth",
        "--supersede",
        "Use cookies",
        "--decision",
        "Use tokens",
    ]);
    sandbox.ok(&[
        "update",
        "auth",
        "--block",
        "1.4",
        "--because",
        "no log host",
        "--drop",
        "1.5",
    ]);
    sandbox.ok(&["update", "auth", "--add", "Audit", "--avoid", "Strict cookies"]);
    sandbox.ok(&["handoff", "auth", "--needs", "A signing key"]);
    tick(&sandbox, "1.2", "Second", "2026-03-03");
    sandbox.ok(&["update", "auth", "--done", "1.3"]);
    let before = sandbox.files();
    insta::assert_snapshot!(sandbox.ok(&["report"]));
    assert!(sandbox.files() == before);
}

#[test]
fn a_revision_means_the_merge_base_and_leaves_others_troubles_out() {
    let sandbox = project();
    sandbox.ok(&["update", "idle", "--block", "Wait", "--because", "the weather"]);
    sandbox.commit("2026-02-02", "Block");
    sandbox.git(&["branch", "side"]);
    tick(&sandbox, "1.5", "Main", "2026-03-04");
    sandbox.git(&["checkout", "-q", "side"]);
    tick(&sandbox, "1.1", "Side", "2026-03-05");
    let text = sandbox.ok(&["report", "--since", "main"]);
    assert_has(
        &text,
        &["auth: 1 of 5 done, was 0 of 5", "- idle: 0 of 1 done; 1 blocked\n"],
    );
    assert_lacks(&text, &["Reopened", "Needs attention"]);
    assert_has(
        &sandbox.ok(&["report"]),
        &["- idle\n  - **blocked:** Wait (the weather)"],
    );
}

#[test]
fn a_tick_is_its_authors_across_merges_moves_and_rewordings() {
    let sandbox = project();
    tick(&sandbox, "1.3", "Undone", "2026-02-02");
    sandbox.write("dev/active/auth/auth-tasks.md", ITEMS);
    sandbox.commit("2026-02-03", "Reopen");
    sandbox.git(&["checkout", "-qb", "side"]);
    tick(&sandbox, "1.1", "Side", "2026-02-04");
    sandbox.git(&["checkout", "-q", "main"]);
    tick(&sandbox, "1.3", "Main", "2026-02-05");
    sandbox.ok(&["archive", "auth", "--force"]);
    sandbox.commit("2026-02-06", "Archive");
    sandbox.git(&["merge", "-q", "--no-edit", "side"]);
    sandbox.ok(&["archive", "--restore", "auth"]);
    sandbox.commit("2026-03-10", "Restore");
    sandbox.ok(&["rename", "auth", "entry"]);
    sandbox.ok(&["update", "entry", "--edit", "1.1", "Issue tokens"]);
    sandbox.commit("2026-03-10", "Rename");
    let expected = json!([["1.1", "Side", "2026-02-04"], ["1.3", "Main", "2026-02-05"]]);
    assert_eq!(credits(&sandbox.json(&["report", "entry"])), expected);
    assert_eq!(credits(&sandbox.json(&["report", "--since", "2026-02-02"])), expected);
    let text = sandbox.ok(&["report", "--since", "2026-02-02"]);
    assert_has(&text, &["entry: 2 of 5 done, was 0 of 5 (renamed from auth)"]);
    assert_lacks(&text, &["Deleted"]);
}

#[test]
fn tasks_are_created_archived_and_deleted_committed_or_not() {
    let sandbox = project();
    sandbox.ok(&["archive", "auth", "--force"]);
    std::fs::remove_dir_all(sandbox.dir.join("dev/active/idle")).unwrap();
    sandbox.task("fresh", ["", "", "- [ ] Begin\n"]);
    let uncommitted = sandbox.ok(&["report"]);
    assert_has(
        &uncommitted,
        &[
            "## auth: 0 of 5 done (archived)",
            "## fresh: 0 of 1 done (new)",
            "## Deleted\n- idle: 0 of 1 done",
        ],
    );
    sandbox.commit("2026-03-05", "Tidy");
    assert_eq!(sandbox.ok(&["report"]), uncommitted);
    assert_lacks(&sandbox.ok(&["report", "--since", "HEAD"]), &["auth", "idle"]);

    sandbox.task("auth", ["", "", "- [ ] Again\n"]);
    assert_has(
        &sandbox.ok(&["report"]),
        &["auth: 0 of 1 done (new)", "auth: 0 of 5 done (archived)"],
    );
}

#[test]
fn an_archived_bug_gives_its_goal_and_cause() {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "blank", "--kind", "bug", "--goal", "The page renders"]);
    sandbox.ok(&["update", "--hypothesis", "Cache", "--result", "Ruled out: still blank"]);
    sandbox.ok(&["update", "--hypothesis", "CORS", "--result", "Confirmed: no header"]);
    sandbox.ok(&["archive", "blank", "--force"]);
    assert_has(
        &sandbox.ok(&["report", "blank"]),
        &[
            "(archived)\n\n**Goal:** The page renders\n\n**Cause:** H2: CORS; Result: Confirmed: no header\n",
            "**Dead ends:**\n- H1: Cache",
        ],
    );
}

#[test]
fn another_workflows_task_is_followed_into_its_archive() {
    let sandbox = Sandbox::with_git();
    sandbox.write("openspec/changes/dark/tasks.md", "- [ ] 1.1 Theme\n");
    sandbox.write("PLAN.md", "- [ ] 1.1 Alone\n");
    sandbox.commit("2026-02-01", "Start");
    sandbox.write("openspec/changes/dark/tasks.md", "- [x] 1.1 Theme\n");
    sandbox.write("PLAN.md", "- [x] 1.1 Alone\n");
    commit_as(&sandbox, "Worker", "2026-03-04");
    std::fs::remove_dir_all(sandbox.dir.join("openspec/changes/dark")).unwrap();
    sandbox.write(
        "openspec/changes/archive/2026-03-05-dark/tasks.md",
        "- [x] 1.1 Theme\n- [-] 1.2 Other\n",
    );
    sandbox.commit("2026-03-05", "Archive");
    let expected = json!([["1.1", "Worker", "2026-03-04"]]);
    let report = sandbox.json(&["report"]);
    assert_eq!(report["tasks"].as_array().unwrap().len(), 1);
    assert_eq!(credits(&report), expected);
    assert_eq!(credits(&sandbox.json(&["report", "./PLAN.md"])), expected);
}

#[test]
fn what_cannot_be_known_is_said() {
    let plain = Sandbox::new();
    plain.task("auth", ["", "", "- [x] Sign\n- [ ] Rotate\n"]);
    assert_has(
        &plain.ok(&["report"]),
        &["no git repository", "- auth: 1 of 2 done; next: Rotate"],
    );
    assert_has(&plain.ok(&["report", "auth"]), &["**Done:**\n- Sign"]);
    assert_has(
        &plain.refused(&["report", "--since", "main"]),
        &["needs a git repository"],
    );

    plain.git(&["init", "-q"]);
    assert_has(&plain.ok(&["report"]), &["(new)", "Done, not yet committed"]);
    assert_has(&plain.refused(&["report", "--since", "main"]), &["no commit yet"]);

    plain.write(".gitignore", "dev/\n");
    plain.commit("2026-03-05", "Ignore");
    let ignored = plain.ok(&["report"]);
    assert_has(&ignored, &["ignored", "## Without a history"]);
    assert_lacks(&ignored, &["(new)", "No task moved"]);
}

#[test]
fn a_shallow_clone_credits_nobody_with_what_came_before_it() {
    let sandbox = project();
    tick(&sandbox, "1.1", "First", "2026-03-04");
    tick(&sandbox, "1.2", "Second", "2026-03-05");
    tick(&sandbox, "1.3", "Third", "2026-03-06");
    sandbox.git(&["clone", "-q", "--no-local", "--depth", "2", ".", "shallow"]);
    let life = sandbox.json(&["-C", "shallow", "report", "auth"]);
    assert_eq!(
        credits(&life),
        json!([["1.1", null, null], ["1.2", null, null], ["1.3", "Third", "2026-03-06"]])
    );
    assert_has(&life["gaps"].to_string(), &["--unshallow"]);
    let week = sandbox.ok(&["-C", "shallow", "report"]);
    assert_has(&week, &["shallow clone", "3 of 5 done, was 2 of 5"]);
}

#[test]
fn old_blockers_are_counted_and_new_ones_quoted() {
    let sandbox = project();
    sandbox.task("idle", ["", "## Blockers\n- Rain\n", ""]);
    sandbox.commit("2026-02-02", "Wait");
    sandbox.task("auth", ["", "## Blockers\n- Key\n- Host\n- Quota\n- Licence\n", ""]);
    let text = sandbox.ok(&["report"]);
    assert_has(
        &text,
        &[
            "**blocker:** Quota\n  - and 1 more\n",
            "- idle: 0 of 1 done; 1 blocker; next: Wait",
        ],
    );
    assert_lacks(&text, &["Rain"]);
    assert_has(&sandbox.ok(&["report", "auth"]), &["Licence"]);
}

#[test]
fn a_bad_start_is_refused() {
    let sandbox = project();
    for typed in ["last week", "2026-02-30", "--output=x", "-1", ""] {
        assert_has(
            &sandbox.refused(&["report", "--since", typed]),
            &["neither", "2026-01-31"],
        );
    }
    assert_has(&sandbox.refused(&["report", "--since", "2027-01-01"]), &["future"]);
}

#[test]
fn users_text_stays_text() {
    const TEXT: &str = "@org/team fixes #12 <img src=x> ![a](b) | `a`@b ` [x]: y <!-- &#64;c";
    let sandbox = project();
    let notes = ["Goal", "Current State", "Next Steps", "Blockers", "Decisions", "Avoid"]
        .map(|heading| format!("## {heading}\n\n- \\# {TEXT}\n\n### {TEXT}\n\nMore\n\n"));
    let items = format!("- [x] {TEXT}\n- [!] \\> {TEXT}\n  - Blocked because: {TEXT}\n- [ ] 1\\. {TEXT}\n");
    sandbox.task("@team #1 [a](b)", ["", &format!("# C\n\n{}", notes.concat()), &items]);
    commit_as(&sandbox, "@ghost **#3** `![a](b)", "2026-03-05");

    let markdown = sandbox.ok(&["report"]);
    assert_eq!(markdown.matches("@org/team").count(), 16, "{markdown}");
    let mut headings = 0;
    for event in Parser::new_ext(&markdown, Options::all()) {
        match event {
            Event::Text(text) => assert_lacks(&text, &["@", "#1", "#3"]),
            Event::Start(Tag::Heading { .. }) => headings += 1,
            Event::Start(Tag::Paragraph | Tag::List(None) | Tag::Item | Tag::Strong) => {}
            Event::Code(_) | Event::End(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    // The title, what needs attention, the task, and what did not move.
    assert_eq!(headings, 4, "{markdown}");
}
