//! One task through every kind of change of plan, with no hand edit, and its brief at each step.

use crate::support::{Sandbox, assert_has, assert_lacks};

const PLAN: &str = "## Goal\nMail each invoice.\n## Phase 1: Render\n1. Lay out the page\n2. Make the file\n\
                    ## Phase 2: Send\n1. Send the mail\n## Phase 3: Fax\n1. Dial the number\n";

/// What stands under the brief's Next heading.
fn next(brief: &str) -> &str {
    let (_, from_next) = brief.split_once("## Next\n").unwrap();
    from_next.split("\n## ").next().unwrap()
}

#[test]
fn the_brief_is_right_after_each_change_of_plan() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.md", PLAN);
    sandbox.ok(&["create", "invoices", "--plan", "plan.md"]);
    let brief_after = |flags: &[&str]| {
        sandbox.ok(&[&["update"], flags].concat());
        sandbox.ok(&["continue"])
    };
    brief_after(&["--done", "1.1", "--decision", "Send through SMTP"]);

    let reworded = brief_after(&["--edit", "1.2", "Make the PDF"]);
    assert_has(next(&reworded), &["1.2 Make the PDF"]);
    assert_lacks(&reworded, &["Make the file"]);

    let inserted = brief_after(&["--add", "Choose a font", "--after", "1.1"]);
    assert_has(next(&inserted), &["1.3 Choose a font"]);

    let split = brief_after(&["--add", "Embed the font", "--add", "Add the logo", "--under", "1.2"]);
    assert_has(
        &split,
        &["- [ ] 1.2 Make the PDF\n  - [ ] 1.2.1 Embed the font\n  - [ ] 1.2.2 Add the logo"],
    );

    let moved = brief_after(&["--move", "1.3", "--after", "2.1"]);
    assert_has(next(&moved), &["1.2"]);
    assert_has(&moved, &["2.1 Send the mail\n- [ ] 1.3 Choose a font"]);

    let dropped = brief_after(&["--drop", "phase:Fax"]);
    assert_lacks(&dropped, &["Dial the number"]);

    let blocked = brief_after(&["--block", "2.1", "--because", "no relay yet"]);
    assert_has(&blocked, &["## Blockers", "no relay yet"]);
    assert_lacks(&brief_after(&["--reopen", "2.1"]), &["no relay yet"]);

    let reversed = brief_after(&["--decision", "Send through the mail API", "--supersede", "SMTP"]);
    let (decisions, avoid) = reversed.split_once("## Avoid").unwrap();
    assert_has(decisions, &["Send through the mail API"]);
    assert_lacks(decisions, &["SMTP"]);
    assert_has(avoid, &["Send through SMTP"]);

    sandbox.ok(&["rename", "invoices", "billing"]);
    assert_eq!(sandbox.ok(&["continue"]), reversed.replace("invoices", "billing"));
}
