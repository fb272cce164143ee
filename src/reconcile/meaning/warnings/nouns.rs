//! Whether a noun phrase names something that users rely on, and not a bug, a dependency or a line of output.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::model::Kind;
use crate::parse::vocabulary::is_verb;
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
    "protocol", "extension", "integration", "directive", "switch", "syntax", "annotation", "ability", "possibility",
    "capability", "binary", "schematic", "builder", "collector", "exporter", "extractor", "addon", "engine", "adapter",
    "cli",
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
    "note", "import", "include", "case", "table", "item", "shebang",
];
const UPKEEP_NOUNS: &[&str] = &[
    "dependency", "dep", "dependence", "reliance", "workaround", "hack", "mention", "duplication", "sentence", "todo",
    "fixme", "workflow", "sample", "makefile", "vendor", "suppression", "linter",
];
const DOCS_NOUNS: &[&str] = &[
    "doc~", "documentation", "readme", "changelog~", "typo~", "spelling", "wording", "comment~", "example~", "badge~",
    "docstring~", "javadoc~", "rustdoc", "godoc", "release notes", "man page~", "manpage~", "tutorial~", "faq",
    "contributing",
];
const TEST_NOUNS: &[&str] =
    &["test~", "testcase~", "testsuite", "unittest~", "doctest~", "specs", "fixture~", "benchmark~", "bench"];
const TOOLING_NOUNS: &[&str] = &[
    "ci", "travis", "travisci", "appveyor", "circleci", "github action~", "codeql", "codecov", "coveralls",
    "dependabot", "lint~", "clippy", "flake8", "pep8", "rustfmt", "gofmt", "tox", "pre-commit", "gitignore",
    "whitespace", "code style", "codeclimate", "phpstan", "github workflow~", "azure pipelines",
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
            _ if word.is_in(&["code", "behavior~", "behaviour~", "exception~"]) && is_deprecated(phrase) => {
                Some(Self::Code)
            }
            noun => Some(noun),
        })
    }

    fn of_word(word: Word) -> Option<Self> {
        static BY_FORM: LazyLock<FxHashMap<String, Noun>> = LazyLock::new(|| {
            let forms =
                |noun: &'static str| [(noun, ""), (noun, "s"), (noun, "es"), (noun.trim_end_matches('y'), "ies")];
            let listed = NOUNS.iter().flat_map(|&(class, nouns)| nouns.iter().map(move |noun| (class, noun)));
            let all = listed.flat_map(|(class, noun)| forms(noun.trim_end_matches('~')).map(|form| (form, class)));
            all.map(|((stem, ending), class)| ([stem, ending].concat(), class)).collect()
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
            _ if is_named && phrase.iter().filter(|word| word.is_code).all(looks_private) => Self::Code,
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

/// `_trim()` and `LampTests` do, unlike `__iter__`.
fn looks_private(name: &Word) -> bool {
    (name.text.starts_with('_') && !name.text.starts_with("__"))
        || name.text.starts_with("Test")
        || name.text.trim_end_matches('s').ends_with("Test")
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

/// "Fix a typo", "Add tests for the pump" and "Fix a race in the tests" leave the program as it was. Gives their kind.
pub fn upkeep<'a>(passage: &'a Passage<'a>) -> Option<(Kind, &'a str)> {
    /// In bytes. What an entry is about is named by then.
    const OPENING: usize = 80;
    const TABLE: &[Rule<Kind>] = &[
        rule("docs", DOCS_NOUNS, |clause| is_its_matter(clause).then_some(Kind::Docs)).also_in_code(),
        rule("tests", TEST_NOUNS, |clause| is_its_matter(clause).then_some(Kind::Test)),
        rule("tooling", TOOLING_NOUNS, |clause| is_its_matter(clause).then_some(Kind::Cleanup)).also_in_code(),
    ];
    static RULES: LazyLock<Rules<Kind>> = LazyLock::new(|| Rules::new(&[TABLE]));
    RULES.findings_before(passage, OPENING).next().map(|found| (found.verdict, found.clause.quote()))
}

/// Whether the noun is the entry's label, its first object or the place of that, and the entry does nothing else.
fn is_its_matter(clause: &Clause) -> bool {
    /// "Test failures" are about tests, and "test discovery" is what a program does.
    const ASPECTS: &[&str] = &[
        "fix~", "update~", "improvement~", "cleanup~", "change~", "tweak~", "failure~", "error~", "warning~", "link~",
        "build~", "config*", "file~", "script~", "job~", "suite~", "case~", "coverage", "format*", "typo~", "]",
    ];
    let (lead, is_last) =
        (clause.lead(), clause.object.is_empty() || clause.next_is(ASPECTS) || clause.next_is(JOINTS));
    let is_of_a_feature = matches!(Noun::of(clause.object), Some(Noun::Interface | Noun::Code));
    let is_placed = match lead.iter().rposition(|word| word.ends_a_phrase()).map(|link| &lead[link..]) {
        None if is_last => lead.len() <= 1 || (lead.len() <= 4 && (clause.passage.is_title || is_verb(lead[0].text))),
        None => clause.passage.is_title && lead.len() <= 3 && !is_of_a_feature,
        Some([link, rest @ ..]) if link.is("to") => is_last && rest.len() <= 1 && !clause.word.is("test"),
        Some(place) => is_last && place[0].is_in(&["in", "from"]) && !has(lead, CONDITIONS),
    };
    // Formatters and test runners have notes on what they do with comments and examples.
    let is_ambiguous = clause.word.is_in(&["comment~", "example~", "whitespace", "docstring~", "fixture~", "lint~"]);
    let is_a_word = is_file_or_host(clause.word.text) || (clause.prefix.is_empty() && clause.suffix.is_empty());
    // Any commit may say "[ci skip]".
    let is_an_order = clause.sentence_has(&["skip"]) && clause.sentence_has(&["]"]);
    let is_meant = is_a_word && !is_an_order && (clause.passage.is_title || !is_ambiguous);
    let joins_a_verb = clause.after.windows(2).any(|pair| pair[0].is_in(JOINTS) && is_verb(pair[1].text));
    let is_alone = !joins_a_verb && !lead.iter().any(|word| word.is_helper() || word.is_in(&["and", ",", "support"]));
    clause.word.sentence == 0 && is_placed && is_meant && (is_alone || (lead.is_empty() && clause.next_is(LABEL_ENDS)))
}
