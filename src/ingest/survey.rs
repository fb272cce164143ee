//! The part of an ingest that needs no store: is a source unchanged, and if not, what does it say?

use super::content::Content;
use super::fetch::Delivery;
use super::inputs::Input;
use super::known::Known;
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::store::{Snapshot, fingerprint};

pub enum Finding {
    /// With its content only in a dry run.
    Unchanged {
        etag: Option<String>,
        content: Option<Content>,
    },
    Changed(Box<Changed>),
    /// Its bytes came, but hold no changelog.
    Unreadable(Error),
    Failed(Error),
}

pub struct Changed {
    pub content: Content,
    pub snapshot: Snapshot,
    pub digest: String,
    pub etag: Option<String>,
    pub is_partial: bool,
}

pub fn survey(input: &Input, delivery: Result<Delivery>, known: &Known) -> Finding {
    let Delivery { bytes, etag, warnings, is_partial } = match delivery {
        Ok(delivery) => delivery,
        Err(error) => return Finding::Failed(error),
    };
    let rows = known.settled(input);
    let Some(bytes) = bytes else {
        return match rows.is_empty() {
            true => Finding::Failed(Error::try_later("another run changed it in the store meanwhile; try again")),
            false => Finding::Unchanged { etag, content: None },
        };
    };
    let (digest, options) = (blake3::hash(&bytes), input.options.to_json());
    let fingerprint = fingerprint(&digest, &options);
    if !rows.is_empty() && rows.iter().all(|row| row.fingerprint.as_ref() == Some(&fingerprint)) {
        let content = known.parses_all.then(|| Content::read(&bytes, &input.options).ok()).flatten();
        return Finding::Unchanged { etag, content };
    }
    match Content::read(&bytes, &input.options) {
        Ok(mut content) => {
            content.warnings.extend(warnings.into_iter().map(Warning::whole_file));
            let snapshot = Snapshot::new(&bytes, options, fingerprint);
            Finding::Changed(Box::new(Changed { content, snapshot, digest: digest.to_string(), etag, is_partial }))
        }
        Err(error) => Finding::Unreadable(error),
    }
}
