//! Each kind of question gets its own shape of answer, with no model.

use serde_json::Value;

use crate::user::{User, assert_says, column, verified_citations};

const FILES: [(&str, &str); 10] = [
    (
        "README.md",
        "# Depot\n\n[![build](https://example.com/b.svg)](https://example.com)\n\nDepot books parcels with carriers and tracks them to the door.\n\n```sh\npytest tests\n```\n",
    ),
    (
        "depot/settings.py",
        "\"\"\"The limits that every part of the depot shares.\"\"\"\nimport os\n\nQUOTE_LIFETIME = 30 * 60\nHEAVIEST_GRAMS = 31500\nREGION = os.environ.get(\"DEPOT_REGION\")\n",
    ),
    (
        "depot/status.py",
        "from enum import Enum\n\n\nclass ParcelStatus(Enum):\n    BOOKED = 1\n    COLLECTED = 2\n    DELIVERED = 3\n    RETURNED = 4\n",
    ),
    (
        "depot/booking.py",
        "from depot.labels import print_label\nfrom depot.scales import check_weight\nfrom depot.settings import QUOTE_LIFETIME\n\n\ndef book_parcel(parcel, carrier):\n    \"\"\"Books a parcel with a carrier.\"\"\"\n    check_weight(parcel)\n    label = print_label(parcel)\n    parcel.label = label\n    return label\n\n\ndef is_stale(quote, now):\n    return now - quote.made > QUOTE_LIFETIME\n",
    ),
    (
        "depot/scales.py",
        "from depot.settings import HEAVIEST_GRAMS\n\n\ndef check_weight(parcel):\n    grams = parcel.grams + parcel.wrapping\n    if grams > HEAVIEST_GRAMS:\n        raise ValueError(\"the parcel is too heavy\")\n    return grams\n",
    ),
    (
        "depot/labels.py",
        "def print_label(parcel):\n    lines = [parcel.name, parcel.street, parcel.town]\n    text = \"\\n\".join(lines)\n    return text.upper()\n",
    ),
    (
        "depot/carriers.py",
        "class Carrier:\n    def collect(self, parcel):\n        raise NotImplementedError\n\n\nclass Pigeon(Carrier):\n    def collect(self, parcel):\n        return parcel.fly()\n\n\nclass Barge(Carrier):\n    def collect(self, parcel):\n        parcel.wrap()\n        return parcel.sail()\n",
    ),
    (
        "depot/registry.py",
        "from depot.carriers import Barge, Pigeon\n\nBY_NAME = {\n    \"pigeon\": Pigeon,\n    \"barge\": Barge,\n}\n",
    ),
    (
        "depot/rounds.py",
        "def do_round(van, parcels):\n    for parcel in parcels:\n        van.collect(parcel)\n",
    ),
    (
        "tests/test_scales.py",
        "from depot.scales import check_weight\n\n\ndef test_light_parcel(feather):\n    assert check_weight(feather) == 1\n",
    ),
];

pub fn depot() -> User {
    let mut user = User::new();
    for (path, content) in FILES {
        user.write(&format!("depot/{path}"), content);
    }
    user.cwd = user.path("depot");
    user
}

fn ask(user: &User, question: &str, kind: &str) -> Value {
    let reply = user.json(&["ask", question]);
    assert_eq!((&reply["kind"], &reply["found"]), (&kind.into(), &true.into()), "{reply}");
    assert_eq!(verified_citations(&reply, &user.cwd), reply["cited_files"].as_array().unwrap().len());
    reply
}

#[test]
fn an_overview_has_the_readme_without_its_badges_the_parts_and_the_test_command() {
    let user = depot();
    let reply = ask(&user, "I've no idea what I'm looking at, what is this repo?", "overview");
    assert!(reply["lead"].as_str().unwrap().starts_with("Depot books parcels with carriers"), "{reply}");
    assert_says(&reply["lead"], "depot/booking.py (15 lines; uses");
    assert!(column(&reply["claims"], "quote").contains(&"pytest tests"), "{reply}");
    assert_says(&ask(&user, "what is settings.py for?", "overview")["lead"], "The limits that every part");
}

#[test]
fn an_overview_has_a_part_that_holds_only_folders_and_starts_with_the_one_that_uses_the_others() {
    let mut user = User::new();
    let steps = "    step()\n".repeat(8);
    user.write(
        "yard/engine/src/yard/crane.py",
        format!("\"\"\"Lifts the boxes from the ships onto the quay.\"\"\"\n\n\ndef lift():\n{steps}"),
    );
    user.write("yard/gate.py", format!("def open_gate():\n{steps}"));
    user.write("yard/shift.py", "from gate import open_gate\n\n\ndef work():\n    open_gate()\n");
    user.cwd = user.path("yard");
    let reply = ask(&user, "what is this project?", "overview");
    assert_says(&reply["lead"], "engine/ (1 file)");
    assert_says(&reply["answer"], "Lifts the boxes from the ships onto the quay.");
    assert!(reply["lead"].as_str().unwrap().contains("read first:\n- shift.py"), "{reply}");
}

