//! Works a project's rows out again from the kept bytes, to say why they are as they are.

use std::collections::BTreeSet;
use std::path::Path;

use super::reparse::catch_up;
use super::updater::{Mode, Updater};
use super::{Event, Reporter};
use crate::error::Result;
use crate::ingest::plan::ProjectUpdate;
use crate::model::snapshot::Snapshot;
use crate::model::{Fact, Reason};
use crate::reconcile;
use crate::reconcile::explain::{Explainer, Explanation, Question};
use crate::sources::folder::{self, NO_RELEASE};
use crate::store::{self, Connection, Counts, Writer};

/// It works on a copy of the store, which may be of any format. With no `project`, it asks each in turn.
/// `base` is where the store's relative paths start.
pub fn explain(
    db: &Connection,
    base: &Path,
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
        let mut files = Vec::new();
        if matches!(question, Question::Sources) {
            files.extend(passed_over_in_git(&updater.store, &update).chain(passed_over_in_folders(base, &update)));
        }
        let mode = Mode { distrusts_rows: true, ..Mode::default() };
        let Some((planned, _)) = updater.plan(&mut update, mode, &reporter)? else { continue };
        let (testimony, _) = updater.testimony(&planned, &mut update, &reporter)?;
        let listed = &reconcile::list(&planned.plan, testimony, &project.name, &updater.settings);
        let rows = reconcile::rows(listed);
        let locators = update.members.iter().map(|member| &member.locator).collect();
        let explainer = Explainer { project: &project.name, locators, plan: &planned.plan, listed, rows: &rows };
        for mut explanation in explainer.answer(question) {
            let end = explanation.reasons.iter().take_while(|(_, reason)| reason.fact == Fact::File).count();
            explanation.reasons.splice(end..end, files.drain(..));
            explanations.push(explanation);
        }
    }
    Ok(explanations)
}

/// A snapshot keeps what its search passed over, and also the files that turned out to have no release.
fn passed_over_in_git(store: &Writer, update: &ProjectUpdate) -> impl Iterator<Item = (String, Reason)> {
    let of_source = |(index, snapshot_id): (usize, Option<i64>)| {
        let snapshot = Snapshot::from_bytes(&store.snapshot(snapshot_id?).ok()?.bytes().ok()?).ok()?;
        let claims = &update.sources[index].claims;
        let listing: BTreeSet<&String> = claims.iter().filter_map(|claim| Some(&claim.file.as_ref()?.path)).collect();
        let empty = snapshot.files.into_iter().filter(|file| !listing.contains(&file.path));
        // A reason's rule lives as long as the program, which ends once it has printed them.
        let others = snapshot.passed_over.into_iter().map(|file| passed_over(file.rule.leak(), file.path));
        Some(Vec::from_iter(empty.map(|file| passed_over(NO_RELEASE, file.path)).chain(others)))
    };
    update.repositories().into_iter().filter_map(of_source).flatten()
}

/// The store keeps only the files that were taken, so the project's folders are searched again.
fn passed_over_in_folders(base: &Path, update: &ProjectUpdate) -> Vec<(String, Reason)> {
    let files = || update.members.iter().filter_map(|member| member.locator.file().zip(member.home.as_deref()));
    let (stored, homes): (BTreeSet<&Path>, BTreeSet<&str>) = files().unzip();
    let mut reasons = Vec::new();
    for home in homes.into_iter().map(Path::new) {
        let folder = Path::new(".").join(base).join(home);
        if !folder.is_dir() {
            let (rule, evidence) =
                ("the folder is gone, so what it passed over is unknown", home.display().to_string());
            reasons.push(("unknown".to_owned(), Reason { fact: Fact::File, rule, evidence }));
        }
        let mut found = folder::passed_over(&folder, |path| stored.contains(&*home.join(path)));
        found.sort();
        reasons.extend(found.into_iter().map(|(path, rule)| passed_over(rule, home.join(path).display().to_string())));
    }
    reasons
}

fn passed_over(rule: &'static str, path: String) -> (String, Reason) {
    ("passed over".to_owned(), Reason { fact: Fact::File, rule, evidence: path })
}
