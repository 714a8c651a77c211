//! The commands and their flags. The help comes from these definitions.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use inquest_engine::Overrides;

/// Answers plain-language questions about a code repository, with citations checked against the
/// source, the commits behind them, and a computed confidence.
#[derive(Parser)]
#[command(name = "inquest", version, max_term_width = 100)]
#[command(after_help = "Start with:  inquest ask \"how are errors retried?\"")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Answer a question about a repository
    Ask(Ask),
    /// List the code that best matches a query
    Search(Search),
    /// Index a repository, fetch a clone's new commits, and compute vectors
    Index(Index),
    /// List, inspect or remove indexed repositories
    Repos(Repos),
    /// List, print or check presets
    Presets(Presets),
    /// Start an agent of your own, or check a built plugin
    Plugin(crate::commands::plugin::Arguments),
    /// List past questions, see how one was answered, or replay it
    Trace(Trace),
    /// Call one of the code graph's tools, or list them
    Graph(crate::commands::graph::Arguments),
    /// Serve MCP on standard input and output, for a coding agent
    Mcp(crate::commands::mcp::Arguments),
    /// Serve the HTTP API, MCP and the web page
    Serve(crate::commands::serve::Arguments),
    /// Build the Spin application
    Edge(crate::commands::edge::Arguments),
    /// Score search or a preset on a question set
    Eval(Eval),
    /// Check the set-up, and say how to mend each fault
    Doctor(Doctor),
    /// Print the script that completes these commands in a shell
    Completions(crate::commands::manual::Completions),
    /// Print the man page, or write one for each command
    Man(crate::commands::manual::Man),
}

#[derive(Args)]
pub struct Repositories {
    /// A name, a path or a git URL; repeat it for several [default: the current repository]
    #[arg(long = "repo", value_name = "REPO")]
    pub specs: Vec<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// groq, openai, anthropic, ollama or openai-compatible [env: INQUEST_PROVIDER]
    #[arg(long)]
    provider: Option<String>,
    /// Where the provider is [env: INQUEST_BASE_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The model for every stage [env: INQUEST_MODEL]
    #[arg(long)]
    model: Option<String>,
}

impl From<ModelFlags> for Overrides {
    fn from(ModelFlags { provider, base_url, model }: ModelFlags) -> Self {
        Self { provider, base_url, model }
    }
}

#[derive(Args)]
pub struct Ask {
    /// The question, or - to read it from standard input. Put -- before one that starts with a dash
    #[arg(required = true, value_name = "QUESTION")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub repositories: Repositories,
    /// Which stages answer [default: standard with a provider, otherwise offline]
    #[arg(long, value_name = "NAME|FILE")]
    pub preset: Option<String>,
    /// Follow up on the last question about this repository
    #[arg(long = "continue", short = 'c')]
    pub follow_up: bool,
    /// Follow up in the conversation with this session_id
    #[arg(long, value_name = "ID", conflicts_with = "follow_up")]
    pub session: Option<String>,
    /// Print the reply as JSON
    #[arg(long)]
    pub json: bool,
    /// Print the answer as Markdown, with permalinks where the remote is known
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    #[command(flatten)]
    pub model: ModelFlags,
}

#[derive(Args)]
pub struct Search {
    /// Words, a symbol, a path, an error message or a stack trace, or - to read it from standard input
    #[arg(required = true, value_name = "QUERY")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub repositories: Repositories,
    /// How many results to list
    #[arg(short = 'k', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
    /// List only the best hit of each file
    #[arg(long)]
    pub files: bool,
    /// Keep to this folder or glob; may be repeated
    #[arg(long = "path", value_name = "PATH")]
    pub paths: Vec<String>,
    /// Keep to this language, as `inquest repos show` names it; may be repeated
    #[arg(long = "language", visible_alias = "lang", value_name = "LANGUAGE")]
    pub languages: Vec<String>,
    /// Show why each hit ranks where it does
    #[arg(long)]
    pub explain: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Index {
    /// A name, a path or a git URL [default: the current repository]
    pub repo: Option<String>,
    /// What to call it [default: the name of its folder]
    #[arg(long)]
    pub name: Option<String>,
    /// Stop after the text index, and download no model
    #[arg(long)]
    pub no_vectors: bool,
}

#[derive(Args)]
pub struct Repos {
    #[command(subcommand)]
    pub action: Option<ReposAction>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum ReposAction {
    /// List them (the default)
    List,
    /// Show what is in one's index, and what was skipped and why
    Show { repo: Option<String> },
    /// Delete one's index, vectors and clone; a folder of yours is not touched
    Remove { repo: String },
}

#[derive(Args)]
pub struct Presets {
    #[command(subcommand)]
    pub action: Option<PresetsAction>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum PresetsAction {
    /// List them (the default)
    List,
    /// Print one's file, to copy and edit
    Show {
        #[arg(value_name = "NAME|FILE")]
        preset: String,
    },
    /// Load one and its components, and show what each stage may do
    Check {
        #[arg(value_name = "NAME|FILE")]
        preset: String,
    },
}

#[derive(Args)]
pub struct Trace {
    #[command(subcommand)]
    pub action: Option<TraceAction>,
    /// The trace to show: its id, the start of its id, or `last`
    pub id: Option<String>,
    /// Also show each prompt and raw reply
    #[arg(long, global = true)]
    pub prompts: bool,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum TraceAction {
    /// List the latest questions (the default)
    List {
        /// How many to list
        #[arg(short = 'n', default_value_t = Trace::LISTED)]
        limit: u32,
    },
    /// Show how a question was answered
    Show { id: String },
    /// Run a question again from its recorded replies, with no model, and show what changed
    Replay {
        id: String,
        /// Replay it through this preset instead of its own
        #[arg(long, value_name = "NAME|FILE")]
        preset: Option<String>,
    },
}

impl Trace {
    pub const LISTED: u32 = 20;
}

#[derive(Args)]
pub struct Eval {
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

#[derive(Args)]
pub struct Doctor {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub model: ModelFlags,
}
