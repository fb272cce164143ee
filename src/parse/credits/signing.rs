//! Plain names at the end of an entry, as in `(Jo Doe)`, `[jdoe]`, `by Jo Doe` or `-- Jo Doe`.
//!
//! `(Raspberry Pi)` and `(parser)` look the same, so they are people only where the file shows a habit of signing so.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, is_any_name, is_full_name};
use super::refs::Citation;
use super::tokens::{NamedBy, Token, TokenKind, Tokens};
use super::{lexer, spelling};
use crate::model::RefKind;
use crate::parse::outline::Block;
use crate::parse::text::{has_a_digit, is_one_of};
use crate::parse::vocabulary::{REFERENCE_NOUNS, WORDS_BEFORE_A_NAME};

/// Each pair is a least number of entries, and their least share of all entries in percent. One pair must be met.
type Threshold = &'static [(usize, usize)];
const FULL_NAMES: Threshold = &[(3, 4), (2, 30)];
const MANY_FULL_NAMES: Threshold = &[(5, 25), (3, 50)];
const LOGINS: Threshold = &[(20, 1), (5, 5), (3, 50)];
const LOGINS_BESIDE_A_NUMBER: Threshold = &[(5, 1), (2, 10)];
const BARE_HANDLES: Threshold = &[(3, 10), (2, 50)];
/// Of the lone words that end entries, this share in percent must be no words of the file's prose.
const MIN_LOGIN_SHARE: usize = 70;
/// A project has fewer components or platforms than this that its prose never names.
const MANY_LOGINS: usize = 8;
/// In bytes.
const MAX_LIST_LENGTH: usize = 200;
/// What a list of names at the end of an entry may start with.
const MARKS: [&str; 5] = [" (", " [", " by ", " -- ", " — "];
const SPACES: [char; 3] = [' ', '\n', '\t'];

#[derive(Default)]
pub struct Signing {
    uses_full_names: bool,
    /// So many entries are signed that whatever may be a name is one.
    is_always_signed: bool,
    /// The lone words that sign entries.
    logins: FxHashSet<String>,
    /// The marks that the file's lists of names start with, such as `[`.
    usual_marks: Vec<&'static str>,
    /// Entries end as in `Fix a leak @a` or `Fix a leak @a (#12)`.
    pub uses_bare_handles: bool,
}

