//! What the user named as a remote source: how it is shown, where to ask for it, and as whom.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use super::first_setting;
use crate::error::{Error, Result};
use crate::secrets;

const GITHUB_API: &str = "https://api.github.com";

/// It has no `Debug`, since a URL may hold secrets.
#[derive(Clone)]
pub enum Remote {
    Url(Url, Login),
    /// `OWNER/REPO`
    GitHub(String),
}

impl Remote {
    /// `None` when `spec` is no remote source. An error never quotes `spec`: nothing tells where the secrets in a
    /// malformed one are.
    pub fn parse(spec: &str) -> Option<Result<Self>> {
        let (scheme, rest) = spec.trim().split_once(':')?;
        Some(match scheme.to_ascii_lowercase().as_str() {
            "github" => parse_repository(rest),
            "http" | "https" => parse_url(spec, rest),
            // Taken for a file, it would be shown and stored with its password.
            _ if rest.starts_with("//") && !scheme.contains('/') && scheme.len() > 1 => {
                Err(Error::usage("only http and https URLs name a file; write a repository's as git:URL"))
            }
            _ => return None,
        })
    }

    /// What is stored and shown. It has no secrets.
    pub fn locator(&self) -> String {
        match self {
            Self::Url(url, _) => secrets::clean(url.as_str()),
            Self::GitHub(repository) => format!("github:{repository}"),
        }
    }

    /// Whether both ask for the same thing. Two URLs can share a locator and still differ in a masked parameter.
    pub fn is_same_request(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Url(url, _), Self::Url(other, _)) => url == other,
            _ => self.locator() == other.locator(),
        }
    }

    /// Whether this is a `github:` source, or a URL of the same list in GitHub's API or one like it.
    pub(super) fn is_release_list(&self) -> bool {
        let segments = self.path_segments();
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        matches!(self, Self::GitHub(_))
            || matches!(segments[..], [.., "repos", _, _, "releases"] | [.., "repositories", _, "releases"])
    }

    /// The repository's name, for a `github:` source or the URL of a file on a forge.
    pub fn repository_name(&self) -> Option<String> {
        match self {
            Self::Url(url, _) => repository_name(url.host_str()?, &self.path_segments()),
            Self::GitHub(repository) => Some(repository.split_once('/')?.1.to_owned()),
        }
    }

    /// The decoded segments of the path that are not empty, with tokens masked. The last is the file's name.
    pub fn path_segments(&self) -> Vec<String> {
        let Self::Url(url, _) = self else { return vec!["releases.json".to_owned()] };
        let decoded = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
        secrets::clean_path(url.path()).split('/').filter(|segment| !segment.is_empty()).map(decoded).collect()
    }

    /// Where to ask, and as whom.
    pub(super) fn request(&self) -> Result<(Url, Login)> {
        let repository = match self {
            Self::Url(url, login) => return Ok((url.clone(), login.clone())),
            Self::GitHub(repository) => repository,
        };
        let api = first_setting(&["GITHUB_API_URL"]).map_or(GITHUB_API.to_owned(), |(_, value)| value);
        let url = Url::parse(&api).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| Error::failed(format!("GITHUB_API_URL must be a URL like {GITHUB_API}")))?;
        url.set_path(&format!("{}/repos/{repository}/releases", url.path().trim_end_matches('/')));
        url.set_query(None);
        Login::for_github(&mut url).map(|login| (url, login))
    }
}

