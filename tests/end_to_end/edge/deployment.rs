//! An edge, its host and a scripted provider. One composition serves every test, since each takes long to compile.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{LazyLock, Mutex};

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use super::spin::{Application, KeyValues, Replica};
use crate::graph::stand_in::Replay;
use crate::guests::guest;
use crate::model::{Call, Model};
use crate::plugins::preset_text;
use crate::server::client::Response;
use crate::server::host::Host;
use crate::user::User;

pub const API_KEY: &str = "key-of-the-provider";
pub const CALLER_TOKEN: &str = "token-of-the-callers";
pub const HOST_TOKEN: &str = "token-of-the-edge-for-asking";
pub const FULL_TOKEN: &str = "token-of-the-operator-for-all";

const BUILT_IN: [&str; 5] = ["standard", "classic", "fast", "offline", "graph"];

/// Each is a preset's name, its plugin, and the keys of that plugin's stage.
const WITH_PLUGINS: [(&str, &str, &str); 16] = [
    (
        "writing",
        "unruly",
        "role = 'critic'\nview = 'full'\ncapabilities = ['graph', 'graph_write']\nsettings = { act = 'codebase_index_repository {\"repoPath\": \"shop\"}' }",
    ),
    ("verified", "unruly", "role = 'verifier'\nsettings = { returns = 'rejection' }"),
    (
        "granted",
        "unruly",
        "role = 'critic'\ncapabilities = ['search']\nview = 'full'\nsettings = { act = 'read' }",
    ),
    ("ungranted", "unruly", "role = 'critic'\nsettings = { act = 'read' }"),
    ("names-only", "unruly", "role = 'critic'\ncapabilities = ['search']\nsettings = { act = 'read' }"),
    (
        "flooding",
        "unruly",
        "role = 'critic'\ncapabilities = ['search']\nlimits = { calls = 3 }\nsettings = { act = 'search' }",
    ),
    ("forging", "unruly", "role = 'navigator'\nsettings = { returns = 'forged' }"),
    (
        "looping",
        "unruly",
        "role = 'critic'\nlimits = { cpu_ms = 100, memory_mb = 16 }\nsettings = { act = 'count' }",
    ),
    (
        "hoarding",
        "unruly",
        "role = 'critic'\nlimits = { cpu_ms = 100, memory_mb = 16 }\nsettings = { act = 'allocate', amount = 20 }",
    ),
    (
        "modest",
        "unruly",
        "role = 'critic'\nlimits = { cpu_ms = 100, memory_mb = 16 }\nsettings = { act = 'allocate', amount = 8 }",
    ),
    ("crashing", "unruly", "role = 'critic'\nsettings = { act = 'panic' }"),
    (
        "waiting",
        "unruly",
        "role = 'critic'\nmodel = 'small'\nlimits = { seconds = 1 }\nsettings = { act = 'model', amount = 1 }",
    ),
    ("variable", "prowler", "role = 'critic'\nsettings = { act = 'variable', target = 'PATH' }"),
    ("folders", "prowler", "role = 'critic'\nsettings = { act = 'folders', target = '' }"),
    ("printing", "prowler", "role = 'critic'\nsettings = { act = 'print', target = '2' }"),
    ("connecting", "prowler", "role = 'critic'\nsettings = { act = 'socket', target = '' }"),
];

static APPLICATION: LazyLock<Application> = LazyLock::new(|| {
    let user = User::new();
    write_presets(&user);
    let names = BUILT_IN.into_iter().chain(WITH_PLUGINS.map(|(name, ..)| name));
    user.text(&Vec::from_iter(
        ["edge", "build"].into_iter().chain(names.flat_map(|name| ["--preset", name])),
    ));
    Application::load(&user.path("spin.toml"), &user.cwd)
});

fn write_presets(user: &User) {
    for (name, plugin, keys) in WITH_PLUGINS {
        user.write(&format!("data/presets/{name}.toml"), preset_text(guest(plugin), keys));
    }
}

pub struct Deployment {
    pub host: Host,
    /// Has the same presets and provider as the edge.
    pub user: User,
    pub model: Model,
    pub key_values: KeyValues,
}

impl Deployment {
    pub fn new() -> Self {
        Self::scripted(Call::good_reply)
    }

    pub fn scripted(script: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        Self::with_model(Model::scripted(script))
    }

    pub fn with_model((mut user, model): (User, Model)) -> Self {
        write_presets(&user);
        user.set("INQUEST_TOKEN", FULL_TOKEN);
        user.set("INQUEST_ASK_TOKEN", HOST_TOKEN);
        user.text(&["index", "--no-vectors"]);
        Self { host: Host::start(&user, &[]), user, model, key_values: KeyValues::default() }
    }

    /// Its model tells the receiver when the navigator calls, and replies once the sender is dropped.
    pub fn held_at_navigator() -> (Self, Receiver<()>, Sender<()>) {
        let ((arrived, waiting), (release, released)) = (channel(), channel());
        let released = Mutex::new(released);
        let deployment = Self::scripted(move |call| {
            if call.stage == "navigator" && arrived.send(()).is_ok() {
                released.lock().unwrap().recv().ok();
            }
            call.reply_with(if call.stage == "navigator" {
                json!({ "searches": ["total"] })
            } else {
                json!({})
            })
        });
        (deployment, waiting, release)
    }

    /// Starts the host again, with a stand-in for the graph's program.
    pub fn add_graph(&mut self) -> Replay {
        let replay = Replay::install(&mut self.user);
        replay.holds(&[("p", &self.user.cwd)]);
        self.host = Host::start(&self.user, &[]);
        replay
    }

    /// A replica with these variables in place of the usual ones. Its client has the callers' token.
    pub fn edge(&self, variables: &[(&str, &str)]) -> Replica {
        self.replica(&APPLICATION, variables)
    }

    /// With the manifest of the repository's root, which has no component for chaining.
    pub fn edge_without_chaining(&self) -> Replica {
        self.replica(
            &APPLICATION.with_manifest(&Path::new(env!("CARGO_MANIFEST_DIR")).join("spin.toml")),
            &[],
        )
    }

    fn replica(&self, application: &Application, variables: &[(&str, &str)]) -> Replica {
        let (host_url, provider_url) = (format!("http://{}", self.host.address), self.model.0.url());
        let context = self.model.1.map(|tokens| tokens.to_string()).unwrap_or_default();
        let usual = [
            ("host_url", host_url.as_str()),
            ("host_token", HOST_TOKEN),
            ("token", CALLER_TOKEN),
            ("provider", "openai-compatible"),
            ("provider_url", &provider_url),
            ("api_key", API_KEY),
            ("context_tokens", &context),
            ("small_model", "little"),
            ("large_model", "big"),
        ];
        let mut replica = application.up(&[&usual, variables].concat(), &self.key_values);
        replica.client.token = Some(CALLER_TOKEN.to_owned());
        replica
    }
}

impl Replica {
    pub fn ask(&self, preset: &str, question: &str) -> Response {
        self.client.post("/api/query", json!({ "repo_name": "shop", "question": question, "preset": preset }))
    }

    pub fn trace_of(&self, reply: &Value) -> Value {
        self.client.get(&format!("/api/trace/{}", reply["trace_id"].as_str().unwrap())).ok()
    }
}
