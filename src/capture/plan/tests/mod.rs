use crate::capture::plan;
use crate::markdown::Document;
use crate::task::State;
use crate::vocabulary::Vocabulary;

const CLOSING: &str = "Verification/Verify the work as the plan says under \"Verification\"";

fn doubts(plan: &str) -> String {
    let mut steps = plan::derive(&Document::new(plan), &Vocabulary::default());
    steps.doubts.extend(steps.unsure);
    steps.doubts.join("\n")
}

fn states(plan: &str) -> Vec<State> {
    let steps = plan::derive(&Document::new(plan), &Vocabulary::default());
    steps.items.iter().map(|step| step.state).collect()
}

/// Each step as "phase/text".
fn derived(plan: &str) -> Vec<String> {
    let steps = plan::derive(&Document::new(plan), &Vocabulary::default());
    steps
        .items
        .iter()
        .map(|step| format!("{}/{}", step.phase.as_deref().unwrap_or_default(), step.text))
        .collect()
}

#[test]
fn numbered_entries_under_steps_are_the_items() {
    assert_eq!(
        derived("# P\n## Risks\n1. Slow\n## Steps\n1. **Build** it\n   - detail\n2. Ship\n"),
        ["/Build it", "/Ship"]
    );
    assert_eq!(derived("# P\n1. Build\n2. Ship\n"), ["/Build", "/Ship"]);
}

#[test]
fn a_step_heading_is_an_item_and_a_phase_heading_holds_them() {
    assert_eq!(
        derived("# P\n## Implementation\n### Step 1: Build\n- detail\n### Step 2: Ship\n"),
        ["/Build", "/Ship"]
    );
    assert_eq!(
        derived("# P\n## Phase 1: Base\n- Build\n## Phase 2: Rest\n### 2.1 Ship\n## Phase 3: End\nProse.\n"),
        ["Phase 1: Base/Build", "Phase 2: Rest/Ship", "Phase 3: End/End"]
    );
}

#[test]
fn steps_may_be_labels_rows_or_lettered_phases() {
    assert_eq!(
        derived("## Steps\n**Step 1: Build**\n- detail\n\n**Step 2: Ship**\n"),
        ["/Build", "/Ship"]
    );
    assert_eq!(
        derived("## Phases\n| # | Work | Size |\n|--|--|--|\n| 1 | Build | S |\n"),
        ["/Build"]
    );
    assert_eq!(
        derived("## Part 1: Background\n- Old\n## 2. Implementation Phases\n### Phase A - Base\n- Build\n"),
        ["Phase A - Base/Build"]
    );
    assert_eq!(
        derived("## Steps\n1. Build\n### For the reviewer\nA remark.\n"),
        ["/Build"]
    );
}

#[test]
fn checkboxes_come_with_their_headings_unless_set_aside() {
    let plan = "# P\n## Phase 1: Base\n- [ ] T001 Build\n- a remark\n## Verification\n- [ ] Try it\n## Future work\n- [ ] More\n";
    assert_eq!(derived(plan), ["Phase 1: Base/Build", CLOSING]);
}

#[test]
fn with_no_steps_each_file_to_change_is_one() {
    assert_eq!(
        derived("# P\nSee `docs/a.md`.\n## Files to modify\n- `src/a.rs` - add the flag\n"),
        ["/Change `src/a.rs`: add the flag"]
    );
    assert!(derived("# P\n## 1. Overview\nJust prose.\n## 2. Background\n").is_empty());
}

#[test]
fn options_and_causes_are_not_steps_and_checks_do_not_crowd_them_out() {
    let files = "## Files to modify\n- `a.rs`\n";
    assert_eq!(
        derived(&format!("## Alternatives considered\n1. Redis\n{files}")),
        ["/Change `a.rs`"]
    );
    assert_eq!(
        derived(&format!("{files}## Verification\n- [ ] Try it\n")),
        ["/Change `a.rs`", CLOSING]
    );
    assert_eq!(
        derived("## Root cause\n1. It expires\n## Fix\n- Refresh first\n"),
        ["/Refresh first"]
    );
    assert_eq!(
        derived("## Steps\n1. Install\n2. Configure\n   - [ ] Keys\n3. Deploy\n"),
        ["/Install", "/Configure", "/Keys", "/Deploy"]
    );
}

