//! Each rule on a real repository: where it fires, that its commands resolve it, and the near misses.

use crate::check::{
    OLD_CONTEXT, OPEN, PLAN, assert_commands_resolve, assert_quiet, committed, findings, message, paste,
};
use crate::support::{Sandbox, assert_has};

const RECENTLY: &str = "2026-03-08";
const NAME: &str = "Jo's loaf";

#[test]
fn stale_item_is_one_finding_for_an_old_task() {
    let project = || {
        committed(
            "2020-02-03",
            [PLAN, OLD_CONTEXT, "- [~] Mix\n- [ ] Bake\n- [ ] Glaze (optional)\n"],
        )
    };
    assert_has(
        &message(&project(), "stale-item", &[]),
        &["2 unfinished items", "2227 days (last commit 2020-02-03)"],
    );
    assert_eq!(project().run(&["check"]).code, 1);
    assert_commands_resolve(project, "stale-item", &[]);
    assert_commands_resolve(|| committed("2020-02-03", [PLAN, "", ""]), "stale-item", &[]);
}

#[test]
fn stale_item_spares_what_is_recent_paused_finished_or_set_aside() {
    assert_has(
        &message(&committed("2026-02-08", [PLAN, OLD_CONTEXT, OPEN]), "stale-item", &[]),
        &["30 days"],
    );
    for (date, context, tasks) in [
        ("2026-02-09", OLD_CONTEXT, OPEN),
        ("2020-02-03", "---\nstatus: paused\n---\n", "- [~] Mix\n"),
        ("2020-02-03", OLD_CONTEXT, "- [x] Mix\n- [-] Bake\n"),
        ("2020-02-03", OLD_CONTEXT, "- [x] Mix\n## Future work\n- [~] Seeds\n"),
        (
            "2020-02-03",
            OLD_CONTEXT,
            "<!-- devdocs: allow stale-item -->\n- [ ] Mix\n",
        ),
    ] {
        assert_quiet(&committed(date, [PLAN, context, tasks]), "stale-item", &[]);
    }
}

/// A task whose tasks file went through these versions.
fn versions(tasks: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_git();
    for (date, text) in tasks {
        sandbox.task(NAME, [PLAN, OLD_CONTEXT, text]);
        sandbox.commit(date, "Work");
    }
    sandbox
}

#[test]
fn stale_item_finds_an_item_that_stands_still_in_a_busy_task() {
    let project = || {
        let sandbox = versions(&[
            ("2026-02-24", "- [!] 1. Mix\n- [ ] Bake\n"),
            (RECENTLY, "- [!] 2. Mix\n- [~] Bake\n"),
        ]);
        sandbox.ok(&["update", "--add", "Cool"]);
        sandbox
    };
    assert_has(
        &message(&project(), "stale-item", &[]),
        &["Mix has been blocked for 14 days"],
    );
    assert_commands_resolve(project, "stale-item", &[]);
    let sandbox = project();
    sandbox.task(NAME, ["", "---\nreviewed: 2026-02-24\n---\n", ""]);
    assert_eq!(findings(&sandbox, "stale-item", &[]).len(), 1);
    sandbox.write(".devdocs/config.yaml", "check: {max_doing_days: 15}");
    assert_quiet(&sandbox, "stale-item", &[]);
}

#[test]
fn stale_item_restarts_the_clock_when_the_state_changes() {
    let (long_ago, doing) = ("2026-01-01", "- [~] Mix\n");
    for history in [
        &[("2026-02-25", doing)][..],
        &[(long_ago, "- [ ] Mix\n"), (RECENTLY, doing)],
        &[(long_ago, "- [!] Mix\n"), (RECENTLY, doing)],
        &[(long_ago, doing), ("2026-03-01", "- [x] Mix\n"), (RECENTLY, doing)],
        &[
            (long_ago, "## A\n- [~] Test\n## B\n- [ ] Test\n"),
            (RECENTLY, "## A\n- [x] Test\n## B\n- [~] Test\n"),
        ],
    ] {
        assert_quiet(&versions(history), "stale-item", &[]);
    }
    let sandbox = versions(&[(long_ago, "- [ ] Mix\n")]);
    sandbox.ok(&["update", "--start", "Mix"]);
    assert_quiet(&sandbox, "stale-item", &[]);
}

