"""Setting up a new office: its team, its provider, and the scan."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wuphf_broker.api.bodies import Body
from wuphf_broker.api.dependencies import AsCommand, WithParts
from wuphf_broker.onboarding import scanning, welcome
from wuphf_bus.requests import ask
from wuphf_domain.limits import PATH_BYTES, URL_CHARACTERS
from wuphf_domain.office.runtimes import ProviderKind
from wuphf_domain.onboarding.providers import (
    TRIAL_SECONDS,
    DetectProviders,
    ProviderOffers,
    Trial,
    TryProvider,
)
from wuphf_domain.onboarding.scans import MOST_FILES, Bounds, Scan
from wuphf_domain.onboarding.welcome import Onboarding, PackOffers
from wuphf_domain.text import Text

router = APIRouter(tags=["onboarding"])

_RUNNER = "agent-runner"


class PackChoice(Body):
    name: Text = Field(min_length=1, max_length=255)


class ProviderChoice(Body):
    kind: ProviderKind


class NewScan(Body):
    website: Text = Field(default="", max_length=URL_CHARACTERS)
    files: list[Annotated[Text, Field(max_length=PATH_BYTES)]] = Field(
        default=[], max_length=MOST_FILES, description="The paths of artifacts, as `/ingest` gave them"
    )


class LastScan(BaseModel):
    scan: Scan | None
    bounds: Bounds
    most_files: int


@router.get("/onboarding")
async def read_onboarding(parts: WithParts) -> Onboarding:
    return await welcome.onboarding(parts)


@router.post("/onboarding/finish")
async def finish_onboarding(command: AsCommand, parts: WithParts) -> Onboarding:
    """Also to skip it. It is never due again."""
    await welcome.end_onboarding(parts, command.origin)
    return await welcome.onboarding(parts)


@router.get("/packs")
async def list_packs(parts: WithParts) -> PackOffers:
    return await welcome.pack_offers(parts)


@router.post("/packs/choose")
async def choose_pack(choice: PackChoice, command: AsCommand, parts: WithParts) -> PackOffers:
    """It replaces a team that was neither used nor changed. Else it adds the members that are lacking."""
    await welcome.choose_pack(parts, command.origin, command.id, choice.name)
    return await welcome.pack_offers(parts)


@router.get("/providers")
async def list_providers(parts: WithParts) -> ProviderOffers:
    """With what is found where the agent-runner runs. No program is started, and no server is asked."""
    return await ask(parts.bus, _RUNNER, DetectProviders(), ProviderOffers)


@router.post("/providers/test")
async def try_provider(choice: ProviderChoice, parts: WithParts) -> Trial:
    """Ask it one tiny question, with its saved settings. To choose it, set `llm_provider`."""
    return await ask(parts.bus, _RUNNER, TryProvider(kind=choice.kind), Trial, seconds=TRIAL_SECONDS + 20)


@router.get("/onboarding/scan")
async def read_scan(parts: WithParts) -> LastScan:
    return LastScan(scan=await scanning.last_scan(parts), bounds=Bounds(), most_files=MOST_FILES)


@router.post("/onboarding/scan")
async def start_scan(new: NewScan, command: AsCommand, parts: WithParts) -> Scan:
    """Write about, owner and product pages from a website, files and the settings. It answers at once."""
    return await scanning.start_scan(parts, command.origin, command.id, new.website, new.files)
