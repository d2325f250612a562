//! Java, which ties a file's name and its folder to the class in it. Students' files are renamed on
//! their way to us, so it is the declarations that count.

mod declarations;
mod drivers;
mod hosting;
mod pin;
mod stack_trace;
mod suite;
mod suspects;
mod syntax;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::Duration;

use self::declarations::{
    classes_with_main, has_or_inherits_main, in_package, is_usual_main, mains, stem,
    top_level_types,
};
use crate::language::c::suspects::counting_loops;
use crate::language::chance::Chance;
use crate::language::debugger::{Debugger, jdb};
use crate::language::definition::{
    Language, PackageSource, ProgramName, Runtime, WarmStart, captured, command_lines, shell_word,
};
use crate::language::dialect::{self, Dialect};
use crate::language::driver::{Driver, Root};
use crate::language::hosting::Hosting;
use crate::language::mistakes::Edit;
use crate::language::source::{Call, Grammar, Source, closing_wait, defines_main};
use crate::language::syntax::Syntax;
use crate::language::testing::Testing;
use crate::language::trace::Trace;
use crate::sys::{Limits, MEGABYTE};
use crate::text::{from_saved, pattern};

pub struct Java;

impl Language for Java {
    fn key(&self) -> &'static str {
        "java"
    }

    fn title(&self) -> &'static str {
        "Java"
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&dialect::JAVA)
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::JavaSyntax)
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_java::LANGUAGE.into(),
            comments: &["line_comment", "block_comment"],
            literals: &["string_literal", "character_literal"],
            calls: &["method_invocation", "object_creation_expression"],
            has_macros: false,
        }
    }

    fn manifest_lines(&self, main: &str) -> String {
        let build = format!("javac -encoding UTF-8 -sourcepath . -d . {}", shell_word(main));
        command_lines(Some(&build), &format!("java {}", stem(main)))
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn is_run_by(&self, program: &str) -> bool {
        program == "java"
    }

    /// `javac` refuses a byte order mark, and a Windows code page even in a comment.
    fn normalise<'a>(&self, saved: &'a [u8]) -> Cow<'a, [u8]> {
        from_saved(saved).replace("\r\n", "\n").into_bytes().into()
    }

    fn is_project_file(&self, name: &str) -> bool {
        name == "module-info.java"
    }

    fn places_files(&self) -> bool {
        true
    }

    /// A public class names the file. With none, its own name will do if a class could have it.
    fn required_path(&self, source: &Source, name: &str) -> Option<String> {
        let types = top_level_types(source);
        let own = Some(stem(name)).filter(|own| pattern!(r"^[\w$]+$").is_match(own));
        let public = types.iter().find(|declared| declared.is_public);
        let class = public.map(|it| it.name).or(own).or(types.first().map(|it| it.name))?;
        Some(in_package(source, class).replace('.', "/") + ".java")
    }

    /// Any name may be that of a class, which needs no import within its package.
    fn imports(&self, source: &Source) -> Vec<String> {
        let names = source.nodes_of_kind(&["identifier", "type_identifier"]).into_iter();
        let files: BTreeSet<_> =
            names.map(|name| format!("{}.java", source.text_of(name))).collect();
        files.into_iter().collect()
    }

    /// A `main` that the parser cannot follow still shows which file the student meant.
    fn has_main(&self, source: &Source) -> bool {
        !mains(source).is_empty()
            || source.root().is_some_and(|root| root.has_error()) && defines_main(source)
    }

    /// The class that the file is named for, unless only another of its classes has a `main`.
    fn program_name(&self, source: &Source, name: &str, all: &[&Source]) -> Option<ProgramName> {
        let path = self.required_path(source, name)?;
        let own = stem(&path);
        let with_main = if has_or_inherits_main(own, source, all) {
            Some(own.to_owned())
        } else {
            classes_with_main(source).into_iter().next()
        };
        Some(ProgramName {
            can_start: with_main.is_some() || self.has_main(source),
            name: in_package(source, with_main.as_deref().unwrap_or(own)),
        })
    }

    fn doubt_of_start(&self, all: &[&Source]) -> Option<&'static str> {
        let has_usual = all.iter().any(|source| mains(source).into_iter().any(is_usual_main));
        (!has_usual).then_some("it needs a method `public static void main(String[] args)`")
    }

    fn refuses_to_start(&self, output: &str) -> bool {
        pattern!(r"(?m)^(?:Error: Main method|error: (?:can't find|'main') )").is_match(output)
    }

    fn only_defines(&self, source: &Source) -> bool {
        !self.has_main(source)
    }

    fn driver_tools(&self) -> Option<(Option<&'static str>, &'static str)> {
        Some((Some("javac"), "java"))
    }

    fn call_driver(&self, roots: &[Root<'_>], _: Option<&[String]>) -> Option<Driver> {
        Some(drivers::for_calls(roots))
    }

    fn testing(&self) -> Option<&'static dyn Testing> {
        Some(&suite::JavaTesting)
    }

    fn packages(&self) -> Option<PackageSource> {
        Some(PackageSource::Jars)
    }

    fn chance(&self, source: &Source) -> Option<Chance> {
        Some(pin::chance(source))
    }

    fn with_pin(&self, source: &Source, number: usize) -> Option<String> {
        pin::rewritten(source, number)
    }

    /// Students' programs get none of this. An archive changes the order of identity hashes, and so of
    /// a `HashSet`, and the quick compiler alone would slow a long loop.
    fn warm_start(&self) -> Option<WarmStart> {
        Some(WarmStart {
            compiler: "javac",
            options: &[
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-J-XX:-UsePerfData",
                "-J-Xlog:disable",
            ],
            own_options: "-J",
            sample: ("Sample.java", include_str!("Sample.java")),
            save_to: "-J-XX:ArchiveClassesAtExit=",
            load_from: "-J-XX:SharedArchiveFile=",
        })
    }

    fn runtime(&self) -> Option<Runtime> {
        Some(Runtime {
            program: "java",
            // It would use `/tmp`, whatever `TMPDIR` says, and ask `/etc/passwd` for a home.
            settings: &["-Djava.io.tmpdir=.", "-Duser.home=.", "-XX:-UsePerfData"],
            options: jvm_options,
            own_options: "-Xm[nsx]*|-XX:+Use*GC",
            start_up: Duration::from_secs(4),
        })
    }

    fn hosting(&self) -> Option<&'static dyn Hosting> {
        Some(&hosting::JavaHosting)
    }

    fn search_path(&self) -> Option<&'static str> {
        Some("CLASSPATH")
    }

    /// `Set.of` and `Map.of` choose a new order in each run, and nothing can fix it.
    fn unsteady_words(&self) -> &'static [&'static str] {
        &[
            "of",
            "ofEntries",
            "copyOf",
            "toUnmodifiableSet",
            "toUnmodifiableMap",
            "Random",
            "random",
            "ThreadLocalRandom",
            "SecureRandom",
            "UUID",
            "shuffle",
            "nanoTime",
            "currentTimeMillis",
            "Thread",
            "Executors",
            "parallel",
            "parallelStream",
        ]
    }

    fn missing_package<'a>(&self, output: &'a str) -> Option<&'a str> {
        captured(pattern!(r"(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]+)"), output)
    }

    fn slowness(&self) -> usize {
        40
    }

    fn find_trace<'a>(&self, output: &'a str) -> Option<Trace<'a>> {
        stack_trace::find(output)
    }

    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        stack_trace::MEANINGS
    }

    fn debugger(&self, command: &[String]) -> Option<Debugger> {
        jdb(command)
    }

    fn debugging_variable(&self) -> Option<(&'static str, &'static str)> {
        Some(("JDK_JAVAC_OPTIONS", "-g"))
    }

    fn suspects(&self, source: &Source) -> Vec<Edit> {
        suspects::all(source)
    }

    fn counting_loops(&self, source: &Source, mark: &str) -> Option<String> {
        Some(counting_loops(source, |counter, line| {
            format!(
                r#"if (Long.bitCount(++{counter}) == 1 && {counter} > Long.getLong("{counter}", 32)) {{ System.setProperty("{counter}", "" + {counter}); System.err.println("{mark}{line}"); }}"#
            )
        }))
    }

    fn flush_for(&self, call: &Call<'_>) -> Option<&'static str> {
        ["PrintWriter", "BufferedWriter"].contains(&call.name()).then_some("the writer's flush()")
    }

    fn final_wait(&self, source: &Source) -> Option<usize> {
        let body = mains(source).first()?.child_by_field_name("body")?;
        closing_wait(source, body, |call| {
            call.name() == "nextLine" || call.callee.ends_with("in.read")
        })
    }
}

/// The JVM sizes its heap and its threads by the machine. The heap may pass the limit, so that
/// running out is the same verdict as in any language.
fn jvm_options(limits: &Limits) -> Vec<String> {
    const LARGEST_STACK: u64 = 1024 * MEGABYTE;
    let mut options = ["-XX:+UseSerialGC", "-Xms16m", "-Xmn8m"].map(String::from).to_vec();
    options.push(format!("-Xmx{}", 2 * limits.memory));
    options.extend(limits.stack.map(|stack| format!("-Xss{}", stack.min(LARGEST_STACK))));
    options
}
