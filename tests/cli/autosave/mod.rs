//! The note that a compaction's summariser writes, from the request to the line that tells the user.

mod failures;
mod guards;
mod messages;
mod saving;
mod unseen;

use serde_json::{Value, json};

use crate::session::Session;
use crate::support::Sandbox;

const CONTEXT: &str = "\
# kiln: context

## Current State

The probe reads low.

## Pinned

- Never fire it unattended

## Blockers

- Waiting for the new relay

## Decisions

- Poll every second: the probe is slow
  - measured on the bench
- Store degrees in tenths
";
const TASKS: &str = "- [x] 1.1 Wire the probe\n- [ ] 1.2 Calibrate it\n- [ ] 1.3 Draw the curve\n- [ ] 1.10 Ship\n";

fn kiln() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task("kiln", ["", CONTEXT, TASKS]);
    Session {
        sandbox: &sandbox,
        id: "s",
    }
    .edit("dev/active/kiln/kiln-tasks.md");
    sandbox
}

/// A compaction that has begun.
struct Compaction<'a> {
    session: Session<'a>,
    request: String,
}

impl<'a> Compaction<'a> {
    fn begin(sandbox: &'a Sandbox) -> Self {
        let session = Session { sandbox, id: "s" };
        let request = session.raw("PreCompact", &json!({"trigger": "auto"}));
        Self { session, request }
    }

    /// `note` in the tag that the request asked for.
    fn tagged(&self, note: &str) -> String {
        let from_tag = &self.request[self.request.find("<devdocs-note").unwrap()..];
        format!("{}\n{note}\n</devdocs-note>", from_tag.lines().next().unwrap())
    }

    fn summariser_stops(&self, summary: &str) {
        let fields = json!({"agent_id": "x", "agent_type": "", "last_assistant_message": summary});
        assert_eq!(self.session.raw("SubagentStop", &fields), "");
    }

    fn ends(&self, summary: &str) {
        assert_eq!(
            self.session.raw("PostCompact", &json!({"compact_summary": summary})),
            ""
        );
    }

    /// Plays the rest in the client's order, and returns what the user and the model get.
    fn finish(&self, summary: &str) -> Told {
        self.summariser_stops(summary);
        let told = Told::at(&self.session, "SessionStart", &json!({"source": "compact"}));
        self.ends(summary);
        told
    }

    fn finish_with_note(&self, note: &str) -> Told {
        self.finish(&format!("<summary>Work.\n{}\n</summary>", self.tagged(note)))
    }
}

struct Told {
    user: String,
    model: String,
}

impl Told {
    fn at(session: &Session, event: &str, fields: &Value) -> Self {
        let reply: Value = serde_json::from_str(&session.raw(event, fields)).unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Self {
            user: text(&reply["systemMessage"]),
            model: text(&reply["hookSpecificOutput"]["additionalContext"]),
        }
    }
}
