//! Tells a web page, such as a login form or a forge's view of a file, from a changelog.

use memchr::memmem;

use crate::sources::read::GZIP_MAGIC;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const PAGE_OPENERS: &[&[u8]] = &[b"<!doctype html", b"<html", b"<head", b"<body"];

pub fn is_page(content_type: Option<&str>, body: &[u8]) -> bool {
    let content = skip_preamble(body);
    PAGE_OPENERS.iter().any(|opener| opens_with(content, opener))
        || (content_type.is_some_and(is_html_type) && !could_be_changelog(content))
}

fn is_html_type(content_type: &str) -> bool {
    let name = content_type.split(';').next().unwrap_or_default().trim();
    name.eq_ignore_ascii_case("text/html") || name.eq_ignore_ascii_case("application/xhtml+xml")
}

/// Pages and Markdown may both start with comments, so what follows them decides.
fn skip_preamble(body: &[u8]) -> &[u8] {
    let mut rest = body.strip_prefix(BYTE_ORDER_MARK).unwrap_or(body).trim_ascii_start();
    while let Some(after) = skip_between(rest, b"<!--", b"-->").or_else(|| skip_between(rest, b"<?xml", b"?>")) {
        rest = after.trim_ascii_start();
    }
    rest
}

fn skip_between<'a>(text: &'a [u8], open: &[u8], close: &[u8]) -> Option<&'a [u8]> {
    let inside = text.strip_prefix(open)?;
    inside.get(memmem::find(inside, close)? + close.len()..)
}

fn opens_with(content: &[u8], opener: &[u8]) -> bool {
    content.split_at_checked(opener.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(opener)
            && rest.first().is_none_or(|&next| next == b'>' || next.is_ascii_whitespace())
    })
}

/// Some servers label everything HTML, so the label yields to the marks of a changelog.
fn could_be_changelog(content: &[u8]) -> bool {
    let mut lines = content.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    match content.first() {
        Some(b'<') => lines.any(is_heading),
        Some(b'[' | b'{') => true,
        _ => content.starts_with(&GZIP_MAGIC) || lines.any(|line| is_heading(line) || is_list_item(line)),
    }
}

fn is_heading(line: &[u8]) -> bool {
    let is_underline = line.len() >= 3 && line.iter().all(|byte| b"=-".contains(byte));
    is_underline || (line.starts_with(b"#") && line.iter().find(|&&byte| byte != b'#') == Some(&b' '))
}

fn is_list_item(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'-' | b'*' | b'+', b' ', ..])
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
