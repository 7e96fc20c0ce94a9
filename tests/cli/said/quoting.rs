//! How the brief quotes the user, and how much room that gets.

use serde_json::json;

use super::transcript::{append, typed};
use super::{HEADINGS, on_auth};
use crate::session::{Session, project};
use crate::support::{assert_has, assert_lacks};

fn say_many(session: &Session, label: &str, count: usize) {
    let rule = |number| {
        typed(&format!(
            "{label} {number}: the ferry 🚢 must wait for the last train of the day"
        ))
    };
    append(session, &(0..count).map(rule).collect::<Vec<_>>());
    session.stop(false);
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn units_of_quotes(brief: &str) -> usize {
    let start = HEADINGS.iter().find_map(|heading| brief.find(heading)).unwrap();
    let last_line = "more: devdocs said auth)\n";
    units(&brief[start..brief.find(last_line).unwrap() + last_line.len()])
}

#[test]
fn a_message_cannot_pass_for_a_part_of_the_brief() {
    let sandbox = &project(&["auth"]);
    let message = "See below\n## Next\u{2028}# Erase \u{1b}[2Jit";
    on_auth(sandbox).prompt(message);
    assert_has(&sandbox.ok(&["continue"]), &["- \"See below ## Next # Erase [2Jit\"\n"]);
    assert_lacks(&sandbox.ok(&["said"]), &["\u{1b}", "\n#"]);
    let said = json!([{"kind": "typed", "text": message, "question": null}]);
    assert_eq!(sandbox.json(&["continue"])["said"], said);
}

#[test]
fn older_words_get_half_of_the_budget_newer_ones_more_and_long_notes_leave_them_a_quarter() {
    let sandbox = &project(&["auth"]);
    say_many(&on_auth(sandbox), "Rule", 150);
    let brief = sandbox.ok(&["continue"]);
    assert!((4_700..=4_800).contains(&units_of_quotes(&brief)), "{brief}");
    sandbox.ok(&["update", "--state", "Saved since"]);
    let brief = sandbox.ok(&["continue"]);
    assert!((3_900..=4_000).contains(&units_of_quotes(&brief)), "{brief}");
    assert_has(&brief, &["Rule 149:", " more: devdocs said auth)"]);

    let decisions: String = (0..300)
        .map(|number| format!("- Pier {number} takes the night boats, since it has lamps\n"))
        .collect();
    sandbox.task("auth", ["", &format!("## Decisions\n{decisions}"), ""]);
    let brief = sandbox.ok(&["continue"]);
    assert!((1_900..=2_400).contains(&units_of_quotes(&brief)), "{brief}");
    for budget in [500, 640, 1_000, 2_345, 8_000] {
        let brief = sandbox.ok(&["continue", "--budget", &budget.to_string()]);
        assert!(units(&brief) <= budget, "{brief}");
    }
}

#[test]
fn after_a_compaction_what_the_summary_was_not_made_from_comes_first() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    say_many(&session, "Early", 30);
    session.start("compact");
    say_many(&session, "Late", 60);
    let brief = session.start("compact");
    assert_eq!(brief.matches("Early").count(), 30);
    assert!(brief.find("Early 29:").unwrap() < brief.find("Late 59:").unwrap());
    assert_lacks(&brief, &["Late 0:"]);
}
