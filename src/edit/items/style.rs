//! How a new item is written so that it looks like its neighbours: indent, bullet, mark and numbering.

use super::numbering::TakenNumbers;
use super::spot::nested_indent;
use crate::edit::lists::{ListStyle, indent_under};
use crate::markdown::{Document, Edit, Kind, inline, literal};
use crate::task::items::{self, MarkStyle};
use crate::task::section_ends::subtree_end;
use crate::task::{Item, Marks, NewItem, State, ids};

pub struct ItemStyle {
    form: ItemForm,
    /// The id that the first new item's id follows. None where items have no numbers.
    previous_id: Option<String>,
    id_markup: IdMarkup,
}

/// The kind of block that an item is.
enum ItemForm {
    Bullet(BulletForm),
    Heading { level: usize, marks: Marks },
    Row(RowForm),
}

impl ItemStyle {
    /// The style of the items that follow `neighbour`.
    pub fn of(doc: &Document, neighbour: &Item) -> Self {
        let block = &doc.blocks()[neighbour.source.block];
        let form = match block.kind {
            Kind::Heading => ItemForm::Heading {
                level: doc.sections()[block.section].level,
                marks: neighbour.source.marks,
            },
            Kind::Row { header } => ItemForm::Row(RowForm::new(doc.slice(&doc.blocks()[header].text))),
            _ => ItemForm::Bullet(BulletForm {
                list: ListStyle::after(doc, neighbour.source.block),
                has_emoji_marks: neighbour.source.style == MarkStyle::Emoji,
                has_worded_boxes: neighbour.source.is_worded_box(doc),
                nested_indent: String::new(),
            }),
        };
        let id = neighbour.leading_id();
        let after_mark = &doc.text()[neighbour.source.mark.end.min(block.text.end)..block.text.end];
        Self {
            form,
            previous_id: id.map(str::to_owned),
            id_markup: IdMarkup::read(after_mark, id),
        }
    }

    /// The style of the first items that are nested in `parent`, which is a bullet.
    pub fn under(doc: &Document, parent: &Item) -> Self {
        let mut style = Self::of(doc, parent);
        if let ItemForm::Bullet(bullet) = &mut style.form {
            bullet.list = ListStyle::dashes_at(nested_indent(doc, parent));
        }
        style.following(parent.leading_id().map(|id| format!("{id}.0")))
    }

    /// This style, with new ids that follow `previous_id`.
    pub fn following(self, previous_id: Option<String>) -> Self {
        Self { previous_id, ..self }
    }

    /// The style of the first items under a heading. `model` is an item elsewhere in the file.
    pub fn for_new_list(
        doc: &Document,
        model: Option<&Item>,
        heading_title: &str,
        heading_level: usize,
        numbers: &mut TakenNumbers,
    ) -> Self {
        let mut style = match model {
            Some(model) => Self::of(doc, model),
            None => Self::for_empty_checklist(),
        };
        match &mut style.form {
            ItemForm::Bullet(bullet) => bullet.list.restart(),
            ItemForm::Heading { level, .. } => *level = heading_level + 1,
            ItemForm::Row(_) => {}
        }
        // Ids such as 2.3 start again in each phase.
        if let Some(id) = &mut style.previous_id
            && ids::phase_number(id).is_some()
        {
            let series = id.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
            let phase = numbers.take_phase_number(&inline::plain(heading_title));
            *id = format!("{series}{phase}.0");
        }
        style
    }

    /// `- [ ] 1.1 Text`.
    fn for_empty_checklist() -> Self {
        Self {
            form: ItemForm::Bullet(BulletForm {
                list: ListStyle::dashes(),
                has_emoji_marks: false,
                has_worded_boxes: false,
                nested_indent: String::new(),
            }),
            previous_id: Some("0.0".to_owned()),
            id_markup: IdMarkup {
                before: String::new(),
                after: " ".to_owned(),
            },
        }
    }

    pub fn insert_after(self, doc: &Document, neighbour: &Item, items: &[NewItem], numbers: &mut TakenNumbers) -> Edit {
        let block = &doc.blocks()[neighbour.source.block];
        let end = match self.form {
            ItemForm::Heading { .. } => subtree_end(doc, block.section),
            ItemForm::Bullet(_) | ItemForm::Row(_) => block.end,
        };
        let is_set_apart = self.is_set_apart();
        doc.insert_after(end, &self.write(items, numbers), is_set_apart)
    }

    /// `neighbour` is the item that this style is of.
    pub fn insert_before(
        mut self,
        doc: &Document,
        neighbour: &Item,
        items: &[NewItem],
        numbers: &mut TakenNumbers,
    ) -> Edit {
        if let ItemForm::Bullet(bullet) = &mut self.form {
            bullet.list.step_back();
        }
        let gap = if self.is_set_apart() { "\n\n" } else { "\n" };
        let start = doc.line_at(neighbour.offset(doc)).start;
        doc.replace_blocks(start..start, &(self.write(items, numbers) + gap))
    }

    /// Whether blank lines part the items.
    fn is_set_apart(&self) -> bool {
        match &self.form {
            ItemForm::Heading { .. } => true,
            ItemForm::Bullet(bullet) => bullet.list.is_loose,
            ItemForm::Row(_) => false,
        }
    }

