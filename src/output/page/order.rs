//! Version order for the page, whose script knows only numbers and words.

use std::collections::{BTreeSet, HashMap};

use crate::output::text::LIST_SEPARATOR;
use crate::version::{Scheme, Version};

/// The place of each text in version order, if all are versions. A list counts as its first version.
pub fn version_ranks<'a>(
    texts: impl Iterator<Item = &'a str>,
    scheme: Option<Scheme>,
) -> Option<HashMap<&'a str, usize>> {
    let texts: BTreeSet<&str> = texts.collect();
    let keyed_by = |scheme| {
        let key = |text: &str| Some(Version::parse(text.split(LIST_SEPARATOR).next()?, scheme)?.sort_key);
        texts.iter().map(|&text| Some((key(text)?, text))).collect::<Option<BTreeSet<_>>>()
    };
    let keyed = scheme.into_iter().chain([Scheme::Semantic, Scheme::Debian]).find_map(keyed_by)?;
    Some(keyed.into_iter().map(|(_, text)| text).zip(1..).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ranked_and_other_text_is_not() {
        let ascending = ["1.9.0", "1.10.0-rc.1", "1.10.0; 2.0.0", "Unreleased"];
        let ranks = version_ranks(ascending.into_iter().rev(), None).unwrap();
        assert_eq!(ascending.map(|version| ranks[version]), [1, 2, 3, 4]);
        assert_eq!(version_ranks(["1.0-1", "1.0"].into_iter(), Some(Scheme::Debian)).unwrap()["1.0-1"], 2);
        assert!(version_ranks(["1.0", "fix"].into_iter(), None).is_none());
    }
}
