//! Finds the callers and the tests of a definition.
//!
//! The index finds uses by name alone. So where several things have the name, or it is one plain word
//! that any library may define too, a user is kept only if it shows that it means this definition.

use inquest_sdk::{Case, Evidence, Host, Intent, words};

use crate::graph;
use crate::search::{ALL, FEW_USERS, Search, is_test};

/// How many callers or tests are shown when the question asks for them and only names were matched.
const MOST_USERS: usize = 15;
/// How many uses are looked at to pick a few.
const USES_SAMPLED: u32 = 24;
const CONSTRUCTORS: [&str; 5] = ["__init__", "constructor", "initialize", "init", "__construct"];

pub fn choose(
    search: &mut Search<impl Host>,
    definition: &Evidence,
    qualified_name: &str,
) -> Result<(), String> {
    let Some(target) = Target::new(definition, qualified_name) else { return Ok(()) };
    let graph_has_callers =
        search.case.granted("graph") && graph::choose_relations(search, definition, target.name_in_graph());
    let namesake = target.namesake_among(search.host.definitions(target.name, 4)?);
    // The graph tells namesakes apart. Where there are none, a name also finds the uses that are not
    // calls, and those that are newer than the graph.
    let name_is_unique = namesake.is_none() && !target.has_common_name();
    if graph_has_callers && !(name_is_unique && search.asks_for_users()) {
        return Ok(());
    }

    let limit = if search.asks_for_users() { ALL } else { USES_SAMPLED };
    let uses = search.host.references(target.name, limit)?;
    let may_be_more = uses.len() == ALL as usize;
    let users = target.likely_users(uses, namesake.is_some(), search.asks_for_users());
    let callers: Vec<&Evidence> = users.iter().filter(|user| is_caller(user)).collect();
    let tests: Vec<&Evidence> = users.iter().filter(|user| is_test(user)).collect();
    for (found, reason, asking_intent) in
        [(callers, "caller", Intent::Callers), (tests, "test", Intent::Tests)]
    {
        let name = target.name;
        if search.intent != asking_intent {
            search.choose(found.into_iter().take(FEW_USERS), reason, name);
            continue;
        }
        let most = if graph_has_callers { ALL as usize } else { MOST_USERS };
        if found.len() > most || may_be_more {
            search.note_gap(format!(
                "Not every {reason} of `{name}` is shown; `inquest search {name}` lists more."
            ));
        }
        if let Some(Evidence { name: other, path, .. }) = &namesake {
            search.note_gap(format!("Uses are matched by name, and `{other}` in {path} has this one too."));
        }
        search.choose(found.into_iter().take(most), reason, name);
    }
    Ok(())
}

/// The definition whose users are sought.
struct Target<'a> {
    definition: &'a Evidence,
    qualified_name: &'a str,
    /// What its users call it. For a constructor, that is the name of its class.
    name: &'a str,
    /// The class or module that the name belongs to.
    owner: Option<&'a str>,
    is_constructor: bool,
}

impl<'a> Target<'a> {
    /// `None` if it has no name.
    fn new(definition: &'a Evidence, qualified_name: &'a str) -> Option<Self> {
        let mut parts = qualified_name.rsplit('.');
        let mut name = parts.next()?;
        let mut owner = parts.next();
        let is_constructor = CONSTRUCTORS.contains(&name);
        if is_constructor {
            name = owner.take().unwrap_or(name);
        }
        (!name.is_empty()).then_some(Target { definition, qualified_name, name, owner, is_constructor })
    }

    fn name_in_graph(&self) -> &'a str {
        if self.is_constructor { self.name } else { self.qualified_name }
    }

    /// Whether it is a method with a plain word for its name, such as `get`.
    fn has_common_name(&self) -> bool {
        self.owner.is_some() && words::symbols(self.name).is_empty()
    }

    /// The first of the definitions of its name that is another piece of source.
    fn namesake_among(&self, definitions: Vec<Evidence>) -> Option<Evidence> {
        if self.is_constructor {
            return None;
        }
        let is_itself =
            |other: &Evidence| other.path == self.definition.path && other.name == self.definition.name;
        definitions.into_iter().find(|other| other.purpose == "source" && !is_itself(other))
    }

    /// Those of the uses of its name that are likely to be uses of it.
    fn likely_users(&self, mut uses: Vec<Evidence>, has_namesake: bool, wants_all: bool) -> Vec<Evidence> {
        uses.retain(|user| user.id != self.definition.id && user.name != self.qualified_name);
        // The callers of a method that is called through its interface never mention its class. A full
        // list then keeps them all, rather than being empty.
        let has_sure_caller = uses.iter().any(|user| is_caller(user) && self.is_meant_by(user));
        if self.has_common_name() || (has_namesake && (has_sure_caller || !wants_all)) {
            uses.retain(|user| self.is_meant_by(user));
        }
        uses
    }

    /// Whether a user of the name is in the same file, or mentions the definition's owner or module.
    fn is_meant_by(&self, user: &Evidence) -> bool {
        let file_name = self.definition.path.rsplit('/').next().unwrap_or_default();
        let module = file_name.split('.').next().unwrap_or_default();
        let mentions = |word: &str| user.content.as_deref().is_some_and(|content| content.contains(word));
        user.path == self.definition.path
            || match self.owner {
                Some(owner) => mentions(owner),
                None => mentions(module) || user.path.contains(module),
            }
    }
}

fn is_caller(user: &Evidence) -> bool {
    user.purpose == "source" && !is_test(user)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunk(path: &str, content: &str) -> Evidence {
        let content = Some(content.to_owned());
        Evidence {
            id: path.into(),
            path: path.into(),
            purpose: "source".into(),
            content,
            ..Evidence::default()
        }
    }

    fn paths_kept(qualified_name: &str, uses: &[Evidence], has_namesake: bool) -> Vec<String> {
        let definition = chunk("cart.py", "");
        let users =
            Target::new(&definition, qualified_name).unwrap().likely_users(uses.to_vec(), has_namesake, true);
        users.into_iter().map(|user| user.path).collect()
    }

    #[test]
    fn a_constructor_is_used_by_the_name_of_its_class() {
        let definition = chunk("cart.py", "");
        let target = Target::new(&definition, "Cart.__init__").unwrap();
        assert_eq!((target.name, target.owner, target.name_in_graph()), ("Cart", None, "Cart"));
    }

    #[test]
    fn a_user_of_a_common_or_shared_name_has_to_mention_its_owner() {
        let uses = [chunk("sure.py", "Cart()"), chunk("unsure.py", "other")];
        assert_eq!(paths_kept("Cart.add_line", &uses, false), ["sure.py", "unsure.py"]);
        assert_eq!(paths_kept("Cart.add_line", &uses, true), ["sure.py"]);
        assert_eq!(paths_kept("Cart.get", &uses, false), ["sure.py"]);
    }

    #[test]
    fn if_no_caller_mentions_the_owner_a_full_list_keeps_them_all() {
        assert_eq!(paths_kept("Cart.add_line", &[chunk("unsure.py", "other")], true), ["unsure.py"]);
    }
}
