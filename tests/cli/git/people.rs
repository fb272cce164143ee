//! Who git says made a change.

use super::repo::{A, B, MANAGER, Repo};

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
    repo.commit("Add a gong", "DevAlpha30 <home@example.org>");
    repo.commit("Add a bell", "Dev Alphas <alphas@example.org>");
    repo.commit("Add a wick", "Dev Gamma <1+dev-c@users.noreply.github.com>");
    repo.commit("Add a lens", "Dev Gamma <2+dev-d@users.noreply.github.com>");
    assert_eq!(authors(repo), ["dev-a", "dev-a", "dev-a", "dev-a", "dev-a", "Dev Alphas", "dev-c", "dev-d"]);
}

#[test]
fn a_fork_gives_a_handle_only_if_it_is_like_the_name_or_the_address() {
    let repo = Repo::new();
    let (gamma, delta) = ("Dev Gamma <rayguy@example.org>", "Dev Delta <delta@example.org>");
    repo.release("v0.1.0");
    repo.merge("Merge pull request #1 from dbeta7/pump\n\nAdd a pump", &[("pump", B)]);
    repo.merge("Merge pull request #2 from ray-guy/horn\n\nAdd a horn", &[("horn", gamma)]);
    repo.merge("Merge pull request #3 from company/dial\n\nAdd a dial", &[("dial", delta)]);
    repo.merge("Merge pull request #4 from acme/bell\n\nAdd a bell", &[("bell", delta)]);
    repo.merge("Merge pull request #5 from delta-forks/mast\n\nAdd a mast", &[("mast", delta)]);
    assert_eq!(authors(repo), ["dbeta7", "ray-guy", "Dev Delta", "Dev Delta", "Dev Delta"]);
}

#[test]
fn a_maintainer_who_helps_takes_neither_the_visitors_work_nor_their_handle() {
    let repo = Repo::new();
    repo.commit("Add a pump", MANAGER);
    let commits = [("trim", B), ("test it", MANAGER), ("tidy it", MANAGER)];
    repo.merge("Merge pull request #1 from visitor9/trim\n\nTrim the wick", &commits);
    assert_eq!(authors(repo), ["Dev Manager", "Dev Beta"]);
}

#[test]
fn spellings_under_a_personal_address_are_one_person_and_those_under_a_shared_one_are_not() {
    let repo = Repo::new();
    for name in ["Dev Gamma", "Dev Gamma (dg)", "dg Dev Gamma", "Dev Gamma", "dg", "unknown"] {
        repo.commit("Polish it", &format!("{name} <gamma@example.org>"));
    }
    for name in ["Dev Delta", "Kappa", "unknown"] {
        repo.commit("Polish it", &format!("{name} <root@example.org>"));
    }
    assert_eq!(authors(repo), [&["Dev Gamma"; 6][..], &["Dev Delta", "Kappa", ""]].concat());
}

#[test]
fn a_short_name_joins_the_handle_that_its_address_has() {
    let repo = Repo::new();
    repo.commit("Add a pump", "Dev Gamma <1+rayguy7@users.noreply.github.com>");
    repo.commit("Add a horn", "Ray <rayguy7@example.org>");
    repo.commit("Add a dial", "Dev Delta <2+delta@users.noreply.github.com>");
    repo.commit("Add a bell", "Kappa <delta@example.org>");
    assert_eq!(authors(repo), ["rayguy7", "rayguy7", "delta", "Kappa"]);
}

#[test]
fn an_imported_account_joins_the_only_one_of_that_name_in_its_days() {
    let with = |days: u64, other: &str| {
        let repo = Repo::new();
        repo.commit("Add a pump", "gamma <gamma@0f3a-77c1>");
        repo.commit("Add a horn", "Gamma One <gamma@example.org>");
        repo.wait(days);
        repo.commit("Add a dial", other);
        authors(repo).remove(0)
    };
    assert_eq!(with(200, "Gamma Two <two@example.org>"), "Gamma One");
    assert_eq!(with(0, "Gamma Two <two@example.org>"), "gamma");
}

