//! Finds what code names by a string: routes, commands, environment variables, settings and templates.
//!
//! Frameworks spell these much alike in every language, so one table of callees serves them all.

use inquest_contract::mapping::{SymbolId, TermId};

use super::names::{is_in_name, of_decorator};
use super::writer::Writer;

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Callees, in small letters and with no underscores, and the kind of label that their string is.
const CALLEES: [(&str, &str); 6] = [
    ("environment", "getenv lookupenv getenvironmentvariable env optionenv varos fetchenv"),
    (
        "template",
        "render rendertemplate rendertostring gettemplate templateresponse view executetemplate renderfile html",
    ),
    ("command", "command addparser subcommand"),
    ("route", "route apiroute addurlrule handle handlefunc all any websocket requestmapping path map"),
    // These join a router, or what they decorate, to a prefix.
    ("mount", "includerouter registerblueprint use mount nest nestservice controller"),
    // These make a router that has a prefix.
    ("prefix", "group mapgroup apirouter blueprint pathprefix scope basepath"),
];

/// A call whose source is at hand.
pub struct Site<'a, 't> {
    pub term: TermId,
    /// The text of each argument.
    pub arguments: &'t [&'a str],
    pub line: u32,
    pub is_decorator: bool,
}

/// The labels of decorators, which wait for the definition that they belong to.
#[derive(Default)]
pub struct Decorations(Vec<(usize, SymbolId)>);

impl Decorations {
    /// Gives each its definition as a second term: the one that holds it, or else the next.
    pub fn attach(self, writer: &mut Writer) {
        let is_definition =
            |writer: &Writer, id| matches!(writer.kind(id), "function" | "class" | "interface");
        for (label, next) in self.0 {
            let (scope, line) = (writer.facts.labels[label].scope, writer.facts.labels[label].line);
            let is_in_header = scope != 0 && writer.symbol(scope).line >= line;
            let mut following = (next..writer.facts.symbols.len() as SymbolId).take(16);
            let is_next =
                |&id: &SymbolId| is_definition(writer, id) && writer.facts.symbols[id as usize].name != 0;
            let Some(decorated) = is_in_header.then_some(scope).or_else(|| following.find(is_next)) else {
                continue;
            };
            writer.scope = decorated;
            let definition = writer.add_term("definition", None, Vec::new());
            let (is_type, name) = (writer.kind(decorated) != "function", writer.symbol(decorated).name);
            let (route, mount) = (writer.word("route"), writer.word("mount"));
            let is_unnamed_command = writer.text(writer.facts.labels[label].kind) == "command";
            let label = &mut writer.facts.labels[label];
            label.terms.truncate(1);
            label.terms.push(definition);
            if is_type && label.kind == route {
                label.kind = mount;
            }
            if is_unnamed_command && label.text == 0 {
                label.text = name;
            }
        }
    }
}

pub fn of_call<'a>(
    site: &Site<'a, '_>,
    writer: &mut Writer<'a>,
    decorations: &mut Decorations,
) -> Option<()> {
    let first = site.arguments.first().and_then(|argument| string(argument));
    let prefix = keyword(site.arguments, &["prefix", "url_prefix", "path", "value"]).and_then(string);
    let is_path = |text: &str| text.is_empty() || text.starts_with('/') || text.contains(" /");
    let callee = writer.term(site.term).subject?;
    let mounts_with_no_prefix =
        matches!(writer.text(writer.term(callee).name), "include_router" | "register_blueprint");
    if first.is_none() && prefix.is_none() && !site.is_decorator && !mounts_with_no_prefix {
        return None;
    }
    let receiver = writer.term(callee).subject;
    let receiver_name =
        receiver.map_or("", |receiver| writer.text(writer.term(receiver).name)).to_lowercase();
    let name = writer.text(writer.term(callee).name).replace('_', "").to_lowercase();
    let verb = name.trim_start_matches("http").trim_start_matches("map").trim_end_matches("mapping");
    let method = METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(verb));
    let listed =
        CALLEES.iter().find(|(_, names)| names.split(' ').any(|known| known == name)).map(|(kind, _)| *kind);
    let reads = name.starts_with("get") || matches!(&*name, "var" | "fetch" | "config" | "value");
    let handler = writer.term(site.term).arguments.last().copied().filter(|_| site.arguments.len() > 1);

    let (kind, role, text) = match listed {
        _ if reads && is_environment(&receiver_name) => ("environment", "read", first?),
        _ if method.is_some() || listed == Some("route") => {
            let text = first.or(prefix).or(site.is_decorator.then_some(""))?;
            let is_route = site.is_decorator || handler.is_some() && (is_path(text) || name == "path");
            if !is_route || site.is_decorator && !is_path(text) && text.contains('.') {
                return of_setting(site, reads, &receiver_name, writer);
            }
            let (method, text) = match text.split_once(" /") {
                Some((method, _)) => (method, &text[method.len() + 1..]),
                None => (
                    method
                        .or_else(|| method_among(&site.arguments[site.arguments.len().min(1)..]))
                        .unwrap_or_default(),
                    text,
                ),
            };
            ("route", method, text)
        }
        Some("mount") if site.is_decorator => ("mount", "define", first.or(prefix).unwrap_or_default()),
        Some("mount") => (
            "mount",
            "define",
            first.or(prefix).or(mounts_with_no_prefix.then_some("")).filter(|it| is_path(it))?,
        ),
        Some("prefix") => ("prefix", "define", prefix.or(first).filter(|text| text.starts_with('/'))?),
        Some("command") => ("command", "define", first.unwrap_or_default().split(' ').next()?),
        Some("template") => {
            let text = site.arguments.iter().take(3).find_map(|argument| string(argument))?;
            ("template", "read", Some(text).filter(|text| !text.is_empty() && !text.contains([' ', '<']))?)
        }
        Some(kind) => (kind, "read", first?),
        None => return of_setting(site, reads, &receiver_name, writer),
    };
    let other = match kind {
        "prefix" => Some(site.term),
        "mount" if first.is_none() => writer.term(site.term).arguments.first().copied(),
        _ => handler,
    };
    let receiver = receiver.unwrap_or_else(|| writer.unknown());
    if site.is_decorator && matches!(kind, "route" | "mount" | "command") {
        decorations.0.push((writer.facts.labels.len(), writer.facts.symbols.len() as SymbolId));
    }
    writer.add_label([kind, role, text], site.line, [receiver].into_iter().chain(other).collect());
    Some(())
}

