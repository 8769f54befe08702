//! Karate 1 and 2, under Maven or Gradle.

use std::collections::BTreeSet;

use super::{
    is_found,
    jvm::{self, Build, Tool},
};
use crate::init::{
    features,
    folder::Folder,
    scope::Scope,
    suite::{Results, Suite},
};

const VERSION_2: &str =
    r#"karate-junit6|karate[.-]?[vV]ersion\W+2\.|karate-\w+(</artifactId>\s*<version>|:)2\."#;
/// Karate 1 ignores the formats in these options.
const OPTIONS_FOR_JSON: &str = "--format=cucumber:json";

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    let build = Build::at(folder);
    let files = jvm::among_sources(feature_files);
    let classes = build.classes_with(&["com.intuit.karate", "io.karatelabs"]);
    let code: String = classes.iter().map(|class| class.text.as_str()).collect();
    let is_version_2 = is_found(VERSION_2, &build.text) || code.contains("import io.karatelabs");

    let mut command = match build.tool {
        Tool::Maven => format!("{} test", build.command()),
        Tool::Gradle => format!("{} cleanTest test", build.command()),
    };
    let mut to_do = Vec::new();
    if !code.contains("outputCucumberJson(true)") {
        match build.tool {
            _ if !is_version_2 => {
                to_do.push("Call outputCucumberJson(true) on Karate's Runner.".into());
            }
            Tool::Maven => command += &format!(" -Dkarate.options={OPTIONS_FOR_JSON}"),
            // Gradle does not hand its own properties on to the tests.
            Tool::Gradle => command = format!("KARATE_OPTIONS={OPTIONS_FOR_JSON} {command}"),
        }
    }

    let may_leave_out = code.replace(".tags(\"~@ignore\")", "").contains(".tags(");
    Suite {
        name: if is_version_2 { "Karate 2" } else { "Karate 1" },
        command,
        results: reports(build.tool, is_version_2, &files),
        features: features::folders_of(&files),
        scope: Scope::Everything.unknown_if(may_leave_out),
        set_up: build.set_up(),
        to_do,
        ..Suite::default()
    }
}

/// Each module that has features has its own reports.
fn reports(tool: Tool, is_version_2: bool, feature_files: &[String]) -> Vec<Results> {
    let mut modules = BTreeSet::new();
    for file in feature_files {
        modules.extend(file.split_once("src/").map(|(module, _)| module));
    }
    if modules.is_empty() {
        modules.insert("");
    }
    let output = match tool {
        Tool::Maven => "target",
        Tool::Gradle => "build",
    };
    // Beside that folder, Karate 2 has JSON of another kind.
    let files = if is_version_2 {
        "cucumber-json/*.json"
    } else {
        "*.json"
    };
    modules
        .iter()
        .map(|module| Results::at(&format!("{module}{output}/karate-reports/{files}")))
        .collect()
}
