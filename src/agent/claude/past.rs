//! Finds a project's past Claude Code sessions, and reads each from its first row to its last.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::hooks::{self, PLAN_TOOL};
use super::said::{self, PLAN_OPENING};
use crate::agent::event::{Event, EventKind, Heard, RanCommand};
use crate::agent::log_file::{self, Lines, holds, row_with, texts, time_of};
use crate::agent::past::{LatestText, Listener, Moment, PastEvent, PastSession, PastTranscripts};
use crate::project::state::plans::PlanApproval;
use crate::task::said::Message;

pub const TRANSCRIPTS: PastTranscripts = PastTranscripts { find, read };

/// The client cuts a longer name of a project's folder, and adds a hash.
const MAX_NAME_CHARS: usize = 200;
/// The most calls that wait for their results, and the most messages that wait in the queue.
const MAX_WAITING: usize = 64;
const INTERRUPTION: &str = "[Request interrupted";
/// The client ends a plan or a summary with a pointer to the transcript.
const POINTER_OPENING: &str = "If you need specific details from before";

/// Many folders share one name, so a name only narrows the search. The rows tell where a session really was.
fn find(user_folder: &Path, folders: &[PathBuf]) -> Vec<PastSession> {
    let names: Vec<String> = folders.iter().map(|folder| name_of(folder)).collect();
    let mut sessions = Vec::new();
    for project in user_folder.join("projects").read_dir().into_iter().flatten().flatten() {
        let name = project.file_name().to_string_lossy().to_ascii_lowercase();
        if names.iter().any(|wanted| name.starts_with(wanted)) {
            let files = project.path().read_dir().into_iter().flatten().flatten();
            sessions.extend(files.filter_map(|file| session_in(file.path())));
        }
    }
    sessions
}

/// In lower case, since Windows spells a drive either way.
fn name_of(folder: &Path) -> String {
    let character_for = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte.to_ascii_lowercase()),
        _ => '-',
    };
    let folder = folder.to_string_lossy();
    folder.encode_utf16().take(MAX_NAME_CHARS).map(character_for).collect()
}

fn session_in(transcript: PathBuf) -> Option<PastSession> {
    let id = transcript.file_name()?.to_str()?.strip_suffix(".jsonl")?.to_owned();
    let first = log_file::find_first(&transcript, |line| {
        row_with(line, "\"cwd\"").filter(|row| row["cwd"].is_string())
    })?;
    if first["isSidechain"] == true {
        return None;
    }
    let mut start = Moment::default();
    move_to(&mut start, &first);
    Some(PastSession {
        id,
        transcript,
        start,
        first_commit: None,
    })
}

fn move_to(moment: &mut Moment, row: &Value) {
    moment.time = time_of(row).unwrap_or(moment.time);
    if let Some(folder) = row["cwd"].as_str() {
        moment.folder = folder.into();
    }
    if let Some(branch) = row["gitBranch"].as_str() {
        moment.branch = (!matches!(branch, "" | "HEAD")).then(|| branch.to_owned());
    }
}

fn read(session: &PastSession, listener: Listener) -> io::Result<()> {
    let mut reader = Reader {
        listener,
        moment: session.start.clone(),
        latest_text: LatestText::default(),
        calls: Vec::new(),
        queue: Vec::new(),
    };
    let mut lines = Lines::open(&session.transcript)?;
    while let Some((offset, line)) = lines.next_line()? {
        reader.moment.offset = offset;
        reader.read_line(line);
    }
    reader.latest_text.end_turn(reader.listener);
    Ok(())
}

struct Reader<'a> {
    listener: Listener<'a>,
    moment: Moment,
    latest_text: LatestText,
    calls: Vec<Call>,
    queue: Vec<Message>,
}

/// The call of a tool that matters to a journal, while it waits for its result.
struct Call {
    id: String,
    tool: String,
    started: i64,
    purpose: Purpose,
}

enum Purpose {
    Edit(Vec<PathBuf>),
    Run(RanCommand),
    /// A newer client has the plan only in the result.
    ProposePlan(Option<String>),
}

