use crate::fixture::{assert_callers, assert_lists};

const BOOKS: &str = r#"
--- go.mod
module example.com/books
--- ledger/ledger.go
package ledger
type Flusher interface { Flush() error }
type Ledger struct{} // implements
type Cache struct{}
func Open() (*Ledger, error) { return nil, nil }
--- ledger/flush.go
package ledger
func (l *Ledger) Flush() error { return nil }
func (c Cache) Flush(force bool) {}
--- main.go
package main
import (
	"bufio"
	books "example.com/books/ledger"
)
type Audited struct{ *books.Ledger }
func run(writer *bufio.Writer, cache books.Cache, any books.Flusher, all map[string][]*books.Ledger) {
	opened, err := books.Open()
	opened.Flush() // calls
	writer.Flush()
	cache.Flush(true)
	any.Flush() // calls
	Audited{}.Flush() // calls
	for _, one := range all["a"] {
		defer one.Flush() // calls
	}
}
"#;

#[test]
fn a_method_is_told_from_its_namesakes() {
    assert_callers("Ledger.Flush", &BOOKS.replace("// calls", "// yes"));
}

#[test]
fn a_type_implements_an_interface_by_its_methods() {
    assert_lists(
        |map, target| map.implementers(target),
        "Flusher",
        &BOOKS.replace("// implements", "// yes"),
    );
}
