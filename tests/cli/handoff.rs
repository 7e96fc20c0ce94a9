use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const OWN: &str = "dev/active/auth/SESSION_STATE.md";

fn project() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task(
        "auth",
        [
            "# Plan\n",
            "Last Updated: 2026-03-09\n",
            "- [x] 1.1 Issue\n- [ ] 1.2 Rotate\n",
        ],
    );
    sandbox.commit("2026-03-09", "Start");
    sandbox
}

#[test]
fn the_block_holds_the_circumstances_and_the_account() {
    let sandbox = project();
    sandbox.write("src/refresh.ts", "");
    sandbox.ok(&["adr", "Use cookies"]);
    let receipt = sandbox.ok(&[
        "handoff",
        "--next",
        "Rotate",
        "--needs",
        "A key",
        "--needs",
        "A review",
        "--shipped",
        "Issuing",
    ]);
    assert_eq!(
        receipt,
        format!(
            "auth: 1 of 2 done. Shipped: Issuing\nNeeds a person: A key; A review\nNext: Rotate\nSaved in {OWN}\n\
         A request stands until it is ticked, or closed: `devdocs update auth --remove-note \"its words\"`\n"
        )
    );
    let commit = sandbox.git(&["rev-parse", "--short", "HEAD"]);
    let expected = format!(
        "## Handoff: auth (2026-03-10 12:00)\n\n- By: Tester\n- Git: main at {commit}\
         - Uncommitted: `docs/adr/0001-use-cookies.md`, `src/refresh.ts`\n- Progress: 1 of 2 done; next item 1.2 Rotate\n\
         - Notes: `dev/active/auth/auth-plan.md`, `docs/adr/0001-use-cookies.md`\n\n\
         ### Shipped\n\nIssuing\n\n### Needs a person\n\n- [ ] A key\n- [ ] A review\n\n### Next\n\nRotate\n"
    );
    assert_eq!(sandbox.read(OWN), expected);
}

#[test]
fn the_newest_goes_on_top_a_repeat_adds_nothing_and_undo_takes_it_back() {
    let sandbox = project();
    sandbox.ok(&["handoff", "--next", "First"]);
    let first = sandbox.read(OWN);
    let again = run(sandbox
        .command(&["handoff", "--next", "First"])
        .env("DEVDOCS_NOW", "2026-03-10T12:05:00Z"))
    .ok();
    assert_has(&again, &["Already in"]);
    assert_eq!(sandbox.read(OWN), first);
    assert_eq!(sandbox.json(&["handoff", "--next", "Second"])["added"], true);
    assert!(sandbox.read(OWN).ends_with(&format!("Second\n\n{first}")));
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.read(OWN), first);
    sandbox.ok(&["undo"]);
    assert!(!sandbox.exists(OWN));
}

#[test]
fn the_next_morning_each_brief_quotes_its_own_tasks_newest_block() {
    let sandbox = project();
    sandbox.task("billing", ["", "", "- [ ] Invoice\n"]);
    sandbox.write("SESSION_STATE.md", "");
    sandbox.ok(&["handoff", "auth", "--next", "Outdated advice"]);
    sandbox.ok(&[
        "handoff",
        "auth",
        "--needs",
        "The vault key",
        "--next",
        "Rotate on refresh",
    ]);
    sandbox.ok(&["handoff", "billing", "--next", "Round the totals"]);
    let brief = run(sandbox.command(&["continue", "auth"]).env("DEVDOCS_NOW", "2026-03-11")).ok();
    assert_has(&brief, &["The vault key", "Rotate on refresh"]);
    assert_lacks(&brief, &["Outdated advice", "Round the totals"]);
    assert!(!sandbox.exists(OWN));
}

