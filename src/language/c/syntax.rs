//! C's parse as source rules see it, and what C++ shares of that.

use tree_sitter::Node;

use super::declared::Declared;
use crate::language::source::{Source, Token, ancestors, line, macro_tokens, statements};
use crate::language::syntax::{
    Callee, Constant, Construct, Function, Receiver, Syntax, Variable, lines_with_token,
};

pub struct CSyntax;

impl Syntax for CSyntax {
    fn bringing_in(&self) -> &'static str {
        "including"
    }

    fn macros<'a>(&self, source: &'a Source) -> Vec<Constant<'a>> {
        macros(source)
    }

    fn functions<'a>(&self, source: &'a Source) -> Vec<Function<'a>> {
        let definitions = source.nodes_of_kind(&["function_definition"]);
        definitions.into_iter().filter_map(|node| function(source, node)).collect()
    }

    /// It goes by tokens, so that it sees into macros and into code that the parser lost its way in.
    fn callees(&self, source: &Source) -> Vec<Callee> {
        called_in(&source.tokens())
    }

    fn lines_with(&self, construct: Construct, source: &Source) -> Option<Vec<usize>> {
        match construct {
            Construct::Class | Construct::Comprehension | Construct::Lambda | Construct::Try => {
                None
            }
            Construct::Ternary => Some(lines_with_token(source, "?")),
            Construct::Array => Some(lines_with_token(source, "[")),
            keyword => Some(keyword.by_keyword(source)),
        }
    }

    /// Prototypes, types, enumerations and macros are not variables.
    fn globals<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut globals = Vec::new();
        for node in top_level_declarations(source) {
            // Without a value, `extern` only names a variable that lives elsewhere.
            let has_value = source.tokens_in(node).iter().any(|token| token.text == "=");
            if source.is_marked(node, "extern") && !has_value {
                continue;
            }
            let variables = plain_names(node).into_iter().filter(|it| it.parameters().is_none());
            globals
                .extend(variables.map(|it| Variable::new(source, it.name, is_const(source, node))));
        }
        globals
    }

    fn chosen_names<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut names = Vec::new();
        for node in
            source.nodes_of_kind(&["declaration", "parameter_declaration", "function_definition"])
        {
            let declared = plain_names(node).into_iter();
            names.extend(declared.map(|it| Variable::new(source, it.name, is_const(source, node))));
        }
        names
    }

    fn headers(&self, source: &Source) -> Vec<(usize, String)> {
        let includes = source.nodes_of_kind(&["preproc_include"]).into_iter();
        includes
            .filter_map(|node| {
                Some((
                    line(node),
                    source.field(node, "path")?.trim_matches(['<', '>', '"']).to_owned(),
                ))
            })
            .collect()
    }

    fn definition(&self, name: &str, value: &str) -> String {
        format!("#define {name} {value}")
    }

    fn blocks(&self) -> &'static [&'static str] {
        &["compound_statement"]
    }

    fn is_preamble(&self, _: &Source, node: Node<'_>) -> bool {
        matches!(node.kind(), "preproc_include" | "preproc_def")
    }

    fn top_level_code<'a>(&self, source: &'a Source) -> Vec<Node<'a>> {
        let declarators = top_level_declarations(source).into_iter().flat_map(statements);
        declarators.filter_map(|it| it.child_by_field_name("value")).collect()
    }

    fn prototypes<'a>(&self, source: &'a Source) -> Vec<(&'a str, Node<'a>)> {
        top_level_declarations(source).into_iter().flat_map(|node| names_in(source, node)).collect()
    }
}

pub fn called_in(tokens: &[Token<'_>]) -> Vec<Callee> {
    let called = tokens.iter().enumerate().filter(|(index, token)| {
        token.ends_macro || tokens.get(index + 1).is_some_and(|next| next.text == "(")
    });
    called
        .map(|(_, token)| Callee {
            name: token.text.to_owned(),
            receiver: Receiver::Implied(Vec::new()),
            arguments: None,
            at: token.at,
        })
        .collect()
}

pub fn body_of_main(source: &Source) -> Option<Node<'_>> {
    let main = source.nodes_of_kind(&["function_definition"]).into_iter().find(|function| {
        let heading = function.child_by_field_name("declarator");
        heading.and_then(|heading| source.field(heading, "declarator")) == Some("main")
    });
    main?.child_by_field_name("body")
}

pub fn macros(source: &Source) -> Vec<Constant<'_>> {
    let definitions = source.nodes_of_kind(&["preproc_def", "preproc_function_def"]).into_iter();
    definitions
        .filter_map(|node| {
            let body = source.field(node, "value").map(macro_tokens).unwrap_or_default();
            Some(Constant { name: source.field(node, "name")?, line: line(node), body })
        })
        .collect()
}

pub fn names_in<'a>(source: &'a Source, declaration: Node<'a>) -> Vec<(&'a str, Node<'a>)> {
    Declared::all_in(declaration).iter().map(|it| (source.text_of(it.name), declaration)).collect()
}

pub fn is_const(source: &Source, declaration: Node<'_>) -> bool {
    source.is_marked(declaration, "const") || source.is_marked(declaration, "constexpr")
}

/// The name of the class or the structure that `node` lies in.
pub fn class_around<'a>(source: &'a Source, node: Node<'_>) -> Option<&'a str> {
    let body = ancestors(node).find(|around| around.kind() == "field_declaration_list")?;
    source.field(body.parent()?, "name")
}

/// A function's parameters, without the `void` that stands for none.
pub fn parameters_of<'a>(source: &Source, declared: &Declared<'a>) -> Vec<Node<'a>> {
    let mut parameters = declared.parameters().map(statements).unwrap_or_default();
    parameters.retain(|&parameter| source.text_of(parameter) != "void");
    parameters
}

fn function<'a>(source: &'a Source, node: Node<'a>) -> Option<Function<'a>> {
    let declared = Declared::all_in(node).pop()?;
    let mut parts = source.text_of(declared.name).rsplit("::").map(str::trim);
    let name = parts.next()?;
    let owner = parts.next().and_then(|it| it.split('<').next()).or(class_around(source, node));
    let parameters = parameters_of(source, &declared);
    let needed = parameters.iter().filter(|it| it.kind() != "optional_parameter_declaration");
    let is_special = owner == Some(name) || name.starts_with('~');
    let is_void = source.field(node, "type") == Some("void") && !declared.has_pointer;
    Some(Function {
        name,
        owner,
        node,
        whole: node.parent().filter(|it| it.kind() == "template_declaration").unwrap_or(node),
        parameters: parameters.len(),
        accepts: needed.count()..=parameters.len(),
        returns_value: !is_void && !is_special,
        is_implicit: is_special || declared.name.kind() == "operator_name",
    })
}

/// Those that are not a class's members, operators or the like.
fn plain_names(declaration: Node<'_>) -> Vec<Declared<'_>> {
    let mut names = Declared::all_in(declaration);
    names.retain(|declared| declared.name.kind() == "identifier");
    names
}

pub fn top_level_declarations(source: &Source) -> Vec<Node<'_>> {
    let nodes = source.root().map(|root| source.walk(root, holds_declarations));
    nodes.into_iter().flatten().filter(|node| node.kind() == "declaration").collect()
}

fn holds_declarations(node: Node<'_>) -> bool {
    ["translation_unit", "preproc_if", "preproc_el", "namespace_definition", "declaration_list"]
        .iter()
        .any(|kind| node.kind().starts_with(kind))
}
