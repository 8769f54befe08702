//! `rulebook init`

mod discovery;
mod features;
mod folder;
mod repository;
mod runners;
mod scope;
mod settings;
mod suite;
mod workflow;
mod writing;

use std::{
    ffi::OsString,
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use self::{
    folder::{Folder, Project},
    scope::Scope,
    settings::Existing,
    suite::Suite,
    writing::{create, ignore, say},
};

pub const ABOUT: &str =
    "Set up the project here: its settings or a starter, and a CI workflow, overwriting nothing";

const BEFORE_PUSHING: &str = "Before you push, see how the workflow installs Rulebook: \
    it may need a variable of the repository.";

const ABOUT_EXPLORING: &str = "
Rulebook can also explore beyond your scenarios, and see changes that none of them checks. That is
off until you add [explore] to rulebook.toml, because it plays moves that nobody wrote, and your steps
may act on real systems. To see what it would play, run: rulebook explore --list";

const MARKDOWNLINT_FILES: [&str; 4] = [
    ".markdownlint.json",
    ".markdownlint.jsonc",
    ".markdownlint.yaml",
    ".markdownlintignore",
];
/// These may format Markdown, and have no ignore file that a line could be added to.
const OTHER_FORMATTERS: [&str; 3] = [".pre-commit-config.yaml", "dprint.json", ".mdformat.toml"];

/// Why `init` stopped.
struct Refusal {
    cause: String,
    help: String,
}

type Result<T = ()> = std::result::Result<T, Refusal>;

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let command = clap::Command::new("rulebook init")
        .about(ABOUT)
        .no_binary_name(true);
    if let Err(usage) = command.try_get_matches_from(arguments) {
        _ = usage.print();
        return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
    }
    let Err(Refusal { cause, help }) = set_up_here() else {
        return ExitCode::SUCCESS;
    };
    let message = format!("error: {cause}\n    {}", help.replace('\n', "\n    "));
    _ = writeln!(io::stderr(), "{}", writing::harmless(&message));
    ExitCode::from(2)
}

fn set_up_here() -> Result {
    let existing = Existing::read()?;
    let project = Project::here();
    let root = project.root();
    match discovery::suite_of(&project)? {
        Some(suite) => set_up(&suite, &root, &existing),
        None if has_specs(&project, &existing) => set_up_without_runner(&root, &existing),
        None => write_starter(&root, &existing),
    }
}

/// The starter must never stand in for a project's own specs, since its gate is green.
fn has_specs(project: &Project, existing: &Existing) -> bool {
    let is_in_use = existing.features().iter().any(|path| is_in_use(path));
    is_in_use || existing.names_a_suite() || !project.feature_files().is_empty()
}

fn is_in_use(path: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.next().is_some(),
        Err(_) => Path::new(path).exists() || path.ends_with(".feature"),
    }
}

fn write_starter(root: &Folder, existing: &Existing) -> Result {
    let catalogue = include_str!("../../templates/starter/README.md");
    let feature = include_str!("../../templates/starter/first-turn.feature");
    let folder = &existing.features()[0];
    create(&format!("{folder}/README.md"), catalogue)?;
    create(&format!("{folder}/first-turn.feature"), feature)?;
    workflow::write(&Suite::default(), root, existing)?;
    ignore(".gitignore", &[existing.runs()])?;

    say("\nNext:");
    say("  rulebook serve     shows the books, with an editor to try a rule in");
    say("  rulebook steps     lists the sentences that you can use");
    say(&format!(
        "  rulebook approve   keeps the pages in {}; commit them",
        existing.approved()
    ));
    say(BEFORE_PUSHING);
    say_how_to_get_trends();
    Ok(())
}

