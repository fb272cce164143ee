//! Tells a web page, such as a login form or a forge's view of a file, from a changelog.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::sources::read::GZIP_MAGIC;

/// Pages and Markdown may both start with comments, so what follows them decides.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)^(?:\xEF\xBB\xBF|\s|<!--.*?-->|<\?xml.*?\?>)*"));
static PAGE_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^<(?:!doctype html|html|head|body)(?:[>\s]|$)"));
static HTML_TYPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*(?:text/html|application/xhtml\+xml)\s*(?:;|$)"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:#+ \S|[=-]{3,}\s*$)"));
static LIST_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*[-*+] +\S"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("a valid pattern")
}

pub fn is_page(content_type: Option<&str>, body: &[u8]) -> bool {
    let content = &body[PREAMBLE.find(body).map_or(0, |preamble| preamble.end())..];
    // Some servers label everything HTML, so the label yields to the marks of a changelog.
    let could_be_changelog = || match content.first() {
        Some(b'<') => HEADING.is_match(content),
        Some(b'[' | b'{') => true,
        _ => content.starts_with(&GZIP_MAGIC) || HEADING.is_match(content) || LIST_ITEM.is_match(content),
    };
    PAGE_START.is_match(content)
        || (content_type.is_some_and(|label| HTML_TYPE.is_match(label.as_bytes())) && !could_be_changelog())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HTML: Option<&str> = Some("text/HTML; charset=utf-8");

    #[test]
    fn a_whole_page_is_one_whatever_its_label() {
        for body in ["\u{feff}\n<!DOCTYPE HTML>\n## 1.0", "<!-- x --> <html lang=en>", "<?xml version='1.0'?><html>"] {
            assert!(is_page(None, body.as_bytes()), "{body}");
        }
    }

    #[test]
    fn a_fragment_is_a_page_when_labelled_so() {
        for body in ["<h1>Sign in</h1>\n - now", "Down for maintenance"] {
            assert!(is_page(HTML, body.as_bytes()), "{body}");
            assert!(!is_page(Some("text/plain"), body.as_bytes()), "{body}");
        }
    }

    #[test]
    fn a_changelog_is_no_page_whatever_its_label() {
        for body in [
            "<!-- generated -->\n## 1.0.0\n- Escape <html> tags",
            "<a name=\"1.0.0\"></a>\n## 1.0.0",
            "<header>Demo</header>\r\n\r\n1.0.0\r\n=====\r\n",
            "demo (1.0-1) unstable; urgency=low\n\n  * Add the list",
            "[{\"tag_name\": \"v1\"}]",
        ] {
            assert!(!is_page(HTML, body.as_bytes()), "{body}");
        }
    }
}
