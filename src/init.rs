//! `rulebook init`

use std::{
    ffi::OsString,
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

pub const ABOUT: &str = "Write a starter features folder and a CI workflow here, overwriting nothing";

const SPECS: [(&str, &str); 2] = [
    ("features/README.md", include_str!("../templates/starter/README.md")),
    ("features/first-turn.feature", include_str!("../templates/starter/first-turn.feature")),
];
const WORKFLOW: (&str, &str) = (".github/workflows/rulebook.yml", include_str!("../templates/starter/workflow.yml"));

const NEXT: &str = "
Next:
  rulebook serve     shows the books, and rebuilds them as you edit
  rulebook steps     lists the sentences that you can use
  rulebook approve   keeps the pages in docs/rules; commit them
Before you push, set RULEBOOK_GIT in the workflow or the repository's variables.";

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    if let Err(usage) =
        clap::Command::new("rulebook init").about(ABOUT).no_binary_name(true).try_get_matches_from(arguments)
    {
        _ = usage.print();
        return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
    }
    let say = |line: &str| _ = writeln!(io::stdout(), "{line}");
    // The starter's catalogue would fail specs that are already there.
    let has_specs = fs::read_dir("features").is_ok_and(|mut entries| entries.next().is_some());
    if has_specs {
        say("   kept  features, which already exists");
    }
    for (path, text) in SPECS.into_iter().filter(|_| !has_specs).chain([WORKFLOW]) {
        match create(Path::new(path), text) {
            Ok(()) => say(&format!("created  {path}")),
            Err(_) if Path::new(path).is_file() => say(&format!("   kept  {path}, which already exists")),
            Err(error) => {
                _ = writeln!(
                    io::stderr(),
                    "error: {path}: cannot write: {error}\n    Check the folder and its permissions."
                );
                return ExitCode::from(2);
            }
        }
    }
    say(NEXT);
    ExitCode::SUCCESS
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}
