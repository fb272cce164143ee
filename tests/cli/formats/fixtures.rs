//! Every folder of `tests/fixtures/formats` against its `expected.txt`.

use std::fs;
use std::path::{Path, PathBuf};

use super::revisions;
use crate::support::{Sandbox, assert_matches_file, in_repository};

const VERSIONS: &str = "
    SELECT v.id, p.name || ' ' || v.version || coalesce(' ' || v.released_on, '') || ' (' || s.format || ', ' || p.version_scheme || ')'
        || coalesce(' of ' || v.series, '') || iif(v.is_patch, ' patch', '')
        || iif(v.is_prerelease, ' prerelease', '') || iif(v.is_yanked, ' yanked', '')
        || iif(v.is_pending, ' pending', '')
        || coalesce(char(10) || '  summary: ' || replace(v.summary, char(10), '¶'), '')
        || coalesce(char(10) || '  thanked: ' || (SELECT group_concat(name, '; ' ORDER BY name)
            FROM version_contributors JOIN authors a ON a.id = author_id WHERE version_id = v.id), '')
        || coalesce((SELECT group_concat(char(10) || '  module: ' || concat_ws(' ', module, action, old_version, new_version), '')
            FROM dependency_changes WHERE version_id = v.id), '')
    FROM versions v JOIN projects p ON p.id = v.project_id JOIN sources s ON s.id = v.source_id
    ORDER BY p.name, v.sort_key DESC";

/// A reference that is only mentioned has a `?`.
const ENTRIES: &str = "
    SELECT '  ' || n.line || ': ' || replace(n.text, char(10), '¶') || char(10) || '      ' || concat_ws(' | ',
        n.kind || ' by ' || e.kind_source || iif(n.is_breaking, ', breaking', '') || iif(n.is_security, ', security', '')
            || iif(n.is_removal, ', removal', '') || iif(n.is_deprecation, ', deprecation', '')
            || iif(n.is_warning, ', warning', '') || iif(n.is_repeat, ', repeat', ''),
        'from ' || nullif(n.origin, 'changelog'), 'under ' || n.section, 'in ' || n.component,
        (SELECT group_concat(name || iif(role = 'author', '', ' (' || role || ')') || iif(is_bot, ' (bot)', ''), '; ' ORDER BY name)
            FROM entry_authors JOIN authors a ON a.id = author_id WHERE entry_id = e.id),
        'SIG ' || n.sigs,
        (SELECT group_concat(type || ' ' || label || iif(is_own, '', '?') || coalesce(' ' || url, ''), ', ' ORDER BY position)
            FROM refs WHERE entry_id = e.id),
        'fixed in ' || (SELECT group_concat(version, ', ') FROM fixed_versions WHERE entry_id = e.id),
        'names ' || (SELECT group_concat(symbol, ' ' ORDER BY symbol) FROM symbols WHERE entry_id = e.id),
        'a fix about ' || (SELECT fixes_about FROM contributions WHERE change_id = e.change_id),
        'same change as line ' || (SELECT min(line) FROM entries WHERE change_id = e.change_id AND line < e.line))
    FROM notes n JOIN entries e ON e.id = n.entry_id";

/// Beside a migration guide, the changelog with the releases that it adds to.
const RELEASES: &str = "releases.txt";

pub fn changelogs() -> Vec<PathBuf> {
    let files = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = files(in_repository("tests/fixtures/formats")).flat_map(files);
    all.filter(|file| !file.ends_with("expected.txt") && !file.ends_with(RELEASES)).collect()
}

/// All that a store makes of `content` under the name of `changelog`.
pub fn understood(changelog: &Path, content: &[u8]) -> String {
    let (sandbox, name) = (Sandbox::new(), format!("demo/{}", changelog.file_name().unwrap().display()));
    sandbox.write(&name, content);
    if let Ok(releases) = fs::read(changelog.with_file_name(RELEASES)) {
        sandbox.write("demo/changelog", releases);
        sandbox.run(&["ingest", "demo/changelog"]).ok();
    }
    let mut lines: Vec<String> = sandbox.run(&["ingest", &name]).ok().stderr.lines().map(str::to_owned).collect();
    for row in sandbox.rows(VERSIONS) {
        let (id, version) = row.split_once('|').unwrap();
        lines.push(version.to_owned());
        lines.extend(sandbox.rows(&format!("{ENTRIES} WHERE n.version_id = {id} ORDER BY n.line")));
    }
    lines.join("\n") + "\n"
}

#[test]
fn each_changelog_gives_its_expected_rows() {
    assert!(changelogs().len() > 20);
    let mut pins = Vec::new();
    for changelog in changelogs() {
        let rows = understood(&changelog, &fs::read(&changelog).unwrap());
        assert_matches_file(&rows, &changelog.with_file_name("expected.txt"));
        pins.push(revisions::pin(&changelog, &rows));
    }
    pins.sort();
    revisions::assert_pinned(&pins.concat());
}
