//! Written dates, and the `Last Updated` line in its many spellings.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::markdown::{Document, Edit, front_matter};
use crate::text;

const LABELS: &str = "last updated|last updated on|last update|last modified|lastupdated|최종 업데이트|마지막 업데이트|최종 수정|최종 수정일|最后更新|最近更新|更新时间|更新日期|最后更新时间|最終更新|最終更新日|更新日|последнее обновление|ostatnia aktualizacja|última actualización|última atualização|dernière mise à jour|zuletzt aktualisiert|letzte aktualisierung";

const SHORT_LABELS: &str = "updated|updated at|updated on|업데이트|更新|обновлено";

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

/// A date as it stands in a text.
#[derive(Clone, Debug)]
pub struct Written {
    pub date: Date,
    pub range: Range<usize>,
    format: &'static str,
}

/// The date that starts at `text[at..]`.
fn date_at(text: &str, at: usize) -> Option<Written> {
    let is_named = text[at..].starts_with(char::is_alphabetic);
    FORMATS
        .iter()
        .filter(|format| is_named == matches!(&format[..2], "%B" | "%b"))
        .find_map(|format| {
            let (parsed, length) = jiff::fmt::strtime::BrokenDownTime::parse_prefix(format, &text[at..]).ok()?;
            let date = parsed.to_date().ok().filter(|date| date.year() >= 1970)?;
            Some(Written {
                date,
                range: at..at + length,
                format,
            })
        })
}

/// Where four digits could be a year of this century.
fn years(text: &str) -> impl Iterator<Item = usize> {
    let is_year = |&at: &usize| matches!(text.as_bytes()[at..], [b'2', b'0', b'0'..=b'9', b'0'..=b'9', ..]);
    memchr::memchr_iter(b'2', text.as_bytes()).filter(is_year)
}

/// The first date in a line or a heading.
pub fn find(text: &str) -> Option<Written> {
    let text = &text[..text.floor_char_boundary(400)];
    let year = years(text).next()?;
    let starts_word = |&(at, c): &(usize, char)| {
        c.is_ascii_alphanumeric() && !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
    };
    let earlier = text[..year]
        .char_indices()
        .filter(|(at, _)| year - at <= 14)
        .filter(starts_word)
        .map(|(at, _)| at);
    std::iter::once(year).chain(earlier).find_map(|at| date_at(text, at))
}

/// The file's `Last Updated` dates: the first, and one in a footer under a rule.
pub fn stamps(doc: &Document) -> Vec<Written> {
    let text = doc.text();
    // Further down, "Updated: …" is more often an entry in a log, whose date must stay.
    const HEAD_LINES: usize = 15;
    let is_in_head =
        |line: &Range<usize>| line.start < 8192 && doc.lines_in(0..line.start).nth(HEAD_LINES - 1).is_none();
    let mut searched = 0;
    let first = years(text).find_map(|year| {
        let line = (year >= searched).then(|| doc.line_at(year))?;
        searched = line.end;
        stamp_in(doc, line.clone(), is_in_head(&line))
    });
    let tail = doc
        .line_at(text.floor_char_boundary(text.len().saturating_sub(300)))
        .start;
    let footer = first.as_ref().and_then(|first| {
        let lines: Vec<_> = doc
            .lines_in(doc.next_line(first.range.end).max(tail)..text.len())
            .collect();
        let rule = lines.iter().rposition(|line| doc.slice(line).trim() == "---")?;
        lines[rule..]
            .iter()
            .take_while(|line| !doc.slice(line).starts_with('#'))
            .find_map(|line| stamp_in(doc, line.clone(), false))
    });
    first.into_iter().chain(footer).collect()
}

fn stamp_in(doc: &Document, line: Range<usize>, is_in_head: bool) -> Option<Written> {
    let text = doc.slice(&line);
    if text.len() > 2000 {
        return None;
    }
    // Several fields may share a line: "Task: P3 | Updated: 2026-01-02".
    let mut end = line.start;
    text.split_inclusive(['|', '·']).find_map(|field| {
        end += field.len();
        let (written, at) = (find(field)?, end - field.len());
        let before = &field[..written.range.start];
        let label = text::key(before);
        let is_in = |labels: &str| text::is_listed(labels, label.trim_start_matches(['>', '#', ' ']));
        let range = at + written.range.start..at + written.range.end;
        let is_label = !before.contains('[') && (is_in(LABELS) || is_in_head && is_in(SHORT_LABELS));
        (is_label && is_prose(doc, range.start)).then_some(Written { range, ..written })
    })
}

/// Whether a field's label says that its value is the date of the file.
pub fn is_stamp_label(label: &str) -> bool {
    text::is_listed(LABELS, &text::key(label))
}

fn is_prose(doc: &Document, offset: usize) -> bool {
    // Most stamps precede any code, and the file then need not be parsed.
    let before = &doc.text()[..offset];
    let may_be_code = before.len() > 4096
        || ["```", "~~~", "<!--", "    "]
            .iter()
            .any(|opening| before.contains(opening));
    !may_be_code || offset < front_matter::end(doc) || doc.block_at(offset).is_some_and(|block| block.is_prose())
}

pub fn last_updated(doc: &Document) -> Option<Date> {
    stamps(doc).iter().map(|stamp| stamp.date).max()
}

/// Brings the `Last Updated` dates that the file already has up to `now`, each in its own spelling.
pub fn refresh(doc: &Document, now: &ZonedDateTime) -> Vec<Edit> {
    let mut edits = Vec::new();
    for stamp in stamps(doc).into_iter().filter(|stamp| stamp.date != now.date()) {
        let old = doc.slice(&stamp.range);
        let numeric = old.bytes().all(|byte| byte.is_ascii_digit() || b"-/.".contains(&byte));
        let padded = old
            .split(|c: char| !c.is_ascii_digit())
            .any(|number| number.starts_with('0'))
            || numeric && old.len() == 10;
        let format = if padded {
            stamp.format.to_owned()
        } else {
            stamp.format.replace("%m", "%-m").replace("%d", "%-d")
        };
        edits.push(Edit::new(stamp.range.clone(), now.strftime(&format).to_string()));
        // A time of day left as it was would be false on the new date.
        let shape: String = doc.text()[stamp.range.end..]
            .chars()
            .take(10)
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
            .collect();
        let twelve_hour = shape.to_lowercase().contains("am") || shape.to_lowercase().contains("pm");
        if let Some((length, format)) = [(9, " %H:%M:%S"), (6, " %H:%M")]
            .into_iter()
            .find(|(length, _)| shape.starts_with(&" 00:00:00"[..*length]))
            && !twelve_hour
        {
            let end = stamp.range.end + length;
            let time = if doc.text()[end..].starts_with(" UTC") {
                now.timestamp().strftime(format).to_string()
            } else {
                now.strftime(format).to_string()
            };
            edits.push(Edit::new(stamp.range.end..end, time));
        }
    }
    edits
}
