//! The HTML that people write within Markdown.

use crate::parse::text::is_one_of;

/// Anything else in angle brackets is text, such as `Vec<T>` or `<name>`.
const HTML_TAGS: &[&str] = &[
    "a", "b", "blockquote", "br", "code", "del", "details", "div", "em", "h1", "h2", "h3", "h4", "hr", "i", "img",
    "ins", "kbd", "li", "p", "pre", "s", "samp", "small", "span", "strong", "sub", "summary", "sup", "table", "tbody",
    "td", "th", "thead", "tr", "tt", "u", "ul",
];

/// Drops comments and the tags that only format text.
pub fn without_tags(mut html: &str) -> String {
    let mut text = String::new();
    while let Some(open) = html.find('<') {
        text.push_str(&html[..open]);
        html = &html[open..];
        let name = html[1..].trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        // `<A>` and `<U>` are type parameters.
        let is_tag = is_one_of(name, HTML_TAGS) && name.starts_with(char::is_lowercase);
        let closer = if html.starts_with("<!--") { "-->" } else { ">" };
        if is_tag || closer == "-->" {
            html = html.split_once(closer).map_or("", |(_, rest)| rest);
            text.push_str(if ["br", "li", "p", "td"].contains(&name) { " " } else { "" });
        } else {
            text.push('<');
            html = &html[1..];
        }
    }
    text + html
}
