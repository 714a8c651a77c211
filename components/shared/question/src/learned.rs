//! Looks terms up in the tables that `bench/ranking/words.py` learns from commits and doc comments.

use inquest_fitted::Table;

const EMPHASIS: Table = Table(include_str!("../words/emphasis.txt"));
const ASSOCIATIONS: Table = Table(include_str!("../words/associations.txt"));

/// From 0 to 1: how often code has this term when a description of that code has it. It is low for
/// "properly" and high for "socket". `None` for a term that few repositories have.
pub fn emphasis(term: &str) -> Option<f32> {
    Some(EMPHASIS.row(term)?.parse::<f32>().ok()? / 100.0)
}

/// The terms that tend to be in the name of code whose description has this one.
pub fn associations(term: &str) -> impl Iterator<Item = &'static str> {
    ASSOCIATIONS.row(term).unwrap_or_default().split_whitespace()
}

#[test]
fn every_row_of_each_table_can_be_looked_up() {
    let terms =
        |table: Table<'static>| table.0.lines().skip(1).filter_map(|line| Some(line.split_once('\t')?.0));
    assert!(terms(EMPHASIS).count() > 1000 && terms(ASSOCIATIONS).count() > 100);
    assert!(terms(EMPHASIS).all(|term| emphasis(term).is_some_and(|it| it > 0.0 && it <= 1.0)));
    assert!(terms(ASSOCIATIONS).all(|term| associations(term).next().is_some()));
}
