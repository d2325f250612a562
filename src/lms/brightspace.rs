//! Brightspace: the names in its download, and the headings of its export of grades.

use super::attempts::Attempt;
use super::dates;
use super::entry::{Entry, Origin, Return, Top};
use crate::class::Table;
use crate::text::pattern;

pub const ID_HEADINGS: [&str; 2] = ["OrgDefinedId", "Username"];
pub const END_OF_LINE: &str = "End-of-Line Indicator";

/// Reads a name such as `30417-61002 - Mara Quill - Mar 4, 2031 915 AM`, which ` - Lab6.c` may follow.
/// The entry's last id is Brightspace's own number, which no export has.
pub fn attempt(top: &Top) -> Option<Attempt> {
    // The time is found by its year, since there may be a field before it and a file's name can hold ` - `.
    let with_year = pattern!(
        r"(?x)^(?<user>[0-9]+)-(?<folder>[0-9]+)\ -\ (?<who>.+?)\ ?-\x20
        (?<time>(?:[^-]|-\S)*?\b20[0-9]{2}\b(?:[^-]|-\S)*?[0-9](?:[^-]|-\S)*?)
        (?:\ -\ (?<file>.+))?$"
    );
    let without_year = pattern!(
        r"^(?<user>[0-9]+)-(?<folder>[0-9]+) - (?<who>.+?) - (?<time>[^ ]*(?: [^-][^ ]*)* [0-9]{3,4}[^-]*?)(?: - (?<file>.+))?$"
    );
    let parts = with_year.captures(&top.name).or_else(|| without_year.captures(&top.name))?;
    let (name, mut ids) = name_and_ids(&parts["who"]);
    ids.push(parts["user"].to_owned());
    let file = parts.name("file").map_or(&*top.name, |file| file.as_str());
    let start = &top.name[..parts.name("time")?.end()];
    let separator = if parts.name("file").is_some() { " - " } else { "/" };
    let returned =
        Return { answers: file.to_owned(), name: format!("{start}{separator}feedback.html") };
    let label = format!("{}-{} - {name}", &parts["user"], &parts["folder"]);
    let entry = Entry {
        ids,
        items: top.items_as(file),
        returns: vec![returned],
        ..Entry::new(Origin::Brightspace, &label, "", name)
    };
    let time = &parts["time"];
    Some(Attempt { entry, written_time: time.to_owned(), time: dates::read_from_file_name(time) })
}

/// Some sites put a student's number or username beside their name.
fn name_and_ids(who: &str) -> (&str, Vec<String>) {
    let fields: Vec<_> = who.split(" - ").map(str::trim).collect();
    let of_words = fields.iter().rfind(|field| field.contains(' '));
    let name = of_words.or(fields.iter().find(|field| !field.contains(char::is_numeric)));
    let ids = fields.iter().filter(|field| Some(*field) != name && !field.contains(' '));
    (name.unwrap_or(&""), ids.map(|id| (*id).to_owned()).collect())
}

pub fn is_gradebook(table: &Table) -> bool {
    table.column(END_OF_LINE).is_some() || table.column(ID_HEADINGS[0]).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::testing::empty_files;

    /// The name, the ids, the time and the file.
    fn read(name: &str) -> String {
        let top = Top { name: name.into(), is_folder: false, items: empty_files(&[name]) };
        let Attempt { entry, time, .. } = attempt(&top).unwrap();
        let time = time.map_or("-".to_owned(), |time| time.to_string());
        format!("{}|{}|{time}|{}", entry.name, entry.ids.join(" "), entry.items[0].path)
    }

    #[test]
    fn a_name_is_split_at_its_time() {
        for (name, parts) in [
            ("7-61 - Ana Reyes - Mar 4, 2031 915 AM - a.c", "Ana Reyes|7|2031-03-04T09:15:00|a.c"),
            ("7-61 - Ana Reyes- Mar 4, 2031 1205 AM - a.c", "Ana Reyes|7|2031-03-04T00:05:00|a.c"),
            (
                "7-61 - Ana Reyes-Oak - 2019 - 4 March 2031 2015 - lab - 2031 100.c",
                "Ana Reyes-Oak|2019 7|2031-03-04T20:15:00|lab - 2031 100.c",
            ),
            ("7-61 - 00417 - Ana - 2031-03-04 0915 - a.c", "Ana|00417 7|2031-03-04T09:15:00|a.c"),
            ("7-61 - Ana Reyes - 04-03-2031 915 AM - a.c", "Ana Reyes|7|-|a.c"),
            ("7-61 - Ana Reyes - 4.3.31 915 - a.c", "Ana Reyes|7|-|a.c"),
        ] {
            assert_eq!(read(name), parts);
        }
    }
}
