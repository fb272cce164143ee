//! What the user gave for a report's parameters, checked against their types.

use std::collections::BTreeMap;

use rusqlite::types::Value;

use super::convert::{LATEST, convert};
use super::parameter::{Parameter, Type, flag_name};
use super::report::Report;
use crate::error::{Error, Result};
use crate::suggest::advice;

/// The values of a report's parameters, each in the form that the store has.
pub struct Arguments<'a> {
    pub(super) report: &'a Report,
    values: BTreeMap<&'a str, Vec<Value>>,
}

impl<'a> Arguments<'a> {
    /// Needs no store. `given` has names and values as typed.
    pub fn new(report: &'a Report, given: &[(String, String)]) -> Result<Self> {
        let arguments = Self::partial(report, given)?;
        let is_missing = |parameter: &&Parameter| parameter.is_required && arguments.values_of(parameter).is_empty();
        if let Some(parameter) = report.parameters.iter().find(is_missing) {
            return Err(Error::usage(missing(report, parameter)));
        }
        let day = |name| arguments.texts(Type::Date).find(|(other, _)| *other == name).map(|(_, day)| day);
        if let Some((since, until)) = day("since").zip(day("until")).filter(|(since, until)| since > until) {
            return Err(Error::usage(format!("--since {since} is later than --until {until}; swap them")));
        }
        Ok(arguments)
    }

    /// Checks what is given, and asks for nothing that is not.
    pub fn partial(report: &'a Report, given: &[(String, String)]) -> Result<Self> {
        if let Some((name, _)) = given.iter().find(|(name, _)| report.parameter(name).is_none()) {
            let names: Vec<&str> = report.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            return Err(Error::usage(format!("{} has no parameter `{name}`{}", report.origin, advice(name, &names))));
        }
        let mut values = BTreeMap::new();
        for parameter in &report.parameters {
            let name = parameter.name.as_str();
            let typed: Vec<String> =
                given.iter().filter(|(given, _)| flag_name(given) == name).map(|(_, value)| value.clone()).collect();
            let written = if typed.is_empty() { &parameter.default } else { &typed };
            if written.len() > 1 && !parameter.is_list {
                return Err(Error::usage(format!("--{name} takes one value, and was given {}", written.len())));
            }
            let convert = |text: &String| {
                convert(parameter.value_type, text).map_err(|cause| Error::usage(format!("--{name}: {cause}")))
            };
            values.insert(name, written.iter().map(convert).collect::<Result<_>>()?);
        }
        Ok(Self { report, values })
    }

    /// The same, with `version` in the place of `latest`.
    pub(super) fn with_latest(&self, version: &str) -> Self {
        let mut values = self.values.clone();
        for (name, _) in self.texts(Type::Version) {
            let given = values.get_mut(name).into_iter().flatten();
            given
                .filter(|value| **value == Value::Text(LATEST.to_owned()))
                .for_each(|value| *value = Value::Text(version.to_owned()));
        }
        Self { report: self.report, values }
    }

    /// What to bind for `:name`.
    pub fn bound(&self, name: &str) -> Option<Value> {
        let parameter = self.report.parameter(name)?;
        let json = |value: &Value| match value {
            Value::Integer(number) => serde_json::Value::from(*number),
            Value::Real(number) => serde_json::Value::from(*number),
            Value::Text(text) => serde_json::Value::from(text.as_str()),
            Value::Null | Value::Blob(_) => serde_json::Value::Null,
        };
        Some(match self.values_of(parameter) {
            [] if parameter.value_type == Type::Flag => Value::Integer(0),
            [] => Value::Null,
            [one] if !parameter.is_list => one.clone(),
            many => Value::Text(serde_json::Value::from_iter(many.iter().map(json)).to_string()),
        })
    }

    fn values_of(&self, parameter: &Parameter) -> &[Value] {
        self.values.get(parameter.name.as_str()).map_or(&[], Vec::as_slice)
    }

    /// The names and values of the parameters of one type.
    pub(super) fn texts(&self, value_type: Type) -> impl Iterator<Item = (&str, &str)> {
        let parameters = self.report.parameters.iter().filter(move |parameter| parameter.value_type == value_type);
        parameters.flat_map(|parameter| {
            self.values_of(parameter).iter().filter_map(|value| match value {
                Value::Text(text) => Some((parameter.name.as_str(), text.as_str())),
                _ => None,
            })
        })
    }

    /// The chosen projects as a JSON array, or None for all.
    pub(super) fn scope(&self) -> Option<String> {
        let names: Vec<&str> = self.texts(Type::Project).map(|(_, name)| name).collect();
        (!names.is_empty()).then(|| serde_json::Value::from(names).to_string())
    }
}

fn missing(report: &Report, parameter: &Parameter) -> String {
    match parameter.value_type {
        Type::Any => {
            format!("the parameter `{0}` has no value; give it with -p {0}=VALUE", parameter.name.replace('-', "_"))
        }
        kind => {
            format!("{} needs --{} {}: {}", report.name, parameter.name, kind.name().to_uppercase(), parameter.help)
                .trim_end_matches([':', ' '])
                .to_owned()
        }
    }
}
