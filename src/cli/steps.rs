//! `rulebook steps`

use console::Style;

use super::{Answer, terminal};
use crate::{driver::Driver, problem::Result, report::gherkin};

pub fn run(driver: &Driver) -> Result<Answer> {
    let mut topic = String::new();
    for sentence in driver.sentences()? {
        if sentence.topic != topic {
            topic.clone_from(&sentence.topic);
            terminal::styled(&Style::new().cyan(), &format!("\n# {topic}\n"));
        }
        terminal::bold(&format!("{} {}", sentence.kind.word(), sentence.text));
        if !sentence.note.is_empty() {
            terminal::say(&format!("    {}", sentence.note));
        }
        let mut example = String::new();
        match &sentence.example {
            Some(step) => gherkin::step(&mut example, step, "    "),
            None => example += "    (no scenario uses this sentence yet)",
        }
        for line in example.lines().take(8) {
            terminal::styled(&Style::new().dim(), line);
        }
    }
    Ok(Answer::Yes)
}
