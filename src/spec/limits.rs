//! Bounds on what is read, far above real use. `docs/writing-scenarios.md` states them.

pub const FILE_BYTES: u64 = 64 << 20;
pub const FOLDER_DEPTH: usize = 32;
pub const FOLDER_ENTRIES: usize = 1_000_000;
/// Links to folders that hold links multiply, long before the walk would count so many entries.
pub const WAYS_TO_A_FOLDER: usize = 100;
pub const SCENARIOS: usize = 500_000;
/// A Background or an Outline repeats its text, so a small file can stand for a vast one.
pub const EXPANDED_BYTES: usize = 1 << 30;
pub const TAGS_ON_A_SCENARIO: usize = 500;
pub const ERRORS_IN_A_FILE: usize = 100;
/// Short rows are padded to the header, so a vast header would multiply their size.
pub const CATALOGUE_COLUMNS: usize = 50;
