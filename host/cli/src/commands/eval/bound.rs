//! A figure that a run must reach, such as `ndcg>=0.8`.

use anyhow::{Context, Result, ensure};
use inquest_eval::Report;
use inquest_pipeline::spelling::suggest;

pub struct Bound {
    metric: String,
    at_least: bool,
    limit: f64,
}

impl Bound {
    pub fn parse(text: &str) -> Result<Self> {
        let unreadable =
            || format!("--require cannot read `{text}`; write it like 'ndcg>=0.8' or 'ece<=0.1'");
        let (metric, limit) = text.split_once(">=").or(text.split_once("<=")).with_context(unreadable)?;
        let (metric, names) = (metric.trim(), Report::METRICS.map(|(name, _)| name));
        ensure!(names.contains(&metric), "--require knows no figure `{metric}`. {}", suggest(metric, names));
        Ok(Self {
            metric: metric.to_owned(),
            at_least: text.contains(">="),
            limit: limit.trim().parse().with_context(unreadable)?,
        })
    }

    pub fn check(&self, report: &Report) -> Result<()> {
        let Self { metric, at_least, limit } = self;
        let value =
            report.metrics.get(metric).with_context(|| format!("this run did not measure `{metric}`"))?;
        let (holds, side) = if *at_least { (value >= limit, "below") } else { (value <= limit, "above") };
        ensure!(holds, "{metric} is {value:.4}, {side} the required {limit}");
        Ok(())
    }
}
