//! Tells identifiers from ordinary words by how they are written. Some occur in so much code that they say nothing
//! about any one project.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::named_enum::named_enum;

/// The signs between the parts of a qualified name.
const QUALIFIERS: [char; 5] = ['.', ':', '#', '/', '\\'];

/// Whether the token is an identifier wherever it stands.
pub fn is_identifier(token: &str) -> bool {
    let has_the_shape = if let Some(name) = token.strip_prefix('-') {
        is_flag_name(name) && !name.contains('/')
    } else if token.contains('/') {
        is_api_name(token)
    } else if token.contains(QUALIFIERS) {
        is_qualified(token)
    } else {
        is_compound(token)
    };
    has_the_shape && !is_common(token)
}

/// Whether the token is an identifier where the note marks it as one, as with backticks.
pub fn could_be_identifier(token: &str) -> bool {
    let is_hash = token.len() >= 7 && token.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_dotted_badly = token.contains('.') && !token.contains('/') && !is_qualified(token);
    token.len() >= 3
        && starts_as_a_name(token)
        && !is_version(token)
        && !is_hash
        && !is_dotted_badly
        && !is_common(token)
}

/// The ways in which code may write a symbol. It seldom repeats a qualified name in full, so the end of one counts too,
/// where that is distinctive.
pub fn spellings(symbol: &str) -> Vec<Cow<'_, str>> {
    let mut spellings = vec![Cow::from(symbol)];
    let mut parts = symbol.split('/');
    if let (Some(group), Some(version)) = (parts.next(), parts.next().filter(|part| is_version(part))) {
        // A sentence may start with "Batch/v1", or go on to a kind: `batch/v1/Job`.
        let in_manifest = format!("{}/{version}", group.to_ascii_lowercase());
        spellings.extend((in_manifest != symbol).then(|| in_manifest.into()));
        return spellings;
    }
    let Some((owner, last)) = symbol.rsplit_once(QUALIFIERS).filter(|_| !symbol.starts_with('-')) else {
        return spellings;
    };
    let is_capitalized = |part: &str| part.starts_with(|first: char| first.is_ascii_uppercase());
    let is_type_of_module = symbol[owner.len()..].starts_with('.') && !is_capitalized(owner) && is_capitalized(last);
    if !is_common(last) && (is_compound(last) || (is_type_of_module && last.len() >= 6)) {
        spellings.push(last.into());
    } else if !symbol.contains('/') {
        let two_parts = owner.trim_end_matches(':').rfind(QUALIFIERS).map(|sign| &symbol[sign + 1..]);
        spellings.extend(two_parts.filter(|end| is_identifier(end)).map(Cow::from));
        if is_capitalized(owner) && owner[1..].bytes().all(|byte| byte.is_ascii_lowercase()) {
            // A method of `Lamp` is called on a `lamp`.
            spellings.push(format!("{}.{last}", owner.to_ascii_lowercase()).into());
        }
        if last.len() >= 8 && !is_common(last) {
            spellings.push(format!(".{last}(").into());
        }
    }
    spellings
}

named_enum!(
    /// How much it says that code and a note share a symbol.
    Breadth {
        /// It names one thing.
        Narrow = "narrow",
        /// A plain word, which may mean something else in the code, or a flag or a type that notes name in passing.
        Broad = "broad",
        /// A name that many things share: that of a program or a package, or an API's version without its group.
        Topic = "topic",
    }
);

impl Breadth {
    /// A name that more entries than this have is widespread.
    const FEW_ENTRIES: usize = 10;

    pub fn of(symbol: &str, entry_count: usize) -> Self {
        let is_widespread = entry_count > Self::FEW_ENTRIES;
        let is_lower_case = !symbol.contains(|letter: char| letter.is_ascii_uppercase());
        match symbol.strip_prefix("--") {
            Some(name) if is_widespread || is_common(name) => Self::Broad,
            _ if is_api_version(symbol) => Self::Topic,
            _ if belongs_to_a_language(symbol) || symbol.split('.').all(is_common) => Self::Broad,
            _ if symbol.starts_with('-') || symbol.contains(QUALIFIERS) || symbol.contains('_') => Self::Narrow,
            _ if is_widespread && is_lower_case => Self::Topic,
            _ if !is_widespread && (is_compound(symbol) || symbol.contains('-')) => Self::Narrow,
            _ => Self::Broad,
        }
    }
}

fn starts_as_a_name(part: &str) -> bool {
    part.trim_start_matches('_').starts_with(|first: char| first.is_ascii_alphabetic())
}

