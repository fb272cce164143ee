//! Near names, for a name that is not known.

use itertools::Itertools;

/// Up to this many are all listed.
const FEW: usize = 14;

/// The closest of `known`, best first.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = typed.to_lowercase();
    let score = |name: &str| {
        let name = name.to_lowercase();
        let is_part = typed.len() >= 3 && name.len() >= 3 && (name.contains(&typed) || typed.contains(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name).max(if is_part { 0.65 } else { 0.0 })
    };
    let scored = known.into_iter().map(|name| (score(name), name)).filter(|(score, _)| *score >= 0.6);
    let best = scored.sorted_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1))).dedup().take(3).collect_vec();
    best.iter().filter(|(score, _)| best[0].0 - score < 0.15).map(|(_, name)| *name).collect()
}

/// "; did you mean …?", or the choices if they are few, or nothing.
pub fn advice(typed: &str, known: &[impl AsRef<str>]) -> String {
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    match nearest(typed, known.iter().copied())[..] {
        [] if (1..=FEW).contains(&known.len()) => format!("; there are: {}", known.join(", ")),
        [] => String::new(),
        ref near => format!("; did you mean `{}`?", near.join("` or `")),
    }
}
