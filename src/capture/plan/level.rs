//! Chooses the one level of a plan that holds its steps. A plan often tells its work twice, and describes it besides.

use std::collections::{HashMap, HashSet};

use super::entries::{Entries, Form, PlanStep};
use super::outline::PlanOutline;
use super::sections::{self, MIN_SERIES};
use super::tellings;
use crate::task::heading_status::HeadingStatus;
use crate::vocabulary::Topic;
use crate::vocabulary::plan_words::{METHODS, NOT_WORK, PART, TASK};

/// Some sections of a plan, and the steps that they give.
#[derive(Default)]
pub struct Level<'a> {
    pub sections: Vec<usize>,
    pub steps: Vec<PlanStep<'a>>,
    /// Nothing in the plan says that these are steps.
    pub is_guess: bool,
    /// A section that was left out though it lists more steps than these.
    pub rival: Option<usize>,
    /// Two of the sections that may tell one phase under different names.
    pub same_number: Option<(usize, usize)>,
    /// The later tellings of these sections, whose boxes are no other work.
    retellings: Vec<usize>,
}

impl<'a> Level<'a> {
    /// None if the sections give no steps.
    fn of(sections: Vec<usize>, steps_of: impl Fn(usize) -> Vec<PlanStep<'a>>) -> Option<Self> {
        let mut level = Self::default();
        for section in sections {
            let steps = steps_of(section);
            if !steps.is_empty() {
                level.sections.push(section);
                level.steps.extend(steps);
            }
        }
        if level.steps.is_empty() { None } else { Some(level) }
    }

    fn guessed(self) -> Self {
        Self { is_guess: true, ..self }
    }

    fn first_open_section(&self) -> Option<usize> {
        let open = self.steps.iter().find(|step| !step.item.state.is_closed())?;
        Some(open.block.section)
    }

    fn strongest_form(&self) -> Option<Form> {
        self.steps.iter().map(|step| step.form).max()
    }
}

/// An ExecPlan's Progress list, which is the record of the work unless other sections have boxes for it.
pub fn progress_list<'a>(outline: &PlanOutline<'a>) -> Option<Level<'a>> {
    let is_progress = |section: usize| outline.sections[section].topic == Some(Topic::Progress);
    let boxes = boxes_outside(outline, &[], |_| true);
    let (mut steps, others): (Vec<PlanStep>, Vec<PlanStep>) = boxes
        .into_iter()
        .partition(|step| outline.plan.ancestry(step.block.section).any(is_progress));
    let has_other_work = others.iter().any(|step| outline.may_hold_steps(step.block.section));
    if steps.is_empty() || has_other_work {
        return None;
    }
    for step in &mut steps {
        if is_progress(step.block.section) {
            step.item.phase = None;
        }
    }
    Some(Level {
        steps,
        ..Level::default()
    })
}

/// The surest level that the plan has, with the boxes for other work that stand beside it.
pub fn choose<'a>(outline: &PlanOutline<'a>) -> Option<Level<'a>> {
    let lists = lists_of_steps(outline);
    let mut listed: Vec<usize> = lists.iter().flat_map(|list| list.sections.clone()).collect();
    let series = worded_headings(outline, &|section| is_well_placed(outline, section));
    let named = if series
        .as_ref()
        .is_some_and(|series| outranks_lists(outline, series, &lists))
    {
        series
    } else {
        best_list(outline, lists)
    };
    let Some(mut level) = named.or_else(|| numbered_headings(outline)) else {
        return all_boxes(outline).or_else(|| guess(outline));
    };
    listed.extend(&level.sections);
    listed.extend(&level.retellings);
    let first_open = level.first_open_section();
    let is_other_work = |section| {
        let is_prerequisite = outline.nearest_topic(section) == Some(Topic::Risks);
        (outline.may_hold_steps(section) || is_prerequisite) && !is_self_review(outline, section, first_open)
    };
    level.steps = interleave(level.steps, boxes_outside(outline, &listed, is_other_work));
    Some(level)
}

/// Puts boxes among steps by their place in the plan. The steps keep their order, from whichever telling each is.
fn interleave<'a>(steps: Vec<PlanStep<'a>>, boxes: Vec<PlanStep<'a>>) -> Vec<PlanStep<'a>> {
    let mut all = Vec::new();
    let mut boxes = boxes.into_iter().peekable();
    for step in steps {
        while let Some(earlier) = boxes.next_if(|other| other.block.start < step.block.start) {
            all.push(earlier);
        }
        all.push(step);
    }
    all.extend(boxes);
    all
}