#[test]
fn a_short_name_joins_someone_who_also_commits_under_it() {
    let with = |name: &str| {
        let repo = Repo::new();
        repo.commit("Add a pump", "gam <first@example.org>");
        repo.commit("Add a horn", "Gam One <gam@example.org>");
        repo.commit("Add a dial", &format!("{name} <gam@example.org>"));
        authors(repo).remove(0)
    };
    assert_eq!([with("gam"), with("Gam One")], ["Gam One", "gam"]);
}

#[test]
fn a_full_name_is_the_same_without_accents_turned_round_or_with_a_handle() {
    let repo = Repo::new();
    let names =
        ["Dév Gamma", "Dév Gamma", "De\u{301}v Gamma", "Dev Gamma", "Gamma, Dev", "Dev Gamma dgam", "Gamma Dev"];
    for (index, name) in names.iter().enumerate() {
        repo.commit("Polish it", &format!("{name} <box{index}@example.org>"));
    }
    assert_eq!(authors(repo), [&["Dév Gamma"; 6][..], &["Gamma Dev"]].concat());
}

#[test]
fn nobody_is_named_after_the_project_or_an_address_where_a_fork_has_their_name() {
    let repo = Repo::new();
    repo.release("v0.1.0");
    let (gamma, delta) = ("Dev Gamma <demo@example.org>", "Dev Delta <lamps@example.org>");
    for (number, (fork, author)) in (1..).zip([("demo", gamma), ("lamps", delta), ("lamps", delta), ("ddelta", delta)])
    {
        repo.merge(&format!("Merge pull request #{number} from {fork}/part\n\nAdd a part"), &[("part", author)]);
    }
    assert_eq!(authors(repo), ["Dev Gamma", "ddelta", "ddelta", "ddelta"]);
}

