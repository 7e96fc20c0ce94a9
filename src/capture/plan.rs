//! What a plan gives a new task: its steps as items, and the files that it names.

use std::collections::HashSet;

use crate::markdown::{Block, Document, Kind, inline};
use crate::task::{Change, NewItem, NoteEntry, State, heading_status, ids, items, paths};
use crate::text;
use crate::vocabulary;
use crate::vocabulary::{Topic, Vocabulary};

const LONGEST_STEP: usize = 200;
const MAX_KEY_FILES: usize = 40;
/// Words in the headings of lists that are no steps, of lists that only check the steps, and of files that are only read.
const NOT_WORK: &str =
    "alternative|alternatives|options|considered|cause|causes|problem|problems|assumptions|references";
const CHECKS: &str = "verification|verify|validation|testing|criteria|acceptance";
const NOT_CHANGED: &str = "reference|references|read|unchanged";
/// Headings over a plan's steps that in a context file would mean something else.
const REMEDIES: &str = "fix|the fix|proposed fix|solution|proposed changes";

/// Its steps, phases or numbered entries, with their checkboxes; else one item for each file to change.
pub fn derive(plan: &Document, vocabulary: &Vocabulary) -> Vec<NewItem> {
    let reader = Reader::new(plan, vocabulary);
    let sections = 0..plan.sections().len();
    let mut found: Vec<(usize, NewItem)> = sections.clone().flat_map(|section| reader.steps_of(section)).collect();
    let boxes = reader.boxes();
    let is_work = |(offset, _): &(usize, NewItem)| {
        plan.block_at(*offset)
            .is_some_and(|block| !reader.is_about(block.section, CHECKS))
    };
    if found.is_empty() && !boxes.iter().any(is_work) {
        let candidates =
            sections.filter(|&section| reader.may_hold_steps(section) && !reader.is_about(section, NOT_WORK));
        found = candidates.flat_map(|section| reader.entries(section, true)).collect();
    }
    let mut steps = Vec::new();
    if !found.iter().chain(&boxes).any(is_work) {
        let is_to_change =
            |section| reader.topic_around(section) == Some(Topic::KeyFiles) && !reader.is_about(section, NOT_CHANGED);
        steps.extend(
            named_files(plan, is_to_change)
                .iter()
                .map(|file| NewItem::new(&format!("Change {file}"), None)),
        );
    }
    found.extend(boxes);
    found.sort_by_key(|(offset, _)| *offset);
    steps.extend(found.into_iter().map(|(_, step)| step));
    steps
}

/// Appends the files that the plan names, and `context` does not, to Key Files.
pub fn key_files(plan: &Document, context: Option<&Document>, vocabulary: &Vocabulary) -> Option<Change> {
    let listed = context.and_then(|doc| Some((doc, doc.subtree(vocabulary.section_to_write(doc, Topic::KeyFiles)?))));
    let known: HashSet<&str> = listed
        .iter()
        .flat_map(|(doc, blocks)| blocks.iter().flat_map(|block| paths::mentions(doc.slice(&block.text))))
        .map(|mention| mention.path)
        .collect();
    let is_new = |file: &String| {
        paths::mentions(file)
            .first()
            .is_some_and(|mention| !known.contains(mention.path))
    };
    let entries: Vec<NoteEntry> = named_files(plan, |_| true)
        .into_iter()
        .take(MAX_KEY_FILES)
        .filter(is_new)
        .map(NoteEntry::Text)
        .collect();
    (!entries.is_empty()).then(|| Change::Append {
        heading: Topic::KeyFiles.heading().to_owned(),
        entries,
    })
}

/// The plan's first heading, or its first line.
pub fn title(plan: &Document) -> String {
    text::shorten(
        &plan
            .blocks()
            .iter()
            .find(|block| block.is_prose())
            .map(|block| plan.plain(block))
            .unwrap_or_default(),
        80,
    )
}

