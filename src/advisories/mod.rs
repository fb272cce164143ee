//! What the records of advisory databases say of a package: its flaws, and the versions that each affects. Pure.

mod ranges;
mod record;

use std::collections::{BTreeMap, BTreeSet};

pub use self::ranges::Range;
use self::record::Affected;
pub use self::record::{Record, subjects};
use crate::sets::Sets;
use crate::version::Scheme;

/// Where a public record without a link of its own can be read.
const RECORD_PAGES: &str = "https://osv.dev/vulnerability/";

/// One flaw in one package. Several databases often have a record of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Flaw {
    pub package: String,
    /// Its CVE if it has one, else the id of a record.
    pub id: String,
    /// All its ids, that one too.
    pub aliases: BTreeSet<String>,
    pub summary: Option<String>,
    pub severity: Option<&'static str>,
    pub url: String,
    /// A word such as "unmaintained" if it is no vulnerability.
    pub notice: Option<String>,
    /// In order, and not touching.
    pub ranges: Vec<Range>,
}

/// What one record says of one package.
struct Statement<'a> {
    record: &'a Record,
    affected: &'a Affected,
    ranges: Vec<Range>,
}

/// The flaws of the packages that `wanted` gives a name for, and warnings of what could not be understood.
///
/// `wanted` takes an ecosystem and a name as a record spells them.
pub fn flaws(
    records: &[Record],
    wanted: impl Fn(&str, &str) -> Option<String>,
    scheme: Scheme,
) -> (Vec<Flaw>, Vec<String>) {
    let (mut by_package, mut warnings) = (BTreeMap::<String, Vec<Statement>>::new(), Vec::new());
    for record in records.iter().filter(|record| record.withdrawn.is_none()) {
        for affected in record.affected.iter().flatten() {
            let Some(package) = affected.package.as_ref().and_then(|it| wanted(&it.ecosystem, &it.name)) else {
                continue;
            };
            let (ranges, unplaced) = ranges::of(affected, scheme);
            if let Some(version) = unplaced.first() {
                warnings.push(format!("{}: a range of {package} is left out, as `{version}` is no version", record.id));
            } else if ranges.is_empty() && affected.ranges.iter().flatten().all(|timeline| timeline.kind == "GIT") {
                warnings.push(format!("{}: it names no version of {package}", record.id));
            }
            by_package.entry(package).or_default().push(Statement { record, affected, ranges });
        }
    }
    let mut flaws = Vec::new();
    for (package, mut statements) in by_package {
        statements.sort_by_key(|statement| &statement.record.id);
        flaws.extend(by_flaw(&statements).iter().map(|same| flaw(&package, same)));
    }
    flaws.retain(|flaw| !flaw.ranges.is_empty());
    (flaws, warnings)
}

/// Records that share an id tell of one flaw, also if only a third record links them.
fn by_flaw<'a>(statements: &'a [Statement<'a>]) -> Vec<Vec<&'a Statement<'a>>> {
    let (mut sets, mut first_with_id) = (Sets::new(statements.len()), BTreeMap::new());
    for (index, statement) in statements.iter().enumerate() {
        for id in statement.record.ids() {
            sets.join(index, *first_with_id.entry(id).or_insert(index));
        }
    }
    sets.into_groups().iter().map(|group| group.iter().map(|&index| &statements[index]).collect()).collect()
}

fn flaw(package: &str, statements: &[&Statement]) -> Flaw {
    let records = || statements.iter().map(|statement| statement.record);
    let aliases: BTreeSet<String> = records().flat_map(Record::ids).map(str::to_owned).collect();
    let first_id = &statements[0].record.id;
    let notices: Option<Vec<&str>> = statements.iter().map(|it| it.record.notice(it.affected)).collect();
    Flaw {
        package: package.to_owned(),
        id: aliases.iter().find(|id| id.starts_with("CVE-")).unwrap_or(first_id).clone(),
        summary: records().find_map(Record::summary).or_else(|| records().find_map(Record::first_sentence)),
        severity: statements.iter().filter_map(|it| it.record.severity(it.affected)).max().map(cvss::Severity::as_str),
        url: records().find_map(Record::url).map_or_else(|| format!("{RECORD_PAGES}{first_id}"), str::to_owned),
        // One database that takes it for a vulnerability makes it one.
        notice: notices.map(|notices| notices[0].to_owned()),
        ranges: ranges::merged(statements.iter().flat_map(|statement| statement.ranges.clone()).collect()),
        aliases,
    }
}

#[cfg(test)]
mod tests;
