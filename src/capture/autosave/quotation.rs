//! The saved notes as a request shows them, word for word, and the record of which were shown whole.

use strum::VariantArray;

use super::entries::{self, HeldEntry};
use super::held::Baseline;
use super::saved_text::SavedText;
use super::{LISTED_TOPICS, is_rewritten, label, tag};
use crate::markdown::inline::{self, TokenKind};
use crate::markdown::literal;
use crate::task::{Item, Task};
use crate::text::{self, secrets, utf16_len, visible};
use crate::vocabulary::{Topic, Vocabulary};

/// The share of the room that Current State may take to be shown whole, and so may Next Steps.
const MAX_TEXT_PERCENT: usize = 45;
/// How much is shown of a text that is longer.
const CUT_TEXT_CHARS: usize = 500;
/// A longer entry would take the room of several others.
const MAX_WHOLE_ENTRY_CHARS: usize = 1_500;
const STAYS: &str = "this text stays, so do not carry it over";

/// The least that is shown of each list. The room that is left goes to showing entries whole.
struct Detail {
    entry_chars: usize,
    entries_per_heading: usize,
}

/// Tried in order. Entries are cut before any is left out, since the start of one is enough to keep it from being repeated.
#[rustfmt::skip]
const DETAILS: [Detail; 6] = [
    Detail { entry_chars: 70, entries_per_heading: 60 },
    Detail { entry_chars: 70, entries_per_heading: 40 },
    Detail { entry_chars: 70, entries_per_heading: 25 },
    Detail { entry_chars: 70, entries_per_heading: 12 },
    Detail { entry_chars: 70, entries_per_heading: 5 },
    Detail { entry_chars: 40, entries_per_heading: 1 },
];

pub struct Quotation {
    pub text: String,
    pub baseline: Baseline,
}

/// `room` is in UTF-16 units.
pub fn of(task: &Task, vocabulary: &Vocabulary, room: usize) -> Quotation {
    let mut quotation = Quotation {
        text: String::new(),
        baseline: Baseline::of_items(task),
    };
    for &topic in Topic::VARIANTS.iter().filter(|&&topic| is_rewritten(topic)) {
        let saved = SavedText::find(task, vocabulary, topic);
        quotation.add_text(topic, saved, room * MAX_TEXT_PERCENT / 100);
    }
    let topics = [Topic::Pinned].into_iter().chain(LISTED_TOPICS);
    let mut lists: Vec<List> = topics.map(|topic| List::of_entries(task, vocabulary, topic)).collect();
    lists.push(List::of_items(task));
    lists.retain(|list| list.total > 0);
    quotation.add_lists(lists, room.saturating_sub(utf16_len(&quotation.text)));
    quotation
}

impl Quotation {
    fn add_text(&mut self, topic: Topic, saved: Option<SavedText>, max_len: usize) {
        let heading = topic.heading();
        let Some(saved) = saved else {
            self.text += &format!("{heading}: (empty)\n");
            return;
        };
        let if_whole = |source: &str| {
            let quoted = Quoted::new(source);
            let lines = labelled_text(heading, &quoted.text);
            (quoted.is_exact && utf16_len(&lines) <= max_len).then_some(lines)
        };
        let whole = saved.whole();
        if let Some(lines) = if_whole(&whole) {
            self.text += &lines;
            self.baseline.record_shown(topic, &whole);
        } else if let Some(lead) = saved.lead()
            && let Some(lines) = if_whole(&lead)
        {
            self.text += &lines;
            self.baseline.record_shown(topic, &lead);
        } else {
            let start = text::shorten(&Quoted::new(&whole).text, CUT_TEXT_CHARS);
            self.text += &labelled_text(&format!("{heading} ({STAYS})"), &start);
        }
    }

    fn add_lists(&mut self, mut lists: Vec<List>, room: usize) {
        let length = |lists: &[List]| lists.iter().map(|list| utf16_len(&list.spell())).sum::<usize>();
        let fits = DETAILS.iter().any(|detail| {
            for list in &mut lists {
                list.cut_to(detail);
            }
            length(&lists) <= room
        });
        if !fits {
            return;
        }
        let mut spare = room - length(&lists);
        // The lists take turns, so that a long one leaves room for the others.
        for position in 0..DETAILS[0].entries_per_heading {
            for line in lists.iter_mut().filter_map(|list| list.lines.get_mut(position)) {
                line.make_whole_within(&mut spare);
            }
        }
        for list in lists {
            self.text += &list.spell();
            let whole_lines = list.lines.into_iter().filter(|line| line.cut_to.is_none());
            self.baseline
                .labelled
                .extend(whole_lines.filter_map(|line| line.retirable));
        }
    }
}

