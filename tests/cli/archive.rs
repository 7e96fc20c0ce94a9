//! `devdocs archive`.

use crate::support::{Sandbox, assert_has, assert_lacks};

const DONE: &str = "- [x] Mix\n- [-] Glaze\n";
const OPEN: &str = "- [x] Mix\n- [ ] Bake\n";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files
        .iter()
        .for_each(|(path, text)| sandbox.write(&format!("dev/{path}"), text));
    sandbox
}

/// Every file under `dev/`.
fn paths(sandbox: &Sandbox) -> Vec<String> {
    let root = sandbox.dir.join("dev");
    sandbox
        .files()
        .iter()
        .map(|(path, _)| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"))
        .collect()
}

#[test]
fn a_task_moves_whole_and_comes_back_as_it_was() {
    let context = "## Pinned\n- Never open the oven\n## Decisions\n- Rye\n## Avoid\n- Cold water\n  - It is slow\n";
    let sandbox = project(&[
        ("active/rye/tasks.md", DONE),
        ("active/rye/context.md", context),
        ("active/rye/art/.a", ""),
    ]);
    let before = sandbox.files();
    let out = sandbox.ok(&["archive", "Rye", "rye"]);
    assert_has(
        &out,
        &[
            "rye: archived to dev/archive/rye\n",
            "pin: Never open the oven (context.md:2)",
            "dead end: Cold",
        ],
    );
    assert_lacks(&out, &["Rye", "slow"]);
    assert_eq!(
        paths(&sandbox),
        ["archive/rye/art/.a", "archive/rye/context.md", "archive/rye/tasks.md"]
    );
    assert_eq!(sandbox.ok(&["archive", "rye"]), "rye: is already at dev/archive/rye\n");
    assert_eq!(
        sandbox.json(&["archive", "rye", "--restore"])["tasks"][0]["to"],
        "dev/active/rye"
    );
    assert!(sandbox.files() == before);
}

#[test]
fn one_objection_keeps_every_task_in_place() {
    let sandbox = project(&[
        ("active/done/tasks.md", DONE),
        ("active/open/tasks.md", OPEN),
        ("active/empty/plan.md", "# Plan\n"),
        ("active/hidden/tasks.md", "- [x] Mix\n\n```\n- [ ] Bake\n"),
        ("active/torn/tasks.md", "<<<<<<< a\n- [x] Mix\n=======\n>>>>>>> b\n"),
    ]);
    let all = ["archive", "done", "open", "empty", "hidden", "torn"];
    let reasons = [
        "open has 1 unfinished item",
        "empty has no items",
        "hidden has 1",
        "merge conflict",
        "--force",
    ];
    assert_has(&sandbox.refused(&all), &reasons);
    assert_has(
        &sandbox.refused(&["archive", "done", "opne", "--force"]),
        &["did you mean open?"],
    );
    assert_has(
        &sandbox.ok(&[&all[..], &["--force"]].concat()),
        &["dev/archive/open, with 1 unfinished item"],
    );
    assert!(paths(&sandbox).iter().all(|path| path.starts_with("archive/")));
}

#[test]
fn the_folder_that_the_project_uses_most_is_chosen() {
    let sandbox = project(&[
        ("active/rye/tasks.md", DONE),
        ("archive/a/tasks.md", DONE),
        ("completed/b/tasks.md", DONE),
        ("completed/c-tasks.md", DONE),
    ]);
    assert_has(&sandbox.ok(&["archive", "rye"]), &["dev/completed/rye"]);
    let sandbox = project(&[("active/rye/tasks.md", DONE), ("done/.gitkeep", "")]);
    assert_has(&sandbox.ok(&["archive", "rye"]), &["dev/done/rye"]);
}

#[test]
fn nothing_is_overwritten_in_any_letter_case() {
    for taken in [
        "archive/rye/plan.md",
        "archive/RYE/plan.md",
        "archive/Rye/photo.png",
        "archive/rye-plan.md",
        "archive/rye",
    ] {
        let sandbox = project(&[
            ("active/a/tasks.md", DONE),
            ("active/rye/tasks.md", DONE),
            (taken, "Earlier"),
        ]);
        assert_has(
            &sandbox.refused(&["archive", "a", "rye"]),
            &["is in the way", "nothing was moved"],
        );
    }
    let sandbox = project(&[("active/rye/tasks.md", DONE), ("archive/rye/tasks.md", OPEN)]);
    assert_has(
        &sandbox.refused(&["archive", "rye", "--restore"]),
        &["dev/active/rye is in the way"],
    );
}

#[test]
fn loose_files_take_their_own_notes_and_no_others() {
    let sandbox = project(&[
        ("active/api-tasks.md", DONE),
        ("active/api-notes.md", ""),
        ("active/api-v2-tasks.md", OPEN),
        ("active/api-v2-notes.md", ""),
        ("active/README.md", ""),
    ]);
    let before = sandbox.files();
    sandbox.ok(&["archive", "api"]);
    assert_eq!(paths(&sandbox)[3..], ["archive/api-notes.md", "archive/api-tasks.md"]);
    sandbox.ok(&["archive", "api", "--restore"]);
    assert!(sandbox.files() == before);
}

#[test]
fn nested_tasks_move_only_when_they_are_named() {
    let files = [
        ("active/shop/art/logo.svg", ""),
        ("active/shop/q1/cart/tasks.md", OPEN),
        ("active/shop/tasks.md", DONE),
    ];
    let sandbox = project(&files);
    sandbox.ok(&["archive", "shop"]);
    assert_eq!(
        paths(&sandbox),
        [
            "active/shop/q1/cart/tasks.md",
            "archive/shop/art/logo.svg",
            "archive/shop/tasks.md"
        ]
    );
    for order in [["shop", "cart"], ["cart", "shop"]] {
        let sandbox = project(&files);
        let before = sandbox.files();
        sandbox.ok(&["archive", order[0], order[1], "--force"]);
        assert_eq!(
            paths(&sandbox),
            files.map(|(path, _)| path.replace("active", "archive"))
        );
        assert!(!sandbox.exists("dev/active/shop") && sandbox.exists("dev/active"));
        order
            .iter()
            .for_each(|name| drop(sandbox.ok(&["archive", name, "--restore"])));
        assert!(sandbox.files() == before);
    }
}

#[test]
fn a_task_outside_active_is_refused() {
    let sandbox = project(&[("active/rye/tasks.md", DONE), ("ideas/spelt/tasks.md", DONE)]);
    assert_has(
        &sandbox.refused(&["archive", "./dev/ideas/spelt"]),
        &["not in an active/ folder"],
    );
    assert_lacks(&sandbox.ok(&["check", "./dev/ideas/spelt"]), &["finished-task"]);
}

#[test]
fn a_move_that_fails_takes_back_those_before_it() {
    // The second task's own archive folder is a file, which shows only when the move is tried.
    let files = [
        ("active/rye/tasks.md", DONE),
        ("other/active/spelt/tasks.md", DONE),
        ("other/archive", ""),
    ];
    let sandbox = project(&files);
    assert_has(
        &sandbox.refused(&["archive", "rye", "./dev/other/active/spelt"]),
        &["cannot move", "nothing was moved"],
    );
}
