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

#[test]
fn only_paths_that_lead_to_the_tasks_own_files_change() {
    let sandbox = Sandbox::new();
    let others = "# Speed up src/sync.py\n\nsrc/sync.py, sync.py, sync/cli.py, docs/sync-plan.md, sync-plan.md.bak, \
                  dev/archive/sync/sync-plan.md, old/dev/active/sync and sync itself\n";
    let own = "sync-plan.md. [a](sync.py) [b](./sync-plan.md#goal) `dev/active/sync/sync.py` dev/active/sync, \
               sync/sync-plan.md ![c](sync-shots/a.png) [d](../sync/sync-tasks.md)\n";
    sandbox.task("sync", [others, own, "- [ ] 1.1 Work\n"]);
    sandbox.write("dev/active/sync/sync.py", "");
    sandbox.write(
        "dev/active/sync/sync-shots/index.md",
        "[up](../sync-plan.md) [here](sync-plan.md)\n",
    );
    sandbox.write("dev/active/sync/README.md", "# sync\n[plan](sync-plan.md)\n");
    let before = sandbox.read("dev/active/sync/README.md");

    sandbox.ok(&["rename", "sync", "mirror"]);
    assert_eq!(sandbox.role("mirror", "plan"), others);
    assert_eq!(sandbox.role("mirror", "context"), own.replace("sync", "mirror"));
    assert_eq!(
        sandbox.read("dev/active/mirror/README.md"),
        "# sync\n[plan](mirror-plan.md)\n"
    );
    assert_eq!(
        sandbox.read("dev/active/mirror/mirror-shots/index.md"),
        "[up](../mirror-plan.md) [here](sync-plan.md)\n"
    );
    sandbox.ok(&["undo", "mirror"]);
    assert_eq!(sandbox.read("dev/active/sync/README.md"), before);
}

/// Leaves what a kill after `made` of a move's steps leaves.
fn interrupt(sandbox: &Sandbox, from: &str, to: &str, steps: &[(&str, &str)], made: usize) {
    // Records are filed under the FNV-1a hash of their key.
    let hash = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let key = format!("dev/{to}").bytes().fold(0xcbf2_9ce4_8422_2325, hash);
    let record = serde_json::json!({"from": from, "steps": steps, "have_records_followed": false});
    sandbox.write(&format!(".devdocs/local/moves/{key:016x}.json"), record.to_string());
    for (old, new) in &steps[..made] {
        let new = sandbox.dir.join(format!("dev/{new}"));
        std::fs::create_dir_all(new.parent().unwrap()).unwrap();
        std::fs::rename(sandbox.dir.join(format!("dev/{old}")), new).unwrap();
    }
}

#[test]
fn an_interrupted_rename_finishes_when_it_is_repeated() {
    let in_folder = [
        ("active/a/a-plan.md", "active/a/a-b-plan.md"),
        ("active/a/a-tasks.md", "active/a/a-b-tasks.md"),
        ("active/a", "active/a-b"),
    ];
    let loose = [
        ("active/a-plan.md", "active/a-b-plan.md"),
        ("active/a-tasks.md", "active/a-b-tasks.md"),
    ];
    for (steps, folder) in [(&in_folder[..], "dev/active/a-b"), (&loose[..], "dev/active")] {
        for made in 0..=steps.len() {
            let sandbox = Sandbox::new();
            sandbox.write(&format!("dev/{}", steps[0].0), "# a\nSee a-tasks.md\n");
            sandbox.write(&format!("dev/{}", steps[1].0), "- [ ] Work\n");
            interrupt(&sandbox, "active/a", "active/a-b", steps, made);
            sandbox.ok(&["rename", "a", "a-b"]);
            assert_eq!(
                sandbox.read(&format!("{folder}/a-b-plan.md")),
                "# a-b\nSee a-b-tasks.md\n"
            );
            assert!(sandbox.exists(&format!("{folder}/a-b-tasks.md")));
            sandbox.refused(&["rename", "a", "a-b"]);
        }
    }
}

#[test]
fn an_interrupted_archive_finishes_when_it_is_repeated() {
    let steps = [
        ("active/a-tasks.md", "archive/a-tasks.md"),
        ("active/a-plan.md", "archive/a-plan.md"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("dev/active/a-tasks.md", "- [x] Work\n");
    sandbox.write("dev/active/a-plan.md", "# a\n");
    interrupt(&sandbox, "active/a", "archive/a", &steps, 1);
    sandbox.ok(&["archive", "a"]);
    assert!(sandbox.exists("dev/archive/a-plan.md") && sandbox.exists("dev/archive/a-tasks.md"));
}
