//! Which of the links in a package's metadata leads to its repository.

use crate::packages::address::RepositoryLink;

/// Labels without case, spaces and signs, as PEP 753 compares them.
const REPOSITORY_LABELS: &[&str] =
    &["source", "sources", "sourcecode", "repository", "repo", "code", "github", "gitlab", "githubrepo"];
/// On a forge, these are the package's own pages, where a chat or a code of conduct may be anyone's.
const OWN_PAGE_LABELS: &[&str] =
    &["homepage", "issues", "bugs", "bugtracker", "issuetracker", "tracker", "changelog", "changes", "releasenotes"];

/// `links` are labels and addresses.
pub fn repository<'a>(links: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<String> {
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
            let found = super::repository(best_first[start..].iter().rev().copied());
            assert_eq!(found.as_deref(), (start < 5).then_some(best_first[start].1));
        }
    }
}
