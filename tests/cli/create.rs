use crate::support::{Sandbox, assert_has, assert_lacks, feed};

const PLAN: &str = "# Sign-in\r\n\r\n## Phase 1: Tokens\r\n1. Sign tokens in `src/token.ts`\r\n2. Rotate them\r\n\r\n## Phase 2: Routes\r\n- [x] Guard the admin pages";

#[test]
fn a_plan_is_stored_as_it_is_and_gives_the_checklist() {
    let sandbox = Sandbox::new();
    let out = feed(
        sandbox.command(&["create", "auth", "--plan", "-", "--goal", "Short tokens"]),
        PLAN,
    )
    .ok();
    assert_has(
        &out,
        &[
            "Made the docs root",
            "with 3 items",
            "dev/active/auth/auth-tasks.md",
            "devdocs continue auth",
        ],
    );
    assert_eq!(sandbox.role("auth", "plan"), PLAN);
    insta::assert_snapshot!(sandbox.role("auth", "context") + "\n" + &sandbox.role("auth", "tasks"));
}

#[test]
fn creating_twice_resets_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["create", "auth"]);
    sandbox.write("dev/active/auth/auth-plan.md", "## Steps\n1. Mine\n");
    assert_has(
        &sandbox.refused(&["create", "Auth"]),
        &["already exists", "devdocs update auth"],
    );
    std::fs::remove_file(sandbox.dir.join("dev/active/auth/auth-tasks.md")).unwrap();
    assert_lacks(&sandbox.ok(&["create", "auth"]), &["auth-plan.md", "auth-context.md"]);
    assert_eq!(sandbox.role("auth", "plan"), "## Steps\n1. Mine\n");
    assert_has(&sandbox.role("auth", "tasks"), &["- [ ] 1.1 Mine"]);
}

#[test]
fn a_name_becomes_a_safe_folder() {
    let sandbox = Sandbox::new();
    let long = "語".repeat(30);
    for (words, name) in [
        ("Fix the User's Login!", "fix-the-users-login"),
        ("../../etc/x.", "etc-x"),
        ("CON", "con-task"),
        ("검색 개선", "검색-개선"),
        (&long, &long[..60]),
    ] {
        assert_eq!(sandbox.json(&["create", words])["dir"], format!("dev/active/{name}"));
        assert_eq!(sandbox.json(&["status", name])["tasks"][0]["name"], name);
    }
    assert_has(&sandbox.refused(&["create", "?!"]), &["no letter or digit"]);
}

#[test]
fn a_branch_other_than_the_default_is_recorded() {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["create", "one"]);
    assert!(sandbox.role("one", "context").starts_with("# one"));
    sandbox.git(&["checkout", "-q", "-b", "me/#12"]);
    sandbox.ok(&["create", "two"]);
    assert_eq!(sandbox.json(&["update", "--add", "x"])["task"], "two");
}

#[test]
fn templates_can_be_overridden_and_a_bad_one_makes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(".devdocs/templates/plan.md", "# {{ name }}\n{{ owner }}\n");
    assert_has(
        &sandbox.refused(&["create", "a"]),
        &[".devdocs/templates/plan.md:2", "undefined"],
    );
    assert!(!sandbox.exists("dev"));
    sandbox.write(".devdocs/templates/plan.md", "# {{ name }} of {{ date }}\n");
    sandbox.ok(&["create", "a", "--goal", "{{ kept }}"]);
    assert_eq!(sandbox.role("a", "plan"), "# a of 2026-03-10\n");
    assert_has(&sandbox.role("a", "context"), &["## Goal\n\n{{ kept }}"]);
}

#[test]
fn an_unsure_choice_comes_with_the_call_that_replaces_its_items() {
    let sandbox = Sandbox::new();
    let plan = "# P\n## Calls in use\n1. open\n2. close\n## Verification\nTry it.\n";
    assert_has(
        &feed(sandbox.command(&["create", "a", "--plan", "-"]), plan).ok(),
        &[
            "unsure",
            "devdocs update a --drop 1.1,1.2 --phase 'Calls in use' --add ",
        ],
    );
    sandbox.ok(&[
        "update",
        "a",
        "--drop",
        "1.1,1.2",
        "--phase",
        "Calls in use",
        "--add",
        "Bump",
        "--add",
        "Ship",
    ]);
    let tasks = sandbox.role("a", "tasks");
    let open: Vec<&str> = tasks.lines().filter(|line| line.starts_with("- [ ]")).collect();
    assert_eq!(open.len(), 3, "{tasks}");
    for (line, text) in open.iter().zip(["Bump", "Ship", "Verify"]) {
        assert_has(line, &[text]);
    }
    assert_eq!(sandbox.role("a", "plan"), plan);
}

#[test]
fn a_plan_without_steps_says_so() {
    let sandbox = Sandbox::new();
    assert_has(
        &feed(sandbox.command(&["create", "a", "--plan", "-"]), "Just an idea.").ok(),
        &["found no steps"],
    );
    assert_has(
        &sandbox.refused(&["create", "b", "--plan", "missing.md"]),
        &["missing.md", "no such file"],
    );
    assert_has(
        &sandbox.refused(&["create", "b", "--last-plan"]),
        &["no plan has been captured"],
    );
}
