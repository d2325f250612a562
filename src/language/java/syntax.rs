//! Java's parse as source rules see it.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::declarations::{TYPES, annotations, has_modifier, imports, simple_name, type_around};
use crate::language::source::{Source, ancestors, line, statements};
use crate::language::syntax::{
    Callee, Constant, Construct, Function, Receiver, Syntax, Variable, lines_with_kind,
};

pub struct JavaSyntax;

const VARIABLES: [&str; 4] = [
    "field_declaration",
    "local_variable_declaration",
    "formal_parameter",
    "enhanced_for_statement",
];

/// A program keeps one of each for all of its methods, and they hold none of its data.
const SHARED_TOOLS: [&str; 4] = ["Scanner", "BufferedReader", "Random", "SecureRandom"];

const GIVE_STRINGS: [&str; 8] = [
    "nextLine",
    "readLine",
    "toString",
    "trim",
    "strip",
    "substring",
    "toLowerCase",
    "toUpperCase",
];

impl Syntax for JavaSyntax {
    fn functions<'a>(&self, source: &'a Source) -> Vec<Function<'a>> {
        let mut methods = source.nodes_of_kind(&["method_declaration", "constructor_declaration"]);
        methods.retain(|method| method.child_by_field_name("body").is_some());
        methods.into_iter().filter_map(|node| function(source, node)).collect()
    }

    fn callees(&self, source: &Source) -> Vec<Callee> {
        let scope = Scope::of(source);
        let kinds = ["method_invocation", "object_creation_expression", "method_reference"];
        source.nodes_of_kind(&kinds).into_iter().filter_map(|call| scope.callee(call)).collect()
    }

    fn lines_with(&self, construct: Construct, source: &Source) -> Option<Vec<usize>> {
        let kinds: &[&str] = match construct {
            Construct::Goto | Construct::Struct | Construct::Comprehension => return None,
            Construct::Class => &["class_declaration"],
            Construct::Ternary => &["ternary_expression"],
            Construct::Lambda => &["lambda_expression"],
            Construct::Array => return Some(lines_beyond_main(source, "[")),
            Construct::Static => return Some(lines_beyond_main(source, "static")),
            keyword => return Some(keyword.by_keyword(source)),
        };
        Some(lines_with_kind(source, kinds))
    }

    /// The static fields that are not final.
    fn globals<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut fields = source.nodes_of_kind(&["field_declaration"]);
        fields.retain(|&field| {
            let is_tool = source
                .field(field, "type")
                .is_some_and(|it| SHARED_TOOLS.contains(&simple_name(it)));
            has_modifier(field, "static") && !has_modifier(field, "final") && !is_tool
        });
        let names = fields.into_iter().flat_map(names_declared_by);
        names.map(|name| Variable::new(source, name, false)).collect()
    }

    fn chosen_names<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut names = Vec::new();
        for node in source.nodes_of_kind(&[&VARIABLES[..], &["method_declaration"]].concat()) {
            let declared = names_declared_by(node).into_iter();
            names.extend(
                declared.map(|name| Variable::new(source, name, has_modifier(node, "final"))),
            );
        }
        names
    }

    /// `import java.util.*` brings in each class of that package that the file names, and a class
    /// that is named in full needs no import.
    fn headers(&self, source: &Source) -> Vec<(usize, String)> {
        let mut paths: Vec<_> = imports(source).into_iter().map(|it| (it.line, it.path)).collect();
        let packages = paths
            .iter()
            .filter_map(|(line, path)| Some((*line, path.strip_suffix('*')?.to_owned())));
        let packages: Vec<_> = packages.collect();
        for name in source.nodes_of_kind(&["identifier", "type_identifier"]) {
            let name = source.text_of(name);
            let within = packages.iter().filter(|_| name.starts_with(char::is_uppercase));
            paths.extend(within.map(|(line, package)| (*line, format!("{package}{name}"))));
        }
        let in_full = source.nodes_of_kind(&["scoped_type_identifier", "field_access"]).into_iter();
        let in_full = in_full.map(|node| (line(node), source.text_of(node).to_owned()));
        paths.extend(in_full.filter(|(_, path)| path.starts_with("java")));

        let mut headers = Vec::new();
        for (line, path) in paths {
            headers.extend(path.match_indices('.').map(|(end, _)| (line, path[..end].to_owned())));
            headers.extend([(line, simple_name(&path).to_owned()), (line, path)]);
        }
        headers
    }

    fn constants<'a>(&self, source: &'a Source) -> Vec<Constant<'a>> {
        let mut variables = source.nodes_of_kind(&["variable_declarator"]);
        variables.retain(|node| node.parent().is_some_and(|it| has_modifier(it, "final")));
        variables
            .into_iter()
            .filter_map(|node| {
                Some(Constant::new(
                    source,
                    node.child_by_field_name("name")?,
                    node.child_by_field_name("value")?,
                ))
            })
            .collect()
    }

    fn definition(&self, name: &str, value: &str) -> String {
        format!("final ... {name} = {}", if value.is_empty() { "..." } else { value })
    }

    fn blocks(&self) -> &'static [&'static str] {
        &["block", "class_body", "constructor_body"]
    }

    fn is_preamble(&self, _: &Source, node: Node<'_>) -> bool {
        matches!(node.kind(), "package_declaration" | "import_declaration")
    }

    fn top_level_code<'a>(&self, source: &'a Source) -> Vec<Node<'a>> {
        let fields = source.nodes_of_kind(&["field_declaration"]).into_iter().flat_map(statements);
        let values = fields.filter_map(|declarator| declarator.child_by_field_name("value"));
        values.chain(source.nodes_of_kind(&["static_initializer"])).collect()
    }

    fn stands_for_file(&self, node: Node<'_>) -> bool {
        TYPES.contains(&node.kind())
    }

    fn prototypes<'a>(&self, source: &'a Source) -> Vec<(&'a str, Node<'a>)> {
        let mut methods = source.nodes_of_kind(&["method_declaration"]);
        methods.retain(|method| method.child_by_field_name("body").is_none());
        methods.into_iter().filter_map(|node| Some((source.field(node, "name")?, node))).collect()
    }
}

