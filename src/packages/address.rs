//! The repository that a package names. That name is a stranger's text, so only https addresses come out of it.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

/// Hosts known to serve every repository over https, with the word that npm has for each.
const FORGES: [(&str, &str); 4] =
    [("github", "github.com"), ("gitlab", "gitlab.com"), ("bitbucket", "bitbucket.org"), ("codeberg", "codeberg.org")];
/// In the address of a page of a repository, these follow the repository's own part.
const PAGES: [&str; 6] = ["-", "tree", "blob", "issues", "releases", "wiki"];
/// On a forge, these stand where an owner or a repository would, and are neither.
const NO_REPOSITORIES: [&str; 4] = ["sponsors", "orgs", "users", ".github"];
/// The host and the path of `git@host:path` and of `ssh://git@host:22/path`.
static SSH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(?:ssh://)?git@([^:/]+)(?::\d+/|[:/])(.*)").unwrap());
/// The repository and the commit in the address of an archive, as GitHub, GitLab and Bitbucket make one.
static ARCHIVE: LazyLock<Regex> = LazyLock::new(|| {
    let before_commit = r"/tar\.gz/|/tarball/|/get/|(?:/-)?/archive/|/repository/archive[\w.]*\?(?:ref|sha)=";
    Regex::new(&format!(r"^https://(?:codeload\.)?(.+?)(?:{before_commit})([0-9a-f]{{40}})")).unwrap()
});

/// Labels without case, spaces and signs, as PEP 753 compares them.
const REPOSITORY_LABELS: &[&str] =
    &["source", "sources", "sourcecode", "repository", "repo", "code", "github", "gitlab", "githubrepo"];
/// On a forge, these are the package's own pages, where a chat or a code of conduct may be anyone's.
const OWN_PAGE_LABELS: &[&str] =
    &["homepage", "issues", "bugs", "bugtracker", "issuetracker", "tracker", "changelog", "changes", "releasenotes"];

#[derive(Debug, Clone, PartialEq)]
pub struct RepositoryLink {
    pub url: String,
    /// The package's folder in the repository.
    pub folder: Option<String>,
}

impl RepositoryLink {
    /// None for whatever is no https address, nor a usual way to spell one.
    pub fn parse(written: &str) -> Option<Self> {
        let url = Url::parse(&with_scheme(written.trim())?).ok()?;
        let host = url.host_str()?.to_lowercase();
        let forge = FORGES.iter().map(|(_, host)| *host).find(|&forge| forge == host.trim_start_matches("www."));
        let is_respelled = forge.is_some() && ["http", "git", "ssh"].contains(&url.scheme());
        if url.scheme() != "https" && !is_respelled {
            return None;
        }
        let parts: Vec<&str> = url.path().split('/').filter(|part| !part.is_empty()).collect();
        let length = match forge {
            // Only GitLab has groups within groups.
            Some(forge) if forge != "gitlab.com" => parts.len().min(2),
            _ => (2..parts.len()).find(|&index| PAGES.contains(&parts[index])).unwrap_or(parts.len()),
        };
        let (repository, page) = parts.split_at(length);
        let folder = match page.strip_prefix(&["-"]).unwrap_or(page) {
            ["tree" | "src", _branch, folder @ ..] => inner_folder(&folder.join("/")),
            _ => None,
        };
        let path = repository.join("/");
        let url = match (forge, url.port()) {
            (Some(forge), _) => format!("https://{forge}/{}", path.trim_end_matches(".git")),
            (None, Some(port)) => format!("https://{host}:{port}/{path}"),
            (None, None) => format!("https://{host}/{path}"),
        };
        Some(Self { url, folder })
    }

    /// Whether this is surely a repository, and not just any web page.
    fn is_on_a_forge(&self) -> bool {
        let parts: Vec<&str> = self.url.split('/').skip(2).collect();
        matches!(parts[..], [host, _, _, ..] if FORGES.iter().any(|forge| forge.1 == host))
            && !parts.iter().any(|part| NO_REPOSITORIES.contains(part))
    }
}

/// Spells out `git+…`, `git@host:path`, `host/owner/repo`, `github:owner/repo` and `owner/repo`.
fn with_scheme(written: &str) -> Option<String> {
    let written = written.trim_start_matches("git+");
    if let Some(found) = SSH.captures(written) {
        return Some(format!("https://{}/{}", &found[1], &found[2]));
    }
    if written.contains("://") {
        return Some(written.to_owned());
    }
    let (word, path) = written.split_once(':').unwrap_or(("github", written));
    let (_, forge) = FORGES.iter().find(|forge| forge.0 == word)?;
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    match Vec::from_iter(path.split('#').next()?.split('/'))[..] {
        [owner, name] if is_name(owner) && is_name(name) => Some(format!("https://{forge}/{owner}/{name}")),
        [host, _, _, ..] if is_name(host) && host.contains('.') => Some(format!("https://{path}")),
        _ => None,
    }
}

/// The repository and the commit that a lock file's address of a package names. None for a registry's.
pub fn locked_commit(source: &str) -> Option<(String, &str)> {
    if let Some((_, [repository, commit])) = ARCHIVE.captures(source).map(|found| found.extract()) {
        return Some((format!("https://{repository}"), commit));
    }
    let (address, fragment) = source.split_once('#')?;
    let named = fragment.split('&').find_map(|part| part.strip_prefix("commit=").or(part.strip_prefix("commit:")));
    // After the address of a registry's archive stands a checksum, which looks just like a commit.
    let is_repository = ["git", "ssh:", "bitbucket:"].iter().any(|start| address.starts_with(start))
        || address.ends_with(".git")
        || RepositoryLink::parse(address).is_some_and(|it| it.is_on_a_forge() && address.matches('/').count() == 4);
    Some((address.to_owned(), named.or(is_repository.then_some(fragment))?))
}

pub fn is_commit(revision: &str) -> bool {
    revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A folder below the repository's root, in plain names. None for the root, and for a path that leaves it.
pub fn inner_folder(written: &str) -> Option<String> {
    let parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let is_plain = |part: &&str| *part != ".." && !part.starts_with([':', '-']) && !part.contains(char::is_control);
    (!parts.is_empty() && parts.iter().all(is_plain)).then(|| parts.join("/"))
}

/// Which of the links in a package's metadata leads to its repository. They are labels and addresses.
pub fn repository_among<'a>(links: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<String> {
    let rank = |label: &str, link: &str| {
        let label = label.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_lowercase();
        let address = RepositoryLink::parse(link);
        let is_on_a_forge = address.as_ref().is_some_and(RepositoryLink::is_on_a_forge);
        // A home page elsewhere may be a repository if it has an owner and a name.
        let has_path = address.is_some_and(|address| address.url.matches('/').count() > 3);
        let fits = [
            REPOSITORY_LABELS.contains(&&*label) && !link.is_empty(),
            is_on_a_forge && label == "homepage",
            is_on_a_forge && OWN_PAGE_LABELS.contains(&&*label),
            is_on_a_forge,
            has_path && label == "homepage",
        ];
        fits.iter().position(|&fits| fits)
    };
    let ranked = links.into_iter().filter_map(|(label, link)| Some((rank(label, link.trim())?, link.trim())));
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, link)| link.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzzing::seeded;

    #[test]
    fn the_usual_spellings_become_https() {
        for written in [
            "acme/lamp",
            "github:acme/lamp#main",
            "git@github.com:acme/lamp.git",
            "git://github.com/acme/lamp.git",
            "github.com/acme/lamp",
            "git+ssh://git@github.com:22/acme/lamp.git",
            "git+ssh://git@github.com/acme/lamp.git",
            "git+https://dev-a:secret@github.com/acme/lamp?branch=main#abc",
            "http://www.github.com/acme/lamp/",
            "https://github.com/acme/lamp/blob/main/CHANGES.md",
        ] {
            let expected = RepositoryLink { url: "https://github.com/acme/lamp".to_owned(), folder: None };
            assert_eq!(RepositoryLink::parse(written), Some(expected), "{written}");
        }
        assert_eq!(
            RepositoryLink::parse("git@forge.example:acme/lamp.git").unwrap().url,
            "https://forge.example/acme/lamp.git"
        );
    }

    #[test]
    fn the_page_of_a_folder_gives_that_folder() {
        for url in ["https://github.com/acme/lamp", "https://forge.example/acme/lamp"] {
            let expected = RepositoryLink { url: url.to_owned(), folder: Some("crates/wick".to_owned()) };
            assert_eq!(RepositoryLink::parse(&format!("{url}/tree/main/crates/wick")), Some(expected));
        }
        let nested = RepositoryLink::parse("https://gitlab.com/acme/lights/lamp/-/tree/main/wick").unwrap();
        assert_eq!((&*nested.url, nested.folder.as_deref()), ("https://gitlab.com/acme/lights/lamp", Some("wick")));
    }

    #[test]
    fn other_addresses_are_refused() {
        for written in [
            "file:///srv/lamp",
            "git+file:///srv/lamp",
            "/srv/lamp",
            "../lamp",
            "./lamp",
            "C:\\lamp",
            "ext::sh -c x",
            "--upload-pack=x/y",
            "http://forge.example/acme/lamp",
            "ssh://forge.example/acme/lamp",
            "git://forge.example/acme/lamp",
            "",
        ] {
            assert_eq!(RepositoryLink::parse(written), None, "{written}");
        }
    }

    #[test]
    fn a_commit_is_found_however_a_lock_file_spells_it() {
        let hash = "0123456789".repeat(4);
        for written in [
            "github:acme/lamp#HASH",
            "git+https://github.com/acme/lamp?branch=main#HASH",
            "ssh://git@github.com/acme/lamp.git#HASH",
            "https://github.com/acme/lamp#HASH",
            "https://github.com/acme/lamp.git#workspace=wick&commit=HASH",
            "https://github.com/acme/lamp.git#commit:HASH",
            "https://codeload.github.com/acme/lamp/tar.gz/HASH",
            "https://github.com/acme/lamp/archive/HASH.zip",
            "https://bitbucket.org/acme/lamp/get/HASH.tar.gz",
            "https://gitlab.com/acme/lamp/-/archive/HASH/lamp-HASH.tar.gz",
            "https://gitlab.com/acme/lamp/repository/archive.tar.gz?ref=HASH",
        ] {
            let written = written.replace("HASH", &hash);
            let (repository, commit) = locked_commit(&written).unwrap();
            assert!(
                commit == hash && RepositoryLink::parse(&repository).unwrap().url.ends_with("/acme/lamp"),
                "{written}"
            );
        }
        for checksum in ["https://registry.example/lamp/-/lamp-1.0.0.tgz#", "https://npm.example/download/lamp/1.0.0/"]
        {
            assert_eq!(locked_commit(&format!("{checksum}{hash}")), None);
        }
    }

    #[test]
    fn a_folder_stays_inside_the_repository() {
        assert_eq!(inner_folder("./packages\\wick/").as_deref(), Some("packages/wick"));
        assert_eq!(["", ".", "../wick", ":(glob)*"].map(inner_folder), [None, None, None, None]);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn whatever_is_taken_is_https_with_no_password(
            written in "(git\\+|git@|github:)?(https://|ssh://|file://)?(u:p@)?(github.com|a.b)?[a-c/:.# -]{0,12}",
        ) {
            if let Some(address) = RepositoryLink::parse(&written) {
                let url = Url::parse(&address.url).unwrap();
                prop_assert_eq!((url.scheme(), url.username(), url.password()), ("https", "", None));
            }
        }
    }

    #[test]
    fn the_best_link_is_the_repository() {
        let best_first = [
            ("Source_Code", "https://forge.example/acme/lamp"),
            ("Home-page", "https://github.com/acme/lamp#readme"),
            ("Bug Tracker", "https://github.com/acme/lamp/issues"),
            ("Examples", "https://github.com/acme/samples"),
            ("homepage", "https://forge.example/acme/lights"),
            ("repository", ""),
            ("Home-page", "https://lamp.example"),
            ("Funding", "https://github.com/sponsors/dev-a"),
            ("Chat", "https://github.com/orgs/acme/discussions"),
            ("Conduct", "https://github.com/acme/.github/blob/main/CONDUCT.md"),
        ];
        for start in 0..=5 {
            let found = repository_among(best_first[start..].iter().rev().copied());
            assert_eq!(found.as_deref(), (start < 5).then_some(best_first[start].1));
        }
    }
}
