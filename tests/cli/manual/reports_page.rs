//! The reports page is made from the reports' headers.

use crate::questions::help::examples;
use crate::questions::{harbor, run, saved_reports};
use crate::support::{Sandbox, assert_matches_file, in_repository};

const INTRODUCTION: &str = "\
# Reports

<!-- Made from the headers in queries/ by `UPDATE_EXPECTED=1 cargo test reports_page`. -->

Run one with `relhist query REPORT`. A type that ends in `...` may be repeated, which means OR.
[Querying](querying.md) explains the types, and what is new between two versions.
";

/// `name type [required | = default] -- help` as a row of a table.
fn parameter_row(declaration: &str) -> String {
    let (head, help) = declaration.split_once(" -- ").expect("every parameter has help");
    let [name, value_type, rest @ ..] = &head.split(' ').collect::<Vec<_>>()[..] else { panic!("{declaration}") };
    let default = rest.join(" ").replace(['=', '[', ']', '"'], "").replace(',', ", ");
    format!("| `--{name}` | {value_type} | {} | {help} |\n", default.trim())
}

fn section(store: &Sandbox, report: &str) -> String {
    let sql = store.run(&["query", report, "--show-sql"]).ok().stdout;
    let header: Vec<&str> = sql.lines().map_while(|line| line.strip_prefix("--")).map(str::trim).collect();
    let help: Vec<&str> = header.iter().copied().take_while(|line| !line.starts_with('@')).collect();
    let parameters: String = header.iter().filter_map(|line| line.strip_prefix("@param ")).map(parameter_row).collect();
    let example = examples(&format!("query {report}")).remove(0);
    let result = run(store, &format!("{example} --format csv")).ok().stdout;
    let columns = result.lines().next().unwrap().replace(',', "`, `");
    format!(
        "\n## {report}\n\n{}\n\n```sh\nrelhist {example}\n```\n\nColumns: `{columns}`.\n\n\
         | flag | type | default | meaning |\n|---|---|---|---|\n{parameters}",
        help.join("\n").trim()
    )
}

#[test]
fn the_reports_page_is_current() {
    let (store, reports) = (harbor(), saved_reports());
    let links: Vec<String> = reports.iter().map(|report| format!("[{report}](#{report})")).collect();
    let sections: String = reports.iter().map(|report| section(&store, report)).collect();
    let page = format!("{INTRODUCTION}\n{}\n{sections}", links.join(",\n"));
    assert_matches_file(&page, &in_repository("docs/reports.md"));
}
