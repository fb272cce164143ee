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
    ValueError ArgumentError DeprecationWarning UserWarning";

/// Words that name a variable, a field or a value in most programs.
const EVERYDAY_WORDS: &str = "
    action active add address after all allow always api app append apply auth auto base before begin bin block body
    buffer build cache call callback check client close cmd code command config connect container content context copy
    core count create current custom data date debug default delete description dev dir disable disabled doc docs done
    empty enable enabled end env error errors event events exec exit extra fail failed field fields file files filter
    find first flag flags foo bar baz force format full get global group handle handler has hash head header headers help
    host http https ignore image include index info init input insert install instance internal invalid item items join
    json key keys kind label labels last latest left length level lib limit line link list load local lock log logger
    logging logs main manager map master match max merge message meta metadata method metrics min mode model module name
    names namespace never next node now off offset one only open option optional options order other out output package
    page param params parent parse path paths pattern port post prefix process put query range raw read ready reason ref
    release remove replace request requests required reset resource resources response result right root run save scope
    send server service set settings setup size skip sort source spec split src start state status stderr stdin stdout
    step stop stream strict success sync system tag tags target task template test tests text time timeout title tmp
    token type types unknown update uri url user username util utils valid value values verbose version view wait warn
    warning write xml yaml yes zero --help --version apiVersion";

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

pub fn is_common(token: &str) -> bool {
    COMMON.contains(&token.to_ascii_lowercase())
}

pub fn is_file_or_host(token: &str) -> bool {
    token.rsplit_once('.').is_some_and(|(_, ending)| FILE_AND_HOST_ENDINGS.contains(&ending))
}
