//! Reads a repository's commits, and leaves out every mail address.

use std::borrow::Cow;
use std::io::BufRead;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command::Git;
use super::too_large;
use crate::error::Result;
use crate::model::snapshot::{Commit, Signature};

/// A line each for the parents, the times and the author, without and with `.mailmap`. Then the message, and a NUL.
const FORMAT: &str = "--format=%P%n%at %cd%n%an<%ae<%aN<%aE%n%B%x00";
/// In bytes. Longer lines are cut.
const MAX_LINE_LENGTH: usize = 1000;
/// About what a commit takes in a snapshot, besides its message.
const COMMIT_SIZE: usize = 100;

static TELLING_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i-u)cherry.?pick|back.?port|breaking.change|merge request|pr-url|(fix|close|resolve)[a-z]*:? (#|http)";
    Regex::new(&pattern.replace('.', "[ _-]")).expect("a valid pattern")
});
static MAIL_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)<?([\w.+-]+)@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}\b>?").expect("a valid pattern"));

#[derive(Default)]
pub struct Log {
    pub commits: Vec<Commit>,
    pub signatures: Vec<Signature>,
    /// Each signature's index, by its name and address.
    places: FxHashMap<String, usize>,
}

/// `revisions` has a line for each commit to start from, and perhaps `^HASH` lines for where to stop.
pub fn read(git: &Git, revisions: &str, max_size: u64) -> Result<Log> {
    let arguments = ["rev-list", "--encoding=UTF-8", "--date=raw", FORMAT, "--stdin"];
    git.stream(&arguments, revisions, |output| Log::parse(output, max_size))
}

/// The hashes of the commits, other than merges, that change a file in `folder`.
pub fn touching(git: &Git, revisions: &str, folder: &str) -> Result<FxHashSet<String>> {
    let hashes = git.bytes(&["rev-list", "--full-history", "--no-merges", "--stdin", "--", folder], revisions)?;
    Ok(String::from_utf8_lossy(&hashes).lines().map(str::to_owned).collect())
}

impl Log {
    fn parse(output: &mut dyn BufRead, max_size: u64) -> Result<Self> {
        let (mut log, mut parents, mut size, mut record) = (Self::default(), Vec::new(), 0, Vec::new());
        while output.read_until(0, &mut record)? > 0 {
            if let Some((commit, parent_hashes)) = log.commit(&String::from_utf8_lossy(&record)) {
                size += COMMIT_SIZE + commit.subject.len() + commit.body.len();
                log.commits.push(commit);
                parents.push(parent_hashes);
            }
            if size as u64 > max_size {
                return Err(too_large("its commits are", max_size));
            }
            record.clear();
        }
        let places: FxHashMap<&str, usize> = log.commits.iter().map(|commit| commit.hash.as_str()).zip(0..).collect();
        let resolve = |hashes: &String| hashes.split(' ').filter_map(|hash| places.get(hash).copied()).collect();
        let parents: Vec<Vec<usize>> = parents.iter().map(resolve).collect();
        log.commits.iter_mut().zip(parents).for_each(|(commit, parents)| commit.parents = parents);
        Ok(log)
    }

    fn commit(&mut self, record: &str) -> Option<(Commit, String)> {
        let mut lines = record.trim_start().trim_end_matches('\0').strip_prefix("commit ")?.splitn(5, '\n');
        let (hash, parents, times, author) = (lines.next()?, lines.next()?, lines.next()?, lines.next()?);
        let mut times = times.split(' ').map(|number| number.parse::<i64>().unwrap_or(0));
        let (authored_at, committed_at, zone) = (times.next()?, times.next()?, times.next().unwrap_or(0));
        let (subject, body) = shorten(lines.next().unwrap_or_default(), parents.contains(' '));
        let commit = Commit {
            hash: hash.to_owned(),
            parents: Vec::new(),
            author: self.author(author),
            authored_at,
            committed_at,
            zone: zone / 100 * 60 + zone % 100,
            is_in_folder: true,
            subject,
            body,
        };
        Some((commit, parents.to_owned()))
    }

