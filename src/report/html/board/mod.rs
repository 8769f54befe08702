//! Draws boards as SVG.
//!
//! A page defines each layout and each style of a token once, and its boards refer to them.

mod cell;
mod description;
mod sizes;
mod token;

use std::{fmt::Write, sync::Arc};

// Every token of every board is looked up here, which the standard hasher would slow down.
use foldhash::HashMap;

use self::{
    cell::TokenArea,
    sizes::{CELL, MOST_COLUMNS, Sizes},
    token::{Place, TokenStyle},
};
use super::text::Plain;
use crate::{Board, Cell, Layout, Token};

/// The style sheet takes a board to have this many columns, unless it is told otherwise.
const USUAL_COLUMNS: usize = 4;

/// Opens the figure of a board. The style sheet sizes it by its number of columns.
pub fn open_figure(out: &mut String, layout: &Layout) {
    let columns = layout.columns();
    if columns == USUAL_COLUMNS {
        out.push_str(r#"<figure class="board">"#);
    } else if columns <= MOST_COLUMNS {
        _ = write!(out, r#"<figure class="board" style="--columns:{columns}">"#);
    } else {
        _ = write!(
            out,
            r#"<figure class="board vast" tabindex="0" style="--columns:{columns}">"#
        );
    }
}

/// Draws the boards of one page, and collects the definitions that they refer to.
#[derive(Default)]
pub struct Boards {
    /// This keeps the page's ids apart from those of other pages in the same file.
    id_prefix: String,
    definitions: String,
    layouts: HashMap<Layout, Arc<DefinedLayout>>,
    /// Most boards have the layout of the one before, and comparing costs less than hashing.
    last_layout: Option<Arc<DefinedLayout>>,
    /// A board whose labels change has many layouts, which share most of their cells.
    cells: HashMap<(Cell, Sizes), DefinedCell>,
    styles: HashMap<TokenStyle, DefinedStyle>,
}

struct DefinedLayout {
    layout: Layout,
    /// The `<svg>` tag of its boards, up to the attribute that describes each.
    svg_start: String,
    /// The element that shows its cells.
    background: String,
    areas: Vec<TokenArea>,
    sizes: Sizes,
}

struct DefinedCell {
    id: String,
    area: TokenArea,
}

struct DefinedStyle {
    /// The `<use>` tag of its tokens, up to the attributes that place each.
    use_start: String,
    is_cut_short: bool,
}

/// Whether a board's tokens had room for their names and counts.
#[derive(PartialEq)]
enum Labels {
    Whole,
    CutShort,
}

impl Boards {
    pub fn new(id_prefix: String) -> Self {
        Self {
            id_prefix,
            ..Self::default()
        }
    }

    /// The markup that the boards drawn so far refer to.
    pub fn definitions(&self) -> String {
        if self.definitions.is_empty() {
            return String::new();
        }
        format!(
            r#"<svg class="defs" aria-hidden="true"><defs>{}</defs></svg>"#,
            self.definitions
        )
    }

    /// Draws a board, with a ring round each token that `is_marked`, and a key if it needs one.
    pub fn draw(&mut self, out: &mut String, board: &Board, is_marked: impl Fn(&Token) -> bool) {
        if self.write_svg(out, board, is_marked) == Labels::CutShort {
            description::write_key(out, board);
        }
    }

    pub fn draw_without_key(&mut self, out: &mut String, board: &Board) {
        self.write_svg(out, board, |_| false);
    }

    fn write_svg(
        &mut self,
        out: &mut String,
        board: &Board,
        is_marked: impl Fn(&Token) -> bool,
    ) -> Labels {
        let layout = self.layout(&board.layout);
        let places = token::places(board, &layout.areas, layout.sizes);

        out.push_str(&layout.svg_start);
        out.push_str(r#" aria-label=""#);
        description::write_alternative(out, board);
        out.push_str(r#"">"#);
        out.push_str(&layout.background);

        for (token, place) in board.tokens.iter().zip(&places) {
            if !token.path.is_empty() {
                write_trail(out, token, place, &layout);
            }
        }

        let mut labels = Labels::Whole;
        for (position, token) in board.tokens.iter().enumerate() {
            let place = &places[position];
            let style = self.style(TokenStyle::of(token, position, place.room, layout.sizes));
            out.push_str(&style.use_start);
            _ = write!(out, r#" x="{}" y="{}"/>"#, place.x, place.y);

            if style.is_cut_short {
                labels = Labels::CutShort;
            }
            if is_marked(token) {
                write_ring(out, place);
            }
        }

        out.push_str("</svg>");
        labels
    }

    fn layout(&mut self, layout: &Layout) -> Arc<DefinedLayout> {
        if let Some(last) = &self.last_layout
            && last.layout == *layout
        {
            return Arc::clone(last);
        }

        let defined = match self.layouts.get(layout) {
            Some(defined) => Arc::clone(defined),
            None => self.define_layout(layout),
        };
        self.last_layout = Some(Arc::clone(&defined));
        defined
    }

    fn define_layout(&mut self, layout: &Layout) -> Arc<DefinedLayout> {
        let id = format!("{}L{}", self.id_prefix, self.layouts.len());
        let sizes = Sizes::of(layout);

        let font = sizes.font;
        _ = write!(self.definitions, r#"<g id="{id}" font-size="{font}">"#);
        let mut areas = Vec::new();
        for cell in layout.cells() {
            areas.push(self.add_cell(cell, sizes));
        }
        self.definitions.push_str("</g>");

        let defined = Arc::new(DefinedLayout {
            layout: layout.clone(),
            svg_start: svg_start(layout, sizes),
            background: format!(r##"<use href="#{id}"/>"##),
            areas,
            sizes,
        });
        self.layouts.insert(layout.clone(), Arc::clone(&defined));
        defined
    }

    /// Adds a cell to the layout that is being defined, by reference if another layout has it.
    fn add_cell(&mut self, cell: &Cell, sizes: Sizes) -> TokenArea {
        let key = (cell.clone(), sizes);
        if let Some(defined) = self.cells.get(&key) {
            _ = write!(self.definitions, r##"<use href="#{}"/>"##, defined.id);
            return defined.area;
        }

        let id = format!("{}C{}", self.id_prefix, self.cells.len());
        _ = write!(self.definitions, r#"<g id="{id}">"#);
        let area = cell::write(&mut self.definitions, cell, sizes);
        self.definitions.push_str("</g>");

        self.cells.insert(key, DefinedCell { id, area });
        area
    }

    fn style(&mut self, style: TokenStyle) -> &DefinedStyle {
        let number = self.styles.len();
        self.styles.entry(style).or_insert_with_key(|style| {
            let id = format!("{}T{number}", self.id_prefix);
            let label = style.label();
            style.write_definition(&mut self.definitions, &id, &label);

            let name = Plain(&style.name);
            let count = style.count;
            DefinedStyle {
                use_start: format!(r##"<use href="#{id}" data-t="{name}" data-n="{count}""##),
                is_cut_short: label.is_cut_short,
            }
        })
    }
}

fn svg_start(layout: &Layout, sizes: Sizes) -> String {
    let width = layout.columns() * CELL;
    let height = layout.rows() * sizes.row;

    let mut tag = format!(r#"<svg viewBox="0 0 {width} {height}""#);
    if width != height {
        _ = write!(tag, r#" style="--shape:{width}/{height}""#);
    }
    tag + r#" role="img""#
}

/// Draws the way by which a token came to its place.
fn write_trail(out: &mut String, token: &Token, place: &Place, layout: &DefinedLayout) {
    _ = write!(out, r#"<polyline data-t="{}" points=""#, Plain(&token.name));
    for &cell in token.path.iter() {
        let area = &layout.areas[cell];
        let y = area.bottom - layout.sizes.token_row() / 2;
        _ = write!(out, "{},{y} ", area.middle);
    }
    _ = write!(out, r#"{},{}"/>"#, place.x, place.y);
}

fn write_ring(out: &mut String, place: &Place) {
    let left = place.x.saturating_sub(place.room / 2 + 2);
    let top = place.y - 14;
    let width = place.room + 4;
    _ = write!(
        out,
        r#"<rect class="ring" x="{left}" y="{top}" width="{width}" height="28" rx="14"/>"#
    );
}
