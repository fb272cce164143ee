//! Whether a noun phrase names something that users rely on, and not a bug, a dependency or a line of output.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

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
const NOUNS: [(Noun, &[&str]); 7] = [
    (Noun::Interface, INTERFACE_NOUNS),
    (Noun::Code, CODE_NOUNS),
    (Noun::Detail, DETAIL_NOUNS),
    (Noun::Upkeep, UPKEEP_NOUNS),
    (Noun::Upkeep, DOCS_NOUNS),
    (Noun::Upkeep, TEST_NOUNS),
    (Noun::Upkeep, TOOLING_NOUNS),
];
const INTERFACE_NOUNS: &[&str] = &[
    "flag", "option", "setting", "gate", "feature-gate", "feature", "api", "command", "subcommand", "plugin",
    "provider", "endpoint", "metric", "alias", "cop", "mode", "config", "configuration", "driver", "backend",
    "protocol", "extension", "integration", "directive", "switch", "syntax", "annotation", "ability", "binary",
    "schematic", "builder", "collector", "exporter", "extractor", "addon", "engine", "adapter", "cli",
];
const CODE_NOUNS: &[&str] = &[
    "method", "function", "class", "parameter", "param", "argument", "arg", "kwarg", "field", "property", "attribute",
    "module", "package", "type", "trait", "interface", "constant", "enum", "struct", "macro", "hook", "helper",
    "export", "wrapper", "constructor", "accessor", "signal", "event", "namespace", "implementation", "impl",
    "variant", "operator", "component", "resource", "middleware", "version", "key", "script", "tool", "functionality",
    "keyword", "library", "directory", "flavor", "definition", "overload", "subclass", "member", "runtime", "client",
    "generator",
];
const DETAIL_NOUNS: &[&str] = &[
    "requirement", "bug", "race", "leak", "warning", "message", "log", "logging", "line", "limitation", "limit",
    "restriction", "constraint", "check", "assertion", "assert", "code", "space", "newline", "quote", "usage", "use",
    "reference", "need", "call", "overhead", "allocation", "copy", "lock", "mutex", "loop", "condition", "branch",
    "logic", "behavior", "behaviour", "error", "exception", "panic", "file", "entry", "duplicate", "text", "word",
    "variable", "cast", "statement", "output", "prefix", "suffix", "character", "handling", "filtering", "validation",
    "pin", "shim", "polyfill", "fallback", "patch", "notice", "zero", "name", "bound", "job", "step", "cycle",
    "ambiguity", "delay", "sleep", "guard", "deprecation", "symlink", "conditional", "information", "spec", "link",
    "note", "import", "include", "case",
];
const UPKEEP_NOUNS: &[&str] = &[
    "dependency", "dep", "dependence", "reliance", "workaround", "hack", "mention", "duplication", "sentence", "todo",
    "fixme", "workflow", "sample", "makefile", "vendor", "suppression", "linter",
];
pub const DOCS_NOUNS: &[&str] = &[
    "doc~", "documentation", "readme", "changelog~", "typo~", "spelling", "wording", "comment~", "example~", "badge~",
    "docstring~", "javadoc~", "rustdoc", "godoc", "release notes", "man page~", "manpage~", "tutorial~", "faq",
];
pub const TEST_NOUNS: &[&str] =
    &["test~", "testcase~", "testsuite", "unittest~", "doctest~", "specs", "fixture~", "benchmark~", "bench"];
pub const TOOLING_NOUNS: &[&str] = &[
    "ci", "travis", "appveyor", "circleci", "github action~", "codeql", "codecov", "coveralls", "dependabot", "lint~",
    "clippy", "flake8", "pep8", "rustfmt", "gofmt", "tox", "pre-commit", "gitignore", "whitespace", "code style",
];
const CLUTTER_ADJECTIVES: &[&str] = &[
    "unused", "unnec*", "unec*", "unness*", "unneeded", "redundant", "duplicate~", "extra", "extraneous",
    "superfluous", "useless", "stray", "dead", "erroneous", "spurious", "stale", "leftover", "left-over",
    "unreachable", "incorrect", "wrong", "invalid", "bogus", "empty", "trailing", "leading", "excess", "excessive",
    "needless", "accidental", "temporary", "failing",
];
const PRIVATE_ADJECTIVES: &[&str] = &["internal", "private"];

