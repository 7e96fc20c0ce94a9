//! What `check` makes of who changed what: bulk edits, amended commits, work that was never ticked, and `--since`.

use crate::check::{OLD_CONTEXT, OPEN, PLAN, assert_commands_resolve, assert_quiet, committed, findings, message};
use crate::support::{Sandbox, assert_has};

const LONG_AGO: &str = "2020-02-03";
const RECENTLY: &str = "2026-03-08";
const SINCE: [&str; 2] = ["--since", "main"];

/// Old tasks named `t0`, `t1` and so on, and a branch on which `edit` gave each a new context file.
fn edited_together(count: usize, edit: impl Fn(usize) -> String) -> Sandbox {
    let sandbox = Sandbox::with_git();
    for number in 0..count {
        sandbox.task(&format!("t{number}"), [PLAN, OLD_CONTEXT, OPEN]);
    }
    sandbox.commit(LONG_AGO, "Start");
    sandbox.git(&["checkout", "-q", "-b", "topic"]);
    for number in 0..count {
        sandbox.task(&format!("t{number}"), ["", &edit(number), ""]);
    }
    sandbox.commit(RECENTLY, "Edit");
    sandbox
}

fn stale_count(sandbox: &Sandbox) -> usize {
    findings(sandbox, "stale-item", &[]).len()
}

#[test]
fn a_bulk_edit_makes_no_task_fresh_and_answers_for_none() {
    let sandbox = edited_together(3, |number| {
        format!("{OLD_CONTEXT}\nSee guides/{number}.md in the wiki.\n")
    });
    assert_eq!(stale_count(&sandbox), 3);
    assert_has(&sandbox.run(&["check"]).out, &["last commit 2020-02-03"]);
    sandbox.ok(&["check", "--since", "main", "--strict"]);
    let many = edited_together(10, |number| format!("{OLD_CONTEXT}\nTicket {number}\n"));
    assert_eq!(stale_count(&many), 10);
}

#[test]
fn a_move_that_edits_links_makes_no_task_fresh() {
    let sandbox = edited_together(3, |_| OLD_CONTEXT.to_owned());
    sandbox.git(&["mv", "dev", "docs"]);
    for name in ["t0", "t1", "t2"] {
        sandbox.write(&format!("docs/active/{name}/{name}-plan.md"), "# Plan\n\n../index.md\n");
    }
    sandbox.commit(RECENTLY, "Move");
    assert_eq!(stale_count(&sandbox), 3);
}

#[test]
fn work_on_several_tasks_in_one_commit_counts_for_each() {
    let own_words = edited_together(3, |number| {
        format!("{OLD_CONTEXT}\n{}\n", ["Rye", "Spelt", "Oats"][number])
    });
    assert_eq!(stale_count(&own_words), 0);
    let reviewed = edited_together(10, |_| OLD_CONTEXT.replace(LONG_AGO, RECENTLY));
    assert_eq!(stale_count(&reviewed), 0);
    let one_ticked = edited_together(3, |number| {
        format!("{OLD_CONTEXT}\n{}", ["Mix\n\n- [x] Mix\n", "Mix\n", "Mix\n"][number])
    });
    assert_eq!(stale_count(&one_ticked), 2);
}

#[test]
fn an_amended_commit_counts_from_the_date_in_its_notes() {
    let sandbox = committed(LONG_AGO, [PLAN, OLD_CONTEXT, OPEN]);
    sandbox.ok(&["update", "--reviewed"]);
    sandbox.git(&["commit", "-qa", "--amend", "--no-edit"]);
    assert_quiet(&sandbox, "stale-item", &[]);
}

#[test]
fn an_old_task_with_only_deferred_items_is_finished() {
    let texts = [PLAN, OLD_CONTEXT, "- [x] Mix\n- [ ] Glaze (deferred)\n"];
    let said = message(&committed(LONG_AGO, texts), "finished-task", &[]);
    assert_has(&said, &["only 1 deferred or optional item left"]);
    assert_commands_resolve(|| committed(LONG_AGO, texts), "finished-task", &[]);
    assert_quiet(&committed(RECENTLY, texts), "finished-task", &[]);
}

#[test]
fn a_stale_task_gets_no_warnings_about_its_contents() {
    let sandbox = committed(LONG_AGO, ["- [x] Bake\n", OLD_CONTEXT, "- [x] Mix\n  - [ ] Bake\n"]);
    assert_has(&sandbox.run(&["check"]).out, &["Checked 1 task: 1 error."]);
    sandbox.ok(&["update", "--reviewed"]);
    assert_has(&sandbox.ok(&["check"]), &["Checked 1 task: 2 warnings."]);
}

/// `src/early.rs` is older than the task, and a branch has added `src/oven.rs` and `src/tray.rs` since.
fn with_files_added(date: &str, tasks: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.commit(LONG_AGO, "Root");
    sandbox.write("src/early.rs", "// early\n");
    sandbox.commit(LONG_AGO, "Code");
    sandbox.task("rye", [PLAN, "## Key Files\n- src/early.rs\n", tasks]);
    sandbox.commit(date, "Plan");
    sandbox.git(&["checkout", "-q", "-b", "topic"]);
    sandbox.write("src/oven.rs", "// oven\n");
    sandbox.write("src/tray.rs", "// tray\n");
    sandbox.commit(RECENTLY, "Build");
    sandbox
}

