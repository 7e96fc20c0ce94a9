//! The text of `status`: a table of tasks, or one task's phases and items.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::Row;
use crate::cli::style::{self, BOLD, DIM, ERROR, GOOD, ID, PLAIN, WARNING, bar, cell, fit, paint};
use crate::ops::view::ItemView;
use crate::task::{State, Status};
use crate::text::visible::without_invisible;

const BAR: usize = 10;

pub fn table(rows: &[Row], unrecognised: &[String]) -> String {
    let mut out = String::new();
    if rows.is_empty() {
        out.push_str("No active tasks. Start one with `devdocs create NAME`.\n");
    } else {
        let screen = style::screen_width();
        let counts = |row: &Row| format!("{}/{}", row.counts.done, row.counts.total);
        let counts_width = rows
            .iter()
            .map(|row| counts(row).len())
            .max()
            .unwrap_or(0)
            .max("DONE".len());
        // A narrow screen loses the date first, then the bar.
        let (with_bar, with_date) = (screen >= 50, screen >= 70);
        let fixed = counts_width + 4 + if with_bar { BAR + 1 } else { 0 } + if with_date { 12 } else { 0 };
        let room = screen.saturating_sub(fixed);
        let name_width = rows
            .iter()
            .map(|row| row.name.width())
            .max()
            .unwrap_or(0)
            .min(room * 3 / 5)
            .max("TASK".len());
        let room = room.saturating_sub(name_width);
        let mut line = |name: String, bar: String, counts: &str, date: &str, last: String| {
            let bar = if with_bar { bar + " " } else { String::new() };
            let date = if with_date {
                paint(DIM, format_args!("{date:12}"))
            } else {
                String::new()
            };
            out.push_str(&format!("{name}  {bar}{counts}  {date}{last}\n"));
        };
        let header = |text: &str, columns| paint(DIM, cell(text, columns));
        line(
            header("TASK", name_width),
            header("PROGRESS", BAR),
            &paint(DIM, format_args!("{:>counts_width$}", "DONE")),
            "NOTES",
            paint(DIM, fit("NEXT", room)),
        );
        for row in rows {
            let name = paint(
                if row.status == Status::Active { BOLD } else { DIM },
                cell(&without_invisible(&row.name), name_width),
            );
            let counts = if row.counts.total == 0 {
                "-".to_owned()
            } else {
                counts(row)
            };
            let progress = bar(row.counts.done, row.counts.total, BAR);
            line(
                name,
                progress,
                &format!("{counts:>counts_width$}"),
                row.updated.as_deref().unwrap_or("-"),
                outlook(row, room),
            );
        }
    }
    for row in rows {
        out.extend(
            row.error
                .iter()
                .map(|why| format!("{} {why}\n", paint(ERROR, "error:"))),
        );
        out.push_str(&style::warnings(
            row.warnings.iter().map(|warning| format!("{}: {warning}", row.name)),
        ));
    }
    if !unrecognised.is_empty() {
        let names: Vec<_> = unrecognised
            .iter()
            .take(3)
            .filter_map(|path| path.rsplit('/').next())
            .collect();
        let more = if unrecognised.len() > names.len() { ", …" } else { "" };
        out.push_str(&format!(
            "{} in active/ not recognised as a task: {}{more}\n",
            unrecognised.len(),
            names.join(", ")
        ));
    }
    out
}

/// The last column: a mark for what is out of the ordinary, then the next item.
fn outlook(row: &Row, mut room: usize) -> String {
    let blocked = format!("{} blocked", row.counts.blocked);
    let (style, mark) = match row.status {
        _ if row.error.is_some() => (ERROR, "unreadable"),
        Status::Archived => (DIM, "archived"),
        Status::Finished => (GOOD, "finished"),
        Status::Paused => (WARNING, "paused"),
        Status::Active if row.counts.blocked > 0 => (ERROR, blocked.as_str()),
        Status::Active if row.counts.total == 0 => (DIM, "no checklist"),
        Status::Active if row.next.is_none() => (WARNING, "hidden items"),
        Status::Active => (PLAIN, ""),
    };
    let next = row.next.as_ref().filter(|_| row.status == Status::Active);
    let parts = [
        (style, mark),
        (ID, next.map_or("", |item| &item.id)),
        (PLAIN, next.map_or("", |item| &item.text)),
    ];
    let fitted = |(style, text): (Style, &str)| {
        let text = fit(text, room);
        room = room.saturating_sub(text.width() + 1);
        (!text.is_empty()).then(|| paint(style, text))
    };
    parts
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .filter_map(fitted)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn detail(row: &Row, items: &[ItemView], all: bool) -> String {
    let counts = row.counts;
    let mut facts = vec![if items.is_empty() {
        "no checklist".to_owned()
    } else {
        format!("{} of {} done", counts.done, counts.total)
    }];
    let others = [
        (counts.doing, "doing"),
        (counts.blocked, "blocked"),
        (counts.dropped, "dropped"),
    ];
    facts.extend(
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, word)| format!("{count} {word}")),
    );
    facts.extend((row.status != Status::Active).then(|| row.status.word().to_owned()));
    let saved = row
        .updated
        .as_ref()
        .map(|date| format!(", notes of {date}"))
        .unwrap_or_default();
    let mut out = format!(
        "{}  {} {}\n{}\n",
        paint(BOLD, &row.name),
        bar(counts.done, counts.total, BAR),
        facts.join(", "),
        paint(DIM, format_args!("{}{saved}", row.dir))
    );
    let mut depths: Vec<usize> = Vec::with_capacity(items.len());
    let mut gap = "\n";
    for phase in items.chunk_by(|a, b| a.phase == b.phase) {
        let count = |state| phase.iter().filter(|item| item.state == state).count();
        let is_shown = |item: &ItemView| all || !item.state.is_closed();
        let expanded = phase.iter().any(is_shown);
        out.push_str(if expanded { "\n" } else { gap });
        gap = if expanded { "\n" } else { "" };
        if let Some(name) = &phase[0].phase {
            let progress = paint(
                DIM,
                format_args!("({}/{})", count(State::Done), phase.len() - count(State::Dropped)),
            );
            out.push_str(&format!(
                "{} {progress}\n",
                paint(if expanded { BOLD } else { DIM }, name)
            ));
        }
        for item in phase {
            let depth = item
                .parent
                .map_or(0, |parent| depths[parent] + usize::from(is_shown(&items[parent])));
            depths.push(depth);
            if is_shown(item) {
                let mark = paint(style::of_state(item.state), format_args!("[{}]", item.state.mark()));
                out.push_str(&format!(
                    "{}{mark} {} {}\n",
                    "  ".repeat(1 + depth.min(8)),
                    paint(ID, &item.id),
                    item.text
                ));
            }
        }
    }
    if let Some(next) = &row.next {
        out.push_str(&format!("\nNext: {}\n", next.label()));
    }
    out.push_str(&style::warnings(&row.warnings));
    out
}
