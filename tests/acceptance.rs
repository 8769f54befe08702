//! Runs `features/` through cucumber, and fails if a scenario does or the approved pages are stale.

#[path = "../src/decode.rs"]
mod decode;
#[path = "../src/games/mod.rs"]
#[allow(
    dead_code,
    unused_imports,
    reason = "the steps are all that this target uses"
)]
mod games;

fn main() -> std::process::ExitCode {
    rulebook::Rulebook::<games::GameWorld>::new()
        .explore(games::exploring::moves, games::exploring::facts)
        .always("@always")
        .out("target/acceptance")
        .test()
}