/// The rule fires on one task, where its commands resolve it, and on none of the others.
#[track_caller]
fn assert_rule(rule: &str, fires: [&str; 3], near_misses: &[[&str; 3]]) {
    assert_commands_resolve(|| committed(RECENTLY, fires), rule, &[]);
    for texts in near_misses {
        assert_quiet(&committed(RECENTLY, *texts), rule, &[]);
    }
}

#[test]
fn unmerged_tick() {
    let near = [
        [PLAN, "- [x] Bake twice\n", OPEN],
        [PLAN, "- [x] Work\n", OPEN],
        ["- [x] Bake\n", OLD_CONTEXT, OPEN],
    ];
    assert_rule("unmerged-tick", [PLAN, "- [x] **bake**\n", OPEN], &near);
}

#[test]
fn out_of_step() {
    let near = [[PLAN, "- [ ] Work\n- [x] Mix\n- [ ] Buy yeast\n", OPEN]];
    assert_rule("out-of-step", [PLAN, "- [ ] Mix\n", OPEN], &near);
    assert_rule("out-of-step", [PLAN, "- [x] Work\n", OPEN], &[]);
}

#[test]
fn plan_ahead() {
    let near = [
        ["- [ ] Mix\n- [ ] Bake\n", "", OPEN],
        ["- [x] Bake\n- [ ] Bake\n", "", OPEN],
        [OPEN, "", ""],
    ];
    assert_rule("plan-ahead", ["- [x] Bake\n", "", OPEN], &near);
}

#[test]
fn many_ticks_in_the_plan_are_one_finding() {
    let open = "- [ ] Mix\n- [ ] Knead\n- [ ] Shape\n- [ ] Bake\n";
    let ticked = open.replace("[ ]", "[x]");
    let said = committed(RECENTLY, [&ticked, "", open]).ok(&["check"]);
    assert_eq!(said.matches("[plan-ahead]").count(), 1, "{said}");
    assert_has(&said, &["4 unfinished items are ticked"]);
    assert_rule("plan-ahead", [&ticked, "", open], &[]);
}

#[test]
fn left_behind() {
    let tasks = "- [x] Task 1: Oven\n  - [ ] Task 2: Door\n  - [ ] Tray\n";
    let near = [
        [PLAN, "---\nstatus: paused\n---\n", tasks],
        ["Status: complete\n", "", OPEN],
    ];
    assert_rule("left-behind", [PLAN, "", tasks], &near);
    assert_rule("left-behind", [PLAN, "# Loaf\n\nStatus: Done\n", OPEN], &[]);
}

#[test]
fn finished_task() {
    let near = [
        [PLAN, "", OPEN],
        [PLAN, "", "# None yet\n"],
        [PLAN, "", "- [x] Mix\n\n```\n- [ ] Bake\n"],
    ];
    assert_rule("finished-task", [PLAN, "", "- [x] Mix\n- [-] Bake\n"], &near);
}

#[test]
fn incomplete() {
    const WEEKS_AGO: &str = "2026-02-24";
    for texts in [[PLAN, "", ""], [PLAN, OLD_CONTEXT, "# Tasks\n"]] {
        assert_commands_resolve(|| committed(WEEKS_AGO, texts), "incomplete", &[]);
        assert_quiet(&committed(RECENTLY, texts), "incomplete", &[]);
    }
    for texts in [["", OLD_CONTEXT, OPEN], ["", "", OPEN]] {
        assert_quiet(&committed(WEEKS_AGO, texts), "incomplete", &[]);
    }
}

