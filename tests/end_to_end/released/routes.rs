//! The HTTP routes, with their parameters, bodies and replies, as `/openapi.json` has them.

use serde_json::Value;

use crate::server::host::Host;
use crate::shop::shopkeeper;

pub fn facts() -> Vec<String> {
    let user = shopkeeper();
    let host = Host::start(&user, &[]);
    let document = host.get("/openapi.json").ok();
    let mut reader = Reader { schemas: &document["components"]["schemas"], facts: Vec::new() };
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, route) in methods.as_object().unwrap() {
            reader.route(&format!("route {method} {path}"), route);
        }
    }
    let mut facts = reader.facts;
    for (method, path) in [("GET", "/"), ("GET", "/static/logo.svg"), ("POST", "/mcp")] {
        let exists = !matches!(host.send(method, path, &[], "").status, 404 | 405);
        facts.extend(exists.then(|| format!("route {} {path}", method.to_lowercase())));
    }
    let metrics = host.get("/metrics").text;
    facts
        .extend(metrics.lines().filter_map(|line| Some(format!("metric {}", line.strip_prefix("# TYPE ")?))));
    facts
}

struct Reader<'a> {
    schemas: &'a Value,
    facts: Vec<String>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

impl Reader<'_> {
    fn route(&mut self, subject: &str, route: &Value) {
        self.facts.push(subject.to_owned());
        self.facts.push(format!("{subject} is called {}", route["operationId"]));
        for parameter in items(&route["parameters"]) {
            self.facts.push(format!("{subject} takes {}", parameter["name"]));
            if parameter["required"] == true {
                self.facts.push(format!("{subject} requires {}", parameter["name"]));
            }
        }
        for (_, body) in fields(&route["requestBody"]["content"]) {
            self.schema(&format!("{subject} body"), &body["schema"], true);
        }
        for (status, response) in fields(&route["responses"]) {
            for (media_type, body) in fields(&response["content"]) {
                self.schema(&format!("{subject} {status} {media_type}"), &body["schema"], false);
            }
        }
    }

    fn schema(&mut self, place: &str, schema: &Value, is_request: bool) {
        self.facts.push(place.to_owned());
        if let Some(reference) = schema["$ref"].as_str() {
            let name = reference.rsplit('/').next().unwrap();
            self.facts.push(format!("schema {name}"));
            return self.schema(place, &self.schemas[name], is_request);
        }
        let types = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
        self.facts.extend(types.map(|name| format!("{place} may be {name}")));
        for name in items(&schema["required"]) {
            self.facts.push(format!("{place} {} {name}", if is_request { "requires" } else { "always has" }));
        }
        for part in items(&schema["allOf"]).chain(items(&schema["oneOf"])) {
            self.schema(place, part, is_request);
        }
        for (name, field) in fields(&schema["properties"]) {
            self.schema(&format!("{place}.{name}"), field, is_request);
        }
        if schema["items"].is_object() {
            self.schema(&format!("{place}[]"), &schema["items"], is_request);
        }
    }
}