/// Later lines are indented, so that none can pass for a line of the instructions.
fn labelled_text(label: &str, text: &str) -> String {
    let gap = if text.contains('\n') { "\n" } else { " " };
    literal::indent_rest(&format!("{label}:{gap}{text}"), "  ") + "\n"
}

struct List {
    heading: &'static str,
    total: usize,
    /// The most wanted first.
    lines: Vec<Line>,
    /// Whether that is the reverse of the file's order.
    is_reversed: bool,
}

struct Line {
    text: String,
    /// The label and the entry, if a note may retire it once it is shown whole.
    retirable: Option<(String, HeldEntry)>,
    cut_to: Option<usize>,
}

impl List {
    /// The latest entries are shown, since the conversation is the likeliest to repeat or overturn those.
    fn of_entries(task: &Task, vocabulary: &Vocabulary, topic: Topic) -> Self {
        let entries = entries::under(task, vocabulary, topic);
        let total = entries.len();
        let mut lines = Vec::new();
        let latest_first = entries.into_iter().enumerate().rev();
        for (index, entry) in latest_first.take(DETAILS[0].entries_per_heading) {
            let path: String = entry.subheadings.iter().map(|title| format!("({title}) ")).collect();
            let quoted = Quoted::new(&format!("{path}{}", entry.held.source));
            let can_be_retired = quoted.is_exact && topic != Topic::Pinned;
            lines.push(Line {
                text: quoted.text,
                retirable: can_be_retired.then(|| (label(topic, index + 1), entry.held)),
                cut_to: None,
            });
        }
        Self {
            heading: topic.heading(),
            total,
            lines,
            is_reversed: true,
        }
    }

    fn of_items(task: &Task) -> Self {
        let items = task.checklist.items.iter();
        let mut open_items: Vec<&Item> = items.filter(|item| item.is_unfinished()).collect();
        open_items.sort_by_cached_key(|item| !task.standing_of(item).is_live());
        let as_line = |item: &&Item| Line {
            text: Quoted::new(&format!("[ ] {} {}", item.id, item.text)).text,
            retirable: None,
            cut_to: None,
        };
        let shown = open_items.iter().take(DETAILS[0].entries_per_heading);
        Self {
            heading: "Open items",
            total: open_items.len(),
            lines: shown.map(as_line).collect(),
            is_reversed: false,
        }
    }

    fn cut_to(&mut self, detail: &Detail) {
        self.lines.truncate(detail.entries_per_heading);
        for line in &mut self.lines {
            let is_longer = line.text.chars().nth(detail.entry_chars).is_some();
            line.cut_to = is_longer.then_some(detail.entry_chars);
        }
    }

    fn spell(&self) -> String {
        let mut lines: Vec<String> = self.lines.iter().map(Line::spell).collect();
        if self.is_reversed {
            lines.reverse();
        }
        match self.total - lines.len() {
            0 => format!("{}:\n{}", self.heading, lines.concat()),
            left_out => format!("{} ({left_out} more are not shown):\n{}", self.heading, lines.concat()),
        }
    }
}

impl Line {
    fn make_whole_within(&mut self, spare: &mut usize) {
        if self.text.chars().nth(MAX_WHOLE_ENTRY_CHARS).is_some() {
            return;
        }
        let available = *spare + utf16_len(&self.spell());
        let cut_to = self.cut_to.take();
        match available.checked_sub(utf16_len(&self.spell())) {
            Some(left) => *spare = left,
            None => self.cut_to = cut_to,
        }
    }

    /// Only a whole entry has its label, so a note cannot retire what the summariser has not read.
    fn spell(&self) -> String {
        let text = match (self.cut_to, &self.retirable) {
            (Some(chars), _) => text::shorten(&self.text, chars),
            (None, Some((label, _))) => format!("{label}: {}", self.text),
            (None, None) => self.text.clone(),
        };
        format!("- {}\n", literal::indent_rest(&text, "  "))
    }
}

/// Text from the notes without its secrets and its comments, in which nothing can pass for a tag of the summary.
pub struct Quoted {
    pub text: String,
    /// Nothing that can be read had to be changed for that.
    is_exact: bool,
}

impl Quoted {
    pub fn new(source: &str) -> Self {
        let readable = visible::without_invisible(&text::with_lf(source));
        let masked = secrets::mask(&readable);
        let shown = inline::tokens(&masked).filter(|token| token.kind != TokenKind::Comment);
        let text = tag::disarm(&shown.map(|token| token.source).collect::<String>());
        Self {
            is_exact: text == readable,
            text,
        }
    }
}
