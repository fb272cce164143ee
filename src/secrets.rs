//! Takes passwords and tokens out of addresses.
//!
//! Whatever may hold an address passes through [`clean`] on its way in: a source's name, a remote, the text of a lock
//! file, an error's message. Only the request itself sees the address as it was written.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use url::Url;

pub const MASK: &str = "REDACTED";
const SECRET_WORDS: &[&str] = &["auth", "authorization", "code", "hmac", "jwt", "pass", "pwd", "session", "sig"];
/// These also count at the end of a word, as in `accessToken` or `apikey`.
const SECRET_ENDINGS: &[&str] =
    &["credential", "credentials", "key", "keyid", "passwd", "password", "secret", "signature", "token"];
/// Under these names, a full hash is a commit's.
const COMMIT_NAMES: &[&str] = &["at", "commit", "ref", "rev", "sha"];
const TOKEN_PREFIXES: &[&str] = &["ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "gldt-"];
const SHORTEST_TOKEN: usize = 16;

/// `://` as JSON and Yarn may escape it or a path shortens it, and what stands before the host. A password may have signs
/// that no URL allows.
static USER_INFO: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"((?:ssh)?(?::|%3A)(?:\\?/){2}|https?:/)([^\s"/?\#]*|[^\s"/@:\[]*:[^\s"]*?)@"#));
static PORT_AND_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^:]+:[0-9]+[/?#]"));
/// The signs that a query may not end in belong to the sentence around it.
static QUERY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(:(?:\\?/){2}[^\s"?]*\?)([^\s"'`\#]*[^\s"'`\#:,)])"#));
static UP_TO_QUERY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"https?:\\?/\\?/[^\s"?\#]+"#));
static LONG_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("@?[A-Za-z0-9_-]{{{SHORTEST_TOKEN},}}")));
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| pattern("(?:([^&;=]*)=)?([^&;]+)"));
static WORD_OR_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+|[0-9]+"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// The text with each address in it freed of its user and password, and with the tokens in its path and its
/// parameters masked.
pub fn clean(text: &str) -> String {
    let mut text = text.to_owned();
    // Most texts have no address, and so compile no pattern.
    if text.contains('@') {
        text = USER_INFO.replace_all(&text, without_user_info).into_owned();
    }
    if text.contains('?') {
        let masked = |found: &Captures| format!("{}{}", &found[1], PARAMETER.replace_all(&found[2], masked_parameter));
        text = QUERY.replace_all(&text, masked).into_owned();
    }
    if text.contains("http") {
        let masked = |found: &Captures| {
            let (origin, path) =
                found[0].split_at(found[0].match_indices('/').nth(2).map_or(found[0].len(), |(at, _)| at));
            origin.to_owned() + &clean_path(path)
        };
        text = UP_TO_QUERY.replace_all(&text, masked).into_owned();
    }
    text
}

/// What looks like a token may be all that tells two files apart, so each gets a mask of its own.
pub fn clean_path(path: &str) -> String {
    let masked = |found: &Captures| match is_token_in_path(&found[0]) {
        true => format!("{MASK}-{}", &blake3::hash(found[0].as_bytes()).to_hex()[..6]),
        false => found[0].to_owned(),
    };
    LONG_NAME.replace_all(path, masked).into_owned()
}

/// Stricter than for a parameter, since a path is mostly names, and those may be long.
fn is_token_in_path(name: &str) -> bool {
    // An `@` starts a revision or a scope, and PyPI keeps each file in a folder of 60 digits.
    if name.starts_with('@') || (name.len() == 60 && is_hexadecimal(name)) {
        return false;
    }
    let digits = name.replace('-', "");
    if is_hexadecimal(&digits) {
        return !is_commit_hash(name) && digits.contains(char::is_alphabetic);
    }
    let changes = changes_in(name);
    changes * 3 >= name.len()
        || (changes >= 7 && changes * 4 >= name.len())
        || TOKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// The URL that the user wrote, with its secrets but without its fragment. The reason for a refusal quotes none of it.
pub fn parse_url(written: &str) -> Result<Url, String> {
    let hint =
        if written.contains('@') { "; in a user name or password, write / ? # @ as %2F %3F %23 %40" } else { "" };
    let mut url = Url::parse(written).map_err(|reason| format!("{reason}{hint}"))?;
    if has_password_taken_for_port(written) {
        return Err(format!("it is unclear where the host starts{hint}"));
    }
    url.set_fragment(None);
    Ok(url)
}

/// `https://me:12/34@example.org` is a valid URL of the host `me`, whose port and path would show the password.
fn has_password_taken_for_port(written: &str) -> bool {
    let after_slashes = written.split_once("://").unwrap_or_default().1;
    let (authority, rest) = after_slashes.split_once(['/', '\\', '?', '#']).unwrap_or_default();
    let could_be_user = |(host, _): (&str, _)| host != "localhost" && !host.contains(['.', '[']);
    authority.split_once(':').is_some_and(could_be_user) && !authority.contains('@') && rest.contains('@')
}

fn without_user_info(found: &Captures) -> String {
    let (start, user_info) = (&found[1], &found[2]);
    let user = user_info.split(':').next().unwrap_or_default();
    if PORT_AND_PATH.is_match(user_info) {
        found[0].to_owned()
    } else if start.starts_with("ssh") {
        // With ssh the user is no secret, and is needed.
        format!("{start}{user}@")
    } else {
        start.to_owned()
    }
}

fn masked_parameter(found: &Captures) -> String {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let (name, value) = (found.get(1).map_or("", |name| name.as_str()), &found[2]);
    let is_commit = COMMIT_NAMES.contains(&name) && is_commit_hash(value);
    if is_secret_name(&decoded(name)) || (looks_random(&decoded(value)) && !is_commit) {
        return format!("{}{MASK}", found[0].strip_suffix(value).unwrap_or_default());
    }
    // A token with no name may end in the `=` of Base64, and a value may be an address in its turn.
    let has_password = decoded(value).split_once("://").is_some_and(|(_, address)| address.contains('@'));
    if looks_random(name) || has_password { MASK.to_owned() } else { found[0].to_owned() }
}

/// Goes by words, as masking `author` or `design` would give different sources one locator.
fn is_secret_name(name: &str) -> bool {
    name.to_ascii_lowercase()
        .split(|character: char| !character.is_ascii_alphabetic())
        .any(|word| SECRET_WORDS.contains(&word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

/// Names and paths are made of words and short numbers. A token keeps changing between digits, capitals and small
/// letters, or has a stretch that is hexadecimal or too long for words.
fn looks_random(value: &str) -> bool {
    let is_noise =
        |stretch: &str| changes_in(stretch) * 4 >= stretch.len() || stretch.len() >= 18 || is_hexadecimal(stretch);
    value.len() >= SHORTEST_TOKEN
        && (changes_in(value) >= 6 || stretches(value).filter(|it| it.len() >= 10).any(is_noise))
}

/// How often digits, capitals and small letters follow one another with no sign between them.
fn changes_in(text: &str) -> usize {
    stretches(text).map(|stretch| WORD_OR_NUMBER.find_iter(stretch).count().saturating_sub(1)).sum()
}

fn stretches(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

fn is_commit_hash(text: &str) -> bool {
    [40, 64].contains(&text.len()) && is_hexadecimal(text)
}

fn is_hexadecimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;
    use proptest::prelude::*;

    use super::*;
    use crate::fuzzing::seeded;

    #[test]
    fn users_and_passwords_go_wherever_the_address_stands() {
        for (written, cleaned) in [
            ("-r https://me:hush@h.example/r.txt", "-r https://h.example/r.txt"),
            ("a @ git+https://hush@h.example/a@v1 # b", "a @ git+https://h.example/a@v1 # b"),
            ("ftp://me:hu/s#h@h.example/ and s3://a@b:hush@c", "ftp://h.example/ and s3://c"),
            (r#""https:\/\/me:hush@h.example\/a""#, r#""https:\/\/h.example\/a""#),
            ("patch:a@https%3A//me%3Ahush@h.example/a", "patch:a@https%3A//h.example/a"),
            ("/app/git+https:/me:hush@h.example/a", "/app/git+https:/h.example/a"),
            ("git+ssh://git:hush@h.example:a/b#c", "git+ssh://git@h.example:a/b#c"),
            (
                "'http://h/?a=1&sig=hush' or http://h/?b=2;key=hush: no",
                "'http://h/?a=1&sig=REDACTED' or http://h/?b=2;key=REDACTED: no",
            ),
            ("http://h/?to=https%3A%2F%2Fme%3Ahush%40h&q7Zk2MfV9xLw4TbN8cRy1A==", "http://h/?REDACTED&REDACTED"),
        ] {
            assert_eq!([clean(written), clean(cleaned)], [cleaned, cleaned]);
        }
    }

    #[test]
    fn other_addresses_stay() {
        for written in [
            "git@h.example:a/b.git",
            "http://registry:4873/@acme/lamp",
            "https://h.example/NEWS?ref=0123456789abcdef0123456789abcdef01234567",
            "http://[::1]:80/a@b",
            "git+https://h.example/acme/horn.git@0123456789abcdef",
            "https://0123456789abcdef01.h.example",
            "https://h.example/Acme/LampExtensionsForAspNetCore2/0123456789abcdef0123456789abcdef01234567/NEWS",
            "https://h.example/20310305120000000/lamp-1_2_0-rc1-x86_64-k3s1/ReleaseNotesForVersion2031.md",
            "https://h.example?by=dev-a@example.org",
            "https://h.example/NEWS?ref=main&author=dev-a&design=1&keyword=lamp&raw",
            "https://h.example/?path=%2Fdocs%2FReleaseNotes2024.md&at=refs/heads/release-v1.28.0-rc1+k3s1",
        ] {
            assert_eq!(clean(written), written);
        }
    }

    #[test]
    fn each_token_in_a_path_gets_a_mask_of_its_own() {
        let tokens = ["q7Zk2MfV9xLw4TbN", "glpat-madeupmadeupmadeup", "5d41402a-bc4b-4a76-b971-9d911017c592"];
        let cleaned = tokens.map(|token| clean(&format!("see https://h.example/t/{token}/lamp/NEWS.md?ref=main")));
        for text in &cleaned {
            assert!(
                pattern(r"^see https://h.example/t/REDACTED-\w{6}/lamp/NEWS.md\?ref=main$").is_match(text),
                "{text}"
            );
            assert_eq!(clean(text), *text);
        }
        assert!(cleaned[0] != cleaned[1] && cleaned[1] != cleaned[2]);
    }

    #[test]
    fn a_parameter_that_is_named_like_a_secret_is_one() {
        for name in ["token", "private_token", "sig", "key", "apiKey", "X-Amz-Signature", "%74oken"] {
            assert_eq!(clean(&format!("http://h/?{name}=xyz")), format!("http://h/?{name}=REDACTED"));
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_random_value_is_a_secret_under_any_name(
            spelled in "(lamp_)?[A-Za-z0-9]{24,40}|[0-9a-f]{16,64}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            bytes in any::<[u8; 24]>(),
        ) {
            for token in [spelled, BASE64_URL_SAFE.encode(bytes), BASE64_STANDARD.encode(bytes)] {
                prop_assert_eq!(clean(&format!("http://h/?ref=main&zz={token}")), "http://h/?ref=main&zz=REDACTED");
            }
        }
    }
}
