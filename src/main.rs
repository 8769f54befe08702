//! The `rulebook` command: the library, pointed at the games that ship with it.

mod decode;
mod games;
mod init;

use std::process::ExitCode;

use include_dir::{Dir, include_dir};
use rulebook::Rulebook;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static SPECS: Dir = include_dir!("$CARGO_MANIFEST_DIR/features");

fn main() -> ExitCode {
    return_freed_memory_at_once();

    Rulebook::<games::GameWorld>::new()
        .explore(games::exploring::moves, games::exploring::facts)
        .clone_worlds()
        .always("@always")
        .takes_argument(games::takes_argument)
        .note("these turns are played", games::TURN_TABLE_NOTE)
        .embedded(files_under(&SPECS))
        .command("init", init::ABOUT, init::run)
        .command(
            "play",
            "Play trivia, classic or planet at the terminal",
            games::play,
        )
        .main()
}

/// The allocator would otherwise hold for seconds what is freed once the specs or the results are
/// read, which is a quarter of the peak.
fn return_freed_memory_at_once() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 1);
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_mult, 1);
}

/// The path and the contents of every file in the folder and below it.
fn files_under(folder: &'static Dir) -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    for file in folder.files() {
        let path = file.path().to_string_lossy().replace('\\', "/");
        files.push((path, file.contents()));
    }
    for subfolder in folder.dirs() {
        files.extend(files_under(subfolder));
    }
    files
}
