//! The approved pages as git has them.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use crate::{
    problem::{AtPath, Problem, Result},
    text::with_slashes,
};

/// A git hook inherits these. They describe the hook's own folder and command, and would mislead ours.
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
const SYMLINK_MODE: &str = "120000";
pub const UNSHALLOW: &str =
    "Run \"git fetch --unshallow\", or set fetch-depth: 0 on actions/checkout.";

fn inherited(variable: &'static str) -> Option<(&'static str, PathBuf)> {
    Some((
        variable,
        std::path::absolute(std::env::var_os(variable)?).ok()?,
    ))
}

/// The repository that holds the approved folder.
pub struct Repository {
    /// A folder in it, from which git is run.
    folder: PathBuf,
    /// The approved folder as seen from there: empty, or with a final `/`.
    pub prefix: String,
    location: Vec<(&'static str, PathBuf)>,
    pub is_shallow: bool,
}

pub struct Revision {
    repository: Repository,
    /// The object id of each file under the approved folder.
    pub files: BTreeMap<String, String>,
}

impl Repository {
    pub fn open(approved: &Path) -> Result<Self> {
        let absolute = std::path::absolute(approved).at_path(approved, "find")?;
        let folder = absolute
            .ancestors()
            .find(|folder| folder.is_dir())
            .unwrap_or(&absolute);
        let below = with_slashes(absolute.strip_prefix(folder).unwrap_or(&absolute));
        let prefix = if below.is_empty() { below } else { below + "/" };
        let mut this = Self {
            folder: folder.into(),
            prefix,
            location: Vec::new(),
            is_shallow: false,
        };

        let mut is_shallow = this.git(&["rev-parse", "--is-shallow-repository"], b"")?;
        // Only these two say where the repository is when it is kept apart from its files.
        if let (false, Some(repository), Some(files)) = (
            is_shallow.status.success(),
            inherited("GIT_DIR"),
            inherited("GIT_WORK_TREE"),
        ) {
            this.location = vec![repository, files];
            is_shallow = this.git(&["rev-parse", "--is-shallow-repository"], b"")?;
        }
        if !is_shallow.status.success() {
            let cause = format!(
                "git cannot read a repository here: {}",
                String::from_utf8_lossy(&is_shallow.stderr).trim()
            );
            return Err(Problem::new(
                cause,
                "Run it in a git checkout that holds the approved pages.",
            )
            .at(approved.display(), 0)
            .into());
        }
        Ok(Self {
            is_shallow: is_shallow.stdout.starts_with(b"true"),
            ..this
        })
    }

    /// The content of each object, in the order asked.
    pub fn read(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        let request: String = ids.iter().flat_map(|id| [id, "\n"]).collect();
        let answer = self.succeed(&["cat-file", "--batch"], request.as_bytes())?;
        let mut rest = &answer[..];
        let mut next = || {
            let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
            let size: usize = String::from_utf8_lossy(header)
                .trim()
                .rsplit(' ')
                .next()?
                .parse()
                .ok()?;
            rest = after.get(size + 1..)?;
            Some(after[..size].to_vec())
        };
        let missing = |id| {
            Problem::new(
                format!("git cannot produce an earlier page, object {id}"),
                "Fetch the full history, and run again.",
            )
        };
        ids.iter()
            .map(|id| next().ok_or_else(|| missing(id).into()))
            .collect()
    }

    pub fn succeed(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.git(arguments, input)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(Problem::new(
            format!(
                "git failed: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            ),
            "Check the repository with \"git status\".",
        )
        .into())
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Output> {
        let run = || -> io::Result<Output> {
            let mut command = Command::new("git");
            for variable in INHERITED {
                command.env_remove(variable);
            }
            command
                .envs(self.location.clone())
                .current_dir(&self.folder)
                .args(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let mut child = command.spawn()?;
            let stdin = child.stdin.take();
            // Written from another thread, because git answers while it is still being asked.
            std::thread::scope(|scope| {
                scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
                child.wait_with_output()
            })
        };
        run().map_err(|error| {
            Problem::new(
                format!("cannot run git: {error}"),
                "Install git, and put it on the PATH.",
            )
            .into()
        })
    }
}

impl Revision {
    pub fn open(approved: &Path, revision: &str) -> Result<Self> {
        let repository = Repository::open(approved)?;
        let wanted = format!("{revision}^{{commit}}");
        let commit = repository.git(
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &wanted,
            ],
            b"",
        )?;
        if !commit.status.success() {
            let help = if repository.is_shallow {
                format!("This is a shallow clone, which may lack it. {UNSHALLOW}")
            } else {
                "Check its spelling, or fetch it with \"git fetch\". In CI a branch is usually origin/NAME.".into()
            };
            return Err(Problem::new(format!("git has no revision \"{revision}\""), help).into());
        }
        let (commit, prefix) = (
            String::from_utf8_lossy(&commit.stdout).trim().to_owned(),
            &repository.prefix,
        );
        let listing = repository.succeed(
            &[
                "--literal-pathspecs",
                "ls-tree",
                "-r",
                "-z",
                &commit,
                "--",
                &format!("./{prefix}"),
            ],
            b"",
        )?;
        let mut files = BTreeMap::new();
        for entry in String::from_utf8_lossy(&listing).split('\0') {
            if let Some((object, path)) = entry.split_once('\t')
                && let (Some((mode, id)), Some(path)) =
                    (object.split_once(" blob "), path.strip_prefix(prefix))
                && mode != SYMLINK_MODE
            {
                files.insert(path.into(), id.into());
            }
        }
        Ok(Self { repository, files })
    }

    /// The contents of files that this revision has, in the order asked.
    pub fn read(&self, paths: &[&str]) -> Result<Vec<Vec<u8>>> {
        self.repository.read(
            &paths
                .iter()
                .filter_map(|path| Some(self.files.get(*path)?.as_str()))
                .collect::<Vec<_>>(),
        )
    }
}
