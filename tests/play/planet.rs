use crate::{Folder, PLANET_TURN, assert_has};

fn whole_game(seed: u32) -> String {
    Folder::new().play(
        &format!("planet --seed {seed}"),
        format!("N\n2\nAnn\nBen\n{}", PLANET_TURN.repeat(400)),
    )
}

#[test]
fn a_game_is_played_to_its_end() {
    let screen = whole_game(3);
    for part in [
        "Everyone has been round the board once",
        "is the last one standing",
        "Final ranking",
    ] {
        assert_has(&screen, part);
    }
}

#[test]
fn a_seed_gives_one_game() {
    assert_has(&whole_game(5), "Ann rolls 4 and 1, which makes 5.");
    assert_eq!(whole_game(3), whole_game(3));
}

#[test]
fn enter_rolls_but_never_gives_up_a_purchase() {
    let screen = Folder::new().play("planet --seed 5", "N\n2\nAnn\nBen\n\n\nB\n\n\n");
    assert_has(&screen, "Ann is now the custodian of Kelp Forest.");
    assert_has(&screen, "Ben does nothing.");
}

#[test]
fn a_bad_trade_says_why_and_asks_again() {
    let entries = "N\n2\nAnn\nBen\nR\nB\nR\nT\n9999\nwind\n300\nmoon\nkelp\nY\n";
    let screen = Folder::new().play("planet --seed 5", entries);
    for part in [
        "Ben cannot pay 9999 points",
        "Ben does not hold Wind Farm",
        "\"moon\"",
        "Ben is now the custodian",
    ] {
        assert_has(&screen, part);
    }
}
