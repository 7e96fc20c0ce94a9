//! Finds a project's past Codex sessions, and reads each from its first row to its last.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::transcript::{self, APPROVAL_PROMPT, CLIENT_TEXT};
use crate::agent::event::RanCommand;
use crate::agent::log_file::{self, Lines, holds, row_with, texts};
use crate::agent::past::{LatestText, Listener, Moment, PastEvent, PastSession, PastTranscripts};
use crate::project::state::plans::PlanApproval;

pub const TRANSCRIPTS: PastTranscripts = PastTranscripts { find, read };

/// A row that matters has one of these types. Searching is far quicker than parsing.
const MARKERS: [&str; 5] = [
    "\"item_completed\"",
    "\"compacted\"",
    "\"turn_context\"",
    "\"turn_aborted\"",
    "\"task_complete\"",
];
/// Put before a summary, on a line of its own.
const SUMMARY_PREAMBLE: &str = "Another language model";

/// All projects share the folders, and a session that was resumed today may lie in that of any day.
fn find(user_folder: &Path, _folders: &[PathBuf]) -> Vec<PastSession> {
    let files = WalkDir::new(user_folder.join("sessions")).into_iter().flatten();
    files.filter_map(|file| session_in(file.path())).collect()
}

fn session_in(transcript: &Path) -> Option<PastSession> {
    if transcript.extension()? != "jsonl" {
        return None;
    }
    let first = log_file::find_first(transcript, |line| row_with(line, "\"session_meta\""))?;
    let about = &first["payload"];
    if about["thread_source"] == "subagent" || !about["source"]["subagent"].is_null() {
        return None;
    }
    Some(PastSession {
        id: about["id"].as_str()?.to_owned(),
        transcript: transcript.to_owned(),
        start: Moment {
            time: log_file::time_of(&first)?,
            offset: 0,
            folder: about["cwd"].as_str()?.into(),
            branch: about["git"]["branch"].as_str().map(str::to_owned),
        },
        first_commit: about["git"]["commit_hash"].as_str().map(str::to_owned),
    })
}

fn read(session: &PastSession, listener: Listener) -> io::Result<()> {
    let mut reader = Reader {
        listener,
        moment: session.start.clone(),
        latest_text: LatestText::default(),
        plan: None,
    };
    let mut lines = Lines::open(&session.transcript)?;
    while let Some((offset, line)) = lines.next_line()? {
        if MARKERS.iter().any(|marker| holds(line, marker))
            && let Some(row) = row_with(line, "\"payload\"")
            && let Some(time) = transcript::time_of_item(&row)
        {
            reader.moment.offset = offset;
            reader.moment.time = time;
            reader.read_row(&row);
        }
    }
    reader.latest_text.end_turn(reader.listener);
    Ok(())
}

struct Reader<'a> {
    listener: Listener<'a>,
    moment: Moment,
    latest_text: LatestText,
    /// The plan that an approval would be of, with the moment at which it was proposed.
    plan: Option<(Moment, String)>,
}

impl Reader<'_> {
    fn tell(&mut self, event: PastEvent) {
        (self.listener)(&self.moment, event);
    }

    fn read_row(&mut self, row: &Value) {
        let payload = &row["payload"];
        match payload["type"].as_str().or(row["type"].as_str()) {
            Some("item_completed") => self.read_item(payload),
            Some("task_complete") => self.latest_text.end_turn(self.listener),
            Some("turn_aborted") => self.latest_text.discard(),
            Some("turn_context") => {
                if let Some(folder) = payload["cwd"].as_str() {
                    self.moment.folder = folder.into();
                }
            }
            Some("compacted") => {
                self.latest_text.end_turn(self.listener);
                self.tell(PastEvent::Compacted);
                let text = payload["message"].as_str().unwrap_or_default();
                let summary = match text.split_once('\n') {
                    Some((first, rest)) if first.starts_with(SUMMARY_PREAMBLE) => rest,
                    _ => text,
                };
                self.tell(PastEvent::Summarised(summary.to_owned()));
            }
            _ => {}
        }
    }

    fn read_item(&mut self, payload: &Value) {
        let item = &payload["item"];
        let text = texts(&item["content"]).join("\n");
        match item["type"].as_str() {
            Some("UserMessage") => self.read_prompt(&text),
            Some("AgentMessage") if item["phase"] != "commentary" => self.latest_text.set(&self.moment, text),
            Some("Plan") => {
                if let Some(plan) = item["text"].as_str() {
                    self.plan = Some((self.moment.clone(), plan.to_owned()));
                    self.tell(PastEvent::Planned(plan.to_owned(), PlanApproval::NotSeen));
                }
            }
            Some("FileChange") if item["status"] == "completed" => {
                self.latest_text.discard();
                for (file, change) in item["changes"].as_object().into_iter().flatten() {
                    for path in std::iter::once(file.as_str()).chain(change["move_path"].as_str()) {
                        self.tell(PastEvent::Edited(path.into()));
                    }
                }
            }
            Some("CommandExecution") => self.read_command(payload),
            _ => {}
        }
    }

    fn read_prompt(&mut self, prompt: &str) {
        self.latest_text.end_turn(self.listener);
        if let Some(message) = CLIENT_TEXT.typed(prompt) {
            self.tell(PastEvent::Said(message));
        } else if prompt.trim() == APPROVAL_PROMPT
            && let Some((moment, plan)) = self.plan.take()
        {
            (self.listener)(&moment, PastEvent::Planned(plan, PlanApproval::Seen));
        }
    }

    /// A command with no exit status was refused or interrupted, which says nothing about the command.
    fn read_command(&mut self, payload: &Value) {
        let item = &payload["item"];
        self.latest_text.discard();
        let Some(status) = item["exit_code"].as_i64() else {
            return;
        };
        let text = match &texts(&item["command"])[..] {
            [_shell, .., "-c" | "-lc" | "-Command", script] => (*script).to_owned(),
            words => words.join(" "),
        };
        let output = item["aggregated_output"].as_str().unwrap_or_default().to_owned();
        let error = (status != 0).then(|| format!("Exit code {status}\n{output}"));
        let started = self.moment.time;
        self.moment.time = payload["completed_at_ms"].as_i64().map_or(started, |end| end / 1000);
        self.tell(PastEvent::Ran {
            command: RanCommand { text, error },
            output,
            started,
        });
    }
}
