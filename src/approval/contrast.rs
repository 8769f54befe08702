//! Quotes each place where two texts differ, so that the old and the new never read the same.

use super::{
    Finding,
    finding::{WORD_FACETS, plain_words},
    number::Number,
    quote::{Stretch, pieces, spelt_out, stretches},
    shift::{Shift, Trend},
};
use crate::{model::OldAndNew, text::shortened};

/// Texts up to this many bytes are quoted whole.
const LONGEST_QUOTED_WHOLE: usize = 100;
/// A longer difference is cut short in its quote, unless it is in prose, which no page draws.
const LONGEST_DIFFERENCE: usize = 100;
const LONGEST_DIFFERENCE_IN_PROSE: usize = 2000;
/// How many words and spaces of a longer text are quoted on either side of a difference.
const CONTEXT: usize = 8;
/// Differences share a quote if no more bytes than this stand between them.
const LONGEST_GAP: usize = 11;
/// Each block of this many stretches starts a new quote, so that no quote grows without end.
const STRETCHES_IN_A_BLOCK: usize = 8;

/// A finding for each place where the texts differ, which reads "`opening` “new”; was “old”."
pub fn contrasted(opening: &str, old: &str, new: &str) -> Vec<Finding> {
    contrasted_with(old, new, |quotes| {
        format!("{opening} {}; was {}.", quotes.new, quotes.old)
    })
}

/// Does the same with a sentence of the caller's own.
pub fn contrasted_with(
    old: &str,
    new: &str,
    sentence: impl Fn(OldAndNew<String>) -> String,
) -> Vec<Finding> {
    if old == new {
        return Vec::new();
    }
    CutTexts::of(old, new).findings(sentence)
}

/// Does the same for a paragraph of prose, and quotes its new words in full.
pub fn contrasted_prose(old: &str, new: &str) -> Vec<Finding> {
    let mut texts = CutTexts::of(old, new);
    texts.longest_difference = LONGEST_DIFFERENCE_IN_PROSE;
    texts.findings(|quotes| format!("Now {}; was {}.", quotes.new, quotes.old))
}

/// Two texts, as the stretches in which they agree and differ.
struct CutTexts {
    stretches: Vec<Stretch>,
    are_short: bool,
    longest_difference: usize,
}

impl CutTexts {
    fn of(mut old: &str, mut new: &str) -> Self {
        // The sentence round the quotes has a full stop of its own.
        if old.ends_with('.') && new.ends_with('.') {
            old = &old[..old.len() - 1];
            new = &new[..new.len() - 1];
        }
        Self {
            stretches: stretches(old, new),
            are_short: old.len().max(new.len()) <= LONGEST_QUOTED_WHOLE,
            longest_difference: LONGEST_DIFFERENCE,
        }
    }

    fn findings(&self, sentence: impl Fn(OldAndNew<String>) -> String) -> Vec<Finding> {
        let differing: Vec<usize> = (0..self.stretches.len())
            .filter(|&index| self.stretches[index].differs)
            .collect();

        let mut findings = Vec::new();
        for together in differing.chunk_by(|&one, &next| self.share_a_quote(one, next)) {
            let excerpts = self.excerpts(together);
            let shifts = self.shifts(together, &excerpts);
            let quotes = excerpts.map(|excerpt| format!("“{}”", spelt_out(&excerpt)));
            let finding = Finding::behaviour(sentence(quotes)).with_shifts(shifts);
            findings.push(self.with_keys(finding, together));
        }
        findings
    }

    /// The text that both sides have just before a differing stretch.
    fn text_before(&self, index: usize) -> &str {
        match index {
            0 => "",
            _ => &self.stretches[index - 1].text.old,
        }
    }

    fn text_after(&self, index: usize) -> &str {
        match self.stretches.get(index + 1) {
            Some(stretch) => &stretch.text.old,
            None => "",
        }
    }

    fn share_a_quote(&self, one: usize, next: usize) -> bool {
        let are_near = next - one <= 2 && self.text_after(one).len() <= LONGEST_GAP;
        let share_a_block = one / STRETCHES_IN_A_BLOCK == next / STRETCHES_IN_A_BLOCK;
        self.are_short || (are_near && share_a_block)
    }

