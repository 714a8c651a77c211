//! The weight of each signal, in log-odds. `bench/fit_history.py` writes this file.

pub const WEIGHTS: &[(&str, f64)] = &[
    ("same_name", 2.2),
    ("shared_path_terms", 1.2),
    ("same_folder", 1.1),
    ("changed_together", 1.8),
    ("ever_changed_together", 0.7),
    ("reaches", 1.9),
    ("calls_directly", 1.2),
    ("has_changed_words", 3.3),
    ("changed_lately", 2.0),
    ("has_no_test", -1.4),
    ("number_of_tests", 1.0),
];
