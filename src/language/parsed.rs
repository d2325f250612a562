//! A source file with its language, and the cache that keeps it from being parsed twice.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::c::linkage::Linkage;
use super::chance::Chance;
use super::definition::Language;
use super::source::Source;
use super::syntax::Constant;
use crate::fingerprint::Fingerprint;

pub struct Parsed {
    pub language: &'static dyn Language,
    pub source: Source,
}

impl Parsed {
    pub fn macros(&self) -> Vec<Constant<'_>> {
        self.language.syntax().map(|syntax| syntax.macros(&self.source)).unwrap_or_default()
    }

    /// It is empty in a language that is not linked.
    pub fn system_headers(&self) -> Vec<String> {
        let linking = self.language.linking();
        linking.map(|linking| linking.system_headers(&self.source)).unwrap_or_default()
    }

    pub fn linkage(&self) -> Linkage {
        self.language.linking().map(|linking| linking.linkage(&self.source)).unwrap_or_default()
    }

    pub fn new(language: &'static dyn Language, saved: &[u8]) -> Self {
        Self { language, source: Source::new(&language.normalise(saved), language.grammar()) }
    }

    /// A binary is not, and neither is C that was saved as UTF-16.
    pub fn is_text(&self) -> bool {
        !self.source.text.contains('\0')
    }

    /// A docstring is one too.
    pub fn is_comment(&self, node: tree_sitter::Node<'_>) -> bool {
        self.source.is_comment(node)
            || self.language.syntax().is_some_and(|syntax| syntax.is_docstring(node))
    }

    pub fn has_main(&self) -> bool {
        self.language.has_main(&self.source)
    }

    /// Whether two runs of it may well differ.
    pub fn is_unsteady(&self) -> bool {
        let words = self.language.unsteady_words();
        self.source.tokens().iter().any(|token| words.contains(&token.text))
            || self
                .source
                .strings()
                .iter()
                .any(|(_, text)| text.ends_with("random") && text.starts_with("/dev/"))
    }

    pub fn chance(&self) -> Option<Chance> {
        self.language.chance(&self.source)
    }

    pub fn imports(&self) -> Vec<String> {
        self.language.imports(&self.source)
    }
}

/// It goes by content, since one file is reached by several paths and serves several programs.
#[derive(Default)]
pub struct ParseCache(Mutex<BTreeMap<Fingerprint, Arc<Parsed>>>);

impl ParseCache {
    pub fn parse(&self, language: &'static dyn Language, saved: &[u8]) -> Arc<Parsed> {
        let key = Fingerprint::of(&(language.key(), saved));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry(key).or_insert_with(|| Arc::new(Parsed::new(language, saved))))
    }
}
