//! What the user named as a remote source, and how it is shown.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

use super::credentials::Credentials;
use super::forge;
use crate::error::{Error, Result};
use crate::secrets;

/// A URL or `github:OWNER/REPO`.
#[derive(Clone)]
pub struct Remote(pub(super) Endpoint);

#[derive(Clone)]
pub(super) enum Endpoint {
    Url { url: Url, credentials: Option<Credentials> },
    GitHub { owner: String, repository: String },
}

impl Remote {
    /// `None` when `spec` is no remote source. An error never quotes `spec`: nothing tells where the secrets in a
    /// malformed one are.
    pub fn parse(spec: &str) -> Option<Result<Remote>> {
        let (scheme, rest) = spec.trim().split_once(':')?;
        let address = match scheme.to_ascii_lowercase().as_str() {
            "github" => parse_repository(rest),
            "http" | "https" => parse_url(spec, rest),
            // Taken for a file, it would be shown and stored with its password.
            _ if rest.starts_with("//") && !scheme.contains('/') && scheme.len() > 1 => {
                Err(Error::usage("only http and https URLs name a file; write a repository's as git:URL"))
            }
            _ => return None,
        };
        Some(address.map(Remote))
    }

    /// What is stored and shown. It has no secrets, so it also stays the same when they are replaced.
    pub fn locator(&self) -> String {
        match &self.0 {
            Endpoint::Url { url, .. } => secrets::clean(url.as_str()),
            Endpoint::GitHub { owner, repository } => format!("github:{owner}/{repository}"),
        }
    }

    /// Whether both ask for the same thing. Two URLs can share a locator and still differ in a masked parameter.
    pub fn is_same_request(&self, other: &Remote) -> bool {
        match (&self.0, &other.0) {
            (Endpoint::Url { url, .. }, Endpoint::Url { url: other, .. }) => url == other,
            _ => self.locator() == other.locator(),
        }
    }

    /// Whether this is a `github:` source, or a URL of the same list in GitHub's API or one like it.
    pub fn is_release_list(&self) -> bool {
        matches!(self.0, Endpoint::GitHub { .. }) || forge::is_release_list(&self.path_segments())
    }

    /// Without the port. For a `github:` source it is `github.com`, whichever server answers for it.
    pub fn host(&self) -> &str {
        match &self.0 {
            Endpoint::Url { url, .. } => url.host_str().unwrap_or_default(),
            Endpoint::GitHub { .. } => "github.com",
        }
    }

    /// The repository's name, for a `github:` source or the URL of a file on a forge.
    pub fn repository_name(&self) -> Option<String> {
        match &self.0 {
            Endpoint::Url { .. } => forge::repository_name(self.host(), &self.path_segments()),
            Endpoint::GitHub { repository, .. } => Some(repository.clone()),
        }
    }

    /// The decoded segments of the path that are not empty. The last is the file's name.
    pub fn path_segments(&self) -> Vec<String> {
        match &self.0 {
            Endpoint::Url { url, .. } => url
                .path()
                .split('/')
                .filter(|segment| !segment.is_empty())
                .map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned())
                .collect(),
            Endpoint::GitHub { .. } => vec!["releases.json".to_owned()],
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Remote").field(&self.locator()).finish()
    }
}

fn parse_repository(path: &str) -> Result<Endpoint> {
    let path = path.trim_end_matches('/');
    match path.strip_suffix(".git").unwrap_or(path).split_once('/') {
        Some((owner, repository)) if is_github_name(owner) && is_github_name(repository) => {
            Ok(Endpoint::GitHub { owner: owner.to_owned(), repository: repository.to_owned() })
        }
        _ => Err(Error::usage("malformed GitHub source: write it as github:OWNER/REPO")),
    }
}

fn is_github_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn parse_url(spec: &str, after_scheme: &str) -> Result<Endpoint> {
    // The parser would forgive other numbers of slashes, and take a folder for the host.
    let url = match after_scheme.strip_prefix("//") {
        Some(rest) if !rest.starts_with('/') => secrets::parse_url(spec),
        _ => Err("it must start with http://HOST or https://HOST".to_owned()),
    };
    let mut url = url.map_err(|reason| Error::usage(format!("malformed URL: {reason}")))?;
    let credentials = Credentials::take_from(&mut url);
    Ok(Endpoint::Url { url, credentials })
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
            let error = Remote::parse(spec).unwrap().unwrap_err();
            assert_eq!(error.kind, ErrorKind::Usage, "{spec}");
            assert!(!error.message.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn secrets_are_not_shown() {
        let remote = remote("HTTPS://me:hunter2@Example.org/NEWS?ref=main&private_token=hunter2#hunter2");
        assert_eq!(remote.locator(), "https://example.org/NEWS?ref=main&private_token=REDACTED");
        assert!(!format!("{remote:?}").contains("hunter2"));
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
