//! One advisory in the OSV format, as a database publishes it.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A summary that is made from the details ends after this many characters.
const LONGEST_SUMMARY: usize = 200;

#[derive(Debug, Deserialize)]
pub struct Record {
    pub id: String,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub aliases: Vec<String>,
    pub withdrawn: Option<String>,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub affected: Vec<Affected>,
    summary: Option<String>,
    details: Option<String>,
    #[serde(default, deserialize_with = "null_as_empty")]
    severity: Vec<Score>,
    #[serde(default, deserialize_with = "null_as_empty")]
    references: Vec<Reference>,
    #[serde(default)]
    database_specific: Value,
}

/// The versions of one package that a record is about.
#[derive(Debug, Deserialize)]
pub struct Affected {
    #[serde(default)]
    pub package: Subject,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub ranges: Vec<Timeline>,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub versions: Vec<String>,
    #[serde(default)]
    database_specific: Value,
}

#[derive(Debug, Default, Deserialize)]
pub struct Subject {
    pub ecosystem: String,
    pub name: String,
}

/// What OSV calls a range: the versions at which the flaw comes and goes, in any order.
#[derive(Debug, Deserialize)]
pub struct Timeline {
    #[serde(rename = "type")]
    pub kind: String,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Introduced(String),
    Fixed(String),
    LastAffected(String),
    /// Nothing from here on is affected, though nothing was fixed.
    Limit(String),
}

#[derive(Debug, Deserialize)]
struct Score {
    score: String,
}

#[derive(Debug, Deserialize)]
struct Reference {
    #[serde(rename = "type", default)]
    kind: String,
    url: String,
}

/// The packages that the record in `json` is about. This skips the rest, and so costs far less than a [`Record`].
pub fn subjects(json: &str) -> serde_json::Result<impl Iterator<Item = Subject>> {
    #[derive(Deserialize)]
    struct Outline {
        #[serde(rename = "id")]
        _id: serde::de::IgnoredAny,
        affected: Option<Vec<About>>,
    }
    #[derive(Deserialize)]
    struct About {
        package: Option<Subject>,
    }
    Ok(serde_json::from_str::<Outline>(json)?.affected.into_iter().flatten().filter_map(|about| about.package))
}

impl Record {
    /// Its own id, and its aliases.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.aliases).map(String::as_str)
    }

    pub fn summary(&self) -> Option<String> {
        Some(self.summary.as_deref()?.trim().to_owned()).filter(|summary| !summary.is_empty())
    }

    /// Stands in for a summary, which many records lack.
    pub fn first_sentence(&self) -> Option<String> {
        let is_prose = |paragraph: &&str| !paragraph.is_empty() && !paragraph.starts_with('#');
        let paragraph = self.details.as_deref()?.split("\n\n").map(str::trim).find(is_prose)?;
        let words = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
        let sentence = words.split_inclusive(". ").next()?.trim_end();
        Some(match sentence.char_indices().nth(LONGEST_SUMMARY) {
            Some((end, _)) => format!("{}…", &sentence[..end]),
            None => sentence.to_owned(),
        })
    }

    /// The database's own rating, else the one that its CVSS vector gives. GitHub's "moderate" is CVSS's "medium".
    pub fn severity(&self) -> Option<cvss::Severity> {
        let rating = self.database_specific["severity"].as_str().map(str::to_lowercase);
        let scored = || self.severity.iter().find_map(|it| Some(it.score.parse::<cvss::Cvss>().ok()?.severity()));
        rating.and_then(|word| word.replace("moderate", "medium").parse().ok()).or_else(scored)
    }

    /// The address of the advisory itself, if the record has one.
    pub fn url(&self) -> Option<&str> {
        let advisory = self.references.iter().find(|reference| reference.kind == "ADVISORY");
        self.database_specific["url"].as_str().or(advisory.map(|reference| reference.url.as_str()))
    }

    /// A word such as "unmaintained" if the record tells of no vulnerability in this package.
    pub fn notice<'a>(&'a self, affected: &'a Affected) -> Option<&'a str> {
        [&affected.database_specific, &self.database_specific].iter().find_map(|it| it["informational"].as_str())
    }
}

/// The schema allows `null` for most lists.
fn null_as_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
