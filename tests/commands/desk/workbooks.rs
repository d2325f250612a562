//! The desk reads a TA's workbook, and never writes it.

use std::fs;

use super::{RunningDesk, class, number, totals};
use crate::archives::xlsx;

#[test]
fn a_new_mark_goes_beside_a_workbook_and_a_change_to_one_in_it_is_refused() {
    let folder = class();
    let workbook = xlsx(&[("Marks", "id|style\nann|3\nbo|")]);
    folder.shell("rm out/ta/*").write("out/ta/A.xlsx", &workbook);
    let desk = RunningDesk::start(&folder.path("out"));
    assert_eq!(desk.save(&[(number("bo", "style"), "", "2")])["outcome"], "done");
    for new in ["4", ""] {
        let refusal = desk.save(&[(number("ann", "style"), "3", new)]);
        assert!(refusal.as_str().unwrap().contains("A.xlsx, and the desk writes only CSV"));
    }
    assert_eq!(totals(&folder), "13 7 5");
    assert_eq!(folder.read("out/ta/A.csv"), "id,name,style\nbo,Bo Ray,2\n");
    assert_eq!(fs::read(folder.path("out/ta/A.xlsx")).unwrap(), workbook);
}
