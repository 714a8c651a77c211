use inquest_map::{Edge, Map, MemorySource};

use crate::fixture::{files, target};

const SHOP: &str = r#"
--- shop.py
LIMIT = 3
class Gateway:
    def charge(self): ...
class Card(Gateway):
    def charge(self):
        return check(LIMIT)
class Debit(Card): ...
def check(limit): ...
def place(gateway: Gateway):
    print(gateway.charge())
--- tests/test_shop.py
from shop import LIMIT, check, place
def test_placing():
    place(None)
def test_checking():
    check(1)
    check(LIMIT)
def test_nothing(): ...
"#;

fn shown(edges: &[Edge]) -> Vec<String> {
    let show = |edge: &Edge| {
        let from = edge.from.as_ref().map_or("", |from| &from.symbol);
        format!("{} {from} {} {}", edge.distance, edge.role, edge.to.symbol)
    };
    edges.iter().map(show).collect()
}

#[test]
fn each_query_lists_its_edges_with_the_nearest_first() {
    let source = MemorySource::new(files(SHOP));
    let map = Map::new(&source);
    let named = |name| target(&map, name);
    assert_eq!(shown(&map.callees(&named("place")).unwrap().resolved), ["1 place call Gateway.charge"]);
    assert_eq!(
        shown(&map.uses(&named("LIMIT")).unwrap().resolved),
        ["1 Card.charge value LIMIT", "1  import LIMIT", "1 test_checking value LIMIT"]
    );
    assert_eq!(
        shown(&map.implementers(&named("Gateway")).unwrap().resolved),
        ["1 Card inherit Gateway", "2 Debit inherit Card"]
    );
    assert_eq!(
        shown(&map.implementers(&named("Gateway.charge")).unwrap().resolved),
        ["1 Card.charge override Gateway.charge"]
    );
    assert_eq!(
        shown(&map.tests(&named("check")).unwrap().resolved),
        ["1 test_checking call check", "3 test_placing call place"]
    );
    let path = map.path(&named("place"), &named("check")).unwrap().resolved;
    assert_eq!(shown(&path), ["1 place call Card.charge", "2 Card.charge call check"]);
    assert_eq!(path[0].through.as_deref(), Some("Gateway.charge"));
    assert_eq!(map.path(&named("check"), &named("place")).unwrap().resolved, []);
}

#[test]
fn a_shared_name_has_candidates_and_a_file_has_an_outline() {
    let source = MemorySource::new(files(SHOP));
    let map = Map::new(&source);
    let candidates = map.find("charge").unwrap();
    let names: Vec<_> = candidates.all.iter().map(|target| target.definition().symbol).collect();
    assert_eq!(names, ["Gateway.charge", "Card.charge"]);
    assert!(!candidates.is_clear);
    assert_eq!(target(&map, "shop.py:6").definition().symbol, "Card.charge");
    let outline: Vec<_> = map.outline("shop.py").unwrap().unwrap().into_iter().map(|it| it.symbol).collect();
    assert_eq!(
        outline,
        ["LIMIT", "Gateway", "Gateway.charge", "Card", "Card.charge", "Debit", "check", "place"]
    );
}
