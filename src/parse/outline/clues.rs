//! Where no markup says what a line is, only its words can. The readers ask their caller about those.

/// Each answer is no unless the caller knows better.
pub trait Clues {
    /// Whether a heading names a version or says "Unreleased".
    fn has_version(&self, _text: &str) -> bool {
        false
    }

    /// Whether a line is a release's title, although no markup makes it a heading.
    fn is_title(&self, _line: &str) -> bool {
        false
    }

    fn is_only_a_version(&self, _line: &str) -> bool {
        false
    }

    fn is_dated_version(&self, _line: &str) -> bool {
        false
    }

    /// Whether a bullet's text is a release's title, and not an entry that names some version.
    fn is_title_after_a_bullet(&self, _text: &str) -> bool {
        false
    }

    /// Whether a line only ends the title above it, as "Release Notes" does.
    fn is_subtitle(&self, _line: &str) -> bool {
        false
    }

    /// Whether a text names a kind of change, as "Bug fixes" does.
    fn is_section_name(&self, _text: &str) -> bool {
        false
    }
}

/// For a stretch of text that holds no heading.
pub struct NoClues;

impl Clues for NoClues {}
