//! What both rule sets share: the table of players, and whose move it is.

use super::{
    COINS_TO_FINISH, Category, Event, MAX_PLAYERS, Place, Player, Refusal, Roll, Rules, Spot,
    classic, standard,
};
use crate::games::name::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    players: Vec<Player>,
    current: usize,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Gathering,
    TurnBegins,
    Asked(Category),
    Won,
}

/// A head start or a handicap, given before the game starts.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    On(Place),
    WithCoins(i64),
    Penalised,
}

impl Game {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            players: Vec::new(),
            current: 0,
            phase: Phase::Gathering,
        }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The seat of the player whose turn it is, or who won.
    pub fn current(&self) -> usize {
        self.current
    }

    pub fn has_started(&self) -> bool {
        self.phase != Phase::Gathering
    }

    pub fn winner(&self) -> Option<&Player> {
        (self.phase == Phase::Won).then(|| &self.players[self.current])
    }

    /// The question that waits for the current player.
    pub fn question(&self) -> Option<Category> {
        match self.phase {
            Phase::Asked(category) => Some(category),
            Phase::Won => None,
            Phase::Gathering | Phase::TurnBegins => {
                let player = self.players.get(self.current)?;
                (player.spot == Spot::WinningPlace && player.penalty.is_none())
                    .then(|| player.spot.category())
            }
        }
    }

    pub fn join(&mut self, name: &str) -> Result<(), Refusal> {
        self.require_gathering()?;
        let name = Name::new(name).ok_or(Refusal::BlankName)?;
        if self
            .players
            .iter()
            .any(|player| player.name.answers_to(name.as_str()))
        {
            return Err(Refusal::NameTaken);
        }
        if self.players.len() == MAX_PLAYERS {
            return Err(Refusal::Full);
        }
        self.players.push(Player {
            name,
            coins: 0,
            spot: Spot::Ring(Place::START),
            penalty: None,
        });
        Ok(())
    }

    pub fn leave(&mut self, seat: usize) -> Result<(), Refusal> {
        self.require_gathering()?;
        self.players.get(seat).ok_or(Refusal::NoSuchPlayer)?;
        self.players.remove(seat);
        Ok(())
    }

    /// Sets up a position that play could have reached.
    pub fn arrange(&mut self, seat: usize, start: Start) -> Result<(), Refusal> {
        self.require_gathering()?;
        let player = self.players.get_mut(seat).ok_or(Refusal::NoSuchPlayer)?;
        match start {
            Start::Penalised => _ = player.penalise(),
            _ if player.spot == Spot::WinningPlace => return Err(Refusal::OffTheRing),
            Start::On(place) => player.spot = Spot::Ring(place),
            Start::WithCoins(coins) => match u8::try_from(coins) {
                Ok(coins @ ..COINS_TO_FINISH) => player.coins = coins,
                Ok(COINS_TO_FINISH) if self.rules == Rules::Standard => {
                    (player.coins, player.spot) = (COINS_TO_FINISH, Spot::WinningPlace);
                }
                _ => return Err(Refusal::TooManyCoins),
            },
        }
        Ok(())
    }

    pub fn roll(&mut self, seat: usize, roll: Roll) -> Result<Vec<Event>, Refusal> {
        self.require_turn(seat)?;
        if self.question().is_some() {
            return Err(Refusal::QuestionWaiting);
        }
        let events = match self.rules {
            Rules::Standard => standard::roll(&mut self.players[seat], roll),
            Rules::Classic => classic::roll(&mut self.players[seat], roll),
        };
        Ok(self.carry_on(events))
    }

    pub fn answer(&mut self, seat: usize, correct: bool) -> Result<Vec<Event>, Refusal> {
        self.require_turn(seat)?;
        self.question().ok_or(Refusal::NoQuestion)?;
        let events = match self.rules {
            Rules::Standard => standard::answer(&mut self.players[seat], correct),
            Rules::Classic => classic::answer(&mut self.players[seat], correct),
        };
        Ok(self.carry_on(events))
    }

    /// The turn goes on only if a question was asked, and passes on unless the game was won.
    fn carry_on(&mut self, events: Vec<Event>) -> Vec<Event> {
        self.phase = match events.last() {
            Some(Event::Asked(category)) => Phase::Asked(*category),
            Some(Event::Won) => Phase::Won,
            _ => {
                self.current = (self.current + 1) % self.players.len();
                Phase::TurnBegins
            }
        };
        events
    }

    fn require_gathering(&self) -> Result<(), Refusal> {
        if self.has_started() {
            Err(Refusal::Started)
        } else {
            Ok(())
        }
    }

    fn require_turn(&self, seat: usize) -> Result<(), Refusal> {
        self.players.get(seat).ok_or(Refusal::NoSuchPlayer)?;
        if self.phase == Phase::Won {
            Err(Refusal::Over)
        } else if self.rules == Rules::Standard && self.players.len() < 2 {
            Err(Refusal::TooFewPlayers)
        } else if seat == self.current {
            Ok(())
        } else {
            Err(Refusal::OutOfTurn(self.players[self.current].name.clone()))
        }
    }
}
