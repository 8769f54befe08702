//! The style sheets and the scripts, as the pages get them.

use std::sync::LazyLock;

use crate::store::ours::ASSET_MARK;

/// The text of a file under `templates/`.
macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../templates/", $path))
    };
}

/// These mean the same without their spaces, in both CSS and JavaScript.
#[rustfmt::skip]
const SPACED_SIGNS: [&str; 15] = [
    "{ ", " {", " }", "; ", ": ", ", ", " = ", " => ", " === ", " !== ", " && ", " || ", " ? ", " ?? ", " > ",
];

pub static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    script(&[
        template!("script/dom.js"),
        template!("script/place.js"),
        template!("script/words.js"),
        template!("script/entries.js"),
        template!("script/terms.js"),
        template!("script/query.js"),
        template!("script/rank.js"),
        template!("script/hit.js"),
        template!("script/search.js"),
        template!("script/motion.js"),
        template!("script/player.js"),
        template!("script/main.js"),
    ])
});

pub static RELOAD_SCRIPT: LazyLock<String> =
    LazyLock::new(|| script(&[template!("script/reload.js")]));

pub static CASES_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    script(&[
        template!("script/dom.js"),
        template!("script/place.js"),
        template!("script/cases.js"),
    ])
});

pub static EDITOR_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    script(&[
        template!("script/dom.js"),
        template!("script/editor/text.js"),
        template!("script/editor/completion.js"),
        template!("script/editor/offers.js"),
        template!("script/editor/server.js"),
        template!("script/editor/drafts.js"),
        template!("script/editor/opening.js"),
        template!("script/editor/reloading.js"),
        template!("script/editor/undoing.js"),
        template!("script/editor/preview.js"),
        template!("script/editor/removal.js"),
        template!("script/editor/view.js"),
        template!("script/editor/dialog.js"),
        template!("script/editor/draft-list.js"),
        template!("script/editor/buttons.js"),
    ])
});

pub static STYLE: LazyLock<String> = LazyLock::new(|| style_sheet(template!("style/site.css")));

pub static REVIEW_STYLE: LazyLock<String> =
    LazyLock::new(|| style_sheet(template!("style/review.css")));

pub static CASES_STYLE: LazyLock<String> = LazyLock::new(|| code(template!("style/cases.css")));

pub static EDITOR_STYLE: LazyLock<String> = LazyLock::new(|| code(template!("style/editor.css")));

pub static TRENDS_STYLE: LazyLock<String> = LazyLock::new(|| code(template!("style/trends.css")));

pub static FACE_STYLE: LazyLock<String> = LazyLock::new(|| code(template!("style/face.css")));

/// On a history page, the review's rules are nested so that they hold only in its part.
pub static HISTORY_STYLE: LazyLock<String> = LazyLock::new(|| {
    let review = code(template!("style/review.css"));
    let history = code(template!("style/history.css"));
    format!(".changes {{\n{review}}}\n{history}")
});

/// Joins modules into one plain script, because browsers refuse modules from `file://`.
///
/// Each module must come after those that it imports, and each import must be on one line.
fn script(modules: &[&str]) -> String {
    let mut script = format!("{ASSET_MARK}(() => {{\n\"use strict\";\n");
    for module in modules {
        for line in code(module).lines() {
            if !line.starts_with("import ") {
                script.push_str(line.strip_prefix("export ").unwrap_or(line));
                if needs_line_break(line) {
                    script.push('\n');
                }
            }
        }
    }
    script + "})();\n"
}

/// Every site carries the script, so it keeps a line break only where one may have a meaning.
fn needs_line_break(line: &str) -> bool {
    line.contains("//") || !line.ends_with([';', '{', ','])
}

fn style_sheet(own_rules: &str) -> String {
    let base = code(template!("style/base.css"));
    let pictures = code(template!("style/pictures.css"));
    format!("{ASSET_MARK}{base}{pictures}{}", code(own_rules))
}

/// The source without its indentation, its blank lines and its whole-line comments.
fn code(source: &str) -> String {
    let mut code = String::new();
    for line in source.lines().map(str::trim) {
        if !line.is_empty() && !is_comment(line) {
            code.push_str(&without_spare_spaces(line));
            code.push('\n');
        }
    }
    code
}

/// Strings, patterns and comments are left as they are. But the middle of a string of several lines
/// cannot be told from code, so it must not rely on a space beside one of the [`SPACED_SIGNS`].
fn without_spare_spaces(line: &str) -> String {
    if line.contains(['\'', '`', '/', '\\']) {
        return line.into();
    }
    let mut pieces: Vec<String> = line.split('"').map(String::from).collect();
    for outside_quotes in pieces.iter_mut().step_by(2) {
        for spaced in SPACED_SIGNS {
            *outside_quotes = outside_quotes.replace(spaced, spaced.trim());
        }
    }
    pieces.join("\"")
}

fn is_comment(line: &str) -> bool {
    let starts = ["//", "/*", "* ", "*/"];
    line == "*" || starts.iter().any(|start| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::code;

    #[test]
    fn spaces_go_from_code_and_stay_in_strings_patterns_and_selectors() {
        let rule = "  a :hover { content: \"b, c: \"; margin: 0 auto }";
        assert_eq!(code(rule), "a :hover{content:\"b, c: \";margin:0 auto}\n");
        let untouched = "x = `a, b`;\nx = /a, b/;\nx = 'a, b';\nx = \"\\\", b\";\n";
        assert_eq!(code(untouched), untouched);
    }
}
