//! A plan that comes from outside a task, and how the task takes it up. Creating and updating a task share this.

use anyhow::Result;

use super::Context;
use crate::advice::{Advice, Argument, Call, Operation, Value, advice};
use crate::capture;
use crate::edit::Editor;
use crate::error::ErrorKind;
use crate::markdown::Document;
use crate::project::boundary::Access;
use crate::project::state::plans;
use crate::project::{Location, Project};
use crate::sys::{Changeset, read};
use crate::task::{Change, Effect, Item, NewItem, Role, State};
use crate::text::secrets;
use crate::vocabulary::Vocabulary;

/// How many steps a warning names. It gives the ids of all.
const MAX_NAMED_STEPS: usize = 8;

pub enum PlanSource {
    Given(Box<Document>),
    /// The newest plan that was captured from an agent's plan mode.
    LastCaptured,
}

pub(super) struct IncomingPlan {
    pub doc: Document,
    /// For a captured plan, the effect that tells the caller which one was taken.
    pub capture: Option<Effect>,
    /// Why a captured plan may not be the one that the caller means, and whether some of it was masked.
    pub warnings: Vec<Advice>,
    /// The session that proposed a captured plan.
    pub planner: Option<String>,
    /// A captured plan as it is stored, by which it is found again.
    stored_text: Option<String>,
}

impl IncomingPlan {
    pub fn load(context: &Context, source: PlanSource) -> Result<Self> {
        let plan = match source {
            PlanSource::Given(doc) => Self {
                doc: *doc,
                capture: None,
                warnings: Vec::new(),
                planner: None,
                stored_text: None,
            },
            PlanSource::LastCaptured => {
                let captured = plans::last(&context.env, &context.project)?;
                let doubt = captured.doubt(&context.env).map(|doubt| {
                    advice![
                        doubt,
                        "; if you meant another, `",
                        Call::new(Operation::Undo),
                        "` reverts this"
                    ]
                });
                // A hook took this text unasked, and now it goes into a tracked file.
                let text = secrets::without_unclear_lines(&secrets::mask(&captured.text));
                let mut warnings = Vec::from_iter(doubt);
                if text != captured.text || text.contains(secrets::MASK) {
                    warnings.push(advice![
                        "what is private or may be a secret was left out of the plan; `",
                        Argument::Named("plan", Value::Placeholder("FILE")),
                        "` takes a plan as it is"
                    ]);
                }
                let doc = Document::new(text);
                let taken = Effect::PlanTaken {
                    title: capture::plan::title(&doc),
                    is_approved: captured.approved,
                };
                Self {
                    doc,
                    capture: Some(taken),
                    warnings,
                    planner: captured.session,
                    stored_text: Some(captured.text),
                }
            }
        };
        if plan.doc.text().trim().is_empty() {
            return Err(ErrorKind::BadInput.error(
                "the plan is empty",
                "nothing was written; check the file or the pipe that it came from",
            ));
        }
        Ok(plan)
    }

    /// Adds the plan's steps to an existing task, and stores the plan. The earlier plan is kept beside it. A bug's log
    /// stays where it is, with the plan beside it.
    pub fn adopt(
        &self,
        context: &Context,
        location: &Location,
        editor: &mut Editor,
        changeset: &mut Changeset,
    ) -> Result<()> {
        let project = &context.project;
        if let Some(layout) = location.layout {
            return Err(ErrorKind::BadInput.error(
                format!(
                    "{} has the {} layout, so devdocs does not replace its plan",
                    location.name, layout.name
                ),
                advice!["edit its own files, or add steps with ", Argument::Flag("add")],
            ));
        }
        if let Some(taken) = &self.capture {
            editor.receipt.effects.push(taken.clone());
        }
        editor.receipt.warnings.extend(self.warnings.clone());
        let earlier = editor.task.file(Role::Plan).map(|file| file.doc.clone());
        if let Some(earlier) = &earlier {
            self.warn_of_lost_steps(earlier, editor, &project.config.sections);
        }
        add_steps_and_key_files(&self.doc, editor, &project.config.sections)?;
        if earlier
            .as_ref()
            .is_some_and(|earlier| earlier.text() == self.doc.text())
        {
            return Ok(());
        }
        if editor.task.has_investigation() {
            if let Some(file) = keep_dated_copy(context, location, &self.doc, changeset)? {
                editor.receipt.effects.push(Effect::PlanKept { file });
            }
            return Ok(());
        }
        if let Some(earlier) = &earlier
            && let Some(file) = keep_dated_copy(context, location, earlier, changeset)?
        {
            editor.receipt.effects.push(Effect::EarlierPlanKept { file });
        }
        let path = location.writable_path(project, Role::Plan)?;
        let shown = project.display_path(&path);
        changeset.write(path, &shown, earlier.as_ref(), &self.doc)?;
        editor.receipt.effects.push(Effect::PlanAdopted);
        Ok(())
    }

    /// Stops the hooks from saying that a captured plan waits for a task.
    pub fn mark_used(&self, project: &Project) {
        if let Some(text) = &self.stored_text {
            plans::mark_used(project, text);
        }
    }

