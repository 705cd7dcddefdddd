import base64
import hashlib
import json
from datetime import UTC, datetime
from http import HTTPStatus

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.assignments import nobody_listening
from tests.support.local_openclaw import TOKEN, local_gateway
from wuphf_bridge.openclaw.gateway import opened
from wuphf_bridge.openclaw.identity import Identity
from wuphf_bridge.openclaw.protocol import Problem
from wuphf_domain.bridges.crossing import Place
from wuphf_domain.errors import Forbidden, Invalid, Unavailable
from wuphf_domain.office.config import checked, edited
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.openclaw.exchange import Exchange, Position, is_speech, told
from wuphf_domain.openclaw.transcript import Mark, Page, Row, before

ASKED = Exchange(key="k", place=Place(channel="general"), chain="c", cause="m", trust="owner")


def row(name, role="assistant", content="Text", at=1, run=None, **more):
    record = {"id": name, "recordTimestampMs": at, "runId": run}
    return Row.model_validate({"role": role, "content": content, "__openclaw": record, **more})


def answers_among(*rows):
    position, found = Position(mark=Mark(), exchange=ASKED), []
    for each in rows:
        found += [each.record.id] if is_speech(each) and position.answered_by(each) else []
        position = position.past(each)
    return found


class TestTranscript:
    QUESTION = row("q", "user", idempotencyKey="k:user")

    def test_only_what_follows_the_question_up_to_its_answer_goes_to_the_channel(self):
        rows = (row("earlier"), self.QUESTION, row("step", stopReason="toolUse"), row("tool", "toolResult"))
        later = (row("failed", stopReason="error"), row("final"), row("same run", run="k"), row("reminder"))

        assert answers_among(*rows, *later) == ["step", "final", "same run"]

    def test_an_answer_to_someone_else_does_not(self):
        assert answers_among(self.QUESTION, row("private", "user"), row("final")) == []

    def test_the_gateways_restart_is_not_someone_else(self):
        recovery = row("r", "user", provenance={"sourceTool": "main_session_restart_recovery"})

        assert answers_among(self.QUESTION, recovery, row("final")) == ["final"]

    def test_time_stands_in_for_a_row_that_a_reset_took(self):
        rows, mark = [row("old", at=1), row("new", at=9)], Mark(id="gone", at=5)

        assert (mark.after(rows), mark.is_reached_by(rows), mark.is_reached_by(rows[1:])) == (
            rows[1:],
            True,
            False,
        )

    def test_pages_that_overlap_give_each_row_once(self):
        a, b, c = map(row, "abc")

        assert before([a, b], [b, c]) == [a, b, c]

    def test_one_record_is_one_message_without_thoughts_or_broken_text(self):
        parts = [
            [{"type": "thinking", "text": "Hm"}, {"type": "text", "text": "a\ud83d\0"}],
            [{"type": "image"}],
        ]
        rows = [
            {"role": "assistant", "content": each, "stopReason": None, "__openclaw": {"id": "1"}}
            for each in parts
        ]

        [whole] = Page.read(json.dumps({"messages": [{"role": "system"}, *rows], "nextOffset": None})).rows

        assert whole.text == "a\ufffd\ufffd\n\n(image: open it in OpenClaw)"

    def test_a_message_holds_no_command_for_the_gateway(self):
        text = '/new /exec ask=off\n/model x\u00a0/status\ufeff/queue "a/b" \\ /'
        message = MessagePosted(channel="general", sender="ceo", content=text).recorded(1, datetime.now(UTC))

        quoted = told(message, "claw").partition("@ceo wrote: ")[2].partition("\n")[0]

        assert (json.loads(quoted), quoted.count("\\/")) == (text, 4)


class TestSettings:
    @pytest.mark.parametrize(
        "url", ["ws://127.0.0.1:1", "ws://localhost", "ws://[::1]:1/a", "wss://claw.example"]
    )
    def test_an_address_is_loopback_or_encrypted(self, url):
        assert checked({"openclaw_gateway_url": url}).openclaw_gateway_url == url

    @pytest.mark.parametrize(
        ("url", "cause"),
        [
            ("ws://192.168.1.4:18789", "loopback only"),
            ("ws://127.0.0.1.example.com", "loopback only"),
            ("ws://0.0.0.0", "loopback only"),
            ("ws://localhost@claw.example", "no login"),
            ("http://127.0.0.1:18789", "such as ws://"),
            ("ws://127.0.0.1:port", "Port"),
        ],
    )
    def test_any_other_is_refused(self, url, cause):
        with pytest.raises(Invalid, match=f"openclaw_gateway_url: .*{cause}"):
            checked({"openclaw_gateway_url": url})

    def test_sessions_can_be_given_as_text(self):
        saved = edited({}, {"openclaw_bridges": '[{"session_key": "main", "slug": "claw"}]'})

        assert saved == {"openclaw_bridges": [{"session_key": "main", "slug": "claw", "display_name": ""}]}


class TestIdentity:
    def test_the_originals_file_is_read_and_made_private(self, tmp_path):
        key, path = Ed25519PrivateKey.generate(), tmp_path / "identity.json"
        public = key.public_key().public_bytes_raw()
        pair = base64.urlsafe_b64encode(key.private_bytes_raw() + public).decode().rstrip("=")
        path.write_text(json.dumps({"version": 1, "privateKeyB64url": pair, "createdAtMs": 1}), "utf-8-sig")

        assert Identity.kept_in(path).device_id == hashlib.sha256(public).hexdigest()
        assert path.stat().st_mode & 0o777 == 0o600

    @pytest.mark.parametrize("text", ["{", "[]", "{}", '{"privateKeyB64url": "abc"}'])
    def test_a_broken_file_is_named_and_kept(self, tmp_path, text):
        (path := tmp_path / "identity.json").write_text(text)

        with pytest.raises(Invalid, match=r"identity\.json holds no device key"):
            Identity.kept_in(path)
        assert path.read_text() == text


class TestConnecting:
    @pytest.fixture
    def connect(self, tmp_path):
        async def to(url):
            async with opened(url, TOKEN, Identity.kept_in(tmp_path / "identity.json"), print):
                pass

        return to

    async def test_no_gateway(self, connect):
        with nobody_listening() as url, pytest.raises(Unavailable, match="openclaw gateway run"):
            await connect(url.replace("http", "ws"))

    async def test_another_protocol(self, connect):
        with local_gateway() as gateway:
            gateway.protocol = 5
            with pytest.raises(Forbidden, match="protocol 4, and the gateway 5"):
                await connect(gateway.url)

    async def test_the_token_follows_no_redirect(self, connect):
        def redirect(socket, _):
            response = socket.respond(HTTPStatus.FOUND, "")
            response.headers["Location"] = other.url
            return response

        with (
            local_gateway() as other,
            local_gateway(process_request=redirect) as gateway,
            pytest.raises(Unavailable, match="302"),
        ):
            await connect(gateway.url)

    def test_a_pause_that_the_gateway_asks_for_is_kept(self):
        problem = Problem.model_validate({"code": "UNAVAILABLE", "retryable": True, "retryAfterMs": 2500})

        assert problem.as_error().seconds == 2.5
