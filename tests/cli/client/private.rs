//! Private notes in the real clients: across branches, a worktree and a compaction, and from inside Codex's sandbox.

use super::isolation;
use super::launch::{Claude, Codex, Gemini, Launcher, Setting};
use super::model::{Answer, Model, SUMMARY};
use crate::init::private::{assert_git_sees_nothing, private_folder, teams_repository};
use crate::support::{Sandbox, assert_has, assert_lacks};

const RULE: &str = "Never guess a temperature";
const BLOCK: &str = "Only what is saved there survives a compaction";

fn private_project<L: Launcher>() -> Option<Sandbox> {
    isolation::enter_with(&[L::VARIABLE])?;
    let sandbox = teams_repository();
    sandbox.ok(&["init", "--private", "--agent", L::NAME]);
    sandbox.ok(&["rule", RULE]);
    Some(sandbox)
}

fn move_to_new_worktree(sandbox: &mut Sandbox) {
    sandbox.git(&["worktree", "add", "-q", "../later", "-b", "third"]);
    sandbox.dir = sandbox.dir.with_file_name("later");
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn one_task_crosses_two_branches_a_worktree_and_a_compaction() {
    let Some(mut sandbox) = private_project::<Claude>() else {
        return;
    };
    let model = &Model::start();
    let session = |sandbox: &Sandbox, prompt, script| Claude::prompt(Setting { sandbox, model }, &[], prompt, script);
    let script = vec![
        Claude::shell("devdocs create oven --goal 'Heat it'"),
        Claude::shell("devdocs update oven --add Read --add Heat --decision ON-MAIN"),
    ];
    assert_has(&session(&sandbox, "Start", script).turns[0], &[RULE, BLOCK]);

    sandbox.git(&["checkout", "-q", "-b", "second"]);
    let script = vec![Claude::shell("devdocs update oven --done 1.1 --decision ON-SECOND")];
    assert_has(&session(&sandbox, "continue", script).turns[0], &["ON-MAIN"]);
    assert_git_sees_nothing(&sandbox, ".");
    sandbox.git(&["clean", "-fdxq"]);

    move_to_new_worktree(&mut sandbox);
    model.write_note("## Avoid\n- NOTED-TRAP");
    let script = vec![
        Claude::shell("devdocs update oven --state IN-WORKTREE"),
        Claude::shell("echo filler").using(Claude::FULL_CONTEXT),
        Answer::text("done"),
    ];
    let setting = Setting {
        sandbox: &sandbox,
        model,
    };
    let sent = Claude::prompt(setting, &["--autocompact", "100000"], "Heat it up", script);
    assert_has(sent.turns.last().unwrap(), &[SUMMARY]);
    assert_has(
        sent.only_text_with(RULE),
        &[BLOCK, "ON-MAIN", "ON-SECOND", "IN-WORKTREE", "third"],
    );
    assert_has(&sandbox.ok(&["-C", "../my [app]", "continue", "oven"]), &["NOTED-TRAP"]);
    assert_git_sees_nothing(&sandbox, ".");
    assert_git_sees_nothing(&sandbox, "../my [app]");
}

#[test]
#[ignore = "needs the Codex client from npm"]
fn codex_saves_from_inside_its_sandbox() {
    let Some(mut sandbox) = private_project::<Codex>() else {
        return;
    };
    let model = &Model::start();
    sandbox.ok(&["create", "oven", "--goal", "Heat it"]);
    let save = |sandbox: &Sandbox, decision: &str| {
        // The test's home is a temporary folder, where the sandbox would otherwise allow any write.
        let args = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"];
        let script = vec![
            Codex::shell("touch ~/unsandboxed"),
            Codex::shell(&format!("devdocs update oven --decision {decision}")),
        ];
        let sent = Codex::prompt(Setting { sandbox, model }, &args, "Decide", script);
        assert_has(&sent.turns[0], &[RULE, BLOCK]);
        assert_has(sent.turns.last().unwrap(), &["Read-only file system"]);
        assert!(!sandbox.home.join("unsandboxed").exists());
        assert_has(&sandbox.ok(&["continue", "oven"]), &[decision]);
        assert_git_sees_nothing(sandbox, ".");
    };
    save(&sandbox, "IN-CHECKOUT");
    move_to_new_worktree(&mut sandbox);
    save(&sandbox, "IN-WORKTREE");
    sandbox.ok(&["undo"]);
    assert_lacks(&sandbox.ok(&["continue", "oven"]), &["IN-WORKTREE"]);
}

fn hears_the_rules_and_reaches_the_notes<L: Launcher>() {
    let Some(sandbox) = &private_project::<L>() else {
        return;
    };
    let model = &Model::start();
    let file = private_folder(sandbox).join("dev/by-hand.md");
    let sent = L::prompt(Setting { sandbox, model }, &[], "Write", vec![L::create_file(&file)]);
    assert_has(sent.only_text_with(RULE), &[BLOCK]);
    assert!(file.exists(), "{}", sent.turns.last().unwrap());
    assert_git_sees_nothing(sandbox, ".");
}

#[test]
#[ignore = "needs the Claude Code client from npm"]
fn claude_reaches_the_notes() {
    hears_the_rules_and_reaches_the_notes::<Claude>();
}

#[test]
#[ignore = "needs the Gemini CLI client from npm"]
fn gemini_reaches_the_notes() {
    hears_the_rules_and_reaches_the_notes::<Gemini>();
}
