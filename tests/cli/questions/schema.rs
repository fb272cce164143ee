//! `relhist schema`

use super::{harbor, rows, run};
use crate::support::Sandbox;

/// Without the internal names, and the tables in which FTS5 keeps its index.
const PUBLIC: &str = "
    WITH public AS (
        SELECT name FROM pragma_table_list
        WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*')
    SELECT name, '' FROM public
    UNION ALL
    SELECT t.name, c.name FROM public t, pragma_table_xinfo(t.name) c WHERE c.name NOT GLOB '_*' AND c.hidden <> 1";

#[test]
fn it_describes_exactly_the_public_tables_and_columns() {
    let store = harbor();
    let (mut described, mut stored) = (rows(&store, "schema", "table column"), store.rows(PUBLIC));
    described.sort();
    stored.sort();
    assert_eq!(described, stored);
}

#[test]
fn it_describes_one_table_and_needs_no_store() {
    let empty = Sandbox::new();
    assert_eq!(rows(&empty, "schema SIGS", "column"), ["", "id", "name", "label"]);
    run(&empty, "schema note").fails(2).says("did you mean `notes`?");
}

#[test]
fn saved_reports_use_no_internal_name() {
    let empty = Sandbox::new();
    for report in super::saved_reports() {
        let sql = empty.run(&["query", &report, "--show-sql"]).ok().stdout;
        assert_eq!(sql.split([' ', '.', '(', '\n']).find(|word| word.starts_with('_')), None, "{report}");
    }
}