type Rule = (&'static str, fn(&Signing, &Ending, &str) -> bool);

/// One of these must show of each name in an ending that it is a person's.
const RULES: &[Rule] = &[
    ("a full name beside a reference", |_, ending, name| ending.has_reference && is_full_name(name)),
    ("a full name, as the file signs its entries", |file, _, name| file.uses_full_names && is_full_name(name)),
    ("a login, as the file signs its entries", |file, ending, name| {
        ending.is_usual_in(file) && file.logins.contains(name)
    }),
    ("a name, where many entries are signed", |file, ending, _| ending.is_usual_in(file) && file.is_always_signed),
];

/// What may be a list of names at the end of an entry.
struct Ending {
    mark: &'static str,
    /// The tokens of each name.
    runs: Vec<Range<usize>>,
    names: Vec<String>,
    has_reference: bool,
}

impl Signing {
    /// `blocks` are all those of a file, which has so many notes.
    pub fn of(blocks: &[&Block], notes: usize) -> Self {
        let meets = |threshold: Threshold, count| {
            threshold.iter().any(|&(n, share)| count >= n && count * 100 >= share * notes)
        };
        let (mut endings, mut bare_handles, mut linked_names) = (Vec::new(), 0, 0);
        for line in blocks.iter().filter(|block| block.is_item()).map(|item| &item.first_leaf().rich) {
            let text = without_last_refs(&line.text);
            let handle =
                text.rsplit([' ']).next().and_then(|word| word.strip_prefix('@')).filter(|it| lexer::is_handle(it));
            let has_refs = text.len() < line.text.trim_end().len();
            bare_handles += usize::from(handle.is_some_and(|it| has_refs || it.starts_with(char::is_lowercase)));
            endings.extend(closing_list(text).and_then(|(mark, bytes)| {
                let tokens = lexer::read(line, bytes);
                linked_names += usize::from(tokens.all().any(|it| it.is_person() && is_full_name(it.text())));
                Ending::new(mark, &tokens, 0..tokens.len())
            }));
        }
        let count = |is_counted: &dyn Fn(&Ending) -> bool| endings.iter().filter(|ending| is_counted(ending)).count();
        let full_names = count(&|ending| ending.names.iter().all(|name| is_full_name(name)));

        let are_enough = |is_login: &dyn Fn(&String) -> bool, are_people: bool| {
            let has_login = |ending: &Ending| ending.names.iter().any(is_login);
            meets(LOGINS_BESIDE_A_NUMBER, count(&|ending| ending.has_reference && has_login(ending)))
                || (are_people && meets(LOGINS, count(&has_login)))
        };
        // The file's prose is searched only if there are enough lone words at all.
        let found = are_enough(&|name| is_lone_word(name), true).then(|| logins_among(&endings, blocks)).flatten();
        let logins = found.filter(|(logins, is_vouched_for)| {
            are_enough(&|name| logins.contains(name), *is_vouched_for || full_names > 0 || logins.len() >= MANY_LOGINS)
        });

        let is_usual = |mark: &&str| count(&|ending| ending.mark == *mark) * 10 > endings.len().min(100);
        Self {
            uses_full_names: meets(FULL_NAMES, full_names + linked_names) || logins.is_some(),
            is_always_signed: meets(MANY_FULL_NAMES, full_names),
            logins: logins.unwrap_or_default().0,
            usual_marks: MARKS.into_iter().filter(is_usual).collect(),
            uses_bare_handles: meets(BARE_HANDLES, bare_handles),
        }
    }

    /// Makes people of the names that sign the block. Gives the rule that showed it.
    pub fn mark_names(&self, tokens: &mut Tokens) -> Option<&'static str> {
        let (mark, bytes) = closing_list(without_last_refs(tokens.text))?;
        let list = tokens.run_at(bytes);
        let ending = Ending::new(mark, tokens, list.clone())?;
        let rule_for = |name: &String| RULES.iter().find(|(_, applies)| applies(self, &ending, name));
        let rules: Vec<&Rule> = ending.names.iter().map(rule_for).collect::<Option<_>>()?;
        // Beside a name, a hash is one even if it has only digits or only letters.
        let hash = tokens.within(list).find(|it| spelling::is_hash(it.word())).map(|it| it.index..it.index + 1);
        let commit =
            hash.map(|run| (run.clone(), tokens.cite(Citation::new(Some(RefKind::Commit), None, tokens.text_of(run)))));
        tokens
            .join(ending.runs.into_iter().map(|run| (run, TokenKind::Person(NamedBy::Habit))).chain(commit).collect());
        Some(rules[0].0)
    }
}

impl Ending {
    fn is_usual_in(&self, file: &Signing) -> bool {
        file.usual_marks.contains(&self.mark)
    }

    fn new(mark: &'static str, tokens: &Tokens, list: Range<usize>) -> Option<Self> {
        let is_plain = |token: Token| matches!(token.kind(), TokenKind::Word | TokenKind::Sign(_) | TokenKind::Ref(_));
        let runs = tokens.within(list.clone()).all(is_plain).then(|| names::listed(tokens, list.clone()))?;
        let names: Vec<String> = runs.iter().flat_map(|run| names::spelled_in(tokens.text_of(run.clone()))).collect();
        let is_credit_word = |run: &Range<usize>| run.len() == 1 && tokens.at(run.start).is_credit_word();
        let are_names =
            !names.is_empty() && names.iter().all(|name| is_any_name(name)) && !runs.iter().any(is_credit_word);
        are_names.then(|| Self { mark, runs, names, has_reference: tokens.within(list).any(Token::is_ref) })
    }
}

