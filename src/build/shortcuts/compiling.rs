//! Shortcuts for GCC: the standard headers that open a C++ file are precompiled, and the course's own
//! files, such as a driver, are compiled once.

use std::fs;
use std::path::PathBuf;

use super::prepared::{INPUTS, Preparation};
use crate::assignment::Build;
use crate::files::file_name;
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, Tool};
use crate::text::{decode, encode, pattern, without_bom};

const HEADER: &str = "exerciser-standard.hpp";
/// Nearly every file has it, and it takes most of the time.
const COMMONEST_HEADER: &str = "iostream";

/// What to compile in place of a build's own sources.
pub struct QuickBuild {
    pub sources: Sources,
    /// The folders of its precompiled headers.
    pub readable: Vec<PathBuf>,
}

impl QuickBuild {
    /// `None` if no shortcut applies.
    pub fn of(build: &Build, sources: &Sources, tool: &Tool, launcher: &Launcher) -> Option<Self> {
        let real_name = file_name(&tool.path.canonicalize().ok()?);
        pattern!(r"(?:^|-)(?:gcc|g\+\+|cc|c\+\+)(?:-[0-9.]+)?$").find(&real_name)?;
        let compiler = Compiler { tool, flags: plain_flags(build)?, launcher };
        let mut quick = Self { sources: sources.clone(), readable: Vec::new() };
        let mut has_object = false;
        for file in quick.sources.files.iter_mut().filter(|file| file.compiled) {
            if let Some(object) = compiler.object_of(file) {
                *file = object;
                has_object = true;
            } else {
                quick.readable.extend(compiler.precompile_headers_of(file));
            }
        }
        (has_object || !quick.readable.is_empty()).then_some(quick)
    }

    /// Whether a compiler's messages would show the student that a shortcut was taken.
    pub fn shows_in(messages: &str) -> bool {
        messages.contains("exerciser-")
    }
}

/// `None` if a flag could let the student's files change what a header means, as `-I.` does, or is
/// for a build that is seldom made twice.
fn plain_flags(build: &Build) -> Option<Vec<String>> {
    let plain = pattern!(r"^-(?:std=|[ODUfgm]|W[^lpa]|Wall$|Wpedantic|pedantic|ansi$|w$|pthread$)");
    let unusual = pattern!(r"^-f(?:sanitize|lto|profile|test-coverage|modules)");
    let mut flags = build.flags.clone();
    // This folder is searched last, so it cannot hide a standard header.
    if let Some(at) = flags.iter().rposition(|flag| flag == "-idirafter") {
        flags.drain(at..flags.len().min(at + 2));
    }
    let is_plain = flags.iter().all(|flag| plain.is_match(flag) && !unusual.is_match(flag))
        && build.link_flags.iter().all(|flag| flag.starts_with("-l"));
    is_plain.then_some(flags)
}

struct Compiler<'a> {
    tool: &'a Tool,
    flags: Vec<String>,
    launcher: &'a Launcher,
}

impl Compiler<'_> {
    /// Only a file that is not the student's, and includes none of theirs, has one.
    fn object_of(&self, file: &SourceFile) -> Option<SourceFile> {
        let takes_own_file = pattern!(r#"#\s*include\s*[^<\s]|__has_include"#);
        if file.path.is_some()
            || !pattern!(r"^\w[\w.-]*$").is_match(&file.name)
            || takes_own_file.is_match(&decode(&file.bytes))
        {
            return None;
        }
        let folder = self.prepare((&file.name, &file.bytes), "-c", "object.o")?;
        let object = fs::read(folder.join("object.o")).ok()?;
        let name = format!("exerciser-{}.o", file.name);
        Some(SourceFile { compiled: true, ..SourceFile::plain(&name, &object) })
    }

    /// Puts a precompiled header in place of the file's first `#include`, and gives its folder. It holds
    /// only headers that the file itself opens with, so one that was forgotten is still missing.
    fn precompile_headers_of(&self, file: &mut SourceFile) -> Option<PathBuf> {
        let parsed = file.parsed.as_ref()?;
        let opening = parsed.language.opening_headers(&parsed.source);
        let (first, first_name) = opening.first()?.clone();
        let mut names: Vec<&str> = opening.iter().map(|(_, name)| *name).collect();
        names.sort_unstable();
        names.dedup();
        let folder = self.precompile(&names).or_else(|| {
            (first_name == COMMONEST_HEADER).then(|| self.precompile(&[first_name]))?
        })?;
        // The file may have been edited since it was parsed.
        let mut text = decode(without_bom(&file.bytes)).replace("\r\n", "\n");
        text.starts_with(&parsed.source.text[..opening.last()?.0.end]).then_some(())?;
        let path = folder.join(HEADER);
        text.replace_range(first, &format!("\"{}\"", path.to_str()?));
        file.bytes = encode(&text);
        Some(folder)
    }

    fn precompile(&self, names: &[&str]) -> Option<PathBuf> {
        let text: String = names.iter().map(|name| format!("#include <{name}>\n")).collect();
        self.prepare((HEADER, text.as_bytes()), "-xc++-header", &format!("{HEADER}.gch"))
    }

    fn prepare(&self, source: (&str, &[u8]), mode: &str, product: &str) -> Option<PathBuf> {
        let mut arguments = self.flags.clone();
        arguments.extend(["-MD", "-MF", INPUTS, mode, source.0, "-o", product].map(String::from));
        Preparation { tool: self.tool, arguments, source, products: &[product] }
            .folder(self.launcher)
    }
}
