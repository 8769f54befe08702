//! Says in words where a board's tokens are, as in "[Pat] ➁ on place 4".

use std::fmt::Write;

use super::token::{colour, key_letter};
use crate::{
    Board, Token,
    model::coin_glyph,
    report::html::text::{Plain, glyph},
};

/// Writes the text that a screen reader gives in place of the board. It goes in an attribute.
pub fn write_alternative(out: &mut String, board: &Board) {
    if board.tokens.is_empty() {
        out.push_str("An empty board");
    }
    for (index, token) in board.tokens.iter().enumerate() {
        if index > 0 {
            out.push_str("; ");
        }
        write_name(out, token);
        write_count(out, token, String::push);
        if token.current {
            out.push_str(" (current)");
        }
        write_cell(out, board, token);
    }
}

/// Writes the tokens' names in full, under a board that had no room for them.
pub fn write_key(out: &mut String, board: &Board) {
    out.push_str(r#"<ul class="key">"#);
    for (position, token) in board.tokens.iter().enumerate() {
        let colour = colour(position);
        let letter = key_letter(position);
        _ = write!(out, r#"<li><i class="seat c{colour}">{letter}</i> "#);

        let tag = if token.current { "b" } else { "span" };
        _ = write!(out, "<{tag}><bdi>");
        write_name(out, token);
        out.push_str("</bdi>");
        write_count(out, token, |out, coin| _ = glyph(out, coin));
        write_cell(out, board, token);
        _ = write!(out, "</{tag}></li>");
    }
    out.push_str("</ul>");
}

fn write_name(out: &mut String, token: &Token) {
    if token.penalised {
        _ = write!(out, "[{}]", Plain(&token.name));
    } else {
        _ = write!(out, "{}", Plain(&token.name));
    }
}

fn write_count(out: &mut String, token: &Token, write_coin: fn(&mut String, char)) {
    if let Some(coin) = coin_glyph(token.count) {
        out.push(' ');
        write_coin(out, coin);
    } else if token.count > 0 {
        _ = write!(out, " ({})", token.count);
    }
}

fn write_cell(out: &mut String, board: &Board, token: &Token) {
    _ = write!(out, " on {}", Plain(board.cell_name(token.cell)));
}