impl Noun {
    /// English puts the noun that matters last: a "flag warning" is a warning.
    pub fn of(phrase: &[Word]) -> Option<Self> {
        phrase.iter().rev().find_map(|&word| match Self::of_word(word)? {
            _ if word.is("variable~") && has(phrase, &["environment", "env"]) => Some(Self::Interface),
            _ if word.is("exception~") && has_code(phrase) => Some(Self::Code),
            _ if word.is_in(&["code", "behavior~", "behaviour~"]) && is_deprecated(phrase) => Some(Self::Code),
            noun => Some(noun),
        })
    }

    fn of_word(word: Word) -> Option<Self> {
        static BY_FORM: LazyLock<FxHashMap<String, Noun>> = LazyLock::new(|| {
            let forms =
                |noun: &'static str| [(noun, ""), (noun, "s"), (noun, "es"), (noun.trim_end_matches('y'), "ies")];
            let listed = NOUNS
                .iter()
                .flat_map(|&(class, nouns)| nouns.iter().map(move |noun| (class, noun.trim_end_matches('~'))));
            listed
                .flat_map(|(class, noun)| forms(noun).map(|(stem, ending)| ([stem, ending].concat(), class)))
                .collect()
        });
        BY_FORM.get(&word.text.to_ascii_lowercase()).copied().filter(|_| !word.is_code)
    }
}

impl Exposure {
    pub fn of(phrase: &[Word]) -> Option<Self> {
        let (is_named, is_deprecated) = (has_code(phrase), is_deprecated(phrase));
        let is_a_file = phrase.iter().find(|word| word.is_code).is_some_and(|name| is_file_or_host(name.text));
        Some(match Noun::of(phrase) {
            Some(Noun::Detail | Noun::Upkeep) => return None,
            None if !is_named && has(phrase, PRONOUNS) => return None,
            None if is_a_file && !is_deprecated => Self::Doubtful,
            _ if has(phrase, PRIVATE_ADJECTIVES) || (is_for_upkeep(phrase) && !is_deprecated) => Self::Doubtful,
            Some(Noun::Interface) if has(phrase, CLUTTER_ADJECTIVES) && is_named => Self::Code,
            _ if has(phrase, CLUTTER_ADJECTIVES) => Self::Doubtful,
            Some(Noun::Interface) => Self::Interface,
            Some(Noun::Code) if is_deprecated => Self::Interface,
            Some(Noun::Code) if is_named || has(phrase, &["public"]) => Self::Named,
            None if is_deprecated || phrase.iter().any(looks_public) || is_platform(phrase) => Self::Named,
            None if !is_named => Self::Doubtful,
            _ => Self::Code,
        })
    }
}

/// As "test classes" and "the Travis configuration" are.
pub fn is_for_upkeep(phrase: &[Word]) -> bool {
    phrase.iter().any(|&word| Noun::of_word(word) == Some(Noun::Upkeep))
}

/// `SoftWick`, `--wick` and `glow()` do, unlike `trim_wick` and `USE_WICK`.
pub fn looks_public(word: &Word) -> bool {
    let is_a_type = word.text.starts_with(char::is_uppercase) && word.text.contains(char::is_lowercase);
    word.is_code && (is_a_type || word.text.starts_with("--") || word.ends_with("()"))
}

fn has_code(phrase: &[Word]) -> bool {
    phrase.iter().any(|word| word.is_code)
}

fn is_deprecated(phrase: &[Word]) -> bool {
    phrase.iter().any(|word| !word.is_code && word.ends_with("deprecated"))
}

/// "An unused import", "the old tests".
pub fn is_clutter(phrase: &[Word]) -> bool {
    match Noun::of(phrase) {
        // A named lint may be a linter's feature.
        Some(Noun::Upkeep) if !has_code(phrase) || has(phrase, &["dep*"]) => true,
        Some(Noun::Upkeep | Noun::Detail) => has(phrase, CLUTTER_ADJECTIVES),
        Some(Noun::Interface) => has(phrase, PRIVATE_ADJECTIVES),
        _ => has(phrase, PRIVATE_ADJECTIVES) || (has(phrase, CLUTTER_ADJECTIVES) && !has_code(phrase)),
    }
}

/// "Python 3.7", "Node 12 LTS".
pub fn is_platform(phrase: &[Word]) -> bool {
    Noun::of(phrase).is_none() && phrase.iter().skip(1).rev().take(2).any(|word| word.is_version())
}
