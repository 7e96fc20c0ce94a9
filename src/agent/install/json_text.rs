//! Adding to and removing from a JSON text in place. New text follows the file's indent and line endings, and removing
//! what was added gives back the same bytes.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::Value;

pub struct JsonText {
    pub text: String,
}

/// An object or an array: what is between its brackets, and its members.
struct Container {
    inner: Range<usize>,
    members: Vec<Range<usize>>,
}

impl JsonText {
    /// As strict as the client, which ignores a whole file for one comment or trailing comma.
    pub fn new(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str::<serde_json::Map<String, Value>>(text).map(|_| Self { text: text.to_owned() })
    }

    pub fn value(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// The deepest container along `path`, and how many steps lead to it. A step into an array is a number.
    fn descend(&self, path: &[&str]) -> Result<(Container, usize, bool)> {
        let parsed = jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default())?;
        let mut node = parsed.value.as_ref().ok_or_else(|| anyhow!("it is empty"))?;
        let mut steps = 0;
        while let Some(step) = path.get(steps) {
            let inner = match node {
                // Of two equal keys the last counts, as in the client.
                Node::Object(object) => object
                    .properties
                    .iter()
                    .rfind(|member| member.name.as_str() == *step)
                    .map(|member| &member.value),
                Node::Array(array) => step.parse().ok().and_then(|index: usize| array.elements.get(index)),
                _ => None,
            };
            let Some(inner) = inner else { break };
            (node, steps) = (inner, steps + 1);
        }
        let span = |range: jsonc_parser::common::Range| range.start..range.end;
        let members = match node {
            Node::Object(object) => object.properties.iter().map(|member| span(member.range)).collect(),
            Node::Array(array) => array.elements.iter().map(|element| span(element.range())).collect(),
            _ => bail!("`{}` is not an object or a list", path[..steps].join(".")),
        };
        Ok((
            Container {
                inner: node.start() + 1..node.end() - 1,
                members,
            },
            steps,
            matches!(node, Node::Array(_)),
        ))
    }

    /// The white space in the container at `path`, if it is there and empty.
    pub fn empty_at(&self, path: &[&str]) -> Option<&str> {
        let (container, steps, _) = self.descend(path).ok()?;
        (steps == path.len() && container.members.is_empty()).then(|| &self.text[container.inner])
    }

    /// Appends to the array at `path`, which is made if it is missing, with the objects around it.
    pub fn push(&mut self, path: &[&str], value: &impl Serialize) -> Result<()> {
        let (container, steps, is_array) = self.descend(path)?;
        if is_array != (steps == path.len()) {
            bail!(
                "`{}` is not {}",
                path[..steps].join("."),
                if is_array { "an object" } else { "a list" }
            );
        }
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let unit = self.indent_unit();
        let last = container.members.last();
        // What precedes the last member is what will precede the new one.
        let gap = match last {
            Some(last) => self.text[self.text[..last.start].trim_end().len()..last.start].to_owned(),
            None => unit
                .map(|unit| format!("{ending}{}{unit}", self.indent_at(container.inner.start)))
                .unwrap_or_default(),
        };
        let member = render(&path[steps..], value, unit.filter(|_| gap.contains('\n')))?;
        let member = member.replace(
            '\n',
            &format!("{ending}{}", gap.rsplit('\n').next().unwrap_or_default()),
        );
        match last {
            Some(last) => self.text.insert_str(last.end, &format!(",{gap}{member}")),
            None => {
                let closing = &gap[..gap.len() - unit.map_or(0, str::len)];
                self.text
                    .replace_range(container.inner, &format!("{gap}{member}{closing}"));
            }
        }
        Ok(())
    }

    /// Removes the member at `path`. A container that this empties gets `inner` between its brackets.
    pub fn remove(&mut self, path: &[&str], inner: &str) -> Result<()> {
        let Some((last, outer)) = path.split_last() else {
            return Ok(());
        };
        let (Container { inner: whole, members }, _, is_array) = self.descend(outer)?;
        let is_named = |member: &Range<usize>| {
            serde_json::Deserializer::from_str(&self.text[member.clone()])
                .into_iter::<String>()
                .next()
                .is_some_and(|key| key.is_ok_and(|key| key == *last))
        };
        let index = if is_array {
            last.parse().ok()
        } else {
            members.iter().rposition(is_named)
        };
        match (index.filter(|&index| index < members.len()), members.len()) {
            (None, _) => {}
            (Some(_), 1) => self.text.replace_range(whole, inner),
            (Some(0), _) => self.text.replace_range(members[0].start..members[1].start, ""),
            (Some(index), _) => self.text.replace_range(members[index - 1].end..members[index].end, ""),
        }
        Ok(())
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |ending| ending + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indent, or `None` for a file that is all on one line.
    fn indent_unit(&self) -> Option<&str> {
        match self.text.find('"') {
            Some(first_key) => self.text[..first_key]
                .trim_start()
                .contains('\n')
                .then(|| self.indent_at(first_key)),
            None => Some("  "),
        }
    }
}

/// `value` as the only element of an array under `keys`, or by itself with no keys.
fn render(keys: &[&str], value: &impl Serialize, unit: Option<&str>) -> Result<String> {
    let Some((key, rest)) = keys.split_first() else {
        let Some(unit) = unit else {
            return Ok(serde_json::to_string(value)?);
        };
        let mut bytes = Vec::new();
        let formatter = serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes());
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
        return Ok(String::from_utf8(bytes)?);
    };
    let (inner, (open, close)) = (
        render(rest, value, unit)?,
        if rest.is_empty() { ('[', ']') } else { ('{', '}') },
    );
    Ok(match unit {
        Some(unit) => format!(
            "\"{key}\": {open}\n{unit}{}\n{close}",
            inner.replace('\n', &format!("\n{unit}"))
        ),
        None => format!("\"{key}\":{open}{inner}{close}"),
    })
}
