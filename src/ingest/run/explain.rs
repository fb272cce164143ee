//! Works a project's rows out again from the kept bytes, to say why they are as they are.

use super::reparse::catch_up;
use super::updater::{Mode, Updater};
use super::{Event, Reporter};
use crate::error::Result;
use crate::ingest::plan::ProjectUpdate;
use crate::reconcile::explain::{Explainer, Explanation, Question};
use crate::store::{self, Connection, Counts, Writer};

/// It works on a copy of the store, which may be of any format. With no `project`, it asks each in turn.
pub fn explain(
    db: &Connection,
    project: Option<&str>,
    question: Question,
    observe: &dyn Fn(Event),
) -> Result<Vec<Explanation>> {
    let (mut updater, reporter) =
        (Updater::new(Writer::begin(store::copy_of(db)?)?)?, Reporter { observe, counts: Counts::default() });
    catch_up(&mut updater, &reporter)?;
    let projects =
        project.map_or_else(|| updater.store.all_projects(), |name| Ok(vec![updater.store.existing_project(name)?]))?;
    let mut explanations = Vec::new();
    for project in projects {
        let mut update = ProjectUpdate::start(&updater.store, &project.name)?;
        let mode = Mode { distrusts_rows: true, ..Mode::default() };
        let Some((planned, _)) = updater.plan(&mut update, mode, &reporter)? else { continue };
        let (rows, _) = updater.rows(&planned, &mut update, &reporter)?;
        let locators = update.members.iter().map(|member| &member.locator).collect();
        explanations
            .extend(Explainer { project: &project.name, locators, plan: &planned.plan, rows: &rows }.answer(question));
    }
    Ok(explanations)
}
