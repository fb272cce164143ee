//! Reads the `Link` header (RFC 8288).

use std::sync::LazyLock;

use regex::Regex;

/// A link's target, or one of the parameters that follow it.
static TARGET_OR_PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<(?<target>[^>]*)>|;\s*(?<name>[\w*-]+)\s*=\s*(?<value>"(?:[^"\\]|\\.)*"|[^;,]*)"#).unwrap()
});

/// The target of the first link whose relations include `next`.
pub fn next_target(header: &str) -> Option<&str> {
    let mut target = None;
    for found in TARGET_OR_PARAMETER.captures_iter(header) {
        let is_next = |relation: &str| relation.eq_ignore_ascii_case("next");
        match found.name("target") {
            Some(own) => target = Some(own.as_str()),
            None if found["name"].eq_ignore_ascii_case("rel") && found["value"].split(['"', ' ']).any(is_next) => {
                return target;
            }
            None => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_link_is_found_among_others() {
        for header in [
            r#"</a>; rel="prev", </b?x=1,2;3>; rel="next", </c>; rel="last""#,
            "</b?x=1,2;3>;REL=Next",
            r#"</a>; title="\", <x>; rel=next", </b?x=1,2;3>; type="a;b"; rel="last next""#,
        ] {
            assert_eq!(next_target(header), Some("/b?x=1,2;3"), "{header}");
        }
    }

    #[test]
    fn other_headers_have_none() {
        for header in ["", "<", "</a", r#"</a>; rel="next-archive""#, r#"</a?rel=next>; title="next""#] {
            assert_eq!(next_target(header), None, "{header}");
        }
    }
}
