//! The view `contributions`.

use super::repo::{A, B, Repo, with_a_release_branch};

#[test]
fn each_piece_of_merged_work_counts_once_with_the_note_that_tells_of_it() {
    let sql = "SELECT ref, text, kind, author, merged_on, backported_on, first_stable, is_noted FROM contributions ORDER BY ref";
    assert_eq!(
        with_a_release_branch().ingested().rows(sql),
        [
            "#1|Add the pump|feature|dev-a|2025-01-01||1.0.0|1",
            "#5|Fix a double start|fix|dev-a|2025-01-03|2025-01-06|1.0.1|1",
            "#7|Add a dial|feature|Dev Beta|2025-01-04||1.1.0|1",
            "#8|test: cover the dial|test|Dev Beta|2025-01-05||1.1.0|0",
            "#9|Fix a leak|fix|Dev Beta|2025-01-08||1.0.2|1",
        ]
    );
}

#[test]
fn releases_older_than_the_repository_count_their_changes() {
    let repo = Repo::new();
    repo.commit("Add a horn (#9)", A);
    repo.release_with_notes(
        "v2.0.0",
        "## 2.0.0\n- Add a horn (#9)\n- Say hello\n## 1.0.0 (2010-01-01)\n- Add the lamp (#2, @dev-z)\n",
    );
    let sql = "SELECT text, author, merged_on, counted_on FROM contributions ORDER BY counted_on";
    assert_eq!(repo.ingested().rows(sql), ["Add the lamp|dev-z||2010-01-01", "Add a horn|dev-a|2025-01-01|2025-01-01"]);
}

#[test]
fn the_address_of_a_contribution_decides_before_membership() {
    let repo = Repo::new();
    for (number, author) in
        [A, B, "Dev Beta <beta@mail.wick.example>", "Dev Gamma <gamma@notwick.example>"].iter().enumerate()
    {
        repo.commit(&format!("Add part {number} (#{})", number + 1), author);
    }
    let organisations = "[[organisation]]\nname = 'Wickworks'\ndomains = ['wick.example']\n\
                         [[organisation]]\nname = 'Glassworks'\nmembers = ['Dev Alpha', 'Dev Beta']\n";
    repo.sandbox.write("relhist.toml", format!("[[source]]\nfrom = 'git:demo'\n{organisations}"));
    repo.run("ingest").ok();
    assert_eq!(
        repo.rows("SELECT organisation FROM contributions ORDER BY ref"),
        ["Glassworks", "Glassworks", "Wickworks", ""]
    );
    repo.sandbox
        .write("relhist.toml", format!("{organisations}[[organisation]]\nname = 'Other'\nmembers = ['dev beta']\n"));
    repo.run("ingest git:demo").fails(1).says("relhist.toml:7").says("only one organisation");
}

#[test]
fn a_first_name_shows_with_its_project_only_while_another_has_it_too() {
    let [repo, other] = ["lamp", "horn"].map(|part| {
        let repo = Repo::new();
        repo.commit(&format!("Add the {part}"), &format!("Dev <dev@{part}.example>"));
        repo
    });
    let (repo, authors) = (repo.ingested(), "SELECT author FROM contributions ORDER BY 1");
    assert_eq!(repo.rows(authors), ["Dev"]);
    repo.run(&format!("ingest git:{} --project horn", other.sandbox.path("demo").display())).ok();
    assert_eq!(repo.rows(authors), ["Dev (demo)", "Dev (horn)"]);
    assert_eq!(repo.rows("SELECT author FROM commits ORDER BY 1"), repo.rows(authors));
    repo.run("remove horn").ok();
    assert_eq!(repo.rows(authors), ["Dev"]);
}

