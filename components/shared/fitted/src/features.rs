//! The measurements of one thing that is to be scored.

/// Each has a name. Those that are 0 are left out.
#[derive(Clone, Debug, Default)]
pub struct Features(Vec<(&'static str, f32)>);

impl Features {
    pub fn add(&mut self, name: &'static str, value: f32) {
        if value != 0.0 && value.is_finite() {
            self.0.push((name, value));
        }
    }

    pub fn flag(&mut self, name: &'static str, is_set: bool) {
        self.add(name, f32::from(is_set));
    }

    /// A count, on a scale on which each doubling adds about the same.
    pub fn count(&mut self, name: &'static str, count: usize) {
        self.add(name, (count as f32).ln_1p() / 3.0);
    }

    pub fn get(&self, name: &str) -> f32 {
        self.0.iter().find(|(other, _)| *other == name).map_or(0.0, |(_, value)| *value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.0.iter().copied()
    }
}
