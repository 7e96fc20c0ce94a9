//! Reads an investigation log, and adds to it in the form that it has: a list, a heading for each hypothesis, or a table.

use super::sections::{self, Bullets};
use super::tables;
use crate::markdown::{Block, Document, Edit, Kind, inline};
use crate::task::ids;
use crate::text;

#[derive(Clone, Copy)]
enum Form {
    Bullet,
    Heading,
    Row { header: usize },
}

pub struct Logged {
    block: usize,
    form: Form,
    pub number: Option<usize>,
    pub text: String,
    /// None while it is untested.
    pub findings: Vec<String>,
    /// In a table, the plain text of the cell that findings are added to.
    pub result_cell: Option<String>,
}

/// The number in a leading `H2`, `h2` or `Hypothesis 2`, and the rest of the text.
pub fn without_id(text: &str) -> (Option<usize>, &str) {
    let numbered = || {
        let digits = text.find(|c: char| c.is_ascii_digit()).filter(|&at| at <= 12)?;
        let series = text[..digits].trim_end_matches([' ', '#']).to_lowercase();
        let leading = ids::leading(&text[digits..]);
        let (number, rest) = text[digits..].split_once(' ').unwrap_or((&text[digits..], ""));
        let (number, rest) = leading.map_or((number, rest), |leading| (leading.id, leading.rest));
        // "H2 database locks" is about a database, and "H2: locks" is not.
        let is_label = series == "hypothesis" || series == "h" && (leading.is_some() || rest.is_empty());
        Some((number.parse().ok().filter(|_| is_label)?, rest))
    };
    numbered().map_or((None, text), |(number, rest)| (Some(number), rest))
}

/// Which of a table's columns hold the number, the hypothesis and its result.
struct Columns {
    number: Option<usize>,
    text: usize,
    result: usize,
    names: Vec<String>,
}

impl Columns {
    fn new(header: &str) -> Self {
        let names: Vec<String> = tables::cells(header).iter().map(|cell| inline::plain(cell)).collect();
        let named = |words: &[&str]| names.iter().position(|name| words.contains(&text::key(name).as_str()));
        let number = named(&["#", "id", "no"]).filter(|&column| column == 0 && names.len() > 1);
        let result = named(&["result", "outcome", "verdict"]).unwrap_or(names.len().saturating_sub(1));
        Self {
            number,
            text: usize::from(number.is_some()),
            result,
            names,
        }
    }

    /// A row's number, its hypothesis, and its other cells with their labels if it has a result.
    fn read(&self, row: &str) -> (Option<usize>, String, Vec<String>) {
        let cells: Vec<String> = tables::cells(row).iter().map(|cell| inline::plain(cell)).collect();
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let (own, text) = without_id(cell(self.text));
        let number = self
            .number
            .and_then(|column| cell(column).trim_start_matches('H').parse().ok());
        let others = self
            .names
            .iter()
            .zip(&cells)
            .skip(self.text + 1)
            .filter(|(_, cell)| !is_blank(cell));
        let findings = others.map(|(name, cell)| format!("{name}: {cell}"));
        (
            number.or(own),
            text.to_owned(),
            findings.filter(|_| !is_blank(cell(self.result))).collect(),
        )
    }

    /// Adds findings to a row's result.
    fn fill(&self, cells: &mut Vec<String>, findings: &[String]) {
        cells.resize(cells.len().max(self.result + 1), String::new());
        let earlier = Some(std::mem::take(&mut cells[self.result])).filter(|cell| !is_blank(cell));
        let new = findings
            .iter()
            .map(|finding| finding.trim_start_matches("Result: ").replace('|', "\\|"));
        cells[self.result] = earlier.into_iter().chain(new).collect::<Vec<_>>().join("; ");
    }
}

fn is_blank(cell: &str) -> bool {
    ["", "-", "—", "?", "tbd", "untested", "pending"].contains(&cell.to_lowercase().as_str())
}

/// A note's table as hypotheses, each with its findings. With no header, the first cell is the hypothesis.
pub fn of_rows(header: Option<&str>, rows: &[String]) -> Vec<(String, Vec<String>)> {
    let read = |row: &String| {
        let usual = if tables::cells(row).len() > 2 {
            "| Hypothesis | Tested | Result |"
        } else {
            "| Hypothesis | Result |"
        };
        let (columns, cells) = (Columns::new(header.unwrap_or(usual)), tables::cells(row));
        let label = |column: usize| columns.names.get(column).map_or("Note", String::as_str);
        let others = cells
            .iter()
            .enumerate()
            .skip(columns.text + 1)
            .filter(|(_, cell)| !is_blank(cell));
        let findings = others
            .map(|(column, cell)| format!("{}: {cell}", label(column)))
            .collect();
        (cells.get(columns.text).cloned().unwrap_or_default(), findings)
    };
    rows.iter().map(read).collect()
}

