//! Turns the bytes of a file, as any editor saved it, into plain lines.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{
    problem::{Findings, Problem},
    text,
};

const SAVE_AS_UTF8: &str = "Save it as plain text in UTF-8.";

/// The text with `\n` line ends, plain spaces and composed accents, or `None` with an error in `findings`.
pub fn decode(file: &str, bytes: &[u8], findings: &mut Findings) -> Option<String> {
    let refuse = |findings: &mut Findings, line: usize, cause: &str| {
        findings.errors.push(Problem::new(cause, SAVE_AS_UTF8).at(file, line));
        None
    };
    if let Some(format) = foreign_format(bytes) {
        return refuse(findings, 1, &format!("this file is {format}, not plain text"));
    }
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let bytes = &bytes[bom..];
    let (mut decoded, is_malformed) = encoding.decode_without_bom_handling(bytes);
    if is_malformed {
        let line = normalise(decoded.split('\u{fffd}').next().unwrap_or_default()).matches('\n').count() + 1;
        // Reading sound UTF-8 as Windows-1252 would garble it without a word.
        if encoding != UTF_8 || bom > 0 || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
            return refuse(findings, line, &format!("this line is not valid {}", encoding.name()));
        }
        decoded = WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let cause = "this file is not UTF-8, so it was read as Windows-1252";
        findings.warnings.push(Problem::new(cause, SAVE_AS_UTF8).at(file, line));
    }
    Some(normalise(&decoded))
}

fn foreign_format(bytes: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], _); 6] = [
        (b"PK\x03\x04", "a Word document or an archive"),
        (b"\xd0\xcf\x11\xe0", "a Word document"),
        (b"{\\rtf", "rich text (RTF)"),
        (b"%PDF-", "a PDF"),
        (b"\xff\xfe\0\0", "UTF-32"),
        (b"\0\0\xfe\xff", "UTF-32"),
    ];
    signatures.into_iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, format)| format)
}

/// UTF-16 with no byte-order mark shows in its line ends and spaces: every other byte is zero.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(400)];
    let is_mostly_zero =
        |start| sample.iter().skip(start).step_by(2).filter(|byte| **byte == 0).count() * 8 > sample.len();
    match (is_mostly_zero(0), is_mostly_zero(1)) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ => UTF_8,
    }
}

pub fn normalise(text: &str) -> String {
    // Old Windows tools end a file with Ctrl-Z, and a second conversion to CRLF doubles the CR.
    let mut text = text.trim_end_matches('\x1a').to_owned();
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.is_ascii() {
        return text;
    }
    // Pasting brings invisible marks, typographic spaces, and Unicode's own line ends.
    text.retain(|character| !matches!(character, '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}'));
    let plain = |character| match character {
        '\u{2028}' | '\u{2029}' => '\n',
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => ' ',
        other => other,
    };
    text::composed(&text.chars().map(plain).collect::<String>()).into_owned()
}
