//! Models that run in process: a tiny one in a folder, and the real one.

use std::fs;

use inquest_vectors::{Embedder, Error, ModelSource};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::cosine;

/// The vectors of `[PAD]`, `[UNK]`, `[CLS]`, `[SEP]`, `tax` and `rate`.
const TABLE: [[f32; 3]; 6] =
    [[9., 9., 9.], [0., 0., 0.], [1., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.]];

/// A length-delimited protocol buffer field, of under 128 bytes or with a two-byte length.
fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let (low, high) = (content.len() as u8 & 0x7f, (content.len() >> 7) as u8);
    let length = if high == 0 { vec![low] } else { vec![low | 0x80, high] };
    [vec![number << 3 | 2], length, content].concat()
}

/// An ONNX model that looks each token up in `table`.
fn lookup_model(table: [[f32; 3]; 6]) -> Vec<u8> {
    let named = |number, name: &str| field(number, &[name.as_bytes()]);
    let node =
        field(1, &[&named(1, "table"), &named(1, "input_ids"), &named(2, "states"), &named(4, "Gather")]);
    let floats: Vec<u8> = table.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
    let (six_by_three, of_floats, ir_version) = ([8, 6, 8, 3], [16, 1], vec![8, 8]);
    let weights = field(5, &[&six_by_three, &of_floats, &named(8, "table"), &field(9, &[&floats])]);
    let (input, output) = (field(11, &[&named(1, "input_ids")]), field(12, &[&named(1, "states")]));
    [ir_version, field(7, &[&node, &weights, &input, &output])].concat()
}

fn folder_with(table: [[f32; 3]; 6]) -> TempDir {
    let vocab = json!({"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "tax": 4, "rate": 5});
    let tokenizer = json!({"normalizer": {"lowercase": true}, "model": {"vocab": vocab}});
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("tokenizer.json"), tokenizer.to_string()).unwrap();
    fs::write(folder.path().join("model.onnx"), lookup_model(table)).unwrap();
    folder
}

fn load(folder: &TempDir) -> Result<Embedder, Error> {
    Embedder::fetch(&ModelSource::Folder(folder.path().to_owned()), &|_, _| {}, &Default::default())
}

#[test]
fn a_text_is_the_mean_of_its_own_tokens_whatever_its_batch() {
    let folder = folder_with(TABLE);
    let counts: Vec<usize> = (0..140).map(|n| n * 37 % 140).collect();
    let texts: Vec<_> = counts.iter().map(|&count| "Tax ".repeat(count)).collect();
    let vectors = load(&folder).unwrap().embed(&texts).unwrap();
    assert_eq!(vectors.len(), texts.len());
    for (count, vector) in counts.into_iter().zip(vectors) {
        let sum = [2.0, count.min(126) as f32, 0.0];
        let expected = sum.map(|x| x / sum[0].hypot(sum[1]));
        assert!(vector.iter().zip(expected).all(|(x, y)| (x - y).abs() < 1e-6), "{count}: {vector:?}");
    }
}

#[test]
fn a_folder_is_identified_by_its_content() {
    let (folder, copy) = (folder_with(TABLE), folder_with(TABLE));
    let id = load(&folder).unwrap().id().to_owned();
    assert_eq!(load(&copy).unwrap().id(), id);
    let mut retrained = TABLE;
    retrained[5][0] = 0.5;
    fs::write(folder.path().join("model.onnx"), lookup_model(retrained)).unwrap();
    assert_ne!(load(&folder).unwrap().id(), id);
}

#[test]
fn a_missing_or_broken_file_is_named() {
    for name in ["model.onnx", "tokenizer.json"] {
        let folder = folder_with(TABLE);
        let path = folder.path().join(name);
        fs::write(&path, "version 1 of a pointer to a large file").unwrap();
        assert!(matches!(load(&folder), Err(Error::Model { path: named, .. }) if named == path));
        fs::remove_file(&path).unwrap();
        assert!(load(&folder).err().unwrap().to_string().contains(&format!("it has no {name}")));
    }
}

#[test]
fn a_model_that_gives_no_direction_is_an_error() {
    let folder = folder_with([[f32::NAN; 3]; 6]);
    assert!(load(&folder).unwrap().embed(&["rate".into()]).unwrap_err().to_string().contains("not finite"));
}

#[test]
#[ignore = "downloads the embedding model"]
fn the_default_model_agrees_with_onnx_runtime_and_ranks_by_meaning() {
    let embedder = Embedder::fetch(&ModelSource::Hub, &|_, _| {}, &Default::default()).unwrap();
    assert_eq!(Embedder::existing(&ModelSource::Hub).unwrap().unwrap().id(), embedder.id());
    let texts = [
        "how are users signed in?",
        "def authenticate(account, password): return check_hash(account, password)",
        "def total_with_tax(subtotal, rate): return subtotal + round(subtotal * rate)",
    ];
    let vectors = embedder.embed(&texts.map(String::from)).unwrap();
    let from_onnx_runtime = [0.02434, -0.01406, -0.08951, -0.05195];
    assert_eq!(vectors[0].len(), 384);
    assert!(
        vectors[0].iter().zip(from_onnx_runtime).all(|(x, y)| (x - y).abs() < 1e-4),
        "{:?}",
        &vectors[0][..4]
    );
    assert!(cosine(&vectors[0], &vectors[1]) > cosine(&vectors[0], &vectors[2]) + 0.1);
}
