//! Likeness never chooses, and a receipt quotes what is gone.

use super::{after, changed, refusal, set};
use crate::capture::note;
use crate::markdown::Document;
use crate::task::State::Done;
use crate::task::{Change, Task};
use crate::vocabulary::{Topic, Vocabulary};

fn from(note: &str) -> Vec<Change> {
    note::changes(&Document::new(note), &Vocabulary::default())
}

fn result(hypothesis: &str, result: &str) -> Change {
    Change::Hypothesis {
        text: Some(hypothesis.to_owned()),
        findings: vec![format!("Result: {result}")],
    }
}

/// All that the receipt says, warnings included.
fn receipt(before: [&str; 3], changes: &[Change]) -> String {
    let (_, receipt) = changed(Task::of(before), changes).unwrap();
    [receipt.lines(), receipt.warnings].concat().join("\n")
}

#[test]
fn an_open_box_with_a_taken_number_and_other_words_is_added() {
    let tasks = "- [ ] 1.1 Document the import command\n";
    for text in [
        "Document the export command",
        "Document the import command and its flags",
        "Document the imp",
    ] {
        let note = from(&format!("- [ ] 1.1 {text}\n"));
        assert_eq!(after(["", "", tasks], &note)[2], format!("{tasks}- [ ] 1.2 {text}\n"));
    }
    for text in [
        "document the import command.",
        "the import command",
        "Document the imp…",
    ] {
        assert_eq!(after(["", "", tasks], &from(&format!("- [ ] 1.1 {text}\n")))[2], tasks);
    }
}

#[test]
fn a_tick_by_id_is_refused_when_its_words_are_not_the_items() {
    let files = ["", "", "- [ ] 1.1 Document the import command\n"];
    for note in ["- [x] 1.1 Document the export command\n", "- [-] 1.1 Feed the cat\n"] {
        let said = refusal(files, &from(note));
        assert!(
            said.contains("has the id of 1.1 Document the import command, but other words"),
            "{said}"
        );
    }
    let said = receipt(files, &from("- [x] 1.1 Document the import command (in the README)\n"));
    assert!(
        said.starts_with("done 1.1") && said.contains("further words were not saved"),
        "{said}"
    );
    for note in [
        "- [x] 1.1\n",
        "- [x] 1.1 import command\n",
        "- [x] Document the import command\n",
    ] {
        assert_eq!(receipt(files, &from(note)), "done 1.1 Document the import command");
    }
}

#[test]
fn scattered_words_and_starts_of_words_only_suggest_an_item() {
    let files = [
        "",
        "",
        "## Cache warming\n- [ ] 1.1 Move uploads from disk to storage\n",
    ];
    for typed in ["from storage to disk", "move storage", "upload"] {
        let said = refusal(files, &[set(typed, Done)]);
        assert!(said.contains("the closest:\n  [ ] 1.1 Move uploads"), "{said}");
    }
    assert!(refusal(files, &[set("phase:warm", Done)]).contains("does not name one phase"));
}

#[test]
fn a_phase_name_that_two_headings_have_is_refused() {
    let tasks = "## Ship\n### a\n- [ ] a\n## Step 2: Ship\n### b\n- [ ] b\n## Ship\n### c\n- [ ] c\n";
    assert!(refusal(["", "", tasks], &[set("phase:Ship", Done)]).contains("several phases"));
}

#[test]
fn scattered_words_only_suggest_a_note() {
    let files = ["", "## Decisions\n- Dates are UTC, never local\n", ""];
    let said = refusal(files, &[Change::RemoveNote("Dates are local".into())]);
    assert!(
        said.contains("the closest:\n  \"Dates are UTC, never local\""),
        "{said}"
    );
}

#[test]
fn a_result_goes_to_a_hypothesis_only_if_the_words_are_its_own() {
    let context = "## Hypotheses\n- H1: The pool runs dry during the import\n";
    let other = [result("H1: The pool runs dry during the export", "No")];
    assert_eq!(
        after(["", context, ""], &other)[1],
        format!("{context}- H2: The pool runs dry during the export\n  - Result: No\n")
    );
    assert!(receipt(["", context, ""], &other).contains("H1 says \"The pool runs dry during the import\""));
    assert_eq!(
        after(["", context, ""], &[result("H1: pool runs dry", "No")])[1],
        format!("{context}  - Result: No\n")
    );
}

#[test]
fn a_result_is_not_taken_for_another_finding_with_the_same_value() {
    let list = "## Hypotheses\n- H1: Clock skew\n  - Tested: yes\n";
    assert_eq!(
        after(["", list, ""], &[result("H1", "yes")])[1],
        format!("{list}  - Result: yes\n")
    );
    let table = "## Hypotheses\n| Hypothesis | Tested | Result |\n|--|--|--|\n| H1: Clock skew | yes | unclear |\n";
    assert_eq!(
        after(["", table, ""], &[result("H1", "yes")])[1],
        table.replace("unclear", "unclear; yes")
    );
}

#[test]
fn the_receipt_quotes_what_was_removed_or_replaced() {
    let context = "---\nstatus: in review\n---\n## Current State\n| Port | 8443 |\n|--|--|\n## Avoid\n- Polling\n  - drains the battery\n";
    let tasks = "| Work | Status |\n|--|--|\n| Sign | ask Noor first |\n| Pack | todo |\n";
    let said = |change: Change| receipt(["", context, tasks], &[change]);
    let state = || Change::Replace {
        topic: Topic::State,
        text: "Live".into(),
    };
    assert!(said(state()).contains("replaced Current State, which said \"| Port | 8443 | |--|--|\""));
    assert_eq!(
        said(Change::RemoveNote("Polling".into())),
        "removed \"Polling - drains the battery\" under Avoid"
    );
    assert!(said(Change::Pause(true)).contains("\"in review\""));
    assert!(said(set("Sign", Done)).contains("replaced the status \"ask Noor first\""));
    assert!(!said(set("Pack", Done)).contains("replaced"));
    let long = format!("## Current State\n{}\n", "x".repeat(300));
    assert!(receipt(["", &long, ""], &[state()]).contains("x…\" (300 characters)"));
}
