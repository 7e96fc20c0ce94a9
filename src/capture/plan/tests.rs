use crate::capture::plan;
use crate::markdown::Document;
use crate::vocabulary::Vocabulary;

/// Each step as "phase/text".
fn derived(plan: &str) -> Vec<String> {
    let steps = plan::derive(&Document::new(plan), &Vocabulary::default());
    steps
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
    assert_eq!(derived(plan), ["Phase 1: Base/Build", "Verification/Try it"]);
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
        ["/Change `a.rs`", "Verification/Try it"]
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
