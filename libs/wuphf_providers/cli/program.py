"""What the CLIs have in common: each is found on PATH, takes a prompt, and prints one JSON event a line."""

import asyncio
import json
import shutil
import tempfile
from abc import ABC, abstractmethod
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, ClassVar

from wuphf_domain.memory.models import AskModel, ModelAnswer
from wuphf_domain.office.runtimes import Runtime
from wuphf_domain.text import decode
from wuphf_providers.cli.environment import reaching_tools
from wuphf_providers.cli.subprocesses import ended, running
from wuphf_providers.cli.transcript import Job, Transcript
from wuphf_providers.failures import Advice, Failure, out_of_steps
from wuphf_providers.office_tools import check_tools
from wuphf_providers.provider import Assignment, Finish, NoModel

# Claude Code takes a schema as a tool, and has the model call it again if its arguments do not fit.
_STEPS_TO_ANSWER = 3


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    environment: dict[str, str]


class Program(ABC):
    NAME: ClassVar[str]
    COMMAND: ClassVar[str]
    PACKAGE: ClassVar[str]
    LOGIN: ClassVar[str]
    TRANSCRIPT: ClassVar[type[Transcript]]

    def __init__(self, runtime: Runtime, advice: Advice) -> None:
        self._runtime = runtime
        self._key = runtime.api_key.get_secret_value() if runtime.api_key else ""
        self._advice = advice

    @abstractmethod
    async def _launch(self, job: Job, folder: Path) -> Launch:
        """`folder` is private, and lasts as long as the run."""

    @abstractmethod
    async def _check_login(self) -> None:
        """Raises `NoModel`."""

    async def run(self, assignment: Assignment) -> Finish:
        transcript = await self._follow(
            Job(assignment.prefix, assignment.packet, assignment.max_steps, turn=assignment)
        )
        if transcript.failure:
            return Finish(problem=self._advice.problem_of_turn(transcript.failure))
        if transcript.has_failed_call:
            # To a CLI, a refused token is one more error for the model to apologise for.
            await check_tools(assignment)
        if transcript.is_out_of_steps:
            return Finish(problem=out_of_steps(assignment.max_steps))
        return Finish(text=transcript.text)

    async def answer(self, question: AskModel) -> ModelAnswer:
        transcript = await self._follow(
            Job(question.instructions, question.data, _STEPS_TO_ANSWER, schema=question.answer_schema)
        )
        if transcript.failure:
            problem = self._advice.problem_of_question(transcript.failure)
        elif transcript.is_out_of_steps:
            problem = f"The model gave no answer in {_STEPS_TO_ANSWER} steps."
        else:
            return ModelAnswer(
                text=transcript.text, is_cut_short=transcript.is_cut_short, usage=transcript.usage
            )
        return ModelAnswer(problem=problem, usage=transcript.usage)

    async def diagnose(self) -> str | None:
        try:
            self._locate()
            async with asyncio.timeout(30):
                await self._check_login()
        except NoModel as advice:
            return str(advice)
        except (TimeoutError, ValueError):
            return f"`{self.COMMAND}` gives no answer about its login. Reinstall or update {self.NAME}."
        return None

    def _locate(self) -> str:
        # Looked up each time, so that installing it needs no restart.
        if (program := shutil.which(self.COMMAND)) is None:
            raise NoModel(
                f"{self.NAME} is not installed. Install it with `npm install -g {self.PACKAGE}` and run "
                f"`{self.LOGIN}` once to log in, or use a local model with `--provider ollama` or "
                "`/provider ollama`."
            )
        return program

    @asynccontextmanager
    async def _started(self, launch: Launch, stderr: IO[bytes] | int) -> AsyncIterator[Process]:
        program = self._locate()
        async with AsyncExitStack() as stack:
            started = running([program, *launch.arguments], stderr=stderr, environment=launch.environment)
            try:
                process = await stack.enter_async_context(started)
            except OSError as error:
                raise NoModel(
                    f"{program} cannot be started: {error.strerror}. Install it again with "
                    f"`npm install -g {self.PACKAGE}`."
                ) from None
            yield process

    async def _output_of(self, *arguments: str, environment: dict[str, str]) -> bytes:
        async with self._started(Launch(list(arguments), environment), DEVNULL) as process:
            return (await process.communicate(b""))[0]

    async def _follow(self, job: Job) -> Transcript:
        # That it is missing comes before any advice on logging in.
        self._locate()
        with (
            tempfile.TemporaryDirectory(prefix="wuphf-", ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as stderr,
        ):
            launch = await self._launch(job, Path(folder))
            if job.turn:
                launch = Launch(launch.arguments, launch.environment | reaching_tools(job.turn))
            async with self._started(launch, stderr) as process:
                transcript, stray = await self._read(process, job)
            if not transcript.is_over:
                stderr.seek(0)
                complaint = decode(stderr.read()[-300:].strip() or stray[:300]).strip()
                transcript.failure = Failure(
                    f"{self.NAME} gave no answer, and ended with status {process.returncode}. {complaint}"
                )
        return transcript

    async def _read(self, process: Process, job: Job) -> tuple[Transcript, bytes]:
        """Also gives the last line that was not an event."""
        assert process.stdin is not None
        assert process.stdout is not None
        transcript, stray = self.TRANSCRIPT(job, process.stdin), b""
        transcript.spend(transcript.usage)
        transcript.begin()
        while not transcript.is_over:
            try:
                if not (line := await process.stdout.readline()):
                    break
            except ValueError:
                # The line was over the limit, and is dropped.
                continue
            transcript.progress.stirred()
            try:
                await transcript.read(json.loads(line))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                # Not JSON, or not in the shape of this CLI's events.
                stray = line.strip() or stray
        await transcript.live.end_block()
        if transcript.is_complete or not transcript.is_over:
            # Left to end by itself, it saves a login that it has refreshed.
            process.stdin.close()
            await ended(process, 5)
        if not transcript.is_over:
            transcript.end(process.returncode)
        return transcript, stray
