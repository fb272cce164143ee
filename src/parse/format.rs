//! The input formats.

use super::outline::Markup;
use crate::named_enum::named_enum;

named_enum!(Format {
    Markdown = "markdown", Rst = "rst", Asciidoc = "asciidoc", Rdoc = "rdoc", Text = "text",
    Debian = "debian", Relnotes = "relnotes", Github = "github", Org = "org", Rpm = "rpm", Xml = "xml",
});

impl Format {
    /// The markup that a file's extension names.
    pub(super) fn of_extension(file_name: &str) -> Option<Self> {
        match extension_of(file_name).as_str() {
            "md" | "markdown" | "mdx" | "mkd" | "mdown" => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::Rst),
            "adoc" | "asciidoc" => Some(Self::Asciidoc),
            "rdoc" => Some(Self::Rdoc),
            "org" => Some(Self::Org),
            _ => None,
        }
    }

    /// The markup of the notes within it.
    pub(super) fn markup(self) -> Markup {
        match self {
            Self::Markdown | Self::Relnotes | Self::Github => Markup::Markdown,
            Self::Rst => Markup::Rst,
            Self::Asciidoc => Markup::Asciidoc,
            Self::Rdoc => Markup::Rdoc,
            Self::Org => Markup::Org,
            Self::Text | Self::Debian | Self::Rpm | Self::Xml => Markup::Plain,
        }
    }
}

/// In lower case, and looking past `.gz`.
pub fn extension_of(file_name: &str) -> String {
    let name = file_name.to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}
