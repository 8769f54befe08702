//! Reads the team's logo and style sheet.

use std::{fs, path::Path, sync::LazyLock};

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::Config;
use crate::{
    decode,
    model::media,
    problem::{Problem, Result},
    report::html::{Face, Logo, data_url_of_type},
    text,
};

/// Every page loads these files, so none may be larger.
const MOST_MEGABYTES: u64 = 5;

const FONT_EXTENSIONS: [&str; 4] = ["woff2", "woff", "ttf", "otf"];

/// A comment, a string, or an address in `url()` or after `@import`. Only an address has a group.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"/\*.*?\*/";
    let url = r#"(?:@import\s*)?url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)"#;
    let import = r#"@import\s*(?:"([^"]*)"|'([^']*)')"#;
    let string = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#;
    Regex::new(&format!("(?is){comment}|{url}|{import}|{string}")).expect("it is valid")
});

pub fn read(config: &Config) -> Result<Face> {
    let mut face = Face {
        about: config.about.clone(),
        ..Face::default()
    };
    if let Some(path) = &config.logo {
        face.logo = Some(read_logo(path)?);
    }
    if let Some(path) = &config.stylesheet {
        face.stylesheet = Some(read_stylesheet(path)?);
    }
    Ok(face)
}

fn read_logo(path: &Path) -> Result<Logo> {
    let bytes = read_file(path, "the logo", "Check `logo` under [site].")?;
    let Some(extension) = media::extension_of_image(&bytes) else {
        let cause = "the logo is no image that a browser would draw";
        let help = "Give `logo` under [site] an SVG, PNG, JPEG, GIF or WebP file.";
        return Err(Problem::new(cause, help).at(path.display(), 0).into());
    };
    let markup = decode::utf8(&bytes).text;
    if extension == "svg" && !markup.contains("http://www.w3.org/2000/svg") {
        let cause = "the logo names no namespace, so a browser would not draw it";
        let help = "Add xmlns=\"http://www.w3.org/2000/svg\" to its <svg> element.";
        return Err(Problem::new(cause, help).at(path.display(), 0).into());
    }
    Ok(Logo {
        name: format!("{}.{extension}", text::content_hash(&bytes)),
        bytes,
    })
}

fn read_stylesheet(path: &Path) -> Result<String> {
    let bytes = read_file(path, "the style sheet", "Check `stylesheet` under [site].")?;
    let css = decode::saved_file(&bytes).text;
    if extension_of(path) != "css" || css.contains('\0') {
        let cause = "the style sheet is not CSS";
        let help = "Give `stylesheet` under [site] a text file whose name ends in .css.";
        return Err(Problem::new(cause, help).at(path.display(), 0).into());
    }
    with_files_inside(&css, path)
}

/// The site may be moved, or be one file, so the fonts and images of a style sheet go into it.
fn with_files_inside(css: &str, sheet: &Path) -> Result<String> {
    let mut whole = String::new();
    let mut copied = 0;
    for found in REFERENCE.captures_iter(css) {
        let Some(address) = found.iter().skip(1).flatten().next() else {
            continue;
        };
        if !is_relative(address.as_str()) {
            continue;
        }
        let data = data_at(address.as_str(), sheet).map_err(|problem| {
            let line = css[..address.start()].matches('\n').count() + 1;
            problem.at(sheet.display(), line)
        })?;
        whole += &css[copied..address.start()];
        whole += &data;
        copied = address.end();
    }
    Ok(whole + &css[copied..])
}

fn is_relative(address: &str) -> bool {
    !address.is_empty() && !address.starts_with(['/', '#']) && !address.contains(':')
}

fn data_at(address: &str, sheet: &Path) -> Result<String, Problem> {
    let name = address.split(['?', '#']).next().unwrap_or_default();
    let path = sheet.with_file_name(&*percent_decode_str(name).decode_utf8_lossy());
    let extension = extension_of(&path);
    let what = format!("\"{address}\"");
    let bytes = read_file(
        &path,
        &what,
        "Its path starts from the style sheet's folder.",
    )?;

    let media_type = if FONT_EXTENSIONS.contains(&extension.as_str()) {
        format!("font/{extension}")
    } else if let Some(extension) = media::extension_of_image(&bytes) {
        media::type_of(extension).into()
    } else {
        let cause = format!("{what} cannot go into the site, as it is no image or font");
        let help = "Keep all the rules in one style sheet, with fonts in WOFF2, WOFF, TTF or OTF.";
        return Err(Problem::new(cause, help));
    };
    Ok(data_url_of_type(&media_type, &bytes))
}

fn extension_of(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

fn read_file(path: &Path, what: &str, help: &str) -> Result<Vec<u8>, Problem> {
    let problem = match fs::metadata(path) {
        Ok(found) if !found.is_file() => Problem::new(format!("{what} is no file"), help),
        Ok(found) if found.len() > MOST_MEGABYTES << 20 => Problem::new(
            format!("{what} is larger than {MOST_MEGABYTES} MB"),
            "Every page loads it, so make it smaller.",
        ),
        _ => match fs::read(path) {
            Ok(bytes) => return Ok(bytes),
            Err(error) => Problem::new(format!("cannot read {what}: {error}"), help),
        },
    };
    Err(problem.at(path.display(), 0))
}
