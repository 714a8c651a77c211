//! Shows the engine's events on standard error: a bar on a terminal, and a few lines anywhere else.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use inquest_operations::{Context, Event, Events, Fault, Operation};

use crate::terminal::{FAINT, WARNING, clip, count, duration, paint, tell, width, wrap};

/// Fewer files than this are indexed before anyone could read about it.
const WORTH_MENTIONING: usize = 30;

/// How much of an answer is on show while it is written. All of it is printed when it ends.
const DRAFT_LINES: usize = 16;
const DRAFT_BYTES: usize = 4_000;

const SPINNER: &str = "{spinner:.cyan} {prefix} {wide_msg:.dim}";
const DRAFT: &str = "{spinner:.cyan} {prefix}\n{msg}";
const BAR: &str = "{prefix} {bar:30.cyan/dim} {human_pos}/{human_len}, {eta} left";
const BYTES: &str = "{prefix} {bar:30.cyan/dim} {bytes}/{total_bytes}";

/// Clears its bar when dropped.
pub struct Progress(Arc<Display>);

struct Display {
    /// What is being done, and its bar.
    current: Mutex<Option<(String, ProgressBar)>>,
    narrate: bool,
    /// The end of the answer that is being written.
    draft: Mutex<String>,
}

impl Progress {
    /// With `narrate`, each stage and its evidence are reported, as suits a wait for a model.
    pub fn new(narrate: bool) -> Self {
        Self(Arc::new(Display { current: Mutex::default(), narrate, draft: Mutex::default() }))
    }

    /// Calls an operation, and shows its progress until it ends.
    pub async fn call<O: Operation>(context: &Context, request: O) -> Result<O::Output, Fault> {
        let progress = Self::new(false);
        context.with_listener(progress.events()).call(request).await
    }

    pub fn events(&self) -> Events {
        let display = self.0.clone();
        Arc::new(move |event| display.show(event))
    }

    /// Shows how far the caller's own work is.
    pub fn step(&self, title: &str, done: usize, total: usize) {
        self.0.advance(title, BAR, done as u64, total as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.clear();
    }
}

impl Display {
    fn show(&self, event: Event<'_>) {
        match event {
            Event::Cloning(line) => self.bar("Fetching", SPINNER).set_message(clip(line, 70)),
            Event::Indexing { total, .. } if total < WORTH_MENTIONING && !std::io::stderr().is_terminal() => {
            }
            Event::Indexing { repository, done, total } => {
                self.advance(&format!("Indexing {}", clip(repository, 40)), BAR, done as u64, total as u64);
            }
            Event::Downloading { bytes, total } => {
                self.advance("Downloading the embedding model", BYTES, bytes, total.unwrap_or(bytes));
            }
            Event::Embedding { done, total } => {
                self.advance("Embedding chunks", BAR, done as u64, total as u64)
            }
            Event::Linking { vectors } => drop(self.bar(&format!("Linking {vectors} vectors"), SPINNER)),
            _ if !self.narrate => {}
            Event::StageStarted { stage, model } if std::io::stderr().is_terminal() => {
                self.bar(&clip(stage, 40), SPINNER).set_message(clip(model.unwrap_or_default(), 60));
            }
            Event::AnswerText { text, is_restart } if std::io::stderr().is_terminal() => {
                self.show_draft(text, is_restart);
            }
            Event::StageStarted { .. } | Event::AnswerText { .. } | Event::Answered(_) => {}
            Event::LookedUp { stage, look_up } => {
                let (tool, target) = (clip(&look_up.tool, 20), clip(&look_up.target, 60));
                let line = format!("  {tool} {target}: {}", clip(&look_up.summary, 80));
                self.say_during(stage, &paint(FAINT, &line));
            }
            Event::Retrying { stage, retry } => {
                let wait = duration(retry.wait.as_millis() as u64);
                let line = format!("  {}; trying again in {wait}", clip(retry.reason, 100));
                self.say_during(stage, &paint(WARNING, &line));
            }
            Event::StageFinished { stage, latency_ms, error } => self.say(&match error {
                None => paint(FAINT, &format!("{stage:<12}{}", duration(latency_ms))),
                Some(_) => paint(WARNING, &format!("{stage:<12}failed after {}", duration(latency_ms))),
            }),
            Event::Evidence(evidence) => {
                for piece in evidence.iter().take(6) {
                    let line =
                        format!("  {}:{}-{}  {}", piece.path, piece.start_line, piece.end_line, piece.name);
                    self.say(&paint(FAINT, line.trim_end()));
                }
                if evidence.len() > 6 {
                    self.say(&paint(FAINT, &format!("  and {}", count(evidence.len() - 6, "more chunk"))));
                }
            }
        }
    }

    /// Prints a line, and shows again that the stage is running.
    fn say_during(&self, stage: &str, line: &str) {
        self.say(line);
        if std::io::stderr().is_terminal() {
            self.bar(&clip(stage, 40), SPINNER);
        }
    }

    fn show_draft(&self, text: &str, is_restart: bool) {
        let mut draft = self.draft.lock().unwrap_or_else(PoisonError::into_inner);
        if is_restart {
            draft.clear();
        }
        draft.push_str(text);
        // It is cut at a line's end where it can be, so that the lines after it are wrapped as before.
        if draft.len() > DRAFT_BYTES {
            let excess = draft.ceil_char_boundary(draft.len() - DRAFT_BYTES);
            let cut = draft[excess..].find('\n').map_or(excess, |end| excess + end + 1);
            draft.drain(..cut);
        }
        let lines = wrap(&draft, width());
        self.bar("Writing", DRAFT).set_message(lines[lines.len().saturating_sub(DRAFT_LINES)..].join("\n"));
    }

    /// The bar for this work, which replaces any other's.
    fn bar(&self, title: &str, template: &str) -> ProgressBar {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, bar)) = current.as_ref().filter(|(shown, _)| shown == title) {
            return bar.clone();
        }
        current.take().inspect(|(_, bar)| bar.finish_and_clear());
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        // A bar would be drawn over the lines of the log.
        let bar = if tracing::enabled!(tracing::Level::DEBUG) {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(0)
        };
        let bar = bar.with_style(style.progress_chars("━╸─")).with_prefix(title.to_owned());
        if bar.is_hidden() {
            tell(&format!("{title}…"));
        } else {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        *current = Some((title.to_owned(), bar.clone()));
        bar
    }

    fn advance(&self, title: &str, template: &str, done: u64, total: u64) {
        let bar = self.bar(title, template);
        let first = bar.length() == Some(0);
        bar.set_length(total);
        bar.set_position(done);
        // Work that resumes part-way would otherwise look very fast.
        if first {
            bar.reset_eta();
        }
    }

    fn say(&self, line: &str) {
        self.clear();
        tell(line);
    }

    fn clear(&self) {
        self.current
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .inspect(|(_, bar)| bar.finish_and_clear());
    }
}
