//! Reads the URLs of GitHub, GitLab, Gitea and their like. They are often self-hosted, so the shape of a path decides
//! rather than the host.

/// Whether this is the path of a repository's releases in the API.
pub fn is_release_list(segments: &[String]) -> bool {
    let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
    matches!(segments[..], [.., "repos", _, _, "releases"] | [.., "repositories", _, "releases"])
}

/// The repository that the file at this path lies in.
pub fn repository_name(host: &str, segments: &[String]) -> Option<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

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
}
