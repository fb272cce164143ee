//! What the user gave for a report's parameters, checked against their types.

use std::collections::BTreeMap;

use rusqlite::types::Value as SqlValue;
use serde_json::json;

use super::parameter::{Parameter, flag_name};
use super::report::Report;
use super::types::Type;
use crate::error::{Error, Result};
use crate::names::sig_label;
use crate::suggest::advice;
use crate::value::Value;

/// The values of a report's parameters, each in the form that the store has.
#[derive(Clone)]
pub struct Arguments<'a> {
    pub(super) report: &'a Report,
    values: BTreeMap<&'a str, Vec<Value>>,
    /// The names and values that a page shows as what was asked.
    pub asked: Vec<(String, String)>,
}

impl<'a> Arguments<'a> {
    /// Needs no store. `given` has names and values as typed. The caller has seen to it that none is missing.
    pub fn new(report: &'a Report, given: &[(String, String)]) -> Result<Self> {
        if let Some((name, _)) = given.iter().find(|(name, _)| report.parameter(name).is_none()) {
            let names: Vec<&str> = report.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            return Err(Error::usage(format!("{} has no parameter `{name}`{}", report.origin, advice(name, &names))));
        }
        let asked = given.iter().map(|(name, value)| (flag_name(name), value.clone())).collect();
        let mut values = BTreeMap::new();
        for parameter in &report.parameters {
            let name = parameter.name.as_str();
            let written = parameter.given_or_default(given);
            if written.len() > 1 && !parameter.is_list {
                return Err(Error::usage(format!("--{name} takes one value, and was given {}", written.len())));
            }
            let convert =
                |text: &String| parameter.value_of(text).map_err(|cause| Error::usage(format!("--{name}: {cause}")));
            values.insert(name, written.iter().map(convert).collect::<Result<_>>()?);
        }
        let arguments = Self { report, values, asked };
        for [first, last] in &report.ranges {
            let moment = |name| arguments.text(Type::Date, name).or(arguments.text(Type::Time, name));
            // A day as the end takes in every time of that day.
            if let Some((start, end)) = moment(first).zip(moment(last))
                && start > end
                && !start.starts_with(end)
            {
                return Err(reversed([first, last], [start, end]));
            }
        }
        Ok(arguments)
    }

    /// Puts what `replace` gives in the place of each value of one type. Only a list takes more than the first.
    pub(super) fn replace(&mut self, value_type: Type, replace: impl Fn(&str) -> Result<Vec<String>>) -> Result<()> {
        for parameter in self.report.parameters.iter().filter(|parameter| parameter.value_type == value_type) {
            let mut values = Vec::new();
            for text in self.texts_of(&parameter.name) {
                values.extend(replace(text)?.into_iter().map(Value::Text));
            }
            values.truncate(if parameter.is_list { usize::MAX } else { 1 });
            self.values.insert(&parameter.name, values);
        }
        Ok(())
    }

    /// What to bind for `:name`.
    pub(super) fn bound(&self, name: &str) -> Option<SqlValue> {
        let parameter = self.report.parameter(name)?;
        Some(match self.values_of(&parameter.name) {
            [] if parameter.value_type == Type::Flag => SqlValue::Integer(0),
            [] => SqlValue::Null,
            all if parameter.is_list => SqlValue::Text(json!(all).to_string()),
            [Value::Integer(number)] => SqlValue::Integer(*number),
            [Value::Real(number)] => SqlValue::Real(*number),
            [one, ..] => SqlValue::Text(one.text().into_owned()),
        })
    }

    /// A parameter's values as a title shows them.
    pub(super) fn shown(&self, parameter: &Parameter) -> String {
        let shown: Vec<String> = match parameter.value_type {
            // What these are bound as is not for people.
            Type::Word | Type::Code => parameter.given_or_default(&self.asked),
            Type::Sig => self.texts_of(&parameter.name).map(sig_label).collect(),
            _ => self.values_of(&parameter.name).iter().map(|value| value.text().into_owned()).collect(),
        };
        shown.join(", ")
    }

    fn values_of(&self, name: &str) -> &[Value] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn texts_of(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.values_of(name).iter().filter_map(|value| if let Value::Text(text) = value { Some(&**text) } else { None })
    }

    /// The values of the parameters of one type, each after its parameter's name.
    pub(super) fn named_texts(&self, value_type: Type) -> impl Iterator<Item = (&str, &str)> {
        let parameters = self.report.parameters.iter().filter(move |parameter| parameter.value_type == value_type);
        parameters.flat_map(|parameter| self.texts_of(&parameter.name).map(|text| (parameter.name.as_str(), text)))
    }

    pub(super) fn texts(&self, value_type: Type) -> impl Iterator<Item = &str> {
        self.named_texts(value_type).map(|(_, text)| text)
    }

    pub(super) fn text(&self, value_type: Type, name: &str) -> Option<&str> {
        self.named_texts(value_type).find(|(other, _)| *other == name).map(|(_, text)| text)
    }

    pub(super) fn has(&self, value_type: Type) -> bool {
        self.texts(value_type).next().is_some()
    }

    /// The values of one type as a JSON array, or None if there are none.
    pub(super) fn array(&self, value_type: Type) -> Option<String> {
        self.has(value_type).then(|| json!(Vec::from_iter(self.texts(value_type))).to_string())
    }
}

/// The error for a range whose ends are the wrong way round.
pub(super) fn reversed([first, last]: [&str; 2], [start, end]: [&str; 2]) -> Error {
    Error::usage(format!("--{first} {start} is later than --{last} {end}; swap them"))
}
