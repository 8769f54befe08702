//! `rulebook explore`

use console::Style;

use super::{
    Answer,
    terminal::{self, Severity},
};
use crate::{
    driver::Driver,
    explore::UnshownOutcome,
    problem::Result,
    store::{DRAFTS, Output},
    text::counted,
};

pub fn run(driver: &Driver) -> Result<Answer> {
    let out = Output::Folder(driver.open_out()?);
    let books = match driver.unshown()? {
        Ok(books) => books,
        Err(failure) => {
            terminal::problems(Severity::Error, &[failure]);
            return Ok(Answer::No);
        }
    };
    let drafts: Vec<_> = books
        .iter()
        .flat_map(|book| &book.outcomes)
        .map(|outcome| &outcome.draft)
        .collect();
    let mut paths = driver.write_drafts(&out, &drafts)?.into_iter();
    for book in books.iter().filter(|book| !book.outcomes.is_empty()) {
        terminal::bold(&format!("{}: no written scenario shows", book.book));
        for (UnshownOutcome { facts, draft }, path) in book.outcomes.iter().zip(paths.by_ref()) {
            for fact in facts {
                terminal::say(&format!("  {}: {}", fact.topic, fact.sentence));
            }
            terminal::styled(
                &Style::new().dim(),
                &format!(
                    "      {}, in {}",
                    counted(draft.scenario.steps.len(), "step"),
                    path.display()
                ),
            );
        }
        terminal::say("");
    }
    terminal::say(&match drafts.len() {
        0 => "A written scenario shows every kind of outcome that the explorations found.".into(),
        count => format!(
            "Drafted {}. See them drawn with: build --features {}",
            counted(count, "scenario"),
            out.path(DRAFTS).display()
        ),
    });
    Ok(Answer::Yes)
}
