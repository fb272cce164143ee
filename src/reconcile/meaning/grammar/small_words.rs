//! The small words of English, by which rules find a sentence's verb, subject and object.

/// A verb after one of these starts its sentence, as in "kubelet: remove".
pub const LABEL_ENDS: &[&str] = &[":", ")", "]"];
/// These may stand before the verb that says what the entry does.
pub const SPEAKERS: &[&str] =
    &["we", "we've", "we're", "have", "has", "this", "it", "release", "version", "change", "pr", "commit", "patch"];
pub const ADVERBS: &[&str] = &[
    "also", "finally", "completely", "totally", "entirely", "fully", "officially", "formally", "now", "effectively",
    "permanently", "explicitly", "runtime", "doc-only", "soft", "hard", "therefore", "thus", "all", "both",
    "additionally", "likely",
];
pub const HELPERS: &[&str] = &["has", "have", "had", "do", "does", "did", "longer"];
pub const PASSIVE_HELPERS: &[&str] = &["is", "are", "was", "were", "be", "been", "being", "got", "now", "considered"];
pub const FUTURE_HELPERS: &[&str] = &["will", "going", "to", "scheduled"];
pub const MODALS: &[&str] = &["can", "could", "should", "would", "must", "may", "might", "cannot"];
pub const JOINTS: &[&str] = &["and", ","];
pub const CONDITIONS: &[&str] =
    &["when", "whenever", "if", "unless", "until", "once", "while", "where", "whether", "after", "before"];
pub const REASON_WORDS: &[&str] = &["since", "because"];
pub const PHRASE_ENDS: &[&str] = &[
    "from", "in", "for", "of", "to", "on", "at", "as", "by", "with", "without", "that", "which", "since", "because",
    "so", "upon", "during", "via", "but", "using", "into", "inside", "around", "about", "under", "instead", "(", ":",
];
pub const PRONOUNS: &[&str] = &["it", "they", "this", "these", "those", "them"];

pub const FIX_VERBS: &[&str] = &["fix~", "resolve~", "correct~"];
pub const REMOVAL_VERBS: &[&str] = &["remove~", "drop~", "delete~", "retire~", "discontinue~"];
pub const UNDOING_VERBS: &[&str] = &["revert~", "restore~", "undo", "reintroduce~", "delay~", "postpone~"];
pub const AVOIDING_VERBS: &[&str] = &[
    "avoid~", "prevent~", "silence~", "suppress~", "ignore~", "stop~", "replace~", "use", "switch~", "migrate~",
    "address~", "handle~",
];
