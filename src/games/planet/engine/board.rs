//! The board as data: its squares, fields, prices and rents.

use std::fmt;

use super::Points;

pub const SQUARES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Recycling,
    Oceans,
    Wildlife,
    Energy,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Recycling, Self::Oceans, Self::Wildlife, Self::Energy];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|field| field.to_string().eq_ignore_ascii_case(name))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Recycling => "Queen of Recycling",
            Self::Oceans => "Guardian of the Oceans",
            Self::Wildlife => "Champion of Wildlife",
            Self::Energy => "Wizard of Energy",
        }
    }

    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        Square::all().filter(move |square| square.field() == Some(self))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

/// How far a square is developed: not at all, one to three times, and then the major development.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    pub const MAJOR: Self = Self(4);

    pub fn new(developments: u8) -> Option<Self> {
        (developments <= Self::MAJOR.0).then_some(Self(developments))
    }

    pub fn developments(self) -> u8 {
        self.0
    }

    pub fn next(self) -> Option<Self> {
        Self::new(self.0 + 1)
    }
}

/// A square that can be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Project {
    pub field: Field,
    pub price: Points,
    /// What each of the first three developments costs.
    pub development: Points,
    pub major_development: Points,
    /// By level, from undeveloped to major.
    pub rents: [Points; 5],
}

impl Project {
    pub fn rent(&self, level: Level) -> Points {
        self.rents[usize::from(level.0)]
    }

    /// What the development that reaches `level` costs.
    pub fn cost_of(&self, level: Level) -> Points {
        if level == Level::MAJOR {
            self.major_development
        } else {
            self.development
        }
    }

    /// What the bank pays: half of the price and of the developments.
    pub fn resale(&self, level: Level) -> Points {
        (self.price
            + (1..=level.0)
                .map(|reached| self.cost_of(Level(reached)))
                .sum::<Points>())
            / 2
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Start,
    Chance,
    Rest,
    Project(Project),
}

const fn project(field: Field, price: Points, development: Points, rents: [Points; 5]) -> Kind {
    Kind::Project(Project {
        field,
        price,
        development,
        major_development: 2 * development,
        rents,
    })
}

/// Saves and scenarios refer to squares by these names.
static BOARD: [(&str, Kind); SQUARES] = [
    ("Start", Kind::Start),
    (
        "Bottle Bank",
        project(Field::Recycling, 120, 100, [30, 500, 900, 1400, 2000]),
    ),
    (
        "Compost Heap",
        project(Field::Recycling, 120, 100, [30, 500, 900, 1400, 2000]),
    ),
    (
        "Repair Shop",
        project(Field::Recycling, 160, 100, [40, 600, 1000, 1500, 2200]),
    ),
    ("East Chance", Kind::Chance),
    (
        "Kelp Forest",
        project(Field::Oceans, 200, 140, [50, 700, 1300, 1900, 2700]),
    ),
    (
        "Coral Reef",
        project(Field::Oceans, 220, 140, [60, 750, 1400, 2000, 2800]),
    ),
    ("Picnic Spot", Kind::Rest),
    (
        "Bee Meadow",
        project(Field::Wildlife, 240, 160, [60, 700, 1200, 1800, 2600]),
    ),
    (
        "Otter River",
        project(Field::Wildlife, 240, 160, [60, 700, 1200, 1800, 2600]),
    ),
    (
        "Rainforest",
        project(Field::Wildlife, 280, 160, [70, 800, 1400, 2000, 2800]),
    ),
    ("West Chance", Kind::Chance),
    (
        "Wind Farm",
        project(Field::Energy, 320, 200, [80, 900, 1600, 2300, 3200]),
    ),
    (
        "Solar Park",
        project(Field::Energy, 360, 200, [90, 1000, 1800, 2500, 3500]),
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(usize);

impl Square {
    pub const START: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..SQUARES).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|square| square.name().eq_ignore_ascii_case(name))
    }

    pub fn index(self) -> usize {
        self.0
    }

    pub fn name(self) -> &'static str {
        BOARD[self.0].0
    }

    pub fn kind(self) -> &'static Kind {
        &BOARD[self.0].1
    }

    pub fn project(self) -> Option<&'static Project> {
        match self.kind() {
            Kind::Project(project) => Some(project),
            _ => None,
        }
    }

    pub fn field(self) -> Option<Field> {
        self.project().map(|project| project.field)
    }

    /// Nothing, for a square that cannot be held.
    pub fn price(self) -> Points {
        self.project().map_or(0, |project| project.price)
    }

    pub fn ahead(self, steps: usize) -> Self {
        Self((self.0 + steps) % SQUARES)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
