//! What the user named as a remote source, and how it is shown.

use percent_encoding::percent_decode_str;
use url::Url;

use super::credentials::Login;
use super::{first_setting, forge};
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
        matches!(self, Self::GitHub(_)) || forge::is_release_list(&self.path_segments())
    }

    /// The repository's name, for a `github:` source or the URL of a file on a forge.
    pub fn repository_name(&self) -> Option<String> {
        match self {
            Self::Url(url, _) => forge::repository_name(url.host_str()?, &self.path_segments()),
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
}
