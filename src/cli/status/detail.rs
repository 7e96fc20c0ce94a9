//! One task's phases and items.

use super::{BAR_COLUMNS, TaskReport};
use crate::cli::style::{self, BOLD, DIM, ID, WARNING, bar, paint};
use crate::ops::status::TaskStatus;
use crate::ops::view::ItemView;
use crate::task::{Standing, State, Status, elsewhere};
use crate::text;
use crate::wording::attention;
use crate::wording::shell::Shell;

/// Items that are nested deeper are indented no further.
const MAX_DEPTH: usize = 8;
const MAX_WORKTREES: usize = 10;

pub fn text(report: &TaskReport, items: &[ItemView], shows_all_items: bool) -> String {
    let next = report.task.next.as_ref();
    let lists_leftovers = shows_all_items || next.is_some_and(|next| next.standing.is_leftover());
    let is_shown = |item: &ItemView| match item.standing {
        Standing::Closed | Standing::NotWork(_) => shows_all_items,
        Standing::Leftover(_) => lists_leftovers,
        _ => true,
    };
    let mut out = heading(&report.task, !items.is_empty());
    // Each item's depth among those that are shown.
    let mut depths: Vec<usize> = Vec::with_capacity(items.len());
    // Phases that show no item stand together, with no blank line between them.
    let mut follows_collapsed_phase = false;
    for phase in items.chunk_by(|a, b| a.phase == b.phase) {
        let is_expanded = phase.iter().any(is_shown);
        if !is_expanded && !phase.iter().any(is_work) {
            depths.extend(phase.iter().map(|_| 0));
            continue;
        }
        if is_expanded || !follows_collapsed_phase {
            out.push('\n');
        }
        follows_collapsed_phase = !is_expanded;
        if let Some(name) = &phase[0].phase {
            out.push_str(&phase_line(name, phase, is_expanded));
        }
        for item in phase {
            let depth = item
                .parent
                .map_or(0, |parent| depths[parent] + usize::from(is_shown(&items[parent])));
            depths.push(depth);
            if is_shown(item) {
                out.push_str(&item_line(item, depth));
            }
        }
    }
    if !report.task.empty_phases.is_empty() {
        out.push('\n');
    }
    for name in &report.task.empty_phases {
        out.push_str(&format!("{} {}\n", paint(BOLD, name), paint(DIM, "(no items yet)")));
    }
    if !lists_leftovers && report.task.leftovers > 0 {
        let count = text::plural(report.task.leftovers, "item");
        out.push_str(&format!(
            "\n{count} passed over and still open; --all lists every item.\n"
        ));
    }
    let lists = |waiting| attention::lists(waiting, &report.task.name, &Shell);
    for list in report.task.attention.iter().flat_map(lists) {
        out.push_str(&format!("\n{}\n", paint(WARNING, format_args!("{}:", list.title))));
        out.extend(list.lines.iter().map(|line| format!("  {line}\n")));
    }
    if let Some(next) = next {
        out.push_str(&format!("\nNext: {}\n", next.label()));
    }
    if let Some(path) = &report.only_in {
        let line = format!("Only in worktree {path}: go there to continue or update it.");
        out.push_str(&format!("{}\n", paint(WARNING, line)));
    }
    for line in elsewhere::lines(&report.task.worktrees, MAX_WORKTREES) {
        out.push_str(&format!("{}\n", paint(WARNING, line)));
    }
    out + &style::warnings(&report.warnings)
}

fn heading(task: &TaskStatus, has_items: bool) -> String {
    let counts = task.counts;
    let mut facts = vec![if has_items {
        text::progress(counts.done, counts.total)
    } else {
        "no checklist".to_owned()
    }];
    for (count, word) in [
        (counts.doing, "doing"),
        (counts.blocked, "blocked"),
        (counts.dropped, "dropped"),
    ] {
        if count > 0 {
            facts.push(format!("{count} {word}"));
        }
    }
    if task.status != Status::Active {
        facts.push(task.status.word().to_owned());
    }
    let saved = task
        .updated
        .as_ref()
        .map(|date| format!(", notes of {date}"))
        .unwrap_or_default();
    format!(
        "{}  {} {}\n{}\n",
        paint(BOLD, &task.name),
        bar(counts.done, counts.total, BAR_COLUMNS),
        facts.join(", "),
        paint(DIM, format_args!("{}{saved}", task.dir))
    )
}

fn is_work(item: &ItemView) -> bool {
    !matches!(item.standing, Standing::NotWork(_))
}

fn phase_line(name: &str, items: &[ItemView], is_expanded: bool) -> String {
    let count = |state| items.iter().filter(|item| is_work(item) && item.state == state).count();
    let work = items.iter().filter(|item| is_work(item)).count();
    let progress = if work == 0 {
        "(not counted)".to_owned()
    } else {
        format!("({}/{})", count(State::Done), work - count(State::Dropped))
    };
    format!(
        "{} {}\n",
        paint(if is_expanded { BOLD } else { DIM }, name),
        paint(DIM, progress)
    )
}

fn item_line(item: &ItemView, depth: usize) -> String {
    let indent = "  ".repeat(1 + depth.min(MAX_DEPTH));
    let mark = paint(style::of_state(item.state), format_args!("[{}]", item.state.mark()));
    let remark = match (&item.reason, item.standing) {
        (Some(reason), Standing::Live | Standing::SetAside) => paint(DIM, format_args!(" (blocked: {reason})")),
        (Some(reason), Standing::Leftover(_)) => paint(DIM, format_args!(" (passed over: {reason})")),
        (Some(reason), Standing::NotWork(_)) => paint(DIM, format_args!(" (not counted: {reason})")),
        _ => String::new(),
    };
    format!("{indent}{mark} {} {}{remark}\n", paint(ID, &item.id), item.text)
}
