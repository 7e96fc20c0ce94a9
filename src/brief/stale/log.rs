//! In a log, only the newest entry says where the work stands. The others keep their decisions and dead ends.

use std::collections::HashMap;

use jiff::civil::{Date, Time};

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::task::notes::{Entry, LogEntry};
use crate::text;
use crate::vocabulary::note_words::ROUND;
use crate::vocabulary::{Cue, Cues, Topic, dates};

/// The number of the file's latest session.
pub fn last_session(file: &WeighedFile) -> Option<u32> {
    logged(file).filter_map(|(_, entry)| entry.number).max()
}

/// `last_session` may come from another file. Returns whether the file has entries that newer ones have replaced.
pub fn weigh(file: &mut WeighedFile, last_session: Option<u32>) -> bool {
    let last_date = logged(file).filter_map(|(_, entry)| entry.date).max();
    let mut is_old = vec![false; file.places.len()];
    for (section, entry) in logged(file) {
        is_old[section] = match entry.number {
            Some(_) => entry.number < last_session,
            None => entry.date < last_date,
        };
    }
    for section in earlier_on_last_day(file, last_date) {
        is_old[section..file.doc.sections()[section].nested.end].fill(true);
    }
    for section in file.sections() {
        if is_old[section] {
            weigh_old_section(file, section);
        } else if file.places[section].topic == Some(Topic::Session) {
            weigh_dated_bullets(file, section);
        }
    }
    is_old.contains(&true)
}

fn logged<'f>(file: &'f WeighedFile) -> impl Iterator<Item = (usize, LogEntry)> + 'f {
    let quoted = file.places.iter().enumerate().filter(|(_, place)| place.part.is_some());
    quoted.filter_map(|(section, place)| Some((section, place.log_entry?)))
}

fn weigh_old_section(file: &mut WeighedFile, section: usize) {
    match file.places[section].part {
        Some(Part::Next | Part::Blockers) => {
            file.drop_section_except(section, Reason::OlderLogEntry, Entry::is_labelled_lasting);
        }
        Some(Part::State | Part::Notes | Part::Plan) => file.drop_section_except(section, Reason::OlderLogEntry, lasts),
        _ => {}
    }
}

/// Whether an old entry states a decision, a rule or a dead end.
fn lasts(entry: &Entry) -> bool {
    if Part::of_label(entry).is_some_and(Part::can_go_stale) || !entry.is_note() {
        return false;
    }
    let cues = Cues::of(entry.source);
    // A diagnosis is what later entries overturn most often.
    let is_choice = cues.has(Cue::Choice) && entry.topic != Some(Topic::Findings);
    entry.is_labelled_lasting() || cues.has(Cue::Rule) || is_choice
}

/// A log that is one list of dated bullets keeps those of its last day.
fn weigh_dated_bullets(file: &mut WeighedFile, section: usize) {
    let date_of = |entry: &Entry| entry.date().filter(|_| entry.parent.is_none());
    let last_date = file.entries[section].iter().filter_map(date_of).max();
    file.drop_entries(section, |file, entry| {
        let is_old = date_of(entry).is_some_and(|date| Some(date) < last_date);
        let cues = Cues::of(file.doc.slice(&entry.extent));
        (is_old && !cues.has(Cue::Rule) && !cues.has(Cue::Choice)).then_some(Reason::OlderLogEntry)
    });
}

/// The dated headings of one kind under one heading.
#[derive(PartialEq, Eq, Hash)]
struct Series {
    parent: Option<usize>,
    topic: Option<Topic>,
}

#[derive(Clone, Copy)]
struct DatedHeading {
    section: usize,
    date: Date,
}

/// The entries of the log's last day, apart from the last one written.
fn earlier_on_last_day(file: &WeighedFile, last_date: Option<Date>) -> Vec<usize> {
    let mut all_series: HashMap<Series, Vec<DatedHeading>> = HashMap::new();
    for (section, entry) in logged(file) {
        let topic = file.places[section].topic;
        if entry.number.is_none()
            && matches!(
                topic,
                Some(Topic::Session | Topic::Progress | Topic::State | Topic::Next)
            )
            && let Some(written) = dates::find(file.title(section))
        {
            let parent = file.doc.sections()[section].parent;
            let date = written.date;
            let series = all_series.entry(Series { parent, topic }).or_default();
            series.push(DatedHeading { section, date });
        }
    }
    let mut earlier = Vec::new();
    for series in all_series.values() {
        let on_last_day = series.iter().filter(|heading| Some(heading.date) == last_date);
        let mut day: Vec<usize> = on_last_day.map(|heading| heading.section).collect();
        if day.len() < 2 {
            continue;
        }
        let dates_fall = series[0].date > series[series.len() - 1].date;
        if is_newest_first(file.title(day[0]), file.title(day[day.len() - 1])).unwrap_or(dates_fall) {
            day.reverse();
        }
        day.pop();
        earlier.extend(day);
    }
    earlier
}

/// What the first and the last heading of a day say about their order, if they say anything.
fn is_newest_first(first: &str, last: &str) -> Option<bool> {
    let first = TimeOfDay::read(first);
    let last = TimeOfDay::read(last);
    if first.round != last.round {
        Some(first.round > last.round)
    } else if first.time.is_some() && last.time.is_some() {
        Some(first.time > last.time)
    } else {
        None
    }
}

struct TimeOfDay {
    /// The 3 of "Iteration 3".
    round: Option<u32>,
    time: Option<Time>,
}

impl TimeOfDay {
    fn read(title: &str) -> Self {
        let date = dates::find(title).map_or("", |written| &title[written.range]);
        let key = text::key(&title.replacen(date, "", 1));
        let words: Vec<&str> = key.split(' ').collect();
        let round = words.windows(2).find(|pair| ROUND.is(pair[0]));
        let mut figures = title.split(|c: char| !c.is_ascii_digit() && c != ':');
        Self {
            round: round.and_then(|pair| pair[1].parse().ok()),
            time: figures.find_map(|figure| Time::strptime("%H:%M", figure).ok()),
        }
    }
}
