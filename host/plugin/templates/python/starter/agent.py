"""A critic that warns when the evidence is marked as unfinished."""

from componentize_py_types import Err
from wit_world.imports import log
from wit_world.imports.types import (
    CaseFile,
    Challenge,
    ChallengeKind,
    Contribution,
    Contribution_Critique,
    Critique,
    LogLevel,
    Severity,
)


def run(case: CaseFile) -> Contribution:
    settings = {setting.name: setting.value.value for setting in case.stage.settings}
    markers = settings.get("markers", ["TODO"])
    if not isinstance(markers, list):
        raise Err("the setting `markers` must be a list of texts")
    log.write(LogLevel.INFO, f"looking for {', '.join(markers)}")

    challenges = []
    for evidence in case.evidence:
        if found := [marker for marker in markers if marker in (evidence.content or "")]:
            challenge = Challenge(
                kind=ChallengeKind.UNSUPPORTED_ASSUMPTION,
                description=f"{evidence.path} is marked {found[0]}, so it may be unfinished.",
                severity=Severity.HIGH,
                checkable_by=f"Read lines {evidence.start_line}-{evidence.end_line}.",
            )
            challenges.append(challenge)
    critique = Critique(
        challenges=challenges,
        missing_files=[],
        unchecked_assumptions=[],
        summary="",
        confidence_adjustment=-0.1 if challenges else 0.0,
    )
    return Contribution_Critique(critique)
