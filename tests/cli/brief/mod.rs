//! `devdocs continue`: choosing the task, and what the brief takes from git and from the project.

mod age;
mod git;
mod quality;
mod stale;

use std::time::{Duration, SystemTime};

use crate::support::{Sandbox, assert_has, assert_lacks, run};

const PLAN: &str = "## Goal\n\nNotes stay in step.\n";
const CONTEXT: &str =
    "Last Updated: 2026-03-05\n\n## Current State\n\nPush works.\n\n## Key Files\n\n- `app/sync/pull.rs`\n";
const TASKS: &str = "- [x] 1.1 Push\n- [ ] 1.2 Pull\n";

fn with_task(sandbox: Sandbox) -> Sandbox {
    sandbox.task("sync", [PLAN, CONTEXT, TASKS]);
    sandbox
}

/// Gives a file the time of `days` ago.
fn age(sandbox: &Sandbox, path: &str, days: u64) {
    let file = std::fs::File::options()
        .write(true)
        .open(sandbox.dir.join(path))
        .unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60))
        .unwrap();
}

fn age_task(sandbox: &Sandbox, name: &str, days: u64) {
    for role in ["plan", "context", "tasks"] {
        age(sandbox, &format!("dev/active/{name}/{name}-{role}.md"), days);
    }
}

#[test]
fn a_new_tasks_brief_is_a_few_lines() {
    for kind in ["feature", "api", "ui"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["create", "sync", "--kind", kind, "--goal", "Notes stay in step."]);
        assert_eq!(
            sandbox.ok(&["continue"]),
            "# sync: no checklist\n\
             Saved notes from dev/active/sync (sync-plan.md, sync-context.md, sync-tasks.md), last saved 2026-03-10.\n\
             Goal: Notes stay in step.\n\n\
             Record progress: devdocs update sync --state \"…\" --next \"…\"\n"
        );
    }
}

#[test]
fn what_update_saves_comes_back() {
    let sandbox = with_task(Sandbox::new());
    let state = "Pull **hangs** here:\n\n```rust\n# [derive]\nloop {}\n```\n\nSee <!-- the mark -->.";
    sandbox.ok(&[
        "update",
        "--state",
        state,
        "--next",
        "Add a timeout",
        "--avoid",
        "Retries: they pile up",
        "--pin",
        "API v2 only",
    ]);
    let text = sandbox.ok(&["continue"]);
    assert_has(
        &text,
        &[
            state,
            "Add a timeout",
            "## Avoid\n- Retries: they pile up",
            "overrides older documents)\n- API v2 only",
        ],
    );
    assert_lacks(&text, &["Push works."]);
}

#[test]
fn a_guess_says_so_and_only_a_named_task_ties_the_session() {
    let sandbox = with_task(Sandbox::new());
    sandbox.task("export", [PLAN, CONTEXT, TASKS]);
    sandbox.task("old", ["", "", "- [x] All\n"]);
    age_task(&sandbox, "export", 3);
    let in_session = |args: &[&str]| run(sandbox.command(args).env("CLAUDE_CODE_SESSION_ID", "one")).ok();
    assert_has(
        &in_session(&["continue"]),
        &["# sync:", "changed last. Also live: export\n"],
    );
    sandbox.ok(&["continue", "export"]);
    assert!(!sandbox.exists(".devdocs"));
    in_session(&["continue", "export"]);
    assert_has(&in_session(&["continue"]), &["# export:"]);
}

#[test]
fn with_no_live_task_or_too_small_a_budget_it_refuses() {
    let sandbox = Sandbox::new();
    sandbox.task("one", ["", "", "- [x] All\n"]);
    sandbox.task("two", ["", "---\nstatus: paused\n---\n", TASKS]);
    assert_has(&sandbox.refused(&["continue"]), &["finished or paused"]);
    assert_has(
        &sandbox.refused(&["continue", "two", "--budget", "499"]),
        &["at least 500"],
    );
}

#[test]
fn the_configuration_sets_the_budget_and_extends_the_headings() {
    let sandbox = Sandbox::new();
    let filler = "- A remark that takes up some room\n".repeat(200);
    sandbox.task(
        "sync",
        [
            "",
            &format!("## Decisions\n{filler}## On deck\n\nMerge on pull\n"),
            TASKS,
        ],
    );
    sandbox.write(".devdocs/config.yaml", "budget: 600\nsections: {next: [on deck]}\n");
    let text = sandbox.ok(&["continue"]);
    assert_has(&text, &["## Next\nMerge on pull\n", "## Left out"]);
    assert!(text.encode_utf16().count() <= 600);

    let json = sandbox.json(&["continue"]);
    assert_eq!(
        (json["brief"].as_str(), &json["next"]["id"], &json["budget"]),
        (Some(&*text), &"1.2".into(), &600.into())
    );
    assert_eq!(
        json["sections"][1],
        serde_json::json!({"name": "next", "text": "Merge on pull\nNext item: 1.2 Pull"})
    );
    assert_eq!(json["left_out"][0]["file"], "dev/active/sync/sync-context.md");
}

