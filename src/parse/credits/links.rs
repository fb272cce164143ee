//! Reads a link as a person, a reference or plain words.

use super::refs::{self, Citation, Place};
use super::spelling::{github_id, handle_length};
use super::tokens::{NamedBy, TokenKind, Tokens};
use super::urls;
use crate::model::RefKind;
use crate::parse::outline::{Link, Target};
use crate::parse::text::{is_number, is_one_of};
use crate::parse::vocabulary::REFERENCE_NOUNS;

impl Tokens<'_> {
    pub(super) fn read_link(&mut self, link: &Link, has_code: bool) {
        let label = self.text[link.range.clone()].trim();
        let kind = match &link.target {
            Target::User => Some(self.person(label.trim_start_matches('@'), NamedBy::Role)),
            Target::Url(url) => self.linked_person(label, url).or_else(|| self.linked_ref(label, url)),
            role => {
                let first = self.refs.len();
                self.read_prose(link.range.clone());
                let kind = if *role == Target::Issue { RefKind::Issue } else { RefKind::Pr };
                return self.refs[first..].iter_mut().for_each(|found| found.kind = Some(kind));
            }
        };
        if let Some(kind) = kind {
            return self.push(kind, link.range.clone());
        }
        self.refs.extend(link.url().and_then(urls::citation).map(|found| {
            let names_a_change = found.kind != Some(RefKind::Issue);
            Citation { place: if names_a_change { Place::Aside } else { Place::Mentioned }, ..found }
        }));
        if has_code { self.push(TokenKind::Code, link.range.clone()) } else { self.read_prose(link.range.clone()) }
    }

    fn linked_person(&mut self, label: &str, url: &str) -> Option<TokenKind> {
        match label.strip_prefix('@') {
            Some(handle) => (handle_length(handle) == handle.trim_end_matches('-').len() && !handle.is_empty())
                .then(|| self.person(handle, NamedBy::LinkedHandle)),
            None if label.starts_with('#') || label.starts_with("http") || label.split(' ').count() > 4 => None,
            None => urls::is_profile(url).then(|| self.person(label, NamedBy::Profile)),
        }
    }

    /// A link whose label is an id. Where the two disagree, the URL is right: labels are typed by hand.
    fn linked_ref(&mut self, label: &str, url: &str) -> Option<TokenKind> {
        let id =
            label.trim_matches(['(', ')', '[', ']']).rsplit(' ').next().filter(|_| label.split(' ').count() <= 3)?;
        let number = id.rsplit(['#', '!', '-']).next().filter(|number| {
            is_number(number) && (id.contains(['#', '!']) || id.len() == number.len() || github_id(id).is_some())
        });
        let is_id = number.is_some()
            || refs::is_ticket(id)
            || refs::is_hash(id)
            || label == url
            || is_one_of(label, REFERENCE_NOUNS);
        let found = match urls::citation(url).filter(|_| is_id) {
            Some(found) if refs::is_ticket(id) && github_id(id).is_none() && found.key != id => {
                Citation { url: found.url, ..Citation::new(Some(RefKind::Issue), None, id) }
            }
            Some(found) => found,
            None => {
                let key = number
                    .filter(|_| id.contains('#') || url.ends_with(id))
                    .or(Some(id).filter(|id| refs::is_ticket(id)))?;
                let kind =
                    (!url.contains("/pr") && !url.contains("/pull") && !url.is_empty()).then_some(RefKind::Issue);
                Citation {
                    url: Some(url.to_owned()).filter(|url| url.contains("://")),
                    ..Citation::new(kind, None, key)
                }
            }
        };
        if let Some(other) =
            number.filter(|number| is_number(&found.key) && !found.key.starts_with(number) && id.contains('#'))
        {
            self.refs.push(Citation::new(None, found.repo.as_deref(), other));
        }
        Some(self.reference(found))
    }
}
