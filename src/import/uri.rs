//! From a source's URI to its path under the features root.

use std::path::Path;

/// The Playwright project that a URI such as `[chromium]:features/pay.feature` names, and the rest of it.
pub fn split_project(uri: &str) -> (&str, &str) {
    uri.strip_prefix('[')
        .and_then(|rest| rest.split_once("]:"))
        .unwrap_or(("", uri))
}

/// The URI as a path, without its scheme.
pub fn file(uri: &str) -> String {
    let uri = uri.replace('\\', "/");
    match uri.split_once(':').filter(|(scheme, _)| {
        scheme.len() > 1
            && scheme
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    }) {
        Some((scheme, rest)) => {
            let path = rest
                .strip_prefix("//")
                .map_or(rest, |rest| &rest[rest.find('/').unwrap_or(rest.len())..]);
            let path = if scheme == "classpath" {
                path.trim_start_matches('/')
            } else {
                path
            };
            percent_encoding::percent_decode_str(path)
                .decode_utf8_lossy()
                .into_owned()
        }
        None => uri,
    }
}

pub fn names(path: &str) -> Vec<&str> {
    path.split('/')
        .filter(|name| !["", ".", ".."].contains(name))
        .collect()
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.as_bytes().get(1) == Some(&b':')
}

/// The path of each of `files`. None leaves the root, and none tells where the run was made.
pub fn paths_under(root: &Path, files: &[String]) -> Vec<String> {
    let is_here = root.is_dir();
    let root = std::path::absolute(root)
        .unwrap_or(root.into())
        .to_string_lossy()
        .replace('\\', "/");
    let root = names(&root);
    // A run elsewhere names the root by some ending of its path: the longest one that fits is it.
    let after_root = |file: &str| {
        let names = names(file);
        let folders = &names[..names.len().saturating_sub(1)];
        (0..root.len())
            .map(|start| &root[start..])
            .find_map(|ending| {
                let mut starts = folders
                    .windows(ending.len())
                    .enumerate()
                    .filter(|(_, window)| *window == ending)
                    .map(|(start, _)| start);
                let start = if is_absolute(file) {
                    starts.next_back()
                } else {
                    starts.next().filter(|start| *start == 0 || is_here)
                };
                Some(start? + ending.len())
            })
    };
    let strays: Vec<Vec<&str>> = files
        .iter()
        .filter(|file| is_absolute(file) && after_root(file).is_none())
        .map(|file| names(file))
        .collect();
    let shared = (0..)
        .take_while(|&depth| {
            !strays.is_empty()
                && strays
                    .iter()
                    .all(|names| depth + 1 < names.len() && names[depth] == strays[0][depth])
        })
        .count();
    let path = |file: &String| {
        names(file)[after_root(file).unwrap_or(if is_absolute(file) { shared } else { 0 })..]
            .join("/")
    };
    files
        .iter()
        .map(path)
        .map(|path| {
            if path.is_empty() {
                "unnamed.feature".into()
            } else {
                path
            }
        })
        .collect()
}

#[cfg(test)]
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
