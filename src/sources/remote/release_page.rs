//! Reads one page of a list of releases as it arrives.
//!
//! Most of a page can be lists of assets. What is not kept is passed over without being held in memory, and does not
//! count towards `--max-size`.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};

use super::failure::Failure;
use super::limits::{MAX_RELEASES, MAX_SKIPPED_BYTES};
use crate::error::Error;
use crate::sources::read::too_large;

/// Leaves out download counters and reactions, so that the stored list changes only when the releases do.
#[derive(Default, Serialize)]
pub struct Release {
    pub tag_name: String,
    name: Option<String>,
    body: Option<String>,
    pub draft: bool,
    prerelease: bool,
    published_at: Option<String>,
    html_url: Option<String>,
}

pub struct Page {
    pub releases: Vec<Release>,
    /// The bytes that count towards `--max-size`.
    pub size: u64,
}

/// `earlier_size` is that of the pages before this one.
pub fn read(body: impl Read, earlier_size: u64, max_size: u64) -> Result<Page, Failure> {
    let meter = Meter { room: max_size.saturating_sub(earlier_size), ..Meter::default() };
    let mut json = serde_json::Deserializer::from_reader(MeteredReader { bytes: BufReader::new(body), meter: &meter });
    let releases = json.deserialize_seq(PageVisitor(&meter)).and_then(|releases| json.end().map(|()| releases));
    let message = match releases {
        Ok(releases) => return Ok(Page { releases, size: meter.kept.get() }),
        Err(_) if meter.kept.get() > meter.room => return Err(too_large(max_size).into()),
        Err(_) if meter.skipped.get() > MAX_SKIPPED_BYTES => {
            format!("a page of releases has more than {} MiB of asset lists", MAX_SKIPPED_BYTES >> 20)
        }
        Err(_) if meter.releases.get() > MAX_RELEASES => format!("more than {MAX_RELEASES} releases"),
        Err(error) if error.is_io() => return Err(Failure::of_body(error.into())),
        Err(error) if error.is_eof() => "the list of releases was cut off".to_owned(),
        Err(_) => return Err(Failure::NoReleaseList),
    };
    Err(Error::failed(message).into())
}

/// What has been read so far. The visitors tell it when the bytes belong to a field that is not kept.
#[derive(Default)]
struct Meter {
    room: u64,
    kept: Cell<u64>,
    skipped: Cell<u64>,
    releases: Cell<usize>,
    is_skipping: Cell<bool>,
}

/// serde_json asks for one byte at a time, so the meter is never ahead of the visitors.
struct MeteredReader<'a, R> {
    bytes: BufReader<R>,
    meter: &'a Meter,
}

impl<R: Read> Read for MeteredReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, meter) = (self.bytes.read(buffer)?, self.meter);
        let (total, limit) =
            if meter.is_skipping.get() { (&meter.skipped, MAX_SKIPPED_BYTES) } else { (&meter.kept, meter.room) };
        total.set(total.get() + count as u64);
        if total.get() > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(count) }
    }
}

struct PageVisitor<'a>(&'a Meter);

impl<'de> Visitor<'de> for PageVisitor<'_> {
    type Value = Vec<Release>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of releases")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Release>, A::Error> {
        let mut releases = Vec::new();
        while let Some(release) = list.next_element_seed(ReleaseVisitor(self.0))? {
            releases.push(release);
            self.0.releases.set(releases.len());
            if releases.len() > MAX_RELEASES {
                return Err(de::Error::invalid_length(releases.len(), &self));
            }
        }
        Ok(releases)
    }
}

struct ReleaseVisitor<'a>(&'a Meter);

impl<'de> DeserializeSeed<'de> for ReleaseVisitor<'_> {
    type Value = Release;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Release, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for ReleaseVisitor<'_> {
    type Value = Release;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a release")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Release, A::Error> {
        let (mut release, mut tag_name) = (Release::default(), None);
        while let Some(field) = fields.next_key::<String>()? {
            match field.as_str() {
                "tag_name" => tag_name = fields.next_value()?,
                "name" => release.name = fields.next_value()?,
                "body" => release.body = fields.next_value()?,
                "draft" => release.draft = fields.next_value()?,
                "prerelease" => release.prerelease = fields.next_value()?,
                "published_at" => release.published_at = fields.next_value()?,
                "html_url" => release.html_url = fields.next_value()?,
                _ => {
                    self.0.is_skipping.set(true);
                    fields.next_value::<IgnoredAny>()?;
                    self.0.is_skipping.set(false);
                }
            }
        }
        Ok(Release { tag_name: tag_name.ok_or_else(|| de::Error::missing_field("tag_name"))?, ..release })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn refusal(body: impl Read, max_size: u64) -> String {
        read(body, 0, max_size).err().unwrap().into_error(None).message
    }

    #[test]
    fn the_size_leaves_out_the_values_that_are_not_kept() {
        let text = r#"[{"assets":[{"name":"lamp.zip"}],"tag_name":"v1"}]"#;
        let page = read(text.as_bytes(), 0, 100).unwrap();
        assert_eq!(page.size, r#"[{"assets","tag_name":"v1"}]"#.len() as u64);
    }

    #[test]
    fn an_endless_note_is_refused_at_the_size_limit() {
        assert!(refusal(br#"[{"body": ""#.chain(io::repeat(b'a')), 1000).contains("--max-size"));
    }

    #[test]
    fn too_many_releases_are_refused() {
        let page = json!(vec![json!({"tag_name": "v1"}); MAX_RELEASES + 1]).to_string();
        assert_eq!(refusal(page.as_bytes(), u64::MAX), "more than 20000 releases");
    }

    #[test]
    fn other_json_is_refused() {
        for text in [r#"{"tag_name": "v1"}"#, r#"[{"name": "v1"}]"#, "[] []", "[7]"] {
            assert!(refusal(text.as_bytes(), 100).contains("not a JSON list of releases"), "{text}");
        }
    }
}
