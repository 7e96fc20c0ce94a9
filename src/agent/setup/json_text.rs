//! Adding to and removing from a JSON text in place. New text follows the file's indent and line endings, and removing
//! what was added gives back the same bytes. Comments stay where they are.
//!
//! A path is a list of steps from the top: a key for an object, a number for an array.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::Scanner;
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use serde::Serialize;
use serde_json::Value;

use crate::markdown::{Edit, splice};

const DEFAULT_INDENT: &str = "  ";

pub struct JsonText {
    text: String,
}

/// An object or an array in the text.
struct Container {
    is_array: bool,
    /// How many steps of the path lead here.
    depth: usize,
    /// What is between the brackets.
    inner: Range<usize>,
    members: Vec<Range<usize>>,
}

impl JsonText {
    /// Takes only strict JSON, with or without comments, since an agent may ignore a whole file for one trailing comma.
    pub fn new(text: &str, allows_comments: bool) -> serde_json::Result<Self> {
        let strict = if allows_comments {
            &blank_out_comments(text)
        } else {
            text
        };
        serde_json::from_str::<serde_json::Map<String, Value>>(strict)?;
        Ok(Self { text: text.to_owned() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn value(&self) -> Value {
        serde_json::from_str(&blank_out_comments(&self.text)).unwrap_or_default()
    }

    /// The white space in the container at `path`, if the container is there and empty.
    pub fn empty_at(&self, path: &[&str]) -> Option<&str> {
        let container = self.deepest_container(path).ok()?;
        if container.depth < path.len() || !self.text[container.inner.clone()].trim().is_empty() {
            return None;
        }
        Some(&self.text[container.inner])
    }

    /// Appends to the array at `path`. A missing array is made, with the objects around it.
    pub fn push(&mut self, path: &[&str], value: &impl Serialize) -> Result<()> {
        let container = self.deepest_container(path)?;
        let (existing_steps, missing_keys) = path.split_at(container.depth);
        if container.is_array != missing_keys.is_empty() {
            let expected = if container.is_array { "an object" } else { "a list" };
            bail!("`{}` is not {expected}", existing_steps.join("."));
        }

        let gap = self.gap_before_new_member(&container);
        let indent_unit = self.indent_unit();
        let is_on_own_line = gap.contains('\n');
        let member = render(missing_keys, value, if is_on_own_line { indent_unit } else { None })?;
        let indent = gap.rsplit('\n').next().unwrap_or_default();
        let member = member.replace('\n', &format!("{}{indent}", self.line_ending()));
        self.append(container, &member);
        Ok(())
    }

    fn append(&mut self, container: Container, member: &str) {
        let gap = self.gap_before_new_member(&container);
        let indent_unit = self.indent_unit();
        let is_on_own_line = gap.contains('\n');
        // The new member goes after any comment at the end, which is about what was there.
        let content = self.text[container.inner.clone()].trim_end();
        if content.is_empty() {
            let before_bracket = &gap[..gap.len() - indent_unit.map_or(0, str::len)];
            self.text
                .replace_range(container.inner, &format!("{gap}{member}{before_bracket}"));
            return;
        }
        let end = container.inner.start + content.len();
        let needs_new_line = !is_on_own_line && self.line_comment_ends_at(end);
        let gap = if needs_new_line { self.line_ending() } else { &gap };
        self.text.insert_str(end, &format!("{gap}{member}"));
        if let Some(last) = container.members.last() {
            self.text.insert(last.end, ',');
        }
    }

    /// Puts a string in place of the value at `path`.
    pub fn replace_string(&mut self, path: &[&str], text: &str) -> Result<()> {
        let parsed = jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default())?;
        let mut node = parsed.value.as_ref();
        for step in path {
            node = node.and_then(|outer| child(outer, step));
        }
        let old = node.ok_or_else(|| anyhow!("`{}` is missing", path.join(".")))?.range();
        self.text
            .replace_range(old.start..old.end, &serde_json::to_string(text)?);
        Ok(())
    }

    /// Removes the member at `path`. A container that this empties gets `when_empty` between its brackets.
    pub fn remove(&mut self, path: &[&str], when_empty: &str) -> Result<()> {
        let Some((step, outer)) = path.split_last() else {
            return Ok(());
        };
        let container = self.deepest_container(outer)?;
        let Some(index) = self.member_index(&container, step) else {
            return Ok(());
        };
        let members = &container.members;
        let member = members[index].clone();
        let with_separator = if members.len() == 1 {
            container.inner
        } else if index == 0 {
            member.start..members[1].start
        } else {
            members[index - 1].end..member.end
        };
        let is_beside_member =
            |comment: &Range<usize>| with_separator.contains(&comment.start) && !member.contains(&comment.start);
        if comments(&self.text).iter().any(is_beside_member) {
            self.remove_among_comments(member, with_separator);
        } else {
            let rest = if members.len() == 1 { when_empty } else { "" };
            self.text.replace_range(with_separator, rest);
        }
        Ok(())
    }

    /// Removes a member, the white space before it and its comma, and nothing else of `with_separator`.
    fn remove_among_comments(&mut self, member: Range<usize>, with_separator: Range<usize>) {
        let mut start = self.text[..member.start].trim_end().len();
        let is_last_on_its_line = self.text[member.end..]
            .trim_start_matches([' ', '\t'])
            .starts_with(['\r', '\n']);
        if !is_last_on_its_line && self.line_comment_ends_at(start) {
            // Without the line ending, the comment would swallow what follows the member.
            start = member.start;
        }
        let blanked = blank_out_comments(&self.text);
        let is_comma = |offset: &usize| !member.contains(offset) && blanked.as_bytes()[*offset] == b',';
        let comma = with_separator.into_iter().find(is_comma);
        let mut edits = vec![Edit::new(start..member.end, "")];
        edits.extend(comma.map(|comma| Edit::new(comma..comma + 1, "")));
        self.text = splice(&self.text, &mut edits);
    }

    /// Whether a `//` comment ends at `offset`, but for white space.
    fn line_comment_ends_at(&self, offset: usize) -> bool {
        comments(&self.text).into_iter().any(|comment| {
            let text = &self.text[comment.clone()];
            text.starts_with("//") && comment.start + text.trim_end().len() == offset
        })
    }

    /// Follows `path` as far as it exists.
    fn deepest_container(&self, path: &[&str]) -> Result<Container> {
        let parsed = jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default())?;
        let mut node = parsed.value.as_ref().ok_or_else(|| anyhow!("it is empty"))?;
        let mut depth = 0;
        for step in path {
            let Some(inner) = child(node, step) else { break };
            node = inner;
            depth += 1;
        }
        let span = |range: jsonc_parser::common::Range| range.start..range.end;
        let members = match node {
            Node::Object(object) => object.properties.iter().map(|member| span(member.range)).collect(),
            Node::Array(array) => array.elements.iter().map(|element| span(element.range())).collect(),
            _ => bail!("`{}` is not an object or a list", path[..depth].join(".")),
        };
        Ok(Container {
            is_array: matches!(node, Node::Array(_)),
            depth,
            inner: node.start() + 1..node.end() - 1,
            members,
        })
    }

    fn member_index(&self, container: &Container, step: &str) -> Option<usize> {
        if container.is_array {
            return step.parse().ok().filter(|&index| index < container.members.len());
        }
        container
            .members
            .iter()
            .rposition(|member| self.key_of(member).as_deref() == Some(step))
    }

    /// An object's member starts with its key, as a JSON string.
    fn key_of(&self, member: &Range<usize>) -> Option<String> {
        let mut values = serde_json::Deserializer::from_str(&self.text[member.clone()]).into_iter();
        values.next()?.ok()
    }

    /// The white space before the last member or, with none, a new line one level further in.
    fn gap_before_new_member(&self, container: &Container) -> String {
        if let Some(last) = container.members.last() {
            let gap_start = self.text[..last.start].trim_end().len();
            return self.text[gap_start..last.start].to_owned();
        }
        match self.indent_unit() {
            Some(unit) => format!("{}{}{unit}", self.line_ending(), self.indent_at(container.inner.start)),
            None => String::new(),
        }
    }

    fn line_ending(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line_start = self.text[..offset].rfind('\n').map_or(0, |ending| ending + 1);
        let line = &self.text[line_start..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indent, or `None` for a file that is all on one line.
    fn indent_unit(&self) -> Option<&str> {
        let blanked = blank_out_comments(&self.text);
        match blanked.find('"') {
            Some(first_key) if blanked[..first_key].trim_start().contains('\n') => Some(self.indent_at(first_key)),
            Some(_) => None,
            None => Some(DEFAULT_INDENT),
        }
    }
}

/// The comments up to the first thing that is not JSON.
fn comments(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut scanner = Scanner::new(text, &Default::default());
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            found.push(scanner.token_start()..scanner.token_end());
        }
    }
    found
}

/// The text with spaces for its comments, so that offsets and line numbers stay true.
fn blank_out_comments(text: &str) -> String {
    let mut blanked = text.to_owned();
    for comment in comments(text) {
        let bytes = text[comment.clone()].bytes();
        let spaces: String = bytes.map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        blanked.replace_range(comment, &spaces);
    }
    blanked
}

fn child<'a, 'text>(node: &'a Node<'text>, step: &str) -> Option<&'a Node<'text>> {
    match node {
        // Of two equal keys the last counts, as in JavaScript.
        Node::Object(object) => Some(
            &object
                .properties
                .iter()
                .rfind(|member| member.name.as_str() == step)?
                .value,
        ),
        Node::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
        _ => None,
    }
}

/// `value` as the only element of an array under `keys`, or by itself with no keys.
fn render(keys: &[&str], value: &impl Serialize, indent_unit: Option<&str>) -> Result<String> {
    let Some((key, inner_keys)) = keys.split_first() else {
        return render_value(value, indent_unit);
    };
    let inner = render(inner_keys, value, indent_unit)?;
    let [open, close] = if inner_keys.is_empty() { ['[', ']'] } else { ['{', '}'] };
    let Some(unit) = indent_unit else {
        return Ok(format!("\"{key}\":{open}{inner}{close}"));
    };
    let indented = inner.replace('\n', &format!("\n{unit}"));
    Ok(format!("\"{key}\": {open}\n{unit}{indented}\n{close}"))
}

fn render_value(value: &impl Serialize, indent_unit: Option<&str>) -> Result<String> {
    let Some(unit) = indent_unit else {
        return Ok(serde_json::to_string(value)?);
    };
    let mut bytes = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes());
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
    Ok(String::from_utf8(bytes)?)
}
