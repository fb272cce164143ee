//! Cuts a report down to the question that is asked, so that what runs and what `--show-sql` prints are short.

use std::iter::chain;

use super::model::Report;
use crate::error::Result;
use crate::query::parameter::flag_name;
use crate::query::prune;
use crate::query::types::Type;

impl Report {
    /// Without the filters and the `@if` parts whose parameters have no value. `given` has names and values as typed.
    pub fn narrowed_to(self, given: &[(String, String)]) -> Result<Self> {
        let with_values = self.parameters.iter().filter(|it| it.is_required || !it.given_or_default(given).is_empty());
        let with_values = Vec::from_iter(with_values.map(|it| it.name.clone()));
        let mut report = self.read_again(&with_values)?;
        // A flag that is not given is 0, and not NULL.
        let unset =
            report.parameters.iter().filter(|it| !with_values.contains(&it.name) && it.value_type != Type::Flag);
        report.idle_parameters = unset.map(|it| it.name.clone()).collect();
        // A copy takes the flags that its SQL still names, and both ends of a range, so their filters must stay.
        let mut kept = report.clone().without_filters(&with_values).named_parameters();
        let ranges = Vec::from_iter(report.ranges.iter().filter(|ends| ends.iter().any(|end| kept.contains(end))));
        kept.extend(ranges.into_iter().flatten().cloned());
        report.idle_parameters.retain(|name| !kept.contains(name));
        Ok(report.without_filters(&with_values))
    }

    fn without_filters(mut self, with_values: &[String]) -> Self {
        let has_value = |name: &str| {
            let name = flag_name(name);
            if self.idle_parameters.contains(&name) { Some(false) } else { with_values.contains(&name).then_some(true) }
        };
        for query in chain([&mut self.top], &mut self.sections) {
            for sql in chain([&mut query.sql], query.notices.iter_mut().map(|(_, sql)| sql)) {
                while let Some(text) = prune::needless_filter(sql.text(), has_value) {
                    sql.remove(text);
                }
            }
        }
        self
    }
}
