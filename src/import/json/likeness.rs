//! Decides whether a listed step is a written one: in its keyword, its sentence, and its table or doc string.
//!
//! Runners have parsers of their own. Only what those are known to do to a text is allowed for.

use std::borrow::Cow;

use super::{attempt::ListedStep, dialect::Dialect};
use crate::{
    decode,
    model::{Argument, DocString, Step},
    text,
};

#[derive(Clone, Copy)]
pub struct Likeness<'a> {
    pub dialect: &'a dyn Dialect,
    pub wildcards: Wildcards,
}

/// Says when a `<placeholder>` in the written step stands for any text.
#[derive(Clone, Copy)]
pub enum Wildcards {
    Never,
    /// Not if the listed text has a `<` too, as it is then more likely markup.
    OutsideMarkup,
    Always,
}

impl Wildcards {
    fn apply_to(self, listed: &str) -> bool {
        match self {
            Self::Never => false,
            Self::OutsideMarkup => !listed.contains('<'),
            Self::Always => true,
        }
    }
}

impl Likeness<'_> {
    pub fn of_sentences(self, listed: &ListedStep, written: &Step) -> bool {
        let keyword = listed.keyword.as_deref();
        if self.is_sentence(keyword, &listed.text, written) {
            return true;
        }

        // One runner adds the step's table or doc string to its sentence.
        let (Some((text, rest)), Some(argument)) =
            (listed.text.split_once('\n'), &written.argument)
        else {
            return false;
        };
        self.is_sentence(keyword, text, written) && is_argument_as_text(rest, argument)
    }

    fn is_sentence(self, keyword: Option<&str>, text: &str, written: &Step) -> bool {
        let keywords_agree = keyword.is_none_or(|keyword| is_same_word(keyword, &written.keyword));
        // One runner takes away the colon before a table.
        let without_colon = written.text.strip_suffix(':').unwrap_or(&written.text);
        if keywords_agree
            && (self.of_texts(text, &written.text) || self.of_texts(text, without_colon))
        {
            return true;
        }

        // Parsers differ on where a keyword such as "Étant donné que" ends.
        let listed_whole = format!("{}{text}", keyword.unwrap_or_default());
        self.of_texts(
            &listed_whole,
            &format!("{}{}", written.keyword, written.text),
        )
    }

    pub fn of_arguments(self, listed: &ListedStep, written: &Step) -> bool {
        let none = Argument::default();
        let written = written.argument.as_deref().unwrap_or(&none);
        if let (Some(text), Some(doc_string)) = (&listed.doc_string_and_log, &written.doc_string) {
            return self.is_at_start(&doc_string.content, text);
        }
        let Some(listed) = &listed.argument else {
            return !self.dialect.lists_arguments() || is_empty(written);
        };

        let tables_agree = listed.table.is_empty() || self.of_tables(&listed.table, &written.table);
        let doc_strings_agree = match (&listed.doc_string, &written.doc_string) {
            (Some(listed), Some(written)) => self.of_doc_strings(listed, written),
            (Some(listed), None) => listed.content.is_empty(),
            (None, _) => true,
        };
        tables_agree && doc_strings_agree
    }

    fn of_tables(self, listed: &[Vec<String>], written: &[Vec<String>]) -> bool {
        let mut rows = listed.iter().zip(written);
        listed.len() == written.len() && rows.all(|(listed, written)| self.of_rows(listed, written))
    }

    fn of_rows(self, listed: &[String], written: &[String]) -> bool {
        let mut cells = listed.iter().zip(written);
        listed.len() == written.len()
            && cells.all(|(listed, written)| self.of_texts(listed.trim(), written.trim()))
    }

    fn of_doc_strings(self, listed: &DocString, written: &DocString) -> bool {
        let types_agree =
            listed.media_type.is_empty() || self.of_texts(&listed.media_type, &written.media_type);
        types_agree && self.of_texts(&listed.content, &written.content)
    }

    fn is_at_start(self, written: &str, listed: &str) -> bool {
        let written = self.normal(written);
        let listed = self.normal(listed);
        listed.starts_with(&written)
            || (self.wildcards.apply_to(&listed) && fills(&(written + "<rest>"), &listed))
    }

    fn of_texts(self, listed: &str, written: &str) -> bool {
        if listed == written {
            return true;
        }
        let listed = self.normal(listed);
        let written = self.normal(written);
        let as_meant = unescaped(&listed);
        as_meant == written
            || as_meant == unescaped(&written)
            || (self.wildcards.apply_to(&listed) && fills(&written, &listed))
    }

    /// Gives a text without the white space that parsers differ on.
    fn normal(self, text: &str) -> String {
        let text = decode::tidied(text);
        if !self.dialect.keeps_white_space() {
            return text::one_line(&text).into();
        }
        let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
        lines.join("\n").trim_matches('\n').into()
    }
}

fn is_same_word(listed: &str, written: &str) -> bool {
    listed == written || plain(listed).to_lowercase() == plain(written).to_lowercase()
}

/// Some runners list an empty doc string as none.
fn is_empty(argument: &Argument) -> bool {
    let doc_string = argument.doc_string.as_ref();
    argument.table.is_empty() && doc_string.is_none_or(|text| text.content.is_empty())
}

/// Gives the first line of a sentence or a title, in a form that no runner changes. It serves to look things up.
pub fn plain(text: &str) -> Cow<'_, str> {
    let first_line = text.lines().next().unwrap_or_default();
    match decode::tidied(first_line.trim_end().trim_end_matches(':')) {
        Cow::Borrowed(line) => text::one_line(line),
        Cow::Owned(line) => text::one_line(&line).into_owned().into(),
    }
}

/// Some parsers leave the escapes of a cell or a doc string as they are written.
fn unescaped(text: &str) -> String {
    let mut unescaped = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && "n\\|\"`".contains(*next));
        unescaped.push(match escaped {
            Some('n') => '\n',
            Some(other) => other,
            None => character,
        });
    }
    unescaped
}

/// Whether `lines` are the source of this argument.
fn is_argument_as_text(lines: &str, argument: &Argument) -> bool {
    let mut written = argument.table.concat().concat();
    if let Some(doc_string) = &argument.doc_string {
        written.push_str(&doc_string.content);
    }
    let media_type = argument
        .doc_string
        .as_ref()
        .map(|it| it.media_type.as_str());
    let listed = without_delimiters(&unescaped(lines));
    let written = without_delimiters(&unescaped(&written));
    listed == written || listed.strip_suffix(&written) == Some(media_type.unwrap_or_default())
}

fn without_delimiters(text: &str) -> String {
    let mut bare = decode::tidied(text).into_owned();
    bare.retain(|character| !character.is_whitespace() && !"|\"`\\".contains(character));
    bare
}

/// Whether `text` is `template` with something in the place of each `<placeholder>`.
fn fills(template: &str, text: &str) -> bool {
    let pieces = between_placeholders(template);
    let [first, inner @ .., last] = &pieces[..] else {
        return false;
    };
    let Some(mut rest) = text.strip_prefix(first.trim_end()) else {
        return false;
    };
    // An empty value takes the white space beside it along.
    for piece in inner {
        match rest.split_once(piece.trim()) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last.trim_start())
}

fn between_placeholders(template: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut piece_start = 0;
    let mut opening = None;
    for (offset, bracket) in template.match_indices(['<', '>']) {
        if bracket == "<" {
            opening = Some(offset);
        } else if let Some(piece_end) = opening.take() {
            pieces.push(&template[piece_start..piece_end]);
            piece_start = offset + 1;
        }
    }
    pieces.push(&template[piece_start..]);
    pieces
}
