//! Trains a network of `inquest_fitted` by Adam, from the gradient of a loss over the scores of one example.

use std::collections::BTreeMap;

use inquest_fitted::Network;
use rustc_hash::FxHashMap;

/// The inputs of one candidate, by their rows.
pub type Inputs = Vec<(u32, f32)>;

#[derive(Clone, Copy)]
pub struct Settings {
    /// How many units there are beside the linear part.
    pub units: usize,
    pub epochs: usize,
    pub rate: f32,
    /// How strongly weights are drawn towards 0, and how much more those of one variant alone.
    pub decay: f32,
    pub variant_decay: f32,
}

/// Gives each input's name a row.
#[derive(Default)]
pub struct Names {
    rows: FxHashMap<String, u32>,
    names: Vec<String>,
}

impl Names {
    pub fn row(&mut self, name: &str) -> u32 {
        if let Some(row) = self.rows.get(name) {
            return *row;
        }
        self.names.push(name.to_owned());
        self.rows.insert(name.to_owned(), self.names.len() as u32 - 1);
        self.names.len() as u32 - 1
    }

    /// With the bias, and with each input once more under its variant, if there is one.
    pub fn inputs<'a>(
        &mut self,
        features: impl IntoIterator<Item = (&'a str, f32)>,
        variant: &str,
    ) -> Inputs {
        let mut inputs = Vec::new();
        for (name, value) in features.into_iter().chain([(Network::BIAS, 1.0)]) {
            inputs.push((self.row(name), value));
            if !variant.is_empty() {
                inputs.push((self.row(&format!("{name}@{variant}")), value));
            }
        }
        inputs
    }
}

/// A seeded source of numbers from 0 to 1.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(1);
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in (1..items.len()).rev() {
            items.swap(place, (self.next() * (place + 1) as f32) as usize);
        }
    }
}

pub struct Model {
    width: usize,
    /// Each input's row, and then the output's.
    weights: Vec<f32>,
    is_of_variant: Vec<bool>,
}

/// Something to learn from: candidates, and how their scores should change.
pub trait Example {
    fn candidates(&self) -> &[Inputs];
    /// The loss's slope by each score.
    fn slopes(&self, scores: &[f32]) -> Vec<f32>;
}

const BATCH: usize = 8;

impl Model {
    pub fn train(names: &Names, examples: &[&impl Example], settings: Settings) -> Self {
        let mut random = Random(1);
        let width = settings.units + 1;
        let is_of_variant = Vec::from_iter(names.names.iter().map(|name| name.contains('@')));
        let mut weights = vec![0.0; (names.names.len() + 1) * width];
        for (place, weight) in weights.iter_mut().enumerate().filter(|(place, _)| place % width > 0) {
            *weight = (random.next() - 0.5)
                * if is_of_variant.get(place / width) == Some(&true) { 0.0 } else { 0.5 };
        }
        weights[names.names.len() * width] = 1.0;
        let mut model = Self { width, weights, is_of_variant };
        let (mut mean, mut square) = (vec![0.0; model.weights.len()], vec![0.0; model.weights.len()]);
        let mut order = examples.to_vec();
        for epoch in 0..settings.epochs {
            random.shuffle(&mut order);
            let rate = settings.rate * (1.0 - epoch as f32 / settings.epochs as f32);
            for batch in order.chunks(BATCH) {
                let mut gradient = vec![0.0; model.weights.len()];
                batch.iter().for_each(|example| model.add_gradient(*example, &mut gradient));
                for (place, slope) in
                    gradient.into_iter().enumerate().filter(|(place, _)| *place != names.names.len() * width)
                {
                    let decay = if model.is_of_variant.get(place / width) == Some(&true) {
                        settings.variant_decay
                    } else {
                        settings.decay
                    };
                    let slope = slope / batch.len() as f32 + decay * model.weights[place];
                    mean[place] = 0.9 * mean[place] + 0.1 * slope;
                    square[place] = 0.99 * square[place] + 0.01 * slope * slope;
                    model.weights[place] -= rate * mean[place] / (square[place].sqrt() + 1e-4);
                }
            }
        }
        model
    }

    fn output(&self) -> &[f32] {
        &self.weights[self.weights.len() - self.width..]
    }

    /// The linear part, and each unit after its rectifier.
    fn units(&self, inputs: &Inputs) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for &(row, value) in inputs {
            let weights = &self.weights[row as usize * self.width..][..self.width];
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * value);
        }
        sums[1..].iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }

    pub fn score(&self, inputs: &Inputs) -> f32 {
        self.units(inputs).iter().zip(self.output()).map(|(unit, weight)| unit * weight).sum()
    }

    fn add_gradient(&self, example: &impl Example, gradient: &mut [f32]) {
        let scores = Vec::from_iter(example.candidates().iter().map(|inputs| self.score(inputs)));
        let output_row = gradient.len() - self.width;
        for (inputs, slope) in
            example.candidates().iter().zip(example.slopes(&scores)).filter(|(_, slope)| slope.abs() > 1e-4)
        {
            for (place, unit) in
                self.units(inputs).into_iter().enumerate().filter(|(place, unit)| *place == 0 || *unit > 0.0)
            {
                gradient[output_row + place] += slope * unit;
                for &(row, value) in inputs {
                    gradient[row as usize * self.width + place] += slope * self.output()[place] * value;
                }
            }
        }
    }

    /// As a file of weights has them. Rows that are all but 0 are left out.
    pub fn rows(&self, names: &Names) -> BTreeMap<String, String> {
        let all = names
            .names
            .iter()
            .map(String::as_str)
            .chain([Network::OUTPUT])
            .zip(self.weights.chunks(self.width));
        let kept = all.filter(|(_, row)| row.iter().any(|weight| weight.abs() >= 0.01));
        let text = |row: &[f32]| {
            Vec::from_iter(row.iter().map(|weight| ((weight * 1e3).round() / 1e3 + 0.0).to_string()))
                .join(" ")
        };
        kept.map(|(name, row)| (name.to_owned(), text(row))).collect()
    }
}
