use super::compose::{ModelAdr, NewAdr};
use super::*;
use crate::markdown::Document;

fn reference(digits: &str, title: &str) -> AdrReference {
    AdrReference {
        digits: digits.to_owned(),
        title: title.to_owned(),
        file_name: format!("{digits}-x.md"),
    }
}

fn written(model: &str, source: Option<&str>) -> String {
    let model = Document::new(model);
    let source = source.map(Document::new);
    NewAdr {
        reference: &reference("0008", "Use queues"),
        date: jiff::civil::date(2026, 3, 10),
        model: Some(ModelAdr {
            doc: &model,
            number: Some(7),
        }),
        source: source.as_ref(),
        supersedes: None,
    }
    .write()
    .text()
    .to_owned()
}

/// A record's head, the head of the next one, and the first once it is superseded.
const LAYOUTS: [[&str; 3]; 7] = [
    [
        "# 7. Poll\n\nDate: 2025-01-02\n\n## Status\n\nAccepted\n\nAmends [2. A](2.md)\n",
        "# 8. Use queues\n\nDate: 2026-03-10\n\n## Status\n\nAccepted\n",
        "# 7. Poll\n\nDate: 2025-01-02\n\n## Status\n\nSuperseded by [8. Use queues](0008-x.md)\n\nAmends [2. A](2.md)\n",
    ],
    [
        "---\nstatus: \"accepted\" # or rejected\ndate: 2025-01-02\n---\n# Poll\n",
        "---\nstatus: accepted\ndate: 2026-03-10\n---\n\n# Use queues\n",
        "---\nstatus: \"superseded by ADR-0008\" # or rejected\ndate: 2025-01-02\n---\n# Poll\n",
    ],
    [
        "# Poll\n\n* Status: accepted\n* Date: 2025-01-02\n",
        "# Use queues\n\n* Status: accepted\n* Date: 2026-03-10\n",
        "# Poll\n\n* Status: superseded by [ADR-0008](0008-x.md)\n* Date: 2025-01-02\n",
    ],
    [
        "# ADR-007: Poll\r\n\r\n**Status:** ACCEPTED  \r\n",
        "# ADR-008: Use queues\r\n\r\n**Status:** ACCEPTED\r\n",
        "# ADR-007: Poll\r\n\r\n**Status:** SUPERSEDED by [ADR-0008](0008-x.md)  \r\n",
    ],
    [
        "# ADR 7 - Poll\n\n| | |\n|---|---|\n| Status | Accepted |\n",
        "# ADR 8 - Use queues\n\n| | |\n|---|---|\n| Status | Accepted |\n",
        "# ADR 7 - Poll\n\n| | |\n|---|---|\n| Status | Superseded by [ADR-0008](0008-x.md) |\n",
    ],
    [
        "# Poll\n\n**Status**: Accepted after a trial\n",
        "# Use queues\n\n**Status**: Accepted\n",
        "# Poll\n\n**Status**: Superseded by [ADR-0008](0008-x.md) (was Accepted after a trial)\n",
    ],
    [
        "# Poll\n\nEvery minute.\n",
        "# Use queues\n\n## Status\n\nAccepted\n",
        "# Poll\n\nStatus: Superseded by [ADR-0008](0008-x.md)\n\nEvery minute.\n",
    ],
];

#[test]
fn each_layout_is_followed_and_superseded_in_its_own_spelling() {
    for [old, next, superseded] in LAYOUTS {
        let new = written(old, None);
        assert_eq!(new.split("## Context").next().unwrap().trim_end(), next.trim_end());
        let before = Document::new(old);
        let after = supersede(&before, &reference("0008", "Use queues")).unwrap();
        assert_eq!(after.text(), superseded);
        assert!(is_superseded(&after) && !is_superseded(&before), "{old}");
        assert_eq!(title(&before, Some(7)).words, "Poll");
    }
}

#[test]
fn a_title_may_start_with_a_number_of_its_own() {
    for words in ["2 queues are enough", "7.1 sound", "S3: one bucket"] {
        assert_eq!(title(&Document::new(format!("# {words}\n")), Some(7)).words, words);
    }
}

#[test]
fn a_text_keeps_its_own_status_and_sections() {
    let model = LAYOUTS[0][0];
    assert_eq!(
        written(model, Some("# Editor\n\n## Status\n\nProposed\n\n## Why\n\nLoad.\n")),
        "# 8. Use queues\n\nDate: 2026-03-10\n\n## Status\n\nProposed\n\n## Why\n\nLoad.\n"
    );
    assert!(
        written(model, Some("One queue a tenant.\n")).contains("## Decision\n\nOne queue a tenant.\n\n## Consequences")
    );
    assert!(written("# Poll\n\n## Decision Outcome\n", Some("Queues.")).ends_with("## Decision Outcome\n\nQueues.\n"));
}

#[test]
fn the_next_file_is_named_like_the_last() {
    let next = |last| numbering::next(last, "Use queues", "use-queues", jiff::civil::date(2026, 3, 10)).file_name;
    assert_eq!(next(None), "0001-use-queues.md");
    assert_eq!(next(Some("ADR-009-poll.md")), "ADR-010-use-queues.md");
    assert_eq!(next(Some("7.md")), "8.md");
    assert_eq!(next(Some("03_poll_often.md")), "04_use_queues.md");
    assert_eq!(next(Some("03_poll-often.md")), "04_use-queues.md");
    assert_eq!(next(Some("2025-01-02-poll.md")), "2026-03-10-use-queues.md");
    assert_eq!(next(Some("20250102-poll.md")), "20260310-use-queues.md");
}
