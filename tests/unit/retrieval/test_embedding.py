import asyncio
import threading

from tests.support.waiting import eventually
from wuphf_bus.settings import ProjectionSettings
from wuphf_retrieval import encoder
from wuphf_retrieval.embedding import Embedding


async def test_a_slow_download_is_reported_and_its_model_used_once_it_is_there(monkeypatch, tmp_path):
    downloaded = threading.Event()
    monkeypatch.setattr(encoder, "Encoder", lambda *_: downloaded.wait())
    settings = ProjectionSettings(home=tmp_path, nats_url="-", postgres_url="-", opensearch_url="-")
    embedding = Embedding(settings, patience=0)

    loading = asyncio.create_task(embedding.load())
    await eventually(lambda: "still being fetched" in embedding.problem)
    assert not embedding.is_loading
    downloaded.set()
    await loading

    assert (embedding.encoder, embedding.problem) == (True, "")
