"""Runs the navigator natively, over a few records."""

from unittest import TestCase, mock

from componentize_py_types import Err
from wit_world.imports import log, search
from wit_world.imports.types import (
    Contribution_Findings,
    Evidence,
    Findings,
    SettingValue,
    SettingValue_Integer,
    SettingValue_Text,
)

import agent
from cases import case_file, evidence

RECORDS = [
    evidence("adr/1.md", "# Round totals\n\n## Status\n\nSuperseded by 2"),
    evidence("adr/2.md", "# Round lines\n\n* **Status:** accepted\n\nWe rejected rounding totals."),
    evidence("adr/3.md", "# Round refunds"),
    evidence("adr/4.md", "# Use PostgreSQL", score=0.05),
]


def read(path: str, line: int) -> Evidence | None:
    return next((record for record in RECORDS if record.path == path and line <= record.end_line), None)


def findings(**settings: SettingValue) -> Findings:
    with mock.patch.multiple(search, find=lambda _: RECORDS, read=read), mock.patch.object(log, "write"):
        contribution = agent.run(case_file("why is tax rounded?", **settings))
    assert isinstance(contribution, Contribution_Findings)
    return contribution.value


class AgentTest(TestCase):
    def test_current_records_that_match_are_added_and_a_superseded_one_is_a_gap(self) -> None:
        found = findings(records=SettingValue_Integer(5))
        self.assertEqual([selection.id for selection in found.selections], ["adr/2.md", "adr/3.md"])
        [gap] = found.gaps
        self.assertIn("adr/1.md is superseded", gap)

    def test_no_more_are_added_than_the_setting_allows(self) -> None:
        self.assertEqual(len(findings(records=SettingValue_Integer(1)).selections), 1)

    def test_a_setting_of_the_wrong_type_is_refused(self) -> None:
        with self.assertRaises(Err) as refusal:
            findings(paths=SettingValue_Text("adr"))
        self.assertIn("`paths` must be a list", refusal.exception.value)
