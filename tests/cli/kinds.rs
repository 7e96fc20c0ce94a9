//! The api, ui and bug kinds, each used over several sittings.

use crate::support::{Sandbox, assert_has, assert_lacks, feed};

fn bug(log: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dev/active/blank/blank-investigation.md",
        format!("## Hypotheses\n\n{log}"),
    );
    sandbox
}

#[test]
fn a_bug_hunt_carries_on_from_the_brief() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["create", "blank", "--kind", "bug", "--goal", "The chart renders"]);
    let note = "## Error Signature\n```\nTypeError at chart.js:40\n```\n## Checklist\n- [x] Reproduce\n";
    feed(sandbox.command(&["update", "--from", "-"]), note).ok();
    sandbox.ok(&[
        "update",
        "--hypothesis",
        "The worker serves a stale bundle",
        "--result",
        "No: blank without it",
    ]);
    sandbox.ok(&[
        "update",
        "--hypothesis",
        "Dates do not parse",
        "--hypothesis",
        "A regex is unsupported",
    ]);
    assert_has(
        &sandbox.ok(&["continue"]),
        &["TypeError at chart.js:40", "No: blank without it", "parse (untested)"],
    );

    assert_has(
        &sandbox.refused(&["update", "--result", "No"]),
        &["several hypotheses", "--hypothesis H2"],
    );
    assert_has(
        &sandbox.refused(&["update", "--hypothesis", "h9", "--result", "No"]),
        &["not in the log"],
    );
    for name in ["h2", "2", "H2", "dates do not parse."] {
        sandbox.ok(&["update", "--hypothesis", name, "--result", "No: they do"]);
    }
    assert_has(
        &sandbox.ok(&["update", "--hypothesis", "H1"]),
        &["H1 was tested before. Result: No: blank without it"],
    );

    assert_has(
        &sandbox.ok(&["update", "--result", "Yes: lookbehind"]),
        &["result of H3"],
    );
    assert_has(
        &sandbox.ok(&["update", "--hypothesis", "Stale bundles from a worker"]),
        &["H4 resembles H1, which was tested"],
    );
    let log = "- H2: Dates do not parse\n  - Result: No: they do\n- H3: A regex is unsupported\n  - Result: Yes: lookbehind\n";
    assert_has(&sandbox.ok(&["continue"]), &[log, "1.2 Diagnose"]);
}

#[test]
fn a_notes_hypotheses_reach_the_log_in_any_form() {
    let notes = [
        "- Fonts\n  - Tested: off\n  - Result: no\n",
        "### H7: Fonts\nTested: off\n- Result: no\n",
        "| Hypothesis | Tested | Result |\n|---|---|---|\n| Fonts | off | no |\n",
    ];
    for note in notes {
        let sandbox = bug("- H1: Cache\n");
        for _ in 0..2 {
            feed(
                sandbox.command(&["update", "--from", "-"]),
                format!("## Hypotheses\n{note}"),
            )
            .ok();
        }
        let log = "## Hypotheses\n\n- H1: Cache\n- H2: Fonts\n  - Tested: off\n  - Result: no\n";
        assert_eq!(sandbox.role("blank", "investigation"), log);
    }
}

#[test]
fn a_log_written_by_hand_is_continued_in_its_own_form() {
    let forms = [
        (
            "### Hypothesis 1: Cache\n\n- Cleared it: no\n\n### H2: Fonts\n",
            "### Hypothesis 1: Cache\n\n- Cleared it: no\n\n### H2: Fonts\n\n- Result: no\n\n### H3: H2 database locks\n",
        ),
        (
            "| # | Cause | Result |\n|---|---|---|\n| 1 | Cache | no |\n| 2 | Fonts | TBD |\n",
            "| # | Cause | Result |\n|---|---|---|\n| 1 | Cache | no |\n| 2 | Fonts | no |\n| 3 | H2 database locks |  |\n",
        ),
    ];
    for (before, after) in forms {
        let sandbox = bug(before);
        assert_has(
            &sandbox.ok(&["update", "--hypothesis", "cache"]),
            &["H1 was tested before"],
        );
        sandbox.ok(&["update", "--result", "no"]);
        sandbox.ok(&[
            "update",
            "--hypothesis",
            "Fonts",
            "--result",
            "no",
            "--hypothesis",
            "H2 database locks",
        ]);
        assert_eq!(
            sandbox.role("blank", "investigation"),
            format!("## Hypotheses\n\n{after}")
        );
    }
}

#[test]
fn an_endpoint_is_updated_and_never_doubled_however_it_is_typed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["create", "orders", "--kind", "api"]);
    sandbox.ok(&[
        "update",
        "--note",
        "Endpoints",
        "| GET | /orders/:id | designed | one order |",
    ]);
    sandbox.ok(&[
        "update",
        "--note",
        "Schema Decisions",
        "Money is in cents",
        "--decision",
        "REST",
    ]);
    let spellings = [
        (
            "| get | /orders/{order} | implemented |",
            "/orders/{order} | implemented | one order",
        ),
        ("GET /orders/:id tested", "/orders/:id | tested | one order"),
        ("GET | /orders/:id | designed | again", "/orders/:id | designed | again"),
        (
            "| `GET /orders/:id` | implemented |",
            "/orders/:id | implemented | again",
        ),
        (
            "- GET /orders/:id: tested, with 404s",
            "/orders/:id | tested | with 404s",
        ),
    ];
    for (typed, row) in spellings {
        sandbox.ok(&["update", "--note", "Endpoints", typed]);
        assert_has(
            &sandbox.role("orders", "context"),
            &[&format!("|---|\n| GET | {row} |\n\n## Schema Decisions")],
        );
    }
    let note = "## Endpoints\n| Path | Method | Status |\n|---|---|---|\n| /orders | POST | designed |\n\nGET /orders is slow\n";
    feed(sandbox.command(&["update", "--from", "-"]), note).ok();
    assert_has(
        &sandbox.ok(&["continue"]),
        &[
            "| POST | /orders | designed |",
            "- GET /orders is slow",
            "Money is in cents",
        ],
    );
}

#[test]
fn a_ui_item_has_a_visual_check_that_is_dropped_with_it() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["create", "nav", "--kind", "ui"]);
    sandbox.ok(&[
        "update",
        "--add",
        "Header",
        "--add",
        "Footer",
        "--note",
        "Design Decisions",
        "One breakpoint, 768px",
    ]);
    let receipt = sandbox.ok(&["update", "--done", "1.1", "--drop", "1.2"]);
    assert_has(
        &receipt,
        &["dropped 1.2.1", "Next: 1.1.1 Visual check: mobile and desktop"],
    );
    assert_lacks(&receipt, &["All done"]);
    assert_has(&sandbox.ok(&["continue"]), &["One breakpoint, 768px"]);
    assert_has(&sandbox.ok(&["update", "--done", "1.1.1"]), &["All done"]);
}