#[test]
fn a_written_name_joins_its_handle() {
    let repo = Repo::new();
    repo.commit("Add the pump (#1)", A);
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add a pump (#1)\n- Add a dial. Thanks to Dev Alpha.\n");
    assert_eq!(repo.ingested().rows("SELECT authors FROM notes"), ["dev-a", "dev-a"]);
}

#[test]
fn a_written_handle_joins_whoever_wrote_most_of_its_pull_requests() {
    let repo = Repo::new();
    repo.release("v0.1.0");
    let mut notes = "## 1.0.0\n".to_owned();
    let by_beta = [(B, " by @woodsman in"), (B, " by @woodsman in"), (B, "")];
    // The manager commits what somebody else sent, among work of their own.
    let by_manager = [(MANAGER, " by @sender in"), (MANAGER, " by @sender in"), (MANAGER, ""), (MANAGER, "")];
    for (number, (author, credit)) in (1..).zip(by_beta.into_iter().chain(by_manager)) {
        repo.commit(&format!("Add part {number} (#{number})"), author);
        notes += &format!("- Add part {number}{credit} #{number}\n");
    }
    repo.release_with_notes("v1.0.0", &notes);
    let repo = repo.ingested();
    let counts = "SELECT author, count(*) FROM contributions GROUP BY 1 ORDER BY 1";
    assert_eq!(repo.rows(counts), ["Dev Manager|2", "sender|2", "woodsman|3"]);
    assert_eq!(repo.rows("SELECT author FROM commits WHERE pull_request = 3"), ["woodsman"]);
}

#[test]
fn a_robot_is_known_by_its_work_and_its_co_authors_count_in_its_place() {
    let repo = Repo::new();
    for number in 1..=10 {
        repo.commit(&format!("Bump horn from 1.{number} to 2.{number}"), "tidewatch <tide@example.org>");
    }
    repo.commit(&format!("Add a horn\n\nCo-authored-by: {B}"), "helper[bot] <helper@example.org>");
    repo.commit(&format!("Add a bell\n\nCo-authored-by: {B}"), A);
    repo.release("v1.0.0");
    let repo = repo.ingested();
    let counts = "SELECT author, is_bot, count(*) FROM contributions GROUP BY 1 ORDER BY 3, lower(author)";
    assert_eq!(repo.rows(counts), ["Dev Beta|0|1", "dev-a|0|1", "tidewatch|1|10"]);
    let roles = "SELECT name FROM entry_authors JOIN authors ON id = author_id WHERE role = 'co-author'";
    assert_eq!(repo.rows(roles), ["Dev Beta", "Dev Beta"]);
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

#[test]
fn a_family_name_that_its_one_bearer_commits_under_is_a_handle() {
    let repo = Repo::new();
    repo.commit("Add a pump", "Dev Epsilon <home@example.org>");
    repo.commit("Add a horn", "epsilon <home@example.org>");
    repo.commit("Add a dial", "epsilon <epsilon@users.noreply.github.com>");
    repo.commit("Add a gong", "Dev Omicron <one@example.org>");
    repo.commit("Add a bell", "omicron <omicron@users.noreply.github.com>");
    assert_eq!(authors(repo), ["epsilon", "epsilon", "epsilon", "Dev Omicron", "omicron"]);
}

fn authors_of(signatures: &[&str]) -> Vec<String> {
    let repo = Repo::new();
    for signature in signatures {
        repo.commit("Polish it", signature);
    }
    authors(repo)
}

/// Each release has pull requests, by an author and with the credit that the notes give it.
fn counts_with_credits(releases: &[&[(&str, &str)]]) -> Vec<String> {
    let repo = Repo::new();
    repo.release("v0.1.0");
    let (mut numbers, mut notes) = (1.., String::new());
    for (minor, work) in releases.iter().enumerate() {
        let mut section = format!("## 1.{minor}.0\n");
        for ((author, credit), number) in work.iter().zip(&mut numbers) {
            repo.commit(&format!("Add part {number} (#{number})"), author);
            section += &format!("- Add part {number}{credit} (#{number})\n");
        }
        notes.insert_str(0, &section);
        repo.release_with_notes(&format!("v1.{minor}.0"), &notes);
    }
    repo.ingested().rows("SELECT author, count(*) FROM contributions GROUP BY 1 ORDER BY lower(author)")
}

#[test]
fn a_middle_name_or_an_initial_joins_only_the_one_person_whom_it_fits() {
    let (long, other) = ("Dev B. Gämma <one@example.org>", "Dev C. Gämma <two@example.org>");
    let forms = ["Dev Gamma <three@example.org>", "dgamma <four@example.org>", "Dev B. Gaemma <five@example.org>"];
    for form in forms {
        assert_eq!(authors_of(&[long, long, form]), ["Dev B. Gämma"; 3], "{form}");
    }
    assert_eq!(authors_of(&[long, other, forms[0]]), ["Dev B. Gämma", "Dev C. Gämma", "Dev Gamma"]);
    assert_eq!(authors_of(&[long, other, forms[1]]), ["Dev B. Gämma", "Dev C. Gämma", "dgamma"]);
    let relative = "Ada Gamma <1+dgamma@users.noreply.github.com>";
    assert_eq!(authors_of(&[long, relative]), ["Dev B. Gämma", "dgamma"]);
}

#[test]
fn a_name_in_another_order_joins_where_an_address_agrees() {
    let gamma = "Dev Gamma <woodsman@example.org>";
    assert_eq!(authors_of(&[gamma, "Gamma Dev <Woodsman@users.noreply.github.com>"]), ["Woodsman"; 2]);
    let gamma = "Dev Gamma <gammadev@example.org>";
    assert_eq!(authors_of(&[gamma, gamma, "Gamma Dev <gammadev@example.com>"]), ["Dev Gamma"; 3]);
}

#[test]
fn a_domain_names_its_owner_only_if_nobody_else_uses_it() {
    let (owner, named) = ("Dev Gamma <me@mail.woodsman.example>", "woodsman <other@example.org>");
    assert_eq!(authors_of(&[owner, named]), ["Dev Gamma"; 2]);
    assert_eq!(authors_of(&[owner, "woodsman <other@woodsman.example>"]), ["Dev Gamma", "woodsman"]);
    assert_eq!(authors_of(&[owner, "Dev Delta <you@woodsman.example>", named]), ["Dev Gamma", "Dev Delta", "woodsman"]);
}

#[test]
fn an_imported_account_loses_its_made_up_domain() {
    let signatures = ["Dev Gamma <1+ray@users.noreply.github.com>", "ray.net <ray.net@0f3a>", "kap@0f3a <unknown>"];
    assert_eq!(authors_of(&signatures), ["ray", "ray", "kap"]);
}

#[test]
fn a_handle_without_its_number_joins_unless_it_is_a_first_name() {
    let gamma = "Dev Gamma <1+dgm42@users.noreply.github.com>";
    assert_eq!(authors_of(&[gamma, "dgm <none@none>"]), ["dgm42"; 2]);
    assert_eq!(authors_of(&["Dev Gamma <1+dev42@users.noreply.github.com>", "dev <none@none>"]), ["dev42", "dev"]);
}

#[test]
fn a_first_name_joins_the_only_account_that_has_it_in_those_days() {
    let [named, account] = ["Kappa <home@example.org>", "Kappa <1+woodsman@users.noreply.github.com>"];
    assert_eq!(authors_of(&[named, account]), ["woodsman"; 2]);
    assert_eq!(authors_of(&[named, account, "Kappa Two <two@example.org>"]), ["Kappa", "woodsman", "Kappa Two"]);
    assert_eq!(authors_of(&["root <home@example.org>", &account.replace("Kappa", "root")]), ["", "woodsman"]);
}

#[test]
fn a_mailbox_that_many_have_joins_only_spellings_of_one_name() {
    let signatures = ["Dev Gämma <info@example.org>", "Dev Gämma <info@example.org>", "D. Gamma <info@example.org>"];
    assert_eq!(authors_of(&signatures), ["Dev Gämma"; 3]);
    let signatures = ["woodsman <github@example.org>", "Dev Delta <github@example.com>", "GitHub <noreply@github.com>"];
    assert_eq!(authors_of(&signatures), ["woodsman", "Dev Delta", ""]);
}

#[test]
fn namesakes_with_a_fork_and_an_address_each_stay_apart() {
    let repo = Repo::new();
    repo.release("v0.1.0");
    repo.merge(
        "Merge pull request #1 from woodsman/pump\n\nAdd a pump",
        &[("pump", "Dev Gamma <woodsman@example.org>")],
    );
    repo.merge("Merge pull request #2 from ray-guy/horn\n\nAdd a horn", &[("horn", "Dev Gamma <rayguy@example.org>")]);
    assert_eq!(authors(repo), ["woodsman", "ray-guy"]);
}

#[test]
fn a_second_account_of_one_full_name_takes_nothing_from_the_first() {
    let accounts = ["Dev Gamma <1+devgamma@users.noreply.github.com>", "Dev Gamma <2+old@users.noreply.github.com>"];
    let others = ["Dev Gamma <home@example.org>", "devgamma <home@example.org>"];
    assert_eq!(authors_of(&[accounts, others].concat()), ["devgamma", "old", "devgamma", "devgamma"]);
}

#[test]
fn an_initial_is_too_little_to_join_by() {
    let others = ["Dev Gamma <1+devg@users.noreply.github.com>", "Dev G <other@example.org>"];
    assert_eq!(authors_of(&others), ["devg", "Dev G"]);
    assert_eq!(authors_of(&["Dev A. Gamma <gamma@example.org>", "a <a@a.(none)>"]), ["Dev A. Gamma", "a"]);
}

#[test]
fn names_without_letters_join_nobody() {
    assert_eq!(authors_of(&[B, "☂ <one@example.org>", "☃ ☃ <two@example.org>"]), ["Dev Beta", "☂", "☃ ☃"]);
}

#[test]
fn a_pairs_work_belongs_to_both_and_joins_neither() {
    let repo = Repo::new();
    repo.commit("Add a pump", A);
    repo.commit("Add a horn", B);
    repo.commit("Add a dial", "Dev Alpha and Dev Beta <beta@example.org>");
    repo.commit("Add a bell", "Dev Gamma, Dev Delta & Dev Beta <beta@example.org>");
    repo.commit("Add a mast", "Dev Gamma and Dev Ka\u{308}ppa <pair@example.org>");
    repo.commit("Add a sail", "Dev Käppa <kappa@example.org>");
    repo.commit("Add a gong", "Lamps and Dev Tools <tools@example.org>");
    repo.release("v1.0.0");
    let counts = repo.ingested().rows("SELECT author, count(*) FROM contributions GROUP BY 1 ORDER BY lower(author)");
    assert_eq!(counts, ["Dev Beta|3", "Dev Delta|1", "Dev Gamma|2", "Dev Käppa|2", "dev-a|2", "Lamps and Dev Tools|1"]);
}

#[test]
fn the_notes_may_call_someone_by_any_sign_of_theirs() {
    let repo = Repo::new();
    repo.commit("Polish it", "Dev B. Gamma <woodsman@rayguy.example>");
    let credits = ["@woodsman", "@rayguy", "@dgamma", "Dev Gamma", "@gamma"];
    let notes = String::from_iter(credits.map(|name| format!("- Add a part. Thanks to {name}.\n")));
    repo.release_with_notes("v1.0.0", &format!("## 1.0.0\n{notes}"));
    let authors = repo.ingested().rows("SELECT authors FROM notes ORDER BY line");
    assert_eq!(authors, [&["Dev B. Gamma"; 4][..], &["gamma"]].concat());
}

#[test]
fn one_credit_gives_a_handle_only_if_it_is_like_the_name() {
    assert_eq!(counts_with_credits(&[&[(B, " by @dbeta7"), (B, ""), (B, "")]]), ["dbeta7|3"]);
    assert_eq!(counts_with_credits(&[&[(B, " by @woodsman"), (B, ""), (B, "")]]), ["Dev Beta|2", "woodsman|1"]);
    assert_eq!(counts_with_credits(&[&[(B, " by @dev-z"), (B, ""), (B, "")]]), ["Dev Beta|2", "dev-z|1"]);
}

#[test]
fn a_handle_counts_in_the_releases_that_credit_it() {
    let (silent, old, new) = ([(B, ""); 6], [(B, " by @rayguy"); 4], [(B, " by @woodsman"); 5]);
    assert_eq!(counts_with_credits(&[&silent, &old, &new]), ["woodsman|15"]);
    // Here Dev Beta commits what was sent, among work of their own.
    assert_eq!(counts_with_credits(&[&[&silent[..], &old].concat()]), ["Dev Beta|6", "rayguy|4"]);
}

#[test]
fn a_sender_of_a_few_patches_is_not_who_committed_them() {
    let repo = Repo::new();
    let note = |credit: &str| format!("- Add a part{credit} ({})\n", &repo.commit("Add a part", B)[..9]);
    let own = format!("## 1.0.0\n{}", String::from_iter([""; 6].map(note)));
    repo.release_with_notes("v1.0.0", &own);
    repo.release_with_notes("v1.1.0", &format!("## 1.1.0\n{}{own}", String::from_iter([" by @rayguy"; 4].map(note))));
    let counts = repo.ingested().rows("SELECT authors, count(*) FROM notes GROUP BY 1 ORDER BY 2");
    assert_eq!(counts, ["rayguy|4", "Dev Beta|6"]);
}

#[test]
fn coding_agents_and_teams_are_no_people() {
    let robots = ["GPT 7.1 <model@example.org>", "Composer <composer@cursor.com>", "Lamp Team <lamp@example.org>"];
    let people =
        ["Claude Gamma <claude@example.org>", "Composer Delta <composer@example.org>", "Kappa 2 <k@example.org>"];
    let repo = Repo::new();
    for signature in robots.iter().chain(&people) {
        repo.commit("Polish it", signature);
    }
    repo.release("v1.0.0");
    assert_eq!(
        repo.ingested().rows("SELECT is_bot FROM contributions ORDER BY merged_on"),
        ["1", "1", "1", "0", "0", "0"]
    );
}

#[test]
fn titles_that_say_nothing_make_nobody_a_robot() {
    let repo = Repo::new();
    for number in 1..=10 {
        repo.commit(&format!("[project @ 2001-02-{number} by woodsman]"), "woodsman <wood@example.org>");
        repo.commit("tweaks", "rayguy <ray@example.org>");
    }
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().rows("SELECT count(*), sum(is_bot) FROM contributions"), ["20|0"]);
}

#[test]
fn a_robots_bump_stays_its_own_when_somebody_rebases_it() {
    let repo = Repo::new();
    repo.commit(&format!("Bump horn from 1.0 to 1.1\n\nCo-authored-by: {B}"), "helper[bot] <helper@example.org>");
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().rows("SELECT author FROM contributions"), ["helper[bot]"]);
}