/// What follows a flag's first dash. With one dash alone, a short name could be any program's or a stray bullet.
fn is_flag_name(name: &str) -> bool {
    match name.strip_prefix('-') {
        Some(long) => long.len() >= 2 && starts_as_a_name(long),
        None => starts_as_a_name(name) && (name.contains('-') || is_compound(name)),
    }
}

/// `v1`, `v2beta1` or `v1.2.3`.
fn is_version(part: &str) -> bool {
    matches!(part.as_bytes(), [b'v' | b'V', b'0'..=b'9', ..]) && !part.contains(['_', '/'])
}

/// `v2beta1`, which no release is called.
pub fn is_api_version(token: &str) -> bool {
    let stage = token.strip_prefix('v').map(|rest| rest.trim_matches(|c: char| c.is_ascii_digit()));
    is_version(token) && matches!(stage, Some("alpha" | "beta"))
}

/// A group with its version, `batch/v1`, or a name under a domain, `example.io/zone`.
fn is_api_name(token: &str) -> bool {
    token.split_once('/').is_some_and(|(group, name)| {
        let is_domain = group.contains('.') && !group.contains(|it: char| it == '_' || it.is_ascii_uppercase());
        let ends_as_a_domain =
            [".io", ".com", ".org", ".net", ".dev", ".sh", ".in"].iter().any(|it| group.ends_with(it));
        starts_as_a_name(group) && !is_version(group) && (is_version(name) || (is_domain && ends_as_a_domain))
    })
}

/// `Lamp.glow` or `sync::Mutex`, but neither `e.g`, `go1.20` nor `README.md`.
fn is_qualified(token: &str) -> bool {
    let parts = || token.split(QUALIFIERS).filter(|part| !part.is_empty());
    parts().all(starts_as_a_name) && parts().any(|part| part.len() > 2) && !is_file_or_host(token)
}

/// Several words in one: `max_size`, `LAMP_HOME`, `softWick` or `HTTPServer`, but neither `APIs` nor `IPv6`.
fn is_compound(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is_camel_case = || {
        let has_hump = bytes.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let ends_an_acronym = |run: &[u8]| {
            !run[0].is_ascii_lowercase() && run[1].is_ascii_uppercase() && run[2..].iter().all(u8::is_ascii_lowercase)
        };
        has_hump || bytes.windows(5).any(ends_an_acronym)
    };
    word.len() >= 4 && starts_as_a_name(word) && !word.contains('-') && (word.contains('_') || is_camel_case())
}

/// Keywords and built-in names of the common languages.
const LANGUAGE_WORDS: &str = "
    and any args argv array assert async await bigint bool boolean break byte bytes case catch char class const continue
    def del dict double elif else enum except export extends false final finally float float32 float64 for from func
    function impl import inf int int8 int16 int32 int64 integer interface kwargs lambda len let long loop mod mut nan new
    nil none not null number object pass private protected pub public raise require rescue return self static str string
    struct super switch this throw trait true try tuple typeof u16 u32 u64 i16 i32 i64 f32 f64 uint uint8 uint32 uint64
    undefined unsafe use usize var vec void when while with yield isinstance print repr cls std box some err clone
    __init__ __main__ __name__ __all__ __file__ __str__ __repr__ __call__ __class__ __dict__ __doc__ __future__
    __version__ __eq__ to_s to_string toString AttributeError ImportError IndexError KeyError RuntimeError TypeError
    ValueError OSError staticmethod classmethod ArgumentError DeprecationWarning UserWarning";

/// Words that name a variable, a field or a value in most programs.
const EVERYDAY_WORDS: &str = "
    accept active add address after all allow allowed always api app append apply auth auto base before begin bin body
    build call callback check close cmd code connect content copy core count create current custom data date debug default
    delete deprecated description dev dir disable disabled doc docs does done empty enable enabled end env equal error
    errors events example examples exec exit extra fail failed fields files find first flag flags foo bar baz force format
    full get global has hash head help host hostname http https ignore include info init input insert install instance
    internal invalid item items join json key keys kind label labels last latest left length level lib limit line link
    linux list load local log logging logs main map master match max merge message meta metadata method metrics min missing
    mode name names never next now off offset one only open option optional options order other out output package param
    params parent parse paths port post prefix put raw read ready reason ref release remote remove replace requests
    required reset resources result right root run save send set setup size skip sort source spec split src start state
    status stderr stdin stdout step stop strict success sync system tag tags target test tests text time timeout title
    tmp top type types unknown update uri url user username utf-8 utf8 util utils valid value values verbose version wait
    warn warning warnings windows write xml yaml yes zero --help --version apiVersion";

