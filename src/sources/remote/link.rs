//! Reads the `Link` header (RFC 8288).

/// The target of the first link whose relations include `next`.
pub fn next_target(header: &str) -> Option<&str> {
    let mut rest = header;
    loop {
        let (target, after) = rest.split_once('<')?.1.split_once('>')?;
        let (mut parameters, later_links) = split_outside_quotes(after, ',');
        while !parameters.is_empty() {
            let (parameter, others) = split_outside_quotes(parameters, ';');
            if is_next_relation(parameter) {
                return Some(target);
            }
            parameters = others;
        }
        rest = later_links;
    }
}

fn is_next_relation(parameter: &str) -> bool {
    parameter.split_once('=').is_some_and(|(name, relations)| {
        name.trim().eq_ignore_ascii_case("rel")
            && relations.split(['"', ' ', '\t']).any(|relation| relation.eq_ignore_ascii_case("next"))
    })
}

fn split_outside_quotes(text: &str, separator: char) -> (&str, &str) {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let parts = text.split_once(|character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        character == separator && !is_quoted
    });
    parts.unwrap_or((text, ""))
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
