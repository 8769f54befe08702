//! `rulebook steps`

use console::Style;

use super::{Answer, Program, args::Places, session, terminal};
use crate::{
    problem::{Findings, Result},
    render::gherkin,
    spec::{self, tree::Tree},
};

pub fn run(program: &Program, places: &Places) -> Result<Answer> {
    let tree = Tree::on_disk(places.features(program), &[], &mut Findings::default());
    let tree = if places.features.is_some() { Some(tree?) } else { tree.ok() };
    // The list is most wanted while a spec is broken, so the specs only lend examples.
    let own = tree
        .and_then(|tree| spec::read(&tree, &|_| false, Findings::default()).ok())
        .map(|(suite, _)| suite)
        .unwrap_or_default();
    let mut topic = "";
    for sentence in program.system.vocabulary().sentences(&[&session::embedded_suite(program), &own]) {
        if std::mem::replace(&mut topic, sentence.topic) != sentence.topic {
            terminal::styled(&Style::new().cyan(), &format!("\n# {topic}\n"));
        }
        terminal::bold(&format!("{} {}", sentence.kind.word(), sentence.text));
        let mut example = String::new();
        match &sentence.example {
            Some(step) => gherkin::step(&mut example, step, "    "),
            None => example += "    (no scenario uses this sentence yet)",
        }
        example.lines().take(8).for_each(|line| terminal::styled(&Style::new().dim(), line));
    }
    Ok(Answer::Yes)
}
