//! Settling a merge conflict with `update --state` and `--next`.

use crate::support::{Sandbox, assert_has, assert_lacks, run};

const PATH: &str = "dev/active/auth/auth-context.md";
const CONTEXT: &str = "# Auth\n\nLast Updated: 2026-03-01\n\n## Current State\n\nBegun.\n\n## Next Steps\n\nSign.\n\n## Decisions\n\n- Tokens\n";

/// A project in the middle of a merge, where each branch ran `update` with its flags on a day of its own.
fn merging(context: &str, prepare: impl Fn(&Sandbox), ours: &[&str], theirs: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("auth", ["", context, "- [ ] 1.1 Sign\n- [ ] 1.2 Rotate\n"]);
    prepare(&sandbox);
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["branch", "other"]);
    for (branch, date, flags) in [("other", "2026-03-02", theirs), ("main", "2026-03-03", ours)] {
        sandbox.git(&["checkout", "-q", branch]);
        let mut update = sandbox.command(&[&["update", "auth"], flags].concat());
        run(update.env("DEVDOCS_NOW", format!("{date}T12:00:00Z"))).ok();
        sandbox.commit(date, "Save");
    }
    assert_eq!(run(sandbox.program("git").args(["merge", "other"])).code, 1);
    sandbox
}

#[test]
fn new_text_settles_a_conflict_however_it_is_marked() {
    let preparations: [fn(&Sandbox); 5] = [
        |_| {},
        |sandbox| drop(sandbox.git(&["config", "merge.conflictStyle", "diff3"])),
        |sandbox| sandbox.write(".gitattributes", "*.md conflict-marker-size=12\n"),
        |sandbox| drop(sandbox.ok(&["init", "--merge-driver"])),
        |sandbox| {
            sandbox.git(&["config", "merge.conflictStyle", "diff3"]);
            sandbox.ok(&["init", "--merge-driver"]);
        },
    ];
    for prepare in preparations {
        for ending in ["\n", "\r\n"] {
            let ours = ["--state", "Ours works.", "--next", "Our step."];
            let theirs = ["--state", "Theirs works.", "--next", "Their step."];
            let sandbox = merging(&CONTEXT.replace('\n', ending), prepare, &ours, &theirs);
            let conflicted = sandbox.read(PATH);
            let way_out = ["`devdocs update auth --state \"…\" --next \"…\"` replaces both sides"];
            assert_has(&sandbox.refused(&["update", "auth", "--state", "Half."]), &way_out);
            assert_has(&sandbox.ok(&["continue", "auth"]), &way_out);

            let receipt = sandbox.ok(&["update", "auth", "--state", "Both work.", "--next", "Ship."]);
            assert_has(
                &receipt,
                &["Ours works.", "Theirs works.", "Our step.", "Their step.", "git add"],
            );
            let settled = CONTEXT
                .replace("03-01", "03-10")
                .replace("Begun.", "Both work.")
                .replace("Sign.", "Ship.");
            assert_eq!(sandbox.read(PATH), settled.replace('\n', ending));
            sandbox.ok(&["undo", "auth"]);
            assert_eq!(sandbox.read(PATH), conflicted);
        }
    }
}

#[test]
fn only_the_section_in_conflict_needs_new_text() {
    let sandbox = merging(CONTEXT, |_| {}, &["--next", "Ours."], &["--next", "Theirs."]);
    assert_has(
        &sandbox.refused(&["update", "auth", "--done", "1.1"]),
        &["auth --next \"…\"`"],
    );
    sandbox.ok(&["update", "auth", "--done", "1.1", "--next", "Rotate."]);
    assert_has(&sandbox.read(PATH), &["Begun.\n\n## Next Steps\n\nRotate.\n"]);
}

#[test]
fn a_conflict_elsewhere_is_still_refused() {
    let ours = ["--state", "Ours.", "--decision", "Cookies"];
    let sandbox = merging(CONTEXT, |_| {}, &ours, &["--state", "Theirs.", "--decision", "Headers"]);
    let refusal = sandbox.refused(&["update", "auth", "--state", "Both.", "--next", "Ship."]);
    assert_has(&refusal, &["holds a merge conflict", "resolve it"]);
    assert_lacks(&sandbox.ok(&["continue", "auth"]), &["replaces both sides"]);

    let reaches_on =
        "## Current State\n\n<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n\n## Avoid\n\n- Locks\n>>>>>>> other\n";
    sandbox.write(PATH, reaches_on);
    sandbox.refused(&["update", "auth", "--state", "Both."]);
}

#[test]
fn a_side_that_is_someones_work_is_kept() {
    let sandbox = Sandbox::new();
    let context = "## Current State\n\n<<<<<<< HEAD\nOurs.\n=======\n### Findings\n\nThe clock drifts.\n>>>>>>> other\n\n## Avoid\n";
    sandbox.task("auth", ["", context, "- [ ] Sign\n"]);
    sandbox.ok(&["update", "auth", "--state", "Both."]);
    assert_eq!(
        sandbox.read(PATH),
        "## Current State\n\nBoth.\n\n## Earlier Current State (2026-03-10)\n\n### Findings\n\nThe clock drifts.\n\n## Avoid\n"
    );
}

#[test]
fn check_gives_the_way_out_and_a_report_quotes_neither_side() {
    let sandbox = merging(
        CONTEXT,
        |_| {},
        &["--state", "Ours works."],
        &["--state", "Theirs works."],
    );
    assert_has(&sandbox.run(&["check"]).out, &["`devdocs update auth --state \"…\"`"]);
    for args in [&["report"][..], &["report", "auth"]] {
        let report = sandbox.ok(args);
        assert_has(&report, &["Needs attention", "**merge conflict:**", PATH]);
        assert_lacks(&report, &["Ours works", "Theirs works"]);
    }
}
