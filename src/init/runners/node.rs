//! A Node package: its dependencies, its scripts and its package manager.

use crate::init::{
    folder::Folder,
    suite::shell_word,
    workflow::{Step, path_in_yaml},
};

/// A script whose name has one of these words is not the one that runs the suite as CI would.
const SPECIAL_PURPOSES: [&str; 16] = [
    "watch", "debug", "dry", "wip", "smoke", "rerun", "failed", "only", "focus", "headed", "open",
    "usage", "coverage", "cov", "report", "dev",
];
const OPERATORS: [&str; 5] = ["&&", "||", "|", "&", ";"];

pub struct Package<'a> {
    folder: Folder<'a>,
    manifest: serde_json::Value,
}

/// A script that starts a runner.
pub struct Script {
    pub name: String,
    /// What it gives the runner.
    pub arguments: Vec<String>,
    /// Whether it starts the runner and does nothing more.
    pub is_bare: bool,
}

#[derive(Clone, Copy)]
enum Manager {
    Npm,
    Pnpm,
    Yarn,
}

impl<'a> Package<'a> {
    pub fn at(folder: &Folder<'a>) -> Self {
        Self {
            folder: folder.clone(),
            manifest: serde_json::from_str(&folder.text("package.json")).unwrap_or_default(),
        }
    }

    pub fn depends_on(&self, name: &str) -> bool {
        let lists = ["dependencies", "devDependencies"];
        lists
            .iter()
            .any(|list| !self.manifest[list][name].is_null())
    }

    /// In a workspace, a package may use what one above it depends on.
    pub fn can_use(&self, name: &str) -> bool {
        let mut folders = self.folder.upward();
        folders.any(|folder| Package::at(&folder).depends_on(name))
    }

    /// The script that best runs the whole suite. `is_runner` recognises the word that starts it.
    pub fn script_for(&self, is_runner: fn(&[String]) -> bool) -> Option<Script> {
        let mut scripts = Vec::new();
        for name in self.manifest["scripts"].as_object()?.keys() {
            if let Some(script) = self.as_script(name, is_runner)
                && !self.is_hook(name)
            {
                scripts.push(script);
            }
        }
        let mut best = scripts.into_iter().min_by_key(|it| self.drawbacks(it))?;
        if self.test_prepares_for(&best.name) {
            best.name = "test".into();
            best.is_bare = false;
        }
        Some(best)
    }

    fn line_of(&self, script: &str) -> &str {
        let line = self.manifest["scripts"][script].as_str();
        line.unwrap_or_default()
    }

    fn is_hook(&self, name: &str) -> bool {
        let hooked = name.strip_prefix("pre").or(name.strip_prefix("post"));
        hooked.is_some_and(|script| !self.line_of(script).is_empty())
    }

    fn has_hooks(&self, name: &str) -> bool {
        let hooks = [format!("pre{name}"), format!("post{name}")];
        hooks.iter().any(|hook| !self.line_of(hook).is_empty())
    }

    fn as_script(&self, name: &str, is_runner: fn(&[String]) -> bool) -> Option<Script> {
        let commands = commands_of(self.line_of(name));
        for words in &commands {
            if let Some(end) = (1..=words.len()).find(|end| is_runner(&words[..*end])) {
                let is_alone = commands.len() == 1 && words.len() == 1;
                return Some(Script {
                    name: name.into(),
                    arguments: words[end..].to_vec(),
                    is_bare: is_alone && !self.has_hooks(name),
                });
            }
        }
        None
    }

    /// The script with the least is chosen. The gravest drawback comes first.
    fn drawbacks(&self, script: &Script) -> impl Ord + use<> {
        let mut words = script.name.split([':', '-', '_']);
        let is_special = words.any(|word| SPECIAL_PURPOSES.contains(&word));
        let is_outside_test = script.name != "test" && !self.test_calls(&script.name);
        let length = script.arguments.len() + script.name.len();
        (is_special, is_outside_test, length)
    }

    fn test_calls(&self, script: &str) -> bool {
        let commands = commands_of(self.line_of("test"));
        commands.iter().any(|words| calls(words, script))
    }

    /// Whether `test` does more for this script than to call it, and runs no other tests.
    fn test_prepares_for(&self, script: &str) -> bool {
        if script == "test" || !self.test_calls(script) {
            return false;
        }
        let commands = commands_of(self.line_of("test"));
        if let [only] = &commands[..] {
            let only_calls = only.len() <= 3 && ["npm", "pnpm", "yarn"].contains(&&*only[0]);
            return !only_calls || self.has_hooks("test");
        }
        commands.iter().all(|it| calls(it, script) || builds(it))
    }

    /// The line that runs a script.
    pub fn run(&self, script: &Script) -> String {
        let name = shell_word(&script.name);
        match self.manager() {
            Manager::Npm => format!("npm run {name}"),
            Manager::Pnpm => format!("pnpm run {name}"),
            Manager::Yarn => format!("yarn run {name}"),
        }
    }

    /// The line that runs a dependency's program, and never fetches a namesake of it.
    pub fn execute(&self, line: &str) -> String {
        match self.manager() {
            Manager::Npm => format!("npx --no-install {line}"),
            Manager::Pnpm => format!("pnpm exec {line}"),
            Manager::Yarn => format!("yarn {line}"),
        }
    }

    /// The folder of the lock file, which the packages of a workspace share.
    fn workspace(&self) -> Folder<'a> {
        let locks = ["pnpm-lock.yaml", "yarn.lock", "package-lock.json"];
        for folder in self.folder.upward() {
            let has_workspaces = !Package::at(&folder).manifest["workspaces"].is_null();
            if folder.has_any(&locks) || has_workspaces {
                return folder;
            }
        }
        self.folder.clone()
    }

    fn manager(&self) -> Manager {
        let workspace = self.workspace();
        if workspace.has("pnpm-lock.yaml") {
            Manager::Pnpm
        } else if workspace.has("yarn.lock") {
            Manager::Yarn
        } else {
            Manager::Npm
        }
    }

    pub fn set_up(&self) -> Vec<Step> {
        let mut version = "node-version: 22".to_owned();
        for file in [".node-version", ".nvmrc"] {
            if let Some(folder) = self.folder.nearest_with(file) {
                version = format!("node-version-file: {}", path_in_yaml(&folder, file));
            }
        }
        let workspace = self.workspace();
        let install = match self.manager() {
            Manager::Pnpm => "corepack enable && pnpm install --frozen-lockfile",
            Manager::Yarn => "corepack enable && yarn install",
            Manager::Npm if workspace.has("package-lock.json") => "npm ci",
            Manager::Npm => "npm install",
        };
        let settings = [version.as_str(), "package-manager-cache: false"];
        vec![
            Step::action("actions/setup-node@v5", &settings),
            Step::run(install, &workspace),
        ]
    }
}

/// The words of each command in a line. None is empty.
fn commands_of(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(&line.replace("; ", " ; ")).unwrap_or_default();
    let commands = words.split(|word| OPERATORS.contains(&word.as_str()));
    commands
        .filter(|words| !words.is_empty())
        .map(<[String]>::to_vec)
        .collect()
}

fn calls(command: &[String], script: &str) -> bool {
    command[1..].iter().any(|word| word == script)
}

fn builds(command: &[String]) -> bool {
    let line = command.join(" ");
    let signs = ["build", "compile", "tsc", "clean"];
    signs.iter().any(|sign| line.contains(sign))
}
