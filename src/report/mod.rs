//! What a run is shown as: the site, JUnit, the summary and Cucumber Messages.

mod causes;
pub mod gherkin;
pub mod html;
pub mod junit;
pub mod messages;
mod new_failures;
pub mod screen;
pub mod summary;
