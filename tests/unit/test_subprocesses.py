import asyncio
import os
import signal

from wuphf_providers.cli import subprocesses


async def test_a_cancelled_turn_ends_only_after_a_program_that_ignores_interrupts():
    stubborn = ["sh", "-c", "trap '' INT; echo ready; read never"]
    started, codes = asyncio.Event(), []

    async def turn():
        try:
            async with subprocesses.running(
                stubborn, stderr=asyncio.subprocess.DEVNULL, environment={"PATH": os.defpath}
            ) as process:
                await process.stdout.readline()
                started.set()
                await asyncio.Future()
        finally:
            codes.append(process.returncode)

    task = asyncio.create_task(turn())
    await started.wait()
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)

    assert task.cancelled()
    assert codes == [-signal.SIGKILL]
