use crate::{Folder, PLANET_TURN, assert_has, saves::VERSION_1};

/// Names that hold Gherkin's syntax, or words of the steps.
const AWKWARD_NAMES: [&str; 8] = [
    "Tom and Jerry",
    r"a|b\n\",
    "<x> \"y\" #z",
    "it is",
    "the players are",
    "al buys milk",
    "@bo offers 1 to x for y",
    "山田 ßeta",
];

impl Folder {
    fn record(&self, name: &str, args: &str, entries: &str) -> String {
        let file = format!("games/{name}.feature");
        self.play(&format!("{args} --record {file}"), entries);
        self.read(&file)
    }

    fn assert_recordings_pass(&self) {
        self.run("build --features games", "").success();
    }
}

#[test]
fn a_game_left_at_any_early_moment_passes() {
    let folder = Folder::new();
    let planet = "N\n3\nAnn\nBen\nCleo\nR\nB\nR\nT\n300\nkelp\nY\nR\nN\nN\nB\nQ\nY\nR\nQ\nY\n";
    let trivia = "Al\nBo\n\n\nA\n\nB\n\nC\n";
    for (game, entries) in [("planet", planet), ("trivia", trivia), ("classic", trivia)] {
        let empty = folder.record(game, game, "");
        assert_has(&empty, "Then the game has 0 players");
        for (end, _) in entries.match_indices('\n') {
            folder.record(
                &format!("{game}-{end}"),
                &format!("{game} --seed 5"),
                &entries[..=end],
            );
        }
    }
    folder.assert_recordings_pass();
}

#[test]
fn whole_games_pass_whatever_the_names_are() {
    let folder = Folder::new();
    let (answers, turns) = ("\nA\n".repeat(600), PLANET_TURN.repeat(150));
    for (seed, names) in AWKWARD_NAMES.chunks(4).enumerate() {
        let [first, second, third, fourth] = names else {
            unreachable!()
        };
        let names = names.join("\n");
        let trivia = folder.record(
            &format!("trivia-{seed}"),
            "trivia --seed 1",
            &format!("{names}\n\n{answers}"),
        );
        let entries = format!("{names}\nDoe, Jo\n\n{answers}");
        let classic = folder.record(&format!("classic-{seed}"), "classic --seed 1", &entries);
        let quits = "R\nN\nN\nN\nN\nQ\nY\n".repeat(9);
        let entries = format!("N\n4\n{names}\nR\nB\nR\nT\n300\nkelp\nY\n{turns}{quits}");
        let planet = folder.record(&format!("planet-{seed}"), "planet --seed 5", &entries);
        let entries = format!("N\nT\n2\n{first}\n{second}\nJo\n\n{third}\n{fourth}\n\n{turns}");
        let teams = folder.record(&format!("teams-{seed}"), "planet --seed 3", &entries);
        [trivia, classic, planet, teams]
            .iter()
            .for_each(|feature| assert_has(feature, " wins the game"));
    }
    folder.assert_recordings_pass();
}

#[test]
fn a_resumed_game_states_where_it_stood_and_passes() {
    let folder = Folder::new();
    // Rich enough to last until a card is drawn.
    folder.write(
        "saves/slot-1.json",
        &VERSION_1.replace("\"points\": 200", "\"points\": 9000"),
    );
    let turns = PLANET_TURN.repeat(40);
    assert_has(
        &folder.record("at-once", "planet", "S\n1\nR\nS\n2\n"),
        "begins as custodian of",
    );
    assert_has(
        &folder.record("before-the-roll", "planet", &format!("S\n1\n{turns}")),
        "the top chance card",
    );
    assert_has(
        &folder.record("after-the-roll", "planet", &format!("S\n2\n{turns}")),
        "has already moved",
    );
    folder.assert_recordings_pass();
}

#[test]
fn a_recording_fails_when_an_outcome_differs() {
    let folder = Folder::new();
    let planet = folder.record("planet", "planet --seed 5", "N\n2\nAnn\nBen\nR\nB\n");
    let trivia = folder.record("trivia", "trivia --seed 42", "Al\nBo\n\n\n");
    for changed in [
        planet.replace("has 300 points", "has 301 points"),
        trivia.replace("Pop ", "Rock"),
    ] {
        folder.write("changed.feature", &changed);
        folder.run("build --features changed.feature", "").code(1);
    }
}

#[test]
fn a_file_is_not_overwritten_on_piped_input() {
    let folder = Folder::new();
    folder.write("mine.feature", "mine");
    folder
        .run("play trivia --record mine.feature", "Y\nY\n")
        .code(2);
    assert_eq!(folder.read("mine.feature"), "mine");
}
