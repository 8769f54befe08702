//! The text of a spec, however an editor saved it.

use encoding_rs::WINDOWS_1252;

use crate::{
    decode,
    problem::{Findings, Problem},
};

const SAVE_AS_UTF8: &str = "Save it as plain text in UTF-8.";

/// The text, or `None` with an error in `findings`.
pub fn read(file: &str, bytes: &[u8], findings: &mut Findings) -> Option<String> {
    let problem = |line: usize, cause: &str| Problem::new(cause, SAVE_AS_UTF8).at(file, line);
    if let Some(format) = foreign_format(bytes) {
        findings.errors.push(problem(
            1,
            &format!("this file is {format}, not plain text"),
        ));
        return None;
    }
    let decoded = decode::saved_file(bytes);
    if decoded.is_malformed {
        let cause = format!("this line is not valid {}", decoded.encoding.name());
        findings
            .errors
            .push(problem(first_malformed_line(&decoded.text), &cause));
        return None;
    }
    if decoded.encoding == WINDOWS_1252 {
        let line = first_malformed_line(&decode::utf8(bytes).text);
        // Reading sound UTF-8 as Windows-1252 would garble it without a word.
        if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
            findings
                .errors
                .push(problem(line, "this line is not valid UTF-8"));
            return None;
        }
        findings.warnings.push(problem(
            line,
            "this file is not UTF-8, so it was read as Windows-1252",
        ));
    }
    Some(decoded.text.into())
}

fn first_malformed_line(text: &str) -> usize {
    text.lines()
        .take_while(|line| !line.contains('\u{fffd}'))
        .count()
        + 1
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
    signatures
        .into_iter()
        .find(|(signature, _)| bytes.starts_with(signature))
        .map(|(_, format)| format)
}
