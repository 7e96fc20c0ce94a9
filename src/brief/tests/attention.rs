use crate::brief::{Attention, WaitingNote};
use crate::markdown::Document;
use crate::task::{Task, TaskFile, handoffs, requests};
use crate::vocabulary::Vocabulary;

use super::LIST;

fn attention(texts: [&str; 3], handoff: &str) -> Attention {
    let file = TaskFile {
        path: handoffs::FILE_NAME.to_owned(),
        doc: Document::new(handoff),
    };
    let logs = [handoffs::HandoffLog::read(file, None)];
    let latest = requests::latest_with_requests(&logs, &Vocabulary::default());
    let handoff = latest.as_ref().map(|(file, block)| (*file, block));
    Attention::of(&Task::of(texts), handoff, &Vocabulary::default())
}

fn texts(notes: &[WaitingNote]) -> Vec<&str> {
    notes.iter().map(|note| note.text.as_str()).collect()
}

#[test]
fn blockers_are_read_in_any_form_without_what_is_settled() {
    let context = "**Blocked by:** the vendor's outage\n\n## Blockers\n\n<!-- Guidance. -->\n\n- No staging key\n  - asked twice\n\
        - ~~Slow CI~~\n- [x] Licence\n- Quota: resolved\n- Legal: waits for the contract\n\n### Disk full\n\n\
        ## Resolved blockers\n\n- Old port\n\n## Blocking issues\n\n| Issue | Owner |\n|---|---|\n| Flaky test | QA |\n";
    assert_eq!(
        texts(&attention(["", context, LIST], "").blockers),
        [
            "the vendor's outage",
            "No staging key",
            "Legal: waits for the contract",
            "Disk full",
            "Flaky test; QA"
        ]
    );
    assert!(attention(["", "## Blockers\n\nNone.\n", LIST], "").blockers.is_empty());
}

#[test]
fn a_person_is_needed_for_questions_and_for_what_the_latest_handoff_asks() {
    let plan = "## Open Questions\n\n- Which store?\n";
    let context =
        "## Blockers\n\n- The staging key\n\n## Open Questions\n\n- Keep v1?\n\n## Needs a human\n\n- Sign off\n";
    let handoff = "## Handoff: demo (2026-03-02)\n\n### Needs a person\n\n- The staging key\n- ~~A review~~\n\n\
        ### Next\n\nPull\n\n## Handoff: demo (2026-03-01)\n\n### Needs a person\n\nAn old wish\n";
    let found = attention([plan, context, LIST], handoff);
    assert_eq!(texts(&found.needs_person), ["The staging key", "Keep v1?", "Sign off"]);
    assert_eq!(found.needs_person[0].handoff.as_deref(), Some("2026-03-02"));
    assert!(found.blockers.is_empty());
    let loose = attention(
        [
            "",
            "## Unknowns\n\n- Most users have one account\n- Is v1 in use?\n",
            LIST,
        ],
        "",
    );
    assert_eq!(texts(&loose.needs_person), ["Is v1 in use?"]);
}

#[test]
fn a_blocked_item_has_its_reason_and_nothing_blocks_a_finished_task() {
    let found = attention(["", "", "- [!] 1.1 Deploy\n  - Blocked because: no key\n"], "");
    assert_eq!(found.blocked_items[0].reason.as_deref(), Some("no key"));
    let finished = attention(["", "## Blockers\n\n- No key\n", "- [x] 1.1 Deploy\n"], "");
    assert!(finished.blockers.is_empty());
}

#[test]
fn what_only_stands_near_blockers_is_none() {
    for context in [
        "## Known issues\n\n- The log is noisy\n",
        "## Notes\n\n**Known issues:** the log is noisy\n",
        "## Blockers\n\n### No Current Blockers\n\n### Potential trouble\n\n- The quota may run out\n",
        "## Potential blockers\n\n- The quota may run out\n",
        "## Blockers\n\n**Possible later:**\n\n- The quota may run out\n",
        "## Blockers and dependencies\n\n- The payments library\n",
        "## Left for later (not blocked)\n\n- Dark mode\n",
        "## Status: waiting on review\n\n- The parser is done\n",
        "## Blockers\n\nNone - the key came.\n\nNone currently. Ready to ship.\n\nNone (all is there)\n",
        "## Blockers\n\n_Record blockers as you meet them_\n\n- [what stops you]\n",
    ] {
        let found = attention(["", context, LIST], "");
        assert!(found.blockers.is_empty(), "{context}: {:?}", found.blockers);
    }
    let context = "# Future billing\n\n**Blocker:** no sandbox\n\n## Critical blockers\n\n- None of the keys work\n\
        - Add the DNS record\n\n## Waiting on legal\n\n- The contract\n";
    assert_eq!(
        texts(&attention(["", context, LIST], "").blockers),
        [
            "no sandbox",
            "None of the keys work",
            "Add the DNS record",
            "The contract"
        ]
    );
}

#[test]
fn a_question_with_an_answer_to_go_on_with_needs_nobody() {
    let context = "## Open Questions\n\n- Which port? Probably 8080.\n- We assume one tenant\n- Keep v1? Ask the client.\n\
        - Which font?\n  - Answer: the system's\n- Which region? (EU or US)\n\n\
        **Assumptions:**\n\n- Traffic is low\n\n### Where do exports go?\n\n- In a bucket?\n- By mail?\n\n### Which queue?\n\n**Decision:** the one we have\n\n\
        ### Deferred\n\n- Offer an API?\n";
    assert_eq!(
        texts(&attention(["", context, LIST], "").needs_person),
        [
            "Keep v1? Ask the client.",
            "Which region? (EU or US)",
            "Where do exports go?"
        ]
    );
}
