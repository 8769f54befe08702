//! Finds times in a text, and decides where each one ends.
//!
//! What follows a time may be its fraction or its zone, but also an amount or the end of a period.
//! In doubt it is left as it is, because a gate that fails can be put right and one that passes cannot.

use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use super::{
    kinds::{self, Kind},
    moment::{Date, Moment, TimeOfDay},
    regex,
    zone::{CURRENCY, ZONE_NAMES, Zone, is_digit},
};

/// A time that stands in a text.
pub struct Time {
    pub range: Range<usize>,
    /// The moments that it may mean. There are two if its day and its month could be swapped.
    pub readings: Vec<Moment>,
}

impl Time {
    pub fn is_unset(&self) -> bool {
        self.readings.iter().any(|moment| moment.is_unset)
    }
}

/// One way to write a time.
struct Spelling {
    /// Finds the time without its zone. It has the groups `date` and `clock`, and may have `year`.
    time: Regex,
    /// Matches what may be a zone, at the start of the text that follows.
    zone: Regex,
}

static TIMESTAMPS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    // Addresses escape the colon and the plus sign, and .NET's JSON escapes the plus sign.
    let iso_8601 = Spelling {
        time: regex(
            r"(?x-u) (?<date> \d{4}-\d\d-\d\d ) [T\ ]
                (?<clock> \d\d (?::|%3[Aa]) \d\d (?: (?::|%3[Aa]) \d\d (?:\.\d+)? )? )",
        ),
        zone: regex(
            r"(?x-u) ^(?: Z | \ UTC | \ ? (?:[+-]|%2[Bb]|\\u002[Bb]) \d\d (?::|%3[Aa])? \d\d | [+-]\d\d )",
        ),
    };
    let http_and_javascript = Spelling {
        time: regex(
            r"(?x-u) [MTWFS][a-z][a-z] (?<date> (?: ,\ \d\d?\ [A-Z][a-z][a-z] | \ [A-Z][a-z][a-z]\ \d\d ) \ \d{4} )
                \ (?<clock> \d\d:\d\d:\d\d )",
        ),
        zone: regex(r"(?-u)^(?: GMT(?:[+-]\d{4})?| UTC| [+-]\d{4})"),
    };
    vec![iso_8601, http_and_javascript]
});

/// Formatters put a no-break space, wide or narrow, before "AM".
const SPACE: &str = r"[ \u{a0}\u{202f}]";
const WEEKDAY: &str =
    r"(?i-u:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )";
const MONTH: &str = r"(?i-u:(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?)";
const DAY: &str = r"[0-9]{1,2}(?:st|nd|rd|th)?";
const YEAR: &str = r"[0-9]{4}";
const AM_OR_PM: &str = r"(?i-u:[ap]m\b|[ap]\.m\.)";

fn written_date() -> String {
    let spellings = [
        format!("{MONTH} {{1,2}}{DAY}(?:,? {YEAR})?"),
        format!(r"{DAY}\.? (?:of )?{MONTH}(?:,? {YEAR})?"),
        format!("[0-9]{{1,2}}[-/]{MONTH}[-/][0-9]{{2}}(?:[0-9]{{2}})?"),
        format!("[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.]{YEAR}"),
        format!("{YEAR}[-/.](?:[0-9]{{1,2}}|{MONTH})[-/.][0-9]{{1,2}}"),
        format!("{YEAR}年[0-9]{{1,2}}月[0-9]{{1,2}}日"),
        r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|[0-9]{2}\.[0-9]{2}\.[0-9]{2}".to_owned(),
    ];
    format!(r"(?-u:\b)(?<date>{})", spellings.join("|"))
}

static WRITTEN_TIMES: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let date = written_date();
    let clock = format!(
        r"(?<clock>[0-9]{{1,2}}(?::[0-9]{{2}}(?::[0-9]{{2}}(?:\.[0-9]+)?)?(?:{SPACE}?{AM_OR_PM})?|{SPACE}?{AM_OR_PM}))"
    );
    let names = ZONE_NAMES.map(|(name, _)| name).join("|");
    let zone = regex(&format!(
        r"(?-u)^(?:Z| (?:GMT|UTC)[+-]\d\d?(?::?\d\d)?| (?:{names})| ?[+-]\d\d:?\d\d)"
    ));

    // The `date` command, and C's `ctime`, put the year last.
    let year_last =
        format!("{WEEKDAY}(?<date>{MONTH} {{1,2}}{DAY}) {clock}(?: (?:{names}))? (?<year>{YEAR})");
    // A web server's log has a colon between the date and the clock.
    let date_first = format!("{WEEKDAY}?{date}(?:,?{SPACE}{{1,2}}(?:(?:at|um|à|-|@) )?|:){clock}");
    let clock_first = format!(r"(?-u:\b){clock}(?: on |, ){WEEKDAY}?{date}");

    let spelling = |pattern: &String| Spelling {
        time: regex(pattern),
        zone: zone.clone(),
    };
    [year_last, date_first, clock_first]
        .iter()
        .map(spelling)
        .collect()
});

static ISO_DATE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)\d{4}-\d\d-\d\d"));
static WRITTEN_DATE: LazyLock<Regex> = LazyLock::new(|| regex(&written_date()));
/// The loggers of Python and Java put a comma before the fraction, and a space after it.
static COMMA_FRACTION: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)^,(?:\d{3}){1,3} "));

