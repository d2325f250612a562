//! The source keeps to the layers and the rules of docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A path such as `judge::facts`, from the crate's root or as it was written.
type Name = Vec<String>;
type Imports = BTreeMap<Name, BTreeSet<Name>>;

#[test]
fn a_module_imports_only_from_those_below_it() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let first_cells = table.lines().filter_map(|row| row.split('|').nth(1));
    let names = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let layers: Vec<_> =
        names.map(|name| name.trim_end_matches(".rs").trim_end_matches('/')).collect();
    let depth = |file: &Name| {
        let found = layers.iter().position(|layer| *layer == file[0]);
        found.unwrap_or_else(|| panic!("docs/architecture.md does not list {}", file[0]))
    };
    for (file, imported) in imports() {
        for other in imported {
            assert!(depth(&file) <= depth(&other), "{file:?} imports {other:?}, which is above it");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    assert!(imports.values().flatten().count() > 500, "the imports were not all found");
    let mut circles = Vec::new();
    for (file, imported) in &imports {
        let leads_back = imported.iter().filter(|other| reachable(other, &imports).contains(file));
        circles
            .extend(leads_back.map(|other| format!("{} -> {}", file.join("/"), other.join("/"))));
    }
    assert!(circles.is_empty(), "these imports lie on circles:\n{}", circles.join("\n"));
}

#[test]
fn each_function_that_the_page_names_is_in_its_file() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let mention = regex::Regex::new(r"`(?:\w+::)?(\w+)` in `([\w/]+\.rs)`").unwrap();
    let mentions: Vec<_> = mention.captures_iter(&page).map(|found| found.extract().1).collect();
    assert!(mentions.len() > 15);
    for [function, file] in mentions {
        let source = fs::read_to_string(Path::new(ROOT).join("src").join(file)).unwrap();
        let definition = regex::Regex::new(&format!(r"fn {function}\b")).unwrap();
        assert!(definition.is_match(&source), "{file} has no {function}");
    }
}

/// Fails if code that is not a test, in a file `within` one of these paths and not `allowed`, has a match.
fn forbid(pattern: &str, within: &[&str], allowed: &[&str]) {
    let pattern = regex::Regex::new(pattern).unwrap();
    let is_among = |path: &str, starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
    let mut checked = 0;
    let mut found = Vec::new();
    for (path, text) in sources().filter(|(path, _)| is_among(path, within)) {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let breaches = lines.filter(|line| pattern.is_match(line) && !is_among(&path, allowed));
        found.extend(breaches.map(|line| format!("{path}: {}", line.trim())));
        checked += 1;
    }
    assert!(checked > 1 && found.is_empty(), "{}", found.join("\n"));
}

const EVERYWHERE: &[&str] = &[""];

#[test]
fn judging_and_scoring_are_pure_and_only_scoring_gives_marks() {
    let effects = r"std::(fs|process|env|thread|net)\b|Instant|SystemTime|Worker|Launcher|\.runner\.(run|build)";
    forbid(effects, &["judge/", "mark/judge/", "mark/score/"], &[]);
    forbid(r"\bMark \{$|Row::new", EVERYWHERE, &["mark/score/", "results/row.rs"]);
}

#[test]
fn only_the_languages_tell_one_from_another() {
    let by_name =
        r#"\.(key|title)\(\) [=!]= "|language::named\("|"\.?(c|cpp|hpp|py|java|python3?|javac)""#;
    let by_library =
        r#"\("(scanf|printf|getchar|fgets|input|println)"\)|== "(scanf|fgets|getchar)""#;
    forbid(
        &format!("{by_name}|{by_library}"),
        EVERYWHERE,
        &["language/", "import/", "sys/sandbox.rs"],
    );
    forbid(r"^pub mod ", &["language/mod.rs", "language/known.rs"], &[]);
}

#[test]
fn reports_only_draw_problems() {
    forbid(r"\.diagnosis\b|\.judgement\b|\bfailures\(|tally_slips", &["report/", "desk/"], &[]);
}

