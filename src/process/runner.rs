//! The runners that Rulebook can start.

use std::fmt;

/// A value of the key `runner`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Runner {
    CucumberJs,
    Behave,
    CucumberJvm,
    PytestBdd,
}

impl fmt::Display for Runner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::CucumberJs => "cucumber-js",
            Self::Behave => "behave",
            Self::CucumberJvm => "cucumber-jvm",
            Self::PytestBdd => "pytest-bdd",
        })
    }
}
