//! What kind of project the current folder holds.

use std::{collections::BTreeSet, fs, path::Path};

use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq)]
pub enum Runner {
    PlaywrightBdd,
    CucumberJs,
    Behave,
    PytestBdd,
    Maven,
    Gradle,
    Cargo,
}

pub struct Project {
    pub runner: Runner,
    /// The folders that hold its feature files, with `/`.
    pub features: Vec<String>,
}

pub fn exists(path: &str) -> bool {
    Path::new(path).exists()
}

/// Empty if the file cannot be read.
pub fn text_of(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into()
}

pub fn java_build() -> String {
    [
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "gradle/libs.versions.toml",
    ]
    .map(text_of)
    .concat()
}

impl Project {
    pub fn find() -> Option<Self> {
        let files = own_files();
        let features = feature_folders(&files);
        let text_where = |is_wanted: &dyn Fn(&str) -> bool| -> String {
            files
                .iter()
                .filter(|path| is_wanted(path))
                .map(|path| text_of(path))
                .collect()
        };
        let is_python_manifest = |path: &str| {
            [
                "pyproject.toml",
                "setup.cfg",
                "setup.py",
                "tox.ini",
                "Pipfile",
            ]
            .contains(&path)
                || (path.contains("requirements") && path.ends_with(".txt"))
        };
        let python = text_where(&is_python_manifest)
            .to_lowercase()
            .replace('_', "-");
        let steps = text_where(&|path| {
            path.ends_with(".py") && (path.contains("step") || path.contains("test"))
        });
        let (node, java) = (text_of("package.json"), java_build());
        let has_cucumber_on_jvm = java.contains("cucumber") || java.contains("karate");
        let has_gradle = exists("build.gradle") || exists("build.gradle.kts");
        let signs = [
            (Runner::PlaywrightBdd, node.contains("\"playwright-bdd\"")),
            (
                Runner::CucumberJs,
                node.contains("\"@cucumber/cucumber\"") || node.contains("cucumber-js"),
            ),
            (Runner::PytestBdd, steps.contains("pytest_bdd")),
            (
                Runner::Behave,
                steps.contains("from behave")
                    || steps.contains("import behave")
                    || exists("behave.ini"),
            ),
            (Runner::PytestBdd, python.contains("pytest-bdd")),
            (
                Runner::Behave,
                python.contains("behave")
                    || files
                        .iter()
                        .any(|it| it.contains("features/steps/") && it.ends_with(".py")),
            ),
            (Runner::Cargo, text_of("Cargo.toml").contains("cucumber")),
            (
                Runner::Maven,
                exists("pom.xml") && (has_cucumber_on_jvm || !has_gradle),
            ),
            (Runner::Gradle, has_gradle),
            (Runner::Cargo, exists("Cargo.toml")),
        ];
        signs
            .into_iter()
            .find(|(_, is_found)| *is_found)
            .map(|(runner, _)| Self { runner, features })
    }
}

/// The project's files, without what tools have fetched or built.
fn own_files() -> Vec<String> {
    const MOST: usize = 100_000;
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_built = [
            "node_modules",
            "target",
            "build",
            "dist",
            "vendor",
            "site-packages",
        ]
        .contains(&&*name);
        !(name.starts_with('.') || is_built || entry.path().join("pyvenv.cfg").exists())
    };
    let entries = WalkDir::new(".")
        .min_depth(1)
        .max_depth(16)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_own);
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .take(MOST);
    files
        .map(|entry| {
            entry
                .path()
                .to_string_lossy()
                .replace('\\', "/")
                .trim_start_matches("./")
                .into()
        })
        .collect()
}

fn feature_folders(files: &[String]) -> Vec<String> {
    let folder = |file: &String| {
        let roots = ["features/", "src/test/resources/", "src/test/java/"];
        let root = roots
            .iter()
            .find_map(|root| Some(format!("/{file}").find(&format!("/{root}"))? + root.len() - 1));
        file[..root.or(file.find('/')).unwrap_or(file.len())].to_owned()
    };
    let folders: BTreeSet<String> = files
        .iter()
        .filter(|file| file.ends_with(".feature"))
        .map(folder)
        .collect();
    let is_inside_another = |folder: &String| {
        folders
            .iter()
            .any(|other| folder.starts_with(&format!("{other}/")))
    };
    folders
        .iter()
        .filter(|folder| !is_inside_another(folder))
        .cloned()
        .collect()
}
