//! When the hook gives the brief, the pointer or nothing.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks, feed};

#[test]
fn a_start_gets_the_pointer_and_a_compaction_the_brief() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    for source in ["startup", "resume", "fork", "clear"] {
        let pointer = session.start(source);
        assert_has(&pointer, &["auth (0/1)", "devdocs continue"]);
        assert_lacks(&pointer, &["NOTE"]);
    }
    assert_has(
        &session.raw("SessionStart", &json!({"source": "compact"})),
        &["auth-NOTE", "\"systemMessage\":\"devdocs restored the notes of auth"],
    );
    session.devdocs(&["continue", "auth"]);
    assert_has(&session.start("resume"), &["auth-NOTE"]);
}

#[test]
fn two_sessions_in_one_folder_each_keep_their_own_task() {
    let sandbox = &project(&["auth", "billing"]);
    let [one, two, three] = ["1", "2", "3"].map(|id| Session { sandbox, id });
    one.devdocs(&["update", "auth", "--start", "1.1"]);
    two.edit("dev/active/billing/billing-tasks.md");
    three.send(
        "PostToolUse",
        &json!({"tool_name": "Read", "tool_input": {"file_path": "dev/active/auth/auth-tasks.md"}}),
    );
    sandbox.write(".claude/after-compact.md", "- PINNED\n");
    assert_has(&one.start("compact"), &["auth-NOTE"]);
    assert_has(&two.start("compact"), &["billing-NOTE"]);
    let unclear = three.start("compact");
    assert_has(&unclear, &["auth", "billing", "PINNED"]);
    assert_lacks(&unclear, &["NOTE"]);
    // With its own task gone, a session is not handed the one that is left.
    std::fs::remove_dir_all(sandbox.dir.join("dev/active/auth")).unwrap();
    assert_lacks(&one.start("compact"), &["NOTE"]);
}

#[test]
fn paused_and_finished_tasks_are_never_offered() {
    let sandbox = &project(&["paused", "finished"]);
    let session = Session { sandbox, id: "s" };
    session.devdocs(&["update", "paused", "--pause"]);
    session.devdocs(&["update", "finished", "--done", "1.1"]);
    assert_eq!(
        ["startup", "resume", "compact"].map(|source| session.start(source)),
        ["", "", ""]
    );
    assert_eq!(session.prompt("continue"), "");
}

#[test]
fn continue_alone_brings_the_brief_once_and_ties_the_session() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    assert_has(&session.prompt(" Continue. "), &["auth-NOTE"]);
    assert_eq!(session.prompt("continue"), "");
    assert_has(&session.start("resume"), &["auth-NOTE"]);
    let other = Session { sandbox, id: "t" };
    assert_lacks(&other.prompt("continue the essay"), &["auth-NOTE"]);
    assert_eq!(other.prompt("continue"), "");
}

#[test]
fn after_clear_the_task_that_was_in_hand_comes_first() {
    let sandbox = &project(&["auth", "billing"]);
    let (before, after) = (Session { sandbox, id: "1" }, Session { sandbox, id: "2" });
    before.devdocs(&["continue", "auth"]);
    sandbox.ok(&["update", "billing", "--start", "1.1"]);
    assert_eq!(before.raw("SessionEnd", &json!({"reason": "clear"})), "");
    assert_has(
        &after.start("clear"),
        &["Live tasks: auth (0/1, in hand before /clear), billing"],
    );
    assert_has(&after.prompt("continue"), &["auth-NOTE"]);
}

#[test]
fn a_plan_is_kept_before_and_after_its_approval() {
    let sandbox = &Sandbox::new();
    let session = Session { sandbox, id: "s" };
    let plan = json!({"plan": "# Add search\n\n1. Index the notes\n"});
    assert_eq!(
        session.raw("PreToolUse", &json!({"tool_name": "ExitPlanMode", "tool_input": plan})),
        ""
    );
    assert_has(
        &Session { sandbox, id: "t" }.start("clear"),
        &["\"Add search\" has no task yet", "--last-plan"],
    );
    assert_has(
        &sandbox.ok(&["create", "one", "--last-plan"]),
        &["\"Add search\" (its approval was not seen)", "1 item"],
    );
    assert_lacks(&session.start("startup"), &["no task yet"]);
    let line = session.send(
        "PostToolUse",
        &json!({"tool_name": "ExitPlanMode", "tool_input": {}, "tool_response": plan}),
    );
    assert!(line.contains("--last-plan") && !line.contains('\n'));
    assert_has(&sandbox.ok(&["create", "two", "--last-plan"]), &["(approved)"]);
}

#[test]
fn a_subagent_only_records_edits_where_the_task_has_no_rules() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    session.devdocs(&["continue", "auth"]);
    session.reach(90_000);
    sandbox.write("src/by-agent.rs", "");
    assert_eq!(
        session.raw(
            "PostToolUse",
            &json!({"agent_id": "a", "tool_name": "Write", "tool_input": {"file_path": "src/by-agent.rs"}})
        ),
        ""
    );
    assert_eq!(
        session.raw("PreCompact", &json!({"agent_id": "a", "trigger": "auto"})),
        ""
    );
    assert_eq!(
        session.raw("SessionStart", &json!({"agent_id": "a", "source": "compact"})),
        ""
    );
    assert_has(&session.start("compact"), &["src/by-agent.rs"]);
}

