//! Where the references in a result lead, so that a page can link them whichever column they stand in.

use super::checks::{Question, select};
use crate::error::Result;
use crate::output::Link;

const LINKS: &str = "
    WITH wanted AS (SELECT value FROM json_each(?1)),
    scope AS (SELECT * FROM projects WHERE name IN (SELECT value FROM json_each(?2)))
    SELECT r.label, r.url, p.name, a.name, r.is_own
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id
    CROSS JOIN refs r ON r.entry_id = e.id
    LEFT JOIN entry_authors ea ON ea.entry_id = e.id
    LEFT JOIN authors a ON a.id = ea.author_id
    WHERE +r.label IN wanted AND r.url NOT NULL
    UNION
    SELECT m.label, m.url, p.name, m.author, true
    FROM scope p
    CROSS JOIN git_merged m ON m.project_id = p.id
    WHERE +m.label IN wanted AND m.url NOT NULL
    ORDER BY 5 DESC, 2 DESC";

impl Question<'_> {
    pub fn links(&self, labels: &[&str]) -> Result<Vec<Link>> {
        let values = [labels, &self.project_names()].map(|texts| serde_json::json!(texts).to_string());
        select(self.db, LINKS, values, |row| {
            Ok(Link { label: row.get(0)?, url: row.get(1)?, project: row.get(2)?, author: row.get(3)? })
        })
    }
}