#[test]
fn every_task_heading_is_a_step_wherever_the_series_stands() {
    for before in ["", "## Constraints\n- Offline\n", "## Acceptance criteria\n- Fast\n"] {
        let plan = format!(
            "# P\n{before}### Task 1: Parse\nIt does this:\n1. Reads\n2. Splits\n### Task 2: Print\n### Task 3: Colour (optional)\n"
        );
        assert_eq!(derived(&plan), ["/Parse", "/Print", "/Colour (optional)"], "{before}");
        assert_eq!(doubts(&plan), "");
    }
}

#[test]
fn descriptions_and_criteria_in_a_phase_are_not_its_steps() {
    let plan = "# P\n## Week 1 – Model\nA ticket has:\n- a price\n## Week 2 – Sales\n**Tasks:**\n- Sell\n\n\
        **Acceptance criteria:**\n- [ ] Sold\n## Week 3 – Refunds\n### Success criteria\n- [ ] Refunded\n";
    assert_eq!(
        derived(plan),
        [
            "Week 1 – Model/Model",
            "Week 2 – Sales/Sell",
            "Week 3 – Refunds/Refunds"
        ]
    );
}

#[test]
fn work_that_is_told_twice_is_taken_once() {
    let twice = "# P\n## Changes\n### 1. Parse\n### 2. Print\n## Implementation order\n1. Parser\n2. Printer\n";
    assert_eq!(derived(twice), ["/Parse", "/Print"]);
    assert_eq!(doubts(twice), "");
    let timeline = "# P\n## Phase 1: Base\n- Build\n## Timeline\n### Phase 1\n- Two days\n";
    assert_eq!(derived(timeline), ["Phase 1: Base/Build"]);
}

#[test]
fn a_guess_and_a_longer_list_that_was_left_out_are_owned_up_to() {
    let rivals = "# P\n## Steps\n1. Parse\n2. Print\n## Checklist\n- [ ] Tell the team\n";
    assert!(doubts(rivals).contains("longer list under \"Steps\""));
    let guessed = "# P\n## Calls in use\n1. open\n## Upgrade strategy\n1. Bump it\n";
    assert_eq!(derived(guessed), ["Upgrade strategy/Bump it"]);
    assert!(doubts(guessed).contains("unsure"));
    assert!(derived("# 07 — Tickets\n## Server\nProse.\n## Browser\nProse.\n").is_empty());
}

#[test]
fn only_a_heading_that_is_all_about_checks_closes_the_list() {
    assert_eq!(
        derived("# P\n## Changes\n### Email verification\n### Tests\n## Verification\n1. Sign up\n2. Click\n"),
        ["/Email verification", "/Tests", CLOSING]
    );
    assert_eq!(
        derived("# P\n## Step 1: Build\n## Step 2: Verification\n"),
        ["/Build", "/Verification"]
    );
    assert_eq!(
        states("## Steps\n- [x] Build\n## Verification\n- [x] Try it\n"),
        [State::Done, State::Done]
    );
}

#[test]
fn todos_in_front_matter_are_the_items() {
    let plan = "---\nname: Bad: yaml\ntodos:\n  - id: a\n    content: \"Parse: all\"\n    status: completed\n  \
        - content: Print\n    status: in_progress\n  - content: Fax\n    status: cancelled\nisProject: false\n---\n\
        ## Steps\n1. Other\n";
    for plan in [plan.to_owned(), plan.replace('\n', "\r\n")] {
        assert_eq!(derived(&plan), ["/Parse: all", "/Print", "/Fax"]);
        assert_eq!(states(&plan), [State::Done, State::Doing, State::Dropped]);
    }
    assert_eq!(derived("---\ntodos: []\n---\n## Steps\n1. Other\n"), ["/Other"]);
    assert!(doubts("---\ntodos:\n  - content: a: b\n---\n## Steps\n1. Other\n").contains("cannot be read"));
}

