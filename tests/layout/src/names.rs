//! Lists the names that one module's source defines, imports and mentions.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprCall, ExprLit, Item, ItemUse, Lit, UseTree, Visibility};

/// The parts of a path such as `crate::rank::Hit`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Names {
    pub defined: BTreeSet<String>,
    /// What each name that a `use` brings in stands for.
    pub imported: BTreeMap<String, Segments>,
    /// The modules of each `use module::*`.
    pub globs: Vec<Segments>,
    /// Every path in its code and in its private `use`s.
    pub mentioned: BTreeSet<Segments>,
    pub runs_git: bool,
}

impl Names {
    /// Adds an item of the module. The caller deals with the modules inside it.
    pub fn add(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Impl(item) => (&item.attrs, None),
            Item::Use(item) => (&item.attrs, None),
            _ => return,
        };
        if !is_for_tests(attributes) {
            self.defined.extend(name.map(ToString::to_string));
            self.visit_item(item);
        }
    }

    fn add_use(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (last, alias) = match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.add_use(&inner.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, path.clone(), is_reexport));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        if !is_reexport {
            self.mentioned.insert(path.clone());
        }
        self.imported.insert(alias.or(path.last().cloned()).unwrap_or_default(), path);
    }

    /// A macro's arguments have no fixed syntax, so every `a::b` among them is taken for a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 {
                path.clear();
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => path.clear(),
            }
            if path.len() > 1 {
                self.mentioned.insert(path.clone());
            }
        }
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    /// The path in `pub(super)` uses nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentioned.insert(segments(path));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        self.add_tokens(invocation.tokens.clone());
        visit::visit_macro(self, invocation);
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        if let Expr::Path(function) = &*call.func
            && let Some(Expr::Lit(ExprLit { lit: Lit::Str(program), .. })) = call.args.first()
        {
            let makes_command = segments(&function.path).ends_with(&["Command".into(), "new".into()]);
            self.runs_git |= makes_command && program.value() == "git";
        }
        visit::visit_expr_call(self, call);
    }
}

/// Whether an item has `#[test]` or `#[cfg(test)]`.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match segments(attribute.path()).last().map(String::as_str) {
        Some("test") => true,
        Some("cfg") => attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test"),
        _ => false,
    })
}

fn segments(path: &syn::Path) -> Segments {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}
