//! The Steps page, which lists the sentences that scenarios can use, and how often they do.

use askama::Template;
// Every step of a suite is looked up here, which the standard hasher would slow down.
use foldhash::HashMap;

use super::{
    Content, Page, Report,
    language::Language,
    links::Links,
    text::{Plain, Text},
};
use crate::{
    model::{ScenarioId, Sentence, StepKind, Suite, naming},
    report::gherkin,
    text::{capitalised, counted, counted_with_verb},
};

const MOST_LINES_OF_AN_EXAMPLE: usize = 5;

#[derive(Template)]
#[template(path = "steps.html", whitespace = "suppress")]
struct StepsPage<'a> {
    links: &'a Links<'a>,
    groups: Vec<Group<'a>>,
    usage: String,
    /// Whether the run may lack scenarios, so that a sentence with no use in it may still have one.
    is_partial: bool,
}

/// The sentences of one topic and keyword.
struct Group<'a> {
    title: String,
    anchor: String,
    /// What the places of its sentences start from. It is empty unless there are several topics.
    folder: &'a str,
    sentences: Vec<SentenceView<'a>>,
}

struct SentenceView<'a> {
    sentence: &'a Sentence,
    place: String,
    example: String,
    /// The address of a scenario that has the example.
    href: Option<String>,
    /// The language of that scenario.
    language: Language,
}

pub fn content(links: &Links, report: &Report) -> Content {
    let first_uses = first_uses(&links.site.suite, report.sentences);

    let mut groups = Vec::new();
    for sentences in report.sentences.chunk_by(is_same_group) {
        let folder = shared_folder(sentences);
        let mut views = Vec::new();
        for sentence in sentences {
            let step = sentence.example.as_ref();
            let first_use = step.and_then(|step| first_uses[step.text.as_str()]);
            let feature = first_use.map(|id| &links.site.suite.features[id.feature]);
            views.push(SentenceView {
                sentence,
                place: sentence.place().split_off(folder.len()),
                example: example(sentence),
                href: first_use.map(|id| links.to_scenario(id, "")),
                language: feature.map(Language::of).unwrap_or_default(),
            });
        }
        groups.push(Group {
            title: group_title(&sentences[0]),
            anchor: format!("steps-{}", groups.len() + 1),
            folder,
            sentences: views,
        });
    }

    let suite = &links.site.suite;
    let is_partial =
        report.has_selection || suite.partial.is_some() || report.results.tally().not_run > 0;
    let page = StepsPage {
        links,
        groups,
        usage: usage(suite, report.sentences, is_partial),
        is_partial,
    };
    Content {
        path: links.here.clone(),
        title: "Steps".into(),
        body: page.to_string(),
    }
}

/// Says how many sentences are unused, and how sure that is.
fn usage(suite: &Suite, sentences: &[Sentence], is_partial: bool) -> String {
    if sentences.iter().all(|sentence| sentence.uses.is_none()) {
        return "These results do not say which definition a step has, so uses are not counted."
            .into();
    }
    let unused = sentences.iter().filter(|it| it.is_unused()).count();
    if unused == 0 {
        return "Every definition is used.".into();
    }

    let mut words = format!("{} unused.", counted_with_verb(unused, "definition"));
    if is_partial {
        words += " This run may lack scenarios that use some.";
    }
    let explores = suite.scenarios().any(|(_, it)| it.is_exploration());
    if explores {
        words += " Explorations are not counted, and may play some.";
    }
    if is_partial || explores {
        words += " The command “steps --unused” looks further.";
    }
    words
}

fn shared_folder(sentences: &[Sentence]) -> &str {
    let folder = naming::folder_of(&sentences[0].file);
    let has_topic = !sentences[0].topic.is_empty();
    if has_topic && sentences.iter().all(|it| it.file.starts_with(folder)) {
        folder
    } else {
        ""
    }
}

/// Finds the first scenario that has each sentence's example, by the text of that example.
fn first_uses<'a>(
    suite: &Suite,
    sentences: &'a [Sentence],
) -> HashMap<&'a str, Option<ScenarioId>> {
    let mut first_uses = HashMap::default();
    for sentence in sentences {
        if let Some(example) = &sentence.example {
            first_uses.insert(example.text.as_str(), None);
        }
    }

    for (id, scenario) in suite.scenarios() {
        for step in &scenario.steps {
            if let Some(first_use) = first_uses.get_mut(step.text.as_str()) {
                first_use.get_or_insert(id);
            }
        }
    }
    first_uses
}

fn is_same_group(sentence: &Sentence, next: &Sentence) -> bool {
    sentence.topic == next.topic && sentence.kind == next.kind
}

fn group_title(sentence: &Sentence) -> String {
    let keyword = match sentence.kind {
        StepKind::Any => "Any keyword",
        kind => kind.word(),
    };
    if sentence.topic.is_empty() {
        keyword.into()
    } else {
        format!("{}: {keyword}", capitalised(&sentence.topic))
    }
}

/// The example is left empty if there is none, or if it would only repeat the sentence.
fn example(sentence: &Sentence) -> String {
    let Some(step) = &sentence.example else {
        return String::new();
    };
    if step.text == sentence.text && step.argument.is_none() {
        return String::new();
    }

    let mut text = String::new();
    gherkin::step(&mut text, step, "");
    let lines: Vec<&str> = text.lines().take(MOST_LINES_OF_AN_EXAMPLE).collect();
    lines.join("\n")
}
