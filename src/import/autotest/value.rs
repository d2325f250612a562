//! What a parameter can be set to.

use std::collections::BTreeMap;
use std::rc::Rc;

/// By name. The tests of a suite share most of their values.
pub type Values = BTreeMap<String, Rc<Value>>;

/// Numbers and truth values are text, as they were written.
pub enum Value {
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
    /// An f-string that only Python could work out.
    Expression,
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Option<Vec<String>> {
        match self {
            Self::List(items) => items.iter().map(|item| item.text().map(str::to_owned)).collect(),
            _ => shlex::split(self.text()?),
        }
    }

    /// A text is a command for the shell, and a list is its words.
    pub fn command(&self) -> Option<String> {
        match self {
            Self::Text(command) => Some(command.clone()),
            _ => shlex::try_join(self.words()?.iter().map(String::as_str)).ok(),
        }
    }

    /// One command, or a list of them. A list among those may be of alternatives.
    pub fn commands(&self) -> Vec<String> {
        let Self::List(items) = self else { return Vec::from_iter(self.command()) };
        let each = items.iter().map(|it| it.command().map_or_else(|| it.commands(), |it| vec![it]));
        each.flatten().collect()
    }

    pub fn has_expression(&self) -> bool {
        match self {
            Self::Text(_) => false,
            Self::List(items) => items.iter().any(Self::has_expression),
            Self::Table(entries) => entries.iter().any(|(_, value)| value.has_expression()),
            Self::Expression => true,
        }
    }
}
