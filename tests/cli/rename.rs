//! Giving a task another name, and superseding its decisions.

use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks};

fn with_task() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["create", "auth", "--goal", "Add auth to the shop"]);
    sandbox.ok(&["update", "--add", "Sign tokens", "--add", "Guard pages"]);
    sandbox
}

#[test]
fn the_folder_files_titles_handoffs_and_sessions_follow() {
    let sandbox = with_task();
    sandbox.ok(&["create", "other"]);
    let session = Session {
        sandbox: &sandbox,
        id: "s1",
    };
    session.devdocs(&["update", "auth", "--key-file", "dev/active/auth/auth-plan.md"]);
    session.prompt("Keep the old cookie for a month");
    sandbox.write(
        "SESSION_STATE.md",
        "## Handoff: auth (2026-03-10 09:00)\n\nHANDED-OVER auth work\n",
    );

    let before = sandbox.files();
    assert_has(
        &sandbox.ok(&["rename", "auth", "Sign in", "--dry-run"]),
        &["would be renamed to sign-in", "+# sign-in: tasks"],
    );
    assert_eq!(sandbox.files(), before);

    sandbox.ok(&["rename", "auth", "Sign in"]);
    assert!(!sandbox.exists("dev/active/auth"));
    assert_has(
        &sandbox.role("sign-in", "context"),
        &["# sign-in: context", "dev/active/sign-in/sign-in-plan.md"],
    );
    assert_has(
        &session.start("compact"),
        &[
            "# sign-in:",
            "Add auth to the shop",
            "HANDED-OVER auth work",
            "the old cookie",
        ],
    );
}

#[test]
fn undo_gives_the_name_back_and_goes_on_to_earlier_changes() {
    let sandbox = with_task();
    let before = sandbox.role("auth", "tasks");
    sandbox.ok(&["update", "--done", "1.1"]);
    sandbox.ok(&["rename", "auth", "sign-in"]);
    assert_has(&sandbox.ok(&["undo", "sign-in"]), &["renamed auth to sign-in"]);
    assert!(!sandbox.exists("dev/active/sign-in"));
    sandbox.ok(&["undo", "auth"]);
    assert_eq!(sandbox.role("auth", "tasks"), before);
}

#[test]
fn loose_files_are_renamed_and_a_name_in_use_is_refused() {
    let sandbox = with_task();
    sandbox.write("dev/active/cart-tasks.md", "- [ ] Round totals\n");
    assert_has(
        &sandbox.refused(&["rename", "cart", "AUTH"]),
        &["dev/active/auth is in the way"],
    );
    sandbox.ok(&["rename", "cart", "basket"]);
    assert_eq!(sandbox.read("dev/active/basket-tasks.md"), "- [ ] Round totals\n");
    sandbox.ok(&["undo", "basket"]);
    assert!(sandbox.exists("dev/active/cart-tasks.md"));
}

#[test]
fn a_superseded_decision_becomes_a_dated_dead_end() {
    let sandbox = with_task();
    sandbox.ok(&[
        "update",
        "--decision",
        "Tokens in cookies\n  - scripts cannot read them",
        "--decision",
        "Tokens last an hour",
    ]);
    assert_has(
        &sandbox.refused(&["update", "--decision", "New", "--supersede", "tokens"]),
        &["2 decisions hold"],
    );
    assert_has(
        &sandbox.refused(&["update", "--decision", "New", "--supersede", "redis"]),
        &["no decision"],
    );

    let reversal = ["update", "--decision", "Headers, not cookies", "--supersede", "cookies"];
    assert_has(&sandbox.ok(&reversal), &["superseded"]);
    let brief = sandbox.ok(&["continue"]);
    let (decisions, avoid) = brief.split_once("## Avoid").unwrap();
    assert_has(decisions, &["Headers, not cookies", "Tokens last an hour"]);
    assert_lacks(decisions, &["Tokens in cookies", "scripts cannot"]);
    assert_has(
        avoid,
        &[
            "Superseded on 2026-03-10: Tokens in cookies",
            "scripts cannot read them",
        ],
    );

    let once = sandbox.role("auth", "context");
    sandbox.ok(&reversal);
    assert_eq!(sandbox.role("auth", "context"), once);

    sandbox.ok(&["update", "--decision", "Tokens in cookies", "--supersede", "headers"]);
    assert_lacks(&sandbox.role("auth", "context"), &[": Tokens in cookies"]);
}

#[test]
fn a_decision_in_the_plan_or_under_a_heading_is_overridden_and_not_edited() {
    let sandbox = Sandbox::new();
    let plan = "## Decisions\n\n- Store sessions in Redis\n- Hash with Argon2\n";
    let context = "## Decisions\n\n### Mail through SES\n\n**Why**: it is cheap\n";
    sandbox.task("auth", [plan, context, "- [ ] 1.1 Work\n"]);
    sandbox.ok(&[
        "update",
        "--decision",
        "Store sessions in Postgres",
        "--supersede",
        "redis",
    ]);
    sandbox.ok(&["update", "--decision", "Use our own relay", "--supersede", "cheap"]);
    assert_eq!(sandbox.role("auth", "plan"), plan);
    let brief = sandbox.ok(&["continue"]);
    let (decisions, avoid) = brief.split_once("## Avoid").unwrap();
    assert_has(decisions, &["in Postgres", "Argon2", "our own relay"]);
    assert_lacks(decisions, &["Redis", "SES", "cheap"]);
    assert_has(avoid, &["Store sessions in Redis", "Mail through SES"]);
}

#[test]
fn the_brief_passes_over_nothing_but_the_superseded_decision() {
    let sandbox = Sandbox::new();
    let plan =
        "## Decisions\n\n**Queue:** Kafka\n**Why:** replay\n**Mail:** SES\n\n## Storage\n\nKeep receipts ten years.\n";
    let context = "## Decisions\n\n### Storage\n\n**Decision**: S3\n**Why**: cheap\n";
    sandbox.task("shop", [plan, context, "- [ ] 1.1 Work\n"]);
    sandbox.ok(&["update", "--decision", "Use SQS", "--supersede", "kafka"]);
    sandbox.ok(&["update", "--decision", "Use disks", "--supersede", "S3"]);
    let brief = sandbox.ok(&["continue"]);
    assert_has(&brief, &["SES", "ten years", "Use SQS", "Use disks"]);
    assert_lacks(&brief, &["replay", "cheap"]);
}
