//! How a new item is written so that it looks like its neighbours: indent, bullet, mark and numbering.

use std::collections::{HashMap, HashSet};

use super::sections::{self, Bullets};
use crate::markdown::{Document, Edit, Kind, inline, literal};
use crate::task::items::{self, MarkStyle};
use crate::task::{Item, NewItem, ids};

/// The IDs that are taken.
pub struct Numbers {
    taken: HashSet<String>,
    /// The numbers before the first dot.
    phases: HashSet<u64>,
    last_phase: u64,
    /// For an ID that a search has passed, a later one up to which all are taken. It spares the next search the walk.
    taken_up_to: HashMap<String, String>,
}

impl Numbers {
    pub fn new(items: &[Item]) -> Self {
        let taken: HashSet<String> = items.iter().filter_map(Item::leading_id).map(str::to_owned).collect();
        let phases: HashSet<u64> = taken.iter().filter_map(|id| ids::phase_number(id)).collect();
        Self {
            last_phase: phases.iter().copied().max().unwrap_or(0),
            taken,
            phases,
            taken_up_to: HashMap::new(),
        }
    }

    /// Takes the first free ID after `id`.
    fn after(&mut self, id: &str) -> Option<String> {
        let mut passed = Vec::new();
        let mut next = ids::successor(id)?;
        while !self.taken.insert(next.clone()) {
            let following = ids::successor(self.taken_up_to.get(&next).unwrap_or(&next))?;
            passed.push(std::mem::replace(&mut next, following));
        }
        self.taken_up_to.extend(passed.into_iter().map(|id| (id, next.clone())));
        Some(next)
    }

    /// Takes the number in a phase's title if it is free, else the one after the highest.
    fn for_phase(&mut self, title: &str) -> u64 {
        let own = ids::leading(title).and_then(|leading| leading.id[leading.series().len()..].parse().ok());
        let number = own
            .filter(|own| *own < 1000 && !self.phases.contains(own))
            .unwrap_or(self.last_phase + 1);
        self.phases.insert(number);
        self.last_phase = self.last_phase.max(number);
        number
    }
}

enum Shape {
    Bullet {
        bullets: Bullets,
        emoji: bool,
    },
    Heading {
        level: usize,
    },
    Row {
        columns: usize,
        status: usize,
        names: Vec<usize>,
    },
}

pub struct Pattern {
    shape: Shape,
    /// The ID that the next one follows, and what surrounds an ID, such as `**` and `:** `.
    last_id: Option<String>,
    around_id: (String, String),
}

impl Pattern {
    pub fn after(doc: &Document, neighbour: &Item) -> Self {
        let block = &doc.blocks()[neighbour.source.block];
        let shape = match block.kind {
            Kind::Heading => Shape::Heading {
                level: doc.sections()[block.section].level,
            },
            Kind::Row { header } => {
                let header = doc.slice(&doc.blocks()[header].text);
                let (status, names) = items::status_columns(header).unwrap_or((1, vec![0]));
                Shape::Row {
                    columns: inline::cells(header).len(),
                    status,
                    names,
                }
            }
            _ => Shape::Bullet {
                bullets: Bullets::after(doc, neighbour.source.block),
                emoji: neighbour.source.style == MarkStyle::Emoji,
            },
        };
        let last_id = neighbour.leading_id();
        let source = &doc.text()[neighbour.source.mark.end.min(block.text.end)..block.text.end];
        let (before, after) = last_id.and_then(|id| source.split_once(id)).unwrap_or(("", ": "));
        let before = &before[before.trim_end_matches(['*', '[']).len()..];
        let after = &after[..after.len()
            - after
                .trim_start_matches(['*', ']', ':', '.', ')', ' ', '—', '：'])
                .len()];
        // Bold that runs on past the ID belongs to the text.
        let closed = before.contains("**") && after.trim_end().contains("**") && !after.starts_with(" **");
        let around = |part: &str| if closed { part.to_owned() } else { part.replace('*', "") };
        Self {
            shape,
            last_id: last_id.map(str::to_owned),
            around_id: (around(before), format!("{} ", around(after).trim_end())),
        }
    }

