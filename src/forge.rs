//! Links to the pages of a repository on its forge.

use url::Url;

use crate::model::{Ref, RefKind};

/// Bitbucket Server listens for ssh here.
const BITBUCKET_SERVER_PORT: &str = ":7999/";

/// What a link is to lead to.
#[derive(Clone, Copy)]
pub enum Page {
    PullRequest,
    Issue,
    /// `#12`, which may be either.
    Number,
    Commit,
}

/// Where a forge has its pages, below a repository's own.
struct Layout {
    /// What the address of a repository on it contains.
    sign: &'static str,
    pull_requests: &'static str,
    issues: Option<&'static str>,
    commits: &'static str,
}

/// Azure, Bitbucket Server, GitHub, Bitbucket, GitLab, and those like Gitea that lead from an issue to a pull request.
const LAYOUTS: &[Layout] = &[
    Layout { sign: "/_git/", pull_requests: "pullrequest", issues: None, commits: "commit" },
    Layout { sign: "/repos/", pull_requests: "pull-requests", issues: None, commits: "commits" },
    Layout { sign: "github.", pull_requests: "pull", issues: Some("issues"), commits: "commit" },
    Layout { sign: "bitbucket.", pull_requests: "pull-requests", issues: Some("issues"), commits: "commits" },
    Layout { sign: "gitlab.", pull_requests: "-/merge_requests", issues: Some("issues"), commits: "commit" },
    Layout { sign: "", pull_requests: "issues", issues: Some("issues"), commits: "commit" },
];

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
    let path = path.trim_matches('/').trim_end_matches(".git");
    let is_azure = origin.ends_with("ssh.dev.azure.com") || origin.ends_with("ssh.visualstudio.com");
    let on_bitbucket_server =
        |project: &str, name| format!("{origin}/projects/{}/repos/{name}", project.to_uppercase());
    Some(match path.split('/').collect::<Vec<_>>()[..] {
        ["v3", owner, project, name] if is_azure => format!("https://dev.azure.com/{owner}/{project}/_git/{name}"),
        ["scm", project, name] => on_bitbucket_server(project, name),
        [project, name] if remote.contains(BITBUCKET_SERVER_PORT) => on_bitbucket_server(project, name),
        _ => format!("{origin}/{path}"),
    })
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
    let page = match reference.kind {
        RefKind::Commit => Page::Commit,
        RefKind::Pr => Page::Number,
        RefKind::Issue => Page::Issue,
        RefKind::Cve | RefKind::Advisory => return None,
    };
    address(&format!("{origin}/{repo}"), page, &reference.key)
}

/// `key` is a number or a hash. None where the forge has no such pages.
pub fn address(repository_url: &str, page: Page, key: &str) -> Option<String> {
    let is_a_key = matches!(page, Page::Commit) || key.bytes().all(|byte| byte.is_ascii_digit());
    Some(pages(repository_url, page).filter(|_| is_a_key)? + key)
}

/// What stands before the number or the hash in the address of such a page.
pub fn pages(repository_url: &str, page: Page) -> Option<String> {
    let (origin, _) = split(repository_url)?;
    let fits =
        |layout: &&Layout| if layout.sign.starts_with('/') { repository_url } else { origin }.contains(layout.sign);
    let layout = LAYOUTS.iter().find(fits)?;
    let folder = match page {
        Page::Commit => layout.commits,
        Page::PullRequest => layout.pull_requests,
        // GitHub leads from the one to the other. Forges that number them apart mean the issue by `#12`.
        Page::Number if layout.pull_requests == "pull" => layout.pull_requests,
        Page::Number | Page::Issue => layout.issues?,
    };
    Some(format!("{repository_url}/{folder}/"))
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
    fn each_forge_has_its_page_for_a_pull_request() {
        for (remote, page) in [
            ("git@github.com:a/gitlab.js", "github.com/a/gitlab.js/pull/7"),
            ("https://gitlab.com/a/b/c.git", "gitlab.com/a/b/c/-/merge_requests/7"),
            ("https://bitbucket.org/a/b.git", "bitbucket.org/a/b/pull-requests/7"),
            ("https://forge.example/scm/a/b.git", "forge.example/projects/A/repos/b/pull-requests/7"),
            ("ssh://git@forge.example:7999/a/b.git", "forge.example/projects/A/repos/b/pull-requests/7"),
            ("https://a@dev.azure.com/a/b/_git/c", "dev.azure.com/a/b/_git/c/pullrequest/7"),
            ("git@ssh.dev.azure.com:v3/a/b/c", "dev.azure.com/a/b/_git/c/pullrequest/7"),
        ] {
            assert_eq!(address(&web_url(remote).unwrap(), Page::PullRequest, "7"), Some(format!("https://{page}")));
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
