//! The style sheets and the script, as the pages get them.

use std::sync::LazyLock;

use crate::store::ours::ASSET_MARK;

/// Browsers refuse modules from `file://`, so the modules are joined into one plain script, each
/// after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("../../../templates/script/dom.js"),
    include_str!("../../../templates/script/place.js"),
    include_str!("../../../templates/script/words.js"),
    include_str!("../../../templates/script/terms.js"),
    include_str!("../../../templates/script/rank.js"),
    include_str!("../../../templates/script/search.js"),
    include_str!("../../../templates/script/motion.js"),
    include_str!("../../../templates/script/player.js"),
    include_str!("../../../templates/script/main.js"),
];

pub static SCRIPT: LazyLock<String> = LazyLock::new(|| bundle(&MODULES));
pub static RELOAD_SCRIPT: LazyLock<String> =
    LazyLock::new(|| bundle(&[include_str!("../../../templates/script/reload.js")]));
pub static CASES_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    bundle(&[
        MODULES[0],
        include_str!("../../../templates/script/cases.js"),
    ])
});
pub static EDITOR_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    bundle(&[
        MODULES[0],
        include_str!("../../../templates/script/editor/text.js"),
        include_str!("../../../templates/script/editor/completion.js"),
        include_str!("../../../templates/script/editor/offers.js"),
        include_str!("../../../templates/script/editor/server.js"),
        include_str!("../../../templates/script/editor/dialog.js"),
        include_str!("../../../templates/script/editor/buttons.js"),
    ])
});
pub static STYLE: LazyLock<String> =
    LazyLock::new(|| style_sheet(include_str!("../../../templates/style/site.css")));
pub static EDITOR_STYLE: LazyLock<String> =
    LazyLock::new(|| rules(include_str!("../../../templates/style/editor.css")));
/// The review's rules hold only inside its part of a page.
pub static HISTORY_STYLE: LazyLock<String> = LazyLock::new(|| {
    format!(
        ".changes{{{}}}{}",
        rules(REVIEW_RULES),
        rules(include_str!("../../../templates/style/history.css"))
    )
});
const REVIEW_RULES: &str = include_str!("../../../templates/style/review.css");
pub static REVIEW_STYLE: LazyLock<String> = LazyLock::new(|| style_sheet(REVIEW_RULES));

fn bundle(modules: &[&str]) -> String {
    let lines = modules
        .iter()
        .flat_map(|module| code_lines(module))
        .filter(|line| !line.starts_with("import "));
    let lines: Vec<&str> = lines
        .map(|line| line.strip_prefix("export ").unwrap_or(line))
        .collect();
    format!(
        "{ASSET_MARK}(() => {{\n\"use strict\";\n{}\n}})();\n",
        lines.join("\n")
    )
}

fn style_sheet(own: &str) -> String {
    let shared = [
        include_str!("../../../templates/style/base.css"),
        include_str!("../../../templates/style/pictures.css"),
    ];
    format!(
        "{ASSET_MARK}{}",
        shared
            .into_iter()
            .chain([own])
            .map(rules)
            .collect::<String>()
    )
}

fn rules(source: &str) -> String {
    code_lines(source)
        .collect::<String>()
        .replace(": ", ":")
        .replace(" {", "{")
        .replace("{ ", "{")
        .replace(" }", "}")
        .replace("; ", ";")
        .replace(", ", ",")
        .replace(" > ", ">")
}

/// The lines that are neither blank nor whole-line comments, without their indentation.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| {
        ["//", "/*", "* ", "*/"]
            .iter()
            .any(|start| line.starts_with(start))
            || line == "*"
    };
    source
        .lines()
        .map(str::trim)
        .filter(move |line| !line.is_empty() && !is_comment(line))
}