/// Each file once, in code marks, with what the plan says of it where an entry starts with it.
fn named_files(plan: &Document, in_section: impl Fn(usize) -> bool) -> Vec<String> {
    let mut files: Vec<(&str, String)> = Vec::new();
    let mut positions = std::collections::HashMap::new();
    for block in plan
        .blocks()
        .iter()
        .filter(|block| block.is_prose() && in_section(block.section))
    {
        let source = plan.slice(&block.text);
        for mention in paths::mentions(source)
            .into_iter()
            .filter(|mention| !mention.path.ends_with('/'))
        {
            let position = *positions.entry(mention.path).or_insert(files.len());
            if position == files.len() {
                files.push((mention.path, String::new()));
            }
            let leads = block.kind != Kind::Paragraph
                && mention.range.start < 8
                && !source[..mention.range.start].contains(char::is_alphabetic);
            if leads && files[position].1.is_empty() {
                let remark = inline::plain(
                    source[mention.range.end..].trim_start_matches(|c: char| c.is_ascii_digit() || "`*:-".contains(c)),
                );
                files[position].1 = remark.trim_matches([' ', '|', '-', '—', '–', ':']).replace(" | ", ", ");
            }
        }
    }
    let full_names: HashSet<&str> = files
        .iter()
        .filter_map(|(path, _)| Some(path.rsplit_once('/')?.1))
        .collect();
    let describe = |(path, remark): &(&str, String)| {
        if remark.is_empty() {
            format!("`{path}`")
        } else {
            format!("`{path}`: {}", text::shorten(remark, 100))
        }
    };
    files
        .iter()
        .filter(|(path, _)| !full_names.contains(path))
        .map(describe)
        .collect()
}

struct Reader<'a> {
    plan: &'a Document,
    topics: Vec<Option<Topic>>,
    boxes: Vec<items::Checkbox>,
    /// Whether each section's own body holds a checkbox.
    boxed: Vec<bool>,
    /// Whether each section is a list of steps, a phase or a step.
    stepwise: Vec<bool>,
}

impl<'a> Reader<'a> {
    fn new(plan: &'a Document, vocabulary: &Vocabulary) -> Self {
        let sections = plan.sections();
        let topics: Vec<_> = sections
            .iter()
            .enumerate()
            .map(|(index, section)| {
                let is_remedy = text::is_listed(REMEDIES, &text::key(&section.title));
                is_remedy
                    .then_some(Topic::Steps)
                    .or_else(|| vocabulary.topic(&section.title))
                    .filter(|_| index > 0 && !plan.is_title(index))
            })
            .collect();
        let (boxes, mut boxed, mut stepwise) = (
            items::boxes(plan),
            vec![false; sections.len()],
            vec![false; sections.len()],
        );
        let is_box = |block: &Block| inline::box_mark(plan.slice(&block.text)).is_some();
        for block in boxes.iter().map(|written| &plan.blocks()[written.block]) {
            // A box under a numbered step is a part of that step.
            let outer = block.parent.map(|parent| &plan.blocks()[parent]);
            boxed[block.section] |= !outer.is_some_and(|outer| is_box(outer) || is_entry(plan, outer, true));
        }
        let mut reader = Self {
            plan,
            topics,
            boxes,
            boxed,
            stepwise: Vec::new(),
        };
        let mut seen = HashSet::new();
        let has_numbered_list: Vec<bool> = (0..sections.len())
            .map(|section| plan.body(section).iter().any(|block| is_entry(plan, block, true)))
            .collect();
        // Beside a heading such as "Implementation Phases", a "Part 1" is a chapter.
        let has_list = sections
            .iter()
            .any(|section| vocabulary.plain_topic(&section.title) == Some(Topic::Steps));
        for (index, section) in sections.iter().enumerate().skip(1) {
            let parent = section.parent.unwrap_or(0);
            let is_list = vocabulary.plain_topic(&section.title) == Some(Topic::Steps)
                || reader.topics[index] == Some(Topic::Steps) && text::key(&section.title).split(' ').count() <= 3;
            // "Phase 1" comes again under Timeline and Risks.
            let is_phase = numbering(&section.title).is_some_and(|id| {
                id.starts_with(char::is_alphabetic)
                    && id.len() > 3
                    && reader.may_hold_steps(parent)
                    && (stepwise[parent] || !(has_list && id.starts_with("Part")) && seen.insert(id.to_lowercase()))
            });
            let is_step = stepwise[parent]
                && (numbering(&section.title).is_some()
                    || reader.topics[parent] == Some(Topic::Steps)
                        && reader.topics[index].is_none()
                        && !has_numbered_list[parent]);
            stepwise[index] = (is_list || is_phase || is_step) && !plan.is_title(index) && !reader.is_aside(index);
        }
        if !stepwise.contains(&true) {
            // Numbered headings are steps only if none of them is a chapter such as "1. Overview".
            let numbered: Vec<usize> = (1..sections.len())
                .filter(|&index| {
                    numbering(&sections[index].title).is_some()
                        && reader.may_hold_steps(sections[index].parent.unwrap_or(0))
                })
                .collect();
            if numbered.iter().all(|&index| {
                vocabulary.plain_topic(&sections[index].title).is_none()
                    && !matches!(reader.topics[index], Some(Topic::Goal | Topic::Summary))
            }) {
                numbered.into_iter().for_each(|index| stepwise[index] = true);
            }
        }
        reader.stepwise = stepwise;
        reader
    }

