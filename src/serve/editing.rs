//! Answers the editor's requests.
//!
//! They run steps and write files, so only a page of this server may make them.

use std::sync::Arc;

use hyper::{HeaderMap, StatusCode, header};
use serde_json::{Value, json};

use super::http::{self, Body, Response};
use crate::{
    driver::editor::{Editor, Request},
    problem::{Error, Problem, Result},
    report::html,
    text::capitalised,
};

pub const ROUTE: &str = "/_rulebook/editor/";
const TOKEN_HEADER: &str = "x-rulebook-token";
const LONGEST_REQUEST_KIB: usize = 64;

/// The editor, behind the checks that keep other sites away from it.
pub struct GuardedEditor {
    editor: Arc<Editor>,
    /// It is new at each start, and another site cannot read it from our pages.
    token: String,
    project_id: String,
}

#[derive(Clone, Copy)]
enum Action {
    Open,
    Try,
    Preview,
    Save,
    Undo,
}

/// Why a request was not carried out, in words that the page shows to the reader.
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl GuardedEditor {
    pub fn new(editor: Arc<Editor>) -> Result<Self> {
        let mut random = [0; 16];
        if let Err(error) = getrandom::fill(&mut random) {
            let cause = format!("cannot make a token for the editor: {error}");
            return Err(Problem::new(cause, "Use --read-only.").into());
        }

        let token = format!("{:032x}", u128::from_le_bytes(random));
        Ok(Self {
            project_id: editor.project_id(),
            editor,
            token,
        })
    }

    /// The style and the script that put the editor on a page.
    pub fn markup(&self) -> String {
        format!(
            r#"<style>{}</style><script data-token="{}" data-project="{}">{}</script>"#,
            *html::EDITOR_STYLE,
            self.token,
            self.project_id,
            *html::EDITOR_SCRIPT
        )
    }

    /// The caller has checked that `host` is one of this machine's own names.
    pub async fn respond(
        &self,
        action: &str,
        host: &str,
        headers: &HeaderMap,
        body: Body,
    ) -> Result<Response, Refusal> {
        self.check_sender(host, headers)?;
        let request = read_request(body).await?;
        let action = Action::named(action)?;

        let editor = Arc::clone(&self.editor);
        let task = tokio::task::spawn_blocking(move || action.perform(&editor, &request));
        let Ok(answer) = task.await else {
            return Err(Refusal::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "The editor broke down. This is a bug in Rulebook.",
            ));
        };

        let json = answer?.to_string();
        Ok(http::content(StatusCode::OK, "application/json", json))
    }

    fn check_sender(&self, host: &str, headers: &HeaderMap) -> Result<(), Refusal> {
        let own_origin = format!("http://{host}");
        if !has_header(headers, header::ORIGIN.as_str(), &own_origin) {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "Only a page of this server may use the editor.",
            ));
        }
        if !has_header(headers, TOKEN_HEADER, &self.token) {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "This page is from an earlier start of the server. Reload it: your text is kept.",
            ));
        }
        Ok(())
    }
}

fn has_header(headers: &HeaderMap, name: &str, value: &str) -> bool {
    headers.get(name).is_some_and(|sent| sent == value)
}

async fn read_request(body: Body) -> Result<Request, Refusal> {
    let Some(bytes) = http::read(body, LONGEST_REQUEST_KIB * 1024).await else {
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The editor takes a scenario of up to {LONGEST_REQUEST_KIB} KiB."),
        ));
    };
    serde_json::from_slice(&bytes)
        .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "This request cannot be read."))
}

impl Action {
    fn named(name: &str) -> Result<Self, Refusal> {
        match name {
            "open" => Ok(Self::Open),
            "try" => Ok(Self::Try),
            "preview" => Ok(Self::Preview),
            "save" => Ok(Self::Save),
            "undo" => Ok(Self::Undo),
            _ => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "The editor has no such action.",
            )),
        }
    }

    fn perform(self, editor: &Editor, request: &Request) -> Result<Value> {
        Ok(match self {
            Self::Open => json!(editor.open(request)?),
            Self::Try => json!(editor.try_out(request)?),
            Self::Preview => json!(editor.preview(request)?),
            Self::Save => json!(editor.save(request)?),
            Self::Undo => json!(editor.undo(request)?),
        })
    }
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let message = error.0.first().map(describe).unwrap_or_default();
        Self::new(StatusCode::CONFLICT, message)
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        http::text(refusal.status, refusal.message)
    }
}

fn describe(problem: &Problem) -> String {
    let cause = capitalised(&problem.cause);
    if problem.file.is_empty() {
        format!("{cause}. {}", problem.help)
    } else {
        format!("{cause} ({}). {}", problem.place(), problem.help)
    }
}