    /// The differing stretches at these positions, with some of the words around them.
    fn excerpts(&self, together: &[usize]) -> OldAndNew<String> {
        let first = together[0];
        let last = together[together.len() - 1];
        let context = if self.are_short { usize::MAX } else { CONTEXT };

        let before = pieces(self.text_before(first));
        let mut lead = before[before.len().saturating_sub(context)..].concat();
        if before.len() > context || first > 1 {
            lead.insert(0, '…');
        }

        let after = pieces(self.text_after(last));
        let mut trail = after[..after.len().min(context)].concat();
        if after.len() > context || last + 2 < self.stretches.len() {
            trail.push('…');
        }

        let mut middle = OldAndNew::<String>::default();
        for stretch in &self.stretches[first..=last] {
            middle.old += &shortened(&stretch.text.old, self.longest_difference);
            middle.new += &shortened(&stretch.text.new, self.longest_difference);
        }
        middle.map(|middle| format!("{lead}{middle}{trail}"))
    }

    /// How each number in the excerpts changed, or else how their words did.
    fn shifts(&self, together: &[usize], excerpts: &OldAndNew<String>) -> Vec<Shift> {
        let shifts = Shift::of_numbers_in(OldAndNew {
            old: &excerpts.old,
            new: &excerpts.new,
        });
        if !shifts.is_empty() {
            return shifts;
        }

        let mut changed = OldAndNew::<String>::default();
        for &index in together {
            changed.old += &self.stretches[index].text.old;
            changed.new += &self.stretches[index].text.new;
        }
        let was_a_number = Number::parse_plain(&changed.old.replace(',', "")).is_some();
        let trend = if changed.new.trim().is_empty() {
            Trend::Emptied
        } else if was_a_number && !changed.new.contains(char::is_numeric) {
            Trend::NoLongerANumber
        } else {
            Trend::Replaced
        };
        vec![Shift::plain(trend)]
    }

    /// Says what the finding is about, by the words before its differences and those within them.
    fn with_keys(&self, finding: Finding, together: &[usize]) -> Finding {
        let values: Vec<&OldAndNew<String>> = together
            .iter()
            .map(|&index| &self.stretches[index].text)
            .collect();
        let mut finding = finding.about("text", &values);

        let mut nearest_words = self.words_before(together[0]);
        for _ in 0..WORD_FACETS {
            finding = finding.with_facet(nearest_words.next());
        }

        let mut later_words = Vec::new();
        for &index in &together[1..] {
            later_words.extend(self.words_before(index));
        }

        let mut changed_words = OldAndNew::<Vec<&str>>::default();
        for value in values {
            changed_words.old.extend(plain_words(&value.old));
            changed_words.new.extend(plain_words(&value.new));
        }
        finding
            .with_facet(later_words)
            .with_facet(changed_words.old)
            .with_facet(changed_words.new)
    }

    /// The last few whole words before a differing stretch, the nearest first.
    fn words_before(&self, index: usize) -> impl Iterator<Item = &str> {
        let whole_words = self.text_before(index).trim_end_matches(|character: char| {
            !character.is_whitespace() && !matches!(character, '=' | '"')
        });
        plain_words(whole_words).rev().take(WORD_FACETS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn reads(old: &str, new: &str, expected: &str) {
        let findings = contrasted_with(old, new, |quotes| format!("{} {}", quotes.new, quotes.old));
        let sentences: Vec<String> = findings.iter().map(Finding::to_string).collect();
        assert_eq!(sentences, [expected]);
    }

    #[test]
    fn old_and_new_never_read_the_same() {
        reads("a b", "a  b", "“a ␣b” “a b”");
        reads("a b", "a\u{a0}b", "“a‹U+00A0›b” “a␣b”");
        reads("\u{445}", "x", "“x” “\u{445}‹U+0445›”");
        reads("❤", "❤\u{fe0f}", "“❤‹U+FE0F›” “❤”");
        reads("total", "total ", "“total␣” “total”");
        reads("é", "e\u{301}", "“e‹U+0301›” “é”");
    }

    #[test]
    fn a_long_text_is_quoted_around_its_difference() {
        let long = "word ".repeat(100);
        reads(
            &format!("{long}costs 10.50"),
            &format!("{long}costs 10.75"),
            "“…word word word costs 10.75” “…word word word costs 10.50”",
        );
    }
}
