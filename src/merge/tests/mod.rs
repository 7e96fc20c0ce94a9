//! The merge, tested as three texts in, one out.

mod checklist_properties;
mod move_properties;
mod properties;

use super::*;

fn run(name: &str, texts: [&str; 3]) -> (String, usize) {
    let merged = merge(
        texts.map(Document::new).each_ref(),
        &Options::new(name, &Vocabulary::default()),
    )
    .unwrap();
    (String::from_utf8(merged.bytes).unwrap(), merged.conflicts)
}

#[track_caller]
fn merges(base: &str, ours: &str, theirs: &str, expected: &str) {
    assert_eq!(run("notes.md", [base, ours, theirs]), (expected.to_owned(), 0));
}

/// Each side appends to the base.
#[track_caller]
fn appends(base: &str, ours: &str, theirs: &str, expected: &str) {
    merges(
        base,
        &format!("{base}{ours}"),
        &format!("{base}{theirs}"),
        &format!("{base}{expected}"),
    );
}

#[track_caller]
fn conflicts(base: &str, ours: &str, theirs: &str, expected: &str) {
    let expected = expected.replace("<<\n", "<<<<<<< ours\n").replace("==\n", "=======\n");
    assert_eq!(
        run("notes.md", [base, ours, theirs]),
        (expected.replace(">>\n", ">>>>>>> theirs\n"), 1)
    );
}

#[test]
fn neighbouring_ticks_merge() {
    merges(
        "- [ ] a\n- [ ] b\n",
        "- [x] a\n- [ ] b\n",
        "- [ ] a\n- [~] b\n",
        "- [x] a\n- [~] b\n",
    );
    merges(
        "- ⬜ a\n- ⬜ b\n",
        "- ✅ a\n- ⬜ b\n",
        "- ⬜ a\n- ✅ b\n",
        "- ✅ a\n- ✅ b\n",
    );
    merges(
        "- [ ] a\n  - [ ] b\n",
        "- [x] a\n  - [ ] b\n",
        "- [ ] a\n  - [x] b\n",
        "- [x] a\n  - [x] b\n",
    );
    merges("- [ ] a\n", "- [x] a\n", "- [X] a\n", "- [x] a\n");
}

#[test]
fn items_with_one_text_are_told_apart_by_place() {
    merges(
        "- [ ] a\n- [ ] a\n",
        "- [x] a\n- [ ] a\n",
        "- [x] a\n- [ ] a\n- [ ] b\n",
        "- [x] a\n- [ ] a\n- [ ] b\n",
    );
    merges(
        "- [ ] a\n- [ ] a\n",
        "- [x] a\n- [ ] a\n",
        "- [ ] a\n- [x] a\n",
        "- [x] a\n- [x] a\n",
    );
}

/// The merge conflicts whichever side is ours, and keeps every line that a side wrote.
#[track_caller]
fn disagree(base: &str, one: &str, other: &str) {
    for versions in [[base, one, other], [base, other, one]] {
        let (text, conflicts) = run("notes.md", versions);
        assert!(conflicts > 0, "{text}");
        for line in one.lines().chain(other.lines()).filter(|line| !base.contains(line)) {
            assert!(text.contains(line), "{line} is not in {text}");
        }
    }
}

#[test]
fn a_tick_does_not_pass_to_other_words() {
    for (old, new) in [
        ("1.1 Cache", "1.1 Translate the menu"),
        ("Test the import", "Test the export"),
        ("Run", "Run it twice"),
        ("S3 bucket", "S4 bucket"),
        ("Read [this](a.md)", "Read [this](b.md)"),
        ("编写登录测试", "编写登录接口测试"),
        ("Move\n  the rows\n  to staging", "Move\n  the rows\n  to production"),
    ] {
        disagree(
            &format!("- [ ] {old}\n"),
            &format!("- [x] {old}\n"),
            &format!("- [ ] {new}\n"),
        );
    }
    disagree("## Step 1: Parse\n", "## Step 1: Parse ✅\n", "## Step 1: Print\n");
}

