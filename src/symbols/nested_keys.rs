//! Finds a dotted name such as `lamp.source` where YAML writes it as one key inside another.
//!
//! It goes by indentation, since templates such as a Helm chart's are not YAML that a parser would take.

use memchr::memchr_iter;
use rustc_hash::FxHashMap;

/// The dotted symbols with their indexes, by their last part.
pub struct DottedNames<'a>(FxHashMap<&'a [u8], Vec<(usize, &'a str)>>);

impl<'a> DottedNames<'a> {
    pub fn new(symbols: &[&'a str]) -> Self {
        let mut by_last_part = FxHashMap::<_, Vec<_>>::default();
        for (index, symbol) in symbols.iter().enumerate() {
            if let Some((_, last)) = symbol.rsplit_once('.') {
                by_last_part.entry(last.as_bytes()).or_default().push((index, *symbol));
            }
        }
        Self(by_last_part)
    }
}

/// The keys that enclose the line being read.
#[derive(Default)]
pub struct OpenKeys {
    /// Each key with a dot before it.
    path: Vec<u8>,
    /// For each key, its indentation and where it starts in `path`.
    levels: Vec<(usize, usize)>,
}

impl OpenKeys {
    /// Reads the next lines of a file, and gives the index of each symbol that they set, with its line counted from 0.
    pub fn read(&mut self, lines: &[u8], names: &DottedNames, mut found: impl FnMut(usize, usize)) {
        let mut start = 0;
        for (number, end) in memchr_iter(b'\n', lines).chain([lines.len()]).enumerate() {
            let line = &lines[std::mem::replace(&mut start, end + 1)..end];
            let Some((indentation, key)) = key_of(line) else { continue };
            while let Some((_, key_start)) = self.levels.pop_if(|(outer, _)| *outer >= indentation) {
                self.path.truncate(key_start);
            }
            self.levels.push((indentation, self.path.len()));
            self.path.push(b'.');
            self.path.extend_from_slice(key);
            for (index, symbol) in names.0.get(key).into_iter().flatten() {
                if self.path.strip_suffix(symbol.as_bytes()).is_some_and(|outer| outer.ends_with(b".")) {
                    found(*index, number);
                }
            }
        }
    }
}

/// The dash of a list's item counts as indentation.
fn key_of(line: &[u8]) -> Option<(usize, &[u8])> {
    let indentation = line.iter().position(|byte| !b" -".contains(byte))?;
    let rest = &line[indentation..];
    let length = rest.iter().position(|&byte| !(byte.is_ascii_alphanumeric() || b"_-./".contains(&byte)))?;
    (length > 0 && rest[length] == b':').then(|| (indentation, &rest[..length]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_found_only_directly_inside_its_owner() {
        let yaml = "lamps:\n- lamp:\n    # the fuel\n    wick:\n      source: cotton\n\n    source: oil\n  horn:\n    source: air\n\
                    headlamp:\n  source: gas\n";
        let mut found = Vec::new();
        let names = DottedNames::new(&["lamp.source", "lamps.horn.source", "lamp.horn"]);
        OpenKeys::default().read(yaml.as_bytes(), &names, |symbol, line| found.push((symbol, line)));
        assert_eq!(found, [(0, 6), (1, 8)]);
    }
}
