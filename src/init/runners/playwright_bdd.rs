//! playwright-bdd. Its reporters can be set only in a file, so a new one wraps the project's own.

use super::{is_found, node::Package};
use crate::init::{
    features,
    folder::Folder,
    scope::Scope,
    suite::{MESSAGES_FILE, NewFile, Results, Suite},
    workflow::Step,
};

const WRAPPER: &str = include_str!("../../../templates/starter/playwright.config.txt");
const EXTENSIONS: [&str; 6] = ["ts", "js", "mts", "mjs", "cts", "cjs"];

pub fn is_in(folder: &Folder) -> bool {
    let package = Package::at(folder);
    package.depends_on("playwright-bdd")
        || (extension_of_config(folder).is_some() && package.can_use("playwright-bdd"))
}

fn extension_of_config(folder: &Folder) -> Option<&'static str> {
    let mut extensions = EXTENSIONS.into_iter();
    extensions.find(|it| folder.has(&format!("playwright.config.{it}")))
}

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let extension = extension_of_config(folder).unwrap_or("ts");
    let own_config = format!("playwright.config.{extension}");
    let wrapper = NewFile {
        path: format!(
            "playwright.rulebook.config.{}",
            extension.replace("cjs", "mjs")
        ),
        text: WRAPPER
            .replace("CONFIG", own_config.trim_end_matches(".ts"))
            .replace("RESULTS", MESSAGES_FILE),
    };

    let package = Package::at(folder);
    let generate = package.execute(&format!("bddgen -c {}", wrapper.path));
    let test = package.execute(&format!("playwright test -c {}", wrapper.path));
    let browsers = package.execute("playwright install --with-deps");
    let mut set_up = package.set_up();
    set_up.push(Step::run(&browsers, folder));

    let may_leave_out = is_found(r"\b(tags|grep|grepInvert)\s*:", &folder.text(&own_config));
    Suite {
        name: "playwright-bdd",
        command: format!("{generate} && {test}"),
        results: vec![Results::at(MESSAGES_FILE)],
        features: features::folders_of(feature_files),
        scope: Scope::Everything.unknown_if(may_leave_out),
        set_up,
        files: vec![wrapper],
        ..Suite::default()
    }
}