#[test]
fn a_question_about_a_template_leads_to_the_code_that_renders_it() {
    let user = depot();
    user.write("depot/resources/views/parcels/late.blade.php", "<h1>Late parcels</h1>\n");
    user.write("depot/app/Desk.php", "<?php\n\nfunction late()\n{\n    return view('parcels.late');\n}\n");
    for start in ["what renders", "who uses"] {
        let reply = ask(&user, &format!("{start} resources/views/parcels/late.blade.php?"), "uses");
        assert_eq!(column(&reply["claims"], "quote"), ["return view('parcels.late');"]);
    }
}

#[test]
fn an_overview_leaves_out_what_only_serves_the_projects_upkeep() {
    let user = depot();
    let readme = "# Depot\n\n<b>This work is supported by our many kind users.</b>\n\nDepot books [parcels](docs/parcels.md) with carriers.\n\n```sh\nnpm install\npip install .\n```\n";
    user.write("depot/README.md", readme);
    user.write("depot/scripts/release.py", "def main():\n    print('released')\n");
    let vans = "import os\n\n# Only this line needs the variable.\nKEY = os.environ['KEY']\n\n\nclass Van:\n    \"\"\"Carries parcels to the door.\"\"\"\n\n    def load(self, parcel):\n        self.parcels.append(parcel)\n";
    user.write("depot/depot/vans.py", vans);
    let reply = ask(&user, "what is this repo?", "overview");
    let quotes = column(&reply["claims"], "quote");
    assert!(quotes.contains(&"pip install .") && !quotes.contains(&"npm install"), "{quotes:?}");
    assert!(!column(&reply["claims"], "heading").contains(&"Starts at"), "{reply}");
    assert!(reply["lead"].as_str().unwrap().starts_with("Depot books parcels with carriers."), "{reply}");
    assert_says(&reply["answer"], "Carries parcels to the door.");
}

#[test]
fn a_value_is_shown_with_its_use() {
    let reply = ask(&depot(), "what's the default lifetime of a quote?", "value");
    assert_says(&reply["lead"], "QUOTE_LIFETIME = 30 * 60");
    assert_says(&reply["answer"], "now - quote.made > QUOTE_LIFETIME");
    assert_says(&reply["confidence_terms"][0]["detail"], "a value was found");
}

#[test]
fn where_leads_with_the_condition_and_its_refusal() {
    let reply = ask(&depot(), "hey, where do we check if a parcel is too heavy?", "where");
    assert_eq!(reply["cited_files"][0]["chunk_name"], "check_weight");
    assert_says(&reply["answer"], "if grams > HEAVIEST_GRAMS: raise ValueError");
}

#[test]
fn a_list_has_every_member_and_their_count() {
    let reply = ask(&depot(), "what are all the parcel statuses?", "list");
    assert_says(&reply["lead"], "`BOOKED`, `COLLECTED`, `DELIVERED` and `RETURNED`");
    assert_says(&reply["lead"], "4 in ");
}

#[test]
fn a_flow_is_in_running_order_and_markdown_draws_it() {
    let user = depot();
    let question = "what happens when a parcel is booked, step by step?";
    assert_says(&ask(&user, question, "flow")["lead"], "`book_parcel` → `check_weight` → `print_label`");
    assert_says(
        user.text(&["ask", "--markdown", question]),
        "flowchart TD step0[\"book_parcel\"] --> step1[\"check_weight\"]",
    );
}

#[test]
fn a_how_to_has_a_precedent_and_where_it_is_registered() {
    let reply = ask(&depot(), "how do I add a new carrier?", "howto");
    assert_says(&reply["lead"], "A precedent is `Pigeon`");
    assert_says(&reply["answer"], "Registered: ");
    assert_says(&reply["answer"], ": Pigeon,");
}

#[test]
fn an_impact_has_the_callers_and_the_tests() {
    let reply = ask(&depot(), "what breaks if I change check_weight?", "impact");
    assert_eq!(column(&reply["claims"], "heading"), ["Defined", "Called by", "Tested by"]);
}

#[test]
fn a_caller_by_name_alone_is_marked_and_is_not_called_no_caller() {
    let user = depot();
    let reply = ask(&user, "who calls Pigeon.collect?", "callers");
    assert_eq!(
        (&reply["claims"][1]["certainty"], &reply["cited_files"][1]["file_path"]),
        (&"possible".into(), &"depot/rounds.py".into())
    );
    assert!(!reply["answer"].as_str().unwrap().contains("No caller"), "{reply}");
    assert_ne!(reply["confidence_label"], "high");
    assert_says(&ask(&user, "who calls do_round?", "callers")["lead"], "No caller");
    assert_says(&ask(&user, "who calls collect?", "callers")["known_gaps"], "could also mean");
}

#[test]
fn a_follow_up_can_point_at_an_entry_of_the_last_answer() {
    let user = depot();
    ask(&user, "who calls check_weight?", "callers");
    let reply = user.json(&["ask", "--continue", "what does the second one call?"]);
    assert_says(&reply["lead"], "`book_parcel` calls 2 definitions");
}

#[test]
fn chatter_is_no_reason_for_not_found_and_an_absent_subject_is() {
    let user = depot();
    let chatty = ask(&user, "hey, any idea where the label gets printed? thanks", "where");
    assert_eq!(
        (&chatty["cited_files"][0]["chunk_name"], chatty["absent_words"].get(0)),
        (&"print_label".into(), None)
    );
    assert_eq!(user.json(&["ask", "where is the customs declaration of a parcel signed?"])["found"], false);
}
