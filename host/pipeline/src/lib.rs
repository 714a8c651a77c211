//! Presets, stage order, views, citation checks and confidence. No I/O.