    fn title(&self, section: usize) -> &str {
        &self.plan.sections()[section].title
    }

    fn topic_around(&self, section: usize) -> Option<Topic> {
        self.plan.ancestry(section).find_map(|section| self.topics[section])
    }

    fn is_aside(&self, section: usize) -> bool {
        self.plan
            .ancestry(section)
            .any(|section| vocabulary::is_set_aside(self.title(section)))
    }

    /// Whether a heading around the section holds one of `words`.
    fn is_about(&self, section: usize, words: &str) -> bool {
        let holds = |section| {
            text::key(self.title(section))
                .split(' ')
                .any(|word| text::is_listed(words, word))
        };
        self.plan.ancestry(section).any(holds)
    }

    fn may_hold_steps(&self, section: usize) -> bool {
        let numbered = numbering(self.title(section)).is_some_and(|id| id.starts_with(char::is_alphabetic));
        !self.is_aside(section)
            && (numbered
                || matches!(
                    self.topic_around(section),
                    None | Some(Topic::Steps | Topic::Approach | Topic::Next)
                ))
    }

    /// The steps that a section gives, apart from checkboxes: its entries, or its heading.
    fn steps_of(&self, section: usize) -> Vec<(usize, NewItem)> {
        let own = &self.plan.sections()[section];
        if !self.stepwise[section]
            || (section..own.nested.end)
                .any(|inner| self.boxed[inner] && (self.stepwise[inner] || numbering(&own.title).is_some()))
        {
            return Vec::new();
        }
        if own.nested.clone().any(|inner| self.stepwise[inner]) {
            return Vec::new();
        }
        let id = numbering(&own.title).map(str::to_lowercase);
        let is_chapter = id.as_ref().is_none_or(|id| {
            id.starts_with(char::is_numeric) && !own.parent.is_some_and(|parent| self.stepwise[parent])
        });
        let is_list = is_chapter && self.topics[section] == Some(Topic::Steps);
        let is_phase = id
            .as_ref()
            .is_some_and(|id| PHASE_WORDS.iter().any(|word| id.starts_with(word)));
        let mut entries = Vec::new();
        if is_list || is_phase {
            entries = self.entries(section, true);
            entries = if entries.is_empty() {
                self.labelled_entries(section)
            } else {
                entries
            };
            entries = if entries.is_empty() {
                self.entries(section, false)
            } else {
                entries
            };
        }
        if entries.is_empty()
            && !is_list
            && let Some(heading) = own.heading
        {
            let above = own
                .parent
                .filter(|&parent| self.stepwise[parent])
                .and_then(|parent| self.phase_name(parent));
            let phase = if is_phase { Some(own.title.clone()) } else { above };
            let state = if heading_status::HeadingStatus::of(&own.title) == heading_status::HeadingStatus::Complete {
                State::Done
            } else {
                State::Open
            };
            entries.push((
                self.plan.blocks()[heading].start,
                NewItem {
                    text: step_text(&own.title),
                    phase,
                    state,
                    depth: 0,
                },
            ));
        }
        entries
    }

    /// A section's outermost list entries, numbered or not.
    fn entries(&self, section: usize, numbered: bool) -> Vec<(usize, NewItem)> {
        let phase = self.phase_name(section);
        let step = |block: &Block| {
            (
                block.start,
                NewItem::new(&step_text(&self.plan.plain(block)), phase.as_deref()),
            )
        };
        self.plan
            .body(section)
            .iter()
            .filter(|block| is_entry(self.plan, block, numbered))
            .map(step)
            .filter(|(_, step)| !step.text.is_empty())
            .collect()
    }

