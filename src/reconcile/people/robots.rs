//! Knows the robots whose names do not give them away by what they do.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::spelling::{is_full_name, words_of};
use super::{People, reason};
use crate::model::snapshot::Signature;
use crate::names::likeness;
use crate::parallel;
use crate::parse::text::is_one_of;
use crate::reconcile::first_rule;
use crate::reconcile::history::{Copies, Log};

/// Words that a service has in its name, and now and then a person too.
const SERVICE_WORDS: &[&str] = &[
    "actions", "agent", "app", "assistant", "auto", "autofix", "automation", "build", "builder", "cd", "ci", "claude",
    "codex", "continuous", "deploy", "gemini", "gpt", "operator", "release", "releaser", "service", "updater",
];
/// Coding agents sign with these, under names that change with each model.
const AGENT_ADDRESSES: &[&str] = &[
    "ai@cursor.sh", "amp@ampcode.com", "claude@anthropic.com", "codex@openai.com", "composer@cursor.com",
    "copilot@github.com", "cursoragent@cursor.com", "oz-agent@warp.dev",
];
/// A title that one author gives so many commits, apart from its numbers, is a template.
const MIN_REPEATS: usize = 5;

/// How many of one author's commits need no person.
struct Chores {
    /// Those that bump a dependency, copy someone else's work or follow a template.
    mechanical: usize,
    /// Those that make a release or merge branches, which people do as well.
    routine: usize,
}

pub fn find_by_their_work(people: &mut People, log: &Log, copies: &Copies) {
    let mut work: Vec<Vec<usize>> = vec![Vec::new(); people.all.len()];
    for &commit in log.graph.order.iter().filter(|&&commit| !log.is_merge(commit)) {
        work[people.index_of(log.commits[commit].author)].push(commit);
    }
    let chores = parallel::each(work.len(), |index| chores(people, index, &work[index], log, copies));
    for (index, Chores { mechanical, routine }) in chores.into_iter().enumerate() {
        let (person, count, all) = (&people.all[index], mechanical + routine, work[index].len());
        let signatures = || person.signatures.iter().map(|&signature| &people.signatures[signature]);
        let has_service_word = |name: &str| words_of(name).any(|word| SERVICE_WORDS.contains(&word.as_str()));
        let is_service = signatures().all(|it| it.has_robot_mailbox || has_service_word(&it.name));
        let takes_no_mail = signatures().all(|it| it.mailbox == Some(likeness("noreply")));
        // As a product has in its name.
        let has_version = person.name.split([' ', '-']).skip(1).any(|it| it.parse::<f32>().is_ok_and(|it| it < 100.0));
        let is_much = count >= (all / 3).max(3);
        let is_nearly_all = mechanical >= 10 && count * 10 >= all * 9;
        let has_full_name = people.names_of(person).any(is_full_name);
        let rule = first_rule([
            ("a robot: has a coding agent's address", signatures().all(is_an_agents)),
            ("a robot: named like a service, with a version", is_service && has_version),
            ("a robot: named like a service, and takes no mail", is_service && takes_no_mail),
            ("a robot: named like a service, and much of its work is mechanical", is_service && is_much),
            ("a robot: has no full name, and nearly all its work is mechanical", !has_full_name && is_nearly_all),
            ("a robot: all its work is mechanical", mechanical >= 25 && count == all),
        ]);
        let person = &mut people.all[index];
        person.does_chores = count * 2 > all;
        if let Some(rule) = rule.filter(|_| !person.is_robot) {
            let evidence = format!("{count} of {}'s {all} commits are bumps, copies, releases or alike", person.name);
            person.is_robot = true;
            person.reasons.push(reason(rule, evidence));
        }
    }
}

fn chores(people: &People, index: usize, commits: &[usize], log: &Log, copies: &Copies) -> Chores {
    let is_anothers = |merged: usize| {
        let original = &log.merged[copies.originals[merged]];
        copies.originals[merged] != merged
            && original.work.iter().all(|&it| people.index_of(log.commits[it].author) != index)
    };
    let (mut routine, mut mechanical, mut templates) = (0, 0, FxHashMap::<u64, usize>::default());
    for &commit in commits {
        let title = &log.messages[commit].title;
        match log.merged_of[commit] {
            Some(merged) if log.merged[merged].is_routine => routine += 1,
            Some(merged) if is_anothers(merged) || is_a_bump(title) => mechanical += 1,
            _ if is_untitled(title) || copies.original_commits[commit] != commit => {}
            _ => *templates.entry(template_of(title)).or_default() += 1,
        }
    }
    mechanical += templates.into_values().filter(|&count| count >= MIN_REPEATS).sum::<usize>();
    Chores { mechanical, routine }
}

fn is_an_agents(signature: &Signature) -> bool {
    let mut addresses = AGENT_ADDRESSES.iter().filter_map(|address| address.split_once('@'));
    addresses.any(|it| signature.domain.as_deref() == Some(it.1) && signature.mailbox == Some(likeness(it.0)))
}

/// As in "Bump horn from 1.0 to 1.1" and "chore(deps): update horn to v2".
fn is_a_bump(title: &str) -> bool {
    let action = title.split_once(": ").map_or(title, |(_, action)| action);
    let verb = action.split(' ').next().unwrap_or_default();
    let has_version = |(_, rest): (&str, &str)| rest.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    is_one_of(verb, &["bump", "update", "upgrade"]) && action.split_once(" to ").is_some_and(has_version)
}

/// People repeat such titles too: a single word, what a forge offers, as "Update README.md", and what an import from
/// CVS leaves, as "[project @ 2001-02-03 by dev-a]" and "*** empty log message ***".
fn is_untitled(title: &str) -> bool {
    let names_a_file =
        |(verb, file): (&str, &str)| ["Create", "Delete", "Update"].contains(&verb) && !file.contains(' ');
    let is_a_stamp = title.starts_with("***") || (title.starts_with('[') && title.find(']') == Some(title.len() - 1));
    is_a_stamp || title == "Add files via upload" || title.split_once(' ').is_none_or(names_a_file)
}

fn template_of(title: &str) -> u64 {
    let mut hasher = FxHasher::default();
    let words = title.split(' ').filter(|word| !word.bytes().any(|byte| byte.is_ascii_digit()));
    words.for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}
