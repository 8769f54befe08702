//! Runs git in the repository that holds the approved pages.

use std::{
    collections::BTreeMap,
    env,
    io::{self, BufRead, Write},
    path::{self, Path, PathBuf},
    process::{Command, Output, Stdio},
    thread,
};

use crate::{
    problem::{AtPath, Problem, Result},
    store::resolved,
    text::with_slashes,
};

/// A git hook inherits these. They describe its own folder and command, and would mislead ours.
const INHERITED: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

pub const UNSHALLOW: &str =
    "Run \"git fetch --unshallow\", or set fetch-depth: 0 on actions/checkout.";

/// The repository that holds the approved folder.
#[derive(Clone)]
pub struct Repository {
    /// A folder in it, from which git is run.
    folder: PathBuf,
    /// The approved folder as seen from there. It is empty, or has a final `/`.
    pub prefix: String,
    /// The variables that say where the repository is, if it is kept apart from its files.
    location: BTreeMap<&'static str, PathBuf>,
    pub is_shallow: bool,
}

impl Repository {
    pub fn open(approved: &Path) -> Result<Self> {
        // The approved folder itself may not be there yet.
        let absolute = path::absolute(approved).at_path(approved, "find")?;
        let nearest = absolute.ancestors().find(|folder| folder.is_dir());
        let folder = nearest.unwrap_or(&absolute);
        let mut repository = Self {
            folder: folder.into(),
            prefix: as_prefix(absolute.strip_prefix(folder).unwrap_or(&absolute)),
            location: BTreeMap::new(),
            is_shallow: false,
        };

        let question = ["rev-parse", "--is-shallow-repository"];
        let mut answer = repository.git(&question, b"")?;
        if !answer.status.success()
            && let Some(location) = inherited_location()
        {
            repository.location = location;
            answer = repository.git(&question, b"")?;
        }
        if !answer.status.success() {
            let problem = Problem::new(
                format!(
                    "git cannot read a repository here: {}",
                    trimmed(&answer.stderr)
                ),
                "Run it in a git checkout that holds the approved pages.",
            );
            return Err(problem.at(approved.display(), 0).into());
        }
        repository.is_shallow = answer.stdout.starts_with(b"true");
        Ok(repository)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The same repository, with git run from its top folder.
    pub fn at_top(mut self) -> Result<Self> {
        let way_up = self.succeed(&["rev-parse", "--show-cdup"], b"")?;
        self.folder = resolved(&self.folder.join(trimmed(&way_up)));
        self.prefix.clear();
        Ok(self)
    }

    /// The repository of which this one, which must be at its top, is a submodule.
    pub fn superproject(&self) -> Result<Option<Self>> {
        let answer = self.git(&["rev-parse", "--show-superproject-working-tree"], b"")?;
        match self.folder.parent() {
            Some(parent) if !answer.stdout.is_empty() => Self::open(parent)?.at_top().map(Some),
            _ => Ok(None),
        }
    }

    /// The content of each object, in the order asked.
    pub fn read(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        let request: String = ids.iter().map(|id| format!("{id}\n")).collect();
        let answer = self.succeed(&["cat-file", "--batch"], request.as_bytes())?;

        let mut unread = &answer[..];
        let mut contents = Vec::new();
        for id in ids {
            let Some(content) = take_object(&mut unread) else {
                let cause = format!("git cannot produce an earlier page, object {id}");
                return Err(Problem::new(cause, "Fetch the full history, and run again.").into());
            };
            contents.push(content.to_vec());
        }
        Ok(contents)
    }

    /// The id of the commit that `revision` names.
    pub fn commit_named(&self, revision: &str) -> Result<String> {
        let wanted = format!("{revision}^{{commit}}");
        let question = [
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &wanted,
        ];
        let answer = self.git(&question, b"")?;
        if answer.status.success() {
            return Ok(trimmed(&answer.stdout));
        }
        let help = if self.is_shallow {
            format!("This is a shallow clone, which may lack it. {UNSHALLOW}")
        } else {
            "Check its spelling, or fetch it with \"git fetch\". \
             In CI a branch is usually origin/NAME."
                .into()
        };
        Err(Problem::new(format!("git has no revision \"{revision}\""), help).into())
    }

    /// Runs git, and gives what it prints. It is an error if git fails.
    pub fn succeed(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.git(arguments, input)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let cause = format!("git failed: {}", trimmed(&output.stderr));
        Err(Problem::new(cause, "Check the repository with \"git status\".").into())
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Output> {
        let mut command = Command::new("git");
        for variable in INHERITED {
            command.env_remove(variable);
        }
        command.envs(&self.location);
        command.current_dir(&self.folder).args(arguments);
        output_of(command, input).map_err(|error| {
            let cause = format!("cannot run git: {error}");
            Problem::new(cause, "Install git, and put it on the PATH.").into()
        })
    }
}

fn as_prefix(folder: &Path) -> String {
    let mut prefix = with_slashes(folder);
    if !prefix.is_empty() {
        prefix.push('/');
    }
    prefix
}

/// Only these two variables say where a repository is when it is kept apart from its files.
fn inherited_location() -> Option<BTreeMap<&'static str, PathBuf>> {
    let mut location = BTreeMap::new();
    for variable in ["GIT_DIR", "GIT_WORK_TREE"] {
        let value = env::var_os(variable)?;
        location.insert(variable, path::absolute(value).ok()?);
    }
    Some(location)
}

/// Takes the next object from what `git cat-file --batch` printed.
///
/// Each is a line that ends with its size, then its content, and then a line end.
fn take_object<'a>(unread: &mut &'a [u8]) -> Option<&'a [u8]> {
    let mut header = String::new();
    unread.read_line(&mut header).ok()?;
    let (_, size) = header.trim_end().rsplit_once(' ')?;
    let content = unread.split_off(..size.parse().ok()?)?;
    unread.split_off_first()?;
    Some(content)
}

fn output_of(mut command: Command, input: &[u8]) -> io::Result<Output> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // Another thread writes the input, because git answers while it is still being asked.
    thread::scope(|scope| {
        if let Some(mut stdin) = child.stdin.take() {
            scope.spawn(move || stdin.write_all(input));
        }
        child.wait_with_output()
    })
}

fn trimmed(printed: &[u8]) -> String {
    String::from_utf8_lossy(printed).trim().into()
}
