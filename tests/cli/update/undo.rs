use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Sandbox, assert_has, run};

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", "Last Updated: 2020-01-01\r\n\r\n- [ ] One\r\n- [ ] Two"]);
    sandbox
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn undo_restores_the_bytes_of_each_change_in_turn(
        calls in prop::collection::vec((prop::sample::select(&["--done", "--drop", "--add", "--state", "--pin"][..]), "one|two|[a-z語\n#]{1,9}"), 1..6),
    ) {
        let sandbox = project();
        let mut history = vec![sandbox.files()];
        for (flag, text) in calls {
            sandbox.run(&["update", flag, &text]);
            history.push(sandbox.files());
        }
        history.dedup();
        for earlier in history.iter().rev().skip(1) {
            sandbox.ok(&["undo"]);
            prop_assert_eq!(&sandbox.files(), earlier);
        }
        assert_has(&sandbox.refused(&["undo"]), &["no change to undo"]);
    }
}

#[test]
fn it_says_what_it_reverted_and_refuses_after_an_edit() {
    let sandbox = project();
    sandbox.ok(&["update", "--done", "one"]);
    sandbox.ok(&["update", "--done", "two"]);
    assert_has(&sandbox.ok(&["undo"]), &["a: reverted", "Two"]);
    sandbox.task("a", ["", "", "- [x] One, by hand\n"]);
    assert_has(&sandbox.refused(&["undo"]), &["was edited after the last change"]);
}

#[test]
fn a_session_cannot_undo_anothers_change() {
    let sandbox = project();
    let in_session = |id: &str, args: &[&str]| run(sandbox.command(args).env("CLAUDE_CODE_SESSION_ID", id));
    in_session("one", &["update", "--done", "one"]).ok();
    assert_has(&in_session("two", &["undo"]).refused(), &["not made by this session"]);
    in_session("one", &["undo"]).ok();
}

#[test]
fn a_record_cannot_name_a_path_outside_the_project() {
    let sandbox = project();
    sandbox.ok(&["update", "--done", "one"]);
    let ticked = sandbox.role("a", "tasks");
    sandbox.write("../outside.md", &ticked);
    let record = sandbox
        .dir
        .join(".devdocs/local/undo")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    std::fs::write(
        &record,
        std::fs::read_to_string(&record)
            .unwrap()
            .replace("dev/active/a/a-tasks.md", "../outside.md"),
    )
    .unwrap();
    assert_has(&sandbox.refused(&["undo"]), &["not one of the project's notes"]);
    assert_eq!(sandbox.read("../outside.md"), ticked);
}

#[test]
fn local_state_ignores_itself_in_git() {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "a"]);
    assert_eq!(sandbox.git(&["status", "--short"]), "?? dev/\n");
    sandbox.ok(&["undo"]);
    assert!(!sandbox.exists("dev/active/a"));
}
