//! Gems, each with `specifications/NAME-VERSION.gemspec` and its files in `gems/NAME-VERSION`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{Listed, Metadata, folders_in, in_home, links, matching, name_of, prefix_of, text_of};

/// Where RubyGems itself, rbenv, asdf and mise install for one user.
const IN_HOME: [&str; 5] = [
    ".gem/ruby/*",
    ".local/share/gem/ruby/*",
    ".rbenv/versions/*/lib/ruby/gems/*",
    ".asdf/installs/ruby/*/lib/ruby/gems/*",
    ".local/share/mise/installs/ruby/*/lib/ruby/gems/*",
];

/// A platform may follow the version.
static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(.+?)-(\d+\.[^-]+)(?:-.+)?\.gemspec$").unwrap());
/// An installed gemspec is Ruby code, but RubyGems wrote it, and always in this way.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(homepage|github_repo|\w+_uri)(?:"(?:\.freeze)? ?=>| =) ?"([^"]*)""#).unwrap());

pub fn list(project: &Path) -> Vec<Listed> {
    let bundles = [project.join("vendor/bundle"), project.join(".bundle")].into_iter().chain(folders_in("BUNDLE_PATH"));
    let mut homes: Vec<PathBuf> = bundles.flat_map(|bundle| matching(&bundle, "ruby/*")).collect();
    homes.extend(["GEM_HOME", "GEM_PATH"].into_iter().flat_map(folders_in));
    homes.extend(prefix_of("ruby").iter().flat_map(|prefix| matching(prefix, "lib/ruby/gems/*")));
    homes.extend(in_home("").iter().flat_map(|home| IN_HOME.map(|pattern| matching(home, pattern))).flatten());
    homes.extend(matching(Path::new("/var/lib/gems"), "*"));
    let split = |gemspec: PathBuf| {
        let (_, [name, version]) = FILE_NAME.captures(name_of(&gemspec))?.extract();
        Some((name.to_owned(), version.to_owned(), gemspec))
    };
    homes.iter().flat_map(|home| matching(home, "specifications/*")).filter_map(split).collect()
}

pub fn metadata(gemspec: &Path) -> Option<Metadata> {
    let text = text_of(gemspec)?;
    let links = LINK.captures_iter(&text).map(|found| found.extract().1);
    Some(Metadata {
        repository: links::repository(links.map(|[label, link]| (label.trim_end_matches("_uri"), link))),
        folder: None,
        files: Some(gemspec.parent()?.with_file_name("gems").join(gemspec.file_stem()?)),
    })
}
