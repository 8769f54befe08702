//! The editor's requests. They run steps and write files, so only a page of this server may make them.

use axum::{
    body::{self, Body},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;
use std::sync::Arc;

use crate::{
    driver::editor::{Editor, Request},
    problem::{Problem, Result},
    report::html,
    text::capitalised,
};

pub const ROUTE: &str = "/_rulebook/editor/";
const TOKEN_HEADER: &str = "x-rulebook-token";
const LONGEST_REQUEST: usize = 64 << 10;

pub struct Editing {
    editor: Arc<Editor>,
    /// New at each start. Another site cannot read it from our pages.
    token: String,
}

impl Editing {
    pub fn new(editor: Arc<Editor>) -> Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| {
            Problem::new(
                format!("cannot make a token for the editor: {error}"),
                "Use --read-only.",
            )
        })?;
        Ok(Self {
            editor,
            token: format!("{:032x}", u128::from_le_bytes(random)),
        })
    }

    /// What a page needs, to have the editor.
    pub fn markup(&self) -> String {
        format!(
            r#"<style>{}</style><script data-token="{}">{}</script>"#,
            *html::EDITOR_STYLE,
            self.token,
            *html::EDITOR_SCRIPT
        )
    }

    /// `host` is known to be one of ours.
    pub async fn respond(
        &self,
        action: &str,
        host: &str,
        headers: &HeaderMap,
        body: Body,
    ) -> Response {
        let has = |name: &str, value: &str| headers.get(name).is_some_and(|sent| sent == value);
        if !has(header::ORIGIN.as_str(), &format!("http://{host}")) {
            return refusal(
                StatusCode::FORBIDDEN,
                "Only a page of this server may use the editor.",
            );
        }
        if !has(TOKEN_HEADER, &self.token) {
            return refusal(
                StatusCode::FORBIDDEN,
                "This page is from an earlier start of the server. Reload it: your text is kept.",
            );
        }
        let Ok(bytes) = body::to_bytes(body, LONGEST_REQUEST).await else {
            let words = format!(
                "The editor takes a scenario of up to {} KiB.",
                LONGEST_REQUEST >> 10
            );
            return refusal(StatusCode::PAYLOAD_TOO_LARGE, &words);
        };
        let Ok(request) = serde_json::from_slice::<Request>(&bytes) else {
            return refusal(StatusCode::BAD_REQUEST, "This request cannot be read.");
        };
        let act: fn(&Editor, &Request) -> Result<serde_json::Value> = match action {
            "open" => |editor, request| Ok(json!(editor.open(request)?)),
            "try" => |editor, request| Ok(json!(editor.try_out(request)?)),
            "save" => |editor, request| Ok(json!(editor.save(request)?)),
            _ => return refusal(StatusCode::NOT_FOUND, "The editor has no such action."),
        };
        let editor = Arc::clone(&self.editor);
        match tokio::task::spawn_blocking(move || act(&editor, &request)).await {
            Ok(Ok(answer)) => (
                [(header::CONTENT_TYPE, "application/json")],
                answer.to_string(),
            )
                .into_response(),
            Ok(Err(error)) => refusal(
                StatusCode::CONFLICT,
                &error.0.first().map(in_words).unwrap_or_default(),
            ),
            Err(_) => refusal(
                StatusCode::INTERNAL_SERVER_ERROR,
                "The editor broke down. This is a bug in Rulebook.",
            ),
        }
    }
}

fn in_words(problem: &Problem) -> String {
    let place = if problem.file.is_empty() {
        String::new()
    } else {
        format!(" ({})", problem.place())
    };
    format!("{}{place}. {}", capitalised(&problem.cause), problem.help)
}

pub fn refusal(status: StatusCode, words: &str) -> Response {
    (status, words.to_owned()).into_response()
}
