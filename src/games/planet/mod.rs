//! Save the Planet.

mod always;
mod captions;
mod dialogue;
mod dialogue_steps;
mod engine;
mod exploring;
mod facts;
mod phrases;
mod pictures;
#[cfg(test)]
mod properties;
mod recording;
mod reports;
mod save_format;
mod saves;
#[cfg(test)]
mod simulation;
mod steps;
mod strategy;
mod table;

pub use dialogue::PlanetDialogue;
pub use saves::Saves;
