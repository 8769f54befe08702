//! What `serve` needs beyond a run: a web server, and a watch on the specs.

mod editing;
mod http;
mod inputs;
mod server;
mod site;
mod watch;

pub use server::Server;
pub use watch::Watch;
