//! The picture that a step leaves, and its public JSON form.

use serde::{Deserialize, Serialize};

use super::{Board, image_extension, json, naming};

/// One picture in a book: a caption, with any dice, a mark and a figure.
///
/// A step builds a frame and [shows](Frame::show) it:
///
/// ```
/// use rulebook::Frame;
///
/// Frame::new("The withdrawal is paid out.")
///     .mark(true, "Accepted")
///     .table([["Entry", "Balance"], ["Withdrawal of 30", "70"]])
///     .show();
/// ```
///
/// All text is shown as it is: Markdown and HTML in it have no effect. A frame holds one figure,
/// so the last of `board`, `table`, `transcript`, `json` and `image` wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[must_use = "a frame reaches the book only through `show`"]
pub struct Frame {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) group: String,
    #[serde(default)]
    pub(crate) caption: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) dice: Vec<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mark: Option<Mark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) figure: Option<Figure>,
    /// Whether the site shows it, and no approved page does.
    #[serde(skip)]
    pub(crate) is_shown_only: bool,
}

/// A tick or a cross, with a word about what was judged.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub ok: bool,
    #[serde(default)]
    pub label: String,
}

impl Mark {
    pub fn glyph(&self) -> char {
        if self.ok { '✔' } else { '✘' }
    }
}

/// What a frame shows under its caption.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub(crate) enum Figure {
    Board(Board),
    Table {
        rows: Vec<Vec<String>>,
    },
    Transcript {
        text: String,
    },
    /// Its text is always laid out by [`json::laid_out`].
    Json {
        #[serde(deserialize_with = "json::deserialize")]
        text: String,
    },
    Image {
        media_type: String,
        #[serde(with = "base64_text")]
        data: Vec<u8>,
    },
    /// The record of an exploration. Its packed data is empty once that has been written out.
    Record {
        name: String,
        #[serde(with = "base64_text")]
        data: Vec<u8>,
    },
    /// An image that has been written out, by its file name.
    #[serde(skip)]
    StoredImage(String),
    /// An imported attachment that a page can only offer for download.
    #[serde(skip)]
    Download(Box<Download>),
    /// An imported attachment that is a web address.
    #[serde(skip)]
    Link(String),
}

/// A file that a page links to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Download {
    /// The name of its file in the site. It is empty if the download was read back from a page.
    pub name: String,
    /// Its size and checksum. A log has none, because logs are not compared.
    pub content: Option<(usize, String)>,
    /// The size and checksum that older pages have for a long text, if they differ from these.
    pub former_content: Option<(usize, String)>,
    /// What a browser is to call it.
    pub file_name: String,
    /// A long text waits here until it has been scrubbed, so that its checksum does not change with
    /// the ids in it.
    pub text: Option<String>,
}

impl Frame {
    /// A frame with a one-sentence caption.
    pub fn new(caption: impl Into<String>) -> Self {
        Self {
            caption: caption.into(),
            ..Self::default()
        }
    }

    /// Files the frame under a heading such as "Turn 7".
    ///
    /// Consecutive frames of one group are drawn side by side, after the last step that adds to it.
    pub fn group(mut self, group: impl Into<String>) -> Self {
        self.group = group.into();
        self
    }

    /// Adds a die that shows `face`, from 1 to 6.
    pub fn die(mut self, face: u8) -> Self {
        self.dice.push(face);
        self
    }

    /// Adds ✔ or ✘, with a word or two about what was judged.
    pub fn mark(mut self, ok: bool, label: impl Into<String>) -> Self {
        self.mark = Some(Mark {
            ok,
            label: label.into(),
        });
        self
    }

    /// Shows a board.
    pub fn board(self, board: Board) -> Self {
        self.figure(Figure::Board(board))
    }

    /// Shows a table. Its first row is the header.
    pub fn table(
        self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl ToString>>,
    ) -> Self {
        let mut table = Vec::new();
        for row in rows {
            table.push(row.into_iter().map(|cell| cell.to_string()).collect());
        }
        self.figure(Figure::Table { rows: table })
    }

    /// Shows fixed-width text, such as a dialogue at a terminal.
    pub fn transcript(self, text: impl Into<String>) -> Self {
        self.figure(Figure::Transcript { text: text.into() })
    }

    /// Shows JSON, laid out. The review tells its changes by path, as in "`lines[3].price` is 999; was 10".
    ///
    /// A string that holds a JSON object or array is taken as that JSON, with its keys in their order. Any other
    /// value gets its keys sorted, so that a `HashMap` gives the same page each time.
    pub fn json(self, value: impl Serialize) -> Self {
        // An empty text is a flaw, which fails the step that shows the frame.
        let text = json::of_value(value).unwrap_or_default();
        self.figure(Figure::Json { text })
    }

    /// Shows an image of type `image/png`, `image/jpeg`, `image/gif`, `image/webp` or `image/svg+xml`.
    pub fn image(self, media_type: impl Into<String>, data: impl Into<Vec<u8>>) -> Self {
        self.figure(Figure::Image {
            media_type: media_type.into(),
            data: data.into(),
        })
    }

    pub(crate) fn figure(mut self, figure: Figure) -> Self {
        self.figure = Some(figure);
        self
    }

    pub(crate) fn as_board(&self) -> Option<&Board> {
        match &self.figure {
            Some(Figure::Board(board)) => Some(board),
            _ => None,
        }
    }

    /// Why this frame cannot be drawn, if it cannot.
    pub(crate) fn flaw(&self) -> Option<String> {
        if let Some(face) = self.dice.iter().find(|face| !(1..=6).contains(*face)) {
            return Some(format!("a die shows 1 to 6, not {face}"));
        }
        match self.figure.as_ref()? {
            Figure::Board(board) => board.flaw(),
            Figure::Record { name, .. } if !naming::is_record_name(name) => {
                Some(format!("\"{name}\" is not the name of a record"))
            }
            Figure::Json { text } if text.is_empty() => {
                Some("its value is not JSON, or is over 64 levels deep".into())
            }
            Figure::Image { media_type, .. } if image_extension(media_type).is_none() => Some(
                format!("\"{media_type}\" is not PNG, JPEG, GIF, WebP or SVG"),
            ),
            _ => None,
        }
    }
}

pub(crate) const DIE_FACES: [char; 6] = ['⚀', '⚁', '⚂', '⚃', '⚄', '⚅'];
pub(crate) const COINS: [char; 10] = ['➀', '➁', '➂', '➃', '➄', '➅', '➆', '➇', '➈', '➉'];

pub(crate) fn die_glyph(face: u8) -> char {
    DIE_FACES[usize::from(face) - 1]
}

/// The coin that shows `count`, if it is from 1 to 10.
pub(crate) fn coin_glyph(count: u32) -> Option<char> {
    let index = count.checked_sub(1)?;
    COINS.get(index as usize).copied()
}

/// Holds an image's bytes as Base64 in frame JSON.
mod base64_text {
    use base64::{Engine, prelude::BASE64_STANDARD};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(data: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(data))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map_err(D::Error::custom)
    }
}
