//! How a file signs its entries. `(Raspberry Pi)` and `(jdoe)` look like names, so only a habit makes them people.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{closing_names, is_any_name, is_full_name};
use crate::parse::outline::Block;
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::WORDS_BEFORE_A_NAME;

/// Each pair is a least number of items, and their least share of all items in percent. One pair must be met.
type Threshold = &'static [(usize, usize)];
const FULL_NAMES: Threshold = &[(3, 4), (2, 30)];
const MANY_FULL_NAMES: Threshold = &[(5, 25)];
const NEARLY_ALL_SIGNED: Threshold = &[(5, 50)];
const LOGINS: Threshold = &[(20, 1), (5, 5), (3, 50)];
const LOGINS_BESIDE_A_NUMBER: Threshold = &[(5, 1), (2, 10)];
const BARE_HANDLES: Threshold = &[(3, 10), (2, 50)];
/// Of the lone words in closing brackets, this share in percent must be no words of the file's prose.
const MIN_LOGIN_SHARE: usize = 70;

#[derive(Debug, Clone, Default)]
pub struct Signing {
    uses_full_names: bool,
    /// So many entries are signed that whatever may be a name is one.
    is_always_signed: bool,
    /// The lone words that sign entries.
    logins: FxHashSet<String>,
    /// Entries end as in `Fix a leak @a (#12)`.
    pub uses_bare_handles: bool,
}

impl Signing {
    /// Whether `name`, in the brackets that end an entry, is a person.
    pub fn is_person(&self, name: &str, is_beside_a_reference: bool) -> bool {
        (self.is_always_signed && is_any_name(name))
            || ((self.uses_full_names || is_beside_a_reference) && is_full_name(name))
            || self.logins.contains(name)
    }
}

/// How the list items of a file end.
#[derive(Default)]
pub struct Endings {
    items: usize,
    full_names: usize,
    any_names: usize,
    bare_handles: usize,
    lone_words: FxHashMap<String, Uses>,
}

#[derive(Default)]
struct Uses {
    in_closing_brackets: usize,
    beside_a_number: usize,
    /// Anywhere but after a word such as "thanks", so also in closing brackets.
    in_all: usize,
}

impl Endings {
    pub fn items(&self) -> usize {
        self.items
    }

    pub fn add(&mut self, item: &Block) {
        self.items += usize::from(!item.children.iter().any(Block::is_item));
        let whole = item.first_leaf().text();
        let text = without_last_refs(whole);
        let last_word = text.rsplit(' ').next().unwrap_or_default();
        self.bare_handles += usize::from(text.len() < whole.len() && last_word.starts_with('@'));
        let Some((start, names)) = closing_names(text).filter(|(_, names)| names.iter().all(|name| is_any_name(name)))
        else {
            return;
        };
        self.any_names += 1;
        self.full_names += usize::from(names.iter().all(|name| is_full_name(name)));
        for word in names.into_iter().filter(|name| !name.contains(' ') && name.contains(char::is_lowercase)) {
            let uses = self.lone_words.entry(word).or_default();
            uses.in_closing_brackets += 1;
            uses.beside_a_number += usize::from(text[start..].contains('#'));
        }
    }

    /// `blocks` are those of the whole file.
    pub fn signing(mut self, blocks: &[Block]) -> Signing {
        let logins = self.logins(blocks);
        Signing {
            uses_full_names: self.meets(FULL_NAMES, self.full_names) || !logins.is_empty(),
            is_always_signed: self.meets(NEARLY_ALL_SIGNED, self.any_names)
                || self.meets(MANY_FULL_NAMES, self.full_names),
            uses_bare_handles: self.meets(BARE_HANDLES, self.bare_handles),
            logins,
        }
    }

    /// A login stands in closing brackets and hardly anywhere else, which tells it from `(parser)` or `(default)`.
    fn logins(&mut self, blocks: &[Block]) -> FxHashSet<String> {
        if !self.make_a_habit(|_| true) {
            return FxHashSet::default();
        }
        for_each_block(blocks, &mut |block| self.count_uses(block.text()));
        let is_login = |uses: &Uses| uses.in_all < 2 * uses.in_closing_brackets;
        let logins = self.lone_words.iter().filter(|(_, uses)| is_login(uses));
        let are_most = logins.clone().count() * 100 >= self.lone_words.len() * MIN_LOGIN_SHARE;
        let is_a_habit = are_most && self.make_a_habit(is_login);
        logins.filter(|_| is_a_habit).map(|(login, _)| login.clone()).collect()
    }

    fn make_a_habit(&self, is_counted: impl Fn(&Uses) -> bool) -> bool {
        let total =
            |count: fn(&Uses) -> usize| self.lone_words.values().filter(|uses| is_counted(uses)).map(count).sum();
        self.meets(LOGINS, total(|uses| uses.in_closing_brackets))
            || self.meets(LOGINS_BESIDE_A_NUMBER, total(|uses| uses.beside_a_number))
    }

    fn count_uses(&mut self, text: &str) {
        let mut follows_a_cue = false;
        for word in text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).filter(|word| !word.is_empty()) {
            if let Some(uses) = self.lone_words.get_mut(word).filter(|_| !follows_a_cue) {
                uses.in_all += 1;
            }
            follows_a_cue = is_one_of(word, WORDS_BEFORE_A_NAME);
        }
    }

    fn meets(&self, threshold: Threshold, count: usize) -> bool {
        threshold.iter().any(|&(least, percent)| count >= least && count * 100 >= percent * self.items)
    }
}

pub fn for_each_block<'a>(blocks: &'a [Block], visit: &mut impl FnMut(&'a Block)) {
    for block in blocks {
        visit(block);
        if block.is_item() {
            for_each_block(&block.children, visit);
        }
    }
}

/// `text (Jo Doe)` for `text (Jo Doe) #12` and `text (Jo Doe) (#12)`.
fn without_last_refs(mut text: &str) -> &str {
    while let Some((before, last)) = text.rsplit_once(char::is_whitespace)
        && last.contains('#')
        && last.contains(['(', '[']) == last.contains([')', ']'])
    {
        text = before;
    }
    text
}