    /// Steps that are no list: paragraphs such as "**Step 1: …**", and the rows of a table that numbers them.
    fn labelled_entries(&self, section: usize) -> Vec<(usize, NewItem)> {
        let phase = self.phase_name(section);
        let step = |block: &Block| {
            let source = self.plan.slice(&block.text);
            let text = match block.kind {
                Kind::Paragraph if block.parent.is_none() => inline::plain(source.split(['\n', '\r']).next()?),
                Kind::Row { .. } => {
                    let cells = inline::cells(source)
                        .into_iter()
                        .take(2)
                        .map(|cell| inline::plain(&source[cell]));
                    cells.collect::<Vec<_>>().join(": ")
                }
                _ => return None,
            };
            ids::leading(&text).filter(|leading| !leading.doubtful && !leading.rest.is_empty())?;
            Some((block.start, NewItem::new(&step_text(&text), phase.as_deref())))
        };
        self.plan.body(section).iter().filter_map(step).collect()
    }

    /// The heading of a section's phase. "Steps" and "Tasks" say nothing, so the heading above them is taken.
    fn phase_name(&self, section: usize) -> Option<String> {
        let is_generic = |section: usize| {
            numbering(self.title(section)).is_none_or(|id| id.starts_with(|c: char| c.is_ascii_digit()))
                && matches!(self.topics[section], Some(Topic::Steps | Topic::Approach | Topic::Next))
                && text::key(self.title(section)).split(' ').count() <= 3
        };
        let lineage = || self.plan.ancestry(section);
        let numbered = lineage().find(|&section| {
            self.stepwise[section] && numbering(self.title(section)).is_some() && !is_generic(section)
        });
        numbered
            .or_else(|| lineage().find(|&section| !is_generic(section)))
            .map(|section| self.title(section).to_owned())
    }

    fn boxes(&self) -> Vec<(usize, NewItem)> {
        let phases: Vec<_> = (0..self.boxed.len())
            .map(|section| {
                (!self.plan.body(section).is_empty() && !self.is_aside(section)).then(|| self.phase_name(section))
            })
            .collect();
        let step = |written: &items::Checkbox| {
            let block = &self.plan.blocks()[written.block];
            let depth = if let Kind::Bullet { depth, .. } = block.kind {
                depth
            } else {
                0
            };
            let step = NewItem {
                text: step_text(&written.text),
                phase: phases[block.section].clone()?,
                state: written.state,
                depth,
            };
            (!step.text.is_empty()).then_some((block.start, step))
        };
        self.boxes.iter().filter_map(step).collect()
    }
}

/// A numbered heading with one of these words holds steps. With another, such as "Step 2", it is one.
const PHASE_WORDS: [&str; 13] = [
    "phase",
    "stage",
    "milestone",
    "part",
    "sprint",
    "阶段",
    "단계",
    "フェーズ",
    "этап",
    "фаза",
    "faza",
    "etap",
    "fase",
];

/// A heading's leading ID, or one such as "Phase A".
fn numbering(title: &str) -> Option<&str> {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    let lettered = || {
        let (word, rest) = title.split_once(' ')?;
        let is_letter =
            rest.starts_with(|c: char| c.is_ascii_uppercase()) && !rest[1..].starts_with(char::is_alphanumeric);
        (is_letter && PHASE_WORDS.contains(&word.to_lowercase().as_str())).then(|| &title[..word.len() + 2])
    };
    ids::leading(title).map(|leading| leading.id).or_else(lettered)
}

fn is_entry(plan: &Document, block: &Block, numbered: bool) -> bool {
    block.is_bullet()
        && block.parent.is_none()
        && inline::box_mark(plan.slice(&block.text)).is_none()
        && plan.text().as_bytes()[block.start].is_ascii_digit() == numbered
}

/// Without the plan's own number, and no longer than a sentence or two. The plan keeps the rest.
fn step_text(plain: &str) -> String {
    let bare = ids::leading(plain)
        .filter(|leading| !leading.doubtful && !leading.rest.is_empty())
        .map_or(plain, |leading| leading.rest);
    let start = &bare[..bare.char_indices().nth(LONGEST_STEP).map_or(bare.len(), |(at, _)| at)];
    match start
        .rfind(". ")
        .or(start.rfind('。'))
        .filter(|_| start.len() < bare.len())
    {
        Some(end) => start[..end].to_owned(),
        None => text::shorten(bare.trim_end_matches([':', '：']), LONGEST_STEP),
    }
}
