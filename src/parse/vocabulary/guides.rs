//! The words of migration guides.

/// A file or a folder with one of these in its name may be, or hold, a migration guide.
pub const GUIDE_WORDS: &[&str] = &["upgrade", "upgrading", "migrate", "migrating", "migration", "breaking"];
/// These say nothing more in a guide's name.
pub const GUIDE_FILLERS: &[&str] = &[
    "and", "api", "changes", "en", "from", "guide", "guides", "how", "instructions", "major", "notes", "to", "v",
    "version", "versions", "welcome", "x",
];
/// A section that starts so has no steps.
pub const GUIDE_CLUTTER: &[&str] = &[
    "a note", "acknowledgements", "additional resources", "background", "conclusion", "contents", "executive summary",
    "feedback", "further reading", "getting help", "introduction", "links", "need help", "overview", "questions",
    "references", "related", "resources", "see also", "summary", "table of contents", "thank you", "thanks", "why",
];
/// A section with one of these in its name tells what is better now.
pub const GUIDE_PRAISE: &[&str] =
    &["what's new", "what’s new", "benefits", "highlights", "new features", "optimized", "improvements"];
/// One with such a name only comments on the steps.
pub const GUIDE_REMARKS: &[&str] =
    &["example", "examples", "orientation", "pitfall", "pitfalls", "tip", "tips", "version notes"];
/// With one of these in its name, a section has steps though it stands among praise.
pub const STEP_PHRASES: &[&str] = &["migrat", "removal", "removed", "requirements", "upgrad", "version support"];
/// Praise with one of these is a step, since it takes something away.
pub const LOSS_PHRASES: &[&str] =
    &["no longer support", "been removed", "is removed", "dropped support", "dropped the support", "now requires"];
/// A heading that starts so goes on with the step above it.
pub const STEP_DETAILS: &[&str] = &[
    "after", "before", "example", "examples", "impact", "migration path", "migration steps", "rationale", "reason",
    "solution", "workaround",
];
/// A note with one of these asks for no action.
pub const HARMLESS: &str = r"not a breaking change|no breaking changes|no (?:action is|changes are) required|(?:^|\. |\n)no [a-z ]{1,30} (?:is|are) (?:required|needed|necessary)\.";
/// Nor does one that starts so.
pub const NEW_THINGS: &[&str] = &["a new", "added", "new", "you can now"];
