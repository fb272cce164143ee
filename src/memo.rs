//! Remembers what was worked out for a short text that keeps coming back, such as the name of a section.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

/// Real files have far fewer names. The limit keeps memory flat for one whose names never recur.
const MAX_ANSWERS: usize = 1000;

pub struct Memo<T>(RefCell<FxHashMap<String, T>>);

impl<T: Copy> Memo<T> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    /// `work_out` must give the same answer for the same text.
    pub fn get(&self, text: &str, work_out: fn(&str) -> T) -> T {
        if let Some(&answer) = self.0.borrow().get(text) {
            return answer;
        }
        let (answer, mut answers) = (work_out(text), self.0.borrow_mut());
        if answers.len() == MAX_ANSWERS {
            answers.clear();
        }
        answers.insert(text.to_owned(), answer);
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_stay_right_and_few_however_many_texts_come() {
        let memo = Memo::new();
        for number in (0..3 * MAX_ANSWERS).chain(0..10) {
            assert_eq!(memo.get(&number.to_string(), |text| text.parse().ok()), Some(number));
            assert!(memo.0.borrow().len() <= MAX_ANSWERS);
        }
        assert_eq!(memo.get("9", |_| None), Some(9));
    }
}
