use super::{DecisionTree, FileNotes, remove_note_lines};
use crate::markdown::{Document, splice};
use crate::vocabulary::{Topic, Vocabulary};

fn notes_of(doc: &Document) -> FileNotes<'_> {
    FileNotes::new(doc, &Vocabulary::default())
}

#[test]
fn an_entry_has_its_label_its_parent_and_the_topic_of_either() {
    let doc = Document::new("Status: half done\nNext steps:\n- Sign\n  - Decision: Ed25519\n\nPlain words.\n");
    let notes = notes_of(&doc);
    let entries = notes.entries(0).iter();
    let read: Vec<_> = entries
        .map(|entry| (entry.source, entry.label, entry.parent, entry.topic))
        .collect();
    assert_eq!(
        read,
        [
            ("Status: half done", "Status", None, Some(Topic::State)),
            ("Next steps:", "Next steps", None, Some(Topic::Next)),
            ("Sign", "", Some(1), Some(Topic::Next)),
            ("Decision: Ed25519", "Decision", Some(2), Some(Topic::Decisions)),
            ("Plain words.", "", None, None),
        ]
    );
    assert_eq!(
        doc.slice(&notes.entries(0)[1].extent),
        "Next steps:\n- Sign\n  - Decision: Ed25519"
    );
}

#[test]
fn later_fields_headers_and_nested_bullets_are_not_outermost() {
    let doc = Document::new("A: one\nB: two\n\n- Three\n  - Four\n\n| H |\n|---|\n| Five |\n");
    let notes = notes_of(&doc);
    let outermost = notes.entries(0).iter().filter(|entry| entry.is_outermost());
    assert_eq!(
        outermost.map(super::Entry::words).collect::<Vec<_>>(),
        ["A: one", "Three", "Five"]
    );
}

#[test]
fn a_date_counts_where_it_leads_an_entry_or_heads_its_section() {
    let doc = Document::new("## 2026-01-05\n### Decisions\n- 2026-01-06: signed\n- Due on 2026-02-01\n");
    let notes = notes_of(&doc);
    let dates: Vec<_> = notes.entries(2).iter().map(super::Entry::date).collect();
    assert_eq!(dates, ["2026-01-06".parse().ok(), None]);
    assert_eq!(notes.subject(2).log_entry.unwrap().date, "2026-01-05".parse().ok());
}

#[test]
fn a_hint_gives_a_topic_to_read_and_none_to_write() {
    let doc = Document::new("## Decisions on the cache layout\n## Decisions\n### Key files stay in git\n");
    let notes = notes_of(&doc);
    let topics = |section| (notes.subject(section).topic, notes.saved_topic(section));
    assert_eq!(topics(1), (Some(Topic::Decisions), None));
    assert_eq!(topics(3), (Some(Topic::Decisions), Some(Topic::Decisions)));
}

#[test]
fn all_under_an_earlier_heading_is_history() {
    let doc = Document::new("## Decisions\n## Earlier Notes (2026-01-05)\n### Decisions\n");
    let notes = notes_of(&doc);
    assert_eq!([1, 2, 3].map(|section| notes.is_history(section)), [false, true, true]);
}

#[test]
fn a_title_does_not_own_the_list_that_new_decisions_are_added_to() {
    let extent_of_title = |text: &str| {
        let doc = Document::new(text);
        doc.slice(&DecisionTree::of(&notes_of(&doc)).extent_with_details(1))
            .to_owned()
    };
    assert_eq!(
        extent_of_title("## Decisions\nUse Redis:\n- Fast\n\nUse UTC.\n"),
        "Use Redis:\n- Fast"
    );
    assert_eq!(extent_of_title("## Decisions\nUse Redis:\n- Use UTC\n"), "Use Redis:");
}

#[test]
fn removing_an_entry_leaves_the_same_lines_whatever_ends_them() {
    for (before, after) in [("- A\n- B\n\nC\n", "- A\n\nC\n"), ("A\n\nB\n\nC\n", "A\n\nC\n")] {
        for ending in ["\n", "\r\n"] {
            let doc = Document::new(before.replace('\n', ending));
            let removal = remove_note_lines(&doc, &notes_of(&doc).entries(0)[1].extent);
            assert_eq!(splice(doc.text(), &mut [removal]), after.replace('\n', ending));
        }
    }
}