    /// The items as Markdown.
    pub fn write(mut self, items: &[NewItem], numbers: &mut TakenNumbers) -> String {
        let mut sequence = IdSequence {
            latest: vec![self.previous_id],
        };
        let mut lines = Vec::new();
        for item in items {
            let text = literal::line(&item.text);
            let id = sequence.next_id(&text, item.depth, numbers);
            let with_id = match &id {
                Some(id) => self.id_markup.around(id, &text),
                None => text.clone(),
            };
            lines.push(match &mut self.form {
                ItemForm::Bullet(bullet) => bullet.line(item, &with_id),
                ItemForm::Heading { level, marks } => match marks.status_word(item.state) {
                    Some(word) => format!("{} {with_id}\n- **Status:** {word}\n", "#".repeat(*level)),
                    None => format!("{} {with_id} {}\n", "#".repeat(*level), item.state.emoji()),
                },
                ItemForm::Row(row) => match row.name_columns[..] {
                    [_number, _name] => row.line(item.state, &[id.as_deref().unwrap_or_default(), &text]),
                    _ => row.line(item.state, &[&with_id]),
                },
            });
        }
        lines.join("\n").trim_end().to_owned()
    }
}

/// Numbers a run of new items, nested ones included.
struct IdSequence {
    /// The id of the latest item at each depth.
    latest: Vec<Option<String>>,
}

impl IdSequence {
    /// The id to write before `text`. None if the text starts with a free id of its own, or items have no numbers.
    fn next_id(&mut self, text: &str, depth: usize, numbers: &mut TakenNumbers) -> Option<String> {
        self.latest.truncate(depth + 1);
        if self.latest.len() == depth {
            // The first item nested in 2.3 follows 2.3.0.
            let start = self.latest[depth - 1].as_ref().map(|outer| format!("{outer}.0"));
            self.latest.push(start);
        }
        if let Some(own) = ids::leading(&inline::plain(text))
            && !own.doubtful
            && numbers.take(own.id)
        {
            self.latest[depth] = Some(own.id.to_owned());
            return None;
        }
        let id = numbers.take_after(self.latest[depth].as_deref()?)?;
        self.latest[depth] = Some(id.clone());
        Some(id)
    }
}

/// What surrounds an id, such as `**` and `:** `.
pub struct IdMarkup {
    before: String,
    after: String,
}

impl IdMarkup {
    /// An item's text with its id before it.
    pub fn around(&self, id: &str, text: &str) -> String {
        format!("{}{id}{}{text}", self.before, self.after)
    }

    /// The markup around `id` in an item's Markdown.
    pub fn read(source: &str, id: Option<&str>) -> Self {
        const OPENING: [char; 2] = ['*', '['];
        const CLOSING: [char; 8] = ['*', ']', ':', '.', ')', ' ', '—', '：'];
        let (head, tail) = id.and_then(|id| source.split_once(id)).unwrap_or(("", ": "));
        let mut before = head[head.trim_end_matches(OPENING).len()..].to_owned();
        let mut after = tail[..tail.len() - tail.trim_start_matches(CLOSING).len()].to_owned();
        // Bold that runs on past the id, or starts after it, belongs to the text.
        let is_bold_id = before.contains("**") && after.contains("**") && !after.starts_with(" **");
        if !is_bold_id {
            before = before.replace('*', "");
            after = after.replace('*', "");
        }
        Self {
            before,
            after: format!("{} ", after.trim_end()),
        }
    }
}

struct BulletForm {
    list: ListStyle,
    has_emoji_marks: bool,
    has_worded_boxes: bool,
    /// The indent of the items that are nested in the latest outer one.
    nested_indent: String,
}

impl BulletForm {
    fn line(&mut self, item: &NewItem, text: &str) -> String {
        let mark = if self.has_emoji_marks {
            item.state.emoji().to_string()
        } else if self.has_worded_boxes
            && let Some(word) = Marks::PhaseStatus.status_word(item.state)
        {
            format!("[{word}]")
        } else {
            format!("[{}]", item.state.mark())
        };
        if item.depth > 0 {
            return format!("{}{}- {mark} {text}", self.nested_indent, "  ".repeat(item.depth - 1));
        }
        let prefix = self.list.next_prefix();
        self.nested_indent = indent_under(&prefix);
        format!("{prefix}{mark} {text}")
    }
}

/// The columns of a table whose rows are items.
struct RowForm {
    column_count: usize,
    status_column: usize,
    /// The column of an item's text, after that of its number if the table has one.
    name_columns: Vec<usize>,
}

impl RowForm {
    fn new(header: &str) -> Self {
        let items::StatusColumns {
            status: status_column,
            names: name_columns,
        } = items::status_columns(header).unwrap_or(items::StatusColumns {
            status: 1,
            names: vec![0],
        });
        Self {
            column_count: inline::cells(header).len(),
            status_column,
            name_columns,
        }
    }

    /// A row with `names` in the name columns.
    fn line(&self, state: State, names: &[&str]) -> String {
        let mut cells = vec![String::new(); self.column_count];
        cells[self.status_column] = state.label().to_owned();
        for (&column, name) in self.name_columns.iter().zip(names) {
            cells[column] = name.replace('|', "\\|");
        }
        format!("| {} |", cells.join(" | "))
    }
}
