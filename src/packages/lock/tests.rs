use proptest::prelude::*;

use super::*;
use crate::fuzzing::seeded;

/// Invented lock files, each with the awkward cases of its format.
const CARGO: &str = r#"version = 4
[[package]]
name = "app"
version = "0.1.0"
dependencies = ["horn", "lamp 2.0.0+oil.1"]
[[package]]
name = "horn"
version = "0.3.0"
source = "git+https://forge.example/acme/horn?branch=main#abc123"
dependencies = ["lamp 1.0.0"]
[[package]]
name = "lamp"
version = "1.0.0"
source = "registry+https://registry.example/"
[[package]]
name = "lamp"
version = "2.0.0+oil.1"
source = "registry+https://registry.example/"
"#;
const NPM: &str = r#"{"lockfileVersion": 3, "packages": {
  "": {"devDependencies": {"old-lamp": "npm:lamp@1"}},
  "apps/web": {"version": "0.1.0", "dependencies": {"@acme/horn": "^2"}},
  "apps/web/node_modules/@acme/horn": {"version": "2.0.0"},
  "node_modules/@acme/horn": {"version": "1.0.0", "resolved": "git+ssh://git@forge.example/acme/horn.git#abc123"},
  "node_modules/old-lamp": {"name": "lamp", "version": "1.0.0"},
  "node_modules/@acme/horn/node_modules/lamp": {"version": "1.0.0"},
  "node_modules/web": {"resolved": "apps/web", "link": true}}}
"#;
const NPM_1: &str = r#"{"lockfileVersion": 1, "dependencies": {
  "horn": {"version": "1.0.0", "dependencies": {"old": {"version": "npm:@acme/lamp@1.1.0"}}},
  "oil": {"version": "https://registry.example/oil/-/oil-2.0.0-rc.1.tgz"},
  "wick": {"version": "github:acme/wick#abc1234"},
  "own": {"version": "file:own"}}}
"#;
const PNPM: &str = "lockfileVersion: '9.0'\npackages:\n  pnpm@11.0.0: {}\n---\nlockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@acme/horn': {specifier: ^1, version: 1.0.0(lamp@2.0.0)}
      old-lamp: {specifier: 'npm:lamp@1', version: lamp@1.0.0}
packages:
  '@acme/horn@1.0.0': {}
  lamp@1.0.0: {}
  lamp@2.0.0: {}
  own@file:own:
    resolution: {directory: own, type: directory}
  wick@git+https://forge.example/acme/wick#abc123:
    resolution: {commit: abc123, repo: 'https://forge.example/acme/wick', type: git}
    version: 0.2.0
";
const PNPM_6: &str = "lockfileVersion: '6.0'\ndependencies:\n  horn: {version: 1.0.0(lamp@2.0.0)}
packages:\n  /horn@1.0.0(lamp@2.0.0): {}\n  /@acme/lamp@2.0.0: {}\n";
const PNPM_5: &str = "lockfileVersion: 5.4\ndependencies:\n  horn: 1.0.0_lamp@2.0.0
packages:\n  /horn/1.0.0_lamp@2.0.0: {}\n  /@acme/lamp/2.0.0: {}\n";
const YARN_1: &str = r#"# yarn lockfile v1

"@acme/horn@^1.0.0", "@acme/horn@^1.1.0":
  version "1.2.0"
  resolved "https://registry.example/horn-1.2.0.tgz#0a1b"
  dependencies:
    old-lamp "npm:lamp@^1"

"old-lamp@npm:lamp@^1":
  version "1.0.0"

oil:
  version "2.0.0"

"own@file:./own":
  version "0.0.1"
"#;
const YARN: &str = r#"__metadata:
  version: 8
"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
  dependencies:
    "@acme/horn": "npm:^1.1.0"
"@acme/horn@npm:^1.0.0, @acme/horn@npm:^1.1.0":
  version: 1.2.0
  resolution: "@acme/horn@npm:1.2.0"
"lamp@npm:^1":
  version: 1.0.0
  resolution: "lamp@npm:1.0.0"
"lamp@patch:lamp@npm%3A^1#optional!builtin<compat/lamp>":
  version: 1.0.0
  resolution: "lamp@patch:lamp@npm%3A1.0.0#optional!builtin<compat/lamp>::version=1.0.0"