#[test]
fn a_state_does_not_pass_to_another_row() {
    for first in ["#", "Area"] {
        let table =
            |work: &str, state: &str| format!("| {first} | Task | Status |\n|-|-|-|\n| 1 | {work} | {state} |\n");
        disagree(
            &table("Paint", "todo"),
            &table("Paint", "done"),
            &table("Plaster", "todo"),
        );
    }
}

#[test]
fn what_is_nested_does_not_pass_to_other_words() {
    disagree(
        "- H1: stale cache\n",
        "- H1: stale cache\n  - Result: ruled out\n",
        "- H1: stale token\n",
    );
    let list = |parent: &str, mark: &str| format!("- [ ] 1.1 {parent}\n  - [ ] Build\n  - [{mark}] Check\n");
    disagree(&list("Staging", " "), &list("Staging", "x"), &list("Production", " "));
    disagree(
        "## Import\n- [ ] Test\n",
        "## Import\n- [x] Test\n",
        "## Export\n- [ ] Test\n- [ ] Ship\n",
    );
}

#[test]
fn a_merge_by_line_does_not_pass_a_tick_to_other_words() {
    let list = |heading: &str, mark: &str, target: &str| {
        format!("## A\n- [ ] a\n{heading}- [ ] b\n- [{mark}] Move\n  the rows\n  to {target}\n")
    };
    disagree(
        &list("", " ", "staging"),
        &list("", "x", "staging"),
        &list("## B\n", " ", "production"),
    );
}

#[test]
fn a_rewording_or_a_new_number_merges_with_changes_around_it() {
    merges(
        "- [ ] a\n- [ ] b\n",
        "- [ ] a, twice\n- [ ] b\n",
        "- [ ] a\n- [x] b\n",
        "- [ ] a, twice\n- [x] b\n",
    );
    merges(
        "- [ ] 1.1 a\n",
        "- [x] 1.1 a\n",
        "- [ ] 1.1 b\n- [ ] 1.2 a\n",
        "- [ ] 1.1 b\n- [x] 1.2 a\n",
    );
    let stamp = |day: u8| format!("- Last Updated: 2026-01-0{day}\n");
    merges(&stamp(1), &stamp(3), &stamp(2), &stamp(3));
}

#[test]
fn two_additions_that_differ_in_state_conflict() {
    for mark in ["x", "-", "~", "?"] {
        disagree(
            "- [ ] a\n",
            &format!("- [ ] a\n- [{mark}] Review\n"),
            "- [ ] a\n- [ ] Review\n",
        );
    }
    disagree("# t\n", "# t\n## Docs ✅\n", "# t\n## Docs\n- [ ] Write\n");
}

#[test]
fn a_heading_whose_level_changed_keeps_its_place() {
    merges(
        "### B\n- b\n",
        "### B\n- b\n- c\n",
        "## A\n## B\n- b\n",
        "## A\n## B\n- b\n- c\n",
    );
}

#[test]
fn a_base_with_conflict_markers_does_not_hide_a_disagreement() {
    for (above, below) in [
        ("## Current State\n\n", ""),
        ("## Decisions\n\n", "- c\n"),
        ("```\n", "```\n"),
    ] {
        let file = |body: &str| format!("{above}{body}{below}");
        let base = file("<<<<<<< ours\n- Up\n=======\n- Down\n>>>>>>> theirs\n");
        let (text, conflicts) = run("notes.md", [&base, &file("- Up\n"), &file("- Down\n")]);
        assert_eq!((text, conflicts), (base, 1));
    }
}

#[test]
fn a_tick_does_not_pass_to_an_unrelated_item() {
    conflicts(
        "- [ ] Cache\n",
        "- [x] Cache\n",
        "- [ ] Write docs\n",
        "<<\n- [x] Cache\n==\n- [ ] Write docs\n>>\n",
    );
}

