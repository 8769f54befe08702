//! What only one runner does. Each runner has a file here, and the general readers know none by name.
//!
//! A writer of Cucumber JSON is recognised by the shape of a feature, and gives a [`json::dialect::Dialect`].
//! A writer of Messages is recognised by the name in its `meta`, and gives a [`messages::Dialect`].

mod behave;
mod cucumber_js;
mod cucumber_jvm;
mod cucumber_rs;
mod godog;
mod karate;
mod karate_2;
mod playwright_bdd;
mod pytest_bdd;
mod reqnroll;
mod ruby;
mod webdriverio;

pub use self::{
    cucumber_js::EMPTY_FILE_HELP,
    karate::{is_attachment_file, own_format},
    playwright_bdd::source_of_uri,
    pytest_bdd::marked_reason,
};
use super::{
    json::{self, wire},
    messages,
};

/// The format does not say which program wrote a feature. The surer signs are tried first.
pub fn json_dialect(feature: &wire::Feature) -> &'static dyn json::dialect::Dialect {
    if behave::wrote(feature) {
        &behave::Behave
    } else if karate::wrote(feature) {
        &karate::Karate
    } else if karate_2::wrote(feature) {
        &karate_2::Karate2
    } else if webdriverio::wrote(feature) {
        &webdriverio::WebdriverIo
    } else if cucumber_js::wrote(feature) {
        &cucumber_js::CucumberJs
    } else if pytest_bdd::wrote(feature) {
        &pytest_bdd::PytestBdd
    } else if cucumber_rs::wrote(feature) {
        &cucumber_rs::CucumberRs
    } else if cucumber_jvm::wrote(feature) {
        &cucumber_jvm::CucumberJvm
    } else if godog::wrote(feature) {
        &godog::Godog
    } else if ruby::wrote(feature) {
        &ruby::Ruby
    } else {
        &json::dialect::Usual
    }
}

pub fn messages_dialect(runner_name: &str) -> &'static dyn messages::Dialect {
    match runner_name {
        cucumber_js::NAME => &cucumber_js::CucumberJs,
        reqnroll::NAME => &reqnroll::Reqnroll,
        ruby::NAME => &ruby::Ruby,
        _ => &messages::Usual,
    }
}

/// Whether a runner made this feature up, for an error that belongs to no feature.
pub fn stands_for_an_error(feature: &json::Feature) -> bool {
    cucumber_jvm::stands_for_an_error(feature) || cucumber_rs::stands_for_an_error(feature)
}

/// Says how a runner is asked for a format that we read.
struct Advice {
    /// Any of these in a report of another format shows that this runner wrote it.
    signs: &'static [&'static str],
    text: &'static str,
}

const ADVICE: [Advice; 8] = [
    pytest_bdd::ADVICE,
    cucumber_js::ADVICE,
    karate::ADVICE,
    reqnroll::ADVICE,
    cucumber_jvm::ADVICE,
    behave::ADVICE,
    godog::ADVICE,
    ruby::ADVICE,
];

/// Gives the advice for the runner that wrote `other_report`, or for every runner if that does not show.
pub fn how_to_ask_for_results(other_report: &str) -> String {
    for advice in ADVICE {
        if advice.signs.iter().any(|sign| other_report.contains(sign)) {
            return advice.text.into();
        }
    }
    ADVICE.map(|advice| advice.text).join("\n")
}
