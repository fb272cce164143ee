//! Joins pages of GitHub releases into one document that changes only when the releases do.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::limits::MAX_RELEASES;
use crate::error::{Error, Result};

/// Leaves out download counters and reactions, which change all the time.
#[derive(Deserialize, Serialize)]
struct Release {
    tag_name: String,
    name: Option<String>,
    body: Option<String>,
    #[serde(default)]
    draft: bool,
    #[serde(default)]
    prerelease: bool,
    published_at: Option<String>,
    html_url: Option<String>,
}

#[derive(Default)]
pub struct Releases {
    published: Vec<Release>,
    /// A release published between two requests pushes one that was already seen onto the next page.
    seen_tags: HashSet<String>,
}

impl Releases {
    pub fn add_page(&mut self, json: &[u8]) -> Result<()> {
        // Counting takes no memory, whereas a tiny object grows tenfold as a `Release`.
        let count = serde_json::from_slice::<Vec<IgnoredAny>>(json).map_err(not_releases)?.len();
        if self.published.len().saturating_add(count) > MAX_RELEASES {
            return Err(Error::failed(format!("more than {MAX_RELEASES} releases")));
        }
        let page: Vec<Release> = serde_json::from_slice(json).map_err(not_releases)?;
        let is_wanted = |release: &Release| !release.draft && self.seen_tags.insert(release.tag_name.clone());
        self.published.extend(page.into_iter().filter(is_wanted));
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.published.len()
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        serde_json::to_vec_pretty(&self.published).map_err(|error| Error::failed(error.to_string()))
    }
}

/// serde's own message would quote what the server wrote.
fn not_releases(error: serde_json::Error) -> Error {
    Error::failed(if error.is_eof() {
        "the list of releases was cut off"
    } else {
        "the answer is not a JSON list of releases; check GITHUB_API_URL, which must name the API and not the website"
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn pages_become_one_list_without_drafts_repeats_or_counters() {
        let mut releases = Releases::default();
        releases.add_page(br#"[{"tag_name": "v1", "draft": true}, {"tag_name": "v1", "body": "x", "id": 7}]"#).unwrap();
        releases.add_page(br#"[{"tag_name": "v1", "body": "x"}]"#).unwrap();
        let expected = json!([{"tag_name": "v1", "name": null, "body": "x", "draft": false, "prerelease": false,
            "published_at": null, "html_url": null}]);
        assert_eq!(serde_json::from_slice::<Value>(&releases.to_json().unwrap()).unwrap(), expected);
    }

    #[test]
    fn too_many_releases_are_refused() {
        let page = json!(vec![json!({"tag_name": "v1"}); MAX_RELEASES + 1]).to_string();
        assert_eq!(Releases::default().add_page(page.as_bytes()).unwrap_err().message, "more than 20000 releases");
    }
}