"#;
const UV: &str = r#"version = 1
[[package]]
name = "app"
source = { editable = "." }
[package.dev-dependencies]
dev = [{ name = "lamp", version = "2.0" }]
[[package]]
name = "lamp"
version = "1.0"
source = { git = "https://forge.example/acme/lamp?rev=main#abc123" }
[[package]]
name = "lamp"
version = "2.0"
source = { registry = "https://registry.example/simple" }
"#;
const POETRY: &str = r#"[[package]]
name = "Oil_Lamp"
version = "1.0"
[[package]]
name = "own"
version = "0.1"
source = { type = "directory", url = "../own" }
[metadata]
lock-version = "2.1"
"#;
const REQUIREMENTS: &str = "# A comment does not go on \\
--index-url https://registry.example/simple
Oil.Lamp[dim,glow] == 1.0 ; python_version >= '3.9' \\
    --hash=sha256:00
    # via
    #   -r requirements.in
    #   horn
horn===2.0 --hash=sha256:00  # via oil-lamp
wick==3.0
-e ./own
bell>=1
gong==1.*
drum @ https://forge.example/drum.zip#sha256=00
";
const GO: &str = "module example.org/app\ngo 1.22
require forge.example/acme/lamp/v2 v2.1.0
require (
\t// A comment.
\t\"forge.example/acme/horn\" v3.0.0+incompatible // indirect
\tforge.example/acme/wick v0.0.0-20300102030405-0123456789ab
\tforge.example/acme/own v0.0.0
\tforge.example/acme/bell v1.0.0
)
replace (
\tforge.example/acme/own => ../own
\tforge.example/acme/bell v1.0.0 => forge.example/fork/bell v1.0.1
)
";

const BUNDLER: &str = "GIT
  remote: https://forge.example/acme/horn.git
  revision: abc123
  specs:
    horn (2.0.0.rc1)

PATH
  remote: .
  specs:
    app (0.1.0)
      wick (>= 1)

GEM
  remote: https://registry.example/
  specs:
    lamp (1.0.0-arm64-darwin)
    lamp (1.0.0-x86_64-linux)
    wick (1.2.0.1)
      lamp (~> 1.0)

DEPENDENCIES
  app!
  horn!

CHECKSUMS
  lamp (1.0.0-x86_64-linux) sha256=00
";
const COMPOSER: &str = r#"{"packages": [
  {"name": "Acme/Lamp", "version": "v1.0.0", "source": {"type": "git", "url": "x", "reference": "abc123"}},
  {"name": "acme/own", "version": "dev-main", "dist": {"type": "path", "url": "../own", "reference": null}}],
  "packages-dev": [{"name": "acme/horn", "version": "2.x-dev", "source": {"type": "git", "reference": "abc123"}}]}
"#;
/// As `uv export` and `pip freeze` write them.
const EXPORTED: &str = "lamp==1.0
    # via app
wick==2.0
    # via
    #   -c constraints.txt
    #   lamp
horn @ git+https://me:hush@forge.example/acme/horn.git@0123456789abcdef
-e git+ssh://git@forge.example/acme/bells@v1.2#egg=bell
https://files.example/oil_can-3.0%2Bcpu-py3-none-any.whl
own @ file:///srv/own
gong==${GONG}
";
const YARN_CATALOG: &str = r#"__metadata: {version: 8}
"app@workspace:.": {version: 0.0.0, resolution: "app@workspace:.", dependencies: {horn: "catalog:", lamp: "npm:^1"}}
"horn@npm:^1": {version: 1.0.0, resolution: "horn@npm:1.0.0"}
"horn@npm:^2": {version: 2.0.0, resolution: "horn@npm:2.0.0"}
"lamp@npm:1.5.0": {version: 1.5.0, resolution: "lamp@npm:1.5.0"}
"#;
const CARGO_1: &str = "[root]\nname = 'zoo'\nversion = '0.1.0'\ndependencies = ['lamp 1.0.0 (registry+x)']
[[package]]\nname = 'lamp'\nversion = '1.0.0'\nsource = 'registry+x'\ndependencies = ['zoo 0.1.0']\n";

