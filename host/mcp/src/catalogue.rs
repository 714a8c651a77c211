//! The tools on offer, and what each says of itself.

use std::sync::Arc;

use inquest_corpus::tools::{Action, OWN_TOOLS, OwnTool};
use inquest_graph::{Effect, TOOLS, signature};
use inquest_operations::graph::is_answered_by_map;
use inquest_operations::{Caller, Origin};
use rmcp::model::{Tool, ToolAnnotations};

#[derive(Clone, Copy)]
pub(crate) enum Offer {
    Own(&'static OwnTool),
    Graph(&'static inquest_graph::Tool),
}

impl Offer {
    fn all() -> impl Iterator<Item = Self> {
        OWN_TOOLS.iter().map(Self::Own).chain(TOOLS.iter().map(Self::Graph))
    }

    fn name(self) -> String {
        match self {
            Self::Own(tool) => tool.name.to_owned(),
            Self::Graph(tool) => tool.full_name(),
        }
    }

    /// A tool that is not listed is still found, so that calling it says why it is not.
    pub fn named(name: &str) -> Result<Self, String> {
        Self::all().find(|offer| offer.name() == name).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(Self::name).collect();
            signature::unknown("tool", name, &names.iter().map(String::as_str).collect::<Vec<_>>())
        })
    }

    fn describe(self, caller: Caller) -> Tool {
        let (description, parameters, effect, reaches_out) = match self {
            Self::Graph(tool) => (tool.description, tool.parameters, tool.effect, false),
            Self::Own(tool) => {
                // A question may go to a provider, and a local caller's repository may be a URL.
                let may_clone = caller.origin != Origin::Network && !tool.parameters.is_empty();
                (
                    tool.description,
                    tool.parameters,
                    Effect::Reads,
                    matches!(tool.action, Action::Ask | Action::Why | Action::Review) || may_clone,
                )
            }
        };
        let effect = if caller.may_change { effect } else { Effect::Reads };
        let annotations = ToolAnnotations::new()
            .read_only(effect == Effect::Reads)
            .destructive(effect == Effect::Destroys)
            .open_world(reaches_out);
        Tool::new(self.name(), description, Arc::new(signature::schema(parameters)))
            .with_annotations(annotations)
    }
}

pub(crate) fn listing(caller: Caller, has_graph: bool) -> Vec<Tool> {
    let is_usable = |offer: &Offer| match offer {
        Offer::Own(_) => true,
        Offer::Graph(tool) => {
            (has_graph || is_answered_by_map(tool)) && (caller.may_change || tool.can_read())
        }
    };
    Offer::all().filter(is_usable).map(|offer| offer.describe(caller)).collect()
}
