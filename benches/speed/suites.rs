//! Generates the suites.

use std::{
    fs,
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Twenty scenarios a file.
    ManyFiles,
    OneFile,
    OutlineRows,
    TurnsInAGame,
    /// As `ManyFiles`, in sentences that nobody has defined.
    Undefined,
}

pub const SCENARIOS_IN_A_FILE: usize = 20;
const NAMES: [&str; 7] = ["Al", "Bertha", "Chet", "Joe", "Pat", "Sue", "Zoë"];

/// Eight steps and two turns, which draw six boards.
pub fn steps([first, second, start, roll, end]: [String; 5]) -> String {
    format!(
        "    Given a trivia game with {first} and {second}
    And {first} starts on place {start}
    When {first} rolls a {roll}
    And {first} answers correctly
    And {second} rolls a {roll}
    And {second} answers incorrectly
    Then {first} is on place {end}
    And {second} is in the penalty box
"
    )
}

pub fn values(number: usize) -> [String; 5] {
    let start = number % 12;
    let roll = number / 12 % 6 + 1;
    [
        NAMES[number % 7].into(),
        NAMES[(number + 1) % 7].into(),
        start.to_string(),
        roll.to_string(),
        ((start + roll) % 12).to_string(),
    ]
}

fn numbers_in(file: usize) -> std::ops::Range<usize> {
    file * SCENARIOS_IN_A_FILE..(file + 1) * SCENARIOS_IN_A_FILE
}

fn scenarios(numbers: std::ops::Range<usize>) -> String {
    numbers
        .map(|number| {
            format!(
                "\n  Scenario: Two turns, number {number}\n{}",
                steps(values(number))
            )
        })
        .collect()
}

fn undefined(number: usize) -> String {
    const WORDS: [&str; 16] = [
        "order", "invoice", "basket", "account", "refund", "parcel", "voucher", "address",
        "review", "payment", "report", "message", "ticket", "profile", "booking", "contract",
    ];
    let word = |digit: u32| WORDS[number / 16_usize.pow(digit) % 16];
    let step = |nth| {
        format!(
            "    Then the {} of the {} shows {nth} {}s for the {} \"A{number}\"\n",
            word(0),
            word(1),
            word(2),
            word(3)
        )
    };
    format!(
        "\n  Scenario: Number {number}\n{}",
        (0..8).map(step).collect::<String>()
    )
}

/// Writes a project of `size` scenarios, rows or turns, and returns its folder.
pub fn project(root: &Path, shape: Shape, size: usize) -> PathBuf {
    let folder = root.join(format!("{shape:?}-{size}"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("features")).expect("the folder is made");
    let files = match shape {
        Shape::ManyFiles => (0..size / SCENARIOS_IN_A_FILE)
            .map(|file| scenarios(numbers_in(file)))
            .collect(),
        Shape::Undefined => (0..size / SCENARIOS_IN_A_FILE)
            .map(|file| numbers_in(file).map(undefined).collect())
            .collect(),
        Shape::OneFile => vec![scenarios(0..size)],
        Shape::OutlineRows => {
            let rows: String = (0..size)
                .map(|number| format!("| {number} | {} |\n", values(number).join(" | ")))
                .collect();
            let steps = steps(["<a>", "<b>", "<start>", "<roll>", "<end>"].map(String::from));
            vec![format!(
                "Scenario Outline: Row <n>\n{steps}Examples:\n| n | a | b | start | roll | end |\n{rows}"
            )]
        }
        Shape::TurnsInAGame => {
            let turns = "| Chet | 3 | incorrect |\n".repeat(size);
            vec![format!(
                "Scenario: A long game\nGiven a classic trivia game with Chet\nWhen these turns are played:\n| player | roll | answer |\n{turns}Then nobody has won\n"
            )]
        }
    };
    for (index, body) in files.iter().enumerate() {
        fs::write(
            folder.join(format!("features/{index:05}.feature")),
            format!("Feature: File {index}\n{body}"),
        )
        .expect("the file is written");
    }
    folder
}
