//! Canvas: the names in its download, and the rows of its gradebook.

use super::entry::{Entry, Origin, Return, Top};
use crate::class::Table;
use crate::text::pattern;

/// Reads a name such as `okoroteo_LATE_4102_88007_Lab6-2.c`, or `anon_k3Xq9_88011_Lab6.c`.
pub fn entry(top: &Top) -> Option<Entry> {
    let anonymous = pattern!(
        r"^(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$"
    );
    let named = pattern!(
        r"^(?<name>[^. ]*?)_(?<late>LATE_|late_)?(?<id>\d+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$"
    );
    let parts = anonymous.captures(&top.name).or_else(|| named.captures(&top.name))?;
    let id = &parts["id"];
    let name = &parts["name"];
    let file = parts.name("file");
    Some(Entry {
        items: file.map(|file| top.items_as(file.as_str())).unwrap_or_default(),
        has_text: file.is_none(),
        returns: file.map(|file| returned_as(top, file.as_str())).into_iter().collect(),
        is_flagged_late: parts.name("late").is_some(),
        ..Entry::new(Origin::Canvas, &format!("{name}_{id}"), id, name)
    })
}

/// A group called `Team_1` gives `team_1_4101_88001_a.c`, in which the id could be either number.
pub fn entry_of_known_owner(top: &Top, is_known: impl Fn(&str) -> bool) -> Option<Entry> {
    let first = entry(top)?;
    let later = pattern!(r"^(?<name>[^. ]*?_\d+)_(?<id>\d+)_\d+_(?<file>.+)$").captures(&top.name);
    match later.filter(|parts| is_known(&parts["id"]) && !is_known(&first.ids[0])) {
        Some(parts) => {
            let label = format!("{}_{}", &parts["name"], &parts["id"]);
            let entry = Entry::new(Origin::Canvas, &label, &parts["id"], &parts["name"]);
            Some(Entry { items: top.items_as(&parts["file"]), returns: first.returns, ..entry })
        }
        None => Some(first),
    }
}

/// Canvas goes by the numbers before the file's name. It shows what comes back under that file's own
/// name, such as `Lab6.c`, where only plain text can be read.
fn returned_as(top: &Top, file: &str) -> Return {
    let numbers = top.name.strip_suffix(file).unwrap_or_default();
    Return { answers: file.to_owned(), name: format!("{numbers}feedback.txt") }
}

pub fn is_gradebook(table: &Table) -> bool {
    let keys: Vec<_> = table.headings().iter().map(|heading| Table::key(heading)).collect();
    let keys: Vec<_> = keys.iter().map(String::as_str).collect();
    match keys[..] {
        ["student", "id", ..] => keys.contains(&"section"),
        // A plain roster may well start like this, too.
        ["lastname", "firstname", "id", ..] => keys.contains(&"sisloginid"),
        _ => false,
    }
}

/// The rows of points and of posting have no id, and the last row is Student View's account.
pub fn is_student(table: &Table, cells: &[String]) -> bool {
    let id = table.column("id");
    let name: String = cells.iter().take(id.unwrap_or(1)).map(|cell| Table::key(cell)).collect();
    !Table::cell(cells, id).is_empty() && !["studenttest", "teststudent"].contains(&&*name)
}
