//! Who stands where and holds what: all that a save keeps, and what can be read from it.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use super::{
    Card, Field, LATE_START_BONUS, Level, MAX_MEMBERS, MAX_PLAYERS, MIN_PLAYERS, OPENING_POINTS,
    Points, Refusal, SQUARES, Seat, Square,
};
use crate::games::{name::Name, words::is_control};

/// Far beyond what play can reach, and low enough that no sum overflows.
const MOST_OPENING_POINTS: Points = 1_000_000_000_000_000;

/// One token with one purse: a person, or a team.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: Name,
    /// A team's members, beginning with the one who rolls next. Empty for a person.
    pub members: Vec<Name>,
    pub points: Points,
    pub square: Square,
    pub laps: u32,
    pub out: bool,
}

impl Player {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            members: Vec::new(),
            points: 0,
            square: Square::START,
            laps: 0,
            out: false,
        }
    }

    pub fn roller(&self) -> &Name {
        self.members.first().unwrap_or(&self.name)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.name].into_iter().chain(&self.members)
    }
}

/// Checks the name of a player, team or member who would join `players`.
pub fn new_name(text: &str, players: &[Player]) -> Result<Name, Refusal> {
    let name = Name::new(text).ok_or(Refusal::NameLength)?;
    let text = name.as_str();
    if !(2..=30).contains(&text.nfc().count()) {
        Err(Refusal::NameLength)
    } else if !text.contains(char::is_alphabetic) || text.contains(',') || text.contains(is_control)
    {
        Err(Refusal::NameCharacters)
    } else if let Some(taken) = players
        .iter()
        .flat_map(Player::names)
        .find(|taken| taken.answers_to(text))
    {
        Err(Refusal::NameTaken(taken.clone()))
    } else {
        Ok(name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holding {
    pub custodian: Seat,
    pub level: Level,
}

/// Anyone may draw up a position. A [`Game`](super::Game) accepts only one that makes sense.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub players: Vec<Player>,
    /// By the index of the square.
    pub holdings: [Option<Holding>; SQUARES],
    /// From the top down.
    pub deck: Vec<Card>,
    pub current: Seat,
    /// Whether the current player has rolled.
    pub moved: bool,
    /// Counted from 1.
    pub turn: u32,
    /// How many times everyone had been round the board when the last turn ended.
    pub rounds: u32,
}

impl Position {
    pub fn opening(mut players: Vec<Player>, deck: Vec<Card>) -> Self {
        for (earlier, player) in (0..).zip(&mut players) {
            player.points = OPENING_POINTS + earlier * LATE_START_BONUS;
        }
        Self {
            players,
            holdings: [None; SQUARES],
            deck,
            current: 0,
            moved: false,
            turn: 1,
            rounds: 0,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Refusal> {
        if self.players.len() > MAX_PLAYERS || self.active().count() < MIN_PLAYERS {
            return Err(Refusal::PlayerCount);
        }
        let has_teams = self.players.iter().any(|player| !player.members.is_empty());
        if has_teams
            && !self
                .players
                .iter()
                .all(|team| (1..=MAX_MEMBERS).contains(&team.members.len()))
        {
            return Err(Refusal::MemberCount);
        }
        let mut named = Vec::new();
        for name in self.players.iter().flat_map(Player::names) {
            named.push(Player::new(new_name(name.as_str(), &named)?));
        }
        let flaw = if !self.is_active(self.current) {
            "the turn belongs to nobody in the game"
        } else if self
            .holdings
            .iter()
            .flatten()
            .any(|holding| !self.is_active(holding.custodian))
        {
            "a custodian is not in the game"
        } else if Square::all()
            .any(|square| square.project().is_none() && self.holding(square).is_some())
        {
            "only the squares of a field can be held"
        } else if self.deck.len() != Card::all().count()
            || !Card::all().all(|card| self.deck.contains(&card))
        {
            "the deck has each card once"
        } else if self
            .players
            .iter()
            .any(|player| player.points > MOST_OPENING_POINTS)
        {
            "no game could reach that many points"
        } else if self.is_fully_developed() {
            "a game with every square fully developed is over"
        } else {
            return Ok(());
        };
        Err(Refusal::Impossible(flaw))
    }

    pub fn name(&self, seat: Seat) -> &Name {
        &self.players[seat].name
    }

    pub fn is_active(&self, seat: Seat) -> bool {
        self.players.get(seat).is_some_and(|player| !player.out)
    }

    /// The seats of those who are still in the game.
    pub fn active(&self) -> impl Iterator<Item = Seat> {
        (0..self.players.len()).filter(|seat| self.is_active(*seat))
    }

    /// Those still in the game who play after the current player, in that order.
    pub fn others(&self) -> impl Iterator<Item = Seat> {
        let seats = self.players.len();
        (1..seats)
            .map(move |later| (self.current + later) % seats)
            .filter(|seat| self.is_active(*seat))
    }

    pub fn holding(&self, square: Square) -> Option<Holding> {
        self.holdings[square.index()]
    }

    pub fn holds(&self, seat: Seat, square: Square) -> bool {
        self.holding(square)
            .is_some_and(|holding| holding.custodian == seat)
    }

    pub fn level(&self, square: Square) -> Level {
        self.holding(square)
            .map_or_else(Level::default, |holding| holding.level)
    }

    pub fn is_free(&self, square: Square) -> bool {
        square.project().is_some() && self.holding(square).is_none()
    }

    pub fn squares_of(&self, seat: Seat) -> impl Iterator<Item = Square> {
        Square::all().filter(move |square| self.holds(seat, *square))
    }

    pub fn developments_of(&self, seat: Seat) -> u64 {
        self.squares_of(seat)
            .map(|square| u64::from(self.level(square).developments()))
            .sum()
    }

    pub fn held_in(&self, seat: Seat, field: Field) -> usize {
        field
            .squares()
            .filter(|square| self.holds(seat, *square))
            .count()
    }

    pub fn holds_all(&self, seat: Seat, field: Field) -> bool {
        field.squares().all(|square| self.holds(seat, square))
    }

    /// To the nearest whole percent.
    pub fn share(&self, seat: Seat, field: Field) -> usize {
        let squares = field.squares().count();
        (100 * self.held_in(seat, field) + squares / 2) / squares
    }

    pub fn title_holder(&self, field: Field) -> Option<Seat> {
        self.active()
            .find(|seat| 2 * self.held_in(*seat, field) > field.squares().count())
    }

    pub fn rent(&self, square: Square) -> Points {
        square
            .project()
            .map_or(0, |project| project.rent(self.level(square)))
    }

    pub fn resale(&self, square: Square) -> Points {
        square
            .project()
            .map_or(0, |project| project.resale(self.level(square)))
    }

    /// The level that developing would reach, and what it would cost.
    pub fn next_development(&self, square: Square) -> Option<(Level, Points)> {
        let level = self.level(square).next()?;
        Some((level, square.project()?.cost_of(level)))
    }

    /// The points that a player would have after selling everything.
    pub fn means(&self, seat: Seat) -> Points {
        self.players[seat].points
            + self
                .squares_of(seat)
                .map(|square| self.resale(square))
                .sum::<Points>()
    }

    pub fn is_fully_developed(&self) -> bool {
        Square::all().all(|square| self.next_development(square).is_none())
    }

    /// Each seat with its rank, best first: by squares held, then by points. Equals share a rank.
    pub fn ranking(&self) -> Vec<(usize, Seat)> {
        let key = |seat| {
            Reverse((
                self.is_active(seat),
                self.squares_of(seat).count(),
                self.players[seat].points,
            ))
        };
        let seats = 0..self.players.len();
        let rank = |seat| {
            1 + seats
                .clone()
                .filter(|other| key(*other) < key(seat))
                .count()
        };
        let mut ranking: Vec<_> = seats.clone().map(|seat| (rank(seat), seat)).collect();
        ranking.sort_unstable();
        ranking
    }
}
