use super::*;

const NOTES: &str = "## Fixed\n\n- Keep the lamp lit\n";
const CHANGELOG: &str = "## 1.0.0\n\n- Keep the lamp lit\n";
const PROSE: &str = "# The lamp\n\nA lamp has a wick and a tank.\n";

/// Paths that start with `+` must be chosen, and those with `-` must not.
#[track_caller]
fn assert_chooses(root: &str, files: &[(&str, &str)]) {
    let paths: Vec<PathBuf> = files.iter().map(|(path, _)| PathBuf::from(&path[1..])).collect();
    let read = |path: &Path, _| Some(files[paths.iter().position(|own| own == path)?].1.as_bytes().to_vec());
    let tree = Tree { name: root, is_repository: root.is_empty(), read: &read };
    let choice = choose(&tree, paths.iter().map(PathBuf::as_path).filter(|path| may_hold_notes(path)));
    let mut chosen: Vec<PathBuf> = choice.notes.into_iter().map(|notes| notes.path).collect();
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
            ("-docs/releases/checklist-2.0.md", NOTES),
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
fn a_changelog_that_only_points_elsewhere_gives_way() {
    for pointer in [
        "site/log.md",
        "Changelog\n=========\n\n.. include:: ./site/log.md\n",
        "The notes have [moved](https://forge.example/acme/lamp/blob/main/site/log.md).",
    ] {
        assert_chooses("", &[("-CHANGELOG.md", pointer), ("+site/log.md", CHANGELOG)]);
    }
    assert_chooses("", &[("+CHANGELOG.md", "See README.md."), ("-README.md", PROSE)]);
}

#[test]
fn a_readme_is_read_only_for_its_section_of_notes() {
    let readme = "# Lamp\n\n## Release history\n\n### 1.1.0\n\n- Add a wick\n\n### 1.0.0\n\n- Add the lamp\n";
    assert_chooses("", &[("+README.md", readme)]);
    assert_chooses("", &[("-README.md", readme), ("+CHANGELOG.md", CHANGELOG)]);
    assert_chooses("", &[("-README.md", &readme.replace("Release history", "Supported"))]);
}

#[test]
fn guides_are_taken_unless_they_are_of_another_product() {
    let guide = "## Breaking changes\n\n- Remove the oil mode\n";
    let paths = [
        "+docs/deep/down/2.0-Upgrade.md",
        "+Lamp 3.0 Migration Guide.md",
        "-docs/Pro-2.0-Upgrade.md",
        "-wick/UPGRADE-2.0.md",
        "+Sources/Documentation.docc/MigrationGuide/Migration-To-4.md",
        "+Sources/Lamp/Lamp.docc/Articles/Migrating-To-5.md",
        "-Sources/Wick/Wick.docc/Migrating-To-6.md",
    ];
    assert_chooses("lamp", &paths.map(|path| (path, guide)));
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
