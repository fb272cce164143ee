//! Invented changelogs with the size and habits of Kubernetes': alphas, finals that repeat them, and backports.

use std::fmt::Write;
use std::fs;
use std::path::Path;

const VERBS: [&str; 6] = ["Fixed", "Added", "Removed", "Updated", "Deprecated", "The"];
const SECTIONS: [&str; 4] = ["Feature", "Bug or Regression", "API Change", "Other notable changes"];
const SIGS: [&str; 6] = ["Node", "API Machinery", "Network", "Storage", "Apps", "Testing"];
const SYLLABLES: [&str; 16] =
    ["ka", "lo", "mi", "ter", "pod", "ne", "su", "ra", "vol", "di", "con", "fi", "ba", "sta", "gu", "re"];
const NOTES_A_SERIES: u64 = 280;
const PATCHES_A_SERIES: u64 = 14;
const NOTES_A_PATCH: u64 = 14;

/// Writes one file for each series.
pub fn project(folder: &Path, series_count: u64) {
    fs::create_dir_all(folder).unwrap();
    for series in 0..series_count {
        let (mut text, first) = (String::new(), series * NOTES_A_SERIES);
        for patch in (1..=PATCHES_A_SERIES).rev() {
            // Cherry-picks of the next series' notes, under numbers of their own.
            let picks = (0..NOTES_A_PATCH).map(|index| first + NOTES_A_SERIES + (patch - 1) * NOTES_A_PATCH + index);
            release(&mut text, &format!("1.{series}.{patch}"), picks.map(|note| (note, 500_000 + note)));
        }
        release(&mut text, &format!("1.{series}.0"), (first..first + NOTES_A_SERIES).map(|note| (note, 1 + note)));
        for alpha in (0..4).rev() {
            let quarter = (first..first + NOTES_A_SERIES).filter(|note| note % 4 == alpha);
            release(&mut text, &format!("1.{series}.0-alpha.{alpha}"), quarter.map(|note| (note, 1 + note)));
        }
        fs::write(folder.join(format!("CHANGELOG-1.{series}.md")), text).unwrap();
    }
}

/// Short credited entries, a hundred to a release.
pub fn one_file(folder: &Path, entry_count: u64) {
    let mut text = String::new();
    for entry in 0..entry_count {
        if entry % 100 == 0 {
            write!(text, "\n## 1.{}.0\n\n", (entry_count - entry) / 100).unwrap();
        }
        let words = [0, 1, 2].map(|index| word(mix(entry * 64 + index))).join(" ");
        writeln!(text, "- {} {words} (#{}, @dev-{})", VERBS[entry as usize % 6], entry + 1, entry % 1500).unwrap();
    }
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("CHANGELOG.md"), text).unwrap();
}

/// Each note is the seed of its words, and its pull request.
fn release(text: &mut String, version: &str, notes: impl Iterator<Item = (u64, u64)> + Clone) {
    write!(text, "\n# v{version}\n\n## Downloads for v{version}\n\nfilename | sha512 hash\n--- | ---\n").unwrap();
    for file in 0..24 {
        writeln!(
            text,
            "[demo-{file}.tar.gz](https://example.org/v{version}/demo-{file}.tar.gz) | {}",
            format!("{:016x}", mix(text.len() as u64)).repeat(8)
        )
        .unwrap();
    }
    for (place, section) in (0..).zip(SECTIONS) {
        write!(text, "\n## {section}\n\n").unwrap();
        for (seed, pr) in notes.clone().filter(|(seed, _)| mix(*seed) % 4 == place) {
            let words: Vec<String> = (0..8 + mix(seed + 1) % 28).map(|index| word(mix(seed * 64 + index))).collect();
            let (verb, author, sig) =
                (VERBS[seed as usize % 6], skewed(mix(seed + 2), 1500), SIGS[mix(seed + 3) as usize % 6]);
            let credit = format!(
                "([#{pr}](https://github.com/example/demo/pull/{pr}), [@dev-{author}](https://github.com/dev-{author}))"
            );
            writeln!(text, "- {verb} {}. {credit} [SIG {sig}]", words.join(" ")).unwrap();
        }
    }
}

fn word(random: u64) -> String {
    match skewed(random, 4096) as usize {
        4000..4010 => "initialization".to_owned(),
        number => [number % 16, number / 16 % 16, number / 256].map(|index| SYLLABLES[index]).concat(),
    }
}

/// Below `limit`, with low numbers far more common, as words and authors are.
fn skewed(random: u64, limit: u64) -> u64 {
    (random % limit).pow(3) / (limit * limit)
}

fn mix(seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes())
}
