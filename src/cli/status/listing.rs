//! The tasks of one project or of many: a table, with the reasons and remarks under each row.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::Style;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::table::{Cells, Columns};
use crate::cli::output::Report;
use crate::cli::style::{self, BOLD, DIM, ERROR, GOOD, WARNING, fit, paint};
use crate::ops::overview::everywhere::ProjectOverview;
use crate::ops::overview::{Overview, Reason, ReasonKind, Row};
use crate::task::elsewhere;
use crate::text::visible::without_invisible;
use crate::text::{and_more, list_with_more, shell_word};

const MAX_REASONS: usize = 3;
const MAX_REMARK_LINES: usize = 2;
const REMARK_INDENT: &str = "    ";
const MAX_FINISHED_NAMED: usize = 8;
const UNRECOGNISED_NAMED: usize = 3;

#[derive(Serialize)]
pub struct OneProject {
    #[serde(flatten)]
    pub overview: Overview,
    /// In seconds since 1970.
    #[serde(skip)]
    pub now: i64,
}

#[derive(Serialize)]
pub struct AllProjects {
    pub projects: Vec<ProjectOverview>,
    #[serde(skip)]
    pub now: i64,
}

/// One project's part of the table.
struct Group<'a> {
    overview: &'a Overview,
    /// `None` where the project is the one that the user is in.
    project: Option<&'a ProjectOverview>,
    /// A session has no task.
    lines: Vec<(Cells, Option<&'a Row>)>,
}

impl Report for OneProject {
    fn text(&self) -> String {
        let overview = &self.overview;
        let mut out = render(&[Group::new(overview, None, self.now)]);
        if overview.tasks.is_empty() && overview.tasks_elsewhere.is_empty() {
            out.push_str("No active tasks. Start one with `devdocs create NAME`.\n");
        }
        for row in &overview.tasks {
            let name = &row.task.name;
            out.push_str(&style::warnings(
                row.warnings.iter().map(|text| format!("{name}: {text}")),
            ));
        }
        out.push_str(&unrecognised_lines(&overview.unrecognised));
        out.extend(overview.layouts_hint.iter().map(|hint| format!("note: {hint}\n")));
        out
    }
}

impl Report for AllProjects {
    fn text(&self) -> String {
        if self.projects.is_empty() {
            return "No known project has a task or a recent session.\n\
                    A project is known once `devdocs init` or `devdocs status` has run in it.\n"
                .to_owned();
        }
        let projects = self.projects.iter();
        let groups = projects.map(|project| Group::new(&project.overview, Some(project), self.now));
        render(&groups.collect::<Vec<_>>())
    }
}

fn render(groups: &[Group]) -> String {
    let screen = style::screen_width();
    let lines = || groups.iter().flat_map(|group| &group.lines);
    let cells: Vec<&Cells> = lines().map(|(cells, _)| cells).collect();
    let has_projects = groups.iter().any(|group| group.project.is_some());
    let columns = Columns::fitting(&cells, screen, has_projects);
    let mut out = match lines().filter(|(_, row)| row.is_some_and(Row::needs_person)).count() {
        0 => String::new(),
        1 => paint(ERROR, "1 task needs you.") + "\n\n",
        count => paint(ERROR, format_args!("{count} tasks need you.")) + "\n\n",
    };
    if !cells.is_empty() {
        out.push_str(&columns.header());
    }
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            out.push('\n');
        }
        out.extend(group.project.map(|project| heading(project, screen)));
        for (cells, row) in &group.lines {
            out.push_str(&columns.line(cells));
            out.extend(row.map(|row| remarks(row, screen)));
        }
        out.push_str(&group.finished_line(screen));
    }
    out
}

impl<'a> Group<'a> {
    fn new(overview: &'a Overview, project: Option<&'a ProjectOverview>, now: i64) -> Self {
        let branch = project.and_then(|project| project.branch.as_deref());
        let mut lines = Vec::new();
        for row in overview.most_urgent_first().into_iter().filter(|row| !row.is_settled()) {
            lines.push((Cells::of_task(row, branch, now), Some(row)));
        }
        for session in project.iter().flat_map(|project| &project.sessions) {
            lines.push((Cells::of_session(session, now), None));
        }
        Self {
            overview,
            project,
            lines,
        }
    }

