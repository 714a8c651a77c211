//! A scripted OpenAI-compatible server, which knows each stage by the schema or the tools that it is given.

use inquest_stand_in::{Received, Reply, Server};
use serde_json::{Value, json};

use crate::shop::{TAX_LINE, shopkeeper};
use crate::user::User;

/// In tokens. The built-in agents explore only with the larger.
const SMALL_CONTEXT: u32 = 8_192;
const LARGE_CONTEXT: u32 = 64_000;

pub struct Call {
    pub stage: &'static str,
    pub model: String,
    /// Every message.
    pub prompt: String,
    /// The whole request.
    pub body: Value,
}

impl Call {
    fn read(request: &Received) -> Self {
        let body = request.json();
        let stages = [
            ("searches", "navigator"),
            ("hypothesis", "analyst"),
            ("missing_files", "critic"),
            ("answer", "synthesiser"),
        ];
        let properties = &body["response_format"]["json_schema"]["schema"]["properties"];
        let messages = body["messages"].as_array().into_iter().flatten();
        let with_no_schema = match () {
            () if body["tools"].is_array() => "explorer",
            () if request.body.contains("<review") => "writer",
            () => "other",
        };
        Self {
            stage: stages
                .iter()
                .find(|(key, _)| !properties[key].is_null())
                .map_or(with_no_schema, |(_, stage)| stage),
            model: body["model"].as_str().unwrap_or_default().to_owned(),
            prompt: messages
                .map(|message| message["content"].as_str().unwrap())
                .collect::<Vec<_>>()
                .join("\n"),
            body: body.clone(),
        }
    }

    /// The id under which the analyst was shown the evidence that holds this text.
    pub fn id_of(&self, text: &str) -> Option<&str> {
        let piece = self.prompt.split("<evidence id=\"").skip(1).find(|piece| piece.contains(text))?;
        piece.split('"').next()
    }

    /// A claim that quotes this text, from whichever evidence holds it.
    pub fn claim(&self, quote: &str) -> Value {
        json!({ "evidence": self.id_of(quote).unwrap_or("E1"), "quote": quote, "text": "Each line is rounded." })
    }

    /// What a good model would say, with these fields in place of its own.
    pub fn reply_with(&self, fields: Value) -> Reply {
        Reply::chat(&self.json_with(fields).to_string())
    }

    pub fn json_with(&self, fields: Value) -> Value {
        let mut reply = match self.stage {
            "navigator" => json!({ "searches": [], "paths": [] }),
            "analyst" => json!({
                "claims": [self.claim(TAX_LINE)], "reasoning": "It is explicit.", "hypothesis": "To match invoices.",
                "uncertainty": "", "gaps": [], "confidence_hint": 0.9,
            }),
            "critic" => json!({
                "missing_files": [], "challenges": [], "unchecked_assumptions": [], "summary": "Sound.", "confidence_adjustment": 0.0,
            }),
            _ => {
                json!({ "answer": "`total_with_tax` rounds each line [1].", "citations": [1], "addressed": [] })
            }
        };
        reply.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
        reply
    }

    pub fn good_reply(&self) -> Reply {
        self.reply_with(json!({}))
    }
}

/// The server, and the context that the user has set for it.
pub struct Model(pub Server, pub Option<u32>);

impl Model {
    /// A shopkeeper whose provider follows this script.
    pub fn scripted(script: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> (User, Self) {
        Self(Server::start(move |request| script(&Call::read(request))), Some(SMALL_CONTEXT)).with_user()
    }

    /// The same, with a server whose list of models states a context that has room to explore.
    pub fn capable(script: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> (User, Self) {
        let listed = ["little", "big"].map(|id| json!({ "id": id, "context_length": LARGE_CONTEXT }));
        let server = Server::start(move |request| match request.method.as_str() {
            "GET" => Reply::json(200, json!({ "data": listed })),
            _ => script(&Call::read(request)),
        });
        Self(server, None).with_user()
    }

    fn with_user(self) -> (User, Self) {
        let Self(server, context) = &self;
        let mut user = shopkeeper();
        let context = context.map(|tokens| format!("context_tokens = {tokens}\n")).unwrap_or_default();
        user.write(
            "data/config.toml",
            format!("[providers.openai-compatible]\nsmall = \"little\"\nlarge = \"big\"\n{context}"),
        );
        user.set("INQUEST_PROVIDER", "openai-compatible");
        user.set("INQUEST_BASE_URL", &format!("{}/v1", server.url()));
        (user, self)
    }

    /// As [`Model::scripted`], with a good reply to every stage but one.
    pub fn except(
        stage: &'static str,
        script: impl Fn(&Call) -> Reply + Send + Sync + 'static,
    ) -> (User, Self) {
        Self::scripted(move |call| if call.stage == stage { script(call) } else { call.good_reply() })
    }

    pub fn calls(&self) -> Vec<Call> {
        self.0.received().iter().filter(|request| request.method == "POST").map(Call::read).collect()
    }

    pub fn prompts_of(&self, stage: &str) -> Vec<String> {
        self.calls().into_iter().filter(|call| call.stage == stage).map(|call| call.prompt).collect()
    }
}