#[test]
fn colour_adds_nothing_but_colour() {
    let sandbox = with_task(Sandbox::new());
    let (plain, styled) = (
        sandbox.ok(&["continue"]),
        sandbox.ok(&["continue", "--color", "always"]),
    );
    assert!(styled.contains('\u{1b}') && !plain.contains('\u{1b}'));
    assert_eq!(anstream::adapter::strip_str(&styled).collect::<String>(), plain);
}

#[test]
fn encodings_and_line_endings_give_the_same_brief() {
    let sandbox = with_task(Sandbox::new());
    let context = format!("{CONTEXT}\n## Next Steps\n\nCafé\nline\n\n```\ncode\n```\n\n- one\n  more\n");
    sandbox.write("dev/active/sync/sync-context.md", &context);
    let expected = sandbox.ok(&["continue"]);
    let utf16 = format!("\u{feff}{context}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let respelled = [
        context.replace('\n', "\r\n"),
        context.replace('\n', "\r"),
        context.replace('é', "e\u{301}"),
    ];
    for bytes in respelled.map(String::into_bytes).into_iter().chain([utf16]) {
        sandbox.write("dev/active/sync/sync-context.md", bytes);
        assert_eq!(sandbox.ok(&["continue"]), expected);
    }
}

#[test]
fn git_tells_what_the_notes_do_not_cover() {
    let sandbox = with_task(Sandbox::with_git());
    assert_has(&sandbox.ok(&["continue"]), &["## Recent work\nBranch main\n"]);
    sandbox.commit("2026-03-05", "Save notes");
    assert_lacks(&sandbox.ok(&["continue"]), &["behind", "Edited", "ncommitted"]);
    for subject in ["Add pull", "Fix pull"] {
        sandbox.write("app/sync/pull.rs", subject);
        sandbox.commit("2026-03-06", subject);
    }
    sandbox.write("app/new [id].rs", "");
    sandbox.write("app/older.rs", "");
    age(&sandbox, "app/older.rs", 2);
    assert_has(
        &sandbox.ok(&["continue"]),
        &[
            " Fix pull; ",
            "behind: 2 commits",
            "saved: app/new [id].rs\n",
            "Also uncommitted: app/older.rs\n",
        ],
    );
}

#[test]
fn notes_far_back_are_behind_unless_git_ignores_them() {
    for ignored in [false, true] {
        let sandbox = with_task(Sandbox::with_git());
        sandbox.write(".gitignore", if ignored { "dev/\n" } else { "" });
        (0..22).for_each(|n| sandbox.commit("2026-03-06", &format!("Sync, step {n}")));
        let text = sandbox.ok(&["continue"]);
        assert_eq!(text.contains("behind: 21 commits"), !ignored, "{text}");
    }
}

#[test]
fn a_workspace_reports_the_repository_that_holds_the_key_files() {
    let sandbox = with_task(Sandbox::new());
    sandbox.write("app/sync/pull.rs", "");
    for (repository, branch) in [("app", "pull"), ("site", "copy")] {
        sandbox.git(&["init", "-q", "-b", branch, repository]);
    }
    let text = sandbox.ok(&["continue"]);
    assert_has(&text, &["Branch pull in app", "saved: app/sync/pull.rs"]);
    assert_lacks(&text, &["Branch copy"]);
    assert_has(
        &sandbox.ok(&["-C", "site", "continue"]),
        &["Branch copy in site", "Branch pull in app"],
    );
}

#[cfg(unix)]
#[test]
fn a_git_that_is_missing_or_hangs_does_not_stop_the_brief() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = with_task(Sandbox::with_git());
    let with_path = || run(sandbox.command(&["continue"]).env("PATH", sandbox.dir.join("bin"))).ok();
    assert_has(&with_path(), &["Push works.", "Branch main"]);
    sandbox.write("bin/git", "#!/bin/sh\nPATH=/bin:/usr/bin exec sleep 600\n");
    std::fs::set_permissions(sandbox.dir.join("bin/git"), std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_has(&with_path(), &["Push works.", "Git did not answer in time"]);
}

