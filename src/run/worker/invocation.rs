//! Reads from the team's `command` how its runner is started, so that a worker can start alike.
//!
//! The command itself cannot be run for that, since it would play the whole suite.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::{Captures, Regex};

/// How many package scripts may call each other on the way to the runner.
const DEEPEST_SCRIPT: usize = 5;

static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)^([A-Za-z_]\w*)=(.*)$").expect("it is valid"));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{([A-Z_][A-Z0-9_]*)\}|\$([A-Z_][A-Z0-9_]*)").expect("it is valid")
});
static REDIRECTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[0-9&]?[<>]").expect("it is valid"));

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub folder: PathBuf,
    pub environment: Vec<(String, String)>,
    /// The words before the runner's name, such as `node --import tsx`.
    pub before: Vec<String>,
    /// The word that names the runner.
    pub program: String,
    pub arguments: Vec<String>,
}

impl Invocation {
    /// If `line` names none of `programs`, the runner is started with no arguments.
    pub fn find(line: &str, folder: &Path, programs: &[&str]) -> Self {
        let plain = Self {
            folder: folder.into(),
            ..Self::default()
        };
        plain
            .clone()
            .search(line, programs, DEEPEST_SCRIPT)
            .unwrap_or(plain)
    }

    fn search(mut self, line: &str, programs: &[&str], depth: usize) -> Option<Self> {
        for words in simple_commands(line) {
            match words.split_first() {
                Some((program, [folder])) if program == "cd" => self.folder.push(folder),
                Some((program, rest)) if program == "export" => {
                    self.environment
                        .extend(rest.iter().filter_map(|word| assignment(word)));
                }
                _ => {
                    if let Some(found) = self.clone().search_words(&words, programs, depth) {
                        return Some(found);
                    }
                }
            }
        }
        None
    }

    fn search_words(mut self, words: &[String], programs: &[&str], depth: usize) -> Option<Self> {
        for (position, word) in words.iter().enumerate() {
            let name = word.rsplit('/').next().unwrap_or(word);
            let rest = &words[position + 1..];
            if let Some(variable) = assignment(word) {
                self.environment.push(variable);
            } else if programs.contains(&name) {
                self.program = word.clone();
                self.arguments = rest.iter().filter(|word| *word != "--").cloned().collect();
                return Some(self);
            } else if ["npm", "pnpm", "yarn"].contains(&name)
                && depth > 0
                && let Some(script) = package_script(&self.folder, rest)
            {
                self.before.clear();
                return self.search(&script, programs, depth - 1);
            } else {
                self.before.push(word.clone());
            }
        }
        None
    }

    /// The flags that Node is given, where the runner's script is started through `node` or `tsx`.
    pub fn node_flags(&self) -> Vec<String> {
        for (position, word) in self.before.iter().enumerate().rev() {
            let is_value = position > 0 && self.before[position - 1].starts_with('-');
            match word.rsplit('/').next() {
                Some("node") => return self.before[position + 1..].to_vec(),
                Some("tsx") if !is_value => return vec!["--import".into(), "tsx".into()],
                _ => {}
            }
        }
        Vec::new()
    }
}

/// The words of each command in a line, without its redirections.
fn simple_commands(line: &str) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    let joined = line.replace("\\\n", " ");
    for words in joined.lines().filter_map(shlex::split) {
        let mut command = Vec::new();
        let mut is_redirected = false;
        for word in words {
            let is_operator = ["&&", "||", "|", "&", ";"].contains(&word.as_str());
            is_redirected |= REDIRECTION.is_match(&word);
            if !is_operator && !is_redirected {
                command.push(expanded(word.trim_end_matches(';')));
            }
            if is_operator || word.ends_with(';') {
                commands.push(std::mem::take(&mut command));
                is_redirected = false;
            }
        }
        commands.push(command);
    }
    commands
}

fn expanded(word: &str) -> String {
    let value = |found: &Captures| {
        let (_, [name]) = found.extract();
        env::var(name).unwrap_or_default()
    };
    VARIABLE.replace_all(word, value).into()
}

fn assignment(word: &str) -> Option<(String, String)> {
    let (_, [name, value]) = ASSIGNMENT.captures(word)?.extract();
    Some((name.into(), value.into()))
}

/// The line that a package manager runs, if these arguments of it name a script.
fn package_script(folder: &Path, arguments: &[String]) -> Option<String> {
    let is_name = |word: &String| !word.starts_with('-') && word != "run" && word != "run-script";
    let position = arguments.iter().position(is_name)?;
    let manifest = fs::read(folder.join("package.json")).ok()?;
    let manifest: serde_json::Value =
        serde_json::from_str(&crate::decode::saved_file(&manifest).text).ok()?;
    let script = manifest["scripts"][&arguments[position]].as_str()?;

    let mut rest = &arguments[position + 1..];
    // What comes before a `--` is for the package manager.
    if let Some(separator) = rest.iter().position(|word| word == "--") {
        rest = &rest[separator + 1..];
    }
    let passed_on = rest
        .iter()
        .map(String::as_str)
        .filter(|word| *word != "--silent");
    Some(format!("{script} {}", shlex::try_join(passed_on).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(line: &str, folder: &Path) -> Invocation {
        Invocation::find(line, folder, &["cucumber-js"])
    }

    #[test]
    fn the_runner_is_found_among_other_commands() {
        let line = "rm -rf reports; cd app && export MODE=ci && TZ=UTC npx cucumber-js -p 'my own' > log 2>&1 || true";
        let found = find(line, Path::new("shop"));
        assert_eq!(found.folder, Path::new("shop/app"));
        assert_eq!(found.arguments, ["-p", "my own"]);
        let variables = [("MODE".into(), "ci".into()), ("TZ".into(), "UTC".into())];
        assert_eq!(found.environment, variables);
    }

    #[test]
    fn package_scripts_are_followed_with_their_arguments() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = r#"{"scripts": {
            "test": "npm run lint && yarn bdd --profile ci",
            "lint": "eslint .",
            "loop": "npm run loop",
            "bdd": "cross-env A=1 node --import tsx ./node_modules/.bin/cucumber-js -c my.js"
        }}"#;
        fs::write(folder.path().join("package.json"), manifest).unwrap();

        let found = find("npm test --silent -- --tags @fast", folder.path());
        assert_eq!(
            found.arguments,
            ["-c", "my.js", "--profile", "ci", "--tags", "@fast"]
        );
        assert_eq!(found.environment, [("A".into(), "1".into())]);
        assert_eq!(found.node_flags(), ["--import", "tsx"]);
        assert_eq!(find("npm run loop", folder.path()), find("", folder.path()));
    }
}