/// The ticked sections that end a plan whose other boxes are untouched. With no heading to say which boxes are steps,
/// only that tells the planner's review from work that was done out of order.
fn closing_review(outline: &PlanOutline) -> HashSet<usize> {
    let boxes = |section: usize| outline.sections[section].boxes.iter();
    let has_open = |section| boxes(section).any(|checkbox| !checkbox.state.is_closed());
    let has_closed = |section| boxes(section).any(|checkbox| checkbox.state.is_closed());
    let all = 0..outline.sections.len();
    let open: Vec<usize> = all
        .filter(|&section| has_open(section) && outline.may_hold_steps(section))
        .collect();
    let (Some(&first), Some(&last)) = (open.first(), open.last()) else {
        return HashSet::new();
    };
    if (first..=last).any(has_closed) {
        return HashSet::new();
    }
    let is_finished_work = |section: usize| {
        outline.nearest_topic(section) == Some(Topic::Progress)
            || HeadingStatus::of(outline.sections[section].title) != HeadingStatus::None
    };
    let after = last + 1..outline.sections.len();
    after
        .filter(|&section| is_self_review(outline, section, Some(first)) && !is_finished_work(section))
        .collect()
}

/// Whether a section's boxes are all ticked though it follows open steps: they check the plan, not the work.
fn is_self_review(outline: &PlanOutline, section: usize, first_open: Option<usize>) -> bool {
    let boxes = &outline.sections[section].boxes;
    let is_ticked = !boxes.is_empty() && boxes.iter().all(|checkbox| checkbox.state.is_closed());
    is_ticked && first_open.is_some_and(|open| open < section)
}

/// "Phase 1" comes again under Timeline and Risks, where it is no step.
fn is_well_placed(outline: &PlanOutline, section: usize) -> bool {
    let number = &outline.sections[section].number;
    number.as_ref().is_some_and(|number| number.word == TASK) || outline.may_hold_steps(outline.parent(section))
}

/// The outermost headings such as "Phase 1" and "Task 2". Of several series, the one with the most text is taken.
fn worded_headings<'a>(outline: &PlanOutline<'a>, is_wanted: &dyn Fn(usize) -> bool) -> Option<Level<'a>> {
    let word = |section: usize| {
        outline.sections[section]
            .number
            .as_ref()
            .map(|number| number.word.as_str())
    };
    let mut headings = outline.outermost(0, &|section| {
        outline.sections[section].is_worded() && is_wanted(section)
    });
    let mut blocks_by_word = HashMap::new();
    for &section in &headings {
        *blocks_by_word.entry(word(section)).or_insert(0) += outline.plan.subtree(section).len() + 1;
    }
    let main_word = headings
        .iter()
        .rev()
        .map(|&section| word(section))
        .max_by_key(|word| blocks_by_word[word])?;
    let of_main_word = headings.iter().filter(|&&section| word(section) == main_word);
    let parents: HashSet<usize> = of_main_word.map(|&section| outline.parent(section)).collect();
    headings.retain(|&section| parents.contains(&outline.parent(section)));
    let mut level = Level::default();
    for same in tellings::group(outline, &headings) {
        let steps = tellings::steps(outline, &same);
        if !steps.is_empty() {
            level.sections.push(same[0]);
            level.retellings.extend(&same[1..]);
            level.steps.extend(steps);
        }
    }
    level.same_number = tellings::same_number(outline, &level.sections);
    if level.steps.is_empty() { None } else { Some(level) }
}

/// Beside a list of steps, a lone "Phase 2" is a remark and a "Part 1" is a chapter.
fn outranks_lists(outline: &PlanOutline, series: &Level, lists: &[Level]) -> bool {
    let mut numbers = series
        .sections
        .iter()
        .filter_map(|&section| outline.sections[section].number.as_ref());
    lists.is_empty() || (series.sections.len() >= MIN_SERIES && numbers.any(|number| number.word != PART))
}

/// Each section such as "Steps" or "Checklist". Those such as "Backend changes" and "Frontend changes" make one list.
fn lists_of_steps<'a>(outline: &PlanOutline<'a>) -> Vec<Level<'a>> {
    let found = outline.outermost(0, &|section| {
        let heading = &outline.sections[section];
        heading.is_worded() || (heading.announces_steps() && !outline.is_under_any_word(section, NOT_WORK))
    });
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut positions = HashMap::new();
    for section in found {
        let heading = &outline.sections[section];
        if heading.is_worded() {
            continue;
        }
        let name = if heading.is_plain { heading.key.as_str() } else { "" };
        let position = *positions.entry(name).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(section);
    }
    let levels = groups.into_iter();
    levels
        .filter_map(|group| Level::of(group, |section| sections::of_list(outline, section)))
        .collect()
}

