//! Where the current folder is in its git repository.

use std::{
    env,
    process::{Command, Stdio},
};

const USUAL_BRANCHES: [&str; 3] = ["main", "master", "trunk"];

/// Outside a repository, the current folder is taken for the root of one.
pub struct Repository {
    /// The path from the root to the current folder. It is empty, or ends in `/`.
    pub prefix: String,
}

impl Repository {
    pub fn around_here() -> Self {
        let here = env::current_dir().unwrap_or_default();
        let root = here.ancestors().find(|it| it.join(".git").exists());
        let mut prefix = String::new();
        if let Some(root) = root
            && let Ok(below) = here.strip_prefix(root)
        {
            for name in below {
                prefix += &name.to_string_lossy();
                prefix.push('/');
            }
        }
        Self { prefix }
    }

    /// The path from the current folder to the root. It is empty, or ends in `/`.
    pub fn way_up(&self) -> String {
        "../".repeat(self.prefix.matches('/').count())
    }

    /// The branch that pull requests go into.
    pub fn default_branch(&self) -> String {
        if let Some(head) = git(&["symbolic-ref", "refs/remotes/origin/HEAD"])
            && let Some(branch) = head.strip_prefix("refs/remotes/origin/")
        {
            return branch.into();
        }
        for place in ["refs/remotes/origin", "refs/heads"] {
            for branch in USUAL_BRANCHES {
                if git(&["show-ref", "--verify", &format!("{place}/{branch}")]).is_some() {
                    return branch.into();
                }
            }
        }
        git(&["symbolic-ref", "--short", "HEAD"]).unwrap_or("main".into())
    }
}

/// What git prints, if it is installed and succeeds.
fn git(arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    let output = command.args(arguments).stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.trim().to_owned())
}
