"""What an operator sees of an office, and what it does at its limits and as it stops."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.office import SERVICES, running_office, unique
from tests.support.waiting import wait_for

AT_ONCE, SCRAPER = 8, "a-token-for-the-scraper"


@pytest.fixture(scope="module")
def collector():
    class Receive(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            for process in sent.resource_spans:
                [name] = [
                    a.value.string_value for a in process.resource.attributes if a.key == "service.name"
                ]
                server.spans += [(name, span) for scope in process.scope_spans for span in scope.spans]
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Receive) as server:
        server.spans = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def office(outside_servers, collector, tmp_path_factory):
    environment = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}",
        "OTEL_BSP_SCHEDULE_DELAY": "200",
        "WUPHF_LOG_LEVEL": "INFO",
        "WUPHF_METRICS_TOKEN": SCRAPER,
        "WUPHF_REQUESTS_AT_ONCE": str(AT_ONCE),
        "WUPHF_DRAIN_SECONDS": "15",
        "WUPHF_EMBEDDING_MODEL": "none",
    }
    home = tmp_path_factory.mktemp("watching") / "home"
    with running_office(home, outside_servers, environment=environment) as running:
        yield running


def as_scraper(office, route):
    return office.api.get(route, headers={"Authorization": f"Bearer {SCRAPER}"})


def samples(office, name):
    families = text_string_to_metric_families(as_scraper(office, "/metrics").text)
    return [sample for family in families for sample in family.samples if sample.name == name]


def write_page(office):
    return office.api.post(
        "/wiki/write", json={"path": f"team/{unique('page')}.md", "content": "x", "mode": "create"}
    )


def test_one_scrape_holds_every_service_and_its_token_opens_nothing_else(office):
    office.write(f"team/{unique('page')}.md", "Counted")

    handled = {(s.labels["service"], s.labels["outcome"]) for s in samples(office, "wuphf_handled_total")}
    assert ("wiki-writer", "done") in handled
    assert {s.labels["service"] for s in samples(office, "python_info")} == SERVICES
    assert "post" in {s.labels["method"].lower() for s in samples(office, "wuphf_http_seconds_count")}
    assert [s.value for s in samples(office, "wuphf_up")] == [1]
    assert as_scraper(office, "/messages").status_code == 401
    assert office.api.get("/metrics", headers={"Authorization": "Bearer other"}).status_code == 401


def test_a_message_and_its_turn_are_one_trace_across_services(office, collector):
    channel = office.new_channel()
    office.ask(channel, "Anyone there?")

    def traced():
        posts = {span.trace_id for _, span in collector.spans if f"office.chat.{channel}" in str(span)}
        spans = [(service, span) for service, span in collector.spans if span.trace_id in posts]
        ids = {span.span_id for _, span in spans}
        is_tree = all(span.parent_span_id in ids for _, span in spans if span.parent_span_id)
        return (
            len(posts) == 1
            and is_tree
            and {"wuphf-broker", "wuphf-agent-runner"} <= {service for service, _ in spans}
        )

    wait_for(traced, "whole trace")
    assert "Anyone there" not in str(collector.spans)


def test_logs_are_json_and_one_id_follows_a_write_from_the_broker_to_the_writer(office):
    commit = office.write(f"team/{unique('page')}.md", "Logged")["commit_sha"]
    write_id = office.git("log", "-1", "--format=%(trailers:key=Write-Id,valueonly)", commit).strip()
    logs = [(office.home / "logs" / f"{service}.log").read_text() for service in SERVICES]
    lines = [json.loads(line) for log in logs for line in log.splitlines()]

    assert {line["service"] for line in lines if line.get("correlation_id") == write_id} >= {
        "broker",
        "wiki-writer",
    }
    assert not any(office.token in log or SCRAPER in log for log in logs)


def test_requests_past_the_limit_are_refused_at_once_and_the_rest_are_done(office):
    with ThreadPoolExecutor(AT_ONCE + 3) as pool:
        with office.paused("wiki-writer"):
            writes = [pool.submit(write_page, office) for _ in range(AT_ONCE + 3)]
            wait_for(lambda: sum(write.done() for write in writes) == 3, "refusals")
        answers = [write.result() for write in writes]

    assert sorted(answer.status_code for answer in answers) == [200] * AT_ONCE + [429] * 3
    assert {answer.headers.get("Retry-After") for answer in answers} == {None, "1"}


def test_a_stopping_broker_takes_no_new_connection_and_finishes_what_it_has(office):
    def is_refused():
        try:
            httpx2.get(f"{office.api.base_url}ready", trust_env=False)
        except httpx2.ConnectError:
            return True

    assert httpx2.get(f"{office.api.base_url}ready", trust_env=False).json() == {"status": "ok"}
    office.settle()
    with ThreadPoolExecutor(1) as pool:
        with office.paused("wiki-writer"):
            write = pool.submit(write_page, office)
            wait_for(lambda: office.get("/status")["lag"]["work"], "queued write")
            os.kill(office.pid("broker"), signal.SIGTERM)
            wait_for(is_refused, "closed port")

        assert write.result().status_code == 200
    office.settle()


def test_reads_go_on_through_a_rebuild_and_a_crash_in_it(office):
    word, channel = unique("word"), office.new_channel()
    office.write(f"team/{word}.md", word)
    said = office.ask(channel, "Before")

    def reads_and_is_over():
        assert [hit["path"] for hit in office.search(word)] == [f"team/{word}.md"]
        assert office.said(channel)[1:] == said
        progress = office.api.get("/rebuild")
        return progress.is_success and not progress.json()["running"]

    for is_killed in (False, True):
        office.post("/rebuild")
        if is_killed:
            office.kill("projector")
        wait_for(reads_and_is_over, "end of the rebuild")
        assert reads_and_is_over()