#[test]
fn disagreements_get_markers() {
    conflicts(
        "- [ ] a\n- [ ] b\n",
        "- [x] a\n- [x] b\n",
        "- [-] a\n- [ ] b\n",
        "<<\n- [x] a\n==\n- [-] a\n>>\n- [x] b\n",
    );
    conflicts(
        "- [ ] abc\n",
        "- [x] abc\n",
        "- [ ] ~~abc~~\n",
        "<<\n- [x] abc\n==\n- [ ] ~~abc~~\n>>\n",
    );
    conflicts(
        "- [ ] a\n- [ ] b\n",
        "- [ ] b\n",
        "- [x] a\n- [ ] b\n",
        "<<\n==\n- [x] a\n>>\n- [ ] b\n",
    );
    conflicts(
        "- Redis\n",
        "- Files\n",
        "- Postgres\n",
        "<<\n- Files\n==\n- Postgres\n>>\n",
    );
    conflicts(
        "Due: 2026-01-01\n",
        "Due: 2026-01-02\n",
        "Due: 2026-01-03\n",
        "<<\nDue: 2026-01-02\n==\nDue: 2026-01-03\n>>\n",
    );
}

#[test]
fn two_current_states_conflict_even_in_an_empty_or_new_section() {
    let (ours, theirs) = (
        "# t\n\n## Current State\n\nUp.\n",
        "# t\n\n## Current State\n\n- Down.\n",
    );
    for base in [
        "# t\n",
        "# t\n\n## Current State\n",
        "# t\n\n## Current State\n\nUnknown.\n",
    ] {
        conflicts(
            base,
            ours,
            theirs,
            "# t\n\n## Current State\n\n<<\nUp.\n==\n- Down.\n>>\n",
        );
    }
}

#[test]
fn the_incoming_item_takes_the_next_free_number() {
    appends(
        "- [ ] 1.1 a\n",
        "- [ ] 1.2 b\n",
        "- [ ] 1.2 c\n  - [ ] 1.2.1 d\n- [ ] 1.3 e\n",
        "- [ ] 1.2 b\n- [ ] 1.3 c\n  - [ ] 1.3.1 d\n- [ ] 1.4 e\n",
    );
    appends(
        "- [ ] **T009** a\n",
        "- [ ] **T010** b\n",
        "- [ ] **T010** c\n",
        "- [ ] **T010** b\n- [ ] **T011** c\n",
    );
    appends(
        "- H1: a\n",
        "- H2: b\n",
        "- H2: c\n  - Result: no\n",
        "- H2: b\n- H3: c\n  - Result: no\n",
    );
    merges(
        "## A\n- [ ] T001 a\n## B\n- [ ] T002 b\n",
        "## A\n- [ ] T001 a\n## B\n- [ ] T002 b\n- [ ] T003 c\n",
        "## A\n- [ ] T001 a\n- [ ] T003 d\n## B\n- [ ] T002 b\n",
        "## A\n- [ ] T001 a\n- [ ] T004 d\n## B\n- [ ] T002 b\n- [ ] T003 c\n",
    );
}

#[test]
fn an_id_that_one_side_repeats_is_left_alone() {
    appends("- H1: a\n", "- b\n", "- H2: c\n- H2: d\n", "- b\n- H2: c\n- H2: d\n");
}

#[test]
fn words_that_look_like_ids_are_left_alone() {
    appends(
        "- a\n",
        "- S3: uploads\n- 404: gone\n",
        "- S3: logs\n- 410: gone\n",
        "- S3: uploads\n- 404: gone\n- S3: logs\n- 410: gone\n",
    );
    appends(
        "- [ ] a\n",
        "- [ ] S3 bucket\n",
        "- [ ] S3 policy\n",
        "- [ ] S3 bucket\n- [ ] S3 policy\n",
    );
}

