//! A Rust crate, whose suite uses Rulebook's library.

use crate::init::{features, folder::Folder, suite::Suite, workflow::Step};

const TO_DO: [&str; 2] = [
    "Add Rulebook's library to the dev-dependencies, by path or git, and make the `main` of a test \
     target with",
    "harness = false return rulebook::Rulebook::<YourWorld>::new().test(). docs/library.md in \
     Rulebook has the rest.",
];

pub fn has_cucumber(folder: &Folder) -> bool {
    folder.text("Cargo.toml").contains("cucumber")
}

pub fn suite(folder: &Folder, feature_files: &[String]) -> Suite {
    Suite {
        name: "Cargo",
        features: features::folders_of(feature_files),
        set_up: vec![Step::run("rustup update --no-self-update stable", folder)],
        test_target: Some(target_without_harness(folder).unwrap_or("rules".into())),
        to_do: TO_DO.map(str::to_owned).into(),
        ..Suite::default()
    }
}

fn target_without_harness(folder: &Folder) -> Option<String> {
    let manifest: toml::Table = folder.text("Cargo.toml").parse().ok()?;
    for target in manifest.get("test")?.as_array()? {
        if target.get("harness").and_then(toml::Value::as_bool) == Some(false) {
            return Some(target.get("name")?.as_str()?.to_owned());
        }
    }
    None
}
