//! The rules of Trivia. Pure: rolls and answers come in, events or a refusal go out.

mod classic;
mod game;
mod ring;
mod standard;

pub use game::{Game, Start};
pub use ring::{Category, Place, Roll, Spot};

use crate::games::name::Name;

pub const MAX_PLAYERS: usize = 6;
pub const COINS_TO_FINISH: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    Standard,
    Classic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: Name,
    pub coins: u8,
    /// Where the player stands, or came from if they are in the standard rules' penalty box.
    pub spot: Spot,
    pub penalty: Option<Penalty>,
}

/// One stay in the penalty box, or in jail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Penalty {
    /// Even rolls so far. The standard rules count them.
    even_rolls: u8,
    /// Whether this turn's roll was odd. Under the classic rules a correct answer then frees the player.
    may_leave: bool,
}

/// What happened to the player whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Moved { from: Place, by: Roll, to: Place },
    Asked(Category),
    EarnedCoin { total: u8 },
    Penalised,
    StayedPenalised,
    RolledLastEven,
    MayLeave,
    Released,
    Returned(Spot),
    ReachedWinningPlace,
    Won,
}

/// Why an action was not allowed. A refused action changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the game has started")]
    Started,
    #[error("the game is over")]
    Over,
    #[error("the game is full")]
    Full,
    #[error("a name cannot be blank")]
    BlankName,
    #[error("the name is taken")]
    NameTaken,
    #[error("there is no such player")]
    NoSuchPlayer,
    #[error("the game needs two players")]
    TooFewPlayers,
    #[error("{0} has the turn")]
    OutOfTurn(Name),
    #[error("a question is waiting")]
    QuestionWaiting,
    #[error("no question is waiting")]
    NoQuestion,
    #[error("a die shows 1 to 6")]
    NoSuchFace,
    #[error("the places are numbered 0 to 11")]
    NoSuchPlace,
    #[error("nobody can start with that many coins")]
    TooManyCoins,
    #[error("six coins put a player in the winning place")]
    OffTheRing,
}

impl Penalty {
    pub fn even_rolls(self) -> u8 {
        self.even_rolls
    }

    pub fn may_leave(self) -> bool {
        self.may_leave
    }
}

impl Player {
    fn earn_coin(&mut self) -> Event {
        self.coins += 1;
        Event::EarnedCoin { total: self.coins }
    }

    /// Moves round the ring and brings the question of the place reached.
    fn land(&mut self, from: Place, by: Roll) -> [Event; 2] {
        let to = from.advanced(by);
        self.spot = Spot::Ring(to);
        [Event::Moved { from, by, to }, Event::Asked(to.category())]
    }

    fn penalise(&mut self) -> Event {
        self.penalty = Some(Penalty::default());
        Event::Penalised
    }

    fn release(&mut self) -> Event {
        self.penalty = None;
        Event::Released
    }
}