fn parse_repository(path: &str) -> Result<Remote> {
    let is_name = |name: &str| {
        !matches!(name, "" | "." | "..") && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    match path.split_once('/') {
        Some((owner, repository)) if is_name(owner) && is_name(repository) => Ok(Remote::GitHub(path.to_owned())),
        _ => Err(Error::usage("malformed GitHub source: write it as github:OWNER/REPO")),
    }
}

fn parse_url(spec: &str, after_scheme: &str) -> Result<Remote> {
    // The parser would forgive other numbers of slashes, and take a folder for the host.
    let url = match after_scheme.strip_prefix("//") {
        Some(rest) if !rest.starts_with('/') => secrets::parse_url(spec),
        _ => Err("it must start with http://HOST or https://HOST".to_owned()),
    };
    let mut url = url.map_err(|reason| Error::usage(format!("malformed URL: {reason}")))?;
    let login = Login::take_from(&mut url);
    Ok(Remote::Url(url, login))
}

/// The repository that the file at this path lies in. GitLab, Gitea and their like are often self-hosted, so the shape
/// of the path decides rather than the host.
fn repository_name(host: &str, segments: &[String]) -> Option<String> {
    let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
    let name = match segments[..] {
        [_, name, _, _, ..] if host == "raw.githubusercontent.com" => name,
        _ if host == "gist.githubusercontent.com" => return None,
        [_, name, "raw" | "blob", _, _, ..] if name != "-" => name,
        ["api", "v1", "repos", _, name, "raw", _, ..] => name,
        // GitLab's groups nest, and Gitea may be served from a folder.
        _ => segments.windows(5).find_map(|window| match *window {
            [_, name, "-", "raw" | "blob", _] => Some(name),
            [_, name, "raw" | "src" | "media", "branch" | "tag" | "commit", _] => Some(name),
            _ => None,
        })?,
    };
    Some(name.to_owned())
}

/// Who asks a server. It has no `Debug`, so it cannot be printed.
#[derive(Clone)]
pub struct Login {
    /// An `Authorization` header, and the one origin that may see it.
    header: Option<(String, Origin)>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Url,
    /// With the variable that its token came from.
    GitHub(Option<&'static str>),
}

pub fn github_token() -> Option<(&'static str, String)> {
    first_setting(&["GITHUB_TOKEN", "GH_TOKEN"])
}

impl Login {
    /// Moves the user name and password out of `url`.
    pub fn take_from(url: &mut Url) -> Self {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let header = format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair))));
        // These fail only for URLs that cannot have user info.
        let _ = (url.set_password(None), url.set_username(""));
        Self { header: (pair != ":").then(|| (header, url.origin())), kind: Kind::Url }
    }

    /// The environment's token, or else the password in `api`.
    fn for_github(api: &mut Url) -> Result<Self> {
        let password = Self::take_from(api).header;
        let Some((name, token)) = github_token() else {
            return Ok(Self { header: password, kind: Kind::GitHub(None) });
        };
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::failed(format!("{name} has characters that no token has")));
        }
        Ok(Self { header: Some((format!("Bearer {token}"), api.origin())), kind: Kind::GitHub(Some(name)) })
    }

    pub fn has_secret(&self) -> bool {
        self.header.is_some()
    }

    pub fn header_for(&self, url: &Url) -> Option<&str> {
        self.header.as_ref().filter(|(_, origin)| url.origin() == *origin).map(|(header, _)| header.as_str())
    }

    /// What the user can do about this status from `url`, as the end of a message. Any rate limit is a 429.
    pub fn advice(&self, status: u16, url: &Url) -> String {
        let advice = match (status, self.kind) {
            (401 | 403, Kind::Url) if !self.has_secret() => {
                "if it needs a password, put USER:PASSWORD@ before the host"
            }
            (401 | 403, Kind::Url) if self.header_for(url).is_some() => "check the user name and password in the URL",
            (401 | 403, Kind::Url) => "it redirected to another origin, which gets no password; use that URL",
            (404 | 410, Kind::Url) => "check the URL; a private file may also need a token or password",
            (401 | 403, Kind::GitHub(None)) => "set GITHUB_TOKEN to a token that may read this repository",
            (404, Kind::GitHub(None)) => "check the repository's name; a private one needs GITHUB_TOKEN",
            (429, Kind::GitHub(None)) => "setting GITHUB_TOKEN raises the limit",
            (401, Kind::GitHub(Some(name))) => &format!("the token in {name} is wrong or has expired"),
            (403 | 404, Kind::GitHub(Some(name))) => {
                &format!("check the repository's name, and that the token in {name} may read it")
            }
            _ => return String::new(),
        };
        format!("; {advice}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::ErrorKind;
    use crate::fuzzing::seeded;

    fn remote(spec: &str) -> Remote {
        Remote::parse(spec).unwrap().unwrap()
    }

    #[test]
    fn local_sources_are_not_remote() {
        for spec in ["-", "CHANGELOG.md", "C:\\notes.md", "docs/http://x", "github", "httpd:notes"] {
            assert!(Remote::parse(spec).is_none(), "{spec}");
        }
    }

    #[test]
    fn a_repository_is_read_as_people_paste_it() {
        for spec in ["github:acme/demo.js", "GitHub:acme/demo.js/", "github:acme/demo.js.git"] {
            assert_eq!(remote(spec).locator(), "github:acme/demo.js");
            assert_eq!(remote(spec).repository_name().as_deref(), Some("demo.js"));
            assert_eq!(remote(spec).path_segments(), ["releases.json"]);
        }
    }

    #[test]
    fn malformed_sources_are_not_quoted() {
        for spec in [
            "github:",
            "github:acme",
            "github:acme/..",
            "github:acme/demo/releases",
            "github:hunter2@acme/demo",
            "ftp://me:hunter2@example.org/NEWS",
            "https://",
            "https:///hunter2",
            "https:/me:hunter2@example.org/",
            "https://me:hunter2",
            "https://me:hunter2@exa mple.org/",
            "https://me:hunter2/x@example.org/",
            "https://me:12/hunter2@example.org/",
            "https://me:?hunter2@example.org/",
        ] {
            let error = Remote::parse(spec).unwrap().err().unwrap();
            assert_eq!(error.kind, ErrorKind::Usage, "{spec}");
            assert!(!error.message.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn secrets_are_not_shown() {
        let remote = remote("HTTPS://me:hunter2@Example.org/NEWS?ref=main&private_token=hunter2#hunter2");
        assert_eq!(remote.locator(), "https://example.org/NEWS?ref=main&private_token=REDACTED");
    }

    #[test]
    fn path_segments_are_decoded() {
        let remote = remote("http://example.org:8080/demo@2//release%20notes.md?x=1");
        assert_eq!(remote.path_segments(), ["demo@2", "release notes.md"]);
    }

    #[test]
    fn urls_with_one_locator_are_one_request_only_if_their_parameters_agree() {
        let [lamp, horn] = ["lamp", "horn"].map(|key| remote(&format!("https://example.org/NEWS?key={key}")));
        assert_eq!(lamp.locator(), horn.locator());
        assert!(!lamp.is_same_request(&horn));
        assert!(lamp.is_same_request(&remote("https://me:hunter2@EXAMPLE.org/NEWS?key=lamp#top")));
        assert!(remote("github:acme/demo").is_same_request(&remote("github:acme/demo.git")));
        assert!(!remote("github:acme/demo").is_same_request(&lamp));
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_password_is_refused_or_hidden_whatever_signs_it_has(before in "[:/@?#%&=.a1]{0,4}", after in "[:/@?#%&=.a1]{0,4}") {
            // After an `@` the rest could be a host and its path, so there is no telling that it is a password.
            prop_assume!(!before.contains('@'));
            let shown = match Remote::parse(&format!("https://me:{before}hunter2{after}@example.org/NEWS")).unwrap() {
                Ok(remote) => remote.locator(),
                Err(error) => error.message,
            };
            prop_assert!(!shown.contains("hunter2"), "{shown}");
        }

        #[test]
        fn a_locator_names_the_source_that_it_was_made_from(spec in "(https?://[a1.]{1,3}|github:[a1.]{1,3}/a)[:/@?#%&=.a1é]{0,12}") {
            if let Some(Ok(first)) = Remote::parse(&spec) {
                prop_assert!(remote(&first.locator()).is_same_request(&first));
            }
        }
    }

    fn name_in(address: &str) -> Option<String> {
        let parts: Vec<String> = address.split('/').map(str::to_owned).collect();
        repository_name(&parts[0], &parts[1..])
    }

    #[test]
    fn files_on_forges_name_their_repository() {
        for address in [
            "raw.githubusercontent.com/acme/demo/refs/heads/main/docs/NEWS",
            "github.com/acme/demo/blob/main/NEWS",
            "git.example.org/acme/demo/raw/v1.0/NEWS",
            "gitlab.com/acme/demo/-/raw/main/NEWS",
            "git.example.org/acme/tools/demo/-/blob/main/NEWS",
            "codeberg.org/acme/demo/src/branch/main/NEWS",
            "example.org/git/acme/demo/raw/tag/v1.0/NEWS",
            "git.example.org/api/v1/repos/acme/demo/raw/NEWS",
        ] {
            assert_eq!(name_in(address).as_deref(), Some("demo"), "{address}");
        }
    }

    #[test]
    fn other_files_name_none() {
        for address in ["example.org", "example.org/a/b/src/docs/NEWS", "gist.githubusercontent.com/me/1f/raw/2e/NEWS"]
        {
            assert_eq!(name_in(address), None, "{address}");
        }
    }

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn credentials_belong_to_one_scheme_host_and_port() {
        let credentials = Login::take_from(&mut url("https://me:a%2Fb@example.org/NEWS"));
        assert_eq!(credentials.header_for(&url("https://example.org:443/moved")), Some("Basic bWU6YS9i"));
        for other in ["http://example.org:443/", "https://example.org:444/", "https://files.example.org/"] {
            assert_eq!(credentials.header_for(&url(other)), None, "{other}");
        }
    }
}
