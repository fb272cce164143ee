use std::cmp::Ordering;

use proptest::prelude::*;

use super::*;
use crate::fuzzing::seeded;

fn key(text: &str, scheme: Scheme) -> String {
    Version::parse(text, scheme).unwrap().sort_key
}

#[track_caller]
fn assert_ascending(versions: &str, scheme: Scheme) {
    let versions: Vec<&str> = versions.split(' ').collect();
    for pair in versions.windows(2) {
        assert!(key(pair[0], scheme) < key(pair[1], scheme), "{pair:?}");
    }
}

#[test]
fn stages_and_spellings_are_in_order() {
    assert_ascending(
        "1.0.dev1 1.0-M2 1.0a1 1.0-alpha.10 1.0-Beta 1.0b2 1.0-next.3 1.0-RC 1.0.rc2 1.0 1.0.post1 1.0.1 1.0.1-2 1.9 1.10 2031.01.05 Unreleased",
        Scheme::Semantic,
    );
    assert_ascending("1.1.1 1.1.1a 1.1.1z 1.1.1za 1.1.2", Scheme::Semantic);
    assert_ascending("0.9 1.0.0-0.3.7 1.0.0-alpha 1.0.0 1.0.0-1", Scheme::Semantic);
    assert_ascending("0.002 0.01 0.09 0.1 0.10 0.100", Scheme::Semantic);
    assert_ascending("1.0~~ 1.0~rc1 1.0 1.0-rc1 1.0a 1.0+b1 1.0.1 2.0 1:0.9 Unreleased", Scheme::Debian);
}

#[test]
fn one_version_has_one_key() {
    for (a, b) in [("1.34", "v1.34.0"), ("1.0-rc.1", "1.0.0RC1"), ("2031.01.05", "2031.1.5"), ("5.0.0.Final", "5")] {
        assert_eq!(key(a, Scheme::Semantic), key(b, Scheme::Semantic));
    }
    assert_eq!(key("0:1.01-0", Scheme::Debian), key("1.1", Scheme::Debian));
}

#[test]
fn an_epoch_starts_new_series() {
    let series = |text| Version::parse(text, Scheme::Debian).unwrap().series.unwrap();
    assert_eq!([series("1.0-1"), series("0:1.0-2"), series("1:1.0-1")], ["1.0", "1.0", "1:1.0"]);
}

#[test]
fn series_and_patches_are_told() {
    let facts = |text| {
        Version::parse(text, Scheme::Semantic).map(|version| (version.series.unwrap(), version.is_patch, version.stage))
    };
    assert_eq!(facts("1.28.0-rc.1"), Some(("1.28".to_owned(), false, Stage::Candidate)));
    assert_eq!(facts("1.28.4"), Some(("1.28".to_owned(), true, Stage::Final)));
    assert_eq!(facts("7"), Some(("7.0".to_owned(), false, Stage::Final)));
    assert_eq!([facts("1.x"), facts("1.2.X"), facts("next"), facts("1/2")], [None, None, None, None]);
}

/// deb-version(7), sign by sign.
fn compare_like_dpkg(mut a: &str, mut b: &str) -> Ordering {
    let weight = |text: &str| match text.chars().next() {
        Some('~') => -1,
        None | Some('0'..='9') => 0,
        Some(letter) if letter.is_ascii_alphabetic() => letter as i32,
        Some(sign) => sign as i32 + 256,
    };
    while !a.is_empty() || !b.is_empty() {
        if weight(a) != weight(b) {
            return weight(a).cmp(&weight(b));
        }
        let (x, y) = if weight(a) == 0 { (leading_digits(a), leading_digits(b)) } else { (&a[..1], &b[..1]) };
        let order = x.parse::<u64>().unwrap_or(0).cmp(&y.parse().unwrap_or(0));
        if order.is_ne() {
            return order;
        }
        (a, b) = (&a[x.len()..], &b[y.len()..]);
    }
    Ordering::Equal
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn semantic_keys_order_like_their_numbers(
        a in (0..12u64, 0..12u64, prop_oneof![0..3u64, any::<u64>()], 0..5usize, 1..12u64),
        b in (0..12u64, 0..12u64, prop_oneof![0..3u64, any::<u64>()], 0..5usize, 1..12u64),
    ) {
        let model = |(major, minor, patch, stage, number)| (major, minor, patch, stage, if stage == 3 { 0 } else { number });
        let text = |(major, minor, patch, stage, number): (u64, u64, u64, usize, u64)| {
            let suffix = [format!("-alpha.{number}"), format!("b{number}"), format!("-RC{number}"), String::new(), format!(".post{number}")];
            format!("{major}.{minor}.{patch}{}", suffix[stage])
        };
        prop_assert_eq!(key(&text(a), Scheme::Semantic).cmp(&key(&text(b), Scheme::Semantic)), model(a).cmp(&model(b)));
    }

    #[test]
    fn debian_keys_order_like_dpkg(a in "[01][01a.+~]{0,5}", b in "[01][01a.+~]{0,5}", x in "[01a~]{1,2}", y in "[01a~]{1,2}") {
        let expected = compare_like_dpkg(&a, &b).then(compare_like_dpkg(&x, &y));
        prop_assert_eq!(key(&format!("{a}-{x}"), Scheme::Debian).cmp(&key(&format!("{b}-{y}"), Scheme::Debian)), expected);
    }

    #[test]
    fn any_text_is_a_version_or_is_refused(text in "[v0-9][-0-9a-z.+~:_ é]{0,12}") {
        crate::fuzzing::version(&text);
    }
}
