//! One advisory in the OSV format, as a database publishes it.

use serde::Deserialize;
use serde_json::Value;

use crate::parse::text::collapsed;

/// A summary that is made from the details ends after this many characters.
const LONGEST_SUMMARY: usize = 200;

/// The schema allows `null` for most lists.
#[derive(Deserialize)]
pub struct Record {
    pub id: String,
    aliases: Option<Vec<String>>,
    pub withdrawn: Option<String>,
    pub affected: Option<Vec<Affected>>,
    /// What only describes the flaw. A fault here must not hide that a version has it.
    #[serde(flatten)]
    rest: Value,
}

/// The versions of one package that a record is about.
#[derive(Deserialize)]
pub struct Affected {
    pub package: Option<Subject>,
    pub ranges: Option<Vec<Timeline>>,
    pub versions: Option<Vec<String>>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Deserialize)]
pub struct Subject {
    pub ecosystem: String,
    pub name: String,
}

/// What OSV calls a range: the versions at which the flaw comes and goes, in any order.
#[derive(Deserialize)]
pub struct Timeline {
    #[serde(rename = "type")]
    pub kind: String,
    pub events: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Introduced(String),
    Fixed(String),
    LastAffected(String),
    /// Nothing from here on is affected, though nothing was fixed.
    Limit(String),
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
        std::iter::once(&self.id).chain(self.aliases.iter().flatten()).map(String::as_str)
    }

    pub fn summary(&self) -> Option<String> {
        Some(self.rest["summary"].as_str()?.trim().to_owned()).filter(|summary| !summary.is_empty())
    }

    /// Stands in for a summary, which many records lack.
    pub fn first_sentence(&self) -> Option<String> {
        let is_prose = |paragraph: &&str| !paragraph.is_empty() && !paragraph.starts_with('#');
        let paragraph = self.rest["details"].as_str()?.split("\n\n").map(str::trim).find(is_prose)?;
        let words = collapsed(paragraph);
        let sentence = words.split_inclusive(". ").next()?.trim_end();
        Some(match sentence.char_indices().nth(LONGEST_SUMMARY) {
            Some((end, _)) => format!("{}…", &sentence[..end]),
            None => sentence.to_owned(),
        })
    }

    /// The database's own rating, else the one that a CVSS vector gives. GitHub's "moderate" is CVSS's "medium".
    pub fn severity(&self, affected: &Affected) -> Option<cvss::Severity> {
        let rating = self.rest["database_specific"]["severity"].as_str().map(str::to_lowercase);
        let mut scores = [&affected.rest, &self.rest].into_iter().filter_map(|it| it["severity"].as_array()).flatten();
        let scored = || scores.find_map(|it| Some(it["score"].as_str()?.parse::<cvss::Cvss>().ok()?.severity()));
        rating.and_then(|word| word.replace("moderate", "medium").parse().ok()).or_else(scored)
    }

    /// The address of the advisory itself, if the record has one.
    pub fn url(&self) -> Option<&str> {
        let advisory = || self.rest["references"].as_array()?.iter().find(|it| it["type"] == "ADVISORY");
        self.rest["database_specific"]["url"].as_str().or_else(|| advisory()?["url"].as_str())
    }

    /// A word such as "unmaintained" if the record tells of no vulnerability in this package.
    pub fn notice<'a>(&'a self, affected: &'a Affected) -> Option<&'a str> {
        [&affected.rest, &self.rest].iter().find_map(|it| it["database_specific"]["informational"].as_str())
    }
}
