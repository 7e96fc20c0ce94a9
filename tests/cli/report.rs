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
            "## Only archived\n- auth\n",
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
        &["auth: 0 of 1 done (new)", "## Only archived\n- auth\n"],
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

#[test]
fn a_busy_week_is_short_and_counts_what_it_leaves_out() {
    let sandbox = project();
    for task in 1..=40 {
        let items: Vec<String> = (1..=task)
            .map(|item| format!("- [x] Jar {item} of shelf {task}\n"))
            .collect();
        sandbox.task(&format!("shelf-{task}"), ["", "", &items.concat()]);
    }
    sandbox.ok(&["handoff", "auth", "--needs", "A signing key"]);
    sandbox.commit("2026-03-05", "Work");
    let text = sandbox.ok(&["report"]);
    assert!(text.lines().count() <= 110, "{text}");
    let place = |words| text.find(words).unwrap_or_else(|| panic!("no {words} in {text}"));
    assert!(place("A signing key") < place("## shelf-40:") && place("## shelf-40:") < place("## shelf-39:"));
    assert_has(
        &text,
        &[
            "41 tasks moved, with 820 items done",
            "## Also moved",
            " more\n",
            "--all",
        ],
    );
    assert_eq!(sandbox.ok(&["report", "--all"]).matches("- Jar ").count(), 820);
    assert_eq!(sandbox.json(&["report"])["tasks"].as_array().unwrap().len(), 42);
}

#[test]
fn one_huge_task_fits_a_pull_request() {
    let sandbox = project();
    let words = "and a *few* more words ".repeat(8);
    let items: Vec<String> = (0..400)
        .map(|n| format!("- [x] Jar {n} {words}\n- [!] Lid {n} {words}\n"))
        .collect();
    sandbox.task("huge", ["", "", &items.concat()]);
    let text = sandbox.ok(&["report", "huge"]);
    assert!(text.chars().count() <= 65_536);
    assert_has(&text, &["Jar 0 ", "Lid 0 ", "- and 300 more"]);
    assert_has(&sandbox.ok(&["report", "huge", "--all"]), &["Jar 399 ", "Lid 399 "]);
}

#[test]
fn parts_fold_into_their_item() {
    let sandbox = project();
    let items = "- [x] Fit\n  - [x] Unbox\n    - [x] Cut tape\n- [ ] Wire\n  - [x] Strip\n  - [ ] Solder\n";
    sandbox.task("oven", ["", "", items]);
    assert_has(
        &sandbox.ok(&["report", "oven"]),
        &["- Fit (with 2 parts)\n- 1 part of: Wire\n"],
    );
    assert_has(
        &sandbox.ok(&["report", "oven", "--all"]),
        &["parts)\n  - Unbox\n  - Cut tape\n- 1 part of: Wire\n  - Strip\n"],
    );
}

#[test]
fn a_state_from_before_the_last_tick_says_so() {
    let sandbox = project();
    sandbox.ok(&["update", "auth", "--state", "Nothing rotates."]);
    tick(&sandbox, "1.1", "Ann", "2026-03-04");
    assert_has(&sandbox.ok(&["report"]), &["**State:** Nothing rotates."]);
    sandbox.ok(&["update", "auth", "--done", "1.2", "--decision", "Rotate daily"]);
    let older = ["**State, older than the last ticks:** Nothing rotates."];
    assert_has(&sandbox.ok(&["report"]), &older);
    sandbox.commit("2026-03-05", "Rotate");
    assert_has(&sandbox.ok(&["report"]), &older);
    sandbox.ok(&["update", "auth", "--state", "Keys rotate."]);
    assert_has(&sandbox.ok(&["report"]), &["**State:** Keys rotate."]);
}

#[test]
fn renaming_and_rewording_finish_nothing() {
    let sandbox = project();
    sandbox.task(
        "oven",
        ["", "", "- [x] Probe\n- [x] Heat\n- [ ] Cool\n- [ ] Clean\n- [ ] Sell\n"],
    );
    sandbox.commit("2026-02-02", "Oven");
    sandbox.ok(&["rename", "oven", "stove"]);
    let items = "- [x] Read the sensor\n- [ ] Preheat\n- [x] Warm up\n- [ ] Cool\n- [ ] Clean\n- [ ] Sell\n";
    sandbox.write("dev/active/stove/stove-tasks.md", items);
    sandbox.commit("2026-03-05", "Reword");
    let text = sandbox.ok(&["report"]);
    assert_has(&text, &["0 items done", "renamed from oven", "Warm up (was: Heat)"]);
}

#[test]
fn a_moved_docs_root_keeps_its_history() {
    let sandbox = project();
    tick(&sandbox, "1.1", "Ann", "2026-02-04");
    sandbox.git(&["mv", "dev", "notes"]);
    assert_has(&sandbox.ok(&["--root", "notes", "report"]), &["No task moved"]);
    commit_as(&sandbox, "Bob", "2026-03-04");
    sandbox.git(&["mv", "notes", "work"]);
    commit_as(&sandbox, "Bob", "2026-03-05");
    assert_has(&sandbox.ok(&["--root", "work", "report"]), &["No task moved"]);
    let life = sandbox.json(&["--root", "work", "report", "auth"]);
    assert_eq!(credits(&life), json!([["1.1", "Ann", "2026-02-04"]]));
}
