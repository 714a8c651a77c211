//! How well confidence predicts a hit.

use serde::{Deserialize, Serialize};

use crate::statistics::mean;

const BINS: u32 = 5;

/// A confidence, and whether what it predicts came true.
pub type Forecast = (f64, bool);

/// The forecasts whose confidence is in one fifth of the range.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: usize,
    pub mean_confidence: f64,
    pub hit_rate: f64,
}

/// The bins that are not empty.
pub fn reliability(forecasts: &[Forecast]) -> Vec<Bin> {
    (0..BINS).filter_map(|number| bin(forecasts, number)).collect()
}

fn bin(forecasts: &[Forecast], number: u32) -> Option<Bin> {
    let inside: Vec<&Forecast> =
        forecasts.iter().filter(|(confidence, _)| bin_number(*confidence) == number).collect();
    Some(Bin {
        from: f64::from(number) / f64::from(BINS),
        to: f64::from(number + 1) / f64::from(BINS),
        count: inside.len(),
        mean_confidence: mean(inside.iter().map(|(confidence, _)| *confidence))?,
        hit_rate: mean(inside.iter().map(|(_, hit)| f64::from(*hit)))?,
    })
}

/// A confidence on the border between two bins is in the upper one, however it was rounded.
fn bin_number(confidence: f64) -> u32 {
    ((confidence * f64::from(BINS) + 1e-9) as u32).min(BINS - 1)
}

/// Expected calibration error: the mean distance between a bin's confidence and its hit rate.
pub fn ece(forecasts: &[Forecast]) -> Option<f64> {
    let error: f64 = reliability(forecasts)
        .iter()
        .map(|bin| bin.count as f64 * (bin.mean_confidence - bin.hit_rate).abs())
        .sum();
    (!forecasts.is_empty()).then(|| error / forecasts.len() as f64)
}

pub fn brier(forecasts: &[Forecast]) -> Option<f64> {
    mean(forecasts.iter().map(|(confidence, hit)| (confidence - f64::from(*hit)).powi(2)))
}

/// The chance that a hit has a higher confidence than a miss, with a tie counting half.
pub fn auroc(forecasts: &[Forecast]) -> Option<f64> {
    let (hits, misses): (Vec<Forecast>, Vec<Forecast>) = forecasts.iter().partition(|(_, hit)| *hit);
    let score = |hit: f64, miss: f64| if hit == miss { 0.5 } else { f64::from(hit > miss) };
    mean(hits.iter().flat_map(|(hit, _)| misses.iter().map(move |(miss, _)| score(*hit, *miss))))
}

#[test]
fn always_being_sure_does_not_pass_for_calibrated() {
    let sure = [(1.0, true), (1.0, false), (1.0, true), (1.0, false)];
    assert_eq!((ece(&sure), brier(&sure), auroc(&sure)), (Some(0.5), Some(0.5), Some(0.5)));
    let honest = [(0.0, false), (0.5, true), (0.5, false), (1.0, true)];
    assert_eq!((ece(&honest), brier(&honest), auroc(&honest)), (Some(0.0), Some(0.125), Some(0.875)));
    assert_eq!(auroc(&[(0.5, true)]), None);
}
