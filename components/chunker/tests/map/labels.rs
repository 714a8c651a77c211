//! What code names by a string.

use inquest_map::{Edges, Map, MemorySource};

use crate::fixture::{files, target};

fn shown(edges: Result<Edges, String>) -> Vec<String> {
    let edges = edges.unwrap().resolved.into_iter();
    edges
        .map(|edge| format!("{} {}", edge.to.symbol, edge.from.map_or(edge.file_path, |from| from.symbol)))
        .collect()
}

#[test]
fn routes_have_the_prefixes_of_their_routers() {
    let source = MemorySource::new(files(
        r#"
--- app/main.py
from fastapi import FastAPI
from app import squads
app = FastAPI()
app.include_router(squads.router, prefix="/python")
client.get("/python/teams", headers)
--- app/squads.py
from fastapi import APIRouter
router = APIRouter(prefix="/teams")
@router.get("/{id}/members")
def roster(id): ...
@router.route("/", methods=["POST"])
def create(): ...
--- server.js
const orders = require("./orders");
app.use("/node", orders);
--- orders.js
const router = require("express").Router();
function list() {}
router.get("/orders", list);
module.exports = router;
--- main.go
package main
func show() {}
func main() {
	r := gin.Default()
	v1 := r.Group("/gin").Group("/v1")
	v1.GET("/carts/:id", show)
	r.Route("/chi", func(r chi.Router) {
		r.Delete("/carts", show)
	})
	http.HandleFunc("PUT /plain", show)
}
--- src/main.rs
fn health() {}
fn api() -> Router { Router::new().route("/health", get(health)) }
fn main() { Router::new().nest("/axum", api()); }
--- Carts.java
@RequestMapping("/spring")
class Carts {
    @PostMapping(value = "/carts")
    void open() {}
}
"#,
    ));
    let map = Map::new(&source);
    let expected = [
        "DELETE /chi/carts show",
        "GET /axum/health health",
        "GET /gin/v1/carts/:id show",
        "GET /node/orders list",
        "GET /python/teams/{id}/members roster",
        "POST /python/teams create",
        "POST /spring/carts Carts.open",
        "PUT /plain show",
    ];
    assert_eq!(shown(map.all_of_kind("route")), expected);
    assert_eq!(shown(map.uses_of_text("get /python/teams/7/members")), [expected[4]]);
    assert_eq!(shown(map.uses_of_text("GET /python/teams")), [""; 0]);
}

#[test]
fn variables_settings_templates_and_commands_are_found_where_they_are_named() {
    let source = MemorySource::new(files(
        r#"
--- settings.yaml
client:
  timeout: 5s
server:
  http:
    timeout: 45s
--- settings.toml
[server.grpc]
timeout = 1
--- serve.go
package main
func serve() { viper.GetDuration("server.http.timeout"); os.Getenv("PORT") }
--- tool.py
@cli.command()
def report():
    return render_template("billing/late.html", port=os.environ["PORT"])
--- main.js
const port = process.env.PORT;
--- Mail.php
<?php function remind() { return view('billing.late'); }
"#,
    ));
    let map = Map::new(&source);
    let timeout = target(&map, "server.http.timeout");
    assert_eq!(timeout.definition().line, 5);
    assert_eq!(target(&map, "server.grpc.timeout").definition().file_path, "settings.toml");
    assert_eq!(shown(map.uses(&timeout)), ["server.http.timeout serve"]);
    assert_eq!(shown(map.uses_of_text("PORT")), ["PORT main.js", "PORT serve", "PORT report"]);
    assert_eq!(
        shown(map.uses_of_text("views/billing/late.html")),
        ["billing.late remind", "billing/late.html report"]
    );
    assert_eq!(shown(map.all_of_kind("command")), ["report report"]);
}
