//! Looks up one row of a large file of weights, without reading the rest.

use std::cmp::Ordering;

#[derive(Clone, Copy)]
pub struct Table<'a>(pub &'a str);

impl<'a> Table<'a> {
    /// What follows the name on its line.
    pub fn row(&self, name: &str) -> Option<&'a str> {
        let mut rest = self.0.split_once('\n')?.1;
        while !rest.is_empty() {
            let middle = rest.floor_char_boundary(rest.len() / 2);
            let start = rest[..middle].rfind('\n').map_or(0, |end| end + 1);
            let (line, after) = rest[start..].split_once('\n').unwrap_or((&rest[start..], ""));
            let (found, row) = line.split_once('\t')?;
            match name.cmp(found) {
                Ordering::Equal => return Some(row),
                Ordering::Less => rest = &rest[..start],
                Ordering::Greater => rest = after,
            }
        }
        None
    }

    /// The weight of a row that has just one, and 0 if there is no such row.
    pub fn weight(&self, name: &str) -> f32 {
        self.row(name).and_then(|weight| weight.parse().ok()).unwrap_or(0.0)
    }
}

#[test]
fn every_row_is_found_and_no_other() {
    let table = Table("# Made up\na\t1\nb c\t2.5\nzé\t-3\n订单\t4\n");
    assert_eq!(["a", "b c", "zé", "订单"].map(|name| table.weight(name)), [1.0, 2.5, -3.0, 4.0]);
    assert_eq!(["", "b", "zz", "# Made up"].map(|name| table.row(name)), [None; 4]);
}