#[test]
fn a_task_without_items_is_as_old_as_its_first_commit() {
    let sandbox = Sandbox::with_git();
    sandbox.task("loaf", [PLAN, "", ""]);
    assert_quiet(&sandbox, "incomplete", &[]);
    sandbox.commit("2026-02-24", "Plan a loaf");
    sandbox.task("loaf", ["# Another plan\n", "", ""]);
    sandbox.commit(RECENTLY, "Think again");
    assert!(sandbox.ok(&["check"]).contains("loaf has no items"));
}

#[test]
fn hidden_item() {
    let sandbox = committed(
        RECENTLY,
        [
            PLAN,
            OLD_CONTEXT,
            "- [x] Mix\n\n```sh\nmake\n\n- [ ] Rest\n- [ ] Bake\n",
        ],
    );
    assert_has(
        &message(&sandbox, "hidden-item", &[]),
        &["this item and 1 more", "fence at line 3"],
    );
    assert_eq!(sandbox.run(&["check"]).code, 1);
    sandbox.task(
        NAME,
        [
            "",
            "- [] A note\n",
            "- [x] Mix\n\n```sh\n- [ ] Sample\n```\n- [ ] Bake\n",
        ],
    );
    assert_quiet(&sandbox, "hidden-item", &[]);
}

#[test]
fn conflict_markers() {
    let conflict = "<<<<<<< ours\nRye\n=======\nWheat\n>>>>>>> theirs\n";
    let sandbox = committed(RECENTLY, [conflict, "- [x] Bake\n", OPEN]);
    let before = sandbox.files();
    assert_eq!(findings(&sandbox, "conflict-markers", &["--fix"]).len(), 1);
    assert!(sandbox.files() == before);
    sandbox.task(NAME, [&format!("Title\n=======\n\n```\n{conflict}```\n"), "", ""]);
    assert_quiet(&sandbox, "conflict-markers", &[]);
}

#[test]
fn unreadable() {
    let sandbox = committed(RECENTLY, [PLAN, OLD_CONTEXT, OPEN]);
    sandbox.write("dev/active/rye/rye-plan.md", b"# Caf\xe9\n");
    assert_quiet(&sandbox, "unreadable", &[]);
    sandbox.write("dev/active/rye/rye-tasks.md/inside", "");
    assert_eq!(
        findings(&sandbox, "unreadable", &[])[0]["file"],
        "dev/active/rye/rye-tasks.md"
    );
    let ran = sandbox.run(&["check"]);
    assert_eq!(ran.code, 1);
    assert_has(&ran.out, &["it is a folder", "Checked 2 tasks"]);
}

/// A task in a project where some files have come and gone.
fn with_past(key_files: &str, tasks: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    for path in [
        "src/[id]/gone.rs",
        "src/kept.rs",
        "lib/kept.rs",
        "src/deep/one.rs",
        "src/from/a.rs",
        "out/built.js",
    ] {
        sandbox.write(path, format!("// {path}\n//\n"));
    }
    sandbox.commit("2026-01-01", "Code");
    sandbox.git(&["rm", "-q", "src/[id]/gone.rs", "out/built.js"]);
    sandbox.git(&["mv", "src/from", "src/to"]);
    sandbox.write(".gitignore", "out/\n");
    sandbox.task(NAME, [PLAN, &format!("## Key Files\n\n{key_files}\n"), tasks]);
    sandbox.commit(RECENTLY, "Tidy");
    sandbox
}

