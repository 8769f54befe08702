//! Model in, text out.

pub mod gherkin;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod summary;