impl Reader<'_> {
    fn read_line(&mut self, line: &[u8]) {
        let heard = said::in_row(line);
        if heard.is_empty() && !self.may_matter(line) {
            return;
        }
        // What has no time cannot be told from what was forgotten.
        let Some(row) = row_with(line, "\"timestamp\"").filter(|row| time_of(row).is_some()) else {
            return;
        };
        if row["isSidechain"] == true {
            return;
        }
        move_to(&mut self.moment, &row);
        match row["type"].as_str() {
            Some("assistant") => self.read_agents_row(&row),
            Some("user") => self.read_users_row(&row),
            Some("system") if row["subtype"] == "compact_boundary" => {
                self.latest_text.end_turn(self.listener);
                self.tell(PastEvent::Compacted);
            }
            _ => {}
        }
        for one in heard {
            self.hear(one, row["type"] == "queue-operation");
        }
    }

    /// Searching is far quicker than parsing, and most of a transcript is what tools read.
    fn may_matter(&self, line: &[u8]) -> bool {
        if holds(line, "\"tool_result\"") {
            return self.calls.iter().any(|call| holds(line, &call.id));
        }
        let markers = ["\"text\"", "\"tool_use\"", "\"user\"", "\"compact_boundary\""];
        markers.iter().any(|marker| holds(line, marker))
    }

    fn tell(&mut self, event: PastEvent) {
        (self.listener)(&self.moment, event);
    }

    /// A queued message has a second row where the agent gets it, and that is its place in the exchange.
    fn hear(&mut self, heard: Heard, is_queued: bool) {
        let (Heard::Said { message, .. } | Heard::TakenBack(message)) = &heard;
        if let Some(index) = self.queue.iter().position(|waiting| waiting == message) {
            let waiting = self.queue.remove(index);
            self.tell(PastEvent::TakenBack(waiting));
        }
        if let Heard::Said { message, .. } = heard {
            if is_queued {
                push_waiting(&mut self.queue, message.clone());
            }
            self.tell(PastEvent::Said(message));
        }
    }

    fn read_agents_row(&mut self, row: &Value) {
        let message = &row["message"];
        if message["model"] == "<synthetic>" || row["isApiErrorMessage"] == true {
            return;
        }
        let text = texts(&message["content"]).join("\n");
        if !text.trim().is_empty() && message["stop_reason"] != "tool_use" {
            self.latest_text.set(&self.moment, text);
        }
        for block in blocks_of(row, "tool_use") {
            self.latest_text.discard();
            self.begin_call(block);
        }
    }

    fn begin_call(&mut self, block: &Value) {
        let (Some(id), Some(tool)) = (block["id"].as_str(), block["name"].as_str()) else {
            return;
        };
        let Some(event) = as_a_hook_sees(tool, &block["input"], None) else {
            return;
        };
        let purpose = match (event.kind, event.command) {
            (_, Some(command)) => Purpose::Run(command),
            (EventKind::PlanApproved { plan }, _) => {
                self.tell(PastEvent::Planned(plan.clone(), PlanApproval::NotSeen));
                Purpose::ProposePlan(Some(plan))
            }
            _ if tool == PLAN_TOOL => Purpose::ProposePlan(None),
            (EventKind::ToolUsed { edited_files }, _) if !edited_files.is_empty() => Purpose::Edit(edited_files),
            _ => return,
        };
        let call = Call {
            id: id.to_owned(),
            tool: tool.to_owned(),
            started: self.moment.time,
            purpose,
        };
        push_waiting(&mut self.calls, call);
    }

    fn read_users_row(&mut self, row: &Value) {
        for result in blocks_of(row, "tool_result") {
            if let Some(index) = self.calls.iter().position(|call| result["tool_use_id"] == call.id) {
                let call = self.calls.remove(index);
                self.end_call(call, result, &row["toolUseResult"]);
            }
        }
        let text = texts(&row["message"]["content"]).join("\n");
        if text.starts_with(INTERRUPTION) {
            self.latest_text.discard();
        }
        self.latest_text.end_turn(self.listener);
        if row["isCompactSummary"] == true {
            self.tell(PastEvent::Summarised(without_pointer(&text)));
        } else if let Some(plan) = text.strip_prefix(PLAN_OPENING) {
            self.tell(PastEvent::Planned(without_pointer(plan), PlanApproval::Seen));
        }
    }

    fn end_call(&mut self, call: Call, result: &Value, details: &Value) {
        let has_failed = result["is_error"] == true;
        match call.purpose {
            Purpose::Run(command) => {
                let output = texts(&result["content"]).join("\n");
                let command = if has_failed {
                    let input = json!({"command": command.text});
                    as_a_hook_sees(&call.tool, &input, Some(&output)).and_then(|event| event.command)
                } else {
                    Some(command)
                };
                if let Some(command) = command {
                    self.tell(PastEvent::Ran {
                        command,
                        output,
                        started: call.started,
                    });
                }
            }
            _ if has_failed => {}
            Purpose::Edit(files) => {
                for file in files {
                    self.tell(PastEvent::Edited(file));
                }
            }
            Purpose::ProposePlan(proposed) => {
                if let Some(plan) = details["plan"].as_str().map(str::to_owned).or(proposed) {
                    self.tell(PastEvent::Planned(plan, PlanApproval::Seen));
                }
            }
        }
    }
}

/// The hooks' own decoder says which tools edit or run, and which errors are a command's.
fn as_a_hook_sees(tool: &str, input: &Value, error: Option<&str>) -> Option<Event> {
    let name = error.map_or("PostToolUse", |_| "PostToolUseFailure");
    let payload = json!({"hook_event_name": name, "tool_name": tool, "tool_input": input, "error": error});
    hooks::decode(&serde_json::to_vec(&payload).ok()?).ok()?
}

fn blocks_of<'a>(row: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let blocks = row["message"]["content"].as_array().into_iter().flatten();
    blocks.filter(move |block| block["type"] == kind)
}

fn push_waiting<T>(waiting: &mut Vec<T>, new: T) {
    waiting.push(new);
    waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
}

fn without_pointer(text: &str) -> String {
    let own = text.rsplit_once(POINTER_OPENING).map_or(text, |(own, _)| own);
    format!("{}\n", own.trim())
}
