//! How people and SIGs are named, both in changelogs and at the prompt.

const BOT_ENDINGS: &[&str] = &["[bot]", "-bot", "_bot", " bot", "-robot", " robot", "-ci"];
const BOT_NAMES: &[&str] = &[
    "allcontributors", "bors", "copilot", "debian janitor", "dependabot", "dependabot-preview", "depfu",
    "github-actions", "greenkeeper", "greenkeeperio", "imgbot", "mergify", "pyup", "release-please", "renovate",
    "renovatebot", "scala-steward", "weblate",
];
/// SIG words that are not written in title case.
const SIG_SPELLINGS: &[&str] = &["API", "AWS", "CLI", "GCP", "IBM", "OpenStack", "UI", "VMWare", "vSphere"];

pub fn is_bot(name: &str) -> bool {
    let ends_with = |ending: &&str| {
        name.len()
            .checked_sub(ending.len())
            .and_then(|at| name.get(at..))
            .is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    BOT_ENDINGS.iter().any(ends_with) || BOT_NAMES.iter().any(|bot| bot.eq_ignore_ascii_case(name))
}

/// `SIG API Machinery`, `sig/api-machinery` and `API  machinery` are all `api-machinery`.
pub fn sig_name(written: &str) -> String {
    let words = written.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = String::with_capacity(written.len());
    for word in words {
        if word.eq_ignore_ascii_case("sig") {
            name.clear();
            continue;
        }
        // "Multi-cluster" and "Multicluster" are one word.
        if !name.is_empty() && name != "multi" {
            name.push('-');
        }
        name.extend(word.chars().flat_map(char::to_lowercase));
    }
    name
}

pub fn sig_label(name: &str) -> String {
    let spell = |word: &str| match SIG_SPELLINGS.iter().find(|known| known.eq_ignore_ascii_case(word)) {
        Some(known) => (*known).to_owned(),
        None => word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect(),
    };
    name.split('-').map(spell).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sig_spellings_meet() {
        for written in ["API Machinery", "SIG  api-machinery", "sig/api-machinery", "API SIG API Machinery"] {
            assert_eq!(sig_name(written), "api-machinery");
        }
        assert_eq!(sig_name("Multi-cluster"), "multicluster");
        assert_eq!(sig_label("api-machinery"), "API Machinery");
    }

    #[test]
    fn bots_are_told_from_people() {
        assert!(["renovate[bot]", "Dependabot", "k8s-infra-cherrypick-robot"].into_iter().all(is_bot));
        assert!(!["talbot", "é", "robotnik"].into_iter().any(is_bot));
    }
}
