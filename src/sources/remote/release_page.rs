//! Reads one page of a list of releases as it arrives.
//!
//! Most of a page can be lists of assets. They are passed over without being held in memory, and do not count towards
//! `--max-size`.

use serde::{Deserialize, Serialize};
use ureq::Body;

use super::failure::Failure;
use super::http::read_in_pieces;
use crate::error::Error;
use crate::sources::read::too_large;

/// Twice the longest list that GitHub serves.
pub const MAX_RELEASES: usize = 20_000;
const MAX_ASSET_BYTES: u64 = 256 << 20;
/// How many brackets stand round a release's own fields.
const DEPTH_OF_FIELDS: usize = 2;

/// Leaves out download counters and reactions, so that the stored list changes only when the releases do.
#[derive(Deserialize, Serialize)]
pub struct Release {
    pub tag_name: String,
    name: Option<String>,
    body: Option<String>,
    #[serde(default)]
    pub draft: bool,
    #[serde(default)]
    prerelease: bool,
    published_at: Option<String>,
    html_url: Option<String>,
}

pub fn read(body: Body, max_size: u64) -> Result<Vec<Release>, Failure> {
    // The page's text, with the lists and objects inside each release emptied.
    let mut kept = Vec::new();
    let (mut depth, mut releases, mut is_in_string, mut is_escaped) = (0_usize, 0, false, false);
    let too_many_assets = Error::failed(format!("a page of releases has over {} MiB of assets", MAX_ASSET_BYTES >> 20));
    read_in_pieces(body, max_size.saturating_add(MAX_ASSET_BYTES), too_many_assets, |piece| {
        for &byte in piece {
            let depth_before = depth;
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'"' => is_in_string = !is_in_string,
                b'[' | b'{' if !is_in_string => depth += 1,
                b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            releases += usize::from(depth_before < depth && depth == DEPTH_OF_FIELDS);
            kept.extend((depth.min(depth_before) <= DEPTH_OF_FIELDS).then_some(byte));
        }
        check_limits(releases, kept.len(), max_size)
    })?;
    Ok(serde_json::from_slice(&kept).map_err(|error| match error.is_eof() {
        true => Error::failed("the list of releases was cut off"),
        false => {
            Error::failed("the answer is not a JSON list of releases; is that the URL of the API, or the website?")
        }
    })?)
}

pub fn check_limits(releases: usize, size: usize, max_size: u64) -> Result<(), Error> {
    if releases > MAX_RELEASES {
        return Err(Error::failed(format!("more than {MAX_RELEASES} releases")));
    }
    if size as u64 > max_size { Err(too_large(max_size)) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn refusal(body: Body, max_size: u64) -> String {
        let Err(Failure::Final(error)) = read(body, max_size) else { panic!("not refused") };
        error.message
    }

    #[test]
    fn the_size_leaves_out_the_assets() {
        let (text, kept) =
            (r#"[{"assets":[{"name":"lamp.zip"}],"tag_name":"v1"}]"#, r#"[{"assets":[],"tag_name":"v1"}]"#);
        assert!(read(Body::builder().data(text), kept.len() as u64).is_ok());
        assert!(refusal(Body::builder().data(text), kept.len() as u64 - 1).contains("--max-size"));
    }

    #[test]
    fn an_endless_note_is_refused_at_the_size_limit() {
        let body = Body::builder().reader(br#"[{"body": ""#.chain(io::repeat(b'a')));
        assert!(refusal(body, 1000).contains("--max-size"));
    }

    #[test]
    fn too_many_releases_are_refused() {
        let page = json!(vec![json!({"tag_name": "v1"}); MAX_RELEASES + 1]).to_string();
        assert_eq!(refusal(Body::builder().data(page), u64::MAX), "more than 20000 releases");
    }

    #[test]
    fn other_json_is_refused() {
        for text in [r#"{"tag_name": "v1"}"#, r#"[{"name": "v1"}]"#, "[] []", "[7]"] {
            assert!(refusal(Body::builder().data(text), 100).contains("not a JSON list of releases"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn brackets_and_quotes_in_texts_are_text(asset in r#"[\[\]{}"\\é]{0,6}"#, note in r#"[\[\]{}"\\é]{0,6}"#) {
            let page = json!([{"assets": [{"name": asset}], "body": note, "tag_name": "v1"}]).to_string();
            prop_assert_eq!(read(Body::builder().data(page), 1000).unwrap().remove(0).body, Some(note));
        }
    }
}
