//! Unit vectors, their form on disk, and the cosine between two of them.

/// A little-endian `f32`, which can be read in place from a mapped file whatever its alignment.
pub(crate) type Coordinate = [u8; 4];

/// `None` for a vector that has no direction: empty, all zeros or not finite.
pub(crate) fn unit(mut vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = vector.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
    if !length.is_normal() {
        return None;
    }
    vector.iter_mut().for_each(|x| *x = (f64::from(*x) / length) as f32);
    Some(vector)
}

pub(crate) fn coordinates(vector: &[f32]) -> Vec<Coordinate> {
    vector.iter().map(|x| x.to_le_bytes()).collect()
}

/// The cosine between two unit vectors of one size.
pub(crate) fn between(a: &[Coordinate], b: &[Coordinate]) -> f32 {
    // The compiler may not reorder a float sum, so it needs separate sums to use SIMD.
    const LANES: usize = 16;
    let product = |x: Coordinate, y: Coordinate| f32::from_le_bytes(x) * f32::from_le_bytes(y);
    let (a_blocks, a_rest) = a.as_chunks::<LANES>();
    let (b_blocks, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] += product(a[lane], b[lane]);
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(&x, &y)| product(x, y))).sum()
}
