//! Finds who may be meant by a name or a handle, whether git or the notes give it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Contributor;
use super::spelling::{is_first_name, is_full_name, is_one_person, key_of, other_forms, words_of};
use crate::model::snapshot::Signature;
use crate::names::{is_bot, is_no_name, squeezed};

/// Something about a signature that its person may go by elsewhere.
pub struct Sign {
    pub rule: &'static str,
    /// It counts only if a single person has it, and they have a full name.
    pub is_weak: bool,
    /// Of a signature and its person's handle.
    keys: fn(&Signature, &str) -> Vec<u32>,
}

/// The surest first. Those before `MAILBOX` are what a signature is called.
pub const SIGNS: [Sign; 6] = [
    Sign { rule: "one handle, also given as a name", is_weak: false, keys: short_names },
    Sign { rule: "one full name, also as a handle", is_weak: false, keys: full_name },
    Sign { rule: "one name, also before the @", is_weak: false, keys: |it, _| Vec::from_iter(it.mailbox) },
    Sign { rule: "another form of only their full name", is_weak: true, keys: |it, _| other_forms(&it.name) },
    Sign { rule: "only their handle, without its number", is_weak: true, keys: without_number },
    Sign { rule: "only their mail domain", is_weak: true, keys: |it, _| labels_of(it).map(key_of).collect() },
];
pub const MAILBOX: usize = 2;

#[derive(Default)]
pub struct Directory {
    /// Signatures, by an index into `SIGNS` and a key.
    bearers: FxHashMap<(usize, u32), Vec<usize>>,
    /// Many people have one first or family name, and any of them may have it for a handle or an address.
    common: FxHashSet<u32>,
}

impl Directory {
    /// So far, the name of each of the `people` is their handle or empty.
    pub fn new(signatures: &[Signature], people: &[Contributor]) -> Self {
        // A name without letters, such as an emoji, has the key of no name at all.
        let mut directory = Self { common: FxHashSet::from_iter([key_of("")]), ..Self::default() };
        for person in people {
            let own = || person.signatures.iter().map(|&index| (index, &signatures[index]));
            // A family name is as good as a handle if all who have it also commit under it, or have it for a domain.
            let adopted = FxHashSet::from_iter(own().flat_map(|(_, it)| labels_of(it).chain([&*it.name])));
            for (index, it) in own().filter(|(_, it)| is_one_person(it)) {
                let words = words_of(&it.name).enumerate().filter(|_| is_full_name(&it.name));
                let common = words.filter(|(at, word)| *at == 0 || !adopted.contains(word.as_str()));
                directory.common.extend(common.map(|(_, word)| key_of(&word)));
                for (at, sign) in SIGNS.iter().enumerate() {
                    for key in (sign.keys)(it, &person.name) {
                        directory.bearers.entry((at, key)).or_default().push(index);
                    }
                }
            }
        }
        directory
    }

    /// Whether the name is unusual enough to find anyone by this sign.
    pub fn is_telling(&self, name: &str, sign: &Sign) -> bool {
        // Nobody's first name is made of another's full name by chance.
        let may_be_a_first_name = is_first_name(name) && !(sign.is_weak && name == squeezed(name));
        !may_be_a_first_name && !is_no_name(name) && !is_bot(name) && !self.common.contains(&key_of(name))
    }

    /// `sign` is an index into `SIGNS`.
    pub fn bearers(&self, sign: usize, key: u32) -> &[usize] {
        self.bearers.get(&(sign, key)).map_or(&[], Vec::as_slice)
    }
}

fn short_names(signature: &Signature, handle: &str) -> Vec<u32> {
    [&signature.name, handle].into_iter().filter(|name| !is_full_name(name)).map(key_of).collect()
}

/// `Dev A` may be any of several, and `Alpha, Dev` is not `alphadev`.
fn full_name(Signature { name, .. }: &Signature, _: &str) -> Vec<u32> {
    let is_spelt_out = !name.contains(',') && words_of(name).last().is_some_and(|word| word.len() > 1);
    Vec::from_iter((is_full_name(name) && is_spelt_out).then(|| key_of(name)))
}

fn without_number(_: &Signature, handle: &str) -> Vec<u32> {
    let letters = handle.trim_end_matches(|c: char| c.is_ascii_digit());
    Vec::from_iter((3..handle.len()).contains(&letters.len()).then(|| key_of(letters)))
}

/// `birch` for `mail.birch.org`, and also `mail`, which nobody goes by.
fn labels_of(signature: &Signature) -> impl Iterator<Item = &str> {
    signature.domain.iter().flat_map(|domain| domain.rsplit('.').skip(1)).filter(|label| label.len() > 3)
}
