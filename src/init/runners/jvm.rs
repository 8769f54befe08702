//! A Maven or Gradle build, with all its modules.

use super::{Kind, captured};
use crate::init::{
    folder::{Folder, file_name},
    suite::shell_word,
    workflow::Step,
};

const GRADLE_FILES: [&str; 4] = [
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
];
const LEAST_JAVA_IN_CI: u32 = 21;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Maven,
    Gradle,
}

pub struct Build<'a> {
    pub folder: Folder<'a>,
    pub tool: Tool,
    /// The text of its build files.
    pub text: String,
}

/// The source of a class among the tests.
pub struct Class {
    pub path: String,
    pub text: String,
}

pub fn runner_in(folder: &Folder) -> Option<Kind> {
    let tool = Tool::of(folder)?;
    if !folder.is_root() && tool.has_module(folder) {
        return None;
    }
    let build = Build::at(folder);
    if build.text.contains("karate") {
        return Some(Kind::Karate);
    }
    // A module may inherit its dependencies from a parent that is not here.
    (folder.is_root() || build.text.contains("cucumber")).then_some(Kind::CucumberJvm)
}

impl Tool {
    fn of(folder: &Folder) -> Option<Self> {
        if folder.has("pom.xml") {
            return Some(Self::Maven);
        }
        folder.has_any(&GRADLE_FILES).then_some(Self::Gradle)
    }

    /// Whether the folder is a module of a build that starts higher up in the project.
    fn has_module(self, module: &Folder) -> bool {
        for folder in module.upward().skip(1) {
            let Some(path) = module.path.strip_prefix(&folder.path) else {
                return false;
            };
            let is_parent = match self {
                Self::Maven => modules_of(&folder).contains(&path.trim_end_matches('/').into()),
                Self::Gradle => {
                    folder.has_any(&GRADLE_FILES[2..]) && !module.has_any(&GRADLE_FILES[2..])
                }
            };
            if is_parent {
                return true;
            }
        }
        false
    }
}

fn modules_of(folder: &Folder) -> Vec<String> {
    let pattern = r"<module>\s*(?:\./)?(.*?)/?\s*</module>";
    captured(pattern, &folder.text("pom.xml"))
}

impl<'a> Build<'a> {
    pub fn at(folder: &Folder<'a>) -> Self {
        let tool = Tool::of(folder).unwrap_or(Tool::Maven);
        let files = match tool {
            Tool::Maven => folder.files_ending(&["pom.xml"]),
            Tool::Gradle => folder.files_ending(&[".gradle", ".gradle.kts", ".versions.toml"]),
        };
        Self {
            folder: folder.clone(),
            tool,
            text: folder.joined_text(&files),
        }
    }

    /// The start of a line that runs the tool, and carries on after a module that fails.
    pub fn command(&self) -> String {
        match self.tool {
            Tool::Maven => format!("{} --batch-mode --fail-at-end", self.program("mvnw", "mvn")),
            Tool::Gradle => {
                let gradle = self.program("gradlew", "gradle");
                format!("{gradle} --continue --no-build-cache")
            }
        }
    }

    fn program(&self, wrapper: &str, installed: &str) -> String {
        let Some(home) = self.folder.nearest_with(wrapper) else {
            return installed.into();
        };
        let way_up = self.folder.way_up_to(&home);
        if cfg!(windows) {
            return format!("{}{wrapper}", way_up.replace('/', "\\"));
        }
        let path = format!("./{way_up}{wrapper}").replace("./../", "../");
        // A wrapper that was committed from Windows often lacks the right to be run.
        match which::which(format!("./{}", home.path_of(wrapper))) {
            Ok(_) => path,
            Err(_) => format!("sh {path}"),
        }
    }

    /// The options with which Maven first builds the other modules that this one needs, if any.
    pub fn options_for_siblings(&self) -> Option<String> {
        let parent = self.folder.parent().filter(|_| self.tool == Tool::Maven)?;
        let name = self.folder.name();
        let mut siblings = modules_of(&parent);
        let position = siblings.iter().position(|module| *module == name)?;
        siblings.remove(position);

        let pattern = r"(?s)<dependency>.*?<artifactId>(.*?)<";
        let needed = captured(pattern, &self.folder.text("pom.xml"));
        let needs_sibling = siblings
            .iter()
            .any(|sibling| needed.iter().any(|it| it.ends_with(file_name(sibling))));
        needs_sibling.then(|| format!("-f ../pom.xml -pl {} -am", shell_word(&name)))
    }

    /// The classes outside `src/main` whose text holds one of these signs.
    pub fn classes_with(&self, signs: &[&str]) -> Vec<Class> {
        let mut classes = Vec::new();
        for path in self
            .folder
            .files_ending(&[".java", ".kt", ".groovy", ".scala"])
        {
            if path.contains("src/main/") {
                continue;
            }
            let text = self.folder.text(&path);
            if signs.iter().any(|sign| text.contains(sign)) {
                classes.push(Class { path, text });
            }
        }
        classes
    }

    pub fn set_up(&self) -> Vec<Step> {
        let pattern = r"(?:release>|java\.version>|source>|LanguageVersion\.of\(|VERSION_)(\d+)";
        let versions = captured(pattern, &self.text);
        let numbers = versions.iter().filter_map(|it| it.parse().ok());
        let version = format!("java-version: {}", numbers.fold(LEAST_JAVA_IN_CI, u32::max));
        let settings = ["distribution: temurin", version.as_str()];
        vec![Step::action("actions/setup-java@v5", &settings)]
    }
}

impl Class {
    pub fn name(&self) -> &str {
        let (name, _) = file_name(&self.path).split_once('.').unwrap_or_default();
        name
    }
}

/// The files without the copies that an IDE makes beside its classes.
pub fn among_sources(files: &[String]) -> Vec<String> {
    let mut sources = files.to_vec();
    sources.retain(|file| !file.starts_with("bin/") && !file.contains("/bin/test/"));
    sources
}
