//! Runs a BERT-style ONNX model on several cores and mean-pools its output.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, thread};

use rten::{Model, ModelOptions, NodeId, RunOptions, ThreadPool, Value};
use tokio_util::sync::CancellationToken;

use super::folder::ModelFiles;
use super::tokens::Tokenizer;
use super::workload::{Embeddings, Workload};
use crate::{Error, cosine};

/// A small batch stays in the CPU's cache, and its texts are close in length.
const TOKENS_PER_BATCH: usize = 512;

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub(super) struct Encoder {
    path: PathBuf,
    model: Model,
    tokenizer: Tokenizer,
    output: NodeId,
}

/// A text's place in the caller's list, and its tokens.
type Sequence = (usize, Vec<u32>);

impl Encoder {
    pub fn load(files: &ModelFiles, work: Workload) -> Result<Encoder, Error> {
        let path = files.weights.clone();
        let tokenizer = Tokenizer::load(&files.tokenizer)?;
        let model = ModelOptions::with_all_ops()
            .prepack_weights(work == Workload::Bulk)
            .load_file(&path)
            .map_err(|error| Error::model(&path, error))?;
        let output = model.output_ids().first().copied().filter(|_| model.find_node("input_ids").is_some());
        let output = output.ok_or_else(|| Error::model(&path, "it does not take input_ids"))?;
        Ok(Encoder { path, model, tokenizer, output })
    }

    pub fn embed(
        &self,
        texts: &[String],
        threads: usize,
        stop: &CancellationToken,
    ) -> Result<Embeddings, Error> {
        let mut sequences: Vec<Sequence> =
            texts.iter().map(|text| self.tokenizer.encode(text)).enumerate().collect();
        sequences.sort_by_key(|(_, tokens)| Reverse(tokens.len()));
        let batches = batches(&sequences);
        let next = AtomicUsize::new(0);
        let take = || batches.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !stop.is_cancelled());

        // One batch to a core, because cores that share a batch wait for each other after every operator.
        let outcomes: Vec<_> = thread::scope(|scope| {
            let start = |_| scope.spawn(|| self.work_through(iter::from_fn(take).copied()));
            let workers: Vec<_> = (0..threads.min(batches.len())).map(start).collect();
            workers.into_iter().map(|worker| worker.join()).collect()
        });
        let mut vectors = vec![None; texts.len()];
        for outcome in outcomes {
            for (place, vector) in outcome.map_err(|_| Error::model(&self.path, "running it crashed"))?? {
                vectors[place] = Some(vector);
            }
        }
        Ok(vectors)
    }

    fn work_through<'a>(
        &self,
        batches: impl Iterator<Item = &'a [Sequence]>,
    ) -> Result<Vec<(usize, Vec<f32>)>, Error> {
        let options = RunOptions::default().with_thread_pool(Some(Arc::new(ThreadPool::with_num_threads(1))));
        let mut done = Vec::new();
        for batch in batches {
            let vectors =
                self.run(batch, options.clone()).map_err(|reason| Error::model(&self.path, reason))?;
            done.extend(batch.iter().map(|(place, _)| *place).zip(vectors));
        }
        Ok(done)
    }

    fn run(
        &self,
        batch: &[Sequence],
        options: RunOptions,
    ) -> Result<Vec<Vec<f32>>, Box<dyn std::error::Error>> {
        let width = batch[0].1.len();
        let padded = |value: fn(u32) -> i32| -> Vec<i32> {
            let rows = batch.iter().map(|(_, tokens)| tokens.iter().map(move |&token| value(token)));
            rows.flat_map(|row| row.chain(iter::repeat(0)).take(width)).collect()
        };
        let mut inputs = Vec::new();
        for (name, values) in [
            ("input_ids", padded(u32::cast_signed)),
            ("attention_mask", padded(|_| 1)),
            ("token_type_ids", padded(|_| 0)),
        ] {
            if let Some(node) = self.model.find_node(name) {
                inputs.push((node, Value::from_shape([batch.len(), width], values)?.into()));
            }
        }
        let [output] = self.model.run_n(inputs, [self.output], Some(options))?;
        let ([rows, columns, dimensions], states) = output.into_shape_vec::<f32, 3>()?;
        if [rows, columns] != [batch.len(), width] || dimensions == 0 {
            return Err("its first output is not one vector for each token".into());
        }
        let pooled = states
            .chunks_exact(width * dimensions)
            .zip(batch)
            .map(|(states, (_, tokens))| mean_direction(&states[..tokens.len() * dimensions], dimensions));
        Ok(pooled.collect::<Option<_>>().ok_or("it gave a vector that is zero or not finite")?)
    }
}

/// Cuts sequences, longest first, into batches.
fn batches(mut sequences: &[Sequence]) -> Vec<&[Sequence]> {
    let mut batches = Vec::new();
    while let Some((_, longest)) = sequences.first() {
        let width = longest.len();
        // Shorter sequences are padded to the longest, so only those at least 7/8 as long join it.
        let alike = sequences.iter().take_while(|(_, tokens)| tokens.len() * 8 >= width * 7);
        let (batch, rest) = sequences.split_at(alike.take(TOKENS_PER_BATCH / width).count());
        batches.push(batch);
        sequences = rest;
    }
    batches
}

fn mean_direction(states: &[f32], dimensions: usize) -> Option<Vec<f32>> {
    let mut sum = vec![0.0; dimensions];
    for state in states.chunks_exact(dimensions) {
        sum.iter_mut().zip(state).for_each(|(sum, x)| *sum += x);
    }
    cosine::unit(sum)
}