fn names_declared_by(declaration: Node<'_>) -> Vec<Node<'_>> {
    let mut holders: Vec<_> =
        declaration.children_by_field_name("declarator", &mut declaration.walk()).collect();
    holders.push(declaration);
    holders.into_iter().filter_map(|holder| holder.child_by_field_name("name")).collect()
}

fn function<'a>(source: &'a Source, node: Node<'a>) -> Option<Function<'a>> {
    let name = source.field(node, "name")?;
    let parameters = statements(node.child_by_field_name("parameters")?);
    let count = parameters.len();
    let takes_any = parameters.iter().any(|it| it.kind() == "spread_parameter");
    Some(Function {
        name,
        owner: type_around(node).and_then(|class| source.field(class, "name")),
        node,
        whole: node,
        parameters: count,
        accepts: if takes_any { count - 1..=usize::MAX } else { count..=count },
        returns_value: source.field(node, "type").is_some_and(|returned| returned != "void"),
        is_implicit: ["toString", "equals", "hashCode", "compareTo"].contains(&name)
            || annotations(source, node).contains(&"Override"),
    })
}

/// The lines with this token, leaving out the imports and the heading that every `main` has.
fn lines_beyond_main(source: &Source, token: &str) -> Vec<usize> {
    let mut tokens = source.nodes_of_kind(&[token]);
    tokens.retain(|&token| {
        let within = ancestors(token)
            .find(|it| matches!(it.kind(), "block" | "method_declaration" | "import_declaration"));
        within.is_none_or(|it| {
            it.kind() != "import_declaration" && source.field(it, "name") != Some("main")
        })
    });
    tokens.into_iter().map(line).collect()
}

struct Scope<'a> {
    source: &'a Source,
    /// Each variable's class, by its name. Where two share a name, the last counts.
    classes: BTreeMap<&'a str, &'a str>,
    /// The classes that static imports take from.
    opened: Vec<String>,
}

impl<'a> Scope<'a> {
    fn of(source: &'a Source) -> Self {
        let mut classes = BTreeMap::new();
        for node in source.nodes_of_kind(&VARIABLES) {
            let class = source.field(node, "type").map_or("var", simple_name);
            classes.extend(
                names_declared_by(node).into_iter().map(|name| (source.text_of(name), class)),
            );
        }
        let opened = imports(source).into_iter().filter(|import| import.is_static);
        let opened = opened.filter_map(|import| Some(import.path.rsplit_once('.')?.0.to_owned()));
        Self { source, classes, opened: opened.collect() }
    }

    fn callee(&self, call: Node<'_>) -> Option<Callee> {
        let source = self.source;
        let (name, receiver) = match call.kind() {
            "method_reference" => (
                source.text_of(call).rsplit(':').next()?.trim(),
                self.receiver(call.named_child(0)?),
            ),
            "object_creation_expression" => {
                let class = simple_name(source.field(call, "type")?);
                (class, Receiver::Named(class.to_owned()))
            }
            _ => {
                let object = call.child_by_field_name("object");
                (
                    source.field(call, "name")?,
                    object.map_or_else(|| self.implied(call), |it| self.receiver(it)),
                )
            }
        };
        let arguments = call.child_by_field_name("arguments").map(|list| statements(list).len());
        Some(Callee { name: name.to_owned(), receiver, arguments, at: call.start_byte() })
    }

    fn implied(&self, call: Node<'_>) -> Receiver {
        let around = ancestors(call).filter(|node| TYPES.contains(&node.kind()));
        let classes = around.filter_map(|class| self.source.field(class, "name"));
        Receiver::Implied(classes.map(String::from).chain(self.opened.clone()).collect())
    }

    fn receiver(&self, object: Node<'_>) -> Receiver {
        let source = self.source;
        let text = source.text_of(object);
        let class = match object.kind() {
            "this" => type_around(object).and_then(|class| source.field(class, "name")),
            "super" => Some("super"),
            "string_literal" => Some("String"),
            "method_invocation" => source
                .field(object, "name")
                .filter(|name| GIVE_STRINGS.contains(name))
                .map(|_| "String"),
            "object_creation_expression" => source.field(object, "type").map(simple_name),
            "identifier" | "field_access" => {
                Some(self.classes.get(simple_name(text)).copied().unwrap_or(text))
            }
            _ => None,
        };
        class
            .filter(|&class| class != "var")
            .map_or(Receiver::Unknown, |class| Receiver::Named(class.to_owned()))
    }
}