#[test]
fn a_handle_that_one_project_knows_names_its_owner_in_another_but_no_namesake() {
    let repo = Repo::new();
    repo.commit("Add the lamp", "Dev Beta <dev-b@users.noreply.github.com>");
    repo.commit("Add the wick", "Dev Beta <beta@lamp.example>");
    repo.commit("Add the shade", "Dev Beta <beta@lamp.example>");
    let authors = "SELECT DISTINCT project, author FROM contributions ORDER BY 1";
    for (part, domain) in [("bell", "elsewhere"), ("horn", "lamp")] {
        let other = Repo::new();
        other.commit(&format!("Add the {part}"), &format!("Dev Beta <beta@{domain}.example>"));
        other.release("v1.0.0");
        repo.run(&format!("ingest git:{} --project {part}", other.sandbox.path("demo").display())).ok();
    }
    let repo = repo.ingested();
    assert_eq!(repo.rows(authors), ["bell|Dev Beta", "demo|dev-b", "horn|dev-b"]);
    assert_eq!(repo.rows("SELECT authors FROM notes WHERE project = 'horn'"), ["dev-b"]);
    repo.run("ingest --reparse --project horn").ok();
    assert_eq!(repo.rows(authors), ["bell|Dev Beta", "demo|dev-b", "horn|dev-b"]);
    repo.run("remove demo").ok();
    assert_eq!(repo.rows(authors), ["bell|Dev Beta", "horn|Dev Beta"]);
    assert_eq!(repo.rows("SELECT authors FROM notes WHERE project = 'horn'"), ["Dev Beta"]);
}

#[test]
fn a_project_without_credits_is_a_gap_of_its_own_beside_one_with_git() {
    let repo = Repo::new();
    (1..12).for_each(|n| drop(repo.commit(&format!("Add part {n}"), A)));
    let (repo, notes) = (repo.ingested(), String::from_iter((1..11).map(|n| format!("- Fix valve {n}\n"))));
    repo.sandbox.write("pump.md", format!("## 1.0.0\n{notes}"));
    repo.run("ingest pump.md --project pump").ok();
    repo.run("query top-authors --strict")
        .fails(1)
        .says("half or more of the changes of series pump 1.0 credit nobody");
}

#[test]
fn an_outranked_witness_still_tells_of_a_pull_request_also_in_a_prerelease() {
    let sandbox = Repo::new().sandbox;
    sandbox.write(
        "lamp/CHANGELOG.md",
        "## 1.2.0\n- Fix the dial (#13)\n- Add a bell (#14)\n## 1.2.0-rc.1\n- The pump is quiet (#12)\n",
    );
    sandbox.run(&["ingest", "lamp"]).ok();
    let notes =
        r#"{"12": {"text": "Quiet pump", "author": "dev-a", "pr_number": 12, "kinds": ["bug"], "sigs": ["node"]}}"#;
    sandbox.write("release-notes-1.2.0.json", notes);
    sandbox.run(&["ingest", "release-notes-1.2.0.json", "--project", "lamp"]).ok();
    assert_eq!(
        sandbox.rows("SELECT text, kind, author, sigs FROM contributions WHERE ref = '#12'"),
        ["The pump is quiet|fix|dev-a|node"]
    );
}

#[test]
fn a_title_tells_what_its_note_leaves_open() {
    let repo = Repo::new();
    repo.commit("Fix the uninitialized burner (#4)", A);
    repo.commit("Fix the uninitialized horn (#5)", A);
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- A calmer burner (#4)\n- Add a horn (#5)\n");
    assert_eq!(
        repo.ingested().rows("SELECT kind, fixes_about FROM contributions ORDER BY ref"),
        ["fix|initialization", "feature|"]
    );
}

#[test]
fn drafts_that_only_a_prerelease_has_are_no_work_beside_their_squash() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.git(&["switch", "--create", "draft"]);
    repo.commit("Try a new burner", A);
    repo.release("v2.0.0-alpha.1");
    repo.git(&["switch", "main"]);
    repo.commit("Replace the burner (#4)", A);
    repo.release("v2.0.0");
    assert_eq!(repo.ingested().rows("SELECT text FROM contributions"), ["Replace the burner"]);
}

#[test]
fn like_words_alone_take_no_work_from_its_author() {
    let repo = Repo::new();
    repo.commit("Seal the leaking oil valve", A);
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Seal a leaking valve (@dev-z)\n");
    assert_eq!(repo.ingested().rows("SELECT author, is_noted FROM contributions"), ["dev-a|1"]);
}
