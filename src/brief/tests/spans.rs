//! What a front end may set off in a brief.

use super::*;
use crate::task::State;

#[test]
fn spans_mark_the_briefs_own_structure_and_no_quoted_text() {
    let context = "## Error Signature\n\n```sh\n# a comment\n## Left out\n```\n";
    let task = Task::of(["", context, "- [~] 1.1 Pull changes\n"]);
    let facts = Facts {
        warnings: vec!["a pin was refused".to_owned()],
        ..Facts::default()
    };
    let brief = Notes::read(&task, &Vocabulary::default(), 2000).brief(&facts, &Shell);
    has(&brief.text, &["\n# a comment\n"]);

    let spans: Vec<_> = brief
        .spans
        .iter()
        .map(|span| (span.kind, &brief.text[span.range.clone()]))
        .collect();
    let expected = [
        (SpanKind::Heading, brief.text.lines().next().unwrap()),
        (SpanKind::Warning, "Warning: a pin was refused"),
        (SpanKind::Heading, "## Next"),
        (SpanKind::Checkbox(State::Doing), "[~]"),
        (SpanKind::ItemId, "1.1"),
        (SpanKind::Heading, "## Error signature"),
        (SpanKind::Heading, "## Checklist"),
        (SpanKind::Checkbox(State::Doing), "[~]"),
        (SpanKind::ItemId, "1.1"),
    ];
    assert_eq!(spans, expected);
}
