"""Tests the mining and the fitting. Run with `python -m unittest discover bench/ranking`."""

import random
import tempfile
import unittest
from pathlib import Path

import numpy as np

import commits
import descriptions
from cases import Cases, figures
from network import Network, Settings
from workspace import Chunk

TOTAL = (
    'def cart_total(cart):\n    """Adds up the lines of\n    a cart. Slowly."""\n    return sum(cart.lines)'
)
CLEAR = "def clear(cart):\n    cart.lines = []"
DOC = "Adds up the lines of\na cart. Slowly."
CHUNKS = [
    Chunk("shop/cart.py", "source", "cart_total", "function", DOC, 1, 4, TOTAL),
    Chunk("shop/cart.py", "source", "clear", "function", "", 5, 6, CLEAR),
]


def log(subject: str, path: str, body: str = "") -> str:
    hunk = "@@ -90,2 +90,2 @@\n-    return sum(cart.lines)\n+    return round(sum(cart.lines))\n"
    return f"\0\1{subject}\1{body}\1\ndiff --git a/{path} b/{path}\n{hunk}"


class Mining(unittest.TestCase):
    def test_a_commit_is_answered_by_the_function_that_it_changes_even_after_a_move(self) -> None:
        for path in ("shop/cart.py", "src/shop/cart.py"):
            [(commit, changed)] = commits.labelled(log("cart: round the sum to cents (#12)", path), CHUNKS)
            self.assertEqual((commit.subject, changed), ("round the sum to cents", CHUNKS[:1]))

    def test_chores_and_changes_to_other_files_are_left_out(self) -> None:
        text = log("Fix a typo in the total", "shop/cart.py") + log("Round the sum to cents", "shop/tax.py")
        self.assertEqual(list(commits.labelled(text, CHUNKS)), [])

    def test_a_commit_with_a_body_is_a_report_too(self) -> None:
        text = log("Round the sum to cents", "shop/cart.py", "It was a cent off. " * 4)
        [(commit, changed)] = commits.labelled(text, CHUNKS)
        pairs = commits.pairs(commit, changed, random.Random(0))
        self.assertEqual([pair.source for pair in pairs], ["commit", "report"])

    def test_a_doc_comment_is_hidden_and_no_line_moves(self) -> None:
        [(chunk, pair)] = descriptions.documented(CHUNKS)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, chunk.path)
            path.parent.mkdir()
            path.write_text(f"{TOTAL}\n{CLEAR}\n")
            self.assertTrue(descriptions.hide(Path(folder), chunk, pair))
            self.assertNotIn("Adds up", path.read_text())
            self.assertEqual(path.read_text().splitlines()[4], "def clear(cart):")


class Fitting(unittest.TestCase):
    def test_it_finds_the_feature_that_tells_and_cannot_without_it(self) -> None:
        features = np.random.default_rng(0).random((200, 8, 2))
        is_best = features[:, :, 0] == features[:, :, 0].max(axis=1, keepdims=True)
        ones = np.ones(200, dtype=int)
        cases = Cases(0 * ones, ones, ones, np.tile(np.arange(8), (200, 1)), is_best, is_best, features)
        described = [{"signal": signal, "set_weight": None} for signal in ("telling", "noise")]

        def first(without: str) -> float:
            network = Network(described, Settings(steps=600), without).fit(cases)
            return figures(cases, network.points(cases), np.zeros((200, 8)))["long"]["chunk first"]

        self.assertGreater(first(""), 0.9)
        self.assertLess(first("telling"), 0.3)
