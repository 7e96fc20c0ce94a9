//! Merging two versions of a `Last Updated` line. Any other date is a fact that the sides may disagree on.

use jiff::civil::Date;

use super::versions::Versions;
use crate::markdown::Document;
use crate::vocabulary::dates;

/// The front matter's key for the day on which the notes were last reviewed.
const REVIEWED_KEY: &str = "reviewed:";

/// The line with the later of the two dates, if both sides have a stamp and agree on what follows it.
pub fn merge(base: Option<&str>, ours: &str, theirs: &str) -> Option<String> {
    let base = base.and_then(StampLine::read);
    let ours = StampLine::read(ours)?;
    let theirs = StampLine::read(theirs)?;
    let label = match &base {
        Some(base) => Versions::new(base.label, ours.label, theirs.label).pick_or_ours(),
        None => ours.label,
    };
    let rests = Versions::new(base.map(|base| base.rest), Some(ours.rest), Some(theirs.rest));
    let rest = rests.pick().flatten()?;
    let latest = ours.moment.max(theirs.moment);
    Some(format!("{label}{}{rest}", latest.source))
}

/// A line cut before and after its date.
struct StampLine<'a> {
    label: &'a str,
    moment: Moment<'a>,
    rest: &'a str,
}

/// The fields are in the order in which they are compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Moment<'a> {
    date: Date,
    time: &'a str,
    /// The date and the time as they are written.
    source: &'a str,
}

impl<'a> StampLine<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let stamp = match dates::stamps(&Document::new(line.trim_start())).into_iter().next() {
            Some(stamp) => stamp,
            None if line.starts_with(REVIEWED_KEY) => dates::find(line)?,
            None => return None,
        };
        let indent = line.len() - line.trim_start().len();
        let start = indent + stamp.range.start;
        let date_end = indent + stamp.range.end;
        let time = leading_time(&line[date_end..]);
        let end = date_end + time.len();
        Some(Self {
            label: &line[..start],
            moment: Moment {
                date: stamp.date,
                time,
                source: &line[start..end],
            },
            rest: &line[end..],
        })
    }
}

/// The ` 14:30` or `T14:30:05` that starts `text`, or nothing.
fn leading_time(text: &str) -> &str {
    match text.as_bytes() {
        [b' ' | b'T', _, _, b':', ..] => {
            let after = text[1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
            &text[..text.len() - after.len()]
        }
        _ => "",
    }
}