/// `*` marks a direct package, and `?` one of which the file cannot say.
const SAMPLES: [(LockKind, &str, &str); 17] = [
    (LockKind::Bundler, BUNDLER, "horn 2.0.0.rc1#abc123*, lamp 1.0.0, wick 1.2.0.1*"),
    (LockKind::Composer, COMPOSER, "acme/horn 2.x-dev#abc123?, acme/lamp 1.0.0?"),
    (
        LockKind::Requirements,
        EXPORTED,
        "bell 1.2?, horn 0123456789ab#0123456789abcdef?, lamp 1.0*, oil-can 3.0+cpu?, wick 2.0",
    ),
    (LockKind::Yarn, YARN_CATALOG, "horn 1.0.0?, horn 2.0.0?, lamp 1.5.0*"),
    (LockKind::Cargo, CARGO_1, "lamp 1.0.0*"),
    (LockKind::Cargo, CARGO, "horn 0.3.0#abc123*, lamp 1.0.0, lamp 2.0.0+oil.1*"),
    (LockKind::Npm, NPM, "@acme/horn 1.0.0#abc123, @acme/horn 2.0.0*, lamp 1.0.0*"),
    (LockKind::Npm, NPM_1, "@acme/lamp 1.1.0?, horn 1.0.0?, oil 2.0.0-rc.1?, wick abc1234#abc1234?"),
    (LockKind::Pnpm, PNPM, "@acme/horn 1.0.0*, lamp 1.0.0*, lamp 2.0.0, wick 0.2.0#abc123"),
    (LockKind::Pnpm, PNPM_6, "@acme/lamp 2.0.0, horn 1.0.0*"),
    (LockKind::Pnpm, PNPM_5, "@acme/lamp 2.0.0, horn 1.0.0*"),
    (LockKind::Yarn, YARN_1, "@acme/horn 1.2.0?, lamp 1.0.0?, oil 2.0.0?"),
    (LockKind::Yarn, YARN, "@acme/horn 1.2.0*, lamp 1.0.0"),
    (LockKind::Uv, UV, "lamp 1.0#abc123, lamp 2.0*"),
    (LockKind::Poetry, POETRY, "oil-lamp 1.0?"),
    (LockKind::Requirements, REQUIREMENTS, "horn 2.0, oil-lamp 1.0*, wick 3.0?"),
    (
        LockKind::Go,
        GO,
        "forge.example/acme/horn 3.0.0+incompatible, forge.example/acme/lamp/v2 2.1.0*, \
         forge.example/acme/wick 0.0.0-20300102030405-0123456789ab#0123456789ab*, forge.example/fork/bell 1.0.1*",
    ),
];

fn read(kind: LockKind, bytes: impl AsRef<[u8]>) -> Result<Lock> {
    Lock::read_with(Path::new(kind.name()), kind, &|_| Ok(bytes.as_ref().to_vec()))
        .map_err(|error| error.at(kind.name()))
}

fn listed(lock: &Lock) -> String {
    let text = |package: &Package| {
        let commit = package.commit.as_ref().map(|commit| format!("#{commit}")).unwrap_or_default();
        let mark = package.is_direct.map_or("?", |is_direct| if is_direct { "*" } else { "" });
        format!("{} {}{commit}{mark}", package.name, package.version)
    };
    lock.packages.iter().map(text).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_format_gives_its_packages_however_it_was_saved() {
    for (kind, text, expected) in SAMPLES {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            text.as_bytes(),
            text.trim_end().as_bytes(),
            windows.as_bytes(),
            &utf_16,
            text.replace('\n', "\r").as_bytes(),
        ] {
            assert_eq!(listed(&read(kind, bytes).unwrap()), expected);
        }
    }
}

#[test]
fn requirements_name_what_is_not_pinned_and_follow_includes_and_constraints() {
    let unpinned = read(LockKind::Requirements, REQUIREMENTS).unwrap().unpinned;
    assert_eq!(Vec::from_iter(unpinned), ["bell", "drum", "gong"]);

    let load = |path: &Path| match path.to_str() {
        Some("app/dev.txt") => Ok(b"-r base.txt\nhorn==1\nlamp".to_vec()),
        Some("app/base.txt") => Ok(b"--requirement=dev.txt\nlamp==2\n-c fixed.txt\nwick".to_vec()),
        Some("app/fixed.txt") => Ok(b"wick==3\noil==4\nbell<5".to_vec()),
        _ => Err(Error::failed("no such file")),
    };
    let lock = Lock::read_with(Path::new("app/dev.txt"), LockKind::Requirements, &load).unwrap();
    assert_eq!((listed(&lock).as_str(), lock.unpinned.len()), ("horn 1?, lamp 2?, oil 4, wick 3*", 0));
}

