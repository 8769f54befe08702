//! Turns a source's URI into its path under the features root.

use std::path::Path;

use percent_encoding::percent_decode_str;

/// Gives the URI as a path, without its scheme and host.
pub fn file(uri: &str) -> String {
    let uri = uri.replace('\\', "/");
    let Some((scheme, rest)) = uri.split_once(':') else {
        return uri;
    };
    if !is_scheme(scheme) {
        return uri;
    }

    let mut path = without_host(rest);
    if scheme == "classpath" {
        path = path.trim_start_matches('/');
    }
    percent_decode_str(path).decode_utf8_lossy().into_owned()
}

/// A single letter is a Windows drive, and no scheme.
fn is_scheme(text: &str) -> bool {
    text.len() > 1
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
}

fn without_host(after_scheme: &str) -> &str {
    let Some(host_and_path) = after_scheme.strip_prefix("//") else {
        return after_scheme;
    };
    match host_and_path.find('/') {
        Some(start) => &host_and_path[start..],
        None => "",
    }
}

/// Gives the names of a path's folders and file. None of them leads upwards.
pub fn names(path: &str) -> Vec<&str> {
    path.split('/')
        .filter(|name| !["", ".", ".."].contains(name))
        .collect()
}

pub fn is_absolute(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    path.starts_with('/') || has_drive
}

/// Gives the path of each of `files`. None leaves the root, and none tells where the run was made.
pub fn paths_under(root: &Path, files: &[String]) -> Vec<String> {
    let absolute_root = std::path::absolute(root).unwrap_or(root.into());
    let absolute_root = absolute_root.to_string_lossy().replace('\\', "/");
    let root = Root {
        names: names(&absolute_root),
        exists: root.is_dir(),
    };

    // Where absolute paths do not name the root, the folder that they all share stands in for it.
    let outside_root: Vec<Vec<&str>> = files
        .iter()
        .filter(|file| is_absolute(file) && root.depth_in(file).is_none())
        .map(|file| folders(file))
        .collect();
    let shared_depth = shared_depth(&outside_root);

    let mut paths = Vec::new();
    for file in files {
        let depth = match root.depth_in(file) {
            Some(depth) => depth,
            None if is_absolute(file) => shared_depth,
            None => 0,
        };
        let mut path = names(file)[depth..].join("/");
        if path.is_empty() {
            path = "unnamed.feature".into();
        }
        paths.push(path);
    }
    paths
}

struct Root<'a> {
    names: Vec<&'a str>,
    exists: bool,
}

impl Root<'_> {
    /// Counts the folders of `file` up to and including the root, if it names the root.
    ///
    /// A run elsewhere names the root by some ending of its path. The longest ending that fits is taken.
    fn depth_in(&self, file: &str) -> Option<usize> {
        let folders = folders(file);
        for skipped in 0..self.names.len() {
            let ending = &self.names[skipped..];
            let mut stretches = folders.windows(ending.len());
            let start = if is_absolute(file) {
                stretches.rposition(|stretch| stretch == ending)
            } else if self.exists {
                stretches.position(|stretch| stretch == ending)
            } else if folders.starts_with(ending) {
                Some(0)
            } else {
                None
            };
            if let Some(start) = start {
                return Some(start + ending.len());
            }
        }
        None
    }
}

fn folders(file: &str) -> Vec<&str> {
    let mut folders = names(file);
    folders.pop();
    folders
}

/// Counts the folders with which all these paths start.
fn shared_depth(paths: &[Vec<&str>]) -> usize {
    let Some(first) = paths.first() else {
        return 0;
    };
    let mut depth = first.len();
    while !paths.iter().all(|path| path.starts_with(&first[..depth])) {
        depth -= 1;
    }
    depth
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_named_by_the_uri_without_its_scheme_and_root() {
        for (uri, path) in [
            ("features/a/b.feature", "a/b.feature"),
            ("classpath:features/a%20b.feature", "a b.feature"),
            ("file:///ci/job7/features/a/b.feature", "a/b.feature"),
            ("C:\\ci\\features\\b.feature", "b.feature"),
            ("/builds/features/job7/features/b.feature", "b.feature"),
            ("/elsewhere/specs/b.feature", "b.feature"),
            ("samples/b.feature", "samples/b.feature"),
            ("../../b.feature", "b.feature"),
        ] {
            assert_eq!(
                paths_under(Path::new("/project/features"), &[file(uri)]),
                [path]
            );
        }
    }
}
