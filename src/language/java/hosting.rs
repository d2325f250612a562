//! The JVM as a resident. It cannot fork, so each turn gets a class loader of its own instead.

use super::declarations::{is_usual_main, mains};
use crate::language::hosting::{Errand, Host, Hosting};
use crate::language::source::Source;
use crate::text::pattern;

const HOST: &str = "ExerciserHost";

/// Each reaches state that outlasts a class loader, or shows how the program was started.
const UNSUITED: &str = "Runtime ProcessBuilder ProcessHandle FileDescriptor console IO Timer TimerTask \
    parallel parallelStream setDefault deleteOnExit finalize gc StackWalker getStackTrace \
    StackOverflowError OutOfMemoryError ClassLoader getClassLoader forName getResource \
    getMethod getMethods getField getFields \
    getResourceAsStream ResourceBundle ServiceLoader ObjectInputStream identityHashCode \
    IdentityHashMap WeakHashMap groupingBy toSet toMap toUnmodifiableSet toUnmodifiableMap \
    javax sun jdk";

/// Those of `java.` that keep no state of their own.
const PLAIN_PACKAGES: [&str; 7] = ["io", "lang", "math", "nio", "text", "time", "util"];
const OTHER_SUBPACKAGES: [&str; 7] =
    ["concurrent", "invoke", "logging", "management", "prefs", "ref", "reflect"];

/// The classes whose hash codes do not depend on what the JVM has done before.
const VALUES: [&str; 6] = ["String", "Integer", "Character", "Long", "Double", "Boolean"];

pub struct JavaHosting;

impl Hosting for JavaHosting {
    fn host(&self) -> Host {
        const CLASSES: [&str; 3] =
            ["ExerciserHost.class", "ExerciserHost$Turn.class", "ExerciserHost$Keyboard.class"];
        let source = ("ExerciserHost.java", include_str!("ExerciserHost.java"));
        Host { source, build: Some(("javac", &CLASSES)) }
    }

    fn runs_in_host(&self) -> bool {
        true
    }

    fn suits(&self, source: &Source) -> bool {
        let words: Vec<&str> = source.tokens().iter().map(|token| token.text).collect();
        mains(source).into_iter().all(is_usual_main)
            && !(0..words.len()).any(|at| is_unsuited(&words[at..]))
            && has_steady_order(&words)
    }

    fn for_run(&self, command: &[String], folder: &str) -> Option<Errand> {
        let mut start = Vec::new();
        let mut words = &command[1..];
        loop {
            match words {
                [flag, path, rest @ ..] if is_class_path(flag) && path == "." => words = rest,
                [option, rest @ ..] if pattern!("^-(?:X|D|ea$)").is_match(option) => {
                    start.push(option.clone());
                    words = rest;
                }
                [class, ..]
                    if pattern!(r"^[\w$.]+$").is_match(class) && !class.ends_with(".java") =>
                {
                    break;
                }
                _ => return None,
            }
        }
        // Otherwise code that has got hot throws exceptions with no message.
        start.push("-XX:-OmitStackTraceInFastThrow".to_owned());
        start.extend(["-cp", folder, HOST, "run"].map(String::from));
        Some(Errand { start, words: words.to_vec() })
    }

    /// No class or jar of a student's is there, and so no annotation processor or plugin of theirs.
    fn for_build(&self, command: &[String], files: &[&str], folder: &str) -> Option<Errand> {
        let is_compiled =
            |name: &&str| pattern!(r"(?i)\.(?:class|jar|zip)$|META-INF").is_match(name);
        if command[0] != "javac" || files.iter().any(is_compiled) {
            return None;
        }
        let is_harmless = pattern!(
            r"^(?:-(?:encoding|sourcepath|d|cp|classpath|g|nowarn|proc:none|parameters|Werror|Xlint\S*|-release|source|target)|[\w$.][\w$./ -]*)$"
        );
        let mut words = Vec::new();
        for word in &command[1..] {
            match word.as_str() {
                "*.java" => {
                    let matches =
                        files.iter().filter(|name| pattern!(r"^[^./-][^/]*\.java$").is_match(name));
                    words.extend(matches.map(|&name| name.to_owned()));
                }
                _ if is_harmless.is_match(word) => words.push(word.clone()),
                _ => return None,
            }
        }
        Some(Errand {
            start: ["-Xmx400m", "-cp", folder, HOST, "compile"].map(String::from).into(),
            words,
        })
    }
}

fn is_class_path(flag: &str) -> bool {
    ["-cp", "-classpath"].contains(&flag)
}

/// About the first of these words.
fn is_unsuited(words: &[&str]) -> bool {
    match words {
        ["Thread", ".", "sleep", ..] => false,
        // The last leaves bytes in a buffer that only the end of the process would throw away.
        ["Thread", ..]
        | ["Set" | "Map", ".", "of" | "ofEntries" | "copyOf", ..]
        | ["out", ".", "write", ..] => true,
        ["java", ".", package, ".", next, ..] => {
            !PLAIN_PACKAGES.contains(package) || OTHER_SUBPACKAGES.contains(next)
        }
        [word, ..] => UNSUITED.split_whitespace().any(|other| other == *word),
        [] => false,
    }
}

/// Whether every hashed collection is plainly one of [`VALUES`]. With an enum or a plain object for a key,
/// its order would not be that of a new JVM.
fn has_steady_order(words: &[&str]) -> bool {
    let is_hashed = |word: &&str| ["HashMap", "HashSet", "Hashtable"].contains(word);
    let is_steady = |at: usize| match &words[at + 1..] {
        [";" | ".", ..] => true,
        ["<", ">", ..] => words[..at].ends_with(&["=", "new"]) && !words.contains(&"var"),
        ["<", key, "," | ">", ..] => VALUES.contains(key),
        _ => false,
    };
    let mut collections =
        (0..words.len()).filter(|&at| is_hashed(&words[at]) || ["Map", "Set"].contains(&words[at]));
    !words.iter().any(is_hashed) || collections.all(is_steady)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Parsed;
    use crate::language::java::Java;

    #[test]
    fn only_a_program_that_cannot_tell_shares_a_jvm() {
        for (code, suits) in [
            ("java.util.Scanner in = new java.util.Scanner(System.in); System.exit(1);", true),
            ("Map<String, List<Pet>> all = new HashMap<>(); Thread.sleep(1);", true),
            ("Map<Suit, Integer> all = new TreeMap<>(); // A Thread", true),
            ("Map<Suit, Integer> all = new HashMap<>();", false),
            ("var all = new HashSet<>(pets);", false),
            ("for (String name : Set.of(\"a\", \"b\")) {}", false),
            ("new Thread(() -> {}).start();", false),
            ("java.util.Locale.setDefault(null);", false),
            ("java.util.logging.Logger.getGlobal();", false),
        ] {
            let text = format!("class A {{ public static void main(String[] a) {{ {code}\n}} }}");
            assert_eq!(
                JavaHosting.suits(&Parsed::new(&Java, text.as_bytes()).source),
                suits,
                "{code}"
            );
        }
    }
}
