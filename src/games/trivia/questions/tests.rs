use std::collections::HashSet;

use super::*;

const HEADER: &str = "category,question,answer,wrong 1,wrong 2\n";
const ROWS: &str = "Pop,\"Who sang “Halo”, in 2008?\",Beyoncé,Adele,Dido\nScience,S?,s,t,\nSports,T?,t,u,\nRock,R?,r,s,\n";

fn parsed(bytes: impl AsRef<[u8]>) -> Result<Vec<Question>, String> {
    QuestionBank::parse("q.csv", bytes.as_ref(), Rules::Classic).map(|bank| bank.questions)
}

#[test]
fn the_built_in_bank_has_twenty_different_questions_of_four_choices_in_each_category() {
    let questions = QuestionBank::built_in(Rules::Standard).unwrap().questions;
    for category in CATEGORIES {
        assert!(
            questions
                .iter()
                .filter(|question| question.category == category)
                .count()
                >= 20,
            "{category:?}"
        );
    }
    assert_eq!(
        questions
            .iter()
            .map(|question| &question.text)
            .collect::<HashSet<_>>()
            .len(),
        questions.len()
    );
    assert!(
        questions
            .iter()
            .all(|question| question.wrong.iter().collect::<HashSet<_>>().len() == 3)
    );
}

#[test]
fn a_category_is_used_up_before_it_repeats_and_never_runs_out() {
    let mut bank = QuestionBank::built_in(Rules::Standard).unwrap();
    let mut dice = Dice::seeded(1);
    let size = bank
        .questions
        .iter()
        .filter(|question| question.category == Category::Rock)
        .count();
    let mut places = HashSet::new();
    for _ in 0..3 {
        let posed: Vec<Posed> = (0..size)
            .map(|_| bank.draw(Category::Rock, &mut dice))
            .collect();
        assert_eq!(
            posed
                .iter()
                .map(|posed| &posed.text)
                .collect::<HashSet<_>>()
                .len(),
            size
        );
        for posed in posed {
            let question = bank
                .questions
                .iter()
                .find(|question| question.text == posed.text)
                .unwrap();
            assert_eq!(
                (
                    posed.judge(&question.answer),
                    posed.judge(&question.wrong[0])
                ),
                (Some(true), Some(false))
            );
            places.insert(posed.solution);
        }
    }
    assert_eq!(places.len(), 4);
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let plain = format!("{HEADER}{ROWS}");
    let expected = parsed(&plain).unwrap();
    assert_eq!(
        (expected[0].text.as_str(), expected[0].answer.as_str()),
        ("Who sang “Halo”, in 2008?", "Beyoncé")
    );
    let separated = |by: &str| plain.replace(',', by).replace(&format!("”{by}"), "”,");
    let utf16 = format!("\u{feff}{}", separated("\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [Vec<u8>; 8] = [
        format!("sep=;\n{}", separated(";")).into(),
        utf16,
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        plain.replace('\n', "\r").into(),
        encoding_rs::WINDOWS_1252.encode(&plain).0.into(),
        format!("Our quiz; spring, 2030\n\n,,,\n{}\n,,,,\n{ROWS}\n\n", HEADER.to_uppercase()).into(),
        format!("{plain}{HEADER}").replace(", in", ",\nin").into(),
        "Notes,B,Question,Correct answer,A,C,Category\n,Adele,\"Who sang “Halo”, in 2008?\",a,Beyoncé,Dido,POP\n\
         x,t,S?,s,s,,science\n,t,T?,B,u,,Sports\n,s,R?,A,r,,Rock"
            .into(),
    ];
    for bytes in saved {
        assert_eq!(
            parsed(&bytes),
            Ok(expected.clone()),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for (row, cause) in [
        ("Jazz,J?,a,b", "\"Jazz\" is no category"),
        (",J?,a,b", "the category is blank"),
        ("Pop,,a,b", "the question is blank"),
        ("Pop,P?", "the answer is blank"),
        ("Pop,P?,a", "the question has 0 wrong answers"),
        ("Pop,P?,a,a", "\"a\" is both"),
        ("Pop,Who, then?,a,b,c", "the row has more cells"),
        ("Pop,P?,a,\"b\nPop,Q?,a,b", "a quotation mark is not closed"),
        (
            "Pop,P?,a,\"b\nPop,\"Q?\",a,b",
            "a quotation mark is not closed",
        ),
        ("Pop,P\u{1b}[2J?,a,b", "the row has a control character"),
    ] {
        let sheet = format!("Title\n{HEADER}{ROWS}Pop,\"Two\nlines?\",a,b\n\n\n{row}\n")
            .replace('\n', "\r\n");
        let problem = parsed(sheet).unwrap_err();
        assert!(
            problem.starts_with(&format!("q.csv:11: {cause}")),
            "{problem}"
        );
    }
}

#[test]
fn an_answer_that_could_mean_two_choices_is_not_guessed() {
    let problem = parsed("category,question,1,2,answer\nPop,How many?,2,3,2\n").unwrap_err();
    assert!(
        problem.starts_with("q.csv:2: the answer \"2\" is the text of one choice and the heading"),
        "{problem}"
    );
}

#[test]
fn only_the_standard_rules_need_winning_questions() {
    let problem = QuestionBank::parse(
        "q.csv",
        format!("{HEADER}{ROWS}").as_bytes(),
        Rules::Standard,
    )
    .unwrap_err();
    assert_eq!(
        problem,
        "q.csv: the category Winning has no questions. Add at least one."
    );
}

#[test]
fn a_file_that_is_no_sheet_says_what_is_needed() {
    assert!(parsed("").unwrap_err().contains("no row is a header"));
    assert!(
        parsed(b"PK\x03\x04\0\0")
            .unwrap_err()
            .contains("Save the sheet as")
    );
}
