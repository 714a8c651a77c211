//! A linear model with one small layer of rectified units beside it.

use rustc_hash::FxHashMap;

use crate::Features;

/// The first weight of a row is that of the linear part, and the rest are those of the units.
pub struct Network<'a> {
    rows: FxHashMap<&'a str, Vec<f32>>,
}

impl<'a> Network<'a> {
    /// The input that is always 1.
    pub const BIAS: &'static str = "(bias)";
    /// What the linear part and each unit count for in the score.
    pub const OUTPUT: &'static str = "(output)";

    /// A row called `NAME@VARIANT` is added to that of `NAME`, for that variant alone.
    pub fn read(weights: &'a str, variant: &str) -> Self {
        let mut rows = FxHashMap::<&str, Vec<f32>>::default();
        for (name, row) in weights.lines().skip(1).filter_map(|line| line.split_once('\t')) {
            let (name, only_for) = name.split_once('@').unwrap_or((name, variant));
            if only_for == variant {
                let sums = rows.entry(name).or_default();
                for (place, weight) in row.split(' ').enumerate() {
                    sums.resize(sums.len().max(place + 1), 0.0);
                    sums[place] += weight.parse().unwrap_or(0.0);
                }
            }
        }
        Self { rows }
    }

    pub fn score(&self, features: &Features) -> f32 {
        self.score_of(features.iter())
    }

    pub fn score_of<'n>(&self, features: impl IntoIterator<Item = (&'n str, f32)>) -> f32 {
        let output = self.rows.get(Self::OUTPUT).map_or(&[][..], Vec::as_slice);
        let mut sums = vec![0.0; output.len()];
        for (name, value) in features.into_iter().chain([(Self::BIAS, 1.0)]) {
            for (sum, weight) in sums.iter_mut().zip(self.rows.get(name).into_iter().flatten()) {
                *sum += weight * value;
            }
        }
        let active = sums.iter().enumerate().map(|(place, &sum)| if place == 0 { sum } else { sum.max(0.0) });
        active.zip(output).map(|(unit, weight)| unit * weight).sum()
    }
}

/// Turns scores into shares that add up to 1.
pub fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let whole: f32 = scores.iter().map(|score| (score - best).exp()).sum();
    scores.iter().map(|score| (score - best).exp() / whole).collect()
}

#[test]
fn a_score_is_the_linear_part_and_the_units_that_are_above_zero() {
    let weights = "# Made up\n(bias)\t1 -1\n(output)\t1 10\nsize\t2 1\nsize@list\t3\n";
    let score = |variant, size| Network::read(weights, variant).score_of([("size", size), ("unknown", 9.0)]);
    assert_eq!([score("value", 0.5), score("value", 2.0), score("list", 2.0)], [2.0, 15.0, 21.0]);
}