/// The same in lower case. With a capital and in backticks, they are a library's own types.
const EVERYDAY_NOUNS: &str = "
    action block buffer cache client command config container context event field file filter group handle handler header
    headers image index lock logger manager model module namespace node page path pattern process query range request
    resource response scope server service session settings stream task template token view";

/// Modules that come with a language. A note names their members mostly as the setting of a change.
const STANDARD_MODULES: &[&str] = &[
    "asyncio", "collections", "dataclasses", "datetime", "decimal", "fmt", "functools", "importlib", "inspect",
    "itertools", "java", "os", "pathlib", "re", "shutil", "std", "subprocess", "sys", "typing", "unittest",
];

/// Products, platforms and units whose names have the shape of an identifier.
const PROPER_NAMES: &str = "
    GitHub GitLab BitBucket JavaScript TypeScript CoffeeScript PowerShell WebAssembly OpenSSL LibreSSL BoringSSL OpenSSH
    macOS iPhone iPad watchOS tvOS FreeBSD NetBSD OpenBSD CentOS openSUSE MinGW x86_64 MySQL PostgreSQL SQLite MariaDB
    MongoDB GraphQL gRPC OAuth OAuth2 OpenAPI OpenID OpenStack OpenShift PyPI PyPy CPython NumPy SciPy JRuby RubyGems
    NodeJS IntelliJ VSCode CircleCI AppVeyor CMake ESLint YouTube ReDoS CamelCase snake_case";

/// The last part of a dotted name that is a file or a host.
const FILE_AND_HOST_ENDINGS: &[&str] = &[
    "c", "cc", "cfg", "com", "conf", "cpp", "crt", "css", "dll", "exe", "go", "gz", "h", "html", "ini", "jar", "java",
    "js", "kt", "kts", "lock", "md", "mod", "org", "pem", "php", "png", "py", "rb", "rs", "rst", "sh", "so", "toml",
    "ts", "txt", "x", "xml", "yaml", "yml", "zip",
];

static COMMON: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let lists = [LANGUAGE_WORDS, EVERYDAY_WORDS, PROPER_NAMES];
    lists.iter().flat_map(|list| list.split_whitespace()).map(str::to_ascii_lowercase).collect()
});

static NOUNS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| EVERYDAY_NOUNS.split_whitespace().collect());

fn is_common(token: &str) -> bool {
    NOUNS.contains(token) || COMMON.contains(&token.to_ascii_lowercase())
}

/// A member of a standard module, or a name such as `__iter__` that the language gives a meaning.
fn belongs_to_a_language(symbol: &str) -> bool {
    let is_standard = symbol.split_once(['.', ':']).is_some_and(|(module, _)| STANDARD_MODULES.contains(&module));
    is_standard || (symbol.starts_with("__") && symbol.ends_with("__"))
}

/// A longer name under `.io` is rather an API group.
pub fn is_file_or_host(token: &str) -> bool {
    token.rsplit_once('.').is_some_and(|(name, ending)| {
        FILE_AND_HOST_ENDINGS.contains(&ending) || (ending == "io" && !name.contains('.'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_distinctive_end_stands_for_a_qualified_name() {
        for (symbol, others) in [
            ("Lamp.flash_twice", &["flash_twice"][..]),
            ("Style/SoftWick", &["SoftWick"]),
            ("lamp.Burner", &["Burner"]),
            ("oil::Tank::new", &["Tank::new"]),
            ("Lamp.close", &["lamp.close"]),
            ("Lamp#rekindle", &["lamp.rekindle", ".rekindle("]),
            ("lamp.example.io", &[]),
            ("beacon/v1beta1", &[]),
            ("Beacon.example.io/v1/Lamp", &["beacon.example.io/v1"]),
            ("--lamp.max_size", &[]),
        ] {
            assert_eq!(spellings(symbol)[1..], *others, "{symbol}");
        }
    }

    #[test]
    fn a_name_says_less_if_it_is_plain_or_widespread() {
        for (symbol, if_rare, if_widespread) in [
            ("--wick", Breadth::Narrow, Breadth::Broad),
            ("sys.stderr", Breadth::Broad, Breadth::Broad),
            ("Lamp.glow", Breadth::Narrow, Breadth::Narrow),
            ("SoftWick", Breadth::Narrow, Breadth::Broad),
            ("metadata.name", Breadth::Broad, Breadth::Broad),
            ("--config", Breadth::Broad, Breadth::Broad),
            ("lamp-keeper", Breadth::Narrow, Breadth::Topic),
            ("glow", Breadth::Broad, Breadth::Topic),
        ] {
            assert_eq!([1, 50].map(|count| Breadth::of(symbol, count)), [if_rare, if_widespread], "{symbol}");
        }
    }
}
