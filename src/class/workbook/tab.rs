//! One tab of a workbook, as rows of text.

use std::collections::BTreeMap;

pub struct Tab {
    pub name: String,
    pub is_hidden: bool,
    /// Those that hold something, each with its number. All have one width.
    pub rows: Vec<(usize, Vec<String>)>,
}

/// The text of the cells that have any, by row and column, both counted from 0.
pub type Cells = BTreeMap<(usize, usize), String>;

pub fn width(cells: &Cells) -> usize {
    cells.keys().map(|(_, column)| column + 1).max().unwrap_or(0)
}

impl Tab {
    pub fn new(sheet: &calamine::Sheet, cells: Cells) -> Self {
        let width = width(&cells);
        let mut rows = BTreeMap::new();
        for ((row, column), text) in cells {
            rows.entry(row + 1).or_insert_with(|| vec![String::new(); width])[column] = text;
        }
        let is_hidden = sheet.visible != calamine::SheetVisible::Visible;
        Self { name: sheet.name.clone(), is_hidden, rows: rows.into_iter().collect() }
    }
}
