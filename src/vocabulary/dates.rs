//! Written dates, and the `Last Updated` line in its many spellings. A date on that line is called a stamp.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;

use crate::markdown::{Document, Edit, front_matter};
use crate::text::{self, WordList};

const LABELS: WordList = WordList::new(
    "last updated|last updated on|last update|last modified|lastupdated|최종 업데이트|마지막 업데이트|최종 수정|최종 수정일|最后更新|最近更新|更新时间|更新日期|最后更新时间|最終更新|最終更新日|更新日|последнее обновление|ostatnia aktualizacja|última actualización|última atualização|dernière mise à jour|zuletzt aktualisiert|letzte aktualisierung",
);

/// Labels that count only in the head of a file. Further down, "Updated: …" is more often an entry in a log, whose date
/// must stay.
const SHORT_LABELS: WordList = WordList::new("updated|updated at|updated on|업데이트|更新|обновлено");

/// The spellings of a date, for reading and for writing it back alike.
const FORMATS: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y년 %m월 %d일",
    "%Y年%m月%d日",
    "%B %d, %Y",
    "%b %d, %Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d.%m.%Y",
    "%Y. %m. %d",
];

const EARLIEST_YEAR: i16 = 1970;
/// How much of a text is searched for a date.
const MAX_SEARCHED_BYTES: usize = 400;
/// The length of the longest start of a date, "September 30, ".
const MAX_BYTES_BEFORE_YEAR: usize = 14;
/// The head of a file ends at whichever of these two limits comes first.
const HEAD_LINES: usize = 15;
const HEAD_BYTES: usize = 8192;
/// How near the end of a file its footer starts.
const FOOTER_BYTES: usize = 300;
const MAX_STAMP_LINE_BYTES: usize = 2000;

/// A date as it stands in a text.
#[derive(Clone, Debug)]
pub struct WrittenDate {
    pub date: Date,
    pub range: Range<usize>,
    format: &'static str,
}

/// The first date in a line or a heading.
pub fn find(text: &str) -> Option<WrittenDate> {
    let text = &text[..text.floor_char_boundary(MAX_SEARCHED_BYTES)];
    let year = year_offsets(text).next()?;
    if let Some(written) = date_at(text, year) {
        return Some(written);
    }
    (year.saturating_sub(MAX_BYTES_BEFORE_YEAR)..year)
        .filter(|&at| starts_word(text.as_bytes(), at))
        .find_map(|at| date_at(text, at))
}

fn starts_word(text: &[u8], at: usize) -> bool {
    text[at].is_ascii_alphanumeric() && !text[..at].last().is_some_and(u8::is_ascii_alphanumeric)
}

/// Where four digits could be a year of this century.
fn year_offsets(text: &str) -> impl Iterator<Item = usize> {
    let is_year = |&at: &usize| matches!(text.as_bytes()[at..], [b'2', b'0', b'0'..=b'9', b'0'..=b'9', ..]);
    memchr::memchr_iter(b'2', text.as_bytes()).filter(is_year)
}

/// The date that starts at `text[at..]`.
fn date_at(text: &str, at: usize) -> Option<WrittenDate> {
    let starts_with_letter = text[at..].starts_with(char::is_alphabetic);
    for format in FORMATS {
        let starts_with_month_name = format.starts_with("%B") || format.starts_with("%b");
        if starts_with_letter == starts_with_month_name
            && let Ok((parsed, length)) = BrokenDownTime::parse_prefix(format, &text[at..])
            && let Ok(date) = parsed.to_date()
            && date.year() >= EARLIEST_YEAR
        {
            let range = at..at + length;
            return Some(WrittenDate { date, range, format });
        }
    }
    None
}

/// The file's `Last Updated` dates: the first, and one in a footer under a rule.
pub fn stamps(doc: &Document) -> Vec<WrittenDate> {
    let Some(first) = first_stamp(doc) else {
        return Vec::new();
    };
    match footer_stamp(doc, doc.next_line(first.range.end)) {
        Some(footer) => vec![first, footer],
        None => vec![first],
    }
}

fn first_stamp(doc: &Document) -> Option<WrittenDate> {
    let mut searched_to = 0;
    for year in year_offsets(doc.text()) {
        if year < searched_to {
            continue;
        }
        let line = doc.line_at(year);
        searched_to = line.end;
        let is_in_head = line.start < HEAD_BYTES && doc.lines_in(0..line.start).nth(HEAD_LINES - 1).is_none();
        if let Some(stamp) = stamp_in(doc, &line, is_in_head) {
            return Some(stamp);
        }
    }
    None
}

