//! What a commit's message says: which pull request it merges, and what it is a copy of.

use std::sync::LazyLock;

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::snapshot::Commit;
use crate::parse::text::starts_with_one_of;

/// Fewer words are too likely to recur by chance.
const MIN_TITLE_WORDS: usize = 4;

/// The first words of all `MERGES`.
const MERGE_STARTS: &[&str] = &["Merge", "Auto merge", "Rollup merge", "Pull request"];
/// How forges and merge robots word a merge. Where `title` is not in the subject, it is the body's first line.
static MERGES: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    [
        // GitHub, Bitbucket Server, and Azure of old.
        concat!(
            r"^(?:Merged? (?:pull request|PR)|Pull request) ?#?(?<number>\d+)",
            r"(?:(?: in \S+)? from (?:(?<owner>[\w-]+)[/:])?(?<branch>\S+)|: (?<title>.+))?",
        ),
        // GitHub, for the fix of an advisory that was prepared in private.
        r"^Merge (?<advisory>commit from fork|pull request from GHSA-\S+)$",
        // Homu, the first bors.
        r"^(?:Auto merge|Rollup merge) of (?:\S+)?#(?<number>\d+) - (?<owner>[\w-]+):(?<branch>[^ ,]*)",
        // Gitea.
        r"^Merge pull request '(?<title>.*)' \(#(?<number>\d+)\) from ",
        // Bitbucket.
        r"^Merged in (?<branch>.*) \(pull request #(?<number>\d+)\)$",
        // Bors, and scripts like it.
        r"^Merged? (?:\S+/\S+)?#(?<number>\d+)(?:[:,] (?<title>.+)|$)",
        // GitLab, which has the number in the body.
        r"^Merge branch '(?<branch>[^']+)' into '",
    ]
    .map(pattern)
});
static IN_BODY: LazyLock<Regex> = LazyLock::new(|| {
    let link = r"(?:PR-URL|Pull Request resolved): \S+/pull/";
    pattern(&format!(r"(?m)^(?:(?<gitlab>See merge request \S*!)|{link}|PR Close #)(?<number>\d+)"))
});
/// The line that bors writes for each pull request.
static BORS_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<number>\d+): (?<title>.*?) +r=\S+ a=(?<owner>[\w-]+)"));
/// What forges, or those who merge, write where a pull request's title would stand.
const NO_TITLES: &[&str] = &[
    "See merge request", "Approved-by:", "Conflicts:", "Signed-off-by:", "Co-authored-by:", "LGTM", "Looks good",
    "Sorry", "Thanks", "Thank you",
];
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:cherry[ -]?pick|back-?port)(?:ed|ing|s)? (?:from |of )?(?:commit )?([0-9a-f]{7,64})\b")
});
static COPY_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)cherry[ _-]?pick(?:ed|ing|s)?|back[ -]?port(?:ed|ing|s)?|/bp/"));
/// One number in the list after such a word. The last group shows it to be part of a version or a word.
static COPIED_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let fillers = r"(?:of|from|for|and|fix|prs?|pull|requests?)?[\s:,&/_(\[-]+";
    pattern(&format!(r"(?i)^(?:{fillers})*(#|gh-|pr|https?://\S+/pull/|\S+/pr-)?(\d+)(\.\d|\.x|[a-z])?"))
});
/// As Patchback writes it: `[PR #5/1a2b3c4 backport]`.
static NUMBER_OF_A_BACKPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"PR #(\d+)(?:/[0-9a-f]+)? backport"));
static CLOSED_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(not |n't )?\b(?:fix|close|resolve)[a-z]*:? (?:for )?(?:issues? ?|bug ?)?(?:#|https?://\S+/issues/)(\d+)",
    )
});
/// What a backport puts round its original's title. A ticket's number in brackets is cut off with them.
static BACKPORT_MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let (word, branch) = (r"(?:cherry[ -]?pick|back-?port)", r"(?:release[ -])?v?\d+\.[\dx.]+");
    let bracket = format!(r"[\[(][^\])]*(?:\d|{word})[^\])]*[\])]");
    pattern(&format!(r"(?i)^(?:{bracket}|{word}(?: to {branch})?|{branch}:|[ :-])+|(?: ?{bracket})+$"))
});
static BRANCH_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[[^\]]*\d\.[\dx][^\]]*\]"));