    /// Names the items that the earlier plan has as steps and this one lacks. They stay on the checklist.
    fn warn_of_lost_steps(&self, earlier: &Document, editor: &mut Editor, vocabulary: &Vocabulary) {
        let of_earlier_plan = editor.items_for_steps(&capture::plan::derive(earlier, vocabulary).items);
        let of_new_plan = editor.items_for_steps(&capture::plan::derive(&self.doc, vocabulary).items);
        let mut open = Vec::new();
        let mut done = Vec::new();
        for &index in of_earlier_plan.difference(&of_new_plan) {
            let item = &editor.task.checklist.items[index];
            match item.state {
                State::Done => done.push(item),
                State::Dropped => {}
                State::Open | State::Doing | State::Blocked => open.push(item),
            }
        }
        if !open.is_empty() {
            let ids: Vec<&str> = open.iter().map(|item| item.id.as_str()).collect();
            editor.receipt.warnings.push(advice![
                format!("the new plan lacks steps that are still open ({}); `", labels(&open)),
                Argument::Named("drop", Value::Text(ids.join(","))),
                "` drops them",
            ]);
        }
        if !done.is_empty() {
            let warning = format!("the new plan lacks steps that are done ({})", labels(&done));
            editor.receipt.warnings.push(warning.into());
        }
    }
}

fn labels(items: &[&Item]) -> String {
    let mut labels: Vec<String> = items.iter().take(MAX_NAMED_STEPS).map(|item| item.label()).collect();
    if items.len() > MAX_NAMED_STEPS {
        labels.push(format!("and {} more", items.len() - MAX_NAMED_STEPS));
    }
    labels.join("; ")
}

/// Adds the steps that the checklist lacks, and the files that the plan names.
pub(super) fn add_steps_and_key_files(plan: &Document, editor: &mut Editor, vocabulary: &Vocabulary) -> Result<()> {
    let steps = capture::plan::derive(plan, vocabulary);
    editor
        .receipt
        .warnings
        .extend(steps.doubts.into_iter().map(Advice::from));
    let count_before = editor.task.checklist.items.len();
    let known = editor.items_for_steps(&steps.items).len();
    editor.apply(&Change::Steps(steps.items.clone()))?;
    if let Some(reason) = steps.unsure {
        // Items that were on the checklist before have been seen, and may have been worked on.
        let guessed = if known == 0 { steps.items.as_slice() } else { &[] };
        let call = call_to_give_steps(editor, guessed);
        editor.receipt.warnings.push(advice![
            reason,
            "; to give the steps yourself, add them as in `",
            call,
            "`"
        ]);
    }
    if count_before > 0 && editor.task.checklist.items.len() > count_before {
        reopen_closing_item(editor)?;
    }
    let context_file = editor.task.file(Role::Context).map(|file| &file.doc);
    if let Some(change) = capture::plan::key_files(plan, context_file, vocabulary) {
        editor.apply(&change)?;
    }
    Ok(())
}

/// The call that puts the user's own steps in the place of guessed ones.
fn call_to_give_steps(editor: &Editor, guessed: &[NewItem]) -> Call {
    let indices = editor.items_for_steps(guessed);
    let items = indices.iter().map(|&index| &editor.task.checklist.items[index]);
    let open: Vec<&Item> = items
        .filter(|item| !item.state.is_closed() && !capture::plan::is_closing_item(&item.text))
        .collect();
    let mut call = Call::on_task(Operation::Update, &editor.task.argument);
    if let Some(last) = open.last() {
        let ids: Vec<&str> = open.iter().map(|item| item.id.as_str()).collect();
        call = call.named("drop", Value::Text(ids.join(",")));
        // Else the steps would join the phase of the next open item, which is the closing one.
        let phase = &editor.task.checklist.phases[last.phase].name;
        if !phase.is_empty() {
            call = call.named("phase", Value::Text(phase.clone()));
        }
    }
    call.named("add", Value::Example("The first step"))
}

/// Work that was verified before it gained steps has to be verified again.
fn reopen_closing_item(editor: &mut Editor) -> Result<()> {
    let mut items = editor.task.checklist.items.iter();
    match items.rfind(|item| capture::plan::is_closing_item(&item.text)) {
        Some(closing) if closing.state == State::Done => editor.apply(&Change::SetState {
            item: closing.id.clone(),
            state: State::Open,
        }),
        _ => Ok(()),
    }
}

/// Stores a plan under the first free name with today's date, and returns that file. `None` if one of today's copies
/// already holds this text.
fn keep_dated_copy(
    context: &Context,
    location: &Location,
    plan: &Document,
    changeset: &mut Changeset,
) -> Result<Option<String>> {
    let today = context.env.today();
    let mut ending = format!("plan-{today}");
    let mut copy_number = 1;
    loop {
        let path = location.new_path(&ending);
        let shown = context.project.display_path(&path);
        location.admit(&context.project, &path, Access::Edit)?;
        let Some(existing) = read::optional_document(&path, &shown)? else {
            changeset.write(path, &shown, None, plan)?;
            return Ok(Some(shown));
        };
        if existing.text() == plan.text() {
            return Ok(None);
        }
        copy_number += 1;
        ending = format!("plan-{today}-{copy_number}");
    }
}
