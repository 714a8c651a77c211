"""A navigator that adds the decision records which bear on the question.

Code outranks prose in a general search, so the record of why it was written is often left out.
A record that has been superseded is not added: it is named as a gap, so it is not quoted as current.
"""

import re

from componentize_py_types import Err
from wit_world.imports import log, search
from wit_world.imports.types import (
    CaseFile,
    Contribution,
    Contribution_Findings,
    Findings,
    LogLevel,
    Query,
    Selection,
)

FOLDERS = "**/{adr,adrs,ADR,decisions,decision-records,rfcs,proposals}/**"
FILES = "{design,DESIGN,architecture,ARCHITECTURE,decisions,DECISIONS}.{md,rst,adoc,txt}"

# As a field (`Status: Rejected`), or as the first word under a heading.
RETIRED = re.compile(r"^\W*status\W+(superseded|deprecated|rejected|withdrawn)", re.IGNORECASE | re.MULTILINE)

# A record gives its status near its top: under its title, or in one of the next sections.
OPENING_CHUNKS = 3


def run(case: CaseFile) -> Contribution:
    settings = {setting.name: setting.value.value for setting in case.stage.settings}
    paths = settings.get("paths", [FOLDERS, FILES])
    most = settings.get("records", 2)
    least_score = settings.get("least_score", 0.2)
    if not isinstance(paths, list) or not paths:
        raise Err("the setting `paths` must be a list of folders or globs")
    if not isinstance(most, int) or not 1 <= most <= 7:
        raise Err("the setting `records` must be a whole number from 1 to 7")
    if not isinstance(least_score, int | float):
        raise Err("the setting `least_score` must be a number")

    findings = Findings(selections=[], gaps=[])
    matches = search.find(Query(text=case.question, limit=2 * most, paths=paths, languages=[], per_file=1))
    for match in matches:
        if match.score < least_score or len(findings.selections) == most:
            continue
        if status := retired_as(match.path):
            findings.gaps.append(f"The decision record {match.path} is {status}, and may be out of date.")
        else:
            findings.selections.append(Selection(id=match.id, reason="match", subject=""))
    log.write(LogLevel.INFO, f"added {len(findings.selections)} of {len(matches)} matching records")
    return Contribution_Findings(findings)


def retired_as(path: str) -> str | None:
    """The record's status, if it says that the decision no longer holds."""
    line = 1
    for _ in range(OPENING_CHUNKS):
        chunk = search.read(path, line)
        if chunk is None:
            break
        if status := RETIRED.search(chunk.content or ""):
            return status[1].lower()
        line = chunk.end_line + 1
    return None
