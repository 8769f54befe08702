//! What a roll and an answer do under the classic rules (C1 to C8).

use super::{COINS_TO_FINISH, Event, Player, Roll, Spot};

pub fn roll(player: &mut Player, roll: Roll) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(penalty) = &mut player.penalty {
        penalty.may_leave = roll.is_odd();
        if !penalty.may_leave {
            return vec![Event::StayedPenalised, Event::Asked(player.spot.category())];
        }
        events.push(Event::MayLeave);
    }
    if let Spot::Ring(from) = player.spot {
        events.extend(player.land(from, roll));
    }
    events
}

pub fn answer(player: &mut Player, correct: bool) -> Vec<Event> {
    let mut events = match player.penalty {
        None if correct => vec![player.earn_coin()],
        None => vec![player.penalise()],
        Some(penalty) if correct && penalty.may_leave => vec![player.earn_coin(), player.release()],
        Some(_) => vec![Event::StayedPenalised],
    };
    if player.coins == COINS_TO_FINISH {
        events.push(Event::Won);
    }
    events
}
