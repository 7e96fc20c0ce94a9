//! Reads a log of hypotheses, and adds to it in the form that it has: a list, a heading for each, or a table.

use super::tables::{cells, row_line};
use crate::edit::lists;
use crate::markdown::{Document, Edit, Kind, inline};
use crate::task::ids;
use crate::task::section_ends::subtree_end;
use crate::text;
use crate::vocabulary::note_words::{BLANK_CELLS, NUMBER_COLUMNS, RESULT_COLUMNS};

/// The longest text that can precede a hypothesis's number.
const MAX_LABEL_BYTES: usize = "Hypothesis #".len();
const MAX_NAME_CHARS: usize = 60;
const MAX_OUTCOME_CHARS: usize = 240;

/// A hypothesis to be logged, as Markdown.
pub struct Hypothesis {
    pub text: String,
    pub findings: Vec<String>,
}

impl Hypothesis {
    /// Reads a row of a note's table. With no header, the first cell is the hypothesis.
    pub fn of_row(header: Option<&str>, row: &str) -> Self {
        let cells = cells(row);
        let usual_header = match cells[..] {
            [_, _, _, ..] => "| Hypothesis | Tested | Result |",
            _ => "| Hypothesis | Result |",
        };
        let columns = LogColumns::new(header.unwrap_or(usual_header));
        let mut findings = Vec::new();
        for (column, cell) in cells.iter().enumerate().skip(columns.text + 1) {
            if !is_blank(cell) {
                let label = columns.names.get(column).map_or("Note", String::as_str);
                findings.push(format!("{label}: {cell}"));
            }
        }
        Self {
            text: cells.get(columns.text).cloned().unwrap_or_default(),
            findings,
        }
    }
}

/// A hypothesis in a file, as plain text.
pub struct LoggedHypothesis {
    pub block: usize,
    form: LogForm,
    pub number: Option<usize>,
    pub text: String,
    /// Empty while it is untested.
    pub findings: Vec<String>,
    /// In a table, the cell that findings are added to.
    pub result_cell: Option<String>,
}

/// The kind of block that a hypothesis is.
#[derive(Clone, Copy)]
enum LogForm {
    Bullet,
    Heading,
    Row { header: usize },
}

impl LoggedHypothesis {
    pub fn is_tested(&self) -> bool {
        !self.findings.is_empty()
    }

    /// `H2`, or its start in quotation marks if it has no number.
    pub fn name(&self) -> String {
        match self.number {
            Some(number) => format!("H{number}"),
            None => format!("{:?}", text::shorten(&self.text, MAX_NAME_CHARS)),
        }
    }

    /// Whether a block is the hypothesis, or one of its findings.
    pub fn holds(&self, doc: &Document, block: usize) -> bool {
        let own = &doc.blocks()[self.block];
        let end = match self.form {
            LogForm::Heading => subtree_end(doc, own.section),
            LogForm::Bullet | LogForm::Row { .. } => own.end,
        };
        (own.start..end).contains(&doc.blocks()[block].start)
    }

    pub fn outcome(&self) -> String {
        text::shorten(&self.findings.join("; "), MAX_OUTCOME_CHARS)
    }

    pub fn add_findings(&self, doc: &Document, findings: &[String]) -> Edit {
        let block = &doc.blocks()[self.block];
        match self.form {
            LogForm::Bullet => {
                let bullets: Vec<String> = findings.iter().map(|finding| format!("- {finding}")).collect();
                lists::nest_under(doc, block, &bullets)
            }
            LogForm::Heading => lists::append_entries(doc, block.section, findings),
            LogForm::Row { header } => {
                let mut row = cells(doc.slice(&block.text));
                LogColumns::of_table(doc, header).add_to_result(&mut row, findings);
                Edit::new(block.text.clone(), row_line(&row))
            }
        }
    }
}

/// A text divided into the number of its leading `H2`, `h2` or `Hypothesis 2`, and its other words.
pub struct NumberedText<'a> {
    pub number: Option<usize>,
    pub words: &'a str,
}

impl<'a> NumberedText<'a> {
    pub fn read(text: &'a str) -> Self {
        Self::read_label(text).unwrap_or(Self {
            number: None,
            words: text,
        })
    }

    fn read_label(text: &'a str) -> Option<Self> {
        let first_digit = text.find(|c: char| c.is_ascii_digit())?;
        if first_digit > MAX_LABEL_BYTES {
            return None;
        }
        let (label, from_number) = text.split_at(first_digit);
        let punctuated = ids::leading(from_number);
        let (number, words) = match punctuated {
            Some(prefix) => (prefix.id, prefix.rest),
            None => from_number.split_once(' ').unwrap_or((from_number, "")),
        };
        let is_label = match label.trim_end_matches([' ', '#']).to_lowercase().as_str() {
            "hypothesis" => true,
            // "H2 database locks" is about a database, and "H2: locks" is not.
            "h" => punctuated.is_some() || words.is_empty(),
            _ => false,
        };
        if !is_label {
            return None;
        }
        Some(Self {
            number: Some(number.parse().ok()?),
            words,
        })
    }
}