#[test]
fn one_addition_on_both_sides_is_one() {
    appends(
        "- [ ] 1.1 a\n",
        "- [ ] 1.2 b\n- [ ] 1.3 Same\n",
        "- [ ] 1.2 same.\n",
        "- [ ] 1.2 b\n- [ ] 1.3 Same\n",
    );
    appends(
        "# t\n",
        "\n## Avoid\n\n- a\n",
        "\n## Avoid\n\n- b\n",
        "\n## Avoid\n\n- a\n- b\n",
    );
}

#[test]
fn ordered_lists_count_on() {
    appends("## Next\n8. a\n", "9. b\n", "9. c\n   - d\n", "9. b\n10. c\n    - d\n");
    appends("1. a\n1. b\n", "1. c\n", "1. d\n", "1. c\n1. d\n");
    merges(
        "1. a\n2. b\n3. c\n",
        "1. b\n2. c\n",
        "1. a\n2. c\n3. d\n",
        "1. c\n2. d\n",
    );
}

#[test]
fn two_new_phases_get_a_number_each() {
    appends(
        "## Phase 1: A\n\n- [ ] 1.1 a\n",
        "\n## Phase 2: B\n\n- [ ] 2.1 b\n",
        "\n## Phase 2: C\n\n- [ ] 2.1 c\n- [ ] 2.2 d\n",
        "\n## Phase 2: B\n\n- [ ] 2.1 b\n\n## Phase 3: C\n\n- [ ] 3.1 c\n- [ ] 3.2 d\n",
    );
    appends(
        "## A\n- [ ] 1.1 a\n",
        "\n## B\n- [ ] 2.1 b\n",
        "\n## C\n- [ ] 2.1 c\n\n## D\n- [ ] 3.1 d\n",
        "\n## B\n- [ ] 2.1 b\n\n## C\n- [ ] 3.1 c\n\n## D\n- [ ] 4.1 d\n",
    );
}

#[test]
fn an_entry_stays_above_the_other_sides_new_heading() {
    appends("## A\n\n- a\n", "\n### B\n\n- b\n", "- c\n", "- c\n\n### B\n\n- b\n");
    appends("## A\n\n- a\n", "\n---\n\n## B\n", "- c\n", "- c\n\n---\n\n## B\n");
}

#[test]
fn rows_merge_by_key_and_cell() {
    let table = |rows: &str| format!("| Method | Path | Status | Notes |\n|---|---|---|---|\n{rows}");
    merges(
        &table("| GET | /a | designed | |\n"),
        &table("| GET | /a | tested | |\n| PUT | /b | designed | |\n"),
        &table("| GET | /a | designed | paged |\n| PUT | /b | designed | whole |\n| PUT | /c | designed | |\n"),
        &table("| GET | /a | tested | paged |\n| PUT | /b | designed | whole |\n| PUT | /c | designed | |\n"),
    );
    let (ours, theirs) = ("| GET | /a/:id | tested | |\n", "| GET | /a/{id} | designed | |\n");
    conflicts(
        &table(""),
        &table(ours),
        &table(theirs),
        &table(&format!("<<\n{ours}==\n{theirs}>>\n")),
    );
    appends(
        "| # | Risk |\n|--|--|\n| 1 | a |\n",
        "| 2 | b |\n",
        "| 2 | c |\n",
        "| 2 | b |\n| 3 | c |\n",
    );
}

#[test]
fn the_later_date_wins() {
    let stamp = |date: &str| format!("# t\n\n**Owner**: me\n**Last Updated**: {date}\n");
    merges(
        &stamp("2026-01-01"),
        &stamp("2026-02-01"),
        &stamp("2026-01-09"),
        &stamp("2026-02-01"),
    );
    merges(
        &stamp("2026-01-01 08:00"),
        &stamp("2026-01-02 09:00"),
        &stamp("2026-01-02 17:30"),
        &stamp("2026-01-02 17:30"),
    );
    merges(
        &stamp("May 1, 2026"),
        &stamp("May 9, 2026"),
        &stamp("June 2, 2026"),
        &stamp("June 2, 2026"),
    );
    merges(
        "# t\n",
        "---\nreviewed: 2026-01-03\n---\n# t\n",
        "---\nstatus: paused\nreviewed: 2026-01-02\n---\n# t\n",
        "---\nstatus: paused\nreviewed: 2026-01-03\n---\n# t\n",
    );
}

