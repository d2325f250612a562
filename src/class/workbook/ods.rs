//! OpenDocument's format.
//!
//! calamine gives the values, but it spells out every repeated cell at once and drops what each number
//! shows. So the file is first surveyed for its true size, and for text such as `00417`.

use std::io::{BufReader, Cursor, Read};

use calamine::{Ods, Reader};
use quick_xml::events::{BytesStart, Event};

use super::limits::{Allowance, Refusal, damaged};
use super::shown;
use super::tab::{Cells, Tab};
use crate::text::pattern;

/// `content` is the part of the zip that holds the cells.
pub fn read(bytes: &[u8], content: impl Read) -> Result<Vec<Tab>, Refusal> {
    let surveyed = survey(content)?;
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut tabs = Vec::new();
    for (sheet, mut cells) in workbook.sheets_metadata().to_vec().iter().zip(surveyed) {
        let values = workbook.worksheet_range(&sheet.name).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let place = (top as usize + row, left as usize + column);
            cells.entry(place).or_insert_with(|| shown::text(value, ""));
        }
        cells.retain(|_, text| !text.is_empty());
        tabs.push(Tab::new(sheet, cells));
    }
    Ok(tabs)
}

/// Gives, for each tab, the cells that their values would misreport: numbers that show as an id or as a
/// percentage, and formulas that were saved without a value.
fn survey(content: impl Read) -> Result<Vec<Cells>, Refusal> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let mut survey = Survey::default();
    let mut allowance = Allowance::new();
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => survey.start(&tag),
            Event::Text(text) => survey.add_text(&text.xml10_content()),
            Event::End(tag) => survey.end(tag.name().as_ref(), &mut allowance)?,
            Event::Eof => return Ok(survey.tabs),
            _ => {}
        }
        buffer.clear();
    }
}

#[derive(Default)]
struct Survey {
    tabs: Vec<Cells>,
    row: usize,
    column: usize,
    /// How many rows and columns the present cell stands for.
    row_repeats: usize,
    column_repeats: usize,
    /// How far this tab's values reach.
    width: usize,
    area: usize,
    cell: Cell,
}

#[derive(Default)]
struct Cell {
    has_value: bool,
    is_number: bool,
    /// Until a value or a paragraph shows that it was worked out.
    bare_formula: Option<String>,
    /// That of its last paragraph, since a note on the cell comes first.
    text: String,
    bytes: usize,
}

impl Survey {
    fn start(&mut self, tag: &BytesStart) {
        match tag.name().as_ref() {
            "table:table" => {
                *self = Self { tabs: std::mem::take(&mut self.tabs), ..Self::default() };
                self.tabs.push(Cells::new());
            }
            "table:table-row" => {
                self.column = 0;
                self.row_repeats = repeats(tag, "table:number-rows-repeated");
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.column_repeats = repeats(tag, "table:number-columns-repeated");
                let is_number = has(tag, "office:value");
                let has_value = is_number || has(tag, "office:value-type");
                let formula = tag.try_get_attribute("table:formula").ok().flatten();
                self.cell = Cell {
                    has_value: has_value || formula.is_some(),
                    is_number,
                    bare_formula: formula
                        .filter(|_| !has_value)
                        .map(|it| it.value.replace("of:", "")),
                    text: String::new(),
                    bytes: tag.len(),
                };
            }
            "text:p" => {
                self.cell.text.clear();
                self.cell.bare_formula = None;
            }
            "text:s" => self.cell.bytes = self.cell.bytes.saturating_add(repeats(tag, "text:c")),
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        self.cell.text += text;
        self.cell.bytes = self.cell.bytes.saturating_add(text.len());
    }

    fn end(&mut self, tag: &str, allowance: &mut Allowance) -> Result<(), Refusal> {
        match tag {
            "table:table-row" => self.row = self.row.saturating_add(self.row_repeats),
            "table:table-cell" | "table:covered-table-cell" => {
                if self.cell.has_value {
                    self.count_cell(allowance)?;
                    self.keep_cell();
                }
                self.column = self.column.saturating_add(self.column_repeats);
            }
            _ => {}
        }
        Ok(())
    }

    fn count_cell(&mut self, allowance: &mut Allowance) -> Result<(), Refusal> {
        self.width = self.width.max(self.column.saturating_add(self.column_repeats));
        let area = self.width.saturating_mul(self.row.saturating_add(self.row_repeats));
        allowance.spend_cells(area.saturating_sub(self.area))?;
        self.area = area;
        allowance
            .spend_bytes(self.cell.bytes.saturating_mul(self.row_repeats * self.column_repeats))
    }

    fn keep_cell(&mut self) {
        let text = self.cell.bare_formula.as_deref().unwrap_or(self.cell.text.trim());
        let is_telling = pattern!(r"^(?:0[0-9]+|\p{L}+[0-9]+|\p{L}*[0-9]+(?:-[0-9]+)+|.*%)$");
        let is_kept =
            self.cell.bare_formula.is_some() || self.cell.is_number && is_telling.is_match(text);
        let Some(tab) = self.tabs.last_mut().filter(|_| is_kept) else { return };
        for row in self.row..self.row + self.row_repeats {
            for column in self.column..self.column + self.column_repeats {
                tab.insert((row, column), text.to_owned());
            }
        }
    }
}

fn has(tag: &BytesStart, attribute: &str) -> bool {
    matches!(tag.try_get_attribute(attribute), Ok(Some(_)))
}

fn repeats(tag: &BytesStart, attribute: &str) -> usize {
    let given = tag.try_get_attribute(attribute).ok().flatten();
    given.and_then(|it| it.value.parse().ok()).unwrap_or(1).max(1)
}