    /// The command is never cut, so the names give way to it.
    fn finished_line(&self, screen: usize) -> String {
        let finished = self.overview.tasks.iter().filter(|row| row.is_settled());
        let names: Vec<String> = finished.map(|row| without_invisible(&row.task.name)).collect();
        if names.is_empty() {
            return String::new();
        }
        let count = format!("{} finished", names.len());
        let command = if self.overview.to_archive().is_empty() {
            String::new()
        } else {
            format!(
                ": devdocs{} archive --finished",
                self.project.map(way_there).unwrap_or_default()
            )
        };
        let room = screen.saturating_sub(format!("  {count}{command}").width());
        let mut lists = (1..=MAX_FINISHED_NAMED)
            .rev()
            .map(|most| format!(" ({})", list_with_more(&names, most, ", ")));
        let list = lists.find(|list| list.width() <= room).unwrap_or_default();
        format!("  {}{}{command}\n", paint(GOOD, count), paint(DIM, list))
    }
}

/// The options that take a command to the project.
fn way_there(project: &ProjectOverview) -> String {
    let mut options = match &project.below_home {
        Some(path) if cfg!(unix) => format!(" -C ~/{}", shell_word(path)),
        _ => format!(" -C {}", shell_word(&project.dir)),
    };
    options.extend(
        project
            .named_root
            .iter()
            .map(|root| format!(" --root {}", shell_word(root))),
    );
    options
}

fn heading(project: &ProjectOverview, screen: usize) -> String {
    let path = match &project.below_home {
        Some(path) => format!("~/{path}"),
        None => project.dir.clone(),
    };
    let mut out = paint(BOLD.underline(), path) + "\n";
    out.extend(
        project
            .error
            .iter()
            .map(|why| remark(ERROR, "unreadable:", why, screen)),
    );
    out
}

fn remarks(row: &Row, screen: usize) -> String {
    let mut out = String::new();
    for reason in row.waiting.iter().take(MAX_REASONS) {
        out.push_str(&remark(WARNING, &label(reason), &reason.text, screen));
    }
    if row.waiting.len() > MAX_REASONS {
        let more = paint(DIM, and_more(row.waiting.len() - MAX_REASONS));
        let _ = writeln!(out, "{REMARK_INDENT}{more}");
    }
    if let Some(why) = &row.task.error {
        let _ = writeln!(out, "{REMARK_INDENT}{} {why}", paint(ERROR, "error:"));
    }
    let mut places = elsewhere::lines(&row.task.worktrees, 1);
    places.extend(row.only_in.iter().map(|path| format!("Only in worktree {path}.")));
    for line in places.iter().flat_map(|place| wrapped(place, screen)) {
        let _ = writeln!(out, "{REMARK_INDENT}{}", paint(DIM, line));
    }
    out
}

fn label(reason: &Reason) -> String {
    let word = match reason.kind {
        ReasonKind::NeedsPerson => "Asks",
        ReasonKind::Blocked => "Blocked",
    };
    match &reason.worktree {
        Some(path) => format!("{word} in {path}:"),
        None => format!("{word}:"),
    }
}

fn remark(label_style: Style, label: &str, text: &str, screen: usize) -> String {
    let mut out = String::new();
    for line in wrapped(&format!("{label} {}", without_invisible(text)), screen) {
        let line = match line.strip_prefix(label) {
            Some(rest) => paint(label_style, label) + rest,
            None => line,
        };
        let _ = writeln!(out, "{REMARK_INDENT}{line}");
    }
    out
}

/// Broken between words where there are any, and cut at the end of the last line.
fn wrapped(text: &str, screen: usize) -> Vec<String> {
    let room = screen.saturating_sub(REMARK_INDENT.len());
    let mut lines = Vec::new();
    let mut rest = text;
    while lines.len() + 1 < MAX_REMARK_LINES && rest.width() > room {
        let fitting = fit(rest, room);
        let fitting = fitting.strip_suffix('…').unwrap_or(&fitting);
        let end = match fitting.rfind(' ') {
            Some(space) if space > fitting.len() / 2 => space,
            _ => fitting.len(),
        };
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines.push(fit(rest, room));
    lines
}

fn unrecognised_lines(paths: &[String]) -> String {
    let mut by_folder: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in paths {
        let mut names = path.rsplit('/');
        let name = names.next().unwrap_or_default();
        by_folder.entry(names.next().unwrap_or(".")).or_default().push(name);
    }
    let line = |(folder, names): (&str, Vec<&str>)| {
        let listed = list_with_more(&names, UNRECOGNISED_NAMED, ", ");
        format!("{} in {folder}/ not recognised as a task: {listed}\n", names.len())
    };
    by_folder.into_iter().map(line).collect()
}