pub fn read(doc: &Document, section: usize) -> Vec<Logged> {
    let mut log: Vec<Logged> = Vec::new();
    // The sections below this one belong to a hypothesis that is a heading.
    let (mut held_until, mut columns) = (0, Columns::new(""));
    for (block, index) in doc.subtree(section).iter().zip(doc.sections()[section].body.start..) {
        let plain = doc.plain(block);
        let (number, text) =
            without_id(plain.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic()));
        let logged = |form| Logged {
            block: index,
            form,
            number,
            text: text.to_owned(),
            findings: Vec::new(),
            result_cell: None,
        };
        match block.kind {
            _ if block.section < held_until || block.parent.is_some() => {
                let is_finding = block.is_prose() && block.kind != Kind::Heading;
                log.last_mut()
                    .into_iter()
                    .filter(|_| is_finding)
                    .for_each(|last| last.findings.push(plain.clone()));
            }
            Kind::Heading if number.is_some() => {
                held_until = doc.sections()[block.section].nested.end;
                log.push(logged(Form::Heading));
            }
            Kind::Bullet { .. } => log.push(logged(Form::Bullet)),
            Kind::Row { header } if header == index => columns = Columns::new(doc.slice(&block.text)),
            Kind::Row { header } => {
                let (number, text, findings) = columns.read(doc.slice(&block.text));
                let result_cell = tables::cells(doc.slice(&block.text))
                    .get(columns.result)
                    .map(|cell| inline::plain(cell));
                log.push(Logged {
                    block: index,
                    form: Form::Row { header },
                    number,
                    text,
                    findings,
                    result_cell,
                });
            }
            _ => {}
        }
    }
    log
}

impl Logged {
    pub fn name(&self) -> String {
        self.number.map_or_else(
            || format!("{:?}", text::shorten(&self.text, 60)),
            |number| format!("H{number}"),
        )
    }

    pub fn outcome(&self) -> String {
        text::shorten(&self.findings.join("; "), 240)
    }

    pub fn add_findings(&self, doc: &Document, findings: &[String]) -> Edit {
        let block = &doc.blocks()[self.block];
        match self.form {
            Form::Bullet => {
                let indent = Bullets::indent_under(&doc.text()[doc.line_at(block.start).start..block.text.start]);
                let lines: Vec<_> = findings.iter().map(|finding| format!("{indent}- {finding}")).collect();
                doc.insert_after(block.end, &lines.join("\n"), false)
            }
            Form::Heading => sections::append_bullets(doc, block.section, findings),
            Form::Row { header } => {
                let mut cells = tables::cells(doc.slice(&block.text));
                Columns::new(doc.slice(&doc.blocks()[header].text)).fill(&mut cells, findings);
                Edit::new(block.text.clone(), tables::line(&cells))
            }
        }
    }
}

/// Adds a hypothesis in the form of the last one.
pub fn add(doc: &Document, section: usize, log: &[Logged], number: usize, text: &str, findings: &[String]) -> Edit {
    let listed: String = findings.iter().map(|finding| format!("\n- {finding}")).collect();
    let last: Option<(Form, &Block)> = log.last().map(|last| (last.form, &doc.blocks()[last.block]));
    match last {
        Some((Form::Heading, block)) => {
            let marks = "#".repeat(doc.sections()[block.section].level);
            let entry = format!("{marks} H{number}: {text}\n{listed}");
            doc.insert_after(sections::subtree_end(doc, block.section), entry.trim_end(), true)
        }
        Some((Form::Row { header }, block)) => {
            let columns = Columns::new(doc.slice(&doc.blocks()[header].text));
            let (mut cells, text) = (vec![String::new(); columns.names.len()], text.replace('|', "\\|"));
            let series = if tables::cells(doc.slice(&block.text))[0].contains('H') {
                "H"
            } else {
                ""
            };
            match columns.number {
                Some(column) => (cells[column], cells[columns.text]) = (format!("{series}{number}"), text),
                None => cells[columns.text] = format!("H{number}: {text}"),
            }
            columns.fill(&mut cells, findings);
            doc.insert_after(block.end, &tables::line(&cells), false)
        }
        _ => sections::append_bullets(doc, section, &[format!("H{number}: {text}{listed}")]),
    }
}
