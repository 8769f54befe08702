//! Gathers the failures that have one message, apart from its values.

use std::{cmp::Reverse, sync::LazyLock};

use foldhash::HashMap;
use regex::Regex;

use crate::text::shortened;

/// Fewer failures than this are each told by themselves.
const LEAST_OF_A_CAUSE: usize = 3;
/// Messages are compared up to this many characters.
const LONGEST_MESSAGE: usize = 1000;
const LONGEST_VALUES: usize = 120;

/// A value is a quoted text, or a word with a digit in it, such as a number, a time or an id.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#""[^"\n]*"|“[^”\n]*”|`[^`\n]*`|\B'[^'\n]*'\B"#;
    let with_a_digit = r"-?(?:[A-Za-z_]+-)*[A-Za-z_]*[0-9](?:[.,:/-]?[A-Za-z0-9_])*";
    Regex::new(&format!("{quoted}|{with_a_digit}")).expect("the pattern is valid")
});

/// Some failures, sorted by their messages.
pub struct ByCause<T> {
    /// The commonest cause comes first.
    pub causes: Vec<Cause<T>>,
    /// The failures whose message few others have, in their order.
    pub others: Vec<T>,
}

pub struct Cause<T> {
    /// The message, with "…" for each value that is not the same in all its failures.
    pub message: String,
    pub cases: Vec<Case<T>>,
}

pub struct Case<T> {
    pub failure: T,
    /// What this failure has in the places of the "…". It is empty if there are none.
    pub values: String,
}

/// A message, cut into its values and the words around them.
struct Parts {
    words: Vec<String>,
    values: Vec<String>,
}

impl Parts {
    fn of(message: &str) -> Self {
        let message = shortened(message.trim(), LONGEST_MESSAGE);
        let values = VALUE.find_iter(&message);
        Self {
            words: VALUE.split(&message).map(str::to_owned).collect(),
            values: values.map(|value| value.as_str().into()).collect(),
        }
    }

    /// Messages that are nothing but values have nothing in common.
    fn has_words(&self) -> bool {
        self.words.iter().any(|words| !words.trim().is_empty())
    }
}

impl<T: Copy> ByCause<T> {
    pub fn of<'a>(failures: &[T], message_of: impl Fn(T) -> &'a str) -> Self {
        let messages = failures.iter().map(|&failure| message_of(failure));
        let parts: Vec<Parts> = messages.map(Parts::of).collect();
        let mut by_words = HashMap::<&[String], Vec<usize>>::default();
        for (index, parts) in parts.iter().enumerate() {
            by_words.entry(&parts.words).or_default().push(index);
        }

        let mut causes = Vec::new();
        let mut others = Vec::new();
        for (index, own) in parts.iter().enumerate() {
            let alike = &by_words[&own.words[..]];
            if alike.len() < LEAST_OF_A_CAUSE || !own.has_words() {
                others.push(failures[index]);
            } else if alike[0] == index {
                causes.push(Cause::of(alike, failures, &parts));
            }
        }
        causes.sort_by_key(|cause| Reverse(cause.cases.len()));
        Self { causes, others }
    }
}

impl<T: Copy> Cause<T> {
    /// `members` are positions in `failures` and in `parts`.
    fn of(members: &[usize], failures: &[T], parts: &[Parts]) -> Self {
        let first = &parts[members[0]];
        let mut message = first.words[0].clone();
        let mut varying = Vec::new();
        for (position, value) in first.values.iter().enumerate() {
            let mut all = members.iter().map(|&index| &parts[index].values[position]);
            if all.all(|other| other == value) {
                message += value;
            } else {
                message.push('…');
                varying.push(position);
            }
            message += &first.words[position + 1];
        }

        let mut cases = Vec::new();
        for &index in members {
            let own = &parts[index].values;
            let values: Vec<&str> = varying.iter().map(|&position| &*own[position]).collect();
            cases.push(Case {
                failure: failures[index],
                values: shortened(&values.join(", "), LONGEST_VALUES).into(),
            });
        }
        Self { message, cases }
    }
}
