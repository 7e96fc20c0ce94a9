use crate::support::{Sandbox, assert_has};

fn places(sandbox: &Sandbox, words: &[&str]) -> Vec<String> {
    let found = sandbox.json(&[&["search"], words].concat());
    let place = |hit: &serde_json::Value| {
        format!(
            "{}:{}",
            hit["file"].as_str().unwrap().rsplit('/').next().unwrap(),
            hit["line"]
        )
    };
    found["hits"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn decisions_come_first_and_each_hit_says_where_it_is() {
    let sandbox = Sandbox::new();
    sandbox.task(
        "auth",
        [
            "",
            "## Notes\n\nRedis is up.\n\n## Avoid\n\n- Redis locks\n",
            "## Store\n\n- [ ] Try Redis\n",
        ],
    );
    sandbox.write(
        "dev/archive/cart/context.md",
        "# Cart\n\n## Key Decisions\n\n- No **Redis**: one host\n",
    );
    sandbox.write("SESSION_STATE.md", "## 2026-03-01 auth\n\nRestart redis\n");
    sandbox.write(
        "docs/adr/0001-cache.md",
        "# 1. Cache\n\n## Status\n\nSuperseded by 2\n\n## Decision\n\nRedis.\n",
    );
    let before = sandbox.files();
    assert_eq!(
        sandbox.ok(&["search", "redis"]),
        "record (superseded): Cache > Decision  docs/adr/0001-cache.md:9\n  Redis.\n\
         cart (archived): Key Decisions  dev/archive/cart/context.md:5\n  No Redis: one host\n\
         auth: Avoid  dev/active/auth/auth-context.md:7\n  Redis locks\n\
         auth: 2026-03-01 auth  SESSION_STATE.md:3\n  Restart redis\n\
         auth: Notes  dev/active/auth/auth-context.md:3\n  Redis is up.\n\
         auth: Store  dev/active/auth/auth-tasks.md:3\n  [ ] Try Redis\n"
    );
    let hit = &sandbox.json(&["search", "one host"])["hits"][0];
    assert_eq!(
        [&hit["kind"], &hit["task"], &hit["section"]],
        ["decision", "cart", "Key Decisions"]
    );
    assert!(sandbox.files() == before);
}

#[test]
fn every_word_must_be_in_the_entry_or_above_it() {
    let sandbox = Sandbox::new();
    let context = "## Tokens\n\n- Rotate daily\n  - Because of leaks\n\n## Keys\n\n- Rotate yearly\n\n```\nok\nE_LEAK at 3\n```\n";
    sandbox.task("a", ["", context, ""]);
    sandbox.write(
        "docs/adr/1-x.md",
        "# 1. Queues\n\n## Context\n\nBursts.\n\n## Decision\n\nOne a tenant.\n",
    );
    assert_eq!(places(&sandbox, &["token", "rotate"]), ["a-context.md:3"]);
    assert_eq!(places(&sandbox, &["daily leaks"]), ["a-context.md:4"]);
    assert_eq!(places(&sandbox, &["e_leak"]), ["a-context.md:12"]);
    assert_eq!(places(&sandbox, &["bursts", "tenant"]), ["1-x.md:5"]);
    assert_eq!(sandbox.run(&["search", "daily", "yearly"]).code, 1);
}

#[test]
fn any_script_case_accent_and_encoding_is_found() {
    let sandbox = Sandbox::new();
    sandbox.task(
        "a",
        [
            "",
            "- 决定使用缓存层\n- КЭШ на диске\n- 캐시를 쓴다\n- Cafe\u{301} menu\n- Build it\n- The UI\n",
            "",
        ],
    );
    sandbox.write("dev/active/a/extra.md", b"- d\xe9j\xe0 vu\n");
    for (word, line) in [
        ("缓存", 1),
        ("кэш", 2),
        ("캐시", 3),
        ("CAFÉ", 4),
        ("cafe", 4),
        ("ui", 6),
    ] {
        assert_eq!(places(&sandbox, &[word]), [format!("a-context.md:{line}")], "{word}");
    }
    assert_eq!(places(&sandbox, &["déjà"]), ["extra.md:1"]);
}

#[test]
fn a_templates_guidance_is_no_match() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused(&["search", "reason"]), &["no docs root"]);
    sandbox.ok(&["create", "a"]);
    let ran = sandbox.run(&["search", "reason"]);
    assert_eq!((ran.code, ran.out.starts_with("No entry")), (1, true));
    sandbox.refused(&["search", " "]);
}

#[test]
fn the_output_is_bounded_and_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    sandbox.task(
        "a",
        [
            "\0\0\0",
            &format!("- {0} needle {0}\n", "word ".repeat(500)).repeat(50),
            "",
        ],
    );
    let out = sandbox.ok(&["search", "needle"]);
    assert_has(
        &out,
        &["30 more not shown", "warning: cannot read dev/active/a/a-plan.md"],
    );
    assert!(out.matches("needle").count() == 20 && out.len() < 6000, "{out}");
}

fn texts(sandbox: &Sandbox, word: &str) -> Vec<String> {
    let found = sandbox.json(&["search", word]);
    let hits = found["hits"].as_array().unwrap().iter();
    hits.map(|hit| hit["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_heading_that_matches_gives_its_entries() {
    let sandbox = Sandbox::new();
    let context = "# Shop\n\nLast Updated: 2026-03-01\n\n## Blockers\n\n<!-- Guidance. -->\n\n## Decisions\n\n\
        ### Cache\n\nOne host needs none.\n\nMore on that.\n\n### No queue\n\n## Cache keys\n\n- By user\n- The cache is cold\n";
    sandbox.task("a", ["", context, ""]);
    sandbox.write(
        "docs/adr/1-x.md",
        "# 1. Locks\n\n## Status\n\nAccepted\n\n## Decision\n\nOne a row.\n",
    );
    assert_eq!(
        texts(&sandbox, "cache"),
        ["One host needs none.", "The cache is cold", "By user"]
    );
    assert_eq!(texts(&sandbox, "queue"), ["No queue"]);
    assert_eq!(texts(&sandbox, "shop"), ["One host needs none."]);
    assert_eq!(texts(&sandbox, "locks"), ["One a row."]);
    sandbox.ok(&["handoff", "a", "--shipped", "The basket"]);
    assert_eq!(texts(&sandbox, "handoff"), ["The basket"]);
    assert_eq!(texts(&sandbox, "blockers"), [""; 0]);
}

#[test]
fn a_hypothesis_comes_once_and_with_its_result() {
    for log in [
        "- H1: The pool leaks\n  - Result: no, the pool stays flat\n- H2: The clock drifts\n",
        "### H1: The pool leaks\n\nResult: no, the pool stays flat\n\n### H2: The clock drifts\n",
        "| # | Hypothesis | Result |\n|---|---|---|\n| 1 | The pool leaks | no, the pool stays flat |\n| 2 | The clock drifts | |\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.task("a", ["", &format!("## Hypotheses\n\n{log}"), ""]);
        let tested = "H1: The pool leaks → Result: no, the pool stays flat";
        let untested = "H2: The clock drifts (untested)";
        for word in ["leaks", "flat", "pool"] {
            assert_eq!(texts(&sandbox, word), [tested], "{log}");
        }
        assert_eq!(texts(&sandbox, "clock"), [untested], "{log}");
        assert_eq!(texts(&sandbox, "hypotheses"), [tested, untested], "{log}");
    }
}
