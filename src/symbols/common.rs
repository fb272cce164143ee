//! What looks like an identifier, but occurs in so much code that it says nothing about any one project.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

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

pub fn is_common(token: &str) -> bool {
    NOUNS.contains(token) || COMMON.contains(&token.to_ascii_lowercase())
}

/// A member of a standard module, or a name such as `__iter__` that the language gives a meaning.
pub fn belongs_to_a_language(symbol: &str) -> bool {
    let is_standard = symbol.split_once(['.', ':']).is_some_and(|(module, _)| STANDARD_MODULES.contains(&module));
    is_standard || (symbol.starts_with("__") && symbol.ends_with("__"))
}

/// A longer name under `.io` is rather an API group.
pub fn is_file_or_host(token: &str) -> bool {
    token.rsplit_once('.').is_some_and(|(name, ending)| {
        FILE_AND_HOST_ENDINGS.contains(&ending) || (ending == "io" && !name.contains('.'))
    })
}