fn set_up_without_runner(root: &Folder, existing: &Existing) -> Result {
    say("No runner that Rulebook knows was found, and the specs here are kept as they are.");
    let suite = Suite {
        features: features::folders_of(&root.project.feature_files()),
        ..Suite::default()
    };
    if !suite.features.is_empty() && suite.features != existing.features() {
        create(settings::FILE, &settings::text(&suite))?;
    }
    workflow::write(&suite, root, existing)?;
    ignore(".gitignore", &[existing.runs()])?;

    say("\nNext:");
    if !existing.names_a_suite() {
        say(
            "  If another runner plays the specs, put its `command` and `results` in rulebook.toml.",
        );
        say("  rulebook serve --no-run   shows the specs as books, with no runner");
    }
    say_how_to_gate(&suite, existing);
    say_how_to_get_trends();
    Ok(())
}

fn set_up(suite: &Suite, root: &Folder, existing: &Existing) -> Result {
    say(&format!("This is a project that uses {}.", suite.name));
    create(settings::FILE, &settings::text(suite))?;
    for file in &suite.files {
        create(&file.path, &file.text)?;
    }
    workflow::write(suite, root, existing)?;

    // Pages are compared byte for byte, so no formatter may touch them.
    let pages = [
        format!("{}/", existing.approved()),
        format!("{}/", existing.out()),
    ];
    ignore(".prettierignore", &pages)?;
    if MARKDOWNLINT_FILES.iter().any(|name| root.has(name)) {
        ignore(".markdownlintignore", &pages)?;
    }
    let mut outputs = vec![format!("{}/", existing.out())];
    outputs.extend(suite.own_results());
    outputs.push(existing.runs());
    ignore(".gitignore", &outputs)?;

    if !existing.is_there {
        say_what_is_gated(&suite.scope);
    }
    say("\nNext:");
    say_what_to_do_by_hand(suite, root, existing);
    say_how_to_gate(suite, existing);
    say_how_to_get_trends();
    if suite.has_live_steps() {
        say(ABOUT_EXPLORING);
    }
    Ok(())
}

/// It reads the settings as they are now, since new ones have a log.
fn say_how_to_get_trends() {
    if Existing::read().is_ok_and(|settings| !settings.has_runs()) {
        let path = settings::USUAL_RUNS;
        say(&format!(
            "For a Trends page, put this at the top of rulebook.toml: runs = \"{path}\""
        ));
    }
}

fn say_what_is_gated(scope: &Scope) {
    match scope {
        Scope::Everything => {}
        Scope::Tagged(tags) => say(&format!(
            "\nYour runner plays only \"{tags}\", so `tags` in rulebook.toml says the same."
        )),
        Scope::Unknown => say(
            "\nYour runner may leave some scenarios out, so one with no result does not fail the \
             gate.\nTo make it fail, see `whole` in rulebook.toml.",
        ),
    }
}

fn say_what_to_do_by_hand(suite: &Suite, root: &Folder, existing: &Existing) {
    for line in &suite.to_do {
        say(&format!("  {line}"));
    }
    let launch = settings::launch_lines(suite);
    if existing.is_there && !existing.starts_the_suite() && !launch.is_empty() {
        if existing.names_a_suite() {
            say("  To have Rulebook run the suite, replace `results` in rulebook.toml with:");
        } else {
            say("  To have Rulebook run the suite, put this at the top of rulebook.toml:");
        }
        for line in launch {
            say(&format!("    {line}"));
        }
    }
    for formatter in OTHER_FORMATTERS {
        if root.has(formatter) {
            let approved = existing.approved();
            say(&format!(
                "  Exclude {approved}/ in {formatter}, if that formats Markdown."
            ));
        }
    }
}

fn say_how_to_gate(suite: &Suite, existing: &Existing) {
    let rulebook = suite.rulebook();
    let approved = existing.approved();
    say(&format!(
        "  {rulebook} approve   runs the suite, and keeps its pages in {approved}; \
         read them, and commit them"
    ));
    say(&format!(
        "  {rulebook} check     runs it again, and fails if they change"
    ));
    if suite.test_target.is_none() {
        say(BEFORE_PUSHING);
    }
}
