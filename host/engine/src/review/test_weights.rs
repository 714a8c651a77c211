//! The weight of each signal, in log-odds. `bench/fit_history.py` writes this file.

pub const WEIGHTS: &[(&str, f64)] = &[
    ("same_name", 3.00),
    ("shared_path_terms", 2.00),
    ("same_folder", 0.50),
    ("changed_together", 5.00),
    ("ever_changed_together", 1.00),
    ("reaches", 2.00),
    ("calls_directly", 1.00),
    ("has_changed_words", 2.00),
    ("changed_lately", 1.50),
    ("has_no_test", -2.00),
];
