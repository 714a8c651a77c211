//! The callers or callees of one definition, as names for the host to look up in its own index.

use serde_json::Value;

use crate::cli::Cli;
use crate::json::{Object, items, object};
use crate::{Call, Error, guards};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Callers,
    Callees,
}

#[derive(Debug)]
pub struct Node {
    /// Its qualified name without the project: its path with dots and no extension, then its owners.
    pub name: String,
    pub hops: u32,
}

#[derive(Debug, Default)]
pub struct Reached {
    /// The nearest first. What is outside the project, such as a language's builtins, is left out.
    pub nodes: Vec<Node>,
    /// How many more the graph has, past the most that one reply holds.
    pub unlisted: usize,
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// `total` or `Cart.total`.
    pub symbol: &'a str,
    pub path: &'a str,
    /// Whether anything else in the repository has its last name.
    pub has_namesakes: bool,
}

/// A path as qualified names spell it.
pub fn dotted(path: &str) -> String {
    path.replace('/', ".")
}

/// A file's path without its extension.
pub fn module_of(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

impl Cli {
    pub async fn trace(
        &self,
        project: &str,
        Definition { symbol, path, has_namesakes }: Definition<'_>,
        direction: Direction,
        depth: u32,
    ) -> Result<Reached, Error> {
        let (way, key) = match direction {
            Direction::Callers => ("inbound", "callers"),
            Direction::Callees => ("outbound", "callees"),
        };
        let ask = |name: &str| {
            let arguments = object([
                ("project", project.into()),
                ("function_name", name.into()),
                ("direction", way.into()),
                ("depth", depth.clamp(1, 15).into()),
                ("include_tests", true.into()),
            ]);
            async move {
                let call = Call::new("trace_path", arguments)?;
                let mut reply = self.send("trace_path", &call.arguments).await?;
                guards::review(&call, &mut reply)?;
                self.list_in(&reply, "trace_path", key, "/groups").await?;
                Ok(reply)
            }
        };
        // Given a bare name, the program joins a function's callers to those of a variable or a
        // one-line function of that name. The qualified name is usually what its path suggests.
        if has_namesakes {
            match ask(&format!("{project}.{}.{symbol}", dotted(module_of(path)))).await {
                Err(Error::Tool { .. }) => {}
                reply => return Ok(reached(&reply?, key, project)),
            }
        }
        let reply = match ask(symbol.rsplit('.').next().unwrap_or(symbol)).await {
            Err(Error::Ambiguous { name, candidates }) => {
                let in_file = candidates.iter().filter(|candidate| candidate.path == path);
                match in_file
                    .min_by_key(|candidate| !candidate.qualified_name.ends_with(&format!(".{symbol}")))
                {
                    Some(meant) => ask(&meant.qualified_name).await?,
                    None => return Err(Error::Ambiguous { name, candidates }),
                }
            }
            reply => reply?,
        };
        Ok(reached(&reply, key, project))
    }
}

pub(crate) fn reached(reply: &Object, key: &str, project: &str) -> Reached {
    let Some(table) = reply.get(key).and_then(Value::as_object) else { return Reached::default() };
    let mut nodes = Vec::new();
    let mut listed = 0;
    for group in items(table, "groups") {
        let prefix = group["qn_prefix"].as_str().unwrap_or_default();
        for row in group["rows"].as_array().into_iter().flatten() {
            listed += 1;
            let whole = format!("{prefix}.{}", row[0].as_str().unwrap_or_default());
            let name = whole.strip_prefix(project).and_then(|rest| rest.strip_prefix('.'));
            let hops = row[1].as_u64().and_then(|hops| u32::try_from(hops).ok());
            nodes.extend(name.zip(hops).map(|(name, hops)| Node { name: name.to_owned(), hops }));
        }
    }
    nodes.sort_by_key(|node| node.hops);
    let total = reply.get(&format!("{key}_total")).and_then(Value::as_u64).unwrap_or(0) as usize;
    Reached { nodes, unlisted: total.saturating_sub(listed) }
}