/// The times of one kind in a text, in order. None overlaps another.
pub fn find(kind: Kind, text: &str) -> Vec<Time> {
    let spellings = match kind {
        Kind::Timestamp => &TIMESTAMPS,
        Kind::WrittenTime => &WRITTEN_TIMES,
        Kind::Epoch => return find_epochs(text),
        _ => return Vec::new(),
    };
    // Where two overlap, the earlier spelling stays. So a date goes with the clock that follows it.
    let mut by_start = BTreeMap::<usize, Time>::new();
    for spelling in spellings.iter() {
        for groups in spelling.time.captures_iter(text) {
            let Some(time) = read_time(text, &groups, &spelling.zone) else {
                continue;
            };
            let nearest = by_start.range(..time.range.end).next_back();
            if nearest.is_none_or(|(_, other)| other.range.end <= time.range.start) {
                by_start.insert(time.range.start, time);
            }
        }
    }
    by_start.into_values().collect()
}

fn find_epochs(text: &str) -> Vec<Time> {
    let mut times = Vec::new();
    for range in kinds::matches_of(&kinds::EPOCH, text) {
        let readings = Vec::from_iter(Moment::of_epoch(&text[range.clone()]));
        times.push(Time { range, readings });
    }
    times
}

/// The dates such as `2026-03-01` in a text, each as the midnight that starts it.
pub fn find_dates(text: &str) -> Vec<Time> {
    midnights(&ISO_DATE, text)
}

/// The dates such as `March 1, 2026` in a text, each as the midnight that starts it.
pub fn find_written_dates(text: &str) -> Vec<Time> {
    midnights(&WRITTEN_DATE, text)
}

fn midnights(date: &Regex, text: &str) -> Vec<Time> {
    let mut times = Vec::new();
    for found in date.find_iter(text) {
        times.push(Time {
            range: found.range(),
            readings: moments(found.as_str(), TimeOfDay::MIDNIGHT, 0),
        });
    }
    times
}

fn moments(date: &str, time_of_day: TimeOfDay, offset_minutes: i32) -> Vec<Moment> {
    Date::readings(date)
        .into_iter()
        .map(|date| Moment::new(date, time_of_day, offset_minutes))
        .collect()
}

/// Gives `None` if the match is part of a longer number, or is no real date and time.
fn read_time(text: &str, groups: &Captures, zone_pattern: &Regex) -> Option<Time> {
    let mut range = groups.get_match().range();
    let before = &text[..range.start];
    if before.ends_with(is_digit) && !ends_with_escape(before) {
        return None;
    }
    if text[range.end..].starts_with(is_digit) {
        return None;
    }

    let mut clock = groups["clock"].to_owned();
    let mut time_of_day = TimeOfDay::read(&clock)?;
    let is_iso = groups["date"].starts_with(is_digit) && groups["date"].find('-') == Some(4);
    let is_in_csv = before.ends_with(',');
    let mut comma_fraction = None;
    if is_iso && !is_in_csv && time_of_day.has_seconds() && !time_of_day.has_fraction() {
        comma_fraction = comma_fraction_in(&text[range.end..]);
    }
    if let Some(fraction) = comma_fraction {
        clock += fraction;
        time_of_day = TimeOfDay::read(&clock)?;
        range.end += fraction.len();
    }

    let mut offset_minutes = 0;
    if let Some(found) = zone_pattern.find(&text[range.end..]) {
        let zone = Zone {
            text: found.as_str(),
            after: &text[range.end + found.end()..],
        };
        // People write a period as "09:00-11:00", and programs that write a zone also write seconds or a T.
        let is_as_people_write = !time_of_day.has_seconds() && !has_iso_t(groups);
        let is_period = is_as_people_write && zone.may_be_end_of_period();
        let is_log_text = comma_fraction.is_some() && zone.text == " UTC";
        if let Some(minutes) = zone.offset_minutes()
            && !is_period
            && !is_log_text
        {
            offset_minutes = minutes;
            range.end += zone.text.len();
        }
    }

    let year = groups.name("year").map_or("", |year| year.as_str());
    let date = format!("{} {year}", &groups["date"]);
    let readings = moments(&date, time_of_day, offset_minutes);
    (!readings.is_empty()).then_some(Time { range, readings })
}

/// Whether a T stands between the date and the clock, as only programs write it.
fn has_iso_t(groups: &Captures) -> bool {
    groups[0]
        .strip_prefix(&groups["date"])
        .is_some_and(|rest| rest.starts_with('T'))
}

/// Whether the text ends with an escape such as `%20` or `\u0022`, whose last digit is part of no number.
fn ends_with_escape(text: &str) -> bool {
    let bytes = text.as_bytes();
    matches!(bytes, [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _])
}

/// The fraction, with its comma, that `after_seconds` starts with.
fn comma_fraction_in(after_seconds: &str) -> Option<&str> {
    let fraction = COMMA_FRACTION.find(after_seconds)?.as_str().trim_end();
    let is_amount = CURRENCY.is_match(&after_seconds[fraction.len()..]);
    (!is_amount).then_some(fraction)
}
