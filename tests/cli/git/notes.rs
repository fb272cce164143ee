//! Where a repository's notes are found, and that its checkout gives the same.

use super::repo::{A, Repo};

const NOTES: &str = "## 1.1.0\n- Add a horn\n## 1.0.0\n- Add the lamp\n";
const WRITTEN: &str = "SELECT project, version, text FROM notes WHERE origin = 'changelog' ORDER BY sort_key";

fn with_files(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    repo.release("v1.0.0");
    for (path, content) in files {
        repo.sandbox.write(&format!("demo/{path}"), content);
    }
    repo.release("v1.1.0");
    repo
}

#[test]
fn a_repository_and_its_folder_find_the_same_notes() {
    let readme = format!("# Demo\n\n## Changelog\n\n{}", NOTES.replace("##", "###"));
    for files in [
        &[("docs/inner/workings/changelog.md", NOTES)][..],
        &[(".github/CHANGELOG.md", NOTES)],
        &[("docs/changelog.rst", ".. include:: ../meta/log.md\n"), ("meta/log.md", NOTES)],
        &[("README.md", &readme)],
    ] {
        for source in ["git:demo", "demo"] {
            let repo = with_files(files);
            repo.run(&format!("ingest {source}")).ok();
            assert_eq!(repo.rows(WRITTEN), ["demo|1.0.0|Add the lamp", "demo|1.1.0|Add a horn"], "{source} {files:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_followed() {
    let repo = with_files(&[("site/log.md", NOTES)]);
    std::os::unix::fs::symlink("site/log.md", repo.sandbox.path("demo/CHANGELOG.md")).unwrap();
    repo.commit("Link the notes", A);
    assert_eq!(repo.ingested().rows("SELECT DISTINCT file FROM versions"), ["site/log.md"]);
}

#[test]
fn a_changelog_in_another_folder_is_taken_if_the_tags_agree_with_it() {
    let foreign = "## 3.0.0\n- Pack\n## 2.0.0\n- Unpack\n## 1.0.0\n- Start\n";
    let repo = with_files(&[("etc/NEWS.md", NOTES), ("deps/packer/NEWS.md", foreign)]).ingested();
    assert_eq!(repo.rows(WRITTEN), ["demo|1.0.0|Add the lamp", "demo|1.1.0|Add a horn"]);
    assert!(repo.run("explain").ok().stdout.contains("deps/packer/NEWS.md"));
}

#[test]
fn the_changelog_of_a_package_with_tags_of_its_own_is_not_the_roots() {
    let repo = with_files(&[("wick/CHANGELOG.md", NOTES)]);
    for tag in ["wick-1.0.0", "wick-1.1.0"] {
        repo.release(tag);
    }
    assert_eq!(repo.ingested().rows(WRITTEN), [""; 0]);
}

#[test]
fn a_page_of_any_name_is_taken_if_it_lists_the_tags() {
    let (repo, versions) = (Repo::new(), ["1.0", "1.1", "1.2", "1.3"]);
    versions.iter().for_each(|version| repo.release(version));
    let notes = versions.map(|version| format!("## {version}\n- Add part {version}\n")).concat();
    repo.commit_file("Milestones.md", &notes, "Write it down", A);
    assert_eq!(repo.ingested().rows("SELECT DISTINCT file FROM versions"), ["Milestones.md"]);
}

#[test]
fn notes_that_were_overwritten_and_deleted_are_found_at_their_tags() {
    let repo = Repo::new();
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add the lamp\n");
    repo.release_with_notes("v1.0.1", "## 1.0.1\n- Fix the flame\n");
    repo.git(&["rm", "CHANGELOG.md"]);
    (1..8).for_each(|minor| repo.release(&format!("v1.{minor}.0")));
    let repo = repo.ingested();
    assert_eq!(repo.rows(WRITTEN), ["demo|1.0.0|Add the lamp", "demo|1.0.1|Fix the flame"]);

    repo.commit("Polish the glass", A);
    repo.run("ingest git:demo --prune").ok();
    assert_eq!(repo.rows(WRITTEN).len(), 2);
}

#[test]
fn a_tour_does_not_displace_the_changelog() {
    let tour = "# What's new in 1.1.0\n\n- Runs on the moon\n- Runs on Mars\n";
    let repo = with_files(&[("CHANGELOG.md", NOTES), ("docs/whatsnew-1.1.0.md", tour)]).ingested();
    assert_eq!(repo.rows("SELECT text FROM notes WHERE version = '1.1.0'"), ["Add a horn"]);
}

#[test]
fn a_package_takes_its_own_lines_of_the_roots_notes() {
    let repo = Repo::new();
    repo.commit_file("parts/lid/package.json", r#"{"name": "kettle-lid"}"#, "Add the lid", A);
    repo.release("v1.0.0");
    repo.commit_file("parts/lid/hinge.js", "", "Oil the hinge (#3)", A);
    repo.commit_file("parts/spout/spout.js", "", "Narrow the spout (#4)", A);
    let notes =
        "## 2.0.0\n- `kettle-lid`: rename it\n- Oil a hinge (#3)\n- Narrow a spout (#4)\n- `kettle-base`: widen it\n";
    repo.release_with_notes("v2.0.0", notes);
    repo.run("ingest git:demo --path parts/lid").ok();
    assert_eq!(repo.rows("SELECT line FROM notes WHERE version = '2.0.0' ORDER BY line"), ["2", "3"]);
}

#[test]
fn a_package_is_followed_through_its_moves() {
    let repo = Repo::new();
    repo.commit_file("lamp.js", "", "Add the lamp", A);
    repo.git(&["tag", "v1.0.0"]);
    std::fs::create_dir(repo.sandbox.path("demo/cli")).unwrap();
    repo.git(&["mv", "lamp.js", "cli"]);
    repo.commit("Make room", A);
    repo.commit_file("cli/CHANGELOG.md", "## 2.0.0\n- Drop the oil\n", "Note it", A);
    repo.git(&["tag", "v2.0.0"]);
    repo.git(&["rm", "cli/CHANGELOG.md"]);
    repo.git(&["mv", "cli", "next"]);
    repo.commit("Move on", A);
    repo.git(&["tag", "v3.0.0"]);
    repo.run("ingest git:demo --path next").ok();
    let notes = repo.rows("SELECT version, text FROM notes ORDER BY sort_key");
    assert_eq!(notes, ["1.0.0|Add the lamp", "2.0.0|Drop the oil", "3.0.0|Move on"]);
}

#[test]
fn the_name_of_the_checkout_changes_no_release() {
    let manifest = "[package]\nname = \"demo\"\nrepository = \"https://forge.example/acme/demo\"\n";
    for (has_remote, manifest, flags) in [(true, "", ""), (false, manifest, ""), (false, "", " --project demo")] {
        let repo = Repo::new();
        repo.commit_file("demo/Cargo.toml", manifest, "Add the lamp", A);
        repo.commit_file("demo/CHANGELOG.md", NOTES, "Note it", A);
        ["demo-1.0.0", "wick-3.0.0", "demo-1.1.0", "wick-3.1.0"].into_iter().for_each(|tag| repo.release(tag));
        if !has_remote {
            repo.git(&["remote", "remove", "origin"]);
        }
        std::fs::rename(repo.sandbox.path("demo"), repo.sandbox.path("work")).unwrap();
        repo.run(&format!("ingest git:work{flags}")).ok();
        assert_eq!(repo.rows("SELECT tag FROM versions ORDER BY sort_key"), ["demo-1.0.0", "demo-1.1.0"]);
        assert_eq!(repo.rows("SELECT DISTINCT project FROM notes WHERE origin = 'changelog'"), ["demo"]);
    }
}

#[test]
fn a_checkout_is_one_project_by_either_way_in() {
    for (first, second, project) in [("work", "git:work", "work"), ("git:work", "work", "demo")] {
        let repo = with_files(&[("CHANGELOG.md", NOTES)]);
        std::fs::rename(repo.sandbox.path("demo"), repo.sandbox.path("work")).unwrap();
        repo.run(&format!("ingest {first}")).ok();
        repo.run(&format!("ingest {second}")).ok();
        assert_eq!(repo.rows("SELECT name FROM projects"), [project]);
    }
}

#[test]
fn notes_are_found_behind_a_bare_link_and_when_they_came_late() {
    let repo = Repo::new();
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add the pump\n");
    repo.commit("Work on the horn", A);
    repo.release("v1.0.1");
    repo.release_with_notes("v1.0.2", "## 1.0.2\n- Fix the dial\n## 1.0.0\nSee https://example.org/1.0.0\n");
    repo.release_with_notes("v1.1.0", "## 1.0.1\n- Fix the horn\n");
    repo.release_with_notes("v2.0.0", "## 2.0.0\n- Add a mast\n");
    let notes = repo.ingested().rows("SELECT text FROM notes WHERE origin = 'changelog' ORDER BY sort_key");
    assert_eq!(notes, ["Add the pump", "Fix the horn", "Fix the dial", "Add a mast"]);
}

#[test]
fn the_end_of_a_later_file_does_not_stand_in_for_the_notes_that_it_links_to() {
    let repo = Repo::new();
    let link = |version: &str| format!("## {version}\nSee https://example.org/{version}\n");
    repo.release("v1.0.0");
    repo.release_with_notes("v1.0.1", "## 1.0.1\n- Fix the horn\n## 1.0.0\n- Add the pump\n");
    let end = "### Feedback\n- Write to the list\n- Or open an issue\n";
    repo.release_with_notes("v1.0.2", &format!("## 1.0.2\n- Fix the dial\n{}{}{end}", link("1.0.1"), link("1.0.0")));
    repo.release_with_notes("v2.0.0", "## 2.0.0\n- Add a mast\n");
    let notes = repo.ingested().rows("SELECT text FROM notes ORDER BY sort_key");
    assert_eq!(notes, ["Add the pump", "Fix the horn", "Fix the dial", "Add a mast"]);
}

#[test]
fn a_heading_that_only_points_elsewhere_gives_way_to_old_notes_or_else_to_commits() {
    let repo = Repo::new();
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add the lamp\n");
    repo.commit("Add a horn", A);
    let pointers = "## 1.1.0\nSee the list of all changes in this release at https://example.org/1.1\n\
                    ## 1.0.0\nThe changelog for 1.0 can be found [on its branch](https://example.org/1.0).\n";
    repo.release_with_notes("v1.1.0", pointers);
    let notes = "SELECT version, text, origin FROM notes ORDER BY sort_key";
    assert_eq!(repo.ingested().rows(notes), ["1.0.0|Add the lamp|changelog", "1.1.0|Add a horn|commits"]);
}

#[test]
fn an_old_tags_file_also_gives_the_dated_releases_before_it_that_have_no_tag() {
    let repo = Repo::new();
    let headings = ["1.2.0 - 2025-02-01", "1.1.0 - 2025-01-01", "1.0.1", "1.0.0 - 2024-12-01"];
    repo.release_with_notes("v1.1.0", &headings.map(|it| format!("## {it}\n- Add a part\n")).concat());
    repo.release_with_notes("v2.0.0", "## 2.0.0\n- Start anew\n");
    assert_eq!(repo.ingested().rows("SELECT version FROM notes ORDER BY sort_key"), ["1.0.0", "1.1.0", "2.0.0"]);
}

#[test]
fn a_changelog_that_was_given_up_no_longer_says_what_is_unreleased() {
    let unreleased_after = |days: u64| {
        let repo = Repo::new();
        repo.release_with_notes("v1.0.0", "## Unreleased\n- Add a horn\n## 1.0.0\n- Add the lamp\n");
        repo.wait(days);
        ["v1.1.0", "v1.2.0", "v1.3.0"].iter().for_each(|tag| repo.release(tag));
        repo.commit("Add a bell", A);
        let repo = repo.ingested();
        let is_explained = repo.run("explain --format csv").ok().stdout.contains("its changelog was given up");
        (repo.rows("SELECT text FROM notes WHERE version = 'Unreleased'").join("; "), is_explained)
    };
    assert_eq!(unreleased_after(30), ("Add a horn".to_owned(), false));
    assert_eq!(unreleased_after(400), ("Add a bell".to_owned(), true));
}

#[test]
fn a_manual_that_says_since_when_things_exist_is_no_changelog() {
    let repo = Repo::new();
    let versions = ["1.0.0", "1.1.0", "1.2.0", "1.3.0"];
    let manual = versions.repeat(3).into_iter().map(|version| format!("## {version}\n- The wick to trim\n"));
    repo.commit_file("doc/api.md", &manual.collect::<String>(), "Describe the lamp", A);
    versions.iter().for_each(|version| repo.release(version));
    assert_eq!(repo.ingested().rows("SELECT text FROM notes"), ["Describe the lamp"]);
}

#[test]
fn histories_that_were_merged_into_one_repository_stay_apart() {
    let repo = Repo::new();
    repo.commit_file("lamp.js", "", "Add the lamp", A);
    repo.release("v1.0.0");
    repo.git(&["switch", "--orphan", "wick"]);
    let wick = repo.commit_file("wick.js", "wick", "Add the wick", A);
    repo.git(&["switch", "main"]);
    repo.release("v1.1.0");
    repo.git(&["switch", "wick"]);
    std::fs::create_dir(repo.sandbox.path("demo/wick")).unwrap();
    repo.git(&["mv", "wick.js", "wick"]);
    repo.git(&["commit", "--message", "Move in"]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--allow-unrelated-histories", "wick", "--message", "Merge branch 'wick'"]);
    repo.release_with_notes("v2.0.0", &format!("## 2.0.0\n- Start anew\n## 1.1.0\n- Use a wick ({})\n", &wick[..8]));

    repo.run("ingest git:demo --path wick --project wick --db wick.db").ok();
    assert_eq!(repo.report("author --db wick.db --name dev-a", "text"), ["Add the wick"]);
    assert_eq!(repo.ingested().report("upgrade --from 1.0.0 --to 1.1.0", "text"), ["Use a wick"]);
}

#[test]
fn a_sites_page_in_a_folder_named_as_a_changelog_is_one() {
    let repo = Repo::new();
    let notes = "## 1.1.0\n- Add a horn\n## 1.0.0\n- Add the lamp\n";
    repo.commit_file("src/Site/input/change-log/index.md", notes, "Write notes", A);
    ["v1.0.0", "v1.1.0"].iter().for_each(|tag| repo.release(tag));
    assert_eq!(repo.ingested().rows("SELECT text FROM notes ORDER BY sort_key"), ["Add the lamp", "Add a horn"]);
}

#[test]
fn notes_whose_heading_got_a_new_number_are_one_change() {
    let (repo, notes) = (Repo::new(), "- Remove the brass siren\n- Paint the door red\n");
    repo.release("v1.0.0");
    repo.release_with_notes("v2.0.0", &format!("## 2.0.0\n{notes}## 1.0.0\n- Add a lamp\n"));
    repo.release_with_notes("v2.0.1", &format!("## 2.0.1\n{notes}- Pack the wick\n## 1.0.0\n- Add a lamp\n"));
    let repo = repo.ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.1", "text").len(), 3);
    assert_eq!(repo.report("upgrade --from 2.0.0 --to 2.0.1", "text"), ["Pack the wick"]);
}

#[test]
fn a_file_that_names_most_releases_and_gives_none_gets_a_warning() {
    let repo = Repo::new();
    let table = format!("~~~\n4.1 Horns\n3.1 Bells\n2.1 Wicks\n1.1 Lamps\n{}~~~\n", "0.1 Oil\n".repeat(9));
    repo.commit_file("docs/RELEASES.md", &format!("# History\n{table}"), "Add a lamp", A);
    ["v1.1", "v2.1", "v3.1", "v4.1"].into_iter().for_each(|tag| repo.release(tag));
    assert!(repo.run("ingest git:demo").ok().stderr.contains("docs/RELEASES.md"));
}
