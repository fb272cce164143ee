//! The words with which entries remove or deprecate something.

pub const REMOVAL_VERBS: &[&str] = &[
    "remove", "removes", "removed", "removing", "drop", "drops", "dropped", "dropping", "delete", "deleted", "deletes",
    "retire", "retires", "retired", "discontinue", "discontinued",
];
pub const SUPPORT_WORDS: &[&str] = &["support", "supports", "supported", "supporting", "compatibility", "publishing"];
/// With a word of support after them, these end it.
pub const ENDING_VERBS: &[&str] = &["stop", "stops", "stopped", "end", "ends", "ended"];
/// "No longer" with one of these removes an interface.
pub const AVAILABILITY_WORDS: &[&str] = &[
    "available", "served", "recognized", "recognised", "exported", "exposed", "exist", "exists", "provided",
    "published", "shipped", "maintained", "accepted", "released",
];
pub const PLANNING_VERBS: &[&str] = &["plan", "plans", "planning", "intend", "intends", "going"];
pub const SCHEDULING_WORDS: &[&str] = &["scheduled", "slated", "marked", "planned", "targeted"];
pub const LATER_RELEASE_WORDS: &[&str] = &[
    "future", "next", "later", "subsequent", "upcoming", "release", "releases", "version", "versions", "eventually",
    "soon",
];
/// Beside "removed", these tell of a fault or of what a program does.
pub const NO_ANNOUNCEMENT: &[&str] = &[
    "automatically", "accident", "accidentally", "mistake", "mistakenly", "inadvertently", "unintentionally",
    "incorrectly", "already", "correctly", "properly", "silently", "previously",
];
pub const EXPIRY_WORDS: &[&str] = &["expired", "expiring"];

// What is removed. Nouns are in the singular.

/// Users name these in their configuration or on the command line.
pub const SETTING_NOUNS: &[&str] = &[
    "flag", "option", "setting", "gate", "feature-gate", "feature", "api", "command", "subcommand", "plugin",
    "provider", "endpoint", "metric", "alias", "cop", "mode", "config", "configuration", "driver", "backend",
    "protocol", "extension", "integration", "directive", "switch", "syntax", "annotation", "ability", "binary",
    "binaries", "schematic", "builder", "collector", "exporter", "extractor", "addon",
];
/// These are parts of a program, which may be public or private.
pub const CODE_NOUNS: &[&str] = &[
    "method", "function", "class", "parameter", "param", "argument", "arg", "kwarg", "field", "property", "properties",
    "attribute", "module", "package", "type", "trait", "interface", "constant", "enum", "struct", "macro", "hook",
    "helper", "export", "wrapper", "constructor", "accessor", "signal", "event", "namespace", "implementation", "impl",
    "variant", "operator", "component", "resource", "middleware", "version", "key", "script", "tool", "functionality",
    "keyword", "library", "libraries", "directory", "flavor", "definition",
];
/// Removing these breaks no user.
pub const INTERNAL_NOUNS: &[&str] = &[
    "dependency", "dependencies", "dep", "requirement", "bug", "race", "leak", "warning", "message", "log", "logging",
    "line", "limitation", "limit", "restriction", "constraint", "check", "assertion", "assert", "test", "spec", "code",
    "comment", "doc", "documentation", "note", "link", "typo", "whitespace", "space", "newline", "quote", "import",
    "include", "workaround", "hack", "usage", "use", "reference", "mention", "need", "call", "overhead", "allocation",
    "copy", "copies", "lock", "mutex", "loop", "condition", "branch", "logic", "behavior", "behaviour", "error",
    "exception", "panic", "file", "entry", "entries", "duplicate", "duplication", "text", "word", "sentence",
    "example", "badge", "todo", "variable", "cast", "statement", "output", "prefix", "suffix", "character", "handling",
    "filtering", "validation", "dependence", "reliance", "pin", "shim", "polyfill", "fallback", "patch", "notice",
    "zero", "name", "bound", "job", "step", "cycle", "ambiguity", "delay", "sleep", "guard", "deprecation", "symlink",
    "conditional",
];
/// Nor does removing something from these.
pub const INTERNAL_PLACES: &[&str] = &[
    "output", "log", "logs", "message", "messages", "docs", "documentation", "readme", "test", "tests", "ci",
    "example", "examples", "dependencies", "requirements", "help", "changelog", "repository", "repo", "code",
    "codebase", "manifest", "response", "responses", "tarball", "sdist", "matrix",
];
pub const CLUTTER_ADJECTIVES: &[&str] = &[
    "unused", "unnecessary", "unneeded", "redundant", "duplicate", "duplicated", "extra", "extraneous", "superfluous",
    "useless", "stray", "dead", "erroneous", "spurious", "stale", "leftover", "left-over", "unreachable", "incorrect",
    "wrong", "invalid", "bogus", "empty", "trailing", "leading", "excess", "excessive", "needless",
];
pub const PRIVATE_ADJECTIVES: &[&str] = &["internal", "private"];
pub const OUTDATED_ADJECTIVES: &[&str] = &["deprecated", "long-deprecated", "previously-deprecated"];
pub const INTERNAL_COMPONENTS: &[&str] = &[
    "ci", "build", "tools", "test", "tests", "doc", "docs", "meta", "benchmark", "benchmarks", "deps", "chore", "src",
    "e2e", "examples", "cleanup", "maint",
];
pub const INTERNAL_SECTION_WORDS: &[&str] =
    &["contributor", "contributors", "internal", "internals", "maintenance", "ci", "chores"];

// Deprecations

pub const FOREIGN_DEPRECATION: &[&str] = &["非推奨", "弃用", "废弃"];
pub const UNDOING_PREFIXES: &[&str] = &["un", "de", "non", "not"];
pub const UNDEPRECATION_PHRASES: &[&str] = &["undeprecat", "un-deprecat", "no longer deprecated"];
pub const MARKING_VERBS: &[&str] = &[
    "mark", "marks", "marked", "marking", "flag", "flagged", "document", "documented", "declare", "declared", "make",
    "made",
];
/// "Deprecate" after one of these is what users can do.
pub const ABILITY_WORDS: &[&str] = &["ability", "allow", "allows", "way", "how", "can", "lets", "easier"];
pub const NOTICE_NOUNS: &[&str] = &["warning", "warnings", "notice", "notices", "message"];
pub const EMITTING_VERBS: &[&str] = &[
    "add", "adds", "added", "emit", "emits", "emitted", "issue", "issues", "issued", "raise", "raises", "raised",
    "give", "gives", "print", "prints", "show", "shows", "shown", "trigger", "triggers", "log", "logs", "produce",
    "produces", "throw", "throws", "display", "displays", "generate", "generates", "introduce", "introduced",
];
pub const STARTING_VERBS: &[&str] = &[
    "start", "started", "begin", "began", "announce", "announced", "add", "added", "runtime", "doc-only",
    "documentation-only",
];
