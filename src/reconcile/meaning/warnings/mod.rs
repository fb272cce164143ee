//! What an entry's own words warn of.

mod breaking;
mod deprecation;
mod nouns;
mod removal;
mod security;

use std::sync::LazyLock;

pub use self::breaking::{is_breaking_tag, says_none};
pub use self::nouns::{Exposure, Noun, is_for_upkeep, upkeep};
pub use self::removal::{AVAILABILITY_WORDS, SUPPORT_WORDS, is_from_an_internal_place, tells_of_the_entry};
pub use self::security::tells_of_a_fix;
use super::grammar::Rules;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Warning {
    Breaking,
    Removal(Exposure),
    PlannedRemoval(Exposure),
    /// What it removes was never for users.
    Tidying,
    Deprecation,
    Undeprecation,
    Vulnerability,
    Malware,
    /// Users should not use this release.
    BadRelease,
    /// Users should not use something, which in a release's opening words is the release.
    DoNotUse,
}

pub static RULES: LazyLock<Rules<Warning>> =
    LazyLock::new(|| Rules::new(&[breaking::RULES, removal::RULES, deprecation::RULES, security::RULES]));
