use crate::{Folder, assert_has};

/// Every answer is "right", so that a script can choose it wherever it is shuffled to.
pub const QUESTIONS: &str = "Our quiz\n\nQUESTION;Category;Wrong;Answer\nP?;Pop;wrong;right\nS?;Science;wrong;right\n\
                             T?;Sports;wrong;right\nR?;Rock;wrong;right\nW?;Winning;wrong;right\n";

fn quiz(game: &str, entries: &str) -> String {
    let folder = Folder::new();
    folder.write("quiz.csv", QUESTIONS);
    folder.play(&format!("{game} --seed 42 --questions quiz.csv"), entries)
}

#[test]
fn a_standard_game_is_won_on_a_winning_question() {
    let screen = quiz(
        "trivia",
        &format!("Al\nBo\n\n{}right\n", "\nright\n".repeat(12)),
    );
    assert_has(
        &screen,
        "Al rolls a 4, moves to place 4 and is asked a Pop question.",
    );
    assert_has(&screen, "Winning: W?");
    assert_has(&screen, "Al wins after 13 turns!");
}

#[test]
fn a_classic_game_can_be_played_alone() {
    assert_has(
        &quiz("classic", &format!("Chet\n\n{}", "\nright\n".repeat(6))),
        "Chet wins after 6 turns!",
    );
}

#[test]
fn a_wrong_answer_is_corrected_and_penalised() {
    let screen = quiz("trivia", "Al\nBo\n\n\nwrong\n");
    assert_has(
        &screen,
        "✘ No, the answer is: right\nAl answers incorrectly and goes to the penalty box.",
    );
}

#[test]
fn a_bad_entry_says_why_and_asks_again() {
    let screen = quiz(
        "trivia",
        "\nAl\n\nAL\nBo\n\njump\n\nC\nQ\nN\nright\nQ\nY\nR\n",
    );
    for part in [
        "cannot be blank",
        "needs two players",
        "is taken",
        "Press Enter",
        "from A to B",
        "first gold coin",
    ] {
        assert_has(&screen, part);
    }
    assert!(screen.ends_with("[Y/N] > Y\nGoodbye.\n"), "{screen}");
}

#[test]
fn the_sixth_name_starts_the_game() {
    assert_has(
        &quiz("trivia", "A\nB\nC\nD\nE\nF\n"),
        "A starts the turn on place 0.",
    );
}

#[test]
fn a_bad_question_file_is_refused_with_each_problem() {
    let folder = Folder::new();
    folder.write("quiz.csv", &QUESTIONS.replace(";Rock;", ";Jazz;"));
    let errors = folder.refusal("play trivia --questions quiz.csv");
    assert_has(&errors, "error: quiz.csv:7: \"Jazz\" is no category");
    assert_has(
        &errors,
        "error: quiz.csv: the category Rock has no questions",
    );
}
