//! Secrets and private spans stay out of what devdocs keeps by itself.

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{assert_has, assert_lacks};

#[test]
fn a_private_span_is_kept_neither_from_a_message_nor_from_a_reply() {
    let sandbox = &project(&["oven"]);
    let session = Session { sandbox, id: "first" };
    session.devdocs(&["continue", "oven"]);
    let span = format!("<private>{}</private>", "Quill ".repeat(400));
    session.prompt(&format!("Use the blue tray {span}from now on"));
    let reply = json!({"last_assistant_message": "The tray is set. <private>It is for Quill."});
    session.send("Stop", &reply);

    let brief = Session { sandbox, id: "later" }.devdocs(&["continue", "oven"]);
    assert_has(&brief, &["Use the blue tray from now on", "The tray is set."]);
    assert_lacks(&brief, &["Quill"]);
}

#[test]
fn a_captured_plan_reaches_the_task_without_its_secrets() {
    let sandbox = &project(&[]);
    let session = Session { sandbox, id: "first" };
    let plan = "# Oven\n\n1. Seed with DB_PASSWORD=tulips\n2. The password is red daisies\n\
                3. Bake<private> for Quill</private>\n";
    let approval = json!({"tool_name": "ExitPlanMode", "tool_response": {"plan": plan}});
    session.raw("PostToolUse", &approval);
    for record in std::fs::read_dir(sandbox.dir.join(".devdocs/local/plans")).unwrap() {
        let stored = std::fs::read_to_string(record.unwrap().path()).unwrap();
        assert_lacks(&stored, &["DB_PASSWORD=tulips", "Quill"]);
    }

    assert_has(
        &session.devdocs(&["create", "oven", "--last-plan"]),
        &["was left out of the plan"],
    );
    assert_has(
        &sandbox.role("oven", "plan"),
        &["1. Seed with DB_PASSWORD=[masked]\n2. [masked]\n3. Bake\n"],
    );
    assert_lacks(&sandbox.role("oven", "tasks"), &["tulips", "daisies", "Quill"]);
    assert_has(
        &session.devdocs(&["create", "again", "--last-plan"]),
        &["already has a task"],
    );
}
