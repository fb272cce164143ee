//! Reads a tag's name. Git and release pages share this, so that one tag is one release in both.

use std::sync::LazyLock;

use regex::Regex;

use super::{Scheme, Version};

/// Words in a prefix that name no package, or all of them.
const GENERIC_WORDS: &[&str] = &[
    "", "all", "monorepo", "parent", "v", "r", "rel", "release", "releases", "tag", "tags", "ver", "version",
    "versions",
];
/// The ways to write a version in a tag, tried in this order: `1.2`, `1_2`, `1-2` and `12`.
static SPELLINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [r"([0-9]+!)?[0-9]+\.[0-9]", "[0-9]+(_[0-9]+)+", "[0-9]+(-[0-9]+)+", "[0-9]+"]
        .map(|text| Regex::new(text).expect("a valid pattern"))
});

/// `@acme/lamp@1.2.0`, `lamp-v1.2.0`, `sdk/lamp/v1.2.0`, `rel_1_2_0` or `r12`, taken apart.
pub struct TagName<'a> {
    /// All that stands before the version.
    pub prefix: &'a str,
    pub version: Version,
}

impl<'a> TagName<'a> {
    pub fn parse(name: &'a str, scheme: Scheme) -> Option<Self> {
        // Digits before a slash or an `@` are part of a name, as in `client/v2/v2.1.0`.
        let last_part = name.rfind(['/', '@']).map_or(0, |at| at + 1);
        let numbers = SPELLINGS.iter().find_map(|spelling| spelling.find_at(name, last_part))?;
        let (prefix, suffix) = (&name[..numbers.start()], &name[numbers.end()..]);
        // After dots an underscore has a meaning: Perl's 1.2_01 is a trial release.
        let suffix = if numbers.as_str().contains('.') { suffix.to_owned() } else { suffix.replace('_', "-") };
        Some(Self { prefix, version: Version::parse(&(numbers.as_str().replace(['_', '-'], ".") + &suffix), scheme)? })
    }

    /// The package that the prefix names, as it is written. None for `v` or `release-`.
    pub fn package(&self) -> Option<&'a str> {
        let name = self.prefix.strip_suffix(['v', 'V']).filter(|rest| rest.ends_with(is_sign)).unwrap_or(self.prefix);
        let name = name.split_once('/').filter(|(first, _)| name_key(first).is_empty()).map_or(name, |(_, rest)| rest);
        Some(name.trim_end_matches(is_sign)).filter(|name| !name_key(name).is_empty())
    }
}

/// What the spellings of one name have in common: `@acme/lamp@`, `acme-lamp-v` and `rel/acme_lamp-` are `acmelamp`.
pub fn name_key(name: &str) -> String {
    name.to_lowercase().split(is_sign).filter(|word| !GENERIC_WORDS.contains(word)).collect()
}

fn is_sign(c: char) -> bool {
    !c.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_after_any_prefix() {
        for (tag, package, version) in [
            ("v1.2.3", None, "1.2.3"),
            ("v.1.2.3", None, "1.2.3"),
            ("rel_1_2_3", None, "1.2.3"),
            ("release-2025-01-31", None, "2025.01.31"),
            ("r128", None, "128"),
            ("v1!2.0", None, "1!2.0"),
            ("1.2_01", None, "1.2_01"),
            ("LAMP_3_8_RC1", Some("LAMP"), "3.8-RC1"),
            ("lamp-8_5_0", Some("lamp"), "8.5.0"),
            ("rel/lamp-dev-1.2", Some("lamp-dev"), "1.2"),
            ("@acme/h2@1.2.3-rc.1", Some("@acme/h2"), "1.2.3-rc.1"),
            ("utf8-v1.2", Some("utf8"), "1.2"),
            ("sha2-0.10.1", Some("sha2"), "0.10.1"),
            ("client/v2/v2.1.0", Some("client/v2"), "2.1.0"),
        ] {
            let found = TagName::parse(tag, Scheme::Semantic).unwrap();
            assert_eq!((found.package(), found.version.text.as_str()), (package, version), "{tag}");
        }
        assert!(["nightly", "1.0.x", "é"].iter().all(|tag| TagName::parse(tag, Scheme::Semantic).is_none()));
    }
}
