//! Tells a time's zone from an amount or a word that stands in its place.

use std::sync::LazyLock;

use regex::Regex;

use super::regex;

/// The names of zones that are no ordinary words, with their minutes ahead of UTC.
#[rustfmt::skip]
pub const ZONE_NAMES: [(&str, i32); 21] = [
    ("UTC", 0), ("GMT", 0), ("BST", 60), ("CET", 60), ("CEST", 120), ("EET", 120), ("EEST", 180),
    ("IST", 330), ("JST", 540), ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780),
    ("EDT", -240), ("EST", -300), ("CDT", -300), ("CST", -360), ("MDT", -360), ("MST", -420),
    ("PDT", -420), ("PST", -480),
];

/// The offsets in use that are no whole hours, in minutes.
const ODD_OFFSETS: [i32; 13] = [
    -570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825,
];

/// Matches a currency's sign or code at the start of a text.
pub static CURRENCY: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^ ?(?:[$€£¥₹]|(?:EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|BRL)(?-u:\b))")
});

/// What stands right after a time, and looks like its zone.
pub struct Zone<'a> {
    pub text: &'a str,
    /// The rest of the text.
    pub after: &'a str,
}

impl Zone<'_> {
    /// How far it is ahead of UTC. Gives `None` unless it is a real zone, and stands by itself.
    pub fn offset_minutes(&self) -> Option<i32> {
        if self.text == "Z" {
            let starts_word = self
                .after
                .starts_with(|next: char| next.is_ascii_lowercase());
            return (!starts_word).then_some(0);
        }
        if self
            .after
            .starts_with(|next: char| next.is_ascii_alphanumeric())
        {
            return None;
        }
        if let Some((_, minutes)) = ZONE_NAMES
            .iter()
            .find(|(name, _)| *name == self.text.trim())
        {
            return Some(*minutes);
        }
        if self.is_part_of_number() {
            return None;
        }

        let digits = self.digits();
        let (hours, minutes) = digits.split_at(digits.len().saturating_sub(2));
        let size = match (hours.parse::<i32>(), minutes.parse::<i32>().ok()?) {
            (Ok(hours), minutes @ ..60) => hours * 60 + minutes,
            (Ok(_), _) => return None,
            (Err(_), only_hours) => only_hours * 60,
        };
        let offset = if self.text.contains('-') { -size } else { size };
        let is_whole_hours = offset % 60 == 0 && (-12..=14).contains(&(offset / 60));
        (is_whole_hours || ODD_OFFSETS.contains(&offset)).then_some(offset)
    }

    /// The digits of its hours and minutes, without those of any escape.
    fn digits(&self) -> String {
        let mut text = self.text.to_ascii_lowercase();
        for escape in ["%2b", "%3a", r"\u002b"] {
            text = text.replace(escape, "");
        }
        text.retain(is_digit);
        text
    }

    fn is_part_of_number(&self) -> bool {
        let goes_on_after = |sign: char| {
            self.after
                .strip_prefix(sign)
                .is_some_and(|rest| rest.starts_with(is_digit))
        };
        if goes_on_after('.') || goes_on_after(':') {
            return true;
        }
        // "+0100" and "+10:00" are never amounts, but "+1000" may be one.
        let may_be_amount = !self.text.contains(':') && !self.digits().starts_with('0');
        let has_decimal_comma = self.text.starts_with(' ') && goes_on_after(',');
        may_be_amount && (has_decimal_comma || CURRENCY.is_match(self.after))
    }

    pub fn may_be_end_of_period(&self) -> bool {
        let is_spaced_offset = self.text.starts_with(' ') && !self.text.contains(':');
        self.text.trim_start().starts_with('-') && !is_spaced_offset
    }
}

pub fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}
