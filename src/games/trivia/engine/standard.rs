//! What a roll and an answer do under the standard rules (Stories 15 to 27).

use super::{COINS_TO_FINISH, Event, Player, Roll, Spot};

const EVEN_ROLLS_TO_RETURN: u8 = 3;

pub fn roll(player: &mut Player, roll: Roll) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(penalty) = &mut player.penalty {
        if !roll.is_odd() {
            penalty.even_rolls += 1;
            if penalty.even_rolls < EVEN_ROLLS_TO_RETURN {
                return vec![Event::StayedPenalised];
            }
            return vec![
                Event::RolledLastEven,
                player.release(),
                Event::Returned(player.spot),
            ];
        }
        events.push(player.release());
    }
    match player.spot {
        Spot::Ring(from) => events.extend(player.land(from, roll)),
        Spot::WinningPlace => events.push(Event::Returned(Spot::WinningPlace)),
    }
    events
}

pub fn answer(player: &mut Player, correct: bool) -> Vec<Event> {
    if !correct {
        return vec![player.penalise()];
    }
    if player.spot == Spot::WinningPlace {
        return vec![Event::Won];
    }
    let mut events = vec![player.earn_coin()];
    if player.coins == COINS_TO_FINISH {
        player.spot = Spot::WinningPlace;
        events.push(Event::ReachedWinningPlace);
    }
    events
}
