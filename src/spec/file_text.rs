//! Reads the text of a spec, however an editor saved it.

use encoding_rs::WINDOWS_1252;

use crate::{
    decode,
    problem::{Findings, Problem},
};

/// How files that are not plain text begin, and what an error calls them.
const FOREIGN_FORMATS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a Word document or an archive"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"%PDF-", "a PDF"),
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
];

/// Gives the text, or `None` with an error in `findings`.
pub fn read(file: &str, bytes: &[u8], findings: &mut Findings) -> Option<String> {
    for (signature, format) in FOREIGN_FORMATS {
        if bytes.starts_with(signature) {
            let cause = format!("this file is {format}, not plain text");
            findings.errors.push(not_utf8(file, 1, &cause));
            return None;
        }
    }

    let decoded = decode::saved_file(bytes);
    if decoded.is_malformed {
        let line = first_malformed_line(&decoded.text);
        let cause = format!("this line is not valid {}", decoded.encoding.name());
        findings.errors.push(not_utf8(file, line, &cause));
        return None;
    }

    if decoded.encoding == WINDOWS_1252 {
        let line = first_malformed_line(&decode::utf8(bytes).text);
        // Reading sound UTF-8 as Windows-1252 would garble it without a word.
        let is_partly_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
        if is_partly_utf8 {
            let cause = "this line is not valid UTF-8";
            findings.errors.push(not_utf8(file, line, cause));
            return None;
        }
        let cause = "this file is not UTF-8, so it was read as Windows-1252";
        findings.warnings.push(not_utf8(file, line, cause));
    }
    Some(decoded.text.into())
}

fn not_utf8(file: &str, line: usize, cause: &str) -> Problem {
    Problem::new(cause, "Save it as plain text in UTF-8.").at(file, line)
}

fn first_malformed_line(text: &str) -> usize {
    let sound_lines = text
        .lines()
        .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
    sound_lines.count() + 1
}