    /// `line` is `name<address<mapped name<mapped address`. Git allows no `<` in any of them.
    fn author(&mut self, line: &str) -> usize {
        let middle = line.match_indices('<').nth(1).map_or(line.len(), |(at, _)| at);
        let (written, mapped) = (&line[..middle], line.get(middle + 1..).unwrap_or(line));
        let mapped_to = (mapped != written).then(|| self.signature(mapped));
        let index = self.signature(written);
        self.signatures[index].mapped_to = mapped_to;
        index
    }

    fn signature(&mut self, name_and_address: &str) -> usize {
        if let Some(&index) = self.places.get(name_and_address) {
            return index;
        }
        let (name, address) = name_and_address.split_once('<').unwrap_or((name_and_address, ""));
        self.places.insert(name_and_address.to_owned(), self.signatures.len());
        self.signatures.push(signature(name, address));
        self.signatures.len() - 1
    }
}

fn signature(name: &str, address: &str) -> Signature {
    let (user, domain) = address.split_once('@').unwrap_or((address, ""));
    // `101+dev-a` on GitHub and `101-dev-a` on GitLab. The number stays when the account is renamed.
    let (account, handle) = match domain.to_ascii_lowercase().as_str() {
        "users.noreply.github.com" => user.split_once('+').unwrap_or((user, user)),
        "users.noreply.gitlab.com" => {
            user.split_once('-').filter(|(id, _)| id.parse::<u64>().is_ok()).unwrap_or((user, user))
        }
        "noreply.codeberg.org" => (user, user),
        _ => (user, ""),
    };
    let is_made_up =
        !domain.contains('.') || domain.starts_with("localhost") || domain.ends_with("(none)") || user == "noreply";
    let digest = blake3::hash(format!("{account}@{domain}").to_lowercase().as_bytes());
    Signature {
        // Some people put their address in place of a name.
        name: MAIL_ADDRESS.replace_all(name, "$1").replace(char::is_control, " ").trim().to_owned(),
        address: digest.as_bytes().first_chunk().filter(|_| !is_made_up).map(|&bytes| u64::from_le_bytes(bytes)),
        handle: (!handle.is_empty()).then(|| handle.to_owned()),
        mapped_to: None,
    }
}

/// A message's subject, and those lines of its body that `history` can learn from.
fn shorten(message: &str, is_merge: bool) -> (String, String) {
    let message = message.trim();
    let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
    let has_telling_line = TELLING_LINE.is_match(body);
    // The first line of a merge's body is the title of its pull request.
    let has_title = is_merge || subject.starts_with("Merge");
    let lines = body.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines = lines.take(if has_telling_line { usize::MAX } else { usize::from(has_title) }).enumerate();
    let kept = lines.filter(|&(index, line)| (index == 0 && has_title) || TELLING_LINE.is_match(line));
    (clean(subject.trim_end()).into_owned(), kept.map(|(_, line)| clean(line)).collect::<Vec<_>>().join("\n"))
}

fn clean(line: &str) -> Cow<'_, str> {
    let mut line = if line.contains('@') { MAIL_ADDRESS.replace_all(line, "$1@…") } else { line.into() };
    if line.len() > MAX_LINE_LENGTH || line.contains(char::is_control) {
        line = line[..line.floor_char_boundary(MAX_LINE_LENGTH)].replace(char::is_control, " ").into();
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_telling_lines_of_a_body_are_kept() {
        let message =
            "Thank dev-a@example.org for lamp@1.2.3\r\n\r\nWhy.\r\nFixes #4\r\nSigned-off-by: A <a@example.org>\r\n";
        assert_eq!(shorten(message, false), ("Thank dev-a@… for lamp@1.2.3".to_owned(), "Fixes #4".to_owned()));
        assert_eq!(shorten(message, true).1, "Why.\nFixes #4");
    }

    #[test]
    fn a_renamed_account_keeps_its_address() {
        let [old, new] =
            ["old-a", "dev-a"].map(|handle| signature("A", &format!("101+{handle}@users.noreply.github.com")));
        assert_eq!((old.address, new.handle.as_deref()), (new.address, Some("dev-a")));
        assert_eq!(signature("dev-a@example.org", "root@localhost").name, "dev-a");
        assert_eq!(signature("A", "root@localhost").address, None);
    }
}
