//! One submission in a download, and what the download says of its owner.

use std::sync::Arc;

use super::expected::Expected;
use super::item::Item;
use super::unpack::unpack;
use crate::class::{Flag, Moment, Work};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Plain,
    Canvas,
    Moodle,
    Gradescope,
    Brightspace,
    Blackboard,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub origin: Origin,
    /// What the download calls it.
    pub label: String,
    /// The best first. There is at least one.
    pub ids: Vec<String>,
    pub name: String,
    /// By their paths within the submission.
    pub items: Vec<Item>,
    /// Whether it has text or a link that was typed into the LMS.
    pub has_text: bool,
    pub handed_in: Option<Moment>,
    pub is_flagged_late: bool,
    pub flags: Vec<Flag>,
    /// Why it is not clear which of its attempts to mark, if it is not.
    pub unclear: Option<String>,
    /// Any of these would bring feedback to its owner.
    pub returns: Vec<Return>,
}

/// How a file must be named for the LMS to take it as feedback.
#[derive(Clone)]
pub struct Return {
    /// The student's file that it is feedback on.
    pub answers: String,
    pub name: String,
}

impl Entry {
    pub fn new(origin: Origin, label: &str, id: &str, name: &str) -> Self {
        Self {
            origin,
            label: label.to_owned(),
            ids: vec![id.to_owned()],
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// Adds another file or folder of the same submission.
    pub fn join(&mut self, part: Self) {
        self.items.extend(part.items);
        self.returns.extend(part.returns);
        self.has_text |= part.has_text;
        self.is_flagged_late |= part.is_flagged_late;
    }

    pub fn has_anything(&self) -> bool {
        self.has_text || self.has_files()
    }

    fn has_files(&self) -> bool {
        !self.items.iter().all(Item::is_folder)
    }

    /// Feedback that is shown under the name of a source can be opened, unlike a `.pdf` or a `.zip`.
    pub fn feedback_name(&self, expected: &Expected) -> Option<String> {
        let best = self.returns.iter().min_by_key(|it| !expected.has_extension_of(&it.answers));
        best.map(|it| it.name.clone())
    }

    pub fn work(&self, expected: &Arc<Expected>) -> Work {
        if let Some(why) = &self.unclear {
            return Work::Ambiguous(why.clone());
        }
        if self.has_text && !self.has_files() {
            let why = "Only text or a link was handed in. Upload the files themselves.";
            return Work::Files(Box::new(|| Err(why.to_owned())));
        }
        let items = self.items.clone();
        let expected = Arc::clone(expected);
        let is_renamed = self.origin == Origin::Canvas;
        Work::Files(Box::new(move || unpack(&items, is_renamed, &expected)))
    }
}

/// A file or a folder at the top of a download.
pub struct Top {
    pub name: String,
    pub is_folder: bool,
    /// What a folder holds, by the paths within it, or else the file itself.
    pub items: Vec<Item>,
}

impl Top {
    /// The items of a folder, or else the file under another name.
    pub fn items_as(&self, file: &str) -> Vec<Item> {
        if self.is_folder {
            return self.items.clone();
        }
        self.items.iter().map(|item| Item::new(file, item.content.clone())).collect()
    }
}
