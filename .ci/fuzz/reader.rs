//! Feeds any bytes to the reader, as a feature file, as a README and as prose. From the project's root:
//!
//! ```text
//! mkdir -p .ci/fuzz/corpus/reader
//! cargo +nightly fuzz run --fuzz-dir .ci/fuzz --sanitizer none reader .ci/fuzz/corpus/reader features -- \
//!     -dict=.ci/fuzz/gherkin.dict -max_len=2048 -timeout=10 -max_total_time=240
//! ```
//!
//! The reader's files are compiled in by path, because the library keeps them private.

#![no_main]
#![allow(dead_code, reason = "the rest of the library is not here to use it")]

#[path = "../../src/decode.rs"]
mod decode;
#[path = "../../src/model/suite.rs"]
mod model;
#[path = "../../src/problem.rs"]
mod problem;
#[path = "../../src/spec"]
mod spec {
    pub mod ast;
    mod dialect;
    pub mod expand;
    pub mod file_text;
    mod languages;
    pub mod limits;
    mod line;
    pub mod lint;
    mod near_miss;
    pub mod parser;
    mod placeholder;
    pub mod prose;
    pub mod readme;
    pub mod size;
}
#[path = "../../src/text.rs"]
mod text;

use pulldown_cmark::{Event, Parser, Tag};
use spec::{expand, file_text, lint, parser, prose, readme, size};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut findings = problem::Findings::default();
    let Some(source) = file_text::read("f", bytes, &mut findings) else {
        return;
    };
    parser::parse(
        "f",
        &source,
        parser::Reading::Official,
        &mut problem::Findings::default(),
    );
    let document = parser::parse(
        "f",
        &source,
        parser::Reading::Strict(&|text| text.contains("rolls")),
        &mut findings,
    );
    lint::lint("f", &decode::tidied(&source), &document, &mut findings);
    if findings.errors.is_empty() && size::check_size([("f", &document)].into_iter()).is_ok() {
        expand::expand("f", "f", &document);
    }
    readme::read("f", &source, &mut findings);
    check_prose(&source);
});

fn check_prose(markdown: &str) {
    let safe = prose::redirected(&prose::harmless(markdown), |_| Some("page.md".into()));
    for event in Parser::new_ext(&safe, prose::OPTIONS) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => panic!("{html:?} is live in {safe:?}"),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assert!(
                    prose::scheme(&dest_url).is_none() || prose::is_external(&dest_url),
                    "{safe:?}"
                );
            }
            _ => {}
        }
    }
}
