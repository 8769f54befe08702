//! godog, under `go test`.

use std::collections::BTreeMap;

use super::{captured, is_found};
use crate::init::{
    features,
    folder::{Folder, file_name, folder_of},
    scope::Scope,
    suite::{JSON_FILE, Results, Suite, shell_word},
    workflow::{Step, path_in_yaml},
};

pub fn is_in(folder: &Folder) -> bool {
    let module = if folder.is_root() {
        folder.nearest_with("go.mod")
    } else {
        Some(folder.clone())
    };
    let needs_godog = module.is_some_and(|it| it.text("go.mod").contains("cucumber/godog"));
    needs_godog && (folder.has("go.mod") || !packages_with_suites(folder).is_empty())
}

/// The code of the tests of each package that runs godog, by the package's folder.
fn packages_with_suites(folder: &Folder) -> BTreeMap<String, String> {
    let mut packages = BTreeMap::<String, String>::new();
    for file in folder.files_ending(&["_test.go"]) {
        *packages.entry(folder_of(&file).into()).or_default() += &folder.text(&file);
    }
    packages.retain(|_, code| code.contains("godog.TestSuite{"));
    for manifest in folder.files_ending(&["/go.mod"]) {
        // `go test` does not reach into another module.
        packages.retain(|package, _| !package.starts_with(folder_of(&manifest)));
    }
    packages
}

/// Each package calls its features by the same paths, so only a label can tell namesakes apart.
/// It works if it is the name of a folder at the root of the specs.
fn label_of(package: &str, features: &[String]) -> Option<String> {
    let package = package.strip_suffix('/')?;
    let parent = folder_of(package);
    let inside = features.iter().filter(|it| features::is_under(it, package));
    let is_one_of_several = (1..features.len()).contains(&inside.count());
    let is_at_root = features.iter().all(|it| it.starts_with(parent));
    (is_one_of_several && is_at_root).then(|| file_name(package).to_owned())
}

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let mut packages = packages_with_suites(folder);
    if packages.is_empty() {
        packages.insert(String::new(), String::new());
    }
    let module = folder.nearest_with("go.mod").unwrap_or(folder.clone());
    let version = format!("go-version-file: {}", path_in_yaml(&module, "go.mod"));
    let mut suite = Suite {
        name: "godog",
        features: features::folders_of(feature_files),
        scope: scope(folder, &packages, feature_files),
        set_up: vec![Step::action("actions/setup-go@v6", &[&version])],
        ..Suite::default()
    };

    let mut commands = Vec::new();
    for (package, code) in &packages {
        // Without a count, Go would answer from its cache, and write no results.
        let mut command = format!("go test -count=1 {}", shell_word(&format!("./{package}")));
        let own_file = captured(r#"Format[:\s=]+"[^"]*cucumber:([^",]+)"#, code).pop();
        if own_file.is_none() {
            let format = format!("pretty,cucumber:{JSON_FILE}");
            match format_flag(code) {
                Some(flag) => command += &format!(" {flag}={format}"),
                None => suite.to_do.push(format!(
                    "In the godog.Options of ./{package}, set Format: \"{format}\"."
                )),
            }
        }
        let file = own_file.unwrap_or(JSON_FILE.into());
        suite.results.push(Results {
            label: label_of(package, &suite.features),
            path: format!("{package}{file}"),
        });
        commands.push(command);
    }
    suite.command = commands.join(" && ");
    suite
}

/// godog has flags only if the tests bind them.
fn format_flag(code: &str) -> Option<String> {
    let prefix = captured(r#"godog\.Bind(?:CommandLine)?Flags\("([\w.-]*)""#, code).pop()?;
    Some(format!("--{prefix}format"))
}

fn scope(folder: &Folder, packages: &BTreeMap<String, String>, files: &[String]) -> Scope {
    let code: String = packages.values().map(String::as_str).collect();
    let filters = captured(r#"\bTags[:\s=]+"([^"]*)""#, &code);
    let mut expressions = Vec::new();
    for filter in &filters {
        // In godog's syntax a comma is "or", and binds more tightly than `&&`.
        for group in filter.split("&&") {
            expressions.push(group.replace(',', " or ").replace('~', "not "));
        }
    }
    let is_for_some = !filters.is_empty() && (filters.len() > 1 || packages.len() > 1);
    let is_computed = is_found(r"\bTags:\s*\w", &code);
    let written = features::tags_in(folder, files);
    Scope::of_tags(&expressions, &written).unknown_if(is_for_some || is_computed)
}
