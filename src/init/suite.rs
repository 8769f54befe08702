//! How each kind of project runs its suite, here and in a workflow.

use super::project::{Project, Runner, exists, java_build, text_of};

const MESSAGES: &str = "rulebook-results.ndjson";
const JSON: &str = "rulebook-results.json";

pub struct Suite {
    pub name: &'static str,
    /// What the command writes. Empty for a suite that uses the library.
    pub results: &'static str,
    pub command: String,
    /// The workflow's steps before the command, as YAML.
    pub set_up: String,
    /// What the user types before one of Rulebook's commands.
    pub rulebook: String,
    /// A file that the command needs, with its text.
    pub file: Option<(String, String)>,
    /// What the user has to do by hand.
    pub to_do: &'static str,
}

impl Suite {
    pub fn of(project: &Project) -> Self {
        match project.runner {
            Runner::CucumberJs => {
                let (set_up, run) = node();
                Self::new(
                    "cucumber-js",
                    MESSAGES,
                    format!("{run} cucumber-js --format message:{MESSAGES}"),
                    set_up,
                )
            }
            Runner::PlaywrightBdd => playwright(),
            Runner::Behave => {
                let (set_up, run) = python("behave");
                let paths: String = project
                    .features
                    .iter()
                    .filter(|it| *it != "features")
                    .map(|it| format!(" {}", quoted(it)))
                    .collect();
                Self::new(
                    "behave",
                    JSON,
                    format!("{run}behave -f json -o {JSON} -f progress{paths}"),
                    set_up,
                )
            }
            Runner::PytestBdd => {
                let (set_up, run) = python("pytest-bdd");
                Self::new(
                    "pytest-bdd",
                    JSON,
                    format!("{run}python -m pytest --cucumberjson={JSON}"),
                    set_up,
                )
            }
            Runner::Maven | Runner::Gradle => java(project.runner),
            Runner::Cargo => cargo(),
        }
    }

    fn new(name: &'static str, results: &'static str, command: String, set_up: String) -> Self {
        Self {
            name,
            results,
            command,
            set_up,
            rulebook: "rulebook".into(),
            file: None,
            to_do: "",
        }
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

/// A step of a workflow.
fn run_step(command: &str) -> String {
    format!("      - run: |\n          {command}\n")
}

fn action(name: &str, settings: &[&str]) -> String {
    format!("      - uses: {name}\n        with:\n")
        + &settings
            .iter()
            .map(|it| format!("          {it}\n"))
            .collect::<String>()
}

/// The steps that install the dependencies, and what runs one of their programs without fetching a namesake.
fn node() -> (String, &'static str) {
    let (install, run) = if exists("pnpm-lock.yaml") {
        (
            "corepack enable && pnpm install --frozen-lockfile",
            "pnpm exec",
        )
    } else if exists("yarn.lock") {
        ("corepack enable && yarn install", "yarn")
    } else if exists("package-lock.json") {
        ("npm ci", "npx --no-install")
    } else {
        ("npm install", "npx --no-install")
    };
    let version = if exists(".nvmrc") {
        "node-version-file: .nvmrc"
    } else {
        "node-version: 22"
    };
    (
        action(
            "actions/setup-node@v5",
            &[version, "package-manager-cache: false"],
        ) + &run_step(install),
        run,
    )
}

/// Its reporters can be set only in a file, so that one wraps the project's own.
fn playwright() -> Suite {
    let extensions = ["ts", "js", "mts", "mjs", "cts", "cjs"];
    let extension = extensions
        .into_iter()
        .find(|it| exists(&format!("playwright.config.{it}")))
        .unwrap_or("ts");
    let config = format!(
        "playwright.rulebook.config.{}",
        extension.replace("cjs", "mjs")
    );
    let text = include_str!("../../templates/starter/playwright.config.txt")
        .replace(
            "CONFIG",
            format!("playwright.config.{extension}").trim_end_matches(".ts"),
        )
        .replace("RESULTS", MESSAGES);
    let (set_up, run) = node();
    let set_up = set_up + &run_step(&format!("{run} playwright install --with-deps"));
    let command = format!("{run} bddgen -c {config} && {run} playwright test -c {config}");
    Suite {
        file: Some((config, text)),
        ..Suite::new("playwright-bdd", MESSAGES, command, set_up)
    }
}

/// The steps that install the dependencies, and what goes before one of their programs.
fn python(runner: &str) -> (String, &'static str) {
    let (install, run) = if exists("uv.lock") {
        ("pipx install uv && uv sync --all-extras".into(), "uv run ")
    } else if exists("poetry.lock") {
        (
            "pipx install poetry && poetry install".into(),
            "poetry run ",
        )
    } else {
        let lists = [
            "requirements.txt",
            "requirements-dev.txt",
            "requirements-test.txt",
            "test-requirements.txt",
        ];
        let lists: String = lists
            .into_iter()
            .filter(|list| exists(list))
            .map(|list| format!(" -r {list}"))
            .collect();
        let is_package = exists("setup.py") || text_of("pyproject.toml").contains("[build-system]");
        (
            format!(
                "pip install {runner}{lists}{}",
                if is_package { " -e ." } else { "" }
            ),
            "",
        )
    };
    let version = if exists(".python-version") {
        "python-version-file: .python-version"
    } else {
        "python-version: \"3.13\""
    };
    (
        action("actions/setup-python@v6", &[version]) + &run_step(&install),
        run,
    )
}

fn java(runner: Runner) -> Suite {
    let set_up = action(
        "actions/setup-java@v5",
        &["distribution: temurin", "java-version: 21"],
    );
    let wrapper = |wrapper: &'static str, program| if exists(wrapper) { wrapper } else { program };
    let (test, karate_reports) = match runner {
        Runner::Maven => (
            format!("{} -B test", wrapper("./mvnw", "mvn")),
            "target/karate-reports/*.json",
        ),
        _ => (
            format!("{} cleanTest test", wrapper("./gradlew", "gradle")),
            "build/karate-reports/*.json",
        ),
    };
    if java_build().contains("karate") {
        return Suite {
            to_do: "Call outputCucumberJson(true) on Karate's Runner.",
            ..Suite::new("Karate", karate_reports, test, set_up)
        };
    }
    let plugin = format!("-Dcucumber.plugin=message:{MESSAGES}");
    match runner {
        Runner::Maven => Suite::new("Maven", MESSAGES, format!("{test} {plugin}"), set_up),
        // Gradle does not hand its own properties on to the tests.
        _ => Suite::new(
            "Gradle",
            MESSAGES,
            format!("JAVA_TOOL_OPTIONS={plugin} {test}"),
            set_up,
        ),
    }
}

fn cargo() -> Suite {
    let manifest: toml::Table = text_of("Cargo.toml").parse().unwrap_or_default();
    let tests = manifest
        .get("test")
        .and_then(toml::Value::as_array)
        .into_iter()
        .flatten();
    let mut suites =
        tests.filter(|test| test.get("harness").and_then(toml::Value::as_bool) == Some(false));
    let target = suites
        .find_map(|test| test.get("name")?.as_str())
        .unwrap_or("rules");
    Suite {
        rulebook: format!("cargo test --test {} -- rulebook", quoted(target)),
        to_do: "Add Rulebook's library to the dev-dependencies, by path or git, and make the `main` of a test target with\n\
            harness = false return rulebook::Rulebook::<YourWorld>::new().test(). docs/library.md in Rulebook has the rest.",
        ..Suite::new(
            "Cargo",
            "",
            String::new(),
            run_step("rustup update --no-self-update stable"),
        )
    }
}
