//! The `rulebook` command: the library, pointed at the games that ship with it.

mod games;
mod init;

use std::process::ExitCode;

use include_dir::{Dir, include_dir};
use rulebook::Rulebook;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static SPECS: Dir = include_dir!("$CARGO_MANIFEST_DIR/features");

fn main() -> ExitCode {
    // What reading the specs or the results frees would otherwise stay with us for seconds, a quarter of the peak.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 1);
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_mult, 1);
    Rulebook::<games::GameWorld>::new()
        .explore(games::exploring::moves, games::exploring::facts)
        .takes_argument(games::takes_argument)
        .note("these turns are played", games::TURN_TABLE_NOTE)
        .embedded(files(&SPECS))
        .command("init", init::ABOUT, init::run)
        .command(
            "play",
            "Play trivia, classic or planet at the terminal",
            games::play,
        )
        .main()
}

fn files(folder: &'static Dir) -> Vec<(String, &'static [u8])> {
    let own = folder.files().map(|file| {
        (
            file.path().to_string_lossy().replace('\\', "/"),
            file.contents(),
        )
    });
    own.chain(folder.dirs().flat_map(files)).collect()
}
