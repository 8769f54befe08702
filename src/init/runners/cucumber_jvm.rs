//! Cucumber-JVM, under Maven or Gradle.

use std::collections::BTreeSet;

use super::{
    captured, is_found,
    jvm::{self, Build, Class, Tool},
};
use crate::init::{
    features,
    folder::{Folder, folder_of},
    scope::Scope,
    suite::Suite,
};

/// A class with one of these starts Cucumber.
const SUITE_SIGNS: [&str; 4] = [
    "IncludeEngines(\"cucumber\")",
    "@CucumberOptions",
    "RunWith(Cucumber",
    "AbstractTestNGCucumberTests",
];
const SUREFIRE_NAMES: &str = "^Test|Tests?$|TestCase$";
const FAILSAFE_NAMES: &str = "^IT|IT$|ITCase$";

/// The ways to write a tag expression out. Each has it in its first group.
const TAG_FILTERS: [&str; 5] = [
    r"(?m)^\s*cucumber\.filter\.tags\s*[=:](.*)",
    r"<cucumber\.filter\.tags>([^<]*)",
    r#"cucumber\.filter\.tags["']\s*,\s*(?:value\s*=\s*)?["']([^"']*)"#,
    r#"FILTER_TAGS_PROPERTY_NAME\s*,\s*value\s*=\s*"([^"]*)"#,
    r#"\btags\s*=\s*"([^"]*)"\s*[,)]"#,
];
const EXCLUDED_TAG: &str = r#"(?:ExcludeTags\(\s*"|<excludedGroups>)([\w-]+)(?:"\s*\)|<)"#;
/// One of these matches for each filter, whether or not it is written out.
const SIGNS_OF_A_FILTER: [&str; 5] = [
    r"(?m)^[^#\n]*?cucumber\.filter\.",
    r"FILTER_\w+_PROPERTY_NAME\s*,",
    r#"\b(?:tags|name)\s*=\s*["{A-Z]"#,
    r#"[@ ](?i:in|ex)cludeTags\s*[("']"#,
    r"<groups>|<excludedGroups>",
];

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let build = Build::at(folder);
    let files = jvm::among_sources(feature_files);
    let classes = build.classes_with(&SUITE_SIGNS);
    let (goals, usual_goals) = match build.tool {
        Tool::Maven => (maven_goals(&build, &classes), "test"),
        Tool::Gradle => (gradle_tasks(&build, &files), "cleanTest test"),
    };
    Suite {
        name: match build.tool {
            Tool::Maven => "Cucumber-JVM, under Maven",
            Tool::Gradle => "Cucumber-JVM, under Gradle",
        },
        runner: Some("cucumber-jvm"),
        command: format!("{} {goals}", build.command()),
        is_usual_command: goals == usual_goals,
        features: features::folders_of(&files),
        scope: scope(&build, &classes, &files),
        set_up: build.set_up(),
        ..Suite::default()
    }
}

/// Maven goes by the name of a class to tell which of its plugins runs it, if any.
fn maven_goals(build: &Build, classes: &[Class]) -> String {
    let names: Vec<&str> = classes.iter().map(Class::name).collect();
    let is_unit_test = names.iter().any(|name| is_found(SUREFIRE_NAMES, name));
    let is_integration_test = names.iter().any(|name| is_found(FAILSAFE_NAMES, name));
    let surefire_is_skipped = is_found(r"<skip(Tests)?>true", &build.text);
    let has_failsafe = build.text.contains("maven-failsafe-plugin");
    let has_own_patterns = is_found("<include>|<suiteXmlFile>", &build.text);

    let goals = if names.is_empty() {
        "test".to_owned()
    } else if has_failsafe && (is_integration_test || !is_unit_test || surefire_is_skipped) {
        "verify".to_owned()
    } else if is_unit_test || has_own_patterns {
        "test".to_owned()
    } else {
        let names = names.join(",");
        format!("test -Dtest={names} -Dsurefire.failIfNoSpecifiedTests=false")
    };
    match build.options_for_siblings() {
        Some(options) => format!("{options} {goals}"),
        None => goals,
    }
}

fn gradle_tasks(build: &Build, feature_files: &[String]) -> String {
    if let Some((before, _)) = build.text.split_once("io.cucumber.core.cli.Main")
        && let Some(task) = captured(r#"(?:task\s+|register[^("]*\(\s*["'])(\w+)"#, before).pop()
    {
        return task;
    }

    // By convention, each set of sources has a task of its name.
    let mut source_sets = BTreeSet::new();
    for file in feature_files {
        source_sets.extend(captured(r"(?:^|/)src/([a-z][A-Za-z0-9]*)/", file).pop());
    }
    source_sets.retain(|name| name == "test" || (name != "main" && build.text.contains(name)));
    if source_sets.is_empty() {
        source_sets.insert("test".into());
    }
    let mut tasks = Vec::new();
    for name in source_sets {
        // Gradle would otherwise skip tests that it has run before.
        let (initial, rest) = name.split_at(1);
        tasks.push(format!("clean{}{rest} {name}", initial.to_uppercase()));
    }
    tasks.join(" ")
}

fn scope(build: &Build, classes: &[Class], feature_files: &[String]) -> Scope {
    let folder = &build.folder;
    let properties = folder.files_ending(&["junit-platform.properties", "cucumber.properties"]);
    let mut text = folder.joined_text(&jvm::among_sources(&properties)) + "\n";
    // In a build file, `name = "…"` is no filter.
    text += &build.text.replace("name", "");
    for class in classes {
        text += &class.text;
    }

    let mut filters = Vec::new();
    for pattern in TAG_FILTERS {
        filters.extend(captured(pattern, &text));
    }
    for tag in captured(EXCLUDED_TAG, &text) {
        filters.push(format!("not {tag}"));
    }
    let signs = captured(&format!("({})", SIGNS_OF_A_FILTER.join("|")), &text);
    // Where there are several suites, a filter may be for only one of them.
    let is_one_for_all = filters.is_empty() || (filters.len() == 1 && classes.len() <= 1);
    let may_leave_out = !is_one_for_all
        || signs.len() > filters.len()
        || !feature_files.iter().all(|file| is_selected(file, classes));
    let written = features::tags_in(folder, feature_files);
    Scope::of_tags(&filters, &written).unknown_if(may_leave_out)
}

/// Whether some suite names a folder that the file is in. One that names none takes its package.
fn is_selected(file: &str, classes: &[Class]) -> bool {
    for class in classes {
        let selections = captured(
            r"(?:@Select\w+\(|\bfeatures\s*=|FEATURES_\w+,)([^)]*)",
            &class.text,
        );
        let mut paths = captured(r#""([^"]*)""#, &selections.join(" "));
        if paths.is_empty() {
            paths = captured(r"(?m)^\s*package ([\w.]+)", &class.text);
        }
        if paths.is_empty() || paths.iter().any(|path| holds(path, file)) {
            return true;
        }
    }
    classes.is_empty()
}

/// `selection` is a path, or the name of a package.
fn holds(selection: &str, file: &str) -> bool {
    let path = selection
        .trim_start_matches("classpath:")
        .trim_matches(['.', '/']);
    let folder = format!("/{}", folder_of(file));
    path.is_empty()
        || file.ends_with(path)
        || folder.contains(&format!("/{}/", path.replace('.', "/")))
}
