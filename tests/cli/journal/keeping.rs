//! Where a journal is kept, and what goes into it.

use serde_json::{Value, json};

use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks};

/// The text of every journal.
pub fn stored(sandbox: &Sandbox) -> String {
    let files = sandbox.home.join(".local/state/devdocs/journals").read_dir();
    let files = files.into_iter().flatten();
    files
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect()
}

/// A repository with no task, in which `init` has run.
pub fn set_up() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["init"]);
    sandbox.commit("2026-03-01", "Set devdocs up");
    sandbox
}

pub fn shell(session: &Session, command: &str, error: Option<&str>) {
    let event = if error.is_some() {
        "PostToolUseFailure"
    } else {
        "PostToolUse"
    };
    let fields: Value = json!({"tool_name": "Bash", "tool_input": {"command": command}, "error": error});
    session.send(event, &fields);
}

#[test]
fn it_is_kept_from_the_first_message_where_init_ran_and_git_sees_nothing() {
    let sandbox = &set_up();
    let session = Session { sandbox, id: "first" };
    session.prompt("Never heat above 250");
    assert_has(&session.start("compact"), &["Never heat above 250"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn an_install_for_the_user_keeps_nothing_elsewhere_unless_the_user_says_so() {
    let sandbox = &Sandbox::with_git();
    let elsewhere = sandbox.home.to_str().unwrap();
    sandbox.ok(&["-C", elsewhere, "init", "--user"]);
    let session = Session { sandbox, id: "first" };
    session.prompt("Too early");
    assert!(!sandbox.exists(".devdocs") && !sandbox.exists(".git/devdocs-id"));

    let config = sandbox.home.join(".config/devdocs/config.yaml");
    sandbox.write(config.to_str().unwrap(), "everywhere: true\n");
    session.prompt("By the config");
    std::fs::remove_file(config).unwrap();
    session.prompt("Too late");
    sandbox.ok(&["init", "--user"]);
    session.prompt("Where init ran");
    sandbox.ok(&["init", "--remove"]);
    session.prompt("After removal");
    assert_has(&stored(sandbox), &["By the config", "Where init ran"]);
    assert_lacks(&stored(sandbox), &["Too early", "Too late", "After removal"]);
}

#[test]
fn it_goes_on_in_a_worktree_that_lacks_the_settings_and_in_a_subfolder_outside_git() {
    let in_git = Sandbox::with_git();
    in_git.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
    in_git.git(&["worktree", "add", "-q", "inner"]);
    let plain = Sandbox::new();
    plain.write("inner/oven.rs", "");
    for sandbox in [&in_git, &plain] {
        sandbox.ok(&["init", "--local"]);
        let session = Session { sandbox, id: "first" };
        session.prompt("Mend the oven");
        session.send(
            "UserPromptSubmit",
            &json!({"prompt": "Never use gas", "cwd": sandbox.dir.join("inner")}),
        );
        assert_has(&sandbox.ok(&["said"]), &["Mend the oven", "Never use gas"]);
    }
}

#[test]
fn a_request_to_go_on_is_known_in_the_middle_of_an_unspaced_sentence() {
    let sandbox = &set_up();
    work(&Session { sandbox, id: "first" });
    assert_has(
        &Session { sandbox, id: "next" }.prompt("昨日の続きをお願いします"),
        &["THE-REPLY"],
    );
}

fn work(session: &Session) {
    session.prompt("THE-MESSAGE");
    session.edit("src/oven.rs");
    shell(session, "ls src", None);
    shell(
        session,
        "npm test -- oven",
        Some("Exit code 1\nno script, TOKEN=tulips4Daisies9"),
    );
    shell(session, "pnpm test -- oven", None);
    session
        .sandbox
        .git(&["commit", "-q", "--allow-empty", "-m", "Heat the oven"]);
    shell(session, "./ship.sh", None);
    session.send("Stop", &json!({"last_assistant_message": "THE-REPLY"}));
}

const WORK: [&str; 5] = ["src/oven.rs", "no script", "pnpm test", "Heat the oven", "THE-REPLY"];

#[test]
fn it_holds_the_work_and_no_other_command_or_commit() {
    let sandbox = &set_up();
    let bystander = Session {
        sandbox,
        id: "bystander",
    };
    bystander.prompt("Look around");
    work(&Session { sandbox, id: "first" });
    shell(&bystander, "ls", None);
    let stored = stored(sandbox);
    assert_has(&stored, &WORK);
    assert_has(&stored, &["THE-MESSAGE", r#""agent":"claude""#, r#""branch":"main""#]);
    assert_lacks(&stored, &["ls src", "ship.sh", "Set devdocs up", "tulips"]);
    assert_eq!(stored.matches("Heat the oven").count(), 1);
}

#[test]
fn each_setting_switches_its_half_off() {
    for (setting, kept, not_kept) in [
        ("keep_prompts", &WORK[..], &["THE-MESSAGE"][..]),
        ("autosave", &["THE-MESSAGE"], &WORK),
    ] {
        let sandbox = &set_up();
        sandbox.write(".devdocs/config.yaml", format!("hooks: {{{setting}: false}}\n"));
        work(&Session { sandbox, id: "first" });
        assert_has(&stored(sandbox), kept);
        assert_lacks(&stored(sandbox), not_kept);
    }
}
