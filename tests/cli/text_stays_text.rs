//! What an author types is shown, and does nothing, in Markdown, in HTML and at the terminal.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::project::{Project, ROLL, holds, lacks};

const HOSTILE: &str = "</script><img/src=x/onerror=go()>[link](javascript:go())";

/// `text` in every place that takes an author's words.
fn everywhere(text: &str) -> Project {
    let feature = format!(
        "@story-1 @tag{text}
Feature: Title {text}
  Prose {text}
  Rule: Rule {text}
    {text}
    Scenario Outline: Name {text}
      Prose {text}
      Given a trivia game with {text} and Pat
      When {text} rolls a 4
        | {text} |
        | {text} |
      Then {text} is on place 4
        \"\"\"{text}
        ```
        {text}
        \"\"\"
      Examples: {text}
        | script | /script | img/src=x/onerror=go() |
        | <script> | </script> | <img/src=x/onerror=go()> |
    Scenario: Failing {text}
      Given a trivia game with Chet and Pat
      Then {text} is on place 4
    Scenario: Undefined {text}
      Then {text}
"
    );
    let readme = format!(
        "# Book {text}\n\n{text}\n\n| Story | {text} |\n|---|---|\n| 1 | {text} |\n\n{text}\n"
    );
    Project::with(&[("a.feature", &feature), ("README.md", &readme)])
}

fn events(markdown: &str) -> Parser<'_> {
    Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
}

fn shown(markdown: &str) -> String {
    events(markdown)
        .filter_map(|event| {
            if let Event::Text(text) = event {
                Some(text.into_string())
            } else {
                None
            }
        })
        .collect()
}

#[test]
fn markup_does_nothing_in_markdown() {
    let project = everywhere(HOSTILE);
    project.run("build").exits(1);
    let pages = project.files("target/rulebook/markdown");
    for event in pages.values().flat_map(|page| events(page)) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(&*html == "<br>" || html.starts_with("<!--"), "{html}")
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                lacks(&dest_url, "javascript:")
            }
            _ => {}
        }
    }
    for place in ["Title", "Prose", "Rule", "Name", "Failing"] {
        holds(&shown(&pages["a.md"]), &format!("{place} {HOSTILE}"));
    }
}

#[test]
fn markup_does_nothing_in_html() {
    let project = everywhere(HOSTILE);
    for command in ["check", "check --single-file"] {
        project.run(command).exits(1);
        let files = project.files("target/rulebook");
        let pages: Vec<_> = files
            .iter()
            .filter(|(path, _)| path.ends_with(".html"))
            .collect();
        assert!(
            pages
                .iter()
                .any(|(_, page)| page.contains("Title &lt;/script&gt;&lt;img"))
        );
        for (path, page) in pages {
            assert!(
                !page.contains("<img/") && !page.contains("=\"javascript:"),
                "{path}"
            );
            assert_eq!(
                page.matches("<script").count(),
                page.matches("</script").count(),
                "{path}"
            );
        }
    }
}

#[test]
fn a_word_in_angle_brackets_is_shown() {
    let project = Project::with(&[(
        "a.feature",
        &ROLL.replace("Rolling\n", "Rolling\n  Go to <square> *now*.\n"),
    )]);
    project.run("build").exits(0);
    holds(
        &shown(&project.read("target/rulebook/markdown/a.md")),
        "Go to <square> now.",
    );
    holds(
        &project.read("target/rulebook/html/a.html"),
        "Go to &lt;square&gt; <em>now</em>.",
    );
}

#[test]
fn a_name_breaks_no_board() {
    let structure = |page: &str| -> Vec<String> {
        events(page)
            .filter(|event| !matches!(event, Event::Text(_)))
            .map(|event| format!("{event:?}"))
            .collect()
    };
    let names = [
        "Chet", "A|B", "*Star*", "__x__", "[Al]", "back\\", "`tick", "a<br>b", "&amp;", "~~no~~",
    ];
    let project = Project::with(&[]);
    for (index, name) in names.iter().enumerate() {
        project.write(
            &format!("features/{index}.feature"),
            ROLL.replace("Chet", name),
        );
    }
    project.run("build").exits(0);
    let page = |index| project.read(&format!("target/rulebook/markdown/{index}.md"));
    for (index, name) in names.iter().enumerate() {
        assert_eq!(structure(&page(index)), structure(&page(0)), "{name}");
        assert_eq!(shown(&page(index)), shown(&page(0)).replace("Chet", name));
    }
}

#[test]
fn control_characters_reach_neither_the_terminal_nor_a_page() {
    let is_clean =
        |text: &str| !text.contains(['\x1b', '\x07', '\x08', '\0', '\u{9b}', '\u{202e}']);
    let controls = "a\x1b[2J\x07\x08\0\u{9b}\u{202e}b";
    let project = everywhere(controls);
    let failing = project.run("check").exits(1).says("a␛[2J");
    assert!(is_clean(&failing.text), "{:?}", failing.text);
    for (path, text) in project.files("target/rulebook") {
        assert!(is_clean(&text), "{path}");
    }
    project.write("features/a.feature", format!("{ROLL}{controls}\n"));
    let refused = project.run("check").exits(2).says("a␛[2J");
    assert!(is_clean(&refused.text), "{:?}", refused.text);
}