/// The mark that starts what may be a list of names at the end of a text, and that list's bytes.
fn closing_list(text: &str) -> Option<(&'static str, Range<usize>)> {
    let text = text.trim_end_matches(['.', ',']);
    let from = text.ceil_char_boundary(text.len().saturating_sub(MAX_LIST_LENGTH));
    let (marks, end) = match text.as_bytes().last()? {
        b')' => (&MARKS[..1], text.len() - 1),
        b']' => (&MARKS[1..2], text.len() - 1),
        _ if text.rsplit(' ').next()?.starts_with(char::is_uppercase) => (&MARKS[2..], text.len()),
        _ => return None,
    };
    marks.iter().find_map(|&mark| {
        // A line break may stand for the space that a mark starts with.
        let mut starts = memchr::memrchr_iter(mark.as_bytes()[1], &text.as_bytes()[from..]).map(|at| from + at);
        let start =
            starts.find(|&at| text[..at].ends_with(SPACES) && text[at..].starts_with(&mark[1..]))? + mark.len() - 1;
        let list = text.get(start..end).filter(|list| end < text.len() || list.contains(' '))?;
        // Handles and SIGs need no habit to be known as such.
        let is_marked = list.starts_with("SIG ") || list.starts_with('@') || list.contains(" @");
        (!is_marked).then_some((mark, start..end))
    })
}

fn is_lone_word(name: &str) -> bool {
    !name.contains(' ') && name.contains(char::is_lowercase)
}

/// The lone words that end entries and stand hardly anywhere else, which tells a login from `(parser)` or `(default)`.
/// Also says whether the file names one of them as a person: after "thanks" or the like, or with an `@`.
fn logins_among(endings: &[Ending], blocks: &[&Block]) -> Option<(FxHashSet<String>, bool)> {
    // For each word, how many more times it ends an entry than it stands elsewhere.
    let mut balance: FxHashMap<&str, isize> = FxHashMap::default();
    for word in endings.iter().flat_map(|ending| &ending.names).filter(|name| is_lone_word(name)) {
        *balance.entry(word).or_default() += 2;
    }
    let mut is_vouched_for = false;
    for block in blocks {
        let words = block.text().split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '@'));
        let mut follows_a_cue = false;
        for word in words.filter(|it| !it.is_empty()) {
            match balance.get_mut(word.trim_start_matches('@')) {
                Some(_) if follows_a_cue || word.starts_with('@') => is_vouched_for = true,
                Some(balance) => *balance -= 1,
                None => {}
            }
            follows_a_cue = is_one_of(word, WORDS_BEFORE_A_NAME) || (follows_a_cue && word == "to");
        }
    }
    let logins: FxHashSet<String> = balance.iter().filter(|it| *it.1 > 0).map(|it| (*it.0).to_owned()).collect();
    (balance.len() > 1 && logins.len() * 100 >= balance.len() * MIN_LOGIN_SHARE).then_some((logins, is_vouched_for))
}

/// `text (Jo Doe)` for `text (Jo Doe) #12`, `text (Jo Doe) (#12)` and `text (Jo Doe) (issue #12)`.
fn without_last_refs(text: &str) -> &str {
    let mut text = text.trim_end();
    while let Some((before, last)) = text.rsplit_once(SPACES)
        && has_a_digit(last)
        && (last.contains('#') || spelling::id(last.trim_matches(|c: char| !c.is_alphanumeric())).is_some())
    {
        let is_a_label = |word: &str| word.strip_prefix(['(', '[']).is_some_and(|it| is_one_of(it, REFERENCE_NOUNS));
        text = match before.rsplit_once(SPACES) {
            _ if last.matches(['(', '[']).count() == last.matches([')', ']']).count() => before,
            Some((before, word)) if is_a_label(word) => before,
            _ => break,
        };
    }
    text
}
