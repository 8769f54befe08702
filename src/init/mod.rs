//! `rulebook init`

mod project;
mod suite;

use std::{
    ffi::OsString,
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use self::{
    project::{Project, exists, text_of},
    suite::Suite,
};

pub const ABOUT: &str =
    "Set up the project here: its settings or a starter, and a CI workflow, overwriting nothing";

const WORKFLOW: &str = ".github/workflows/rulebook.yml";
const INSTALL: &str = include_str!("../../templates/starter/install.yml");
const BEFORE_PUSHING: &str = "Before you push, see how the workflow installs Rulebook: it may need a variable of the repository.";

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    if let Err(usage) = clap::Command::new("rulebook init")
        .about(ABOUT)
        .no_binary_name(true)
        .try_get_matches_from(arguments)
    {
        _ = usage.print();
        return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
    }
    match Project::find().map_or_else(write_starter, |project| set_up(&project)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(
                io::stderr(),
                "error: {error}\n    Check the folder and its permissions."
            );
            ExitCode::from(2)
        }
    }
}

fn say(line: &str) {
    _ = writeln!(
        io::stdout(),
        "{}",
        line.replace(|c: char| c.is_control() && c != '\n', "?")
    );
}

fn write_starter() -> Result<(), String> {
    // The starter's catalogue would fail specs that are already there.
    let features = setting("features").unwrap_or("features".into());
    if fs::read_dir(&features).is_ok_and(|mut entries| entries.next().is_some()) {
        say(&format!("   kept  {features}, which already exists"));
    } else {
        create(
            &format!("{features}/README.md"),
            include_str!("../../templates/starter/README.md"),
        )?;
        create(
            &format!("{features}/first-turn.feature"),
            include_str!("../../templates/starter/first-turn.feature"),
        )?;
    }
    create(WORKFLOW, &workflow(INSTALL, "rulebook"))?;
    say("\nNext:");
    say("  rulebook serve     shows the books, with an editor to try a rule in");
    say("  rulebook steps     lists the sentences that you can use");
    say(&format!(
        "  rulebook approve   keeps the pages in {}; commit them\n{BEFORE_PUSHING}",
        approved()
    ));
    Ok(())
}

fn set_up(project: &Project) -> Result<(), String> {
    let suite = Suite::of(project);
    say(&format!("This is a project that uses {}.", suite.name));
    let is_imported = !suite.results.is_empty();
    let results_are_not_named =
        is_imported && exists("rulebook.toml") && !text_of("rulebook.toml").contains(suite.results);
    create("rulebook.toml", &settings(project, &suite))?;
    if let Some((path, text)) = &suite.file {
        create(path, text)?;
    }
    let run = format!(
        "      - name: Run the suite\n        id: suite\n        run: |\n          {}\n",
        suite.command
    );
    let steps = if is_imported {
        format!("{}{INSTALL}{run}", suite.set_up)
    } else {
        suite.set_up.clone()
    };
    create(WORKFLOW, &workflow(&steps, &suite.rulebook))?;

    // Pages are compared byte for byte, so no formatter may touch them.
    let (approved, out) = (format!("{}/", approved()), format!("{}/", out()));
    add_lines(".prettierignore", &[&approved, &out])?;
    if [
        ".markdownlint.json",
        ".markdownlint.jsonc",
        ".markdownlint.yaml",
        ".markdownlintignore",
    ]
    .into_iter()
    .any(exists)
    {
        add_lines(".markdownlintignore", &[&approved, &out])?;
    }
    let results = Some(suite.results).filter(|results| is_imported && !results.contains('/'));
    add_lines(
        ".gitignore",
        &[out.as_str()]
            .into_iter()
            .chain(results)
            .collect::<Vec<_>>(),
    )?;

    say("\nNext:");
    for line in suite.to_do.lines() {
        say(&format!("  {line}"));
    }
    if results_are_not_named {
        say(&format!(
            "  Put results = [\"{}\"] in rulebook.toml.",
            suite.results
        ));
    }
    for formatter in [".pre-commit-config.yaml", "dprint.json", ".mdformat.toml"]
        .into_iter()
        .filter(|it| exists(it))
    {
        say(&format!(
            "  Exclude {approved} in {formatter}, if that formats Markdown."
        ));
    }
    if is_imported {
        say(&format!("  {}", suite.command));
    }
    say(&format!(
        "  {} approve   keeps the pages in {approved}; read them, and commit them",
        suite.rulebook
    ));
    say(&format!(
        "  {} check     after each later run, fails if they change",
        suite.rulebook
    ));
    if is_imported {
        say(BEFORE_PUSHING);
    }
    Ok(())
}

