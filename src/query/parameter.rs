//! One `-- @param NAME TYPE[...] [required | = DEFAULT] -- HELP` line.

use serde_json::json;

use super::types::{Type, convert};
use crate::suggest::{advice, nearest};
use crate::value::Value;

#[derive(Debug, Clone, Default)]
pub struct Parameter {
    /// With `-` between its words, as a flag has.
    pub name: String,
    pub value_type: Type,
    /// The only values that it takes, where its type is written as `month|year`.
    pub choices: Vec<String>,
    /// Bound as a JSON array, or NULL when there is no value.
    pub is_list: bool,
    pub is_required: bool,
    pub default: Vec<String>,
    pub help: String,
}

/// `after_run` and `after-run` are one name.
pub fn flag_name(name: &str) -> String {
    name.trim_start_matches([':', '@', '$']).replace('_', "-")
}

impl Parameter {
    pub fn undeclared(name: &str) -> Self {
        Self { name: flag_name(name), is_required: true, ..Self::default() }
    }

    /// `line` is what follows `@param`.
    pub fn parse(line: &str) -> Result<Self, String> {
        let (name, rest) = next_word(line);
        let (written_type, rest) = next_word(rest);
        let is_name = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_name || written_type.is_empty() {
            return Err("write a parameter as `-- @param NAME TYPE [required | = DEFAULT] -- HELP`".to_owned());
        }
        let type_name = written_type.trim_end_matches("...");
        let (value_type, choices) = match Type::from_name(type_name) {
            Some(value_type) => (value_type, Vec::new()),
            None if type_name.contains('|') => (Type::Text, type_name.split('|').map(str::to_owned).collect()),
            None => return Err(format!("unknown type `{type_name}`{}", advice(type_name, Type::NAMES))),
        };
        let (is_required, default, rest) = match (rest.strip_prefix("required"), rest.strip_prefix('=')) {
            (Some(rest), _) => (true, Vec::new(), rest),
            (_, Some(value)) => read_default(value.trim_start()).map(|(default, rest)| (false, default, rest))?,
            _ => (false, Vec::new(), rest),
        };
        let help = match rest.trim() {
            "" => "",
            rest => rest
                .strip_prefix("--")
                .ok_or_else(|| format!("expected `required`, `= DEFAULT` or `-- HELP`, not `{rest}`"))?,
        };
        let (is_list, help) = (type_name != written_type, help.trim().to_owned());
        let parameter = Self { name: flag_name(name), value_type, choices, is_list, is_required, default, help };
        for value in &parameter.default {
            parameter.value_of(value).map_err(|cause| format!("the default of `{name}`: {cause}"))?;
        }
        Ok(parameter)
    }

    /// Its values among the names and values that were typed.
    pub fn given_or_default(&self, given: &[(String, String)]) -> Vec<String> {
        let own = Vec::from_iter(given.iter().filter(|(name, _)| flag_name(name) == self.name).map(|it| it.1.clone()));
        if own.is_empty() { self.default.clone() } else { own }
    }

    /// What was typed, in the form that the store has.
    pub(super) fn value_of(&self, written: &str) -> Result<Value, String> {
        if self.choices.is_empty() {
            return convert(self.value_type, written);
        }
        let chosen = self.choices.iter().find(|choice| choice.eq_ignore_ascii_case(written.trim()));
        chosen.cloned().map(Value::Text).ok_or_else(|| {
            let near = nearest(written, self.choices.iter().map(String::as_str));
            let hint = near.first().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            format!("`{written}` is not one of {}{hint}", self.choices.join(", "))
        })
    }

    /// What stands for its value in help and messages.
    pub fn value_name(&self) -> String {
        match self.value_type {
            _ if !self.choices.is_empty() => self.choices.join("|"),
            Type::Any => "VALUE".to_owned(),
            Type::Integer | Type::Count => "N".to_owned(),
            Type::Code => "PATH".to_owned(),
            other => other.name().to_uppercase(),
        }
    }

    pub fn must_be_given(&self) -> bool {
        self.is_required && self.default.is_empty()
    }

    /// The line that `parse` reads back as this parameter, with the given values as its default.
    pub fn declaration(&self, given: &[(String, String)]) -> String {
        let value_type = if self.choices.is_empty() { self.value_type.name() } else { &self.choices.join("|") };
        let is_word = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || ".-".contains(c));
        let default = match &self.given_or_default(given)[..] {
            [] => if self.is_required { " required" } else { "" }.to_owned(),
            [one] if is_word(one) => format!(" = {one}"),
            [one] => format!(" = {}", json!(one)),
            many => format!(" = {}", json!(many)),
        };
        let line = format!("-- @param {} {value_type}{}{default}", self.name, if self.is_list { "..." } else { "" });
        if self.help.is_empty() { line } else { format!("{line} -- {}", self.help) }
    }
}

pub(super) fn next_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim_start(), ""));
    (word, rest.trim_start())
}

/// A word, a JSON string or a JSON array of strings.
fn read_default(text: &str) -> Result<(Vec<String>, &str), String> {
    if !text.starts_with(['"', '[']) {
        let (word, rest) = next_word(text);
        return Ok((vec![word.to_owned()], rest));
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    let value = values.next().and_then(Result::ok).ok_or("the default is no valid JSON string or array")?;
    let items = value.as_array().cloned().unwrap_or_else(|| vec![value]);
    let texts = items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned));
    Ok((texts.collect(), &text[values.byte_offset()..]))
}
