//! The reports page is made from the reports' headers.

use std::collections::BTreeMap;

use crate::questions::help::examples;
use crate::questions::{harbor, rows, run};
use crate::support::{Sandbox, assert_matches_file, in_repository};

const INTRODUCTION: &str = "\
# Reports

<!-- Made from the headers in queries/ by `UPDATE_EXPECTED=1 cargo test reports_page`. -->

Run one with `relhist query REPORT`. A type that ends in `...` may be repeated, which means OR.
*The filters* are `--kind`, `--sig`, `--component`, `--mentions`, `--since` and `--until`.
[Querying](querying.md) explains the types, and what is new between two versions.
";
const FILTERS: [&str; 6] = ["`--kind`", "`--sig`", "`--component`", "`--mentions`", "`--since`", "`--until`"];
const GROUPS: [(&str, &str); 5] = [
    ("upgrading", "Plan an upgrade"),
    ("fixes", "Find out where a fix is"),
    ("people", "See who did what"),
    ("history", "Study a project's history"),
    ("news", "Follow what is new"),
];
const TWO_ROWS: &str =
    "Some have two rows: an upgrade requires its versions, and reports with `--count` go by the day of a merge.";
const TABLE_HEAD: &str = "| flag | type | default | meaning |\n|---|---|---|---|\n";
/// A parameter that at least this many reports declare alike is described once, at the top.
const SHARED: usize = 5;

struct Header {
    name: String,
    group: String,
    help: String,
    /// Each as `name type [required | = default] -- help`.
    parameters: Vec<String>,
    /// Each as `name -- title`.
    sections: Vec<String>,
}

fn header(store: &Sandbox, name: &str, group: &str) -> Header {
    let sql = store.run(&["query", name, "--show-sql=all"]).ok().stdout;
    let comments = sql.lines().map_while(|line| line.strip_prefix("--")).map(str::trim);
    let help = comments.take_while(|line| !line.starts_with('@')).collect::<Vec<_>>().join("\n");
    let all = |directive| sql.lines().filter_map(|line| line.strip_prefix(directive)).map(str::to_owned).collect();
    Header {
        name: name.into(),
        group: group.into(),
        help,
        parameters: all("-- @param "),
        sections: all("-- @section "),
    }
}

fn parameter_row(declaration: &str) -> String {
    let (head, help) = declaration.split_once(" -- ").expect("every parameter has help");
    let [name, value_type, rest @ ..] = &head.split(' ').collect::<Vec<_>>()[..] else { panic!("{declaration}") };
    let default = rest.join(" ").replace(['=', '[', ']', '"'], "").replace(',', ", ");
    format!("| `--{name}` | {} | {} | {help} |\n", value_type.replace('|', ", "), default.trim())
}

fn first_word_as_code(prefix: &str, line: &str) -> String {
    format!("`{prefix}{}`", line.split(' ').next().unwrap())
}

/// The sections or the columns, and whether the example runs on a store that has only a changelog.
fn result_of(store: &Sandbox, report: &Header, example: &str) -> (String, bool) {
    if !report.sections.is_empty() {
        let names: Vec<String> = report.sections.iter().map(|section| first_word_as_code("", section)).collect();
        return (format!("Sections: {}.", names.join(", ")), true);
    }
    let sql = run(store, &format!("{example} --show-sql")).ok().stdout;
    let csv = store.run(&["query", &sql.replace("-- @needs git\n", ""), "--format", "csv"]).ok().stdout;
    (format!("Columns: `{}`.", csv.lines().next().unwrap().replace(',', "`, `")), !sql.contains("-- @needs git\n"))
}

fn shared_flags(declarations: &[&String]) -> Vec<String> {
    let flag = |it: &&String| first_word_as_code("--", it) + if it.contains(" required ") { " (required)" } else { "" };
    let mut flags: Vec<String> = declarations.iter().map(flag).collect();
    if FILTERS.iter().all(|filter| flags.iter().any(|flag| flag == filter)) {
        flags.retain(|flag| !FILTERS.contains(&flag.as_str()));
        flags.push("the filters".into());
    }
    flags
}

fn description(store: &Sandbox, report: &Header, shared: &[&String]) -> String {
    let example = examples(&format!("query {}", report.name)).remove(0);
    let (result, runs) = result_of(store, report, &example);
    let (common, own): (Vec<&String>, Vec<&String>) = report.parameters.iter().partition(|it| shared.contains(it));
    // The manual's tests run the blocks that are marked `sh`.
    let language = if runs { "sh" } else { "text" };
    let mut text = format!(
        "\n### {}\n\n{}\n\n```{language}\nrelhist {example}\n```\n\n{result}\n",
        report.name,
        report.help.trim()
    );
    if !own.is_empty() {
        text += &format!("\n{TABLE_HEAD}{}", own.iter().map(|it| parameter_row(it)).collect::<String>());
    }
    if !common.is_empty() {
        text += &format!("\nShared flags: {}.\n", shared_flags(&common).join(", "));
    }
    text
}

#[test]
fn the_reports_page_is_current() {
    let store = harbor();
    let listed = rows(&store, "query", "report group");
    let reports: Vec<Header> =
        listed.iter().filter_map(|row| row.split_once('|')).map(|(name, group)| header(&store, name, group)).collect();
    let mut uses = BTreeMap::new();
    reports.iter().flat_map(|report| &report.parameters).for_each(|it| *uses.entry(it).or_insert(0) += 1);
    uses.retain(|_, count| *count >= SHARED);
    let shared: Vec<&String> = uses.into_keys().collect();

    let (mut contents, mut body) = (String::new(), String::new());
    for (group, heading) in GROUPS {
        let members = || reports.iter().filter(|report| report.group == group);
        let links: Vec<String> = members().map(|Header { name, .. }| format!("[{name}](#{name})")).collect();
        contents += &format!("- {heading}: {}\n", links.join(", "));
        body +=
            &format!("\n## {heading}\n{}", members().map(|it| description(&store, it, &shared)).collect::<String>());
    }
    let flags: String = shared.iter().map(|declaration| parameter_row(declaration)).collect();
    let page = format!("{INTRODUCTION}\n{contents}\n## Shared flags\n\n{TWO_ROWS}\n\n{TABLE_HEAD}{flags}{body}");
    assert_matches_file(&page, &in_repository("docs/reports.md"));
}
