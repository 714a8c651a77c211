"""Exports `agent.run` from the component, and reports an exception in the trace."""

import traceback

from componentize_py_types import Err
from wit_world import exports
from wit_world.imports import log
from wit_world.imports.types import CaseFile, Contribution, LogLevel

import agent


class Agent(exports.Agent):
    def run(self, case_file: CaseFile) -> Contribution:
        try:
            return agent.run(case_file)
        except Err as failure:
            # A capability's error need not be text, and a stage's must be.
            raise Err(str(failure.value)) from None
        except Exception as error:  # noqa: BLE001
            log.write(LogLevel.ERROR, traceback.format_exc())
            raise Err(f"it crashed: {type(error).__name__}: {error}") from None
