//! A request for a person stands until someone closes it, and a loop learns whose turn it is.

use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const OWN: &str = "dev/active/oven/SESSION_STATE.md";
const FUSE: &str = "Replace the cracked fuse";

fn project() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task(
        "oven",
        ["", "", "- [ ] 1.1 Read the probe\n- [ ] 1.2 Drive the heater\n"],
    );
    sandbox
}

fn open(sandbox: &Sandbox, task: &str) -> Vec<String> {
    let status = sandbox.json(&["status", task]);
    let notes = status["tasks"][0]["needs_person"].as_array().unwrap().iter();
    notes.map(|note| note["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_request_outlives_later_handoffs_and_shows_once() {
    let sandbox = project();
    sandbox.ok(&["handoff", "--needs", FUSE]);
    assert_has(&sandbox.ok(&["handoff", "--needs", FUSE]), &["Already in"]);
    sandbox.ok(&["handoff", "--needs", "replace the cracked fuse.", "--next", "Heat"]);
    assert_has(&sandbox.ok(&["handoff", "--needs", "None"]), &[FUSE]);
    assert_eq!(sandbox.read(OWN).matches("cracked fuse").count(), 1);
    for command in ["status", "continue", "report"] {
        let text = sandbox.ok(&[command, "oven"]);
        assert_eq!(text.matches("cracked fuse").count(), 1, "{text}");
        assert!(command == "report" || text.contains("--remove-note"), "{text}");
    }
}

#[test]
fn archiving_names_a_request_that_is_still_open() {
    let sandbox = project();
    sandbox.ok(&["handoff", "--needs", FUSE, "--needs", "Order a spare"]);
    sandbox.ok(&["update", "--done", "1.1,1.2", "--remove-note", "spare"]);
    let receipt = sandbox.ok(&["archive", "oven"]);
    assert_has(&receipt, &[&format!("  still needs a person: {FUSE}\n")]);
    assert_lacks(&receipt, &["spare"]);
}

#[test]
fn a_command_closes_it_and_it_can_be_asked_again() {
    let sandbox = project();
    sandbox.ok(&["handoff", "--needs", FUSE, "--needs", "Order a spare fuse"]);
    sandbox.ok(&["update", "--decision", "No cracked parts"]);
    for phrase in ["fuse", "cracked"] {
        assert_has(
            &sandbox.refused(&["update", "--remove-note", phrase]),
            &["several", FUSE],
        );
    }
    let receipt = sandbox.ok(&["update", "--remove-note", "cracked fuse", "--remove-note", "spare"]);
    assert_has(&receipt, &["closed the request"]);
    assert_has(&sandbox.read(OWN), &["- [x] Replace", "- [x] Order"]);
    assert_lacks(&sandbox.ok(&["continue"]), &["fuse"]);
    sandbox.ok(&["undo"]);
    assert_eq!(open(&sandbox, "oven").len(), 2);
    sandbox.ok(&["update", "--remove-note", FUSE]);
    sandbox.ok(&["handoff", "--needs", FUSE]);
    assert_eq!(open(&sandbox, "oven"), [FUSE, "Order a spare fuse"]);
}

#[test]
fn a_tick_a_strike_or_a_deletion_closes_it() {
    let asked = format!("- [ ] {FUSE}");
    for closed in [
        format!("- [x] {FUSE}"),
        format!("- [ ] ~~{FUSE}~~ it was fine"),
        String::new(),
    ] {
        let sandbox = project();
        sandbox.ok(&["handoff", "--needs", FUSE]);
        sandbox.ok(&["handoff", "--needs", FUSE, "--next", "Heat"]);
        sandbox.write(OWN, sandbox.read(OWN).replace(&asked, &closed));
        assert!(open(&sandbox, "oven").is_empty(), "{closed}");
    }
}

#[test]
fn of_the_requests_without_a_box_only_the_latest_handoffs_are_taken_over() {
    let stored = "## 2026-03-02\n\n**Needs you:** A permit\n\n### Needs a person\n\n- A key\n  - from the safe\n\n\
        ## 2026-03-01\n\n### Needs a person\n\nAn old wish\n";
    for stored in [
        stored.to_owned(),
        format!("\u{feff}{}", stored.trim_end().replace('\n', "\r\n")),
    ] {
        let sandbox = project();
        sandbox.write(OWN, stored);
        assert_eq!(open(&sandbox, "oven"), ["A permit", "A key"]);
        sandbox.ok(&["handoff", "--next", "Heat"]);
        sandbox.ok(&["handoff", "--next", "Beep"]);
        assert_eq!(open(&sandbox, "oven"), ["A permit", "A key"]);
        assert_has(&sandbox.ok(&["continue"]), &["from the safe"]);
        sandbox.ok(&["update", "--remove-note", "key"]);
        assert_eq!(open(&sandbox, "oven"), ["A permit"]);
    }
}

#[test]
fn each_entry_of_a_note_is_a_request() {
    let sandbox = project();
    let note = "## Needs a person\nRun this\nas root\n\n```\nmount /oven\n```\n\nDecide:\n\n1. Gas or coal\n2. [ ] The colour\n";
    feed(sandbox.command(&["handoff", "--from", "-"]), note).ok();
    sandbox.ok(&["handoff", "--next", "Heat"]);
    assert_eq!(
        open(&sandbox, "oven"),
        ["Run this as root", "Gas or coal", "The colour"]
    );
    assert_has(&sandbox.ok(&["continue"]), &["mount /oven"]);
}

#[test]
fn tasks_that_share_a_file_keep_their_own_requests() {
    let sandbox = project();
    sandbox.task("hob", ["", "", "- [ ] Light\n"]);
    sandbox.ok(&["handoff", "oven", "--needs", "A permit"]);
    sandbox.write("SESSION_STATE.md", "# State\n");
    for task in ["oven", "hob"] {
        sandbox.ok(&["handoff", task, "--needs", FUSE]);
    }
    sandbox.ok(&["update", "oven", "--remove-note", "fuse"]);
    assert_eq!(open(&sandbox, "oven"), ["A permit"]);
    assert_eq!(open(&sandbox, "hob"), [FUSE]);
}

#[test]
fn a_merge_neither_loses_nor_revives_a_request() {
    let sandbox = project();
    let at = |time: &str, args: &[&str]| run(sandbox.command(args).env("DEVDOCS_NOW", time)).ok();
    sandbox.ok(&["init", "--merge-driver"]);
    sandbox.ok(&["handoff", "--needs", FUSE]);
    sandbox.commit("2026-03-10", "Ask");
    sandbox.git(&["checkout", "-qb", "night"]);
    at(
        "2026-03-12",
        &["handoff", "--needs", FUSE, "--needs", "A permit", "--needs", "A key"],
    );
    sandbox.commit("2026-03-12", "Ask again");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.ok(&["update", "--remove-note", "fuse"]);
    at("2026-03-11", &["handoff", "--needs", "A key", "--needs", "A ladder"]);
    sandbox.commit("2026-03-11", "Answer");
    sandbox.git(&["merge", "-q", "--no-edit", "night"]);
    assert_eq!(open(&sandbox, "oven"), ["A permit", "A key", "A ladder"]);
    sandbox.ok(&["update", "--remove-note", "key"]);
    assert_lacks(&sandbox.read(OWN), &["[ ] A key"]);
}

#[test]
fn the_exit_status_says_whose_turn_it_is() {
    let asks = "## Needs a person\n\n- A key\n";
    let cases = [
        ("", "- [x] 1.1 Read\n", 0),
        ("## Open Questions\n\n- Gas?\n", "- [x] 1.1 Read\n", 0),
        (asks, "- [x] 1.1 Read\n", 3),
        (asks, "- [ ] 1.1 Read\n", 1),
        ("", "- [!] 1.1 Read\n- [ ] 1.2 Heat\n", 1),
        ("", "- [!] 1.1 Read\n- [ ] 1.2 Heat (depends on 1.1)\n", 3),
        ("", "- [!] 1.1 Read\n\n## Definition of done\n\n- [ ] It bakes\n", 3),
        ("", "- [x] 1.1 Read\n- [ ] 1.2 Beep (optional)\n", 3),
        ("---\nstatus: paused\n---\n", "- [ ] 1.1 Read\n", 3),
        ("", "# Tasks\n", 1),
        (asks, "# Tasks\n", 3),
        ("", "## Phase 1: Probe\n\n- [x] 1.1 Read\n\n## Phase 2: Heater\n", 1),
    ];
    for (context, list, expected) in cases {
        let sandbox = Sandbox::new();
        sandbox.task("oven", ["", context, list]);
        let status = sandbox
            .command(&["status", "oven", "--exit-code"])
            .output()
            .unwrap()
            .status;
        assert_eq!(status.code(), Some(expected), "{context}{list}");
    }
    project().refused(&["status", "--exit-code"]);
    project().refused(&["status", "toaster", "--exit-code"]);
}

#[test]
#[cfg_attr(windows, ignore = "the loop is written for a POSIX shell")]
fn the_manuals_loop_runs_an_agent_for_as_long_as_it_can_go_on() {
    let mut scripts = include_str!("../../docs/teams.md").split("```sh").skip(1);
    let script = scripts.find(|script| script.contains("--exit-code")).unwrap();
    let script = script.split("```").next().unwrap();
    let agents = [
        ("devdocs update auth --done 1.$turns", 3),
        (
            "devdocs update auth --done 1.$turns; devdocs handoff auth --needs Key",
            3,
        ),
        ("devdocs update auth --block 1.$turns --done 1.3", 2),
        ("true", 20),
    ];
    for (agent, expected_turns) in agents {
        let sandbox = Sandbox::new();
        sandbox.task(
            "auth",
            ["", "", "- [ ] 1.1 Issue\n- [ ] 1.2 Rotate\n- [ ] 1.3 Revoke\n"],
        );
        let whole = format!("turns=0; claude() {{ turns=$((turns + 1)); {agent}; }}\n{script}\necho \"ran $turns.\"");
        let out = run(sandbox.program("sh").args(["-c", &whole])).ok();
        assert_has(&out, &[&format!("ran {expected_turns}.")]);
    }
}

#[test]
fn a_report_merges_the_handoffs_of_its_period() {
    for is_shared in [false, true] {
        let sandbox = project();
        let hand_off = |date: &str, shipped: &str| {
            let mut command = sandbox.command(&["handoff", "--shipped", shipped, "--verified", "make test"]);
            run(command.env("DEVDOCS_NOW", date)).ok();
            sandbox.commit(date, shipped);
        };
        if is_shared {
            sandbox.write("SESSION_STATE.md", "# State\n");
        }
        hand_off("2026-02-01", "The door");
        hand_off("2026-03-08", "The probe");
        hand_off("2026-03-09", "The heater");
        for args in [&["report"][..], &["report", "--since", "HEAD~2"]] {
            let merged =
                serde_json::json!({"count": 2, "shipped": ["The heater", "The probe"], "verified": ["make test"]});
            assert_eq!(sandbox.json(args)["tasks"][0]["handoffs"], merged);
            assert_has(
                &sandbox.ok(args),
                &["**Shipped:**", "The heater", "The probe", "make test"],
            );
        }
        assert_eq!(sandbox.json(&["report", "oven"])["tasks"][0]["handoffs"]["count"], 3);
    }
}

#[test]
fn a_shared_file_mixes_handwritten_handoffs_with_those_of_devdocs() {
    let sandbox = project();
    let block = |title: &str, ask: &str| format!("## {title}\n\n### Needs a person\n\n- {ask}\n\n");
    let blocks = [
        block("Handoff: hob (2026-03-10)", "A match"),
        block("2026-03-09 on the oven", "A permit"),
        block("Handoff: Oven (2026-03-09)", "A fuse"),
    ];
    sandbox.write("SESSION_STATE.md", blocks.concat());
    assert_eq!(open(&sandbox, "oven"), ["A permit"]);
}

#[test]
fn a_report_since_a_commit_counts_the_shared_handoffs_of_an_outside_root_from_there() {
    let sandbox = Sandbox::with_git();
    sandbox.git(&["init", "-q", "../code"]);
    sandbox.write("notes/active/oven/oven-tasks.md", "- [ ] Read the probe\n");
    sandbox.write("SESSION_STATE.md", "# State\n");
    let root = sandbox.dir.join("notes");
    let from_beside = ["-C", "../code", "--root", root.to_str().unwrap()];
    for (date, shipped) in [("2026-03-08", "The probe"), ("2026-03-09", "The heater")] {
        let mut command = sandbox.command(&[&from_beside[..], &["handoff", "oven", "--shipped", shipped]].concat());
        run(command.env("DEVDOCS_NOW", date)).ok();
        sandbox.commit(date, shipped);
    }
    let report = sandbox.json(&[&from_beside[..], &["report", "--since", "HEAD~1"]].concat());
    assert_eq!(
        report["tasks"][0]["handoffs"]["shipped"],
        serde_json::json!(["The heater"])
    );
}