#[test]
fn dead_reference() {
    for (key_files, tasks, said) in [
        (
            "- `src/[id]/gone.rs`: Jo's $router",
            OPEN,
            "src/[id]/gone.rs no longer exists",
        ),
        (
            "- gone.rs\n\n## Decisions\n\n- gone.rs stays small",
            OPEN,
            "gone.rs no longer exists",
        ),
        ("", "- [ ] Speed up gone.rs\n", "gone.rs no longer exists"),
        ("- from/a.rs", OPEN, "from/a.rs was renamed to src/to/a.rs"),
        ("- src/from/", OPEN, "src/from/ was renamed to src/to/"),
        ("", "- [ ] Move src/from/a.rs to src/to/a.rs\n", "was renamed"),
    ] {
        assert_has(&message(&with_past(key_files, tasks), "dead-reference", &[]), &[said]);
        assert_commands_resolve(|| with_past(key_files, tasks), "dead-reference", &[]);
    }
    assert_has(
        &message(
            &with_past("- deep/one.rs:3\n- src/kept.rs", OPEN),
            "dead-reference",
            &[],
        ),
        &["has 2 lines"],
    );
    let fine = "- src/kept.rs:2\n- kept.rs:90\n- one.rs\n- src/planned.rs\n- out/built.js\n- src/**/gone.rs\n- ne.rs";
    let sandbox = with_past(fine, "- [x] Delete src/[id]/gone.rs\n- [ ] Bake\n");
    assert_quiet(&sandbox, "dead-reference", &[]);
    std::fs::remove_file(sandbox.dir.join("src/deep/one.rs")).unwrap();
    assert_eq!(message(&sandbox, "dead-reference", &[]), "one.rs no longer exists");
}

#[test]
fn unbacked_tick() {
    assert_commands_resolve(
        || with_past("", "- [x] Create `src/oven.rs`\n- [ ] Bake\n"),
        "unbacked-tick",
        &[],
    );
    let made = [
        "src/[id]/gone.rs",
        "deep/one.rs",
        "out/report.html",
        "new/draft.rs",
        "notes.md",
        "~/.oven.toml",
        "src/tests/one.rs",
        "src/02_Kept.ts",
        "src/Draft.rs",
        "src/empty/",
        "elsewhere/oven.rs",
        "bake.done.graphql",
    ];
    let tasks: String = made.iter().map(|path| format!("- [x] Create `{path}`\n")).collect();
    let sandbox = with_past("", &format!("{tasks}- [ ] Create `src/oven.rs`\n"));
    sandbox.write("src/new/draft.rs", "");
    sandbox.write(&format!("dev/active/{NAME}/notes.md"), "");
    assert_quiet(&sandbox, "unbacked-tick", &[]);
}

fn after_commits(count: usize, written: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.write(".devdocs/config.yaml", "check: {rules: {notes-behind: warning}}");
    let context = format!("Last Updated: {written}\n\n## Key Files\n\n- src/\n- src/a.rs\n- b.rs\n");
    for number in 0..6 + count {
        if number == 5 {
            sandbox.task(NAME, [PLAN, &context, OPEN]);
        }
        sandbox.write(["src/a.rs", "src/b.rs"][number % 2], number.to_string());
        sandbox.commit(RECENTLY, "Work");
    }
    sandbox.write("src/other.rs", "");
    sandbox.commit(RECENTLY, "Other work");
    sandbox
}

#[test]
fn notes_behind() {
    let sandbox = after_commits(5, RECENTLY);
    assert_has(
        &message(&sandbox, "notes-behind", &[]),
        &["src/a.rs and 1 other key file changed in 5 commits"],
    );
    let by_default = after_commits(5, RECENTLY);
    by_default.write(".devdocs/config.yaml", "");
    assert_quiet(&by_default, "notes-behind", &[]);
    paste(&sandbox, "devdocs update --pause");
    sandbox.commit(RECENTLY, "Pause");
    assert_quiet(&sandbox, "notes-behind", &[]);
    assert_quiet(&after_commits(4, RECENTLY), "notes-behind", &[]);
    for written in [RECENTLY, "2026-03-10"] {
        assert_commands_resolve(|| after_commits(5, written), "notes-behind", &[]);
    }
}
