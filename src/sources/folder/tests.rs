use super::*;

const NOTES: &str = "## Fixed\n\n- Keep the lamp lit\n";
const CHANGELOG: &str = "## 1.0.0\n\n- Keep the lamp lit\n";
const PROSE: &str = "# The lamp\n\nA lamp has a wick and a tank.\n";

/// Paths that start with `+` must be chosen, and those with `-` must not.
#[track_caller]
fn assert_chooses(root: &str, files: &[(&str, &str)]) {
    let paths: Vec<PathBuf> = files.iter().map(|(path, _)| PathBuf::from(&path[1..])).collect();
    let read = |path: &Path| Some(files[paths.iter().position(|own| own == path)?].1.as_bytes().to_vec());
    let mut chosen = choice::choose(root, paths.iter().filter(|path| may_hold_notes(path)), &read);
    let mut wanted: Vec<PathBuf> = files.iter().filter_map(|(path, _)| Some(path.strip_prefix('+')?.into())).collect();
    chosen.sort();
    wanted.sort();
    assert_eq!(chosen, wanted);
}

#[test]
fn a_folder_of_releases_is_found_whatever_it_is_called() {
    for folder in
        ["docs/releases", "doc/source/release", "Documentation/RelNotes", "notes", "docs/whatsnew/1.x", "docs/shipped"]
    {
        let [first, second, index] =
            ["1.0.0.txt", "1.1.0-notes.adoc", "index.txt"].map(|name| format!("{folder}/{name}"));
        assert_chooses(
            "lamp",
            &[(&format!("+{first}"), NOTES), (&format!("+{second}"), NOTES), (&format!("-{index}"), PROSE)],
        );
        assert!(is_own_notes(Path::new(&first)), "{folder}");
    }
    assert_chooses("lamp", &[("+release-notes/VERSION-2.x", CHANGELOG), ("-release-notes/CREDITS-2.x", CHANGELOG)]);
    assert_chooses("lamp", &[("+notes/lamp-1.2.0.md", NOTES), ("-notes/design.md", PROSE)]);
}

#[test]
fn files_at_the_root_of_a_repository_need_more_than_a_version_for_a_name() {
    assert_chooses("", &[("-3.11.txt", "wick==1.0\n"), ("-3.12.txt", "wick==1.1\n")]);
    assert_chooses("", &[("+1.0.md", NOTES), ("+1.1.md", NOTES)]);
}

#[test]
fn other_files_with_versions_are_left_out() {
    assert_chooses(
        "lamp",
        &[
            ("-protocol/1.0.md", PROSE),
            ("-protocol/1.1.md", PROSE),
            ("-docs/releases/upgrading-2.0.md", NOTES),
            ("-news/python-3.12.feature.rst", NOTES),
            ("-tests/notes/1.0.0.md", NOTES),
            ("-tools/fixtures/lamp/CHANGELOG.md", CHANGELOG),
            ("-Cargo.lock", CHANGELOG),
            ("-release.toml", CHANGELOG),
        ],
    );
}

#[test]
fn a_named_folder_is_searched_more_generously() {
    assert_chooses("releases", &[("+spring.md", PROSE), ("-README.md", PROSE)]);
    assert_chooses("lamp", &[("-releases/spring.md", PROSE), ("+releases/summer.md", CHANGELOG)]);
}

#[test]
fn archives_beside_a_changelog_are_found() {
    let names =
        ["+CHANGELOG.md", "+CHANGES.old", "+OLD_CHANGES.md", "+ONEWS", "+NEWS.pre-2", "+changelog/archive/2031.md"];
    assert_chooses("lamp", &names.map(|name| (name, CHANGELOG)));
}

#[test]
fn the_better_of_two_records_is_taken() {
    let spec = "Name: lamp\n%changelog\n* Wed Mar 05 2031 Dev A <a@example.org> - 1.0-1\n- Light it\n";
    assert_chooses("lamp", &[("+lamp.spec", spec)]);
    assert_chooses("lamp", &[("+changelogs/changelog.yaml", "")]);
    assert_chooses(
        "lamp",
        &[
            ("+doc/source/release/1.0.0-notes.rst", NOTES),
            ("+doc/source/release/1.1.0-notes.rst", NOTES),
            ("-doc/changelog/1.1.0-changelog.rst", NOTES),
            ("-doc/announce/release-1.1.0.rst", NOTES),
            ("-docs/ja/changelog.md", CHANGELOG),
            ("-changelogs/changelog.yaml", ""),
            ("-rpm/lamp.spec", spec),
        ],
    );
}

#[test]
fn a_files_project_is_the_folder_above_its_documentation() {
    for (path, project) in [
        ("lamp/sites/www/changelog.rst", "lamp"),
        ("lamp/src/changes/changes.xml", "lamp"),
        ("lamp/website/docs/community/release-notes.md", "lamp"),
        ("lamp/docs/build/changelog/changelog_20.rst", "lamp"),
        ("lamp/packages/website/CHANGELOG.md", "website"),
        ("work/notes/CHANGELOG.md", "notes"),
        ("share/doc/lamp/NEWS.1", "lamp"),
        ("node_modules/@north/core/CHANGELOG.md", "@north/core"),
        ("node_modules/@north/history/CHANGELOG.md", "@north/history"),
    ] {
        let file_name = path.rsplit('/').next().unwrap();
        assert_eq!(home_of(&home::folders_of(Path::new(path)), file_name).unwrap().name, project, "{path}");
    }
}
