//! Java, which ties a file's name and its folder to the class in it. Students' files are renamed on
//! their way to us, so it is the declarations that count.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use tree_sitter::Node;

use super::definition::{
    Language, ProgramName, Runtime, Trace, captured, command_lines, shell_word,
};
use super::source::{Call, Grammar, Source, children, closing_wait, defines_main, statements};
use crate::text::{from_saved, pattern};

pub struct Java;

const TYPES: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

impl Language for Java {
    fn key(&self) -> &'static str {
        "java"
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
        let start = output.find("Exception in thread \"")?;
        let first_line = output[start..].lines().next();
        Some(Trace { start, headline: first_line.and_then(|line| line.rsplit("\" ").next()) })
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
fn jvm_options(memory: u64) -> Vec<String> {
    ["-XX:+UseSerialGC", "-Xms16m", "-Xmn8m", &format!("-Xmx{}", 2 * memory)]
        .map(String::from)
        .into()
}

struct Type<'a> {
    name: &'a str,
    is_public: bool,
    extends: Option<&'a str>,
}

fn top_level_types(source: &Source) -> Vec<Type<'_>> {
    let declarations = source.root().map(children).unwrap_or_default();
    let types = declarations.into_iter().filter(|node| TYPES.contains(&node.kind()));
    types
        .filter_map(|node| {
            Some(Type {
                name: source.field(node, "name")?,
                is_public: has_modifier(node, "public"),
                extends: node
                    .child_by_field_name("superclass")
                    .and_then(|it| Some(source.text_of(it.named_child(0)?))),
            })
        })
        .collect()
}

fn has_modifier(declaration: Node<'_>, modifier: &str) -> bool {
    let lists = children(declaration).into_iter().filter(|child| child.kind() == "modifiers");
    lists.flat_map(children).any(|word| word.kind() == modifier)
}

fn in_package(source: &Source, class: &str) -> String {
    let declarations = source.root().map(children).unwrap_or_default();
    let package = declarations.into_iter().find(|node| node.kind() == "package_declaration");
    let Some(name) = package.and_then(|package| statements(package).pop()) else {
        return class.to_owned();
    };
    let name: String = source.tokens_in(name).iter().map(|token| token.text).collect();
    format!("{name}.{class}")
}

/// The methods that a program can start in, the usual kind first. Recent Java needs neither
/// `static` nor the arguments.
fn mains(source: &Source) -> Vec<Node<'_>> {
    let mut methods = source.nodes_of_kind(&["method_declaration"]);
    methods.retain(|&method| is_main(source, method));
    methods.sort_by_key(|&method| !has_modifier(method, "static"));
    methods
}

fn is_main(source: &Source, method: Node<'_>) -> bool {
    let parameters = method.child_by_field_name("parameters").map(statements).unwrap_or_default();
    let takes_arguments = match parameters[..] {
        [] => true,
        [only] => source.tokens_in(only).iter().any(|token| token.text == "String"),
        _ => false,
    };
    source.field(method, "name") == Some("main")
        && source.field(method, "type") == Some("void")
        && takes_arguments
}

fn classes_with_main(source: &Source) -> Vec<String> {
    mains(source).into_iter().filter_map(|main| owner(source, main)).collect()
}

/// `class` is looked for in `source`, and the classes that it extends in `all`.
fn has_or_inherits_main<'a>(
    mut class: &'a str,
    mut source: &'a Source,
    all: &[&'a Source],
) -> bool {
    // Classes that extend each other do not compile, and must not keep us here.
    const MOST_ANCESTORS: usize = 20;
    for _ in 0..MOST_ANCESTORS {
        if classes_with_main(source).iter().any(|other| other == class) {
            return true;
        }
        let Some(base) = declared_in(source, class).and_then(|it| it.extends) else { break };
        class = base.rsplit('.').next().unwrap_or(base);
        let Some(home) = all.iter().find(|other| declared_in(other, class).is_some()) else {
            break;
        };
        source = home;
    }
    false
}

fn declared_in<'a>(source: &'a Source, class: &str) -> Option<Type<'a>> {
    top_level_types(source).into_iter().find(|declared| declared.name == class)
}

/// The class around `method`, as `java` names it: `Outer$Inner`.
fn owner(source: &Source, method: Node<'_>) -> Option<String> {
    let around = std::iter::successors(method.parent(), Node::parent);
    let types = around.filter(|node| TYPES.contains(&node.kind()));
    let mut names: Vec<_> = types.filter_map(|node| source.field(node, "name")).collect();
    names.reverse();
    (!names.is_empty()).then(|| names.join("$"))
}

fn stem(file: &str) -> &str {
    Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
