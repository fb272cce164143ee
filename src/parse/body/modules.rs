//! Generated module lists: `example.org/lib: v1.1.4 → v1.1.7`.

use super::section::Section;
use crate::model::{DependencyAction, DependencyChange};
use crate::parse::credits::is_hash;
use crate::parse::outline::Block;
use crate::parse::text::has_a_digit;

/// None if the item is no line of a module list; `Some(None)` if it lists a module as unchanged.
pub fn read(item: &Block, section: &Section) -> Option<Option<DependencyChange>> {
    let [line] = &item.children[..] else { return None };
    let (label, versions) = section.is_about_dependencies.then(|| line.text().split_once(' '))??;
    let module = label.strip_suffix(':')?;
    let is_version = |text: &&str| !text.contains(' ') && (has_a_digit(text) || is_hash(text));
    let (action, old, new) = match versions.split_once(" → ").or_else(|| versions.split_once(" -> ")) {
        Some((old, new)) => (DependencyAction::Changed, Some(old), Some(new)),
        None => match section.name.to_lowercase().as_str() {
            "added" => (DependencyAction::Added, None, Some(versions)),
            "removed" => (DependencyAction::Removed, Some(versions), None),
            "changed" => (DependencyAction::Changed, None, Some(versions)),
            "unchanged" => return is_version(&versions).then_some(None),
            _ => return None,
        },
    };
    let (old_version, new_version) = (old.map(str::to_owned), new.map(str::to_owned));
    let change = DependencyChange { module: module.to_owned(), action, old_version, new_version };
    old.iter().chain(&new).all(is_version).then_some(Some(change))
}