#[test]
fn only_the_games_know_about_tic_tac_toe() {
    forbid(r"(?i)tic.?tac|lab6|project6", EVERYWHERE, &["games/", "builtin.rs", "cli/"]);
}

#[test]
fn only_the_commands_print_and_only_sys_starts_processes_or_is_unsafe() {
    forbid(r"\be?print(ln)?!\(|io::std(out|err)\(\)[^.]", EVERYWHERE, &["cli/"]);
    forbid(r"Command::new|\bunsafe\b[ _]", EVERYWHERE, &["sys/"]);
}

fn reachable<'a>(start: &'a Name, imports: &'a Imports) -> BTreeSet<&'a Name> {
    let mut seen = BTreeSet::new();
    let mut unseen = vec![start];
    while let Some(file) = unseen.pop() {
        if seen.insert(file) {
            unseen.extend(&imports[file]);
        }
    }
    seen
}

/// The files that each file takes something from. A name that is only handed on counts for the
/// file that defines it.
fn imports() -> Imports {
    let files = read_files();
    let mut imports = Imports::new();
    for (name, file) in &files {
        let origins = file.uses.iter().filter_map(|path| origin(name, path, &files));
        imports.insert(name.clone(), origins.filter(|other| other != name).collect());
    }
    imports
}

/// The file that defines what `path` names in the file `from`, if that is in this crate.
fn origin(from: &Name, path: &[String], files: &BTreeMap<Name, File>) -> Option<Name> {
    let mut module = from.clone();
    for (index, part) in path.iter().enumerate() {
        // `sys/` calls its folder for Linux `os`.
        if part == "os" && from[0] == "sys" {
            module = vec!["sys".into(), "linux".into()];
            continue;
        }
        let child = [&module[..], &[part.to_owned()]].concat();
        match part.as_str() {
            "self" => {}
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ if files.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let Some(source) = files.get(&module)?.hands_on.get(part) else { break };
                return origin(&module, source, files);
            }
        }
    }
    Some(module).filter(|module| files.contains_key(module))
}

/// Each file of Rust that is not only for tests, by its path within `src/`.
fn sources() -> impl Iterator<Item = (String, String)> {
    let src = Path::new(ROOT).join("src");
    let is_for_tests =
        regex::Regex::new(r"^(lms/)?testing\.rs|(/|language_)(tests|recorded)\.rs$").unwrap();
    walkdir::WalkDir::new(&src).into_iter().flatten().filter_map(move |entry| {
        let path = entry.path().strip_prefix(&src).unwrap().to_str().unwrap().to_owned();
        let is_left_out =
            path == "lib.rs" || path.starts_with("bin/") || is_for_tests.is_match(&path);
        (path.ends_with(".rs") && !is_left_out)
            .then(|| (path, fs::read_to_string(entry.path()).unwrap()))
    })
}

fn read_files() -> BTreeMap<Name, File> {
    let mut files = BTreeMap::new();
    for (path, text) in sources() {
        let module = path.trim_end_matches(".rs");
        let mut file = File::default();
        file.visit_file(&syn::parse_file(&text).unwrap());
        files.insert(module.trim_end_matches("/mod").split('/').map(String::from).collect(), file);
    }
    files
}

#[derive(Default)]
struct File {
    uses: Vec<Name>,
    /// Each `pub use`, by the name that it gives.
    hands_on: BTreeMap<String, Name>,
}

impl File {
    fn add(&mut self, tree: &UseTree, mut path: Name, is_public: bool) {
        let (own, given) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add(&step.tree, path, is_public);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add(tree, path.clone(), is_public));
            }
            UseTree::Glob(_) => return self.uses.push(path),
            UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
        };
        path.push(own.to_string());
        if is_public {
            self.hands_on.insert(given.to_string(), path);
        } else {
            self.uses.push(path);
        }
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(&item.tree, Name::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.uses.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// The only modules within files are their tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}