/// The hypotheses in a section, in order.
pub fn read(doc: &Document, section: usize) -> Vec<LoggedHypothesis> {
    let mut log: Vec<LoggedHypothesis> = Vec::new();
    // The sections before this index belong to a hypothesis that is a heading.
    let mut heading_reaches_to = 0;
    // The columns of the latest table.
    let mut columns = LogColumns::new("");
    let first_index = doc.sections()[section].body.start;
    for (index, block) in (first_index..).zip(doc.subtree(section)) {
        let plain = doc.plain(block);
        let is_under_hypothesis = block.section < heading_reaches_to || block.parent.is_some();
        if is_under_hypothesis {
            if block.is_prose()
                && block.kind != Kind::Heading
                && let Some(latest) = log.last_mut()
            {
                latest.findings.push(plain);
            }
            continue;
        }
        let without_emoji = plain.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
        let numbered = NumberedText::read(without_emoji);
        let untested = |form| LoggedHypothesis {
            block: index,
            form,
            number: numbered.number,
            text: numbered.words.to_owned(),
            findings: Vec::new(),
            result_cell: None,
        };
        match block.kind {
            Kind::Heading if numbered.number.is_some() => {
                heading_reaches_to = doc.sections()[block.section].nested.end;
                log.push(untested(LogForm::Heading));
            }
            Kind::Bullet { .. } => log.push(untested(LogForm::Bullet)),
            Kind::Row { header } if header == index => columns = LogColumns::of_table(doc, header),
            Kind::Row { header } => log.push(columns.read_row(doc, index, header)),
            _ => {}
        }
    }
    log
}

/// Adds a hypothesis to the section, in the form of the last one in `log`.
pub fn add(doc: &Document, section: usize, log: &[LoggedHypothesis], number: usize, new: &Hypothesis) -> Edit {
    let headline = format!("H{number}: {}", new.text);
    let findings: String = new.findings.iter().map(|finding| format!("\n- {finding}")).collect();
    if let Some(last) = log.last() {
        let block = &doc.blocks()[last.block];
        match last.form {
            LogForm::Heading => {
                let marks = "#".repeat(doc.sections()[block.section].level);
                let entry = format!("{marks} {headline}\n{findings}");
                return doc.insert_after(subtree_end(doc, block.section), entry.trim_end(), true);
            }
            LogForm::Row { header } => {
                let row = LogColumns::of_table(doc, header).new_row(doc.slice(&block.text), number, new);
                return doc.insert_after(block.end, &row, false);
            }
            LogForm::Bullet => {}
        }
    }
    lists::append_entries(doc, section, &[format!("{headline}{findings}")])
}

/// Which of a table's columns hold the number, the hypothesis and its result.
struct LogColumns {
    number: Option<usize>,
    text: usize,
    result: usize,
    names: Vec<String>,
}

impl LogColumns {
    fn new(header: &str) -> Self {
        let names = plain_cells(header);
        let starts_with_number = names.len() > 1 && NUMBER_COLUMNS.is(&text::key(&names[0]));
        let named_result = names.iter().position(|name| RESULT_COLUMNS.is(&text::key(name)));
        Self {
            number: if starts_with_number { Some(0) } else { None },
            text: if starts_with_number { 1 } else { 0 },
            result: named_result.unwrap_or(names.len().saturating_sub(1)),
            names,
        }
    }

    fn of_table(doc: &Document, header: usize) -> Self {
        Self::new(doc.slice(&doc.blocks()[header].text))
    }

    /// Once a row has a result, its cells after the hypothesis are its findings, each with its column's name.
    fn read_row(&self, doc: &Document, block: usize, header: usize) -> LoggedHypothesis {
        let cells = plain_cells(doc.slice(&doc.blocks()[block].text));
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let numbered = NumberedText::read(cell(self.text));
        let in_number_column = self
            .number
            .and_then(|column| cell(column).trim_start_matches('H').parse().ok());
        let mut findings = Vec::new();
        if !is_blank(cell(self.result)) {
            for (name, value) in self.names.iter().zip(&cells).skip(self.text + 1) {
                if !is_blank(value) {
                    findings.push(format!("{name}: {value}"));
                }
            }
        }
        LoggedHypothesis {
            block,
            form: LogForm::Row { header },
            number: in_number_column.or(numbered.number),
            text: numbered.words.to_owned(),
            findings,
            result_cell: cells.get(self.result).cloned(),
        }
    }

    /// The row for a new hypothesis, numbered as `3` or `H3` like `previous_row`.
    fn new_row(&self, previous_row: &str, number: usize, new: &Hypothesis) -> String {
        let mut row = vec![String::new(); self.names.len()];
        let text = escape_pipes(&new.text);
        if let Some(number_column) = self.number {
            let letter = if cells(previous_row)[0].contains('H') { "H" } else { "" };
            row[number_column] = format!("{letter}{number}");
            row[self.text] = text;
        } else {
            row[self.text] = format!("H{number}: {text}");
        }
        self.add_to_result(&mut row, &new.findings);
        row_line(&row)
    }

    fn add_to_result(&self, row: &mut Vec<String>, findings: &[String]) {
        if row.len() <= self.result {
            row.resize(self.result + 1, String::new());
        }
        let mut parts = Vec::new();
        if !is_blank(&row[self.result]) {
            parts.push(row[self.result].clone());
        }
        for finding in findings {
            parts.push(escape_pipes(finding.trim_start_matches("Result: ")));
        }
        row[self.result] = parts.join("; ");
    }
}

fn plain_cells(row: &str) -> Vec<String> {
    cells(row).iter().map(|cell| inline::plain(cell)).collect()
}

fn is_blank(cell: &str) -> bool {
    BLANK_CELLS.contains(&cell.to_lowercase().as_str())
}

fn escape_pipes(text: &str) -> String {
    text.replace('|', "\\|")
}