fn settings(project: &Project, suite: &Suite) -> String {
    let quoted = |path: &String| serde_json::Value::from(path.as_str()).to_string();
    let mut text = match &project.features[..] {
        [] => String::new(),
        [folder] => format!("features = {}\n", quoted(folder)),
        several => format!(
            "features = [{}]\n",
            several.iter().map(quoted).collect::<Vec<_>>().join(", ")
        ),
    };
    if !suite.results.is_empty() {
        text += &format!(
            "# Written by: {}\nresults = [\"{}\"]\n",
            suite.command, suite.results
        );
    }
    text + "# Every scenario must have a result. If your runner leaves some out, say which, as in tags = \"not @wip\".
whole = true

[scrub]
kinds = [\"uuid\", \"timestamp\"]
"
}

/// `steps` come before the gate.
fn workflow(steps: &str, rulebook: &str) -> String {
    // The gate also runs after a suite that fails, so that the books and the comment show the failure.
    let condition = "        if: ${{ !cancelled() && steps.suite.outcome != 'skipped' }}\n";
    include_str!("../../templates/starter/workflow.yml")
        .replace("RULEBOOK ", &format!("{rulebook} "))
        .replace("target/rulebook", &out())
        .replace(
            "# CONDITION\n",
            if steps.contains("id: suite") {
                condition
            } else {
                ""
            },
        )
        .replace("# STEPS\n", steps)
}

/// A path in settings that are already there.
fn setting(key: &str) -> Option<String> {
    Some(
        text_of("rulebook.toml")
            .parse::<toml::Table>()
            .ok()?
            .get(key)?
            .as_str()?
            .trim_end_matches('/')
            .into(),
    )
}

fn approved() -> String {
    setting("approved").unwrap_or("docs/rules".into())
}

fn out() -> String {
    setting("out").unwrap_or("target/rulebook".into())
}

fn create(path: &str, text: &str) -> Result<(), String> {
    let write = || {
        Path::new(path)
            .parent()
            .map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create_new(path)?
            .write_all(text.as_bytes())
            .inspect_err(|_| _ = fs::remove_file(path))
    };
    match write() {
        Ok(()) => say(&format!("created  {path}")),
        Err(_) if Path::new(path).is_file() => {
            say(&format!("   kept  {path}, which already exists"))
        }
        Err(error) => return Err(format!("{path}: cannot write: {error}")),
    }
    Ok(())
}

/// Adds to the end of an ignore file the paths that it does not cover yet.
fn add_lines(path: &str, lines: &[&str]) -> Result<(), String> {
    let text = text_of(path);
    let is_covered = |line: &&&str| {
        text.lines()
            .map(|known| known.trim().trim_matches('/'))
            .any(|known| !known.is_empty() && Path::new(line).starts_with(known))
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let added: String = lines
        .iter()
        .filter(|line| !is_covered(line))
        .flat_map(|line| [line, line_end])
        .collect();
    if added.is_empty() {
        return Ok(());
    }
    if !exists(path) {
        return create(path, &added);
    }
    let gap = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        line_end
    };
    let appended = fs::File::options()
        .append(true)
        .open(path)
        .and_then(|mut file| write!(file, "{gap}{added}"));
    appended
        .map(|()| say(&format!("  added  to {path}")))
        .map_err(|error| format!("{path}: cannot write: {error}"))
}