#[test]
fn a_progress_list_is_the_record_unless_the_phases_have_boxes() {
    let progress = "# P\n## Progress\n- [x] (2026-02-03 10:00Z) Parse\n- [ ] Print\n";
    assert_eq!(
        derived(&format!(
            "{progress}## Milestone 1: Base\n- a field\n## Validation\n- [ ] Passes\n"
        )),
        ["/Parse", "/Print"]
    );
    assert_eq!(
        derived(&format!("{progress}## Phase 1: Base\n- [ ] Build\n")),
        ["Phase 1: Base/Build"]
    );
}

#[test]
fn a_fence_in_a_quoted_document_hides_no_step() {
    let nested = "# P\n## Task 1: Write\n```md\n```sh\nrun\n```\n## Task 9: Quoted\n```\n## Task 2: Ship\n";
    assert_eq!(derived(nested), ["/Write", "/Ship"]);
    assert_eq!(doubts(nested), "");
    assert!(doubts("# P\n## Task 1: Write\n```\n## Task 2: Ship\n").contains("line 3"));
}

#[test]
fn a_ticked_list_after_open_steps_is_the_planners_review() {
    let tasks = "# P\n### Task 1: Parse\n### Task 2: Print\n";
    for title in ["Self-review", "Self-review checklist", "Samokontrola"] {
        let review = format!("## {title}\n- [x] Nothing is vague\n");
        assert_eq!(derived(&format!("{tasks}{review}")), ["/Parse", "/Print"], "{title}");
        let listed = format!("# P\n## Steps\n1. Parse\n2. Print\n{review}");
        assert_eq!(derived(&listed), ["/Parse", "/Print"], "{title}");
    }
    assert_eq!(derived(&format!("{tasks}## Launch\n- [x] Book\n- [ ] Tell\n")).len(), 4);
    let before = "# P\n## Groundwork\n- [x] Get a key\n## Task 1: Parse\n## Task 2: Print\n";
    assert_eq!(states(before), [State::Done, State::Open, State::Open]);
}

#[test]
fn a_label_speaks_only_for_its_own_list() {
    for gap in ["\n", "\n---\n\n"] {
        let plan = format!("## Steps\n- [ ] Parse\n\n**Verification:**\n- It runs\n{gap}- [ ] Print\n");
        assert_eq!(derived(&plan), ["/Parse", "/Print"]);
    }
    let mixed = "## Steps\n- [ ] Parse\n\n**Verification:**\n- By hand\n- [ ] It runs\n";
    assert_eq!(derived(mixed), ["/Parse"]);
}

#[test]
fn boxes_nested_in_an_entry_of_criteria_are_no_steps() {
    let plan = "# P\n## Task 1: Parse\n- **Acceptance criteria**:\n  - [ ] Fast\n    - [ ] Very\n\
        ## Task 2: Print\n- Work:\n  - [ ] Header\n";
    assert_eq!(derived(plan), ["Task 1: Parse/Parse", "Task 2: Print/Header"]);
}

#[test]
fn of_an_overview_and_its_details_the_details_are_taken() {
    let plan = "# P\n## Phases\n### Phase 1: Base\nIn short.\n### Phase 2: Rest\nIn short.\n\
        ## Tasks\n### Phase 1: Base\n- Parse\n- Print\n### Phase 2: Rest\n- Pack\n- Ship\n";
    assert_eq!(
        derived(plan),
        [
            "Phase 1: Base/Parse",
            "Phase 1: Base/Print",
            "Phase 2: Rest/Pack",
            "Phase 2: Rest/Ship"
        ]
    );
}

#[test]
fn a_drawing_under_a_caption_is_no_step() {
    let tree = "```\nsrc\n└── a.rs\n```\n";
    assert_eq!(
        derived(&format!(
            "# P\n## Changes\n### Folder layout\n{tree}### Move the parser\n{tree}### Printer\n"
        )),
        ["/Move the parser", "/Printer"]
    );
    assert!(doubts(&format!("# P\n## 1. Folder layout\n{tree}## 2. Printer\n")).contains("unsure"));
}

#[test]
fn a_phase_that_is_divided_by_file_gives_its_subheadings() {
    let plan = "# P\n## Phase 1: Base\n### Parser (`src/a.rs`)\n### Tuning\n## Phase 2: Rest\n### Why now\n### Cost\n";
    assert_eq!(
        derived(plan),
        [
            "Phase 1: Base/Parser (`src/a.rs`)",
            "Phase 1: Base/Tuning",
            "Phase 2: Rest/Rest"
        ]
    );
}

