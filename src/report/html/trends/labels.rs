//! Words for dates, durations and runs. Times are in UTC, so that they are the same on any machine.

use std::time::Duration;

use chrono::{DateTime, Datelike, Timelike, Utc};

use crate::{
    report::html::text::Time,
    trends::{Heading, Streak},
};

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
const LETTERS_OF_A_COMMIT: usize = 7;

fn moment_of(run: &Heading) -> DateTime<Utc> {
    let milliseconds = run.time.try_into().unwrap_or_default();
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default()
}

/// "3 Mar"
pub fn day(run: &Heading) -> String {
    let moment = moment_of(run);
    format!("{} {}", moment.day(), MONTHS[moment.month0() as usize])
}

/// "3 Mar 2026"
pub fn date(run: &Heading) -> String {
    format!("{} {}", day(run), moment_of(run).year())
}

/// "09:05"
pub fn clock(run: &Heading) -> String {
    let moment = moment_of(run);
    format!("{:02}:{:02}", moment.hour(), moment.minute())
}

/// "3 Mar 2026, 09:05"
pub fn date_and_clock(run: &Heading) -> String {
    format!("{}, {}", date(run), clock(run))
}

/// "1a2b3c4", or "1a2b3c4, edited". It is empty if the run has no commit.
pub fn commit(run: &Heading) -> String {
    let mut words: String = run.commit.chars().take(LETTERS_OF_A_COMMIT).collect();
    if !run.edits.is_empty() {
        words += ", edited";
    }
    words
}

/// "3 Mar 2026, 09:05 (1a2b3c4)"
pub fn run(run: &Heading) -> String {
    if run.commit.is_empty() {
        return date_and_clock(run);
    }
    format!("{} ({})", date_and_clock(run), commit(run))
}

/// "failing since 3 Mar 2026, 09:05 (1a2b3c4), for 4 runs"
pub fn failing_since(streak: &Streak) -> String {
    let since = run(streak.since);
    if streak.may_be_longer {
        return format!("failing since {since} or earlier");
    }
    let runs = crate::text::counted(streak.run_count, "run");
    format!("failing since {since}, for {runs}")
}

pub fn duration(milliseconds: u64) -> String {
    Time(Duration::from_millis(milliseconds)).words()
}

/// "12,345"
pub fn number(number: u64) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", self::number(number / 1000), number % 1000)
}
