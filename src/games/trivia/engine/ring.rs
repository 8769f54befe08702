//! The board's nouns: places, categories and rolls.

use std::fmt;

use super::Refusal;

const PLACES: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Pop,
    Science,
    Sports,
    Rock,
    Winning,
}

impl Category {
    /// In the order in which they repeat round the ring.
    pub const ON_THE_RING: [Self; 4] = [Self::Pop, Self::Science, Self::Sports, Self::Rock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pop => "Pop",
            Self::Science => "Science",
            Self::Sports => "Sports",
            Self::Rock => "Rock",
            Self::Winning => "Winning",
        }
    }
}

/// One of the twelve places of the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(u8);

impl Place {
    pub const START: Self = Self(0);

    pub fn new(number: i64) -> Result<Self, Refusal> {
        u8::try_from(number)
            .ok()
            .filter(|number| *number < PLACES)
            .map(Self)
            .ok_or(Refusal::NoSuchPlace)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..PLACES).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    pub fn category(self) -> Category {
        Category::ON_THE_RING[usize::from(self.0) % Category::ON_THE_RING.len()]
    }

    pub fn advanced(self, roll: Roll) -> Self {
        self.ahead(roll.0)
    }

    pub fn ahead(self, places: u8) -> Self {
        Self((self.0 + places) % PLACES)
    }
}

/// Anywhere that a free player can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Ring(Place),
    WinningPlace,
}

impl Spot {
    pub fn category(self) -> Category {
        match self {
            Self::Ring(place) => place.category(),
            Self::WinningPlace => Category::Winning,
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ring(place) => write!(formatter, "place {}", place.0),
            Self::WinningPlace => formatter.write_str("the winning place"),
        }
    }
}

/// What a six-sided die shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll(u8);

impl Roll {
    pub fn new(face: i64) -> Result<Self, Refusal> {
        u8::try_from(face)
            .ok()
            .filter(|face| (1..=6).contains(face))
            .map(Self)
            .ok_or(Refusal::NoSuchFace)
    }

    pub fn face(self) -> u8 {
        self.0
    }

    pub fn is_odd(self) -> bool {
        self.0 % 2 == 1
    }
}
