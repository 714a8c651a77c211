"""Builds case files and evidence for the tests."""

from wit_world.imports.types import CaseFile, Evidence, Findings, Setting, SettingValue, Stage


def evidence(path: str, content: str, score: float = 0.5) -> Evidence:
    """A whole file. Its path serves as its id."""
    return Evidence(
        id=path,
        repository="test",
        path=path,
        language="text",
        purpose="source",
        name="",
        kind="window",
        start_line=1,
        end_line=len(content.splitlines()),
        score=score,
        content=content,
    )


def case_file(question: str, *chosen: Evidence, **settings: SettingValue) -> CaseFile:
    """A case in which no stage has done more than choose evidence."""
    named = [Setting(name, value) for name, value in settings.items()]
    return CaseFile(
        stage=Stage(name="test", round=0, grants=[], names_only=False, settings=named),
        question=question,
        keywords=[],
        conversation=[],
        repositories=["test"],
        findings=Findings(selections=[], gaps=[]),
        evidence=list(chosen),
        commits=[],
        analysis=None,
        critique=None,
        verdicts=[],
        synthesis=None,
    )