#[test]
fn a_phases_list_of_tasks_stands_for_the_phase_and_takes_its_name() {
    let base = "### Phase 1: Base\n- A parser\n- A lexer\n";
    let rest = "### Phase 2: Rest\n- Ship\n";
    for plan in [
        format!("# P\n## Phases\n{base}{rest}## Task breakdown\n### Phase 1 Tasks\n1. Parse\n"),
        format!("# P\n## Phases\n{base}{rest}## Tasks\n### Phase 1\n- Parse\n"),
        format!("# P\n{base}### Phase 1 Checklist\n- [ ] Parse\n{rest}"),
        format!("# P\n### Phase 1: Base\n- [ ] A parser\n### Phase 1 Tasks\n- [ ] Parse\n{rest}"),
        format!("# P\n### Phase 1: Base\n- Parse\n### Phase 1 Tasks\nSee above.\n{rest}"),
    ] {
        assert_eq!(derived(&plan), ["Phase 1: Base/Parse", "Phase 2: Rest/Ship"], "{plan}");
        assert_eq!(doubts(&plan), "", "{plan}");
    }
}

#[test]
fn phases_with_one_number_and_two_names_are_both_taken_and_owned_up_to() {
    let plan = "# P\n## Server\n### Phase 1: Schema\n### Phase 2: Routes\n\
        ## Browser\n### Phase 1: Sketches\n### Phase 2: Implementation\n";
    assert_eq!(derived(plan).len(), 4);
    assert!(doubts(plan).contains("both \"Phase 1: Schema\" and \"Phase 1: Sketches\""));
}

#[test]
fn a_label_that_only_heads_criteria_is_no_step() {
    for label in ["완료 조건:", "**Success criteria**:", "Acceptance criteria:"] {
        let criteria = format!("- {label}\n  - Fast\n");
        let plan = format!("# P\n## Phase 1: Base\n- Parse\n{criteria}## Phase 2: Rest\n- Ship\n{criteria}");
        assert_eq!(derived(&plan), ["Phase 1: Base/Parse", "Phase 2: Rest/Ship"], "{label}");
    }
    assert_eq!(derived("## Steps\n- Parse\n- Exit criteria:\n  - Fast\n"), ["/Parse"]);
}

#[test]
fn a_label_that_heads_work_is_a_step() {
    assert_eq!(
        derived("## Steps\n- Parse\n- Printer:\n  - Margins\n"),
        ["/Parse", "/Printer"]
    );
    for list in [
        "- Server:\n  - Route\n- Browser:\n  - Form\n",
        "- Parse\n- Tests:\n  - Empty input\n",
        "- Parse\n- `main.rs`:\n  - Call it\n",
    ] {
        let plan = format!("# P\n## Phase 1: Base\n{list}## Phase 2: Rest\n{list}");
        assert_eq!(derived(&plan).len(), 4, "{list}");
    }
}

#[test]
fn a_ticked_list_that_ends_untouched_boxes_is_the_planners_review() {
    let work = "# P\n## Groundwork\n- [x] Get a key\n## Parser\n- [ ] Parse\n## Printer\n- [ ] Print\n";
    for title in [
        "Self-review",
        "Self-review checklist",
        "Samokontrola",
        "Review\n### Coverage",
    ] {
        let plan = format!("{work}## {title}\n- [x] Nothing is vague\n");
        assert_eq!(
            derived(&plan),
            ["Groundwork/Get a key", "Parser/Parse", "Printer/Print"],
            "{title}"
        );
    }
}

#[test]
fn work_that_was_done_out_of_order_is_no_review() {
    for plan in [
        "# P\n## Parser\n- [ ] Parse\n## Lexer\n- [x] Split\n## Printer\n- [ ] Print\n",
        "# P\n## Parser\n- [x] Split\n- [ ] Parse\n## Printer\n- [x] Print\n",
        "# P\n## Parser\n- [ ] Split\n- [ ] Parse\n## Printer ✅\n- [x] Print\n",
    ] {
        assert_eq!(derived(plan).len(), 3, "{plan}");
    }
}