    /// For the first items under the heading `title` of this level. `model` is an item elsewhere in the file.
    pub fn for_new_list(
        doc: &Document,
        model: Option<&Item>,
        (title, level): (&str, usize),
        numbers: &mut Numbers,
    ) -> Self {
        let first = || Self {
            shape: Shape::Bullet {
                bullets: Bullets::plain(),
                emoji: false,
            },
            last_id: Some("0.0".to_owned()),
            around_id: (String::new(), " ".to_owned()),
        };
        let mut pattern = model.map_or_else(first, |model| Self::after(doc, model));
        match &mut pattern.shape {
            Shape::Bullet { bullets, .. } => bullets.restart(),
            Shape::Heading { level: own } => *own = level + 1,
            Shape::Row { .. } => {}
        }
        if let Some(id) = pattern.last_id.as_mut().filter(|id| ids::phase_number(id).is_some()) {
            let series = ids::split(id).0;
            *id = format!("{series}{}.0", numbers.for_phase(&inline::plain(title)));
        }
        pattern
    }

    pub fn insert(self, doc: &Document, neighbour: &Item, items: &[NewItem], numbers: &mut Numbers) -> Edit {
        let block = &doc.blocks()[neighbour.source.block];
        let (end, apart) = match &self.shape {
            Shape::Heading { .. } => (sections::subtree_end(doc, block.section), true),
            Shape::Bullet { bullets, .. } => (block.end, bullets.loose),
            Shape::Row { .. } => (block.end, false),
        };
        doc.insert_after(end, &self.write(items, numbers), apart)
    }

    pub fn write(mut self, items: &[NewItem], numbers: &mut Numbers) -> String {
        let (mut lines, mut outer_indent) = (Vec::new(), String::new());
        // The ID of the latest item at each depth.
        let mut latest: Vec<Option<String>> = vec![self.last_id.take()];
        for item in items {
            let text = literal::line(&item.text);
            latest.truncate(item.depth + 1);
            if latest.len() == item.depth {
                latest.push(latest[item.depth - 1].as_ref().map(|outer| format!("{outer}.0")));
            }
            let plain = inline::plain(&text);
            let own = ids::leading(&plain).filter(|own| !own.doubtful && numbers.taken.insert(own.id.to_owned()));
            let id = if own.is_some() {
                None
            } else {
                latest[item.depth].as_deref().and_then(|last| numbers.after(last))
            };
            let (before, after) = &self.around_id;
            let numbered = id
                .as_ref()
                .map_or_else(|| text.clone(), |id| format!("{before}{id}{after}{text}"));
            lines.push(match &mut self.shape {
                Shape::Bullet { bullets, emoji } => {
                    let mark = if *emoji {
                        item.state.emoji().to_string()
                    } else {
                        format!("[{}]", item.state.mark())
                    };
                    if item.depth > 0 {
                        format!("{outer_indent}{}- {mark} {numbered}", "  ".repeat(item.depth - 1))
                    } else {
                        let lead = bullets.next();
                        outer_indent = Bullets::indent_under(&lead);
                        format!("{lead}{mark} {numbered}")
                    }
                }
                Shape::Heading { level } => format!("{} {numbered} {}\n", "#".repeat(*level), item.state.emoji()),
                Shape::Row { columns, status, names } => {
                    let mut cells = vec![String::new(); *columns];
                    cells[*status] = item.state.label().to_owned();
                    match names[..] {
                        [number, name] => {
                            (cells[number], cells[name]) = (id.clone().unwrap_or_default(), text.replace('|', "\\|"))
                        }
                        _ => cells[names[0]] = numbered.replace('|', "\\|"),
                    }
                    format!("| {} |", cells.join(" | "))
                }
            });
            latest[item.depth] = id.or(own.map(|own| own.id.to_owned())).or(latest[item.depth].take());
        }
        lines.join("\n").trim_end().to_owned()
    }
}
