//! The chance cards, as data.

use std::fmt;

use super::Points;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Collect(Points),
    Pay(Points),
    PayForEachSquare(Points),
    PayForEachDevelopment(Points),
    GoToStart,
}

/// Saves and scenarios refer to cards by these names.
const CARDS: [(&str, Effect); 10] = [
    ("Research Grant", Effect::Collect(150)),
    ("Oil Spill", Effect::Pay(200)),
    ("Night Train", Effect::GoToStart),
    ("Inspection", Effect::PayForEachSquare(40)),
    ("Beach Clean", Effect::Collect(50)),
    ("Heatwave", Effect::Pay(100)),
    ("Green Award", Effect::Collect(100)),
    ("Storm Damage", Effect::PayForEachDevelopment(50)),
    ("Forest Fire", Effect::Pay(250)),
    ("Bake Sale", Effect::Collect(30)),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card(usize);

impl Card {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CARDS.len()).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|card| CARDS[card.0].0.eq_ignore_ascii_case(name))
    }

    pub fn effect(self) -> Effect {
        CARDS[self.0].1
    }
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(CARDS[self.0].0)
    }
}