#[test]
fn a_file_written_by_hand_keeps_its_bytes_and_its_heading_levels() {
    let layouts = [
        (
            "# State\r\n\r\nRead this first.\r\n\r\n",
            "## Handoff",
            "## 2026-03-01 auth\r\n\r\nOld.",
        ),
        (
            "# State\n\n## Rules\n\nBe brief.\n\n## Log\n\n",
            "### Handoff",
            "### 2026-03-01\n\nOld.\n",
        ),
        ("", "# Handoff", "# Session 2026-03-01\n\n## Done\n\nOld.\n"),
        ("# State\n\n", "## Handoff", "## Where we are\n\nOld.\n"),
        ("# State\n\n", "## Handoff", "Old.\n"),
    ];
    for (head, heading, rest) in layouts {
        let sandbox = project();
        sandbox.write("SESSION_STATE.md", format!("{head}{rest}"));
        sandbox.ok(&["handoff", "--next", "New"]);
        let text = sandbox.read("SESSION_STATE.md");
        assert!(
            text.starts_with(&format!("{head}{heading}: auth")) && text.ends_with(rest),
            "{text}"
        );
        assert_eq!(text.contains("New\r\n"), head.contains('\r'));
        assert_lacks(&sandbox.ok(&["continue"]), &["Old."]);
        assert_has(&sandbox.ok(&["handoff", "--next", "New"]), &["Already in"]);
    }
}

#[test]
fn a_note_is_sorted_under_the_headings_and_stays_text() {
    let sandbox = project();
    let note =
        "A long night.\n\n## Next steps\n1. Rotate\n\n## Risks\nClock skew\n\n## What shipped\n### API\nIssuing\n";
    feed(
        sandbox.command(&[
            "handoff",
            "--from",
            "-",
            "--verified",
            "## Handoff: auth (2030-01-01)\n```",
        ]),
        note,
    )
    .ok();
    let tail = "### Summary\n\nA long night.\n\n### Shipped\n\n**API**\n\nIssuing\n\n\
        ### Verified\n\n\\## Handoff: auth (2030-01-01)\n\\```\n\n### Next\n\n1. Rotate\n\n### Risks\n\nClock skew\n";
    assert!(sandbox.read(OWN).ends_with(tail), "{}", sandbox.read(OWN));
}

#[test]
fn it_works_without_git_and_without_text() {
    let sandbox = Sandbox::new();
    sandbox.task("auth", ["", "", "- [ ] 1.1 Issue\n"]);
    assert_has(
        &sandbox.ok(&["handoff"]),
        &["Needs a person: nothing\nNext: 1.1 Issue\n"],
    );
    assert_lacks(&sandbox.read(OWN), &["Git:", "Uncommitted:", "###"]);
}

#[test]
fn empty_text_and_a_conflicted_file_are_refused() {
    let sandbox = project();
    assert_has(&sandbox.refused(&["handoff", "--next", " "]), &["Next is empty"]);
    assert_has(&sandbox.refused(&["handoff", "--from", "-"]), &["nothing to hand off"]);
    sandbox.write(OWN, "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n");
    assert_has(
        &sandbox.refused(&["handoff", "--next", "Rotate"]),
        &["SESSION_STATE.md:1 holds a merge conflict"],
    );
}

#[test]
fn handoffs_of_several_tasks_at_once_all_land() {
    let sandbox = &project();
    sandbox.task("billing", ["", "", "- [ ] Invoice\n"]);
    sandbox.write("SESSION_STATE.md", "# State\n");
    std::thread::scope(|scope| {
        for number in 0..8 {
            scope.spawn(move || {
                sandbox.ok(&[
                    "handoff",
                    ["auth", "billing"][number % 2],
                    "--next",
                    &format!("Step {number}"),
                ])
            });
        }
    });
    assert_eq!(sandbox.read("SESSION_STATE.md").matches("## Handoff").count(), 8);
}

#[test]
fn a_fresh_clone_still_shows_the_handoffs_next_step() {
    let sandbox = project();
    sandbox.task("auth", ["", "Undated notes\n", ""]);
    sandbox.ok(&["handoff", "--next", "Ask for the key"]);
    sandbox.commit("2026-03-10", "Hand off");
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    assert_has(&sandbox.ok(&["-C", "../clone", "continue"]), &["Ask for the key"]);
}

#[test]
fn its_next_step_stands_until_the_state_or_the_next_steps_are_replaced() {
    let sandbox = project();
    let later = |args: &[&str]| run(sandbox.command(args).env("DEVDOCS_NOW", "2026-03-11")).ok();
    sandbox.ok(&["update", "--next", "An older step"]);
    sandbox.ok(&["handoff", "--next", "Run the migration"]);
    later(&["update", "--decision", "Cookies"]);
    assert_has(&later(&["continue"]), &["Run the migration"]);
    later(&["update", "--next", "Check the rows"]);
    assert_lacks(&later(&["continue"]), &["Run the migration"]);
}
