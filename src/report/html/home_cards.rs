//! The cards on the home page, one for each book.

use super::{
    Link, Page, Report,
    board::Boards,
    links::{Links, Part},
    part_summary::is_picture,
    stories::StoryCounts,
    text::{Html, Plain},
    tree::{Folder, Health},
};
use crate::{
    locked,
    model::{Book, Figure},
    page::images_in,
    spec::prose,
};

pub struct Card {
    pub link: Link,
    pub picture: Html,
    pub first_sentence: String,
    pub health: Health,
    pub stories: StoryCounts,
}

pub fn of_books(links: &Links, report: &Report, boards: &mut Boards, root: &Folder) -> Vec<Card> {
    let mut cards = Vec::new();
    for folder in root.nearest_books() {
        let Some(position) = folder.book else {
            continue;
        };
        let book = &links.site.suite.books[position];

        let mut picture = String::new();
        match cover(links, report, book, folder) {
            Some(Figure::Board(board)) => boards.draw_without_key(&mut picture, &board),
            Some(Figure::StoredImage(name)) => picture = image(&links.stored(&name)),
            _ => picture = coloured_initial(&book.title),
        }

        cards.push(Card {
            link: links.link(Page::Book(position), &book.title),
            picture: Html(picture),
            first_sentence: first_sentence(&book.opening),
            health: folder.health,
            stories: StoryCounts::of(report, &folder.all_books()),
        });
    }
    cards
}

fn first_sentence(markdown: &str) -> String {
    let paragraph = markdown.trim_start().split("\n\n").next();
    let text = prose::plain(paragraph.unwrap_or_default());
    let sentence = text.split_inclusive(". ").next();
    sentence.unwrap_or_default().trim().into()
}

/// Picks an image of the book's README, or else a picture of its legend, or else of a scenario.
fn cover(links: &Links, report: &Report, book: &Book, folder: &Folder) -> Option<Figure> {
    if let Some(name) = images_in(&book.opening).next() {
        return Some(Figure::StoredImage(name.into()));
    }

    let verdicts = report.results.of_book(book);
    let mut legend = verdicts.flat_map(|verdict| &verdict.legend);
    if let Some(frame) = legend.find(|frame| is_picture(frame)) {
        return frame.figure.clone();
    }

    let summaries = locked(&links.site.part_summaries);
    for feature in folder.all_features() {
        if let Some(summary) = summaries.get(&Part::first_of(feature))
            && let Some(frame) = &summary.picture
        {
            return frame.figure.clone();
        }
    }
    None
}

fn image(address: &str) -> String {
    format!(r#"<img src="{address}" alt="" loading="lazy">"#)
}

/// The colour comes from the whole title, so that a book keeps it from build to build.
fn coloured_initial(title: &str) -> String {
    let mut hue = 0;
    for byte in title.bytes() {
        hue = (hue * 31 + u32::from(byte)) % 360;
    }

    let initial: String = title.chars().take(1).collect();
    format!(
        r#"<i class="initial" style="--hue:{hue}" data-letter="{}"></i>"#,
        Plain(&initial.to_uppercase())
    )
}