#[test]
fn the_projects_knowledge_is_pointed_to_and_its_rules_are_quoted() {
    let sandbox = with_task(Sandbox::new());
    for path in [
        "CONTEXT.md",
        "TROUBLESHOOTING.md",
        "app/sync/TROUBLESHOOTING.md",
        "PROJECT_KNOWLEDGE.md",
        "why/0002-queue.md",
        "CLAUDE.md",
    ] {
        sandbox.write(path, "Not to be copied.\n");
    }
    sandbox.write(".adr-dir", "why\n");
    sandbox.write(".claude/after-compact.md", "Build with make.\n");
    sandbox.write(
        ".claude/rules/rust/errors.md",
        "---\npaths:\n  - \"app/**/*.rs\"\n---\nNo unwrap.\n",
    );
    sandbox.write(".claude/rules/css.md", "---\npaths: [\"**/*.css\"]\n---\nNo floats.\n");
    sandbox.write(".claude/rules/all.md", "Be brief.\n");
    sandbox.write("app/CLAUDE.md", "Log every retry.\n");
    sandbox.write("site/CLAUDE.md", "Use tabs.\n");
    let text = sandbox.ok(&["continue"]);
    assert_has(
        &text,
        &[
            "- CONTEXT.md",
            "- PROJECT_KNOWLEDGE.md",
            "- app/sync/TROUBLESHOOTING.md",
            "why/ holds 1 decision record",
            "0002-queue.md",
        ],
    );
    assert_has(
        &text,
        &[
            "Build with make.",
            "rust/errors.md",
            "No unwrap.",
            "app/CLAUDE.md",
            "Log every retry.",
        ],
    );
    assert_lacks(
        &text,
        &["Not to be copied", "- TROUBLESHOOTING.md", "css.md", "all.md", "site/"],
    );

    sandbox.write(
        "app/CLAUDE.md",
        (0..500).map(|n| format!("- Always do thing {n}\n")).collect::<String>(),
    );
    assert_has(
        &sandbox.ok(&["continue", "--budget", "900"]),
        &["rust/errors.md", "app/CLAUDE.md", "Push works."],
    );
}

#[test]
fn only_the_tasks_own_newest_handoff_is_quoted() {
    let sandbox = with_task(Sandbox::new());
    let block = |name: &str, date: &str| {
        format!(
            "## Handoff: {name} ({date} 14:30)\n\n### Shipped\n\n- Work of {name} {date}\n\n### Next\n\n- Step of {name} {date}\n\n"
        )
    };
    sandbox.write(
        "SESSION_STATE.md",
        [
            block("sync-v2", "2026-03-09"),
            block("sync", "2026-03-06"),
            block("sync", "2026-03-01"),
        ]
        .concat(),
    );
    let text = sandbox.ok(&["continue"]);
    assert_has(
        &text,
        &[
            "Of 2026-03-06, from SESSION_STATE.md:11",
            "Work of sync 2026-03-06",
            "Step of sync 2026-03-06",
        ],
    );
    assert_lacks(&text, &["sync-v2", "2026-03-01"]);

    sandbox.ok(&["update", "--next", "Add a timeout"]);
    let text = sandbox.ok(&["continue"]);
    assert_has(&text, &["older than the notes", "Work of sync 2026-03-06"]);
    assert_lacks(&text, &["Step of"]);

    sandbox.write(
        "dev/active/sync/SESSION_STATE.md",
        "# State\n\n## March 11, 2026\n\nLeft it running.\n",
    );
    assert_has(&sandbox.ok(&["continue"]), &["Of 2026-03-11", "Left it running."]);
}

#[test]
fn notes_saved_later_on_a_handoffs_own_day_overtake_it() {
    let sandbox = with_task(Sandbox::new());
    sandbox.write(
        "SESSION_STATE.md",
        "## Handoff: sync (2026-03-10 12:00)\n\n### Next\n\n- Ask for keys\n",
    );
    age(&sandbox, "SESSION_STATE.md", 1);
    assert_has(&sandbox.ok(&["continue"]), &["## Next\nAsk for keys\n"]);
    sandbox.ok(&["update", "--next", "Add a timeout"]);
    assert_lacks(&sandbox.ok(&["continue"]), &["Ask for keys"]);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_quoted() {
    let sandbox = Sandbox::new();
    sandbox.task("sync", ["", CONTEXT, TASKS]);
    let outside = sandbox.home.join("private.md");
    std::fs::write(
        &outside,
        "---\npaths: app/**\n---\n## sync 2026-03-09\n\nPrivate words.\n",
    )
    .unwrap();
    sandbox.write(".devdocs/config.yaml", "include: [../../private.md, linked.md]\n");
    for link in [
        "dev/active/sync/sync-plan.md",
        "linked.md",
        "SESSION_STATE.md",
        "app/CLAUDE.md",
        ".claude/rules/a.md",
    ] {
        let link = sandbox.dir.join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(&outside, link).unwrap();
    }
    let text = sandbox.ok(&["continue"]);
    assert_has(&text, &["sync-plan.md is a link to outside the project", "Push works."]);
    assert_lacks(&text, &["Private words"]);

    sandbox.write("../elsewhere/context.md", CONTEXT);
    assert_has(&sandbox.ok(&["continue", "../elsewhere"]), &["Push works."]);
}
