//! Builds lists that keep their order and have no repeats.

/// Adds the items that are not there yet.
pub(crate) fn append_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
