//! The small words of English, by which the rules for warnings find a sentence's verb, subject and object.

/// Their full stop ends no sentence.
pub const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "cf"];
/// A verb after one of these starts its sentence, as in "kubelet: remove".
pub const LABEL_ENDS: &[&str] = &[":", ")", "]"];
/// These may stand before the verb that says what the entry does.
pub const SPEAKERS: &[&str] =
    &["we", "we've", "we're", "have", "has", "this", "it", "release", "version", "change", "pr", "commit", "patch"];
pub const ADVERBS: &[&str] = &[
    "also", "finally", "completely", "entirely", "fully", "officially", "formally", "now", "effectively",
    "permanently", "explicitly", "runtime", "doc-only", "soft", "hard", "therefore", "thus", "all", "both",
    "additionally", "likely",
];
pub const HELPERS: &[&str] = &["has", "have", "had", "do", "does", "did", "longer"];
pub const PASSIVE_HELPERS: &[&str] = &["is", "are", "was", "were", "be", "been", "being", "got", "now", "considered"];
pub const FUTURE_HELPERS: &[&str] = &["will", "going", "to", "scheduled"];
pub const MODALS: &[&str] = &["can", "could", "should", "would", "must", "may", "might", "cannot"];
pub const DENIALS: &[&str] = &[
    "no", "not", "non", "without", "never", "zero", "t", "don't", "doesn't", "isn't", "aren't", "wasn't", "shouldn't",
    "won't", "nor",
];
pub const JOINTS: &[&str] = &["and", ","];
pub const CONDITIONS: &[&str] =
    &["when", "whenever", "if", "unless", "until", "once", "while", "where", "whether", "after", "before"];
/// "Remove the lock on exit" is what a program does.
pub const OCCASIONS: &[&str] = &["on", "upon", "during"];
pub const REASON_WORDS: &[&str] = &["since", "because"];
/// After one of these, a sentence tells what a feature does.
pub const PURPOSE_WORDS: &[&str] = &["to", "that", "which"];
pub const PHRASE_ENDS: &[&str] = &[
    "from", "in", "for", "of", "to", "on", "at", "as", "by", "with", "without", "that", "which", "since", "because",
    "so", "upon", "during", "via", "but", "using", "(", ":",
];
pub const PRONOUNS: &[&str] = &["it", "they", "this", "these", "those", "them"];
pub const FIX_VERBS: &[&str] =
    &["fix", "fixes", "fixed", "fixing", "resolve", "resolves", "resolved", "correct", "corrected"];
pub const UNDOING_VERBS: &[&str] = &[
    "revert", "reverts", "reverted", "reverting", "restore", "restores", "restored", "undo", "reintroduce",
    "reintroduced", "delay", "delayed", "postpone", "postponed",
];
pub const AVOIDING_VERBS: &[&str] = &[
    "avoid", "avoids", "avoided", "avoiding", "prevent", "prevents", "prevented", "silence", "silenced", "suppress",
    "suppressed", "ignore", "stop", "stopped", "replace", "replaced", "use", "switch", "switched", "migrate",
    "migrated", "address", "handle",
];