#[test]
fn two_handoffs_stay_with_the_newest_on_top() {
    let block = |time: &str, text: &str| format!("## Handoff: t (2026-01-02 {time})\n\n### Next\n\n{text}\n");
    let (old, early, late, twin) = (
        block("08:00", "a"),
        block("09:00", "b"),
        block("10:00", "c"),
        block("10:00", "d"),
    );
    let merged = |texts: [String; 3]| run("SESSION_STATE.md", texts.each_ref().map(String::as_str));
    let expected = (format!("{late}\n{early}\n{old}"), 0);
    assert_eq!(
        merged([old.clone(), format!("{early}\n{old}"), format!("{late}\n{old}")]),
        expected
    );
    assert_eq!(
        merged([old.clone(), format!("{late}\n{old}"), format!("{early}\n{old}")]),
        expected
    );
    assert_eq!(
        merged([String::new(), late.clone(), twin.clone()]),
        (format!("{late}\n{twin}"), 0)
    );
}

#[test]
fn a_deletion_or_a_move_on_one_side_stands() {
    merges(
        "## A\n\n- a\n- b\n- c\n",
        "## A\n\n- b\n- c\n",
        "## A\n\n- a\n- c\n- d\n",
        "## A\n\n- c\n- d\n",
    );
    merges(
        "- [ ] a\n- [ ] b\n",
        "- [x] a\n- [ ] b\n",
        "- [ ] b\n- [ ] a\n",
        "- [ ] b\n- [x] a\n",
    );
    merges(
        "## Setup\n- [ ] a\n",
        "## Groundwork\n- [ ] a\n",
        "## Setup\n- [x] a\n",
        "## Groundwork\n- [x] a\n",
    );
}

#[test]
fn what_both_sides_moved_reworded_or_deleted_conflicts() {
    for bullet in ["- [ ] ", "- "] {
        let lists = |a: &str, b: &str, c: &str| format!("## A\n{a}## B\n{b}## C\n{c}").replace("- ", bullet);
        let base = lists("- Sow\n", "", "");
        let moved = lists("", "- Sow\n", "");
        disagree(&base, &moved, &lists("", "", "- Sow\n"));
        disagree(&base, &moved, &lists("", "", "- Plant\n"));
        disagree(&base, &moved, &lists("", "", ""));
    }
    disagree(
        "## A\n- [ ] Sow\n## B\n## C\n",
        "## A\n## B\n- [ ] Plant\n## C\n",
        "## A\n## B\n## C\n- [ ] Seed\n",
    );
}

#[test]
fn another_conflict_does_not_hide_a_doubled_item() {
    let (text, _) = run(
        "tasks.md",
        [
            "## A\n- [ ] a\n- [ ] Sow\n## B\n## C\n",
            "## A\n- [x] a\n## B\n- [ ] Sow\n## C\n",
            "## A\n- [-] a\n## B\n## C\n- [ ] Sow\n",
        ],
    );
    assert!(text.ends_with("- [ ] Sow\n>>>>>>> theirs\n"), "{text}");
}

