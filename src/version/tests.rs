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
fn each_ecosystem_has_its_order() {
    let python = "1.0.dev0 1.0a1.dev1 1.0a1 1.0a1.post1.dev0 1.0a1.post1 1.0rc0.dev1 1.0rc0 1.0rc9 1.0rc10.dev0 1.0rc10 \
                  1.0 1.0+local 1.0.post1.dev1 1.0.post1 24.3 24.04 24.10 2031.1 1!0.1 2!0.1";
    assert_ascending(python, Scheme::Semantic);
    assert_ascending(python, Scheme::Pep440);
    assert_ascending("1.0a 1.0b 1.0pre1 1.0c1+a 1.0rc1-r1 1.0 1.0+b 1.0+2 1.0-1 1.0.post2 1.3 1.04", Scheme::Pep440);
    assert_ascending("1.0-rc1-SNAPSHOT 1.0-rc1 1.0-SNAPSHOT 1.0 1.0-android 1.0-jre 1.0-sp1 1.0.1", Scheme::Semantic);
    assert_ascending("1.0-alpha-1 1.0-beta-1 1.0-M1 1.0-RC1 1.0-SNAPSHOT 1.0 1.0-vendor", Scheme::Maven);
    assert_ascending("1.9.0 2.0.0-1 2.0.0-10 2.0.0-a 2.0.0-a.1 2.0.0-a.b 2.0.0-a-b 2.0.0-rc.1 2.0.0", Scheme::SemVer);
    assert_ascending("0.9 0.991 1.0 1.2.3 1.01 1.19 1.19_01 1.2-TRIAL 1.2 1.21", Scheme::Perl);
    assert_ascending(
        "1.0.a.b 1.0a 1.0.a2 1.0.a10 1.0.beta 1.0.dev 1.0.p1 1.0.pre.1 1.0-rc1 1.0 1.0.0.1 1.01 1.2",
        Scheme::RubyGems,
    );
    assert_ascending("0.0.1 0.05 0.4-rc1 0.4 0.4.1 0.41 0.5 0.85.1 0.9 1.0 1.9 1.10", Scheme::Decimal);
    assert_eq!(key("1.002003", Scheme::Perl), key("v1.2.3", Scheme::Perl));
    assert!(!Version::parse("31.1-jre", Scheme::Semantic).unwrap().is_prerelease());
}

#[test]
fn a_files_own_order_shows_its_scheme() {
    for (listed, scheme) in [
        ("2.0.0 2.0.0-2 2.0.0-1 1.9.0", Scheme::SemVer),
        ("1.9.0 2.0.0-1 1.9.1 2.0.0", Scheme::SemVer),
        ("1.0.2 1.0.1-2 1.0.1 1.0.0", Scheme::Semantic),
        ("1.21 1.2 1.19 1.18", Scheme::Perl),
        ("1.10 1.9 1.0 0.5 0.42 0.41 0.4", Scheme::Decimal),
        ("0.5 0.42.1 0.41.1 0.4.1", Scheme::Semantic),
        ("1.1 1.0 1.0b 1.0a", Scheme::Pep440),
        ("1.0 1.0-M1 1.0-beta-1 0.9", Scheme::Maven),
        ("1.11 1.9.1 1.10 1.9", Scheme::Semantic),
        ("1.1 1.10 1.11 1.2 1.3", Scheme::Semantic),
    ] {
        let versions: Vec<_> = listed.split(' ').map(|text| Version::parse(text, Scheme::Semantic).unwrap()).collect();
        assert_eq!(scheme_of(versions.iter().map(|version| (version, None))), scheme, "{listed}");
    }
}

#[test]
fn one_version_has_one_key() {
    for (a, b) in [("1.34", "v1.34.0"), ("1.0-rc.1", "1.0.0RC1"), ("2031.01.05", "2031.1.5"), ("5.0.0.Final", "5")] {
        assert_eq!(key(a, Scheme::Semantic), key(b, Scheme::Semantic));
    }
    assert_eq!(key("0.8.06", Scheme::Semantic), key("0.8.6", Scheme::Semantic));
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

#[test]
fn the_first_number_that_is_not_0_decides() {
    let is_incompatible = |step: &str| {
        let ends = Vec::from_iter(step.split('>').map(|end| Version::parse(end, Scheme::Semantic).unwrap()));
        ends[0].is_incompatible_with(&ends[1])
    };
    for step in ["1.4>2.0", "2.0>1.4", "0.8.1>0.9.0", "0.0.1>0.0.2", "0.9>1.0", "1.9>2.0-rc1"] {
        assert!(is_incompatible(step), "{step}");
    }
    for step in ["1.4>1.9", "0.8.1>0.8.9", "2.0-rc1>2.0", "2023.1>2024.2", "1.0>Unreleased"] {
        assert!(!is_incompatible(step), "{step}");
    }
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
    fn a_plain_version_has_one_key(text in "(0|[1-9][0-9]{0,3})(\\.(0|[1-9][0-9]?)){2}") {
        for scheme in [Scheme::Calendar, Scheme::SemVer, Scheme::Pep440, Scheme::Maven] {
            prop_assert_eq!(key(&text, scheme), key(&text, Scheme::Semantic));
        }
    }

    #[test]
    fn perl_keys_order_like_decimal_numbers(a in "[01]\\.[0129]{1,7}", b in "[01]\\.[0129]{1,7}") {
        let expected = a.parse::<f64>().unwrap().total_cmp(&b.parse().unwrap());
        prop_assert_eq!(key(&a, Scheme::Perl).cmp(&key(&b, Scheme::Perl)), expected);
    }

    #[test]
    fn debian_keys_order_like_dpkg(a in "[01][01a.+~]{0,5}", b in "[01][01a.+~]{0,5}", x in "[01a~]{1,2}", y in "[01a~]{1,2}") {
        let expected = compare_like_dpkg(&a, &b).then(compare_like_dpkg(&x, &y));
        prop_assert_eq!(key(&format!("{a}-{x}"), Scheme::Debian).cmp(&key(&format!("{b}-{y}"), Scheme::Debian)), expected);
    }

    #[test]
    fn any_text_is_a_version_or_is_refused(text in "[v0-9][-0-9a-z.+~:!_ é]{0,12}") {
        crate::fuzzing::version(&text);
    }
}
