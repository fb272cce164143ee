//! Whether a noun phrase names something that users rely on, and not a bug, a dependency or a line of output.

use crate::reconcile::meaning::grammar::*;
use crate::symbols::is_file_or_host;

/// How sure it is that users rely on a thing. An entry's section and tags say how sure its words must make it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// Only a breaking change would remove it from users.
    Doubtful,
    /// A part of a program, which may be public or private.
    Code,
    /// The same, with a name that looks public.
    Named,
    /// Users name it in their configuration or on the command line, or were told that it is deprecated.
    Interface,
    /// Support for something.
    Support,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Noun {
    Interface,
    Code,
    /// A detail of how a program works.
    Detail,
    /// What only the project's developers deal with.
    Upkeep,
}

/// In the singular.
const NOUNS: &[(Noun, &[&str])] = &[
    (
        Noun::Interface,
        &[
            "flag", "option", "setting", "gate", "feature-gate", "feature", "api", "command", "subcommand", "plugin",
            "provider", "endpoint", "metric", "alias", "cop", "mode", "config", "configuration", "driver", "backend",
            "protocol", "extension", "integration", "directive", "switch", "syntax", "annotation", "ability", "binary",
            "schematic", "builder", "collector", "exporter", "extractor", "addon", "engine", "adapter",
        ],
    ),
    (
        Noun::Code,
        &[
            "method", "function", "class", "parameter", "param", "argument", "arg", "kwarg", "field", "property",
            "attribute", "module", "package", "type", "trait", "interface", "constant", "enum", "struct", "macro",
            "hook", "helper", "export", "wrapper", "constructor", "accessor", "signal", "event", "namespace",
            "implementation", "impl", "variant", "operator", "component", "resource", "middleware", "version", "key",
            "script", "tool", "functionality", "keyword", "library", "directory", "flavor", "definition", "overload",
        ],
    ),
    (
        Noun::Detail,
        &[
            "requirement", "bug", "race", "leak", "warning", "message", "log", "logging", "line", "limitation",
            "limit", "restriction", "constraint", "check", "assertion", "assert", "code", "space", "newline", "quote",
            "usage", "use", "reference", "need", "call", "overhead", "allocation", "copy", "lock", "mutex", "loop",
            "condition", "branch", "logic", "behavior", "behaviour", "error", "exception", "panic", "file", "entry",
            "duplicate", "text", "word", "variable", "cast", "statement", "output", "prefix", "suffix", "character",
            "handling", "filtering", "validation", "pin", "shim", "polyfill", "fallback", "patch", "notice", "zero",
            "name", "bound", "job", "step", "cycle", "ambiguity", "delay", "sleep", "guard", "deprecation", "symlink",
            "conditional", "information", "spec", "link", "note", "import", "include",
        ],
    ),
    (
        Noun::Upkeep,
        &[
            "dependency", "dep", "dependence", "reliance", "test", "lint", "linter", "comment", "doc", "documentation",
            "typo", "whitespace", "workaround", "hack", "mention", "duplication", "sentence", "example", "badge",
            "todo", "fixme", "ci", "workflow", "benchmark", "readme", "travis", "appveyor", "circleci", "sample",
            "fixture", "bench", "docstring", "javadoc",
        ],
    ),
];
const CLUTTER_ADJECTIVES: &[&str] = &[
    "unused", "unnecessary", "unneeded", "redundant", "duplicate~", "extra", "extraneous", "superfluous", "useless",
    "stray", "dead", "erroneous", "spurious", "stale", "leftover", "left-over", "unreachable", "incorrect", "wrong",
    "invalid", "bogus", "empty", "trailing", "leading", "excess", "excessive", "needless", "accidental", "temporary",
    "unecessary",
];
const PRIVATE_ADJECTIVES: &[&str] = &["internal", "private"];

impl Noun {
    /// English puts the noun that matters last: a "flag warning" is a warning.
    pub fn of(phrase: &[Word]) -> Option<Self> {
        let has_code = phrase.iter().any(|word| word.is_code);
        phrase.iter().rev().find_map(|&word| match Self::of_word(word)? {
            _ if word.is("variable~") && has(phrase, &["environment", "env"]) => Some(Self::Interface),
            _ if word.is("exception~") && has_code => Some(Self::Code),
            _ if word.is_in(&["code", "behavior~", "behaviour~"]) && is_deprecated(phrase) => Some(Self::Code),
            noun => Some(noun),
        })
    }

    fn of_word(word: Word) -> Option<Self> {
        if word.is_code {
            return None;
        }
        let lower = word.text.to_ascii_lowercase();
        let singular = |(plural, ending): (&str, &str)| Some([lower.strip_suffix(plural)?, ending].concat());
        let mut singulars = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter().filter_map(singular);
        singulars.find_map(|word| NOUNS.iter().find(|(_, nouns)| nouns.contains(&&*word))).map(|(noun, _)| *noun)
    }
}

impl Exposure {
    pub fn of(phrase: &[Word]) -> Option<Self> {
        let has_code = phrase.iter().any(|word| word.is_code);
        Some(match Noun::of(phrase) {
            Some(Noun::Detail | Noun::Upkeep) => return None,
            None if !has_code && has(phrase, PRONOUNS) => return None,
            None if phrase.iter().find(|word| word.is_code).is_some_and(|word| is_file_or_host(word.text))
                && !is_deprecated(phrase) =>
            {
                Self::Doubtful
            }
            _ if has(phrase, PRIVATE_ADJECTIVES) || (is_for_upkeep(phrase) && !is_deprecated(phrase)) => Self::Doubtful,
            Some(Noun::Interface) if has(phrase, CLUTTER_ADJECTIVES) && has_code => Self::Code,
            _ if has(phrase, CLUTTER_ADJECTIVES) => Self::Doubtful,
            Some(Noun::Interface) => Self::Interface,
            Some(Noun::Code) if is_deprecated(phrase) => Self::Interface,
            Some(Noun::Code) if has_code || has(phrase, &["public"]) => Self::Named,
            None if phrase.iter().any(looks_public) || is_deprecated(phrase) || is_platform(phrase) => Self::Named,
            None if !has_code => Self::Doubtful,
            _ => Self::Code,
        })
    }
}

/// As "test classes" and "the Travis configuration" are.
pub fn is_for_upkeep(phrase: &[Word]) -> bool {
    phrase.iter().any(|&word| Noun::of_word(word) == Some(Noun::Upkeep))
}

/// `SoftWick`, `--wick` and `glow()` do, unlike `trim_wick` and `USE_WICK`.
fn looks_public(word: &Word) -> bool {
    let is_a_type = word.text.starts_with(char::is_uppercase) && word.text.contains(char::is_lowercase);
    word.is_code && (is_a_type || word.text.starts_with("--") || word.text.contains('('))
}

fn is_deprecated(phrase: &[Word]) -> bool {
    phrase.iter().any(|word| !word.is_code && word.ends_with("deprecated"))
}

/// "An unused import", "the old tests".
pub fn is_clutter(phrase: &[Word]) -> bool {
    match Noun::of(phrase) {
        Some(Noun::Upkeep) => true,
        Some(Noun::Detail) => has(phrase, CLUTTER_ADJECTIVES),
        _ => {
            has(phrase, PRIVATE_ADJECTIVES)
                || has(phrase, CLUTTER_ADJECTIVES) && !phrase.iter().any(|word| word.is_code)
        }
    }
}

/// "Python 3.7", "Node 12 LTS".
pub fn is_platform(phrase: &[Word]) -> bool {
    Noun::of(phrase).is_none() && phrase.iter().skip(1).rev().take(2).any(|word| word.is_version())
}
