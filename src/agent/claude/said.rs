//! Tells what the user said from all else that Claude Code sends in the user's name, in hooks and transcript rows.

use memchr::memmem;
use serde_json::Value;

use crate::agent::event::Heard;
use crate::agent::log_file::{texts, time_of};
use crate::agent::typed::{ClientText, Element};
use crate::task::said::Message;

/// The tool that puts questions to the user.
pub const QUESTION_TOOL: &str = "AskUserQuestion";
/// What stands for the answer when the user wrote a note and picked no option.
const NO_OPTION: &str = "(notes only)";

/// What the client puts before a plan that the user has approved.
pub const PLAN_OPENING: &str = "Implement the following plan:";

/// A text that starts so is the client's own: a notification, a command's output or a plan.
const CLIENT_OPENINGS: [&str; 12] = [
    "[SYSTEM NOTIFICATION",
    "Another Claude session sent a message",
    "<task-notification",
    "<teammate-message",
    "<local-command-",
    "<command-",
    "<bash-",
    "[Request interrupted",
    "Base directory for this skill:",
    PLAN_OPENING,
    "Stop hook feedback:",
    "This session is being continued from",
];

const REFUSAL_OPENINGS: [&str; 2] = ["The user doesn't want to", "Permission for this tool use was denied"];
const BEFORE_REASON: &str = "the user said:";
const AFTER_REASON: &str = "\n\nNote: The user's next message";
/// The client gives this as the reason when the user would rather discuss a question than answer it.
const CLIENT_REASON: &str = "The user wants to clarify";

pub const CLIENT_TEXT: ClientText = ClientText {
    preamble_tags: &["ide_", "system-reminder"],
    openings: &CLIENT_OPENINGS,
    ..ClientText::NONE
};

/// The answers in the result of the question tool, in the order of the questions.
pub fn answers(result: &Value) -> Vec<Message> {
    let mut messages = Vec::new();
    for entry in result["questions"].as_array().into_iter().flatten() {
        let Some(question) = entry["question"].as_str() else {
            continue;
        };
        let mut words = texts(&result["answers"][question]);
        words.retain(|option| *option != NO_OPTION);
        if let Some(note) = result["annotations"][question]["notes"].as_str()
            && !words.contains(&note)
        {
            words.push(note);
        }
        if !words.is_empty() {
            messages.push(Message::answer(question, &words.join("; ")));
        }
    }
    messages
}

/// What the user said in one line of a transcript. A line that is not understood says nothing.
pub fn in_row(line: &[u8]) -> Vec<Heard> {
    if !may_hold_words(line) {
        return Vec::new();
    }
    let row: Value = crate::agent::json::parse(String::from_utf8_lossy(line).trim_start_matches('\u{feff}').as_bytes())
        .unwrap_or_default();
    let is_flagged = ["isSidechain", "isMeta", "isCompactSummary"]
        .iter()
        .any(|flag| row[flag] == true);
    if is_flagged || !is_from_person(&row) {
        return Vec::new();
    }
    let attachment = &row["attachment"];
    let is_queued_prompt = attachment["type"] == "queued_command"
        && attachment["commandMode"].as_str().is_none_or(|mode| mode == "prompt")
        && attachment["isMeta"] != true
        && is_from_person(attachment);
    let time = time_of(&row);
    let said = |message| Heard::Said { message, time };
    match (row["type"].as_str(), row["operation"].as_str()) {
        (Some("user"), _) => in_user_row(&row).into_iter().map(said).collect(),
        (Some("queue-operation"), Some("enqueue")) => Vec::from_iter(queued(&row["content"]).map(said)),
        (Some("queue-operation"), Some("popAll")) => Vec::from_iter(queued(&row["content"]).map(Heard::TakenBack)),
        (Some("attachment"), _) if is_queued_prompt => Vec::from_iter(queued(&attachment["prompt"]).map(said)),
        _ => Vec::new(),
    }
}

/// Searching is far quicker than parsing, and most of a transcript is replies and the output of tools.
fn may_hold_words(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    if has("\"tool_result\"") {
        return has(BEFORE_REASON) || has("\"answers\"");
    }
    has("\"user\"") || has("\"queue")
}

fn is_from_person(row: &Value) -> bool {
    row["origin"]["kind"].as_str().is_none_or(|kind| kind == "human")
}

fn in_user_row(row: &Value) -> Vec<Message> {
    let content = &row["message"]["content"];
    let blocks = content.as_array().into_iter().flatten();
    let results: Vec<&Value> = blocks.filter(|block| block["type"] == "tool_result").collect();
    if results.is_empty() {
        let text = texts(content).join("\n");
        return Vec::from_iter(CLIENT_TEXT.typed(&skill_as_typed(&text).unwrap_or(text)));
    }
    let mut messages = answers(&row["toolUseResult"]);
    messages.extend(results.into_iter().filter_map(refusal));
    messages
}

/// A message that was typed in mid-turn. A command waits for the turn's end, and has a row of its own then.
fn queued(content: &Value) -> Option<Message> {
    CLIENT_TEXT
        .typed(&texts(content).join("\n"))
        .filter(|message| !is_command(&message.text))
}

fn is_command(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    first_word.strip_prefix('/').is_some_and(|name| !name.contains('/'))
}

/// The call of a skill, as the prompt hook has it. The row of a command that is built in starts with its name instead.
fn skill_as_typed(text: &str) -> Option<String> {
    if !text.starts_with("<command-message>") {
        return None;
    }
    let content_of = |tag: &str| Some(Element::at_start_of(&text[text.find(tag)?..])?.content);
    let arguments = content_of("<command-args>").unwrap_or_default();
    Some(format!("{} {arguments}", content_of("<command-name>")?))
}

fn refusal(result: &Value) -> Option<Message> {
    let text = texts(&result["content"]).join("\n");
    if result["is_error"] != true || !REFUSAL_OPENINGS.iter().any(|opening| text.starts_with(opening)) {
        return None;
    }
    let reason = text.split_once(BEFORE_REASON)?.1.split(AFTER_REASON).next()?.trim();
    if reason.starts_with(CLIENT_REASON) {
        return None;
    }
    Some(Message::refusal(reason))
}