#[test]
fn a_file_that_is_broken_or_newer_is_refused_with_its_place_and_cause() {
    use LockKind::*;
    for (kind, text, place, cause) in [
        (Cargo, "version = 5\npackage = 1", "", "version 5 is newer"),
        (Npm, r#"{"lockfileVersion": 4}"#, "", "version 4 is newer"),
        (Pnpm, "lockfileVersion: '10.0'", "", "version 10.0 is newer"),
        (Yarn, "__metadata:\n  version: 99", "", "version 99 is newer"),
        (Uv, "version = 2", "", "version 2 is newer"),
        (Poetry, "[metadata]\nlock-version = '3.0'", "", "version 3.0 is newer"),
        (Go, "module a\nborrow b v1.0.0", ":2", "`borrow` is no directive"),
        (Cargo, "[[package]]\nname = 1", ":2", "expected a string"),
        (Cargo, &CARGO[..CARGO.find("[[package]]\nname = \"lamp").unwrap()], "", "`lamp` is needed but not listed"),
        (Npm, "{\n\"lockfileVersion\": 3,", "", "line 2"),
        (Uv, &UV[..UV.find("[[package]]\nname = \"lamp").unwrap()], "", "`lamp` is needed but not listed"),
        (Pnpm, &PNPM_6[..PNPM_6.find("  /horn").unwrap()], "", "`horn` is needed but not listed"),
        (Pnpm, "lockfileVersion: '9.0'\nsettings: {}\npackages:\n  lamp@1.0.0: {}", "", "cut off"),
        (Yarn, &YARN_1[..YARN_1.find("\"old-lamp@").unwrap()], "", "`old-lamp` is needed but not listed"),
        (Yarn, &YARN_CATALOG[..YARN_CATALOG.find("\"lamp@").unwrap()], "", "`lamp` is needed but not listed"),
        (Poetry, &POETRY[..POETRY.find("[metadata]").unwrap()], "", "cut off"),
        (Bundler, &BUNDLER[..BUNDLER.find("    wick (1").unwrap()], "", "cut off"),
        (Requirements, "horn==1\n  # via -r app.in\nlamp==1\n  # via wick\n", "", "`wick` is needed but not listed"),
        (Requirements, "lamp==1\n    # via\n", "", "cut off"),
        (Requirements, "lamp==1 \\\n    --hash=sha256:00 \\\n", "", "cut off"),
        (Requirements, "# Made by a tool\n", "", "no version is fixed"),
        (Npm, r#"{"name": "app"}"#, "", "no `lockfileVersion`"),
        (Pnpm, &format!("a:\n{}x", "- ".repeat(200_000)), ":2", "nested deeper"),
        (Uv, &format!("a = {}1{}", format!("{{{}a=", "a.".repeat(78)).repeat(78), "}".repeat(78)), ":1", "`version`"),
        (Requirements, "-r https://me:hush@h.example/r.txt", ":1", "https://h.example/r.txt is not fetched"),
        (Pnpm, "a: &x [1]\nb: *x", ":2", "alias"),
        (Yarn, "lamp@^1:\n  resolved \"x\"", ":1", "`lamp` has no version"),
        (Yarn, "\n<<<<<<< HEAD\n", ":2", "merge conflict"),
        (Requirements, "lamp==1\nnot a requirement", ":2", "expected `name==version`"),
        (Requirements, "lamp>=1", "", "no version is fixed"),
        (Go, "module a\nrequire (\n\tb v1.0.0\n", ":2", "never closed"),
    ] {
        let message = read(kind, text).unwrap_err().message;
        assert!(message.starts_with(&format!("{}{place}: ", kind.name())) && message.contains(cause), "{message}");
    }
    for kind in LockKind::NAMES.iter().filter_map(|name| LockKind::from_name(name)) {
        assert!(read(kind, "\n").unwrap_err().message.ends_with("it is empty"), "{kind:?}");
    }
}

#[test]
fn an_asker_that_a_compiled_list_never_had_is_no_sign_of_a_cut() {
    for text in [
        "lamp==1\n    # via zoo\n",
        "horn==1  # via our own tool\nlamp==1  # via zoo\n",
        "-e .\n    # via -r app.in\nhorn==1\n    # via -r app.in\nlamp==1\n    # via zoo\n",
        "horn==1\n    # via -r app.in\nlamp==1\n    # via zoo\n\n# The following packages were excluded:\n# zoo\n",
    ] {
        assert!(listed(&read(LockKind::Requirements, text).unwrap()).ends_with("lamp 1*"), "{text}");
    }
}

#[test]
fn a_kind_is_known_by_its_name() {
    for (name, kind) in [
        ("old-Cargo.lock", Some(LockKind::Cargo)),
        ("app/npm-shrinkwrap.json", Some(LockKind::Npm)),
        ("requirements-dev.txt", Some(LockKind::Requirements)),
        ("requirements/test.txt", Some(LockKind::Requirements)),
        ("hugo.mod", None),
        ("requirements/CHANGES.txt", None),
    ] {
        assert_eq!(LockKind::of(Path::new(name)), kind, "{name}");
    }
}

/// Writes a plain lock file of each kind.
fn written(kind: LockKind, packages: &[(String, String)]) -> String {
    let (start, entry, separator, end) = match kind {
        LockKind::Cargo => ("", "[[package]]\nname = 'N'\nversion = 'V'\nsource = 'registry+x'\n", "", ""),
        LockKind::Npm => {
            (r#"{"lockfileVersion": 3, "packages": {"#, r#""node_modules/N": {"version": "V"}"#, ",", "}}")
        }
        LockKind::Pnpm => ("lockfileVersion: '9.0'\npackages:\n", "  N@V: {}\n", "", ""),
        LockKind::Yarn => ("", "N@^V:\n  version \"V\"\n", "\n", ""),
        LockKind::Uv => ("version = 1\n", "[[package]]\nname = 'N'\nversion = 'V'\n", "", ""),
        LockKind::Poetry => ("[metadata]\n", "[[package]]\nname = 'N'\nversion = 'V'\n", "", ""),
        LockKind::Requirements => ("", "N==V", "\n", ""),
        LockKind::Go => ("module app\n", "require N vV\n", "", ""),
        LockKind::Bundler => ("GEM\n  specs:\n", "    N (V)\n", "", "DEPENDENCIES\n"),
        LockKind::Composer => (r#"{"packages": ["#, r#"{"name": "N", "version": "V"}"#, ",", "]}"),
    };
    let entries: Vec<String> =
        packages.iter().map(|(name, version)| entry.replace('N', name).replace('V', version)).collect();
    [start, &entries.join(separator), end].concat()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_is_written_is_read_back_in_order_of_name(
        packages in prop::collection::btree_map("[a-z]{1,4}(-[a-z0-9]{1,3})?", "[0-9]{1,2}\\.[0-9]\\.[0-9](\\.rc1)?", 1..6),
    ) {
        let expected = Vec::from_iter(packages);
        let reversed: Vec<_> = expected.iter().rev().cloned().collect();
        for kind in LockKind::NAMES.iter().filter_map(|name| LockKind::from_name(name)) {
            let found = read(kind, written(kind, &reversed)).unwrap().packages;
            prop_assert_eq!(&Vec::from_iter(found.into_iter().map(|package| (package.name, package.version))), &expected);
        }
    }

    #[test]
    fn a_damaged_file_gives_at_most_one_more_package_or_an_error_within_it(at in any::<prop::sample::Index>(), damage in "[\\PC\n]{0,3}") {
        for (kind, text, expected) in SAMPLES {
            let (before, after) = text.split_at(at.index(text.len()));
            for damaged in [before.to_owned(), [before, &damage, &after[1..]].concat()] {
                match read(kind, &damaged) {
                    Ok(lock) => prop_assert!(lock.packages.len() <= expected.split(", ").count() + 1, "{damaged}"),
                    Err(error) => {
                        let line = error.message.split(':').nth(1).and_then(|line| line.parse().ok()).unwrap_or(1);
                        prop_assert!((1..=damaged.lines().count() + 1).contains(&line), "{}", error.message);
                    }
                }
            }
        }
    }
}
