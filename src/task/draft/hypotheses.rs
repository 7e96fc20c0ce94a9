//! The investigation log: numbered hypotheses, each with its findings nested under it.

use anyhow::Result;

use super::notes::note_key;
use super::sections::{self, Bullets};
use super::{Draft, require_text};
use crate::error::{fail, likeness};
use crate::markdown::{Document, inline, literal};
use crate::task::{Role, Topic, ids};

struct Logged {
    block: usize,
    id: Option<String>,
    text: String,
    findings: Vec<String>,
}

impl Logged {
    fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("{:?}", inline::shorten(&self.text, 60)))
    }

    fn outcome(&self) -> String {
        inline::shorten(&self.findings.join("; "), 240)
    }
}

fn without_id(text: &str) -> (Option<&str>, &str) {
    ids::leading(text)
        .filter(|leading| leading.series() == "H")
        .map_or((None, text), |leading| (Some(leading.id), leading.rest))
}

fn log(doc: &Document, section: usize) -> Vec<Logged> {
    let mut log: Vec<Logged> = Vec::new();
    for (index, block) in doc.subtree(section).iter().enumerate().filter(|(_, block)| block.is_bullet()) {
        let plain = doc.plain(block);
        match log.last_mut().filter(|_| block.parent.is_some()) {
            Some(hypothesis) => hypothesis.findings.push(plain),
            None => {
                let (id, text) = without_id(&plain);
                log.push(Logged {
                    block: doc.sections()[section].body.start + index,
                    id: id.map(str::to_owned),
                    text: text.to_owned(),
                    findings: Vec::new(),
                });
            }
        }
    }
    log
}

impl Draft<'_> {
    /// An entry of a note's Hypotheses: the hypothesis, then its findings as a nested list.
    pub(super) fn hypothesis_entry(&mut self, entry: &str) -> Result<()> {
        let mut parts = vec![String::new()];
        for line in entry.lines().map(str::trim) {
            let marker = inline::list_marker(line);
            if marker > 0 && !parts[0].is_empty() {
                parts.push(String::new());
            }
            let last = parts.len() - 1;
            parts[last].push_str(&format!("{} ", &line[marker..]));
        }
        self.hypothesis(Some(&parts[0]), &parts[1..])
    }

    pub(super) fn hypothesis(&mut self, text: Option<&str>, findings: &[String]) -> Result<()> {
        text.iter().try_for_each(|text| require_text(text, "the hypothesis"))?;
        let role = if self.task.has_investigation() { Role::Plan } else { Role::Context };
        let section = self.section(role, Topic::Hypotheses.heading())?;
        let findings: Vec<String> =
            findings.iter().map(|finding| literal::entry(&literal::line(finding), "")).collect();
        let log = log(self.doc(role), section);
        let is_known =
            |logged: &Logged, finding: &str| logged.findings.iter().any(|known| note_key(known) == note_key(finding));
        let logged = match text.map(literal::line) {
            Some(text) => {
                let (id, words) = without_id(&text);
                let by_text = log.iter().find(|logged| note_key(&logged.text) == note_key(words));
                let by_id = log.iter().find(|logged| {
                    id.is_some()
                        && logged.id.as_deref() == id
                        && (words.is_empty() || likeness(words, &logged.text) >= 0.9)
                });
                match by_text.or(by_id) {
                    Some(logged) => logged,
                    None if words.is_empty() => {
                        return Err(fail(
                            format!("{text} is not in the log"),
                            "give the hypothesis in words to log it",
                        ));
                    }
                    None => return self.log_new(role, section, &log, words, &findings),
                }
            }
            None => match log.iter().filter(|logged| logged.findings.is_empty()).collect::<Vec<_>>()[..] {
                [untested] => untested,
                [] if log.iter().any(|logged| findings.iter().all(|finding| is_known(logged, finding))) => {
                    return Ok(());
                }
                ref untested => {
                    let names: String = untested
                        .iter()
                        .take(10)
                        .map(|logged| format!("\n  {} {}", logged.name(), inline::shorten(&logged.text, 72)))
                        .collect();
                    let message = if untested.is_empty() {
                        "no hypothesis waits for a result".to_owned()
                    } else {
                        format!("several hypotheses wait for a result:{names}")
                    };
                    return Err(fail(message, "say which it is for: --hypothesis H1 --result TEXT"));
                }
            },
        };
        let doc = self.doc(role);
        let block = &doc.blocks()[logged.block];
        let indent = Bullets::indent_under(&doc.text()[doc.line_at(block.start).start..block.text.start]);
        let new: Vec<String> = findings
            .iter()
            .filter(|finding| !is_known(logged, finding))
            .map(|finding| format!("{indent}- {finding}"))
            .collect();
        let edits: Vec<_> =
            (!new.is_empty()).then(|| doc.insert_after(block.end, &new.join("\n"), false)).into_iter().collect();
        if !logged.findings.is_empty() {
            self.receipt.warnings.push(format!("{} was tested before. {}", logged.name(), logged.outcome()));
        }
        if !edits.is_empty() {
            self.receipt.changes.push(format!("recorded the result of {}", logged.name()));
            self.receipt.save(Topic::Hypotheses.heading());
        }
        self.edit(role, edits)
    }

    fn log_new(&mut self, role: Role, section: usize, log: &[Logged], text: &str, findings: &[String]) -> Result<()> {
        let highest = log.iter().filter_map(|logged| logged.id.as_deref()?[1..].parse::<usize>().ok()).max();
        let id = format!("H{}", highest.unwrap_or(0).max(log.len()) + 1);
        let entry = findings.iter().fold(format!("{id}: {text}"), |entry, finding| format!("{entry}\n- {finding}"));
        let words = |text: &str| {
            inline::key(text)
                .split(' ')
                .filter(|word| word.len() > 3)
                .map(str::to_owned)
                .collect::<std::collections::HashSet<_>>()
        };
        let shares_most_words = |other: &str| {
            3 * words(text).intersection(&words(other)).count() > 2 * words(text).len().max(words(other).len())
        };
        let is_alike = |logged: &&Logged| {
            !logged.findings.is_empty() && (likeness(text, &logged.text) >= 0.92 || shares_most_words(&logged.text))
        };
        if let Some(alike) = log.iter().find(is_alike) {
            self.receipt.warnings.push(format!(
                "{id} resembles {}, which was tested before. {}",
                alike.name(),
                alike.outcome()
            ));
        }
        self.receipt.changes.push(format!("logged {id} {}", inline::shorten(text, 72)));
        self.receipt.save(Topic::Hypotheses.heading());
        self.edit(role, vec![sections::append_bullets(self.doc(role), section, &[entry])])
    }
}
