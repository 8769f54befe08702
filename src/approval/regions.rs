//! Gathers the changed pixels of an image into a few rectangles.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

/// Changed pixels in neighbouring squares of this size are one region.
const TILE_SIZE: u32 = 24;

/// A rectangle of pixels. Its right and bottom edges are just outside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Region {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Region {
    pub fn width(&self) -> u32 {
        self.right - self.left
    }

    pub fn height(&self) -> u32 {
        self.bottom - self.top
    }

    pub fn holds(&self, x: u32, y: u32) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// The region on a coarse grid, where regions in about the same place are equal.
    pub fn roughly(&self) -> Self {
        const GRID: u32 = 4 * TILE_SIZE;
        Self {
            left: self.left / GRID,
            top: self.top / GRID,
            right: self.right / GRID,
            bottom: self.bottom / GRID,
        }
    }

    fn grow_to_hold(&mut self, other: Self) {
        self.left = self.left.min(other.left);
        self.top = self.top.min(other.top);
        self.right = self.right.max(other.right);
        self.bottom = self.bottom.max(other.bottom);
    }
}

impl fmt::Display for Region {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}×{} pixels ", self.width(), self.height())?;
        write!(out, "at {}, {}", self.left, self.top)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Tile {
    row: u32,
    column: u32,
}

impl Tile {
    /// This tile and those that touch it.
    fn surroundings(self) -> Vec<Self> {
        let mut tiles = Vec::new();
        for row in self.row.saturating_sub(1)..=self.row + 1 {
            for column in self.column.saturating_sub(1)..=self.column + 1 {
                tiles.push(Self { row, column });
            }
        }
        tiles
    }
}

/// For each tile that has changed pixels, the rectangle around them.
#[derive(Default)]
pub struct Tiles(BTreeMap<Tile, Region>);

impl Tiles {
    /// Adds pixels of the row `y`, which must be in order from the left.
    pub fn add_row(&mut self, y: u32, columns: &[u32]) {
        for run in columns.chunk_by(|one, next| one / TILE_SIZE == next / TILE_SIZE) {
            let region = Region {
                left: run[0],
                top: y,
                right: run[run.len() - 1] + 1,
                bottom: y + 1,
            };
            let tile = Tile {
                row: y / TILE_SIZE,
                column: region.left / TILE_SIZE,
            };
            self.0.entry(tile).or_insert(region).grow_to_hold(region);
        }
    }

    /// Joins the tiles that touch. The largest region comes first.
    pub fn into_regions(mut self) -> Vec<Region> {
        let mut regions = Vec::new();
        while let Some((first, mut region)) = self.0.pop_first() {
            let mut unvisited = vec![first];
            while let Some(tile) = unvisited.pop() {
                for neighbour in tile.surroundings() {
                    if let Some(other) = self.0.remove(&neighbour) {
                        region.grow_to_hold(other);
                        unvisited.push(neighbour);
                    }
                }
            }
            regions.push(region);
        }
        regions.sort_by_key(|region| Reverse(region.width() * region.height()));
        regions
    }
}
