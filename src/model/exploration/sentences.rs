//! Ways to compare the sentences of moves and facts, whose grammar is not known.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

/// A minus counts only at the start of a word, so that "2026-03" holds no negative number.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:(?-u:\B)-)?[0-9]+(?:\.[0-9]+)?").expect("it is valid"));

/// A number in a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub place: Range<usize>,
}

pub fn numbers_in(sentence: &str) -> Vec<Number> {
    let mut numbers = Vec::new();
    for found in NUMBER.find_iter(sentence) {
        if let Ok(value) = found.as_str().parse() {
            let place = found.range();
            numbers.push(Number { value, place });
        }
    }
    numbers
}

/// A sentence without its numbers and plurals, which is equal for "1 coin" and "2 coins".
pub fn template(sentence: &str) -> String {
    let without_numbers = NUMBER.replace_all(sentence, "#");
    let words = without_numbers.split(' ');
    let singulars: Vec<&str> = words.map(|word| word.trim_end_matches('s')).collect();
    singulars.join(" ")
}

/// A sentence without its names and numbers, which is equal for sentences of one kind.
pub fn shape(sentence: &str) -> String {
    let mut words = Vec::new();
    for word in sentence.split(|c: char| !c.is_alphanumeric()) {
        // "s" is what is left of a possessive, as in "Pat's".
        let is_filler = ["a", "an", "s"].contains(&word);
        let is_plain_word = word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
        if is_plain_word && !is_filler {
            words.push(word.trim_end_matches('s'));
        }
    }
    words.join(" ")
}

/// The number of each sentence, if they differ in one number and in nothing else.
pub fn only_differing_number(one: &str, other: &str) -> Option<(Number, Number)> {
    if template(one) != template(other) {
        return None;
    }
    let pairs = numbers_in(one).into_iter().zip(numbers_in(other));
    let mut differing: Vec<_> = pairs.filter(|(a, b)| a.value != b.value).collect();
    if differing.len() != 1 {
        return None;
    }
    differing.pop()
}

/// An earlier sentence as briefly as it can be told beside a later one: its number, or all of it.
pub fn briefly(earlier: &str, later: &str) -> String {
    match only_differing_number(earlier, later) {
        Some((number, _)) => earlier[number.place].into(),
        None => format!("“{earlier}”"),
    }
}

/// "Ann has 4300 points (before: 5000)"
pub fn with_earlier(later: &str, earlier: &str) -> String {
    if let Some((number, _)) = only_differing_number(earlier, later) {
        return format!("{later} (before: {})", &earlier[number.place]);
    }
    let earlier_words: Vec<&str> = earlier.split(' ').collect();
    let pairs = earlier_words.iter().zip(later.split(' '));
    let shared = pairs.take_while(|(one, other)| *one == other).count();
    // The last word that they share stays, as in "… on Start", so that the rest can be understood.
    if shared < 2 {
        return format!("{later} (before: {earlier})");
    }
    let rest = earlier_words[shared - 1..].join(" ");
    format!("{later} (before: … {rest})")
}

/// A part of a sentence by which it is sorted: some words, and the number after them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SortingPart<'a> {
    words: &'a str,
    thousandths: Option<i64>,
}

/// Orders sentences as a person would: "-5" before "2", and "2" before "10".
pub fn sorting_key(sentence: &str) -> Vec<SortingPart<'_>> {
    let mut parts = Vec::new();
    let mut from = 0;
    for number in numbers_in(sentence) {
        parts.push(SortingPart {
            words: &sentence[from..number.place.start],
            thousandths: Some((number.value * 1000.0) as i64),
        });
        from = number.place.end;
    }
    parts.push(SortingPart {
        words: &sentence[from..],
        thousandths: None,
    });
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_sorted_by_their_value() {
        let mut sentences = [
            "has 10 coins",
            "has 1 coin",
            "has -5 coins",
            "has 0.5 coins",
        ];
        sentences.sort_by_key(|sentence| sorting_key(sentence));
        assert_eq!(
            sentences,
            [
                "has -5 coins",
                "has 0.5 coins",
                "has 1 coin",
                "has 10 coins"
            ]
        );
    }

    #[test]
    fn an_earlier_sentence_is_cut_to_where_it_differs() {
        assert_eq!(
            with_earlier("Al stands on Wind Farm", "Al stands on Start"),
            "Al stands on Wind Farm (before: … on Start)"
        );
        assert_eq!(
            with_earlier("Al is asked", "nobody is asked"),
            "Al is asked (before: nobody is asked)"
        );
    }

    #[test]
    fn only_a_number_that_differs_alone_stands_for_its_sentence() {
        assert_eq!(briefly("Al has 1 coin", "Al has 2 coins"), "1");
        assert_eq!(briefly("the total is -13", "the total is 5"), "-13");
        assert_eq!(briefly("on 2026-03", "on 2026-04"), "03");
        assert_eq!(briefly("1 of 2", "2 of 3"), "“1 of 2”");
        assert_eq!(
            briefly("Al has 1 coin", "Bo has 2 coins"),
            "“Al has 1 coin”"
        );
    }
}
