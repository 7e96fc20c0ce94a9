//! `team: true`.

use crate::support::{Sandbox, assert_has, assert_lacks, run};

fn team() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.write(".devdocs/config.yaml", "team: true\n");
    sandbox.task("auth", ["", "# auth\n", "- [ ] 1.1 Issue\n"]);
    sandbox
}

#[test]
fn saving_notes_records_who_when_and_what() {
    let sandbox = team();
    sandbox.ok(&["update", "--done", "1.1"]);
    assert_eq!(sandbox.role("auth", "context"), "# auth\n");
    for _ in 0..2 {
        assert_lacks(
            &sandbox.ok(&["update", "--state", "Works", "--avoid", "Polling"]),
            &["Contributors"],
        );
    }
    sandbox.git(&["config", "user.name", "Reviewer"]);
    run(sandbox
        .command(&["adr", "Use cookies"])
        .env_remove("GIT_AUTHOR_NAME")
        .env("DEVDOCS_NOW", "2026-03-11"))
    .ok();
    let log = "## Contributors\n\n- 2026-03-10 Tester: Current State, Avoid\n- 2026-03-11 Reviewer: Decisions\n";
    assert_has(&sandbox.role("auth", "context"), &[log]);
}

#[test]
fn working_alone_records_nobody() {
    let sandbox = team();
    sandbox.write(".devdocs/config.yaml", "team: false\n");
    sandbox.ok(&["update", "--state", "Works"]);
    assert_lacks(&sandbox.role("auth", "context"), &["Contributors", "Tester"]);
}

#[test]
fn two_peoples_entries_merge_into_one_log() {
    let sandbox = team();
    sandbox.ok(&["init", "--merge-driver"]);
    sandbox.commit("2026-03-10", "Start");
    sandbox.git(&["branch", "side"]);
    for (branch, author, flag) in [("side", "Reviewer", "--avoid"), ("main", "Tester", "--decision")] {
        sandbox.git(&["checkout", "-q", branch]);
        run(sandbox
            .command(&["update", flag, "Polling"])
            .env("GIT_AUTHOR_NAME", author))
        .ok();
        sandbox.commit("2026-03-10", branch);
    }
    sandbox.git(&["merge", "--no-edit", "side"]);
    let log = "## Contributors\n\n- 2026-03-10 Tester: Decisions\n- 2026-03-10 Reviewer: Avoid\n";
    assert!(
        sandbox.role("auth", "context").ends_with(log),
        "{}",
        sandbox.role("auth", "context")
    );
}
