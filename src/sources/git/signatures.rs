//! Turns names and mail addresses into signatures, which keep no address.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::excerpt::MAIL_ADDRESS;
use super::repository::Repository;
use crate::error::Result;
use crate::model::snapshot::Signature;
use crate::names::{is_robot_mailbox, likeness};

/// HEAD's `.mailmap`. Git applies it to no co-author, and not at all in a clone that lacks its blob.
#[derive(Default)]
pub struct Mailmap {
    /// Of its blob.
    pub id: Option<String>,
    /// The proper name and address, by the written ones in lower case. A name or a proper address may be empty.
    proper: FxHashMap<(String, String), (String, String)>,
}

impl Mailmap {
    pub fn read(repository: &Repository) -> Result<Self> {
        // A clone without trees cannot even say whether there is one.
        let id = repository.git.id_of("HEAD:.mailmap").unwrap_or_default();
        let Some((id, bytes)) = repository.blobs(id.as_deref())?.into_iter().next() else { return Ok(Self::default()) };
        Ok(Self { id: Some(id), ..Self::parse(&encoding_rs::UTF_8.decode(&bytes).0) })
    }

    /// A line is `Proper Name <proper address> Written Name <written address>`, of which one address is enough.
    fn parse(text: &str) -> Self {
        let mut mailmap = Self::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let mut pairs = line.split('>').filter_map(|pair| pair.split_once('<'));
            let ((name, address), written) = match (pairs.next(), pairs.next()) {
                (Some(proper), Some(written)) => (proper, written),
                (Some((name, address)), None) => ((name, ""), ("", address)),
                _ => continue,
            };
            let proper = mailmap.proper.entry((written.0.trim().to_lowercase(), written.1.to_lowercase())).or_default();
            for (held, given) in [(&mut proper.0, name.trim()), (&mut proper.1, address)] {
                if !given.is_empty() {
                    *held = given.to_owned();
                }
            }
        }
        mailmap
    }

    fn proper<'a>(&'a self, name: &'a str, address: &'a str) -> (&'a str, &'a str) {
        let under = |name: &str| self.proper.get(&(name.to_lowercase(), address.to_lowercase()));
        let Some(proper) = under(name).or_else(|| under("")) else { return (name, address) };
        let or_written = |proper: &'a str, written| if proper.is_empty() { written } else { proper };
        (or_written(&proper.0, name), or_written(&proper.1, address))
    }
}

/// A snapshot's list of signatures, while it grows.
pub struct Signatures<'a> {
    list: &'a mut Vec<Signature>,
    mailmap: &'a Mailmap,
    places: FxHashMap<String, usize>,
}

impl<'a> Signatures<'a> {
    pub fn new(list: &'a mut Vec<Signature>, mailmap: &'a Mailmap) -> Self {
        Self { list, mailmap, places: FxHashMap::default() }
    }

    /// `written` is `name<address`. Git allows no `<` in either.
    pub fn index_of(&mut self, written: &str) -> usize {
        if let Some(&index) = self.places.get(written) {
            return index;
        }
        let (name, address) = written.split_once('<').unwrap_or((written, ""));
        let proper = self.mailmap.proper(name.trim(), address);
        let mapped_to = (proper != (name.trim(), address)).then(|| {
            self.list.push(signature(proper.0, proper.1));
            self.list.len() - 1
        });
        self.list.push(Signature { mapped_to, ..signature(name, address) });
        self.places.insert(written.to_owned(), self.list.len() - 1);
        self.list.len() - 1
    }
}

fn signature(name: &str, address: &str) -> Signature {
    let (mailbox, domain) = address.split_once('@').unwrap_or((address, ""));
    let domain = domain.to_lowercase();
    // `101+dev-a` on GitHub and `101-dev-a` on GitLab. The number stays when the account is renamed.
    let (account, handle) = match domain.as_str() {
        "users.noreply.github.com" => mailbox.split_once('+').unwrap_or((mailbox, mailbox)),
        "users.noreply.gitlab.com" => {
            mailbox.split_once('-').filter(|(id, _)| id.parse::<u64>().is_ok()).unwrap_or((mailbox, mailbox))
        }
        "noreply.codeberg.org" => (mailbox, mailbox),
        _ => (mailbox, ""),
    };
    let is_made_up =
        !domain.contains('.') || domain.starts_with("localhost") || domain.ends_with("(none)") || mailbox == "noreply";
    let digest = blake3::hash(format!("{account}@{domain}").to_lowercase().as_bytes());
    let untagged = mailbox.split('+').next().filter(|mailbox| !mailbox.is_empty() && handle.is_empty());
    let is_a_domain = domain.chars().all(|c| c.is_alphanumeric() || ".-".contains(c));
    // Some people put their address in place of a name, and so do imports, which make one up.
    let name = name.split_once('@').filter(|it| !it.0.is_empty() && !name.contains(' ')).map_or(name, |it| it.0);
    Signature {
        name: MAIL_ADDRESS.replace_all(name, "$1").replace(char::is_control, " ").trim().nfc().collect(),
        address: digest.as_bytes().first_chunk().filter(|_| !is_made_up).map(|&bytes| u64::from_le_bytes(bytes)),
        handle: (!handle.is_empty()).then(|| handle.to_owned()),
        mapped_to: None,
        domain: (is_a_domain && !is_made_up && handle.is_empty()).then_some(domain),
        mailbox: untagged.map(likeness),
        has_robot_mailbox: untagged.is_some_and(is_robot_mailbox),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_account_keeps_its_address() {
        let [old, new] =
            ["old-a", "dev-a"].map(|handle| signature("A", &format!("101+{handle}@users.noreply.github.com")));
        assert_eq!((old.address, new.handle.as_deref(), new.domain), (new.address, Some("dev-a"), None));
        assert_eq!(signature("dev-a@example.org", "root@localhost").name, "dev-a");
        assert_eq!(signature("A", "root@localhost").address, None);
    }

    #[test]
    fn an_address_leaves_its_domain_and_its_likeness() {
        let found = signature("A", "Dev.A+lists@Example.org");
        assert_eq!((found.domain.as_deref(), found.mailbox), (Some("example.org"), Some(likeness("dev-a"))));
    }

    #[test]
    fn a_mailmap_has_four_forms() {
        let mailmap = Mailmap::parse(
            "# <a@x> <z@x>\r\nDev A <A@x>\r\n<new-a@x> <a@x>\nDev B <b@x> <old@x> # moved\nDev C <c@x> cee <old@x>\n",
        );
        assert_eq!(mailmap.proper("a", "a@X"), ("Dev A", "new-a@x"));
        assert_eq!(mailmap.proper("bee", "old@x"), ("Dev B", "b@x"));
        assert_eq!(mailmap.proper("Cee", "old@x"), ("Dev C", "c@x"));
        assert_eq!(mailmap.proper("z", "z@x"), ("z", "z@x"));
    }
}