/// A stamp under the last rule near the end of the file, at the offset `from` or later.
fn footer_stamp(doc: &Document, from: usize) -> Option<WrittenDate> {
    let text = doc.text();
    let near_end = text.floor_char_boundary(text.len().saturating_sub(FOOTER_BYTES));
    let start = from.max(doc.line_at(near_end).start);
    let lines: Vec<_> = doc.lines_in(start..text.len()).collect();
    let rule = lines.iter().rposition(|line| doc.slice(line).trim() == "---")?;
    lines[rule..]
        .iter()
        .take_while(|line| !doc.slice(line).starts_with('#'))
        .find_map(|line| stamp_in(doc, line, false))
}

fn stamp_in(doc: &Document, line: &Range<usize>, is_in_head: bool) -> Option<WrittenDate> {
    if line.len() > MAX_STAMP_LINE_BYTES {
        return None;
    }
    // Several fields may share a line: "Task: P3 | Updated: 2026-01-02".
    let mut field_start = line.start;
    for field in doc.slice(line).split_inclusive(['|', '·']) {
        if let Some(written) = find(field)
            && introduces_stamp(&field[..written.range.start], is_in_head)
            && is_prose(doc, field_start + written.range.start)
        {
            let range = field_start + written.range.start..field_start + written.range.end;
            return Some(WrittenDate { range, ..written });
        }
        field_start += field.len();
    }
    None
}

fn introduces_stamp(before_date: &str, is_in_head: bool) -> bool {
    // A bracket belongs to a checkbox or a link.
    if before_date.contains('[') {
        return false;
    }
    let key = text::key(before_date);
    let label = key.trim_start_matches(['>', '#', ' ']);
    LABELS.is(label) || is_in_head && SHORT_LABELS.is(label)
}

/// Whether a field's label says that its value is the date of the file.
pub fn is_stamp_label(label: &str) -> bool {
    LABELS.is(&text::key(label))
}

fn is_prose(doc: &Document, offset: usize) -> bool {
    const MAX_QUICK_LOOK_BYTES: usize = 4096;
    const CODE_OPENINGS: [&str; 4] = ["```", "~~~", "<!--", "    "];
    // Most stamps precede any code, and the file then need not be parsed.
    let before = &doc.text()[..offset];
    let may_be_code =
        before.len() > MAX_QUICK_LOOK_BYTES || CODE_OPENINGS.iter().any(|opening| before.contains(opening));
    !may_be_code || offset < front_matter::end(doc) || doc.block_at(offset).is_some_and(|block| block.is_prose())
}

pub fn last_updated(doc: &Document) -> Option<Date> {
    stamps(doc).iter().map(|stamp| stamp.date).max()
}

/// Brings the `Last Updated` dates that the file already has up to `now`, each in its own spelling.
pub fn refresh(doc: &Document, now: &ZonedDateTime) -> Vec<Edit> {
    let mut edits = Vec::new();
    for stamp in stamps(doc) {
        if stamp.date == now.date() {
            continue;
        }
        let format = if is_zero_padded(doc.slice(&stamp.range)) {
            stamp.format.to_owned()
        } else {
            stamp.format.replace("%m", "%-m").replace("%d", "%-d")
        };
        edits.push(Edit::new(stamp.range.clone(), now.strftime(&format).to_string()));
        if let Some(edit) = refresh_time(doc, stamp.range.end, now) {
            edits.push(edit);
        }
    }
    edits
}

/// Whether the writer of this date would write January as `01`.
fn is_zero_padded(date: &str) -> bool {
    let is_numeric = date.bytes().all(|byte| byte.is_ascii_digit() || b"-/.".contains(&byte));
    let has_leading_zero = date
        .split(|c: char| !c.is_ascii_digit())
        .any(|number| number.starts_with('0'));
    has_leading_zero || is_numeric && date.len() == "2026-12-31".len()
}

/// The edit for a 24-hour time that follows a stamp. Left as it was, the time would be false on the new date.
fn refresh_time(doc: &Document, stamp_end: usize, now: &ZonedDateTime) -> Option<Edit> {
    let after_date = &doc.text()[stamp_end..];
    // A space in a format would match a line's end too.
    if !matches!(after_date.as_bytes(), [b' ', b'0'..=b'9', ..]) {
        return None;
    }
    let (format, end) = [" %H:%M:%S", " %H:%M"].into_iter().find_map(|format| {
        let (_, length) = BrokenDownTime::parse_prefix(format, after_date).ok()?;
        Some((format, stamp_end + length))
    })?;
    if BrokenDownTime::parse_prefix(" %p", &doc.text()[end..doc.line_at(end).end]).is_ok() {
        return None;
    }
    let time = if doc.text()[end..].starts_with(" UTC") {
        now.timestamp().strftime(format).to_string()
    } else {
        now.strftime(format).to_string()
    };
    Some(Edit::new(stamp_end..end, time))
}