#[test]
fn the_summary_is_steered_and_transcripts_are_kept_only_if_configured() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    let compact = |tokens| {
        session.reach(tokens);
        session.raw("PreCompact", &json!({"trigger": "auto", "custom_instructions": null}))
    };
    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: false}");
    assert_lacks(&compact(5), &["auth"]);
    session.devdocs(&["continue", "auth"]);
    let lines = compact(10);
    assert!(lines.lines().count() == 2 && lines.contains("auth") && !lines.starts_with('{'));
    assert!(!sandbox.exists(".devdocs/local/transcripts"));
    sandbox.write(".devdocs/config.yaml", "hooks: {keep_transcripts: 2}");
    (1..4).for_each(|round| drop(compact(round * 100)));
    assert_eq!(
        sandbox
            .dir
            .join(".devdocs/local/transcripts")
            .read_dir()
            .unwrap()
            .count(),
        2
    );
}

#[test]
fn a_large_budget_is_held_to_the_clients_cap() {
    let sandbox = &project(&[]);
    let decisions: String = (0..900)
        .map(|number| format!("- 😀 Decision {number} and its reason\n"))
        .collect();
    sandbox.task("big", ["", &format!("## Decisions\n{decisions}"), "- [ ] 1.1 Work\n"]);
    sandbox.write(".devdocs/config.yaml", "budget: 50000");
    assert_has(&Session { sandbox, id: "s" }.start("compact"), &["Record progress"]);
}

#[test]
fn a_session_that_touches_no_task_costs_at_most_500_characters() {
    let names: Vec<String> = (0..30)
        .map(|number| format!("{number}-{}", "long-name-".repeat(5)))
        .collect();
    for count in [1, 30] {
        let sandbox = &project(&names[..count].iter().map(String::as_str).collect::<Vec<_>>());
        sandbox.write(".devdocs/config.yaml", "team: true");
        let session = Session { sandbox, id: "s" };
        let start = session.start("startup");
        session.reach(150_000);
        let rest = [
            session.prompt("review this change"),
            session.edit("a.rs"),
            session.edit("b.rs"),
            session.stop(false),
            session.prompt("continue"),
        ];
        assert!(
            start.encode_utf16().count() <= 500 && rest.concat().is_empty(),
            "{start} {rest:?}"
        );
    }
}

#[test]
fn the_events_folder_decides_the_project() {
    let sandbox = &project(&["main-task"]);
    sandbox.git(&["init", "-q"]);
    sandbox.commit("2026-01-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "trees/w"]);
    sandbox.write(
        "trees/w/dev/active/main-task/main-task-context.md",
        "## Current State\nIN-WORKTREE\n",
    );
    let event = json!({"source": "compact", "cwd": sandbox.dir.join("trees/w/dev")});
    assert_has(
        &Session { sandbox, id: "s" }.send("SessionStart", &event),
        &["IN-WORKTREE"],
    );
}

#[test]
fn without_docs_every_event_is_silent_and_writes_nothing() {
    let sandbox = &Sandbox::new();
    let session = Session { sandbox, id: "s" };
    let said = [
        session.start("startup"),
        session.prompt("continue"),
        session.edit("a.rs"),
        session.stop(false),
        session.raw("PreCompact", &json!({})),
        session.start("compact"),
        session.start("clear"),
    ];
    assert_eq!(said.concat(), "");
    assert_eq!(sandbox.dir.read_dir().unwrap().count(), 0);
}

#[test]
fn bad_input_and_unknown_events_exit_0_in_silence() {
    let sandbox = &project(&["auth"]);
    let session = Session { sandbox, id: "s" };
    let unknown = [
        session.payload("PostCompact", &json!({})),
        session.payload("SessionStart", &json!({"source": "teleport"})),
        session.payload("Stop", &json!({"cwd": "/no/such/folder"})),
    ];
    let broken = [
        "",
        "{",
        "[1]",
        "null",
        "\u{0}\u{ff}",
        r#"{"hook_event_name": 7, "tool_input": "x"}"#,
    ]
    .map(str::to_owned);
    for input in broken.into_iter().chain(unknown.iter().map(ToString::to_string)) {
        for args in [
            &["hook"][..],
            &["hook", "--from-the-future", "x"],
            &["hook", "--color", "plaid"],
        ] {
            let ran = feed(sandbox.command(args), input.clone());
            assert_eq!((ran.code, ran.out.as_str(), ran.err.as_str()), (0, "", ""), "{input}");
        }
    }
    let mut off = sandbox.command(&["hook"]);
    off.env("DEVDOCS_HOOKS", "off");
    assert_eq!(
        feed(
            off,
            session
                .payload("SessionStart", &json!({"source": "compact"}))
                .to_string()
        )
        .ok(),
        ""
    );
}

#[test]
fn input_that_is_never_closed_does_not_hang_it() {
    let sandbox = &project(&["auth"]);
    let whole = Session { sandbox, id: "s" }
        .payload("SessionStart", &json!({"source": "compact"}))
        .to_string();
    for (input, answers) in [(whole.as_str(), true), (&whole[..20], false)] {
        let mut hook = sandbox
            .command(&["hook"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = hook.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        let output = hook.wait_with_output().unwrap();
        assert_eq!((output.status.code(), !output.stdout.is_empty()), (Some(0), answers));
    }
}

#[test]
fn a_bad_config_or_unwritable_state_does_not_cost_the_brief() {
    let sandbox = &project(&["auth"]);
    sandbox.write(".devdocs/config.yaml", "budgte: [\n");
    // Permissions do not bind root, and a file in the folder's place binds everyone.
    sandbox.write(".devdocs/local", "");
    let session = Session { sandbox, id: "s" };
    assert_eq!(
        [session.edit("a.rs"), session.stop(false), session.prompt("hello")].concat(),
        ""
    );
    assert_has(&session.start("compact"), &["auth-NOTE"]);
}
