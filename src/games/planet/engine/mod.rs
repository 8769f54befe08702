//! The rules of Save the Planet. Pure: moves and dice come in, events or a refusal go out.

mod bank;
mod board;
mod cards;
mod game;
mod legality;
mod position;
mod turn;

pub use board::{Field, Kind, Level, SQUARES, Square};
pub use cards::{Card, Effect};
pub use game::{Game, Phase};
pub use position::{Holding, Player, Position, new_name};

use crate::games::name::Name;

pub type Points = u64;
/// A player's, or a team's, place in the order of play.
pub type Seat = usize;

pub const MIN_PLAYERS: usize = 2;
pub const MAX_PLAYERS: usize = 4;
pub const MAX_MEMBERS: usize = 4;
pub const OPENING_POINTS: Points = 500;
/// Each seat opens with this much more than the one before, which has an earlier pick of the squares.
pub const LATE_START_BONUS: Points = 50;
pub const START_REWARD: Points = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    Roll([u8; 2]),
    Buy(Square),
    Develop(Square),
    Sell(Square),
    Nothing,
    Propose(Trade),
    Accept,
    /// Turns down a trade, or a square on offer.
    Decline,
    Quit,
}

/// What the current player proposes to `partner`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trade {
    pub partner: Seat,
    pub offered: Goods,
    pub wanted: Goods,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Goods {
    pub squares: Vec<Square>,
    pub points: Points,
}

/// What the current player has to pay, and to whom. `None` is the bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Debt {
    pub creditor: Option<Seat>,
    pub points: Points,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    ReachingStart,
    Rent(Square),
    Card(Card),
    Purchase(Square),
    Development(Square, Level),
    Sale(Square),
    Trade,
    Quitting,
}

/// A player's side of a payment, with what they have after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Account {
    pub seat: Seat,
    pub balance: Points,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Rolled {
        seat: Seat,
        roller: Name,
        dice: [u8; 2],
    },
    Moved {
        seat: Seat,
        from: Square,
        steps: usize,
    },
    Landed {
        seat: Seat,
        square: Square,
        holding: Option<Holding>,
    },
    Drew(Seat, Card),
    /// The only way in which points change. `None` is the bank.
    Paid {
        payer: Option<Account>,
        payee: Option<Account>,
        points: Points,
        reason: Reason,
    },
    CannotPay(Seat, Debt),
    TookCustody(Seat, Square),
    Freed(Square),
    DidNothing(Seat),
    Proposed(Seat, Trade),
    Accepted(Seat),
    Declined(Seat),
    Offered(Seat, Square),
    PassedOver(Seat, Square),
    StayedFree(Square),
    TitleWon(Seat, Field),
    TitleLost(Seat, Field),
    WentOut(Seat),
    Quit(Seat),
    /// Everyone has now been round the board this many times.
    RoundCompleted(u32),
    Ended(Ending, Vec<Seat>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    LastStanding,
    FullyDeveloped,
}

/// Why a move or a position was not allowed. A refused move changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("a game is for 2 to 4 players or teams")]
    PlayerCount,
    #[error("a team has 1 to 4 members")]
    MemberCount,
    #[error("a name has 2 to 30 characters")]
    NameLength,
    #[error("a name needs a letter, and cannot have a comma or a control character")]
    NameCharacters,
    #[error("the name {0} is taken")]
    NameTaken(Name),
    #[error("{0}")]
    Impossible(&'static str),
    #[error("the game is over")]
    Over,
    #[error("there is no such player in the game")]
    NoSuchPlayer,
    #[error("the game is waiting for {0}")]
    OutOfTurn(Name),
    #[error("a die shows 1 to 6")]
    NoSuchFace,
    #[error("every turn begins with a roll")]
    MustRoll,
    #[error("the dice have been rolled")]
    AlreadyRolled,
    #[error("a debt must be paid first")]
    InDebt,
    #[error("an offer is waiting for an answer")]
    OfferWaiting,
    #[error("there is no such offer")]
    NoOffer,
    #[error("{0} is not for sale")]
    NotForSale(Square),
    #[error("{0} cannot pay {1} points")]
    CannotAfford(Name, Points),
    #[error("{0} does not hold {1}")]
    NotHeld(Name, Square),
    #[error("{0} does not hold all of {1}")]
    FieldIncomplete(Name, Field),
    #[error("{0} is not standing in {1}")]
    NotInField(Name, Field),
    #[error("{0} is fully developed")]
    FullyDeveloped(Square),
    #[error("holdings are sold only to raise a price or pay a debt")]
    NoNeedToSell,
    #[error("a trade needs another player")]
    NoPartner,
    #[error("a trade needs at least one square")]
    NoSquareTraded,
}
