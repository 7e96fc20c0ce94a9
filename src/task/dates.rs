//! Written dates, and the `Last Updated` line in its many spellings.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::markdown::{Document, Edit, front_matter, inline};

const LABELS: &str = "last updated|last updated on|last update|last modified|updated|updated at|updated on|lastupdated|최종 업데이트|마지막 업데이트|최종 수정|최종 수정일|업데이트|最后更新|最近更新|更新时间|更新日期|最后更新时间|最終更新|最終更新日|更新日|последнее обновление|обновлено|ostatnia aktualizacja|última actualización|última atualização|dernière mise à jour|zuletzt aktualisiert|letzte aktualisierung";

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
    FORMATS.iter().find_map(|format| {
        let (parsed, length) = jiff::fmt::strtime::BrokenDownTime::parse_prefix(format, &text[at..]).ok()?;
        let date = parsed.to_date().ok().filter(|date| date.year() >= 1970)?;
        Some(Written { date, range: at..at + length, format })
    })
}

/// The first date in a line or a heading.
pub fn find(text: &str) -> Option<Written> {
    let text = &text[..text.floor_char_boundary(400)];
    let year =
        text.as_bytes().windows(4).position(|four| four.starts_with(b"20") && four.iter().all(u8::is_ascii_digit))?;
    let starts_word = |&(at, c): &(usize, char)| {
        c.is_ascii_alphanumeric() && !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
    };
    let earlier = text[..year].char_indices().filter(|(at, _)| year - at <= 14).filter(starts_word).map(|(at, _)| at);
    std::iter::once(year).chain(earlier).find_map(|at| date_at(text, at))
}

/// The file's `Last Updated` dates: the first, and one in a footer.
pub fn stamps(doc: &Document) -> Vec<Written> {
    let text = doc.text();
    let first = stamp_in(doc, 0..text.len());
    let footer = doc.line_at(text.floor_char_boundary(text.len().saturating_sub(300))).start;
    let after_first = first.as_ref().map(|first| doc.next_line(first.range.end).max(footer)..text.len());
    first.into_iter().chain(after_first.and_then(|range| stamp_in(doc, range))).collect()
}

fn stamp_in(doc: &Document, range: Range<usize>) -> Option<Written> {
    doc.lines_in(range).find_map(|line| {
        let text = doc.slice(&line);
        if text.len() > 2000 || !text.contains("20") {
            return None;
        }
        // Several fields may share a line: "Task: P3 | Updated: 2026-01-02".
        let mut start = line.start;
        text.split_inclusive(['|', '·']).find_map(|field| {
            start += field.len();
            let written = find(field)?;
            let label = inline::key(&field[..written.range.start]);
            let label = label.trim_start_matches(['>', '#', ' ']);
            let at = start - field.len();
            (LABELS.split('|').any(|known| known == label) && is_prose(doc, at + written.range.start))
                .then(|| Written { range: at + written.range.start..at + written.range.end, ..written })
        })
    })
}

fn is_prose(doc: &Document, offset: usize) -> bool {
    // Most stamps precede any code, and the file then need not be parsed.
    let before = &doc.text()[..offset];
    let may_be_code =
        before.len() > 4096 || ["```", "~~~", "<!--", "    "].iter().any(|opening| before.contains(opening));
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
        let padded = old.split(|c: char| !c.is_ascii_digit()).any(|number| number.starts_with('0'))
            || numeric && old.len() == 10;
        let format =
            if padded { stamp.format.to_owned() } else { stamp.format.replace("%m", "%-m").replace("%d", "%-d") };
        edits.push(Edit::new(stamp.range.clone(), now.strftime(&format).to_string()));
        // A time of day left as it was would be false on the new date.
        let shape: String =
            doc.text()[stamp.range.end..].chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        let twelve_hour = shape.to_lowercase().contains("am") || shape.to_lowercase().contains("pm");
        if let Some((length, format)) =
            [(9, " %H:%M:%S"), (6, " %H:%M")].into_iter().find(|(length, _)| shape.starts_with(&" 00:00:00"[..*length]))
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
