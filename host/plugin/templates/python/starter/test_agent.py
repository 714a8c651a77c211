"""Runs the agent natively, with its capabilities replaced."""

from unittest import TestCase, mock

from wit_world.imports import log
from wit_world.imports.types import Contribution_Critique, LogLevel

import agent
from cases import case_file, evidence


class AgentTest(TestCase):
    def test_only_marked_evidence_is_challenged(self) -> None:
        case = case_file(
            "how is tax rounded?",
            evidence("tax.py", "tax = price * rate  # TODO: round it"),
            evidence("cart.py", "total = sum(prices)"),
        )
        with mock.patch.object(log, "write") as write:
            contribution = agent.run(case)
        assert isinstance(contribution, Contribution_Critique)
        [challenge] = contribution.value.challenges
        self.assertIn("tax.py is marked TODO", challenge.description)
        write.assert_called_once_with(LogLevel.INFO, "looking for TODO")
