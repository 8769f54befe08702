//! Reads a date and a time of day as a moment, so that two spellings of one time can be compared.

use super::unset;

const SECOND: i128 = 1_000_000_000;
const MINUTE: i128 = 60 * SECOND;
const DAY: i128 = 24 * 60 * MINUTE;
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
/// The year of a date that is written without one. It has a 29th of February.
const ANY_YEAR: i64 = 2000;

#[derive(Clone, Copy)]
pub struct Moment {
    /// The nanoseconds since 1970 that a clock in its own zone shows.
    on_the_clock: i128,
    /// How far its zone is ahead of UTC, in nanoseconds.
    offset: i128,
    /// What its last digit is worth, in nanoseconds.
    precision: i128,
    pub is_unset: bool,
}

impl Moment {
    pub fn new(date: Date, time: TimeOfDay, offset_minutes: i32) -> Self {
        Self {
            on_the_clock: date.days_since_1970() * DAY + time.since_midnight,
            offset: i128::from(offset_minutes) * MINUTE,
            precision: time.precision,
            is_unset: unset::is_time(date, time.since_midnight == 0),
        }
    }

    /// Reads a count since 1970: ten digits of seconds, and then any digits of a fraction.
    pub fn of_epoch(text: &str) -> Option<Self> {
        let digits = text.replace('.', "");
        let (seconds, fraction) = digits.split_at_checked(10)?;
        let seconds: i128 = seconds.parse().ok()?;
        let fraction = TimeOfDay::of_fraction(fraction)?;
        Some(Self {
            on_the_clock: seconds * SECOND + fraction.since_midnight,
            offset: 0,
            precision: fraction.precision,
            is_unset: seconds == i128::from(i32::MAX),
        })
    }

    /// Whether this is a way to write `other`: in any zone, without its zone, or with fewer digits.
    pub fn spells(self, other: Self) -> bool {
        let is_same = |own: i128, others: i128| others - others.rem_euclid(self.precision) == own;
        let in_own_zone = other.on_the_clock - other.offset + self.offset;
        is_same(self.on_the_clock, in_own_zone) || is_same(self.on_the_clock, other.on_the_clock)
    }
}

#[derive(Clone, Copy)]
pub struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Date {
    /// Every real date that the text may mean. `03/04/2026` has two readings, and `0000-00-00` has none.
    pub fn readings(text: &str) -> Vec<Self> {
        let numbers = numbers_in(text);
        let is_year = |number: &str| number.len() == 4;

        let mut readings = Vec::new();
        match (month_in(text), &numbers[..]) {
            (Some(month), [day]) => readings.push(Self::new(ANY_YEAR, month, number(day))),
            (Some(month), [year, day]) if is_year(year) => {
                readings.push(Self::new(number(year), month, number(day)));
            }
            (Some(month), [day, year]) => {
                readings.push(Self::new(full_year(year), month, number(day)));
            }
            (None, [year, month, day]) if is_year(year) => {
                readings.push(Self::new(number(year), number(month), number(day)));
            }
            (None, [first, second, year]) => {
                readings.push(Self::new(full_year(year), number(first), number(second)));
                readings.push(Self::new(full_year(year), number(second), number(first)));
            }
            _ => {}
        }
        readings.retain(|date| (1..=12).contains(&date.month) && (1..=31).contains(&date.day));
        readings
    }

    fn new(year: i64, month: i64, day: i64) -> Self {
        Self { year, month, day }
    }

    fn days_since_1970(self) -> i128 {
        const DAYS_FROM_YEAR_0_TO_1970: i64 = 719_468;

        // Years are counted from March, so that the leap day is the last of its year.
        let year = if self.month < 3 {
            self.year - 1
        } else {
            self.year
        };
        let months_since_march = (self.month + 9) % 12;
        let days_since_march = (153 * months_since_march + 2) / 5 + self.day - 1;
        let leap_days = year / 4 - year / 100 + year / 400;
        i128::from(365 * year + leap_days + days_since_march - DAYS_FROM_YEAR_0_TO_1970)
    }
}

/// Both fields are in nanoseconds.
#[derive(Clone, Copy)]
pub struct TimeOfDay {
    since_midnight: i128,
    precision: i128,
}

impl TimeOfDay {
    pub const MIDNIGHT: Self = Self {
        since_midnight: 0,
        precision: MINUTE,
    };

    /// Reads `08:46`, `08:46:10.507` or `8 PM`. Gives `None` for what no clock shows, such as `45:30`.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace("%3a", ":");
        let numbers = numbers_in(&text);
        let field = |index: usize| numbers.get(index).map_or(0, |digits| number(digits));

        let mut hour = field(0);
        if text.contains('p') {
            hour = hour % 12 + 12;
        } else if text.contains('a') {
            hour %= 12;
        }
        if field(0) > 24 || field(1) > 59 || field(2) > 60 {
            return None;
        }

        let seconds = i128::from(hour * 3600 + field(1) * 60 + field(2));
        let mut time = Self::of_fraction(numbers.get(3).unwrap_or(&""))?;
        time.since_midnight += seconds * SECOND;
        if numbers.len() < 3 {
            time.precision = MINUTE;
        }
        Some(time)
    }

    /// Reads the digits after a second's decimal point, of which there may be none.
    fn of_fraction(digits: &str) -> Option<Self> {
        let digits = &digits[..digits.len().min(9)];
        Some(Self {
            since_midnight: format!("{digits:0<9}").parse().ok()?,
            precision: SECOND / 10_i128.pow(digits.len() as u32),
        })
    }

    pub fn has_seconds(self) -> bool {
        self.precision <= SECOND
    }

    pub fn has_fraction(self) -> bool {
        self.precision < SECOND
    }
}

fn numbers_in(text: &str) -> Vec<&str> {
    text.split(|character: char| !character.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect()
}

fn number(digits: &str) -> i64 {
    digits.parse().unwrap_or_default()
}

/// A year of two digits is one from 1969 to 2068, as in POSIX.
fn full_year(digits: &str) -> i64 {
    match (digits.len(), number(digits)) {
        (2, year @ 69..) => 1900 + year,
        (2, year) => 2000 + year,
        (_, year) => year,
    }
}

fn month_in(text: &str) -> Option<i64> {
    let text = text.to_ascii_lowercase();
    let index = MONTHS.iter().position(|month| text.contains(month))?;
    Some(index as i64 + 1)
}
