//! Who git says made a change.

use super::repo::{A, B, Repo};

fn authors(repo: Repo) -> Vec<String> {
    repo.release("v1.0.0");
    repo.ingested().rows("SELECT authors FROM notes ORDER BY line")
}

#[test]
fn an_address_a_full_name_or_the_mailmap_joins_people_and_likeness_does_not() {
    let repo = Repo::new();
    let mailmap = format!("{A} <old@example.org>\n");
    repo.commit_file(".mailmap", &mailmap, "Add a map", A);
    repo.commit("Add a pump", "D. Alpha <old@example.org>");
    repo.commit("Add a horn", "Dev Alpha <work@example.org>");
    repo.commit("Add a dial", "alpha <work@example.org>");
    repo.commit("Add a bell", "Dev Alphas <alphas@example.org>");
    repo.commit("Add a wick", "Dev Gamma <1+dev-c@users.noreply.github.com>");
    repo.commit("Add a lens", "Dev Gamma <2+dev-d@users.noreply.github.com>");
    assert_eq!(authors(repo), ["dev-a", "dev-a", "dev-a", "dev-a", "Dev Alphas", "dev-c", "dev-d"]);
}

#[test]
fn a_fork_gives_the_handle_unless_it_is_shared_or_the_projects_own() {
    let repo = Repo::new();
    let (gamma, delta) = ("Dev Gamma <gamma@example.org>", "Dev Delta <delta@example.org>");
    repo.release("v0.1.0");
    repo.merge("Merge pull request #1 from dev-b/pump\n\nAdd a pump", &[("pump", B)]);
    repo.merge("Merge pull request #2 from company/horn\n\nAdd a horn", &[("horn", gamma)]);
    repo.merge("Merge pull request #3 from company/dial\n\nAdd a dial", &[("dial", delta)]);
    repo.merge("Merge pull request #4 from acme/bell\n\nAdd a bell", &[("bell", delta)]);
    assert_eq!(authors(repo), ["dev-b", "Dev Gamma", "Dev Delta", "Dev Delta"]);
}

#[test]
fn a_written_name_joins_its_handle() {
    let repo = Repo::new();
    repo.commit("Add the pump (#1)", A);
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add a pump (#1)\n- Add a dial. Thanks to Dev Alpha.\n");
    assert_eq!(repo.ingested().report("top-authors", "author changes"), ["dev-a|2"]);
}

#[test]
fn no_mail_address_is_kept() {
    let repo = Repo::new();
    repo.commit(
        "Thank gamma@example.org\n\nFixes #4 for delta@example.org\nSigned-off-by: Dev Beta <beta@example.org>",
        B,
    );
    repo.commit("Add a horn", "omega@example.org <omega@example.org>");
    repo.release("v1.0.0");
    let repo = repo.ingested();
    let db = rusqlite::Connection::open(repo.sandbox.store()).unwrap();
    let packed: Vec<u8> = db.query_row("SELECT bytes FROM _snapshots", [], |row| row.get(0)).unwrap();
    let kept = lz4_flex::decompress_size_prepended(&packed).unwrap();
    for bytes in [kept, std::fs::read(repo.sandbox.store()).unwrap()] {
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains("Dev Beta") && !text.contains("@example.org"));
    }
}
