//! Excel's format, a cell at a time, so that one in a far corner takes no room.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::limits::{Allowance, Refusal, damaged};
use super::shown;
use super::tab::{Cells, Tab, width};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8]) -> Result<Vec<Tab>, Refusal> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut allowance = Allowance::new();
    let mut tabs = Vec::new();
    for sheet in sheets {
        let mut cells = values(&mut workbook, &sheet.name, &mut allowance)?;
        cells.extend(formulas_without_values(&mut workbook, &sheet.name, &mut allowance)?);
        let rows: BTreeSet<_> = cells.keys().map(|(row, _)| row).collect();
        allowance.spend_cells(rows.len().saturating_mul(width(&cells)))?;
        tabs.push(Tab::new(&sheet, cells));
    }
    Ok(tabs)
}

fn values(workbook: &mut Workbook, tab: &str, allowance: &mut Allowance) -> Result<Cells, Refusal> {
    let mut reader = workbook.worksheet_cells_reader(tab).map_err(damaged)?;
    let mut cells = Cells::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let text = shown::text(&cell.get_value().clone().into(), format);
        allowance.spend_bytes(text.len())?;
        if !text.is_empty() {
            let (row, column) = cell.get_position();
            cells.insert((row as usize, column as usize), text);
        }
    }
    Ok(cells)
}

/// A script may write a formula and not its value. Read as empty, that mark would be lost in silence.
fn formulas_without_values(
    workbook: &mut Workbook,
    tab: &str,
    allowance: &mut Allowance,
) -> Result<Cells, Refusal> {
    let mut reader = workbook.worksheet_cells_reader(tab).map_err(damaged)?;
    let mut cells = Cells::new();
    while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
        if let (DataRef::Empty, Some(formula)) = (cell.value, cell.formula) {
            allowance.spend_bytes(formula.len())?;
            cells.insert((cell.pos.0 as usize, cell.pos.1 as usize), format!("={formula}"));
        }
    }
    Ok(cells)
}
