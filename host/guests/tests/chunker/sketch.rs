//! Code in languages that have no grammar.

use inquest_contract::chunking::SourceFile;

use crate::RUNTIME;

const MEDLEY: &str = "defmodule Shop.Cart do\n  alias Shop.Tax\n  defp total(items), do: round(items)\n# def not_code\n\
    local function open()\nfunction M:close()\nM.reset = function()\nlocal tax = require(\"shop.tax\")\n\
    pub const Order = struct {\nconst std = @import(\"std\");\n    const local = 1;\npub inline fn pay() void {\n\
    import qualified Data.Map as M\nnewtype Price = Price Int\ndiscount :: Int -> Int\n  type checking is off\n";

#[test]
fn the_usual_ways_to_define_and_import_are_recognised_in_code_and_not_in_prose() {
    let split = |language: &str| {
        let file = SourceFile { path: "medley".into(), language: language.into(), text: MEDLEY.into() };
        RUNTIME
            .embedded_chunker(inquest_guests::GUESTS.chunker(&file.language))
            .unwrap()
            .describe(&file)
            .unwrap()
            .0
    };
    let outline = split("nim");
    let defined: Vec<_> = outline.definitions.iter().map(|found| found.qualified_name.as_str()).collect();
    assert_eq!(
        defined,
        ["Shop.Cart", "total", "open", "M.close", "M.reset", "Order", "pay", "Price", "discount"]
    );
    let imported: Vec<_> = outline.imports.iter().map(|found| found.module.as_str()).collect();
    assert_eq!(imported, ["Shop.Tax", "shop.tax", "std", "Data.Map"]);
    assert!(outline.references.iter().any(|found| (found.name.as_str(), found.line) == ("round", 3)));
    assert!(split("text").definitions.is_empty());
}
