//! Zips, and the workbooks that are made of them.

use std::fs::File;
use std::io::{Cursor, Write, read_to_string};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each file's name and text. There are none if there is no zip.
pub fn unzip(path: &Path) -> Vec<(String, String)> {
    let Ok(file) = File::open(path) else { return Vec::new() };
    let mut zip = ZipArchive::new(file).unwrap();
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let file = zip.by_index(index).unwrap();
        let name = String::from_utf8(file.name_raw().to_vec()).unwrap();
        files.push((name, read_to_string(file).unwrap()));
    }
    files
}

/// Each tab is a name and lines of cells, which `|` parts. A cell is text, a number, a `=formula`
/// with no value, or a number followed by `:id`, `:percent` or `:time` for its format.
pub fn xlsx(tabs: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut sheets = String::new();
    let mut links = String::new();
    let mut parts = Vec::new();
    for (index, (name, text)) in tabs.iter().enumerate() {
        sheets += &format!(r#"<sheet name="{name}" sheetId="{}" r:id="t{index}"/>"#, index + 1);
        links += &format!(
            r#"<Relationship Id="t{index}" Type="{RELATIONS}/worksheet" Target="worksheets/{index}.xml"/>"#
        );
        let rows: String = text.lines().map(xlsx_row).collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{index}.xml"), sheet));
    }
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>
        <xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="22"/></cellXfs></styleSheet>"#;
    let main = format!(
        r#"<Relationships><Relationship Id="w" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
    );
    let workbook =
        format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{sheets}</sheets></workbook>"#);
    parts.extend([
        ("_rels/.rels".into(), main),
        ("xl/workbook.xml".into(), workbook),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zip(&Vec::from_iter(parts.iter().map(|(name, text)| (name.as_str(), text.as_bytes()))))
}

fn xlsx_row(line: &str) -> String {
    format!("<row>{}</row>", line.split('|').map(xlsx_cell).collect::<String>())
}

fn xlsx_cell(cell: &str) -> String {
    let (value, format) = cell.split_once(':').unwrap_or((cell, ""));
    let style = ["", "id", "percent", "time"].iter().position(|it| *it == format).unwrap_or(0);
    if let Some(formula) = cell.strip_prefix('=') {
        format!("<c><f>{formula}</f></c>")
    } else if value.parse::<f64>().is_ok() {
        format!(r#"<c s="{style}"><v>{value}</v></c>"#)
    } else {
        format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#)
    }
}

/// One tab. Each row is its attributes and its cells.
pub fn ods(rows: &[(&str, &[String])]) -> Vec<u8> {
    let mut content =
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="A">"#
            .to_owned();
    for (attributes, cells) in rows {
        content += &format!("<table:table-row {attributes}>{}</table:table-row>", cells.concat());
    }
    content += "</table:table></office:spreadsheet></office:body></office:document-content>";
    zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

pub fn ods_text(text: &str) -> String {
    ods_cell(r#"office:value-type="string""#, text)
}

pub fn ods_number(value: f64, shown: &str) -> String {
    ods_cell(&format!(r#"office:value-type="float" office:value="{value}""#), shown)
}

pub fn ods_cell(attributes: &str, shown: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>")
}
