//! Tells the name of a topic from words to look for.

use super::scope::{Notice, Scope, texts};
use crate::error::{Error, Result};
use crate::query::arguments::Arguments;
use crate::query::types::Type;
use crate::reconcile::TOPIC_NAMES;
use crate::suggest::nearest;

/// Words that are near a topic's name get a notice, since "trace" is no slip for `race`. If no fix has them, they are one.
pub fn resolve(scope: &Scope, arguments: &mut Arguments) -> Result<Vec<Notice>> {
    if arguments.texts(Type::Topic).next().is_none() {
        return Ok(Vec::new());
    }
    let mut names =
        texts(scope.db, "SELECT trim(value ->> 'name') FROM _settings s, json_each(s.json, '$.topics')", [])?;
    names.extend(TOPIC_NAMES.iter().map(|name| name.to_string()));
    let named = |written: &str| names.iter().find(|name| name.to_lowercase() == written.to_lowercase());
    let mut notices = Vec::new();
    for (flag, words) in
        arguments.texts(Type::Topic).filter(|(_, text)| named(text).is_none() && !text.starts_with('"'))
    {
        let near = nearest(words, names.iter().map(String::as_str));
        let Some(near) = near.first().filter(|_| !words.contains(' ')) else { continue };
        let sql = format!(
            "SELECT 1 FROM contributions WHERE project_id IN {} AND (kind = 'fix' OR is_security) AND mentions(text, ?)",
            scope.ids
        );
        if !scope.db.prepare(&sql)?.exists([words])? {
            return Err(Error::usage(format!("--{flag}: no fix says `{words}`; did you mean the topic `{near}`?")));
        }
        notices.push(Notice::new(format!("`{words}` is taken as a word; did you mean the topic `{near}`?")));
    }
    let quoted = |words: &str| format!("\"{}\"", words.trim_matches('"'));
    arguments.replace(Type::Topic, |written| Ok(vec![named(written).cloned().unwrap_or_else(|| quoted(written))]))?;
    Ok(notices)
}
