//! The todos that Cursor keeps in a plan's front matter.

use anyhow::Result;
use serde::Deserialize;

use super::entries::step_text;
use crate::markdown::{Document, front_matter, inline};
use crate::task::{NewItem, State};

#[derive(Deserialize)]
struct FrontMatter {
    todos: Option<Vec<Todo>>,
}

#[derive(Deserialize)]
struct Todo {
    content: Option<String>,
    status: Option<String>,
}

/// The todos as items. It is an error if there are some that cannot be read.
pub fn read(plan: &Document) -> Result<Vec<NewItem>> {
    let Some(body) = front_matter::body(plan) else {
        return Ok(Vec::new());
    };
    // Only this key is parsed, since the name and overview beside it are not always valid YAML.
    let mut lines = plan.lines_in(body).map(|line| plan.slice(&line));
    let Some(first_line) = lines.find(|line| line.starts_with("todos:")) else {
        return Ok(Vec::new());
    };
    let mut yaml = vec![first_line];
    yaml.extend(lines.take_while(|line| !line.starts_with(char::is_alphabetic)));
    let front_matter: FrontMatter = yaml_serde::from_str(&yaml.join("\n"))?;

    let mut items = Vec::new();
    for todo in front_matter.todos.unwrap_or_default() {
        let text = step_text(&inline::plain(&todo.content.unwrap_or_default()));
        if !text.is_empty() {
            let mut item = NewItem::new(&text, None);
            item.state = match todo.status.as_deref() {
                Some("completed" | "done") => State::Done,
                Some("in_progress" | "in-progress") => State::Doing,
                Some("cancelled" | "canceled") => State::Dropped,
                _ => State::Open,
            };
            items.push(item);
        }
    }
    Ok(items)
}
