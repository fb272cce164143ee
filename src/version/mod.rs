//! Versions and their order.
//!
//! A sort key is ASCII text whose byte order is version order, so that SQLite needs no collation for it.

mod choice;
mod debian;
mod dotted;
mod tag;

pub use self::choice::{counts_past_nine, scheme_of};
pub use self::tag::{TagName, name_key};
use crate::named_enum::named_enum;

pub const UNRELEASED: &str = "Unreleased";
/// Above every other key, since those start with a letter or with the sign of an epoch.
const UNRELEASED_KEY: &str = "~";
/// The release of notes that name none. Its key is below every other.
pub const UNNAMED: &str = "unnamed";
const UNNAMED_KEY: &str = " ";
/// A first number from here on is a year.
const FIRST_YEAR: u64 = 1970;

named_enum!(
    /// A way to order versions.
    #[derive(Default)]
    Scheme {
        /// What most projects mean, whatever their spelling. `2.0.0-1` is a rebuild, after 2.0.0.
        #[default]
        Semantic = "semantic",
        /// Ordered like `Semantic`; it only says that the project's versions are dates.
        Calendar = "calendar",
        Debian = "debian",
        /// Whatever follows a hyphen marks a pre-release, so `2.0.0-1` is before 2.0.0.
        SemVer = "semver",
        /// Python's: `1.0a` is an alpha, and 1.04 is 1.4.
        Pep440 = "pep440",
        /// A milestone follows the betas, and an unknown word marks no pre-release.
        Maven = "maven",
        /// Decimal numbers, so 1.19 is before 1.2.
        Perl = "perl",
        /// Any letter marks a pre-release, and words are in the order of the alphabet.
        RubyGems = "rubygems",
        /// Before 1.0 the second number is a fraction, so 0.41 is before 0.5.
        Decimal = "decimal",
        /// For a project that first counted builds or years: 131 and 2008.05 are before 1.0.
        Restarted = "restarted",
    }
);

impl Scheme {
    /// Whether versions of the two schemes may share a project.
    pub fn orders_like(self, other: Self) -> bool {
        (self == Self::Debian) == (other == Self::Debian)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Version {
    /// As written, without a leading `v`.
    pub text: String,
    pub sort_key: String,
    /// The first two numbers, as in `1.28`.
    pub series: Option<String>,
    pub stage: Stage,
    /// Later than the `x.y.0` of its series.
    pub is_patch: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// An alpha, a beta, a milestone, or not released at all.
    Early,
    Candidate,
    Final,
}

impl Version {
    /// Every scheme but Debian's reads the same texts; they differ only in the order that they give.
    pub fn parse(written: &str, scheme: Scheme) -> Option<Self> {
        let written = written.trim();
        if written.eq_ignore_ascii_case(UNRELEASED) {
            return Some(Self::unreleased());
        }
        if written == UNNAMED {
            let (text, sort_key) = (UNNAMED.to_owned(), UNNAMED_KEY.to_owned());
            return Some(Self { text, sort_key, series: None, stage: Stage::Final, is_patch: false });
        }
        let text = written.strip_prefix(['v', 'V']).unwrap_or(written);
        if !text.starts_with(|c: char| c.is_ascii_digit()) || !text.chars().all(|c| c == ' ' || c.is_ascii_graphic()) {
            return None;
        }
        match scheme {
            Scheme::Debian => debian::parse(text),
            Scheme::Perl => dotted::parse_decimal(text),
            _ => dotted::parse(text, scheme),
        }
    }

    /// The same version in another order. A pre-release by a mark outside its text, such as "TRIAL", stays one.
    pub fn in_scheme(&self, scheme: Scheme) -> Self {
        let Some(version) = Self::parse(&self.text, scheme) else { return self.clone() };
        let is_marked =
            self.is_prerelease() && Self::parse(&self.text, Scheme::Semantic).is_some_and(|it| !it.is_prerelease());
        Self { stage: if is_marked { self.stage } else { version.stage }, ..version }
    }

    pub fn unreleased() -> Self {
        let sort_key = UNRELEASED_KEY.to_owned();
        Self { text: UNRELEASED.to_owned(), sort_key, series: None, stage: Stage::Early, is_patch: false }
    }

    pub fn is_unreleased(&self) -> bool {
        self.sort_key == UNRELEASED_KEY
    }

    pub fn is_unnamed(&self) -> bool {
        self.sort_key == UNNAMED_KEY
    }

    pub fn is_prerelease(&self) -> bool {
        self.stage != Stage::Final
    }

    pub fn is_calendar(&self) -> bool {
        is_year(self.major())
    }

    /// Whether its first number is written as a count of builds or a year is.
    pub fn is_counter(&self) -> bool {
        self.major().len() > 2
    }

    /// Whether it is `other`, or a patch or a pre-release of it: 1.2.1 and 1.2-rc1 are within 1.2.
    pub fn is_within(&self, other: &Self) -> bool {
        self.text.strip_prefix(&other.text).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether the first numbers that are not 0 differ, as from 1.4 to 2.0 or from 0.8 to 0.9. A year promises nothing.
    pub fn is_incompatible_with(&self, other: &Self) -> bool {
        let (Some(own), Some(others)) = (&self.series, &other.series) else { return false };
        match own.as_str() {
            _ if self.is_calendar() && other.is_calendar() => false,
            "0.0" => self.base_key() != other.base_key(),
            _ if own.starts_with("0.") => own != others,
            _ => own.split('.').next() != others.split('.').next(),
        }
    }

    pub fn major(&self) -> &str {
        leading_digits(&self.text)
    }

    /// What a release shares with its own pre-releases, and with nothing else.
    pub fn base_key(&self) -> &str {
        if self.is_prerelease() || self.sort_key.ends_with(dotted::FINAL) { self.numbers_key() } else { &self.sort_key }
    }

    fn numbers_key(&self) -> &str {
        self.sort_key.split(dotted::STAGE_SEPARATOR).next().unwrap_or_default()
    }
}

pub fn is_year(digits: &str) -> bool {
    digits.get(..4).and_then(|year| year.parse().ok()).is_some_and(|year: u64| (FIRST_YEAR..2200).contains(&year))
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

fn without_leading_zeros(digits: &str) -> &str {
    let trimmed = digits.trim_start_matches('0');
    if trimmed.is_empty() { "0" } else { trimmed }
}

/// Writes a number so that longer ones sort later: a letter for its length, then its digits.
fn push_number(key: &mut String, digits: &str) {
    let digits = digits.trim_start_matches('0');
    key.extend(std::iter::repeat_n('z', digits.len() / 24));
    key.push(char::from(b'b' + (digits.len() % 24) as u8));
    key.push_str(digits);
}

/// Writes each part after the mark for a number or that for a word, which says which of the two sorts first.
fn push_parts<'a>(key: &mut String, parts: impl IntoIterator<Item = &'a str>, number_mark: &str, word_mark: &str) {
    for part in parts {
        if leading_digits(part) == part {
            key.push_str(number_mark);
            push_number(key, part);
        } else {
            key.extend([word_mark, part]);
        }
    }
}

#[cfg(test)]
mod tests;
