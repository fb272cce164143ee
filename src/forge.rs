//! Links to the pages of a repository on its forge.

use url::Url;

use crate::model::{Ref, RefKind};

/// The address of the web pages of the repository that git reaches at `remote`. None for a local one.
pub fn web_url(remote: &str) -> Option<String> {
    let (origin, path) = if remote.contains("://") {
        let url = Url::parse(remote).ok()?;
        let origin = match url.scheme() {
            "https" | "http" => url.origin().ascii_serialization(),
            _ => format!("https://{}", url.host_str()?),
        };
        (origin, url.path().to_owned())
    } else {
        // A name with no dot is an alias from the user's ssh settings.
        let (host, path) = scp_parts(remote).filter(|(host, _)| host.contains('.'))?;
        (format!("https://{host}"), path.to_owned())
    };
    Some(format!("{origin}/{}", path.trim_matches('/').trim_end_matches(".git")))
}

/// The host and the path of `user@host:path`. As for git, a slash before the colon makes it a folder's name.
pub fn scp_parts(written: &str) -> Option<(&str, &str)> {
    let (user_and_host, path) = written.split_once(':')?;
    let host = user_and_host.rsplit('@').next()?;
    // One letter is a drive on Windows.
    (host.len() > 1 && !user_and_host.contains(['/', '\\']) && !path.starts_with(':')).then_some((host, path))
}

/// The `https://host` and the `owner/repo` of a repository's web address.
pub fn split(repository_url: &str) -> Option<(&str, &str)> {
    let host_start = repository_url.find("://")? + "://".len();
    let (origin, path) = repository_url.split_at(host_start + repository_url[host_start..].find('/')?);
    Some((origin, path.trim_matches('/').trim_end_matches(".git")))
}

/// The page of a number or a commit hash that a note cites with no link.
pub fn link(repository_url: &str, reference: &Ref) -> Option<String> {
    let (origin, own) = split(repository_url)?;
    let repo = reference.repo.as_deref().map_or(Some(own), |repo| repo.contains('/').then_some(repo))?;
    let is_number = reference.key.bytes().all(|byte| byte.is_ascii_digit());
    // `#12` may be an issue or a pull request. GitLab and Bitbucket number them apart and mean the issue; the other
    // forges redirect from one to the other.
    let page = match reference.kind {
        RefKind::Commit if origin.contains("bitbucket") => "commits",
        RefKind::Commit => "commit",
        RefKind::Pr if is_number && origin.contains("github") => "pull",
        RefKind::Pr | RefKind::Issue if is_number => "issues",
        _ => return None,
    };
    Some(format!("{origin}/{repo}/{page}/{}", reference.key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_remote_has_the_same_pages() {
        for remote in
            ["https://me:hush@forge.example/a/b.git", "git@forge.example:a/b.git", "ssh://git@forge.example:22/a/b/"]
        {
            assert_eq!(web_url(remote).as_deref(), Some("https://forge.example/a/b"), "{remote}");
        }
        for remote in ["/srv/a/b.git", "../b", "file:///srv/b", "work:a/b"] {
            assert_eq!(web_url(remote), None, "{remote}");
        }
    }

    #[test]
    fn only_numbers_and_hashes_get_links() {
        let link = |url, kind, repo: Option<&str>, key: &str| {
            link(url, &Ref { kind, repo: repo.map(str::to_owned), key: key.to_owned(), url: None, is_own: true })
        };
        let hub = "https://github.com/a/b.git";
        assert_eq!(link(hub, RefKind::Pr, None, "7").unwrap(), "https://github.com/a/b/pull/7");
        assert_eq!(link(hub, RefKind::Issue, Some("c/d"), "7").unwrap(), "https://github.com/c/d/issues/7");
        assert_eq!(link(hub, RefKind::Commit, None, "abc1234").unwrap(), "https://github.com/a/b/commit/abc1234");
        assert_eq!(link("https://gitlab.com/a/b", RefKind::Pr, None, "7").unwrap(), "https://gitlab.com/a/b/issues/7");
        assert_eq!(link(hub, RefKind::Issue, None, "KT-7"), None);
    }
}
