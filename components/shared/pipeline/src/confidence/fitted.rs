//! The weights of the evidence term. `fit --write` in `bench` writes this file.

use super::model::{Inputs, Logistic, Model};

pub const FITTED: Model = Model {
    answerable: Logistic {
        intercept: -10.48,
        weights: Inputs {
            score: 3.34,
            margin: 5.01,
            coverage: 0.99,
            named: 2.03,
            in_paths: 4.66,
            familiar: 7.01,
            absent_name: -5.03,
            length: 1.07,
        },
    },
    cited: Logistic {
        intercept: -1.32,
        weights: Inputs {
            score: 1.63,
            margin: 6.61,
            coverage: 0.00,
            named: 0.00,
            in_paths: 0.00,
            familiar: 0.00,
            absent_name: 0.00,
            length: 0.00,
        },
    },
};