#[test]
fn an_id_that_a_text_mentions_keeps_its_meaning() {
    for (base, ours, theirs) in [
        (
            "- [ ] 1.1 a\n",
            "- [ ] 1.2 b\n",
            "- [ ] 1.2 c\n- [ ] 1.3 d (depends on 1.2)\n",
        ),
        (
            "- [ ] T001 a\n",
            "- [ ] T002 b\n",
            "- [ ] T002 c\n\nDo T001-T002 first.\n",
        ),
        ("1. [ ] a\n", "2. [ ] b\n", "2. [ ] c\n3. [ ] d, after step 2\n"),
        ("- H1: a\n", "- H2: b\n", "- H2: c\n- H3: unlike H2\n"),
        (
            "## Phase 1: A\n",
            "## Phase 2: B\n",
            "## Phase 2: C\n## Notes\nPhase 2 is hard.\n",
        ),
    ] {
        let (text, conflicts) = run("notes.md", [base, &format!("{base}{ours}"), &format!("{base}{theirs}")]);
        assert_eq!(
            text,
            format!("{base}<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")
        );
        assert_eq!(conflicts, 1);
    }
    disagree(
        "- [ ] 1.1 a\n",
        "- [ ] 1.1 b\n- [ ] 1.2 a\n",
        "- [ ] 1.1 a\n\nStart with 1.1.\n",
    );
    appends(
        "1. [ ] 1.1 a\n",
        "2. [ ] 1.2 b\n",
        "2. [ ] 1.2 c, 2 times (depends on 1.1)\n",
        "2. [ ] 1.2 b\n3. [ ] 1.3 c, 2 times (depends on 1.1)\n",
    );
}

#[test]
fn a_new_heading_above_an_item_does_not_hide_its_tick() {
    let list = |heading: &str, mark: &str| format!("## A\n- [ ] a\n{heading}- [ ] b\n- [{mark}] c\n");
    merges(
        &list("", " "),
        &list("## B\n", " "),
        &list("", "x"),
        &list("## B\n", "x"),
    );
}

#[test]
fn code_merges_by_line() {
    let code = |first: &str, last: &str| format!("```\n{first}\n- [ ] sample\nmiddle\n{last}\n```\n");
    merges(&code("a", "z"), &code("b", "z"), &code("a", "y"), &code("b", "y"));
}

#[test]
fn endings_and_encodings_are_kept() {
    merges(
        "- [ ] a\r\n- [ ] b",
        "- [x] a\r\n- [ ] b\r\n- c",
        "- [ ] a\r\n- [x] b\r\n- d",
        "- [x] a\r\n- [x] b\r\n- c\r\n- d",
    );
    merges(
        "- [ ] a\n- [ ] b\n",
        "- [x] a\n- [ ] b\n",
        "- [ ] a\r\n- [x] b\r\n",
        "- [x] a\r\n- [x] b\r\n",
    );
    merges(
        "- [ ] a\r\n- [ ] b\n",
        "- [x] a\r\n- [ ] b\n",
        "- [ ] a\r\n- [x] b\n",
        "- [x] a\r\n- [x] b\n",
    );
    let bytes = |texts: [&[u8]; 3]| {
        let docs = texts.map(|bytes| Document::decode(bytes.to_vec()).unwrap());
        merge(docs.each_ref(), &Options::new("notes.md", &Vocabulary::default()))
            .unwrap()
            .bytes
    };
    assert_eq!(
        bytes([b"- a\n", b"- a\n- b\n", b"- a\n- caf\xe9\n"]),
        b"- a\n- b\n- caf\xe9\n"
    );
    assert_eq!(
        bytes([b"- a\n", "- a\n- ✅\n".as_bytes(), b"- a\n- caf\xe9\n"]),
        "- a\n- ✅\n- café\n".as_bytes()
    );
    assert_eq!(
        bytes([b"\xff\xfe", b"\xff\xfe-\0 \0a\0\n\0", b"\xff\xfe-\0 \0b\0\n\0"]),
        b"\xff\xfe-\0 \0a\0\n\0-\0 \0b\0\n\0"
    );
}

#[test]
fn deep_nesting_is_no_problem() {
    let list = |first: usize| -> String {
        (0..2000)
            .map(|depth| {
                format!(
                    "{}- [{}] {depth}\n",
                    "  ".repeat(depth),
                    if depth & first == 0 { ' ' } else { 'x' }
                )
            })
            .collect()
    };
    assert!(run("notes.md", [&list(0), &list(1), &list(2)]) == (list(3), 0));
}