/// The list whose steps are marked most clearly, then the longest.
fn best_list<'a>(outline: &PlanOutline<'a>, mut lists: Vec<Level<'a>>) -> Option<Level<'a>> {
    let first_open = lists.iter().filter_map(Level::first_open_section).min();
    let review = closing_review(outline);
    lists.retain(|list| {
        let closes_plan = list.steps.iter().all(|step| review.contains(&step.block.section));
        // A plain "Checklist" that is all ticked may be the record of finished work.
        let is_review = |&section: &usize| {
            !outline.sections[section].is_plain && (closes_plan || is_self_review(outline, section, first_open))
        };
        !list.sections.iter().all(is_review)
    });
    lists.sort_by_key(|list| (list.strongest_form(), list.steps.len()));
    let mut best = lists.pop()?;
    let is_order = outline.sections[best.sections[0]].is_order();
    let rival = lists.iter().rfind(|list| list.steps.len() > best.steps.len());
    // An order of work sums up the other sections, so it is shorter by design.
    if !is_order {
        best.rival = rival.map(|list| list.sections[0]);
    }
    Some(best)
}

/// Headings with bare numbers, unless one of them is a chapter such as "1. Overview".
fn numbered_headings<'a>(outline: &PlanOutline<'a>) -> Option<Level<'a>> {
    let headings = outline.outermost(0, &|section| {
        outline.sections[section].number.is_some() && outline.may_hold_steps(outline.parent(section))
    });
    let is_chapter = |&section: &usize| {
        let heading = &outline.sections[section];
        heading.is_plain || matches!(heading.topic, Some(Topic::Goal | Topic::Summary))
    };
    if headings.iter().any(is_chapter) {
        return None;
    }
    let may_be_chapters = headings.iter().any(|&section| outline.is_drawing(section));
    let level = Level::of(headings, |section| sections::of_numbered(outline, section))?;
    Some(if may_be_chapters { level.guessed() } else { level })
}

/// The checkboxes of the wanted sections that are in none of `taken`.
fn boxes_outside<'a>(
    outline: &PlanOutline<'a>,
    taken: &[usize],
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<PlanStep<'a>> {
    let taken: HashSet<&usize> = taken.iter().collect();
    let mut steps = Vec::new();
    for (index, section) in outline.sections.iter().enumerate() {
        if section.boxes.is_empty() || section.is_left_out() {
            continue;
        }
        if is_wanted(index) && !outline.plan.ancestry(index).any(|outer| taken.contains(&outer)) {
            steps.extend(Entries::of(outline, index).boxes());
        }
    }
    steps
}

fn all_boxes<'a>(outline: &PlanOutline<'a>) -> Option<Level<'a>> {
    let review = closing_review(outline);
    let is_work = |section: &usize| !outline.sections[*section].is_left_out() && !review.contains(section);
    let sections = (0..outline.sections.len()).filter(is_work);
    Level::of(sections.collect(), |section| Entries::of(outline, section).boxes())
}

/// What is most like steps in a plan that names none.
fn guess<'a>(outline: &PlanOutline<'a>) -> Option<Level<'a>> {
    let possible = || (0..outline.sections.len()).filter(|&section| outline.may_hold_steps(section));
    let numbered_lists = |sections| Level::of(sections, |section| Entries::of(outline, section).numbered());
    let is_method = |&section: &usize| {
        matches!(outline.nearest_topic(section), Some(Topic::Steps | Topic::Next))
            || outline.is_under_any_word(section, METHODS)
    };
    let level = worded_headings(outline, &|_| true)
        .or_else(|| numbered_lists(possible().filter(is_method).collect()))
        .or_else(|| headings_with_files(outline))
        .or_else(|| numbered_lists(possible().collect()))?;
    let is_whole_plan = level
        .sections
        .iter()
        .all(|&section| outline.sections[section].title.is_empty());
    Some(if is_whole_plan { level } else { level.guessed() })
}

/// Headings such as "New route: `src/api.py`".
fn headings_with_files<'a>(outline: &PlanOutline<'a>) -> Option<Level<'a>> {
    let headings = outline.outermost(0, &|section| {
        let may_be_work = outline.may_hold_steps(section) || outline.nearest_topic(section) == Some(Topic::KeyFiles);
        may_be_work && outline.names_file(section)
    });
    if headings.len() < MIN_SERIES {
        return None;
    }
    Level::of(headings, |section| {
        Vec::from_iter(sections::of_heading(outline, section))
    })
}
