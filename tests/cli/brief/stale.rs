//! What `update` saves is current until a later tick speaks against it, and is still quoted then.

use crate::support::{Sandbox, assert_has, assert_lacks};

const TASKS: &str = "## Phase 1: Store\n- [ ] 1.1 Write the schema\n## Phase 2: Sync\n- [ ] 2.1 Push\n- [ ] 2.2 Pull\n";
const CONTEXT_PATH: &str = "dev/active/sync/sync-context.md";

fn with_context(context: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task("sync", ["", context, TASKS]);
    sandbox
}

#[test]
fn a_saved_step_is_doubted_once_its_item_is_ticked() {
    let sandbox = with_context("## Next Steps\n");
    sandbox.ok(&["update", "--next", "Do 2.1; tidy up Phase 1", "--done", "1.1"]);
    assert_has(&sandbox.ok(&["continue"]), &["Do 2.1; tidy up Phase 1"]);

    let saved = sandbox.read(CONTEXT_PATH);
    sandbox.ok(&["update", "--done", "2.1"]);
    assert_eq!(sandbox.read(CONTEXT_PATH), saved);
    let brief = sandbox.ok(&["continue"]);
    assert_has(
        &brief,
        &[
            "## Next\n- [ ] 2.2 Pull\n",
            "## May be out of date\n- Do 2.1; tidy up Phase 1 (names finished work)\n",
        ],
    );
    assert_lacks(&brief, &["devdocs: saved"]);
    let json = sandbox.json(&["continue"]);
    assert_eq!(
        json["stale"],
        serde_json::json!([{"file": CONTEXT_PATH, "line": 3, "reason": "names_finished_work"}])
    );

    sandbox.ok(&["update", "--next", "Do 2.1; tidy up Phase 1"]);
    assert_has(&sandbox.ok(&["continue"]), &["## Next\nDo 2.1; tidy up Phase 1\n"]);
    assert_eq!(sandbox.read(CONTEXT_PATH).matches("devdocs: saved").count(), 1);
    sandbox.ok(&["update", "--next", "Ask about quotas"]);
    assert_lacks(&sandbox.read(CONTEXT_PATH), &["devdocs: saved", "Earlier"]);
}

#[test]
fn what_was_just_saved_shows_under_any_heading() {
    let log = "## 2026-02-01\n\nBegun.\n\n## 2026-02-02\n\n### Next\n\nA logged step\n";
    let sandbox = with_context(&format!("## Status (2026-01-01)\n\nOld\n\n## Up next\n\nOld\n\n{log}"));
    sandbox.ok(&[
        "update",
        "--done",
        "1.1",
        "--state",
        "Back to planning",
        "--next",
        "Ask about quotas",
    ]);
    assert_has(&sandbox.ok(&["continue"]), &["Back to planning", "Ask about quotas"]);
}