pub(super) fn pattern(text: &str) -> Regex {
    // Unicode classes would take longer to compile than a small repository takes to read.
    let text = text.replace(r"\d", "[0-9]").replace(r"\w", "0-9A-Za-z_").replace(r"\s", " ").replace(r"\S", "[!-~]");
    Regex::new(&text.replace(r"\b", r"(?-u:\b)")).expect("a valid pattern")
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Message {
    /// Of the pull request.
    pub number: Option<u32>,
    /// It is a GitLab merge request, and those are numbered apart from issues.
    pub is_merge_request: bool,
    /// The numbers before its own, as `#5` is in `Title (#5) (#6)`: an issue, or the pull request that it copies.
    pub earlier_numbers: Vec<u32>,
    /// Empty for a merge that has none.
    pub title: String,
    /// The account whose fork the pull request came from.
    pub fork_owner: Option<String>,
    pub branch: Option<String>,
    /// It stands for a pull request, even if that has no number.
    pub is_pull_request: bool,
    /// GitHub made it of a fix that was prepared in private, for an advisory.
    pub is_of_an_advisory: bool,
}

impl Message {
    pub fn of(commit: &Commit) -> Self {
        let subject = commit.subject.as_str();
        let may_be_a_merge = MERGE_STARTS.iter().any(|start| subject.starts_with(start));
        let merge = MERGES.iter().filter(|_| may_be_a_merge).find_map(|merge| merge.captures(subject));
        let part = |name: &str| Some(merge.as_ref()?.name(name)?.as_str());
        let in_body = Some(&commit.body).filter(|body| !body.is_empty()).and_then(|body| IN_BODY.captures(body));
        let number = part("number").or_else(|| Some(in_body.as_ref()?.name("number")?.as_str()));
        if number.is_none() && (merge.is_none() || part("branch").is_some()) {
            let item = subject.strip_prefix("- ").or(subject.strip_prefix("* "));
            let (title, mut earlier_numbers) = without_numbers(item.unwrap_or(subject));
            let (number, title) = (earlier_numbers.pop(), title.to_owned());
            return Self { number, earlier_numbers, title, is_pull_request: number.is_some(), ..Self::default() };
        }

        let first_line = commit.body.lines().next().unwrap_or_default();
        if let Some(found) = merge.as_ref().and_then(|_| Self::of_bors_line(first_line)) {
            return found;
        }
        // A greeting, or "Closes #5".
        let says_nothing = first_line.split(' ').count() <= 2
            && (first_line.ends_with(',') || closed_in(first_line).next().is_some() || first_line.contains("://"));
        let is_title = !says_nothing
            && !NO_TITLES
                .iter()
                .filter_map(|start| first_line.strip_prefix(start))
                .any(|rest| !rest.starts_with(char::is_alphabetic));
        let title = match part("title") {
            Some(title) => title,
            None if merge.is_none() && !subject.starts_with("Merge branch") => subject,
            // A squash lists its commits.
            None if is_title => first_line.trim_start_matches("* "),
            None => "",
        };
        let (title, earlier_numbers) = without_numbers(title);
        Self {
            number: number.and_then(|number| number.parse().ok()),
            is_merge_request: in_body.is_some_and(|found| found.name("gitlab").is_some()) && part("number").is_none(),
            earlier_numbers,
            title: title.to_owned(),
            fork_owner: part("owner").filter(|_| subject.contains('#') && !subject.contains(" to ")).map(str::to_owned),
            branch: part("branch").map(str::to_owned),
            is_pull_request: true,
            is_of_an_advisory: part("advisory").is_some(),
        }
    }

    /// Bors merges several pull requests at once, as `Merge #5 #6`. This gives one for each parent after the first.
    pub fn of_batch(commit: &Commit) -> Vec<Self> {
        if commit.parents.len() <= 2 || !commit.subject.starts_with("Merge #") {
            return Vec::new();
        }
        let batch: Vec<Self> = commit.body.lines().filter_map(Self::of_bors_line).collect();
        if batch.len() + 1 == commit.parents.len() { batch } else { Vec::new() }
    }

    fn of_bors_line(line: &str) -> Option<Self> {
        let found = BORS_LINE.captures(line)?;
        let (number, fork_owner) = (found["number"].parse().ok(), Some(found["owner"].to_owned()));
        Some(Self { number, title: found["title"].to_owned(), fork_owner, is_pull_request: true, ..Self::default() })
    }
}

/// Splits `Title (#5) (#6)` into `Title` and its numbers.
pub(super) fn without_numbers(mut title: &str) -> (&str, Vec<u32>) {
    let last_number = |title: &str| {
        let (before, number) = title.trim_end_matches('.').strip_suffix(')')?.rsplit_once('(')?;
        let number = ["#", "GH-"].iter().find_map(|sign| number.strip_prefix(sign))?;
        Some((before.trim_end().len(), number.parse().ok()?)).filter(|&(length, _)| length > 0)
    };
    let mut numbers = Vec::new();
    while let Some((length, number)) = last_number(title) {
        numbers.insert(0, number);
        title = &title[..length];
    }
    (title, numbers)
}

/// The hashes in "(cherry picked from commit …)" and "Backport …".
pub fn picked_hashes(commit: &Commit) -> impl Iterator<Item = &str> {
    // A revert quotes the title of the backport that it takes back.
    let subject = Some(&commit.subject).filter(|subject| !subject.starts_with("Revert"));
    let texts = subject.into_iter().chain([&commit.body]).filter(|text| text.contains("ick") || text.contains("port"));
    texts.flat_map(|text| TRAILER.captures_iter(text)).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The pull requests in "cherry pick of #5 and #6", also as a branch's name spells it.
pub fn copied_numbers(commit: &Commit) -> Vec<u32> {
    let mut numbers = Vec::new();
    let lines = || std::iter::once(commit.subject.as_str()).chain(commit.body.lines());
    if lines().take(2).any(|line| line.starts_with("Revert")) {
        return numbers;
    }
    let before_the_word = commit.subject.contains("port").then(|| NUMBER_OF_A_BACKPORT.captures(&commit.subject));
    numbers.extend(before_the_word.flatten().and_then(|found| found[1].parse::<u32>().ok()));
    for (index, line) in lines().enumerate() {
        // Only a branch's name, which a merge's subject has, leaves out the `#`.
        let has_branch = index == 0 && commit.parents.len() > 1;
        for word in COPY_WORD.find_iter(line) {
            let mut rest = &line[word.end()..];
            while let Some(found) = COPIED_NUMBER.captures(rest) {
                if found.get(3).is_some() || (found.get(1).is_none() && !has_branch) {
                    break;
                }
                numbers.extend(found[2].parse::<u32>());
                rest = &rest[found[0].len()..];
            }
        }
    }
    numbers
}

/// The issues in "Fixes #4".
pub fn closed_in(text: &str) -> impl Iterator<Item = u32> {
    let found = (text.contains("/issues/") || text.contains('#')).then(|| CLOSED_NUMBER.captures_iter(text));
    found.into_iter().flatten().filter(|found| found.get(1).is_none()).filter_map(|found| found[2].parse().ok())
}

pub fn speaks_of_copying(commit: &Commit) -> bool {
    COPY_WORD.is_match(&commit.subject) || COPY_WORD.is_match(&commit.body)
}

/// It calls itself a backport, or names a release's branch before its title.
pub fn is_marked_as_copy(title: &str) -> bool {
    COPY_WORD.is_match(title) || (title.starts_with('[') && BRANCH_MARK.is_match(title))
}

/// The same for a title and its backport's. Also says whether the title is long enough not to recur by chance.
pub fn title_key(title: &str) -> (u64, bool) {
    let starts_like_a_mark = starts_with_one_of(title, &["back", "cherry"]);
    let has_a_branch = || title.split_once(':').is_some_and(|(before, _)| before.contains('.'));
    let may_have_marks =
        starts_like_a_mark || title.starts_with(['[', '(']) || title.ends_with([']', ')']) || has_a_branch();
    let title = if may_have_marks { BACKPORT_MARKS.replace_all(title, "") } else { title.into() };
    let mut letters = title.to_ascii_lowercase().into_bytes();
    letters.retain(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii() || *byte == b'.');
    let key = xxh3_64(letters.strip_suffix(b".").unwrap_or(&letters));
    (key, title.split_ascii_whitespace().nth(MIN_TITLE_WORDS - 1).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge(message: &str) -> Commit {
        let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
        Commit { subject: subject.into(), body: body.into(), parents: vec![0, 1], ..Commit::default() }
    }

    #[test]
    fn each_forge_gives_a_number_and_a_title() {
        for message in [
            "Add a horn (#5)",
            "Add a horn (#4) (#5)",
            "Merge pull request #5 from dev-a/horn\nAdd a horn",
            "Auto merge of #5 - dev-a:horn, r=dev-b\nAdd a horn",
            "Merge pull request 'Add a horn' (#5) from horn into main",
            "Merged in horn (pull request #5)\nAdd a horn",
            "Merged PR 5: Add a horn",
            "Merge pull request 5 from horn into main\nAdd a horn",
            "Pull request #5: Add a horn",
            "Merge pull request #5 in ACME/lamp from feature/horn to main\nAdd a horn",
            "Merge #5\n5: Add a horn r=dev-b a=dev-a",
            "Merge acme/lamp#5: Add a horn",
            "Add a horn (GH-5)",
            "Merge branch 'horn' into 'main'\nAdd a horn\nSee merge request acme/lamp!5",
            "Add a horn\nPR-URL: https://forge.example/acme/lamp/pull/5",
        ] {
            let found = Message::of(&merge(message));
            assert_eq!((found.number, found.title.as_str()), (Some(5), "Add a horn"), "{message}");
        }
        assert_eq!(
            Message::of(&merge("Merge pull request #5 from a/b\nThanksgiving moves")).title,
            "Thanksgiving moves"
        );
        for message in ["Revert \"Add a horn (#5)\"", "Merge branch 'horn' into 'main'", "Close #5"] {
            assert_eq!(Message::of(&merge(message)).number, None, "{message}");
        }
    }

    #[test]
    fn a_backport_names_its_originals() {
        for (message, numbers) in [
            ("Merge pull request #9 from dev-a/automated-cherry-pick-of-#5-#6-upstream-release-1.2", &[5, 6][..]),
            ("Merge pull request #9 from robot/cherry-pick-5-to-release-1.2", &[5]),
            ("Merge pull request #9 from acme/patchback/backports/1.2.x/abc123/pr-5", &[5]),
            ("Add a horn (backport #5) (#9)", &[5]),
            ("Add a horn\nBackport of https://forge.example/acme/lamp/pull/5 and #6 to 1.2", &[5, 6]),
            ("Merge pull request #9 from dev-a/backport-1.2", &[]),
            ("Add a horn\nBackport 2 fixes", &[]),
            ("Revert \"Backport #5\"", &[]),
        ] {
            assert_eq!(copied_numbers(&merge(message)), numbers, "{message}");
        }
    }

    #[test]
    fn a_title_is_the_same_in_its_backport() {
        let key = title_key("lamp: guard the old pump");
        for title in [
            "[release-1.2] lamp: Guard the old pump.",
            "Backport: lamp: guard the old pump (backport #5)",
            "1.2: lamp: guard the old pump",
        ] {
            assert_eq!(title_key(title), key, "{title}");
        }
        assert_ne!(title_key("[horn] lamp: guard the old pump"), key);
        assert!(key.1 && !title_key("[1.2] Fix the tests").1);
    }
}