#[test]
fn already_made_is_one_finding_for_the_files_committed_since() {
    let tasks = "- [ ] Create `src/early.rs`\n- [ ] Create `src/oven.rs`\n- [ ] Add tray.rs\n";
    let project = || with_files_added(RECENTLY, tasks);
    for args in [&[][..], &SINCE] {
        assert_eq!(
            message(&project(), "already-made", args),
            "2 items are open, but their files have been committed: src/oven.rs, tray.rs"
        );
    }
    assert_commands_resolve(project, "already-made", &[]);
}

#[test]
fn since_blames_a_change_only_for_what_it_did() {
    let tasks = "- [ ] Create `src/oven.rs`\n- [x] Mix\n  - [ ] Salt\n\n-[ ] Bake\n";
    for (date, expected) in [(LONG_AGO, "no problems."), (RECENTLY, ": 2 warnings.")] {
        let sandbox = with_files_added(date, tasks);
        sandbox.git(&["rm", "-q", "src/early.rs"]);
        assert_has(&sandbox.ok(&["check", "--since", "main"]), &[expected]);
        assert_eq!(sandbox.run(&["check"]).code, 1);
    }
}

#[test]
fn since_passes_over_an_unreadable_task_that_the_change_left_alone() {
    let sandbox = Sandbox::with_git();
    sandbox.task("rye", [PLAN, "", ""]);
    sandbox.write("dev/active/rye/rye-tasks.md/inside", "");
    sandbox.commit(RECENTLY, "Start");
    assert_eq!(sandbox.run(&["check"]).code, 1);
    sandbox.ok(&["check", "--since", "HEAD"]);
}

#[test]
fn a_bare_name_that_went_before_the_task_began_is_no_dead_reference() {
    let sandbox = with_files_added(RECENTLY, OPEN);
    sandbox.git(&["rm", "-q", "src/oven.rs"]);
    sandbox.commit(RECENTLY, "Remove");
    sandbox.task("spelt", [PLAN, "## Key Files\n- oven.rs\n- src/oven.rs\n", OPEN]);
    sandbox.commit(RECENTLY, "Plan");
    assert_eq!(message(&sandbox, "dead-reference", &[]), "src/oven.rs no longer exists");
}

/// A repository with a package in `apps/shop`, whose notes give paths from there or from another project.
fn with_packages(context: &str, tasks: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.write("src/main.ts", "short\n");
    sandbox.write("tools/lib/client.js", "short\n");
    sandbox.write("legacy/api/routes.ts", "routes\n");
    sandbox.write("apps/shop/src/main.ts", "line\n".repeat(90));
    sandbox.write("apps/shop/config/base.json", "{}\n");
    sandbox.write("apps/shop/.gitignore", "config/local.json\n");
    sandbox.write(".gitignore", "dist/\n");
    sandbox.write("dist/bundle.js", "minified\n");
    sandbox.commit(LONG_AGO, "Start");
    sandbox.git(&["rm", "-rq", "legacy"]);
    sandbox.commit(LONG_AGO, "Tidy");
    sandbox.task("rye", [PLAN, context, tasks]);
    sandbox.commit(RECENTLY, "Plan");
    sandbox.write("apps/blog/tsconfig.json", "{}\n");
    sandbox.write("apps/blog/pages/home.ts", "home\n");
    sandbox.commit(RECENTLY, "Other work");
    sandbox
}

#[test]
fn a_path_that_may_be_another_packages_or_projects_gives_no_finding() {
    let context = "## Key Files\n- src/main.ts:80\n- lib/client.js:900\n- api/routes.ts\n- dist/bundle.js:400\n";
    let tasks = "- [x] Create `config/local.json`\n- [x] Create `src/admin/ledger.ts`\n- [ ] Create `tsconfig.json`\n";
    assert_has(&with_packages(context, tasks).ok(&["check"]), &["no problems."]);

    let context =
        "Work is in tools/, apps/shop/ and apps/blog/.\n\n## Key Files\n- lib/client.js:900\n- legacy/api/routes.ts\n";
    let sandbox = with_packages(
        context,
        "- [x] Create `config/stage.json`\n- [ ] Create `tsconfig.json`\n",
    );
    for (rule, count) in [("dead-reference", 2), ("unbacked-tick", 1), ("already-made", 1)] {
        assert_eq!(findings(&sandbox, rule, &[]).len(), count, "{rule}");
    }
}

#[test]
fn ignored_notes_may_tell_of_another_branch() {
    let sandbox = with_packages("", "- [x] Create `src/ledger.ts`\n- [ ] Bake\n");
    assert_eq!(findings(&sandbox, "unbacked-tick", &[]).len(), 1);
    sandbox.write(".gitignore", "dev/\n");
    sandbox.git(&["rm", "-rq", "--cached", "dev"]);
    sandbox.commit(RECENTLY, "Keep the notes private");
    assert_quiet(&sandbox, "unbacked-tick", &[]);
}

#[test]
fn paths_that_all_start_from_one_package_mean_its_files() {
    let sandbox = with_packages("## Key Files\n- pages/home.ts\n", "- [ ] Create `tsconfig.json`\n");
    assert_has(
        &message(&sandbox, "already-made", &[]),
        &["tsconfig.json has been committed"],
    );
}
