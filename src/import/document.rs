//! Reading a suite's files: text as Windows saves it, and YAML within limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::Chars;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::error::{Error, Result};
use crate::files::read_limited;
use crate::text::{from_saved, has_bom, line_number};

const LARGEST: usize = 5_000_000;
const DEEPEST: usize = 32;
/// How large a YAML file may grow as its aliases are written out.
const LARGEST_EXPANDED: usize = 50_000_000;

/// The text of a file that describes a suite.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_limited(path, LARGEST).map_err(|why| Error::unreadable(path, why))?;
    String::from_utf8(from_windows(&bytes).unwrap_or(bytes)).map_err(|error| {
        let line = line_number(error.as_bytes(), error.utf8_error().valid_up_to());
        Error::input("this file is not UTF-8").help("save it as UTF-8").at(path.display(), line)
    })
}

/// Text without its CRLF, byte order mark or UTF-16. `None` if it has none of them, or is no text.
pub fn from_windows(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut text = match bytes {
        _ if has_bom(bytes) => from_saved(bytes).into_owned().into_bytes(),
        _ if bytes.windows(2).any(|pair| pair == b"\r\n") => bytes.to_vec(),
        _ => return None,
    };
    let mut next = text.clone().into_iter().skip(1);
    text.retain(|&byte| (byte, next.next()) != (b'\r', Some(b'\n')));
    if text.contains(&0) { None } else { Some(text) }
}

/// A YAML value. Numbers and truth values are text, as they were written.
#[derive(Clone)]
pub enum Yaml {
    Nothing,
    Text(String),
    List(Vec<Yaml>),
    Table(Vec<(String, Yaml)>),
}

impl Yaml {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let mut reader = Reader {
            parser: Parser::new_from_str(&text),
            anchors: BTreeMap::new(),
            size: 0,
            line: 0,
        };
        let value = reader.value(0).map_err(|why| {
            Error::input(format!("cannot read this YAML: {why}")).at(path.display(), reader.line)
        })?;
        Ok(value.unwrap_or(Self::Nothing))
    }

    /// The last value with this key.
    pub fn get(&self, key: &str) -> &Self {
        let entry = self.entries().iter().rfind(|(other, _)| other == key);
        entry.map_or(&Self::Nothing, |(_, value)| value)
    }

    /// Only a table has any.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    /// Only a list has any.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn is_given(&self) -> bool {
        !matches!(self, Self::Nothing)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::List(items) => items.iter().filter_map(Self::text).collect(),
            _ => self.text().unwrap_or_default().split_whitespace().collect(),
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Self::Table(entries) => 1 + entries.iter().map(|(_, v)| v.depth()).max().unwrap_or(0),
            Self::Nothing | Self::Text(_) => 0,
        }
    }
}

/// The library's own loader would follow aliases and nesting without limit.
struct Reader<'a> {
    parser: Parser<Chars<'a>>,
    /// Each anchored value, with its size.
    anchors: BTreeMap<usize, (Yaml, usize)>,
    /// Roughly the bytes that the values so far take up.
    size: usize,
    line: usize,
}

impl Reader<'_> {
    /// `None` at the end of a list, a table or the file.
    fn value(&mut self, depth: usize) -> std::result::Result<Option<Yaml>, String> {
        let size_before = self.size;
        let (value, anchor) = match self.event()? {
            Event::StreamStart | Event::DocumentStart => return self.value(depth),
            Event::Scalar(text, style, anchor, _) => {
                self.size += text.len();
                let is_null = style == TScalarStyle::Plain && ["", "~", "null"].contains(&&*text);
                (if is_null { Yaml::Nothing } else { Yaml::Text(text) }, anchor)
            }
            Event::Alias(anchor) => {
                let (value, size) = self.anchors.get(&anchor).ok_or("an alias holds itself")?;
                check_depth(depth + value.depth())?;
                self.size += size;
                (value.clone(), 0)
            }
            Event::SequenceStart(anchor, _) => (Yaml::List(self.items(depth + 1)?), anchor),
            Event::MappingStart(anchor, _) => (table(self.items(depth + 1)?), anchor),
            _ => return Ok(None),
        };
        self.size += size_of::<Yaml>();
        if self.size > LARGEST_EXPANDED {
            return Err(format!("its aliases make it over {LARGEST_EXPANDED} bytes"));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), self.size - size_before));
        }
        Ok(Some(value))
    }

    fn items(&mut self, depth: usize) -> std::result::Result<Vec<Yaml>, String> {
        check_depth(depth)?;
        std::iter::from_fn(|| self.value(depth).transpose()).collect()
    }

    fn event(&mut self) -> std::result::Result<Event, String> {
        let next = self.parser.next_token();
        self.line = next.as_ref().map_or_else(|error| error.marker(), |(_, at)| at).line();
        next.map(|(event, _)| event).map_err(|error| error.info().to_owned())
    }
}

fn check_depth(depth: usize) -> std::result::Result<(), String> {
    if depth > DEEPEST { Err(format!("it is nested over {DEEPEST} deep")) } else { Ok(()) }
}

/// `items` are keys and values in turn. What `<<` merges in comes first, so that the rest wins.
fn table(items: Vec<Yaml>) -> Yaml {
    let mut merged = Vec::new();
    let mut own = Vec::new();
    let mut items = items.into_iter();
    while let Some(key) = items.next()
        && let Some(value) = items.next()
    {
        match (key.text().unwrap_or_default(), value) {
            ("<<", Yaml::Table(entries)) => merged.extend(entries),
            (key, value) => own.push((key.to_owned(), value)),
        }
    }
    merged.extend(own);
    Yaml::Table(merged)
}