/// `settings.get("timeout")`, and `viper.GetInt("server.port")`.
fn of_setting<'a>(site: &Site<'a, '_>, reads: bool, receiver: &str, writer: &mut Writer<'a>) -> Option<()> {
    let text = string(site.arguments.first()?)?.trim_start_matches("${").split(['}', ':']).next()?;
    let is_key =
        !text.is_empty() && text.chars().all(|character| is_in_name(character) || ".-".contains(character));
    let is_setting = reads && is_key && (text.contains('.') || is_settings(receiver));
    is_setting.then(|| writer.add_label(["setting", "read", text], site.line, Vec::new()))
}

/// `environ["HOME"]` and `config["DEBUG"]`, and with no quotes `process.env.HOME`.
pub fn of_item<'a>(container: TermId, key: &'a str, line: u32, writer: &mut Writer<'a>) {
    let container = writer.text(writer.term(container).name);
    let (kind, text) = match string(key) {
        Some(text) if is_environment(&container.to_lowercase()) => ("environment", text),
        Some(text) if is_settings(&container.to_lowercase()) => ("setting", text),
        None if container == "env" && key.chars().all(|it| is_in_name(it) && !it.is_lowercase()) => {
            ("environment", key)
        }
        _ => return,
    };
    writer.add_label([kind, "read", text], line, Vec::new());
}

fn is_environment(name: &str) -> bool {
    matches!(name, "env" | "environ" | "$_env")
}

fn is_settings(name: &str) -> bool {
    matches!(name.trim_start_matches('_'), "config" | "configuration" | "settings" | "conf" | "cfg" | "viper")
}

/// The content of a string literal that is on one line.
fn string(source: &str) -> Option<&str> {
    let quoted = source.strip_prefix(['r', 'f', '@']).unwrap_or(source);
    let quote = quoted.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'))?;
    quoted[1..].strip_suffix(quote).filter(|content| content.len() <= 200 && !content.contains([quote, '\n']))
}

fn keyword<'a>(arguments: &[&'a str], names: &[&str]) -> Option<&'a str> {
    let value = |argument: &'a str, name: &str| argument.strip_prefix(name)?.trim_start().strip_prefix('=');
    arguments.iter().find_map(|argument| names.iter().find_map(|name| value(argument, name))).map(str::trim)
}

/// The method in `methods=["POST"]` or in `post(handler)`, if they name just one.
fn method_among(arguments: &[&str]) -> Option<&'static str> {
    let names_methods = |argument: &str| {
        let callee = of_decorator(argument);
        argument.starts_with("method") || METHODS.iter().any(|method| method.eq_ignore_ascii_case(callee))
    };
    let telling = arguments.iter().filter(|argument| argument.len() < 200 && names_methods(argument));
    let words: Vec<_> = telling.flat_map(|argument| argument.split(|it| !is_in_name(it))).collect();
    let mut named =
        METHODS.into_iter().filter(|method| words.iter().any(|word| word.eq_ignore_ascii_case(method)));
    named.next().filter(|_| named.next().is_none())
}
