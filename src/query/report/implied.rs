//! What a user's report gets without asking, because release 0.1 went by these names and had no directive for them.
//!
//! This is the only place where a name has a meaning. A directive of the same kind in the report takes its place, and
//! relhist's own reports get none of it.

use super::model::{Provenance, Report};
use crate::output::Presentation;
use crate::query::types::Type;

const RANGES: [([&str; 2], Type); 2] = [(["from", "to"], Type::Version), (["since", "until"], Type::Date)];
const NO_SUCH_REFERENCE: &str = "no entry has this reference; `relhist search` also looks in their text";

impl Report {
    pub(super) fn add_implied_directives(&mut self) {
        if self.provenance == Provenance::BuiltIn {
            return;
        }
        for (names, value_type) in RANGES {
            let is_declared = self.ranges.iter().flatten().any(|name| names.contains(&name.as_str()));
            if !is_declared && names.iter().all(|name| self.has(name, value_type)) {
                self.ranges.push(names.map(str::to_owned));
            }
        }
        if self.component.is_none() && self.has("component", Type::Text) {
            self.component = Some("component".to_owned());
        }
        let asks_for_a_reference = self.parameter("ref").is_some_and(|it| it.value_type == Type::Ref && it.is_required);
        if asks_for_a_reference && self.sections.is_empty() {
            self.top.why_empty.get_or_insert_with(|| NO_SUCH_REFERENCE.to_owned());
        }
    }

    fn has(&self, name: &str, value_type: Type) -> bool {
        self.parameter(name).is_some_and(|parameter| parameter.value_type == value_type)
    }

    /// A result whose first column is `rank` is shown as a ranking, unless `@show` says otherwise.
    pub fn add_implied_form(&self, presentation: &mut Presentation, columns: &[String]) {
        let is_ranking = columns.first().is_some_and(|name| name.eq_ignore_ascii_case("rank"));
        if is_ranking && self.provenance != Provenance::BuiltIn {
            presentation.form = presentation.form.or(Presentation::ranking().form);
        }
    }
}
