//! Reads rows from a CSV file as spreadsheets save it.

use crate::decode;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub struct Row {
    /// Where the row begins, counted from 1.
    pub line: usize,
    /// With their spacing tidied.
    pub cells: Vec<String>,
    /// A quotation mark was left open, so that the row swallowed the lines after it.
    pub runs_on: bool,
}

pub fn text(bytes: &[u8]) -> Result<String, String> {
    let decoded = decode::saved_file(bytes);
    if decoded.is_malformed || decoded.text.contains('\0') {
        return Err(format!(
            "this is not a CSV file in {}. Save the sheet as \"CSV UTF-8\".",
            decoded.encoding.name()
        ));
    }
    Ok(decoded.text.into())
}

/// Tries each delimiter until some row reads as a header, and gives the rows after it that are not blank.
pub fn below_header<T>(
    text: &str,
    as_header: impl Fn(&[String]) -> Option<T>,
) -> Option<(T, Vec<Row>)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = rows(text, delimiter).into_iter();
        Some((rows.find_map(|row| as_header(&row.cells))?, rows.collect()))
    })
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    let mut lines_before = 0;
    // Reading valid text from memory, with rows of any length, cannot fail.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        // The reader's own line numbers count from before any blank lines that it skipped.
        let source = text[start..end].trim_start_matches('\n');
        let line = lines_before + (end - start - source.len()) + 1;
        let runs_on = source.trim_end().contains('\n') && !is_well_quoted(source, &record);
        let cells: Vec<String> = record
            .iter()
            .map(|cell| cell.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row {
                line,
                cells,
                runs_on,
            });
        }
        lines_before += text[start..end].matches('\n').count();
        start = end;
    }
    rows
}

/// Whether each cell of several lines stands in `source` as a spreadsheet would have quoted it.
fn is_well_quoted(source: &str, record: &csv::StringRecord) -> bool {
    let is_quoted = |cell: &str| source.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    record
        .iter()
        .filter(|cell| cell.contains('\n'))
        .all(is_quoted)
}
