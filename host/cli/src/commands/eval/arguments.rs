//! The flags of `inquest eval`.

use std::path::PathBuf;

use crate::flags::ModelFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON Lines, or a JSON array, of `question` and `expected_files`
    #[arg(required_unless_present = "compare")]
    pub questions: Option<PathBuf>,
    /// Ask every question of this repository [default: each one's `repo`, or the current one]
    #[arg(long)]
    pub repo: Option<String>,
    /// A folder that has a folder for each `repo` in the set
    #[arg(long, value_name = "DIR", conflicts_with_all = ["repo", "server"])]
    pub corpora: Option<PathBuf>,
    /// Score whole answers from this preset, instead of search
    #[arg(long, value_name = "NAME|FILE")]
    pub preset: Option<String>,
    /// Score the answers of a running server, sending INQUEST_TOKEN if it is set
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
    /// Also ask each question where it has no answer: those about these repositories go to the
    /// others, and the other way round
    #[arg(long, value_name = "REPO,…", value_delimiter = ',', conflicts_with = "repo")]
    pub unrelated: Vec<String>,
    /// Decides which unrelated repository a question goes to
    #[arg(long, default_value_t = 0, requires = "unrelated")]
    pub seed: u64,
    /// Where to write the report: a folder or a .json file [default: reports in INQUEST_HOME]
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Compare this run with an earlier report or, with no questions, two reports
    #[arg(long, value_name = "REPORT", num_args = 1..=2)]
    pub compare: Vec<PathBuf>,
    /// Fail unless a figure holds, such as 'ndcg>=0.8' or 'ece<=0.1'; may be repeated
    #[arg(long, value_name = "BOUND")]
    pub require: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub model: ModelFlags,
}
