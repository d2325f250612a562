//! Names from a suite as names that are safe in a path and in a manifest's patterns.

use std::collections::BTreeMap;

const LONGEST: usize = 50;

/// The names that are taken, each with the last number that was put after it.
#[derive(Default)]
pub struct Names(BTreeMap<String, usize>);

impl Names {
    pub fn without(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|&name| (name.to_owned(), 1)).collect())
    }

    /// A safe name like `original`, which no earlier call gave.
    pub fn claim(&mut self, original: &str) -> String {
        let stem = safe(original);
        let mut name = stem.clone();
        let mut number = self.0.get(&stem).copied().unwrap_or(1);
        while self.0.contains_key(&name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.0.extend([(name.clone(), 1), (stem, number)]);
        name
    }
}

/// It is in lower case, since some disks take `A` and `a` for one file.
fn safe(original: &str) -> String {
    let lower = original.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric() && c != '_');
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match joined.chars().take(LONGEST).collect::<String>().trim_end_matches('-') {
        "" => "unnamed".to_owned(),
        name => name.to_owned(),
    }
}
