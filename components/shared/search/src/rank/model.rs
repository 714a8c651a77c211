//! Turns a candidate's features into points. One more point makes it e times as likely to be the answer.
//!
//! The fitted model is a weighted sum beside one layer of rectified units. Once it is known which units are
//! on, that is a weighted sum too, so the points divide exactly among the features.

use super::features::{FEATURES, Feature, Features};
use super::fitted::{INPUTS, OUTPUTS, UNITS};

/// These put a hit far ahead only to settle the order. They do not mean that the other hits are bad.
pub const DECISIVE: [(Feature, f32); 3] =
    [(Feature::Place, 100.0), (Feature::Symbol, 24.0), (Feature::Quotation, 12.0)];
/// The other weights that are set, since what is mined has too few cases of them.
pub const SET: [(Feature, f32); 6] = [
    (Feature::ReportedPlace, 2.0),
    (Feature::RequestedKind, 3.0),
    (Feature::Meaning, 2.5),
    (Feature::Generated, -4.0),
    (Feature::Declarations, -3.0),
    (Feature::Imports, -2.0),
];

/// What `FileCalled` adds once the first file is settled. `bench/ranking/cases.py` has the same number.
pub const SUPPORT: f32 = 2.0;

/// The points that each feature gives.
pub fn points(features: &Features) -> Features {
    let mut units = [0.0f32; UNITS];
    for (feature, _, weights) in INPUTS {
        units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += features[*feature] * weight);
    }
    let outputs: [f32; UNITS] =
        std::array::from_fn(|unit| if units[unit] > 0.0 { OUTPUTS[unit] } else { 0.0 });
    let mut points = Features([0.0; FEATURES.len()]);
    for (feature, direct, weights) in INPUTS {
        let through_units: f32 = weights.iter().zip(outputs).map(|(weight, output)| weight * output).sum();
        points[*feature] = features[*feature] * (direct + through_units);
    }
    for (feature, weight) in DECISIVE.into_iter().chain(SET) {
        points[feature] = features[feature] * weight;
    }
    points
}

#[test]
fn every_feature_has_one_weight() {
    let set = DECISIVE.iter().chain(&SET).map(|(feature, _)| *feature);
    let mut weighted: Vec<Feature> = INPUTS.iter().map(|(feature, ..)| *feature).chain(set).collect();
    weighted.sort_by_key(|feature| *feature as usize);
    assert_eq!(weighted, FEATURES, "run bench/ranking/run.py fit");
}
