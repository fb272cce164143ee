//! How people and SIGs are named, both in changelogs and at the prompt.

/// An account with one of these as a word of its name is a robot or a group: `renovate[bot]`, `k8s-ci-robot`, `Lamp Team`.
const BOT_WORDS: &[&str] = &[
    "authors", "automation", "bot", "contributors", "developers", "maintainers", "migrator", "renovate", "robot",
    "team",
];
/// A shorter word that ends in "bot" is as likely a surname, such as Talbot.
const MIN_JOINED_BOT_LENGTH: usize = 9;
const BOT_STARTS: &[&str] = &["github-action", "github action", "semantic-release"];
const BOT_NAMES: &[&str] = &[
    "actions-user", "allcontributors", "autofix-ci", "bors", "circleci", "codex", "copilot", "cursor agent",
    "debian janitor", "dependabot-preview", "depfu", "fossabot", "gitlab-ci", "gitter-badger", "greenkeeper",
    "greenkeeperio", "hashibot", "hashicorp-ci", "imgbot", "jenkins", "meeseeksmachine", "mergify", "miss-islington",
    "patchback", "pre-commit-ci", "prombot", "pyup", "release-please", "renovate", "scala-steward", "stickler-ci",
    "teamcity", "the gitter badger", "travis ci", "travis-ci", "weblate",
];
/// Words before the `@` of an address that a robot or a build commits under.
const ROBOT_MAILBOX_WORDS: &[&str] = &["action", "actions", "automation", "bot", "buildbot", "ci", "robot", "teamcity"];
/// What tools and machines put where a name should be, without spaces and signs.
const NO_NAMES: &[&str] = &[
    "", "admin", "administrator", "anon", "anonymous", "ec2defaultuser", "ghost", "github", "githubcom", "gitlab",
    "na", "noauthor", "nobody", "none", "root", "systemadministrator", "ubuntu", "unknown", "unknownauthor", "user",
    "username", "vagrant", "various", "yourname",
];
/// SIG words that are not written in title case.
const SIG_SPELLINGS: &[&str] = &["API", "AWS", "CLI", "GCP", "IBM", "OpenStack", "UI", "VMWare", "vSphere"];

pub fn is_bot(name: &str) -> bool {
    let is_one_of = |text: &str, list: &[&str]| list.iter().any(|listed| listed.eq_ignore_ascii_case(text));
    let is_at = |start: usize, part: &str| {
        name.get(start..start + part.len()).is_some_and(|own| own.eq_ignore_ascii_case(part))
    };
    // The first word is left out, since "Robot Lover" is a person.
    let has_bot_word = name.split([' ', '-', '_', '[', ']']).skip(1).any(|word| is_one_of(word, BOT_WORDS));
    let is_joined = name.len() >= MIN_JOINED_BOT_LENGTH
        && is_at(name.len() - "bot".len(), "bot")
        && !["abbot", "cabot", "chabot", "robot", "talbot"].iter().any(|end| is_at(name.len() - end.len(), end))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
    has_bot_word || is_joined || is_one_of(name, BOT_NAMES) || BOT_STARTS.iter().any(|start| is_at(0, start))
}

pub fn is_no_name(name: &str) -> bool {
    let letters = || name.bytes().filter(|byte| byte.is_ascii_alphanumeric()).map(|byte| byte.to_ascii_lowercase());
    name.is_ascii() && NO_NAMES.iter().any(|listed| listed.bytes().eq(letters()))
}

/// `mailbox` is what stands before the `@`.
pub fn is_robot_mailbox(mailbox: &str) -> bool {
    let is_listed = |word: &str| ROBOT_MAILBOX_WORDS.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    is_bot(mailbox) || mailbox.split(|c: char| !c.is_alphanumeric()).any(is_listed)
}

/// The same for `Dev-Alpha`, `dev.alpha` and `Dev Alpha`. Snapshots keep these, so how they are made must not change.
pub fn likeness(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(squeezed(name).as_bytes()) as u32
}

/// Its letters and digits, in lower case.
pub fn squeezed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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
        for name in [
            "renovate[bot]", "Dependabot", "k8s-infra-cherrypick-robot", "Demo Prow Robot", "demo bot", "DemolampBot",
            "GitHub Actions", "github-action-benchmark", "pre-commit-ci", "Lamp Team", "gitter-badger",
            "lamp.mirrorbot",
        ] {
            assert!(is_bot(name), "{name}");
        }
        for name in [
            "talbot", "devatalbot", "devachabot", "Dev Chabot", "é", "ééééébot", "robotnik", "rustyrobot", "dev-ci",
            "Dev Jenkins",
        ] {
            assert!(!is_bot(name), "{name}");
        }
    }
}