#[test]
fn a_delivery_service_with_a_full_name_is_a_robot() {
    let repo = Repo::new();
    for build in 1..=6 {
        repo.commit(&format!("Note build {build} in the log"), "Continuous Lamp Courier <courier@example.org>");
    }
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().rows("SELECT name FROM authors WHERE is_bot"), ["Continuous Lamp Courier"]);
}

#[test]
fn a_renamed_account_takes_in_the_commits_under_its_old_handle() {
    let repo = Repo::new();
    repo.commit("Add a lamp", "Dev Alpha <old-a@users.noreply.github.com>");
    repo.commit("Add a horn", "D. Alpha <101+old-a@users.noreply.github.com>");
    repo.commit("Add a wick", "D. Alpha <101+dev-a@users.noreply.github.com>");
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().report("top-authors", "author changes"), ["dev-a|3"]);
}

#[test]
fn whoever_committed_a_pull_request_does_not_take_it_from_its_author() {
    let repo = Repo::new();
    repo.commit("Add a lamp (#1)", A);
    let action = r#"<action dev="manager" type="add">Add a lamp (#1)</action>"#;
    let notes = format!(r#"<document><body><release version="1.0.0">{action}</release></body></document>"#);
    repo.sandbox.write("demo/src/changes/changes.xml", &notes);
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().rows("SELECT origin, authors FROM notes"), ["changelog|dev-a"]);
}

#[test]
fn an_author_is_not_their_own_co_author_under_another_name() {
    let repo = Repo::new();
    let trailers = "Co-authored-by: alphadev7 <a@example.net>\nCo-authored-by: Dev Gamma <gamma@example.org>";
    repo.commit(&format!("Add a lamp (#1)\n\n{trailers}"), A);
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().rows("SELECT authors FROM notes"), ["Dev Gamma; dev-a"]);
}

#[test]
fn an_initial_is_the_only_person_whose_name_it_fits() {
    let repo = Repo::new();
    repo.commit("Add a lamp", B);
    repo.commit("Add a horn", B);
    repo.commit("Add a wick", "D. Beta <work@example.net>");
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().report("top-authors", "author changes"), ["Dev Beta|3"]);
}

#[test]
fn a_former_name_in_brackets_joins_both() {
    let repo = Repo::new();
    repo.commit("Add a lamp", B);
    repo.commit("Add a horn", "Dev Gamma (Beta) <gamma@example.net>");
    repo.commit("Add a wick", "Dev Gamma <gamma@example.net>");
    repo.release("v1.0.0");
    assert_eq!(repo.ingested().report("top-authors", "changes"), ["3"]);
}
