//! Dependencies run one way: each module of the library uses only those before it.

use std::{fs, path::Path};

use regex::Regex;

#[rustfmt::skip]
const ORDER: &[&str] = &[
    "decode", "text", "problem", "process", "model", "scrub", "store", "trends", "spec", "page", "run", "explore", "import", "runners", "approval", "report", "driver",
    "serve", "cli", "builder", "log",
];

/// The top-level modules that some source names, through `crate::` or by climbing `depth` times with `super::`.
fn modules_used(source: &str, depth: usize) -> Vec<String> {
    let code: String = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let root = Regex::new(&format!(r"\bcrate::|[^:]\b(super::){{{depth}}}")).unwrap();
    let first_word = |path: &str| {
        path.trim()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap()
            .to_owned()
    };
    let mut used = Vec::new();
    for found in root.find_iter(&code) {
        let rest = &code[found.end()..];
        used.push(first_word(rest));
        let mut nesting = 0;
        for (offset, character) in rest.char_indices() {
            nesting += i32::from(character == '{') - i32::from(character == '}');
            if nesting == 0 {
                break;
            }
            if nesting == 1 && "{,".contains(character) {
                used.push(first_word(&rest[offset + 1..]));
            }
        }
    }
    used.retain(|name| ORDER.contains(&name.as_str()));
    used
}

#[test]
fn the_scan_sees_every_way_to_name_a_module() {
    let source = "use crate::{page::{self, text}, run};\n// crate::cli\nfn f() { crate::spec::x(super::super::store::y) }";
    assert_eq!(modules_used(source, 2), ["page", "run", "spec", "store"]);
}

#[test]
fn each_module_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |module: &str| ORDER.iter().position(|name| *name == module);
    let mut faults = Vec::new();
    for file in walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"))
    {
        let path = file.path().strip_prefix(&root).unwrap();
        let module = Path::new(path.iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        // The compiler keeps the binary's own modules to the public API, and a test may use anything.
        if ["lib", "main", "init", "games"].contains(&module) || path.ends_with("tests.rs") {
            continue;
        }
        let own_rank = rank(module).unwrap_or_else(|| panic!("give {module} a place in ORDER"));
        let (source, depth) = (
            fs::read_to_string(file.path()).unwrap(),
            path.iter().count() - usize::from(path.ends_with("mod.rs")),
        );
        for used in modules_used(&source, depth)
            .into_iter()
            .filter(|used| rank(used) > Some(own_rank))
        {
            faults.push(format!("{} uses {used}", path.display()));
        }
        if own_rank < rank("cli").unwrap()
            && ["clap::", "println!", "stdout()", "stderr()"]
                .iter()
                .any(|word| source.contains(word))
        {
            faults.push(format!(
                "{} prints or parses arguments, which only cli may",
                path.display()
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
