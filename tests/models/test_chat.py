import shutil
import socket
import ssl
import subprocess
import time

import httpx
import msgspec
import pytest

from fogbench.errors import InputError
from fogbench.models.connection import MAX_BYTES, proxy_for, tls_context
from fogbench.models.endpoint import Sampling, Usage
from fogbench.models.faults import ProviderFault, Stopped
from fogbench.models.ledger import spend
from fogbench.models.messages import Prompt
from fogbench.models.protocols import chat
from fogbench.models.transport import warm_up
from model_calls import PROMPT, parse_reply
from server import USAGE, ModelServer, completion, error, events, in_turn, sample

GOOD = completion("observe")


def delta(finish_reason=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish_reason}]}


def fragment(arguments, name=None, **fields):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def test_the_request_holds_only_what_was_set(endpoint):
    sampling = Sampling(temperature=0, extra_body={"seed": 1, "stream": True, "model": "no"})
    endpoint = msgspec.structs.replace(endpoint, sampling=sampling)
    assert chat.request(endpoint, Prompt([]), frozenset()) == {
        "model": "example/model",
        "messages": [],
        "temperature": 0,
        "seed": 1,
    }


def test_an_exchange_is_what_went_over_the_wire(ask, server):
    warm_up([])
    exchange = ask(api_key_env=None, base_url=server.url + "/")
    [request] = server.requests
    assert (exchange.url, request.path) == (
        f"{server.url}/chat/completions",
        "/v1/chat/completions",
    )
    assert (exchange.body, exchange.reply.raw) == (request.body, GOOD["body"])
    assert "authorization" not in request.headers


FAULTS = {
    "dropped": {"drop": True},
    "torn": GOOD | {"truncate": 30},
    "hung": {"hang": True},
    "trickled": GOOD | {"trickle": 0.02},
    "html": {"body": "<html>One moment</html>"},
    "nothing": {"body": ""},
    "binary": {"body": b"\xff\xfe\x00"},
    "not gzip": GOOD | {"headers": {"content-encoding": "gzip"}},
    "deep": {"body": "[" * 100_000},
    "a list": {"body": []},
    "no choices": {"body": {"choices": []}},
    "no message": {"body": {"choices": [{"message": None}]}},
    "error in choice": {"body": {"choices": [{"message": {}, "error": {"code": 503}}]}},
    "finish error": completion(text="Go", finish_reason="error"),
    "stream cut": events(delta(content="Go")),
    "stream garbled": events("{oops", delta("stop")),
    "blank and unfinished": {"body": {"choices": [{"message": {"content": ""}}]}},
    "stream of nothing": events(delta(role="assistant"), "[DONE]"),
    "stream empty": events("[DONE]"),
    "error event": events(delta(content="Go"), {"type": "error", "message": "Oops"}, "[DONE]"),
    "error field": events(delta(content="Go"), '\n\nerror: {"code": 500}', "[DONE]"),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_retried_and_may_have_been_billed(ask, server, gate, fault):
    server.respond = in_turn(fault, GOOD)
    exchange = ask(timeout=0.4)
    assert (exchange.reply.raw, len(exchange.retries)) == (GOOD["body"], 1)
    assert spend(gate.folder)["example"].failed_calls == 1


def test_retries_are_bounded_and_a_refusal_costs_nothing(ask, server, gate):
    server.respond = in_turn(error(503, "Busy"))
    with pytest.raises(ProviderFault, match="gave up after attempt 3"):
        ask()
    assert (len(server.requests), spend(gate.folder)) == (3, {})


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "Odd request"),
        completion(text="x" * MAX_BYTES),
    ],
)
def test_some_faults_fail_one_cell_at_once(ask, server, reply):
    server.respond = in_turn(reply, GOOD)
    with pytest.raises(ProviderFault):
        ask()
    assert ask().reply.tool_calls


def test_a_server_that_is_down_is_stopped_after_three_cells(ask):
    kinds = []
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        for _ in range(4):
            with pytest.raises(ProviderFault, match="cannot connect") as fault:
                ask(base_url=f"http://127.0.0.1:{refusing.getsockname()[1]}/v1")
            kinds.append(fault.type)
    assert kinds == [ProviderFault, ProviderFault, Stopped, Stopped]


def test_failures_between_answers_stop_nothing(ask, server):
    for _ in range(5):
        server.respond = in_turn(*[error(500, "Oops")] * 3, GOOD)
        with pytest.raises(ProviderFault, match="gave up"):
            ask(patience=0)
        ask()


def test_an_outage_is_waited_out_once_the_server_has_answered(ask, server):
    server.respond = in_turn(GOOD, *[error(503, "Restarting")] * 7, GOOD)
    ask()
    assert len(ask(backoff=0.01).retries) == 7


def test_an_outage_that_goes_on_stops_the_model(ask, server):
    server.respond = in_turn(GOOD, error(503, "Gone"))
    ask()
    for _ in range(3):
        with pytest.raises(ProviderFault):
            ask()
    with pytest.raises(Stopped, match="not answering"):
        ask()


def test_a_request_that_fails_while_others_are_answered_is_no_outage(ask, server, gate, endpoint):
    def respond(request):
        gate.answered(endpoint)
        return error(500, "Oops")

    server.respond = respond
    with pytest.raises(ProviderFault, match="gave up after attempt 3"):
        ask(backoff=0.02)


def test_a_reply_that_stalls_is_dropped_at_the_timeout(ask, server):
    server.respond = in_turn(GOOD | {"trickle": 0.9})
    started = time.monotonic()
    with pytest.raises(ProviderFault, match="`timeout` of 1 s"):
        ask(timeout=1, attempts=1)
    assert time.monotonic() - started < 1.8  # when its second byte would come


def test_quirks_are_learnt_one_by_one_and_remembered(ask, server, endpoint):
    def respond(request):
        if "max_tokens" in request.body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        if "stream_options" in request.body:
            return error(400, "Unknown field: stream_options")
        return GOOD if request.body.get("stream") else sample("streaming_required")

    server.respond = respond
    assert len(ask().retries) == 3
    second = ask()
    assert (second.retries, second.body["max_completion_tokens"]) == ([], 256)
    assert second.body == chat.request(endpoint, PROMPT, frozenset(second.quirks))


def test_a_complaint_about_streaming_does_not_lock_it_on(ask, server, gate):
    server.respond = in_turn(error(400, "Streaming is disabled"), GOOD)
    with pytest.raises(Stopped):
        ask(stream=True)
    gate.reopen()
    assert "stream" not in ask().body


def test_a_quirk_that_does_not_help_stops_the_model(ask, server):
    server.respond = in_turn(sample("streaming_required"))
    with pytest.raises(Stopped):
        ask()
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "fragments",
    [
        [
            ("", "a", {"index": 0}),
            ('{"x"', "b", {"index": 1}),
            ("{}", None, {"index": 0}),
            (":1}", None, {"index": 1}),
        ],
        [("{}", "a", {"id": "1"}), ('{"x"', "b", {"id": "2"}), (":1}", "b", {"id": "2"})],
        [("{}", "a", {"index": 0}), ({"x": 1}, "b", {"index": 0})],
    ],
    ids=["interleaved", "no index", "one index"],
)
def test_a_stream_is_put_together(ask, server, fragments):
    server.respond = lambda request: events(
        delta(reasoning="H", content="\ud83d"),
        delta(reasoning="m.", content="\ude00"),
        *[fragment(arguments, name, **fields) for arguments, name, fields in fragments],
        delta("tool_calls"),
        {"choices": [], "usage": USAGE},
        {"choices": [], "usage": None},
        "[DONE]",
    )
    reply = ask(stream=True).reply
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [
        ("a", {}),
        ("b", {"x": 1}),
    ]
    assert (reply.text, reply.reasoning, reply.usage) == ("😀", "Hm.", Usage(900, 40))
    assert parse_reply(msgspec.json.decode(msgspec.json.encode(reply.raw))) == reply


STREAM = events(delta("stop", content="Go"), "[DONE]", {"choices": [], "usage": USAGE})


@pytest.mark.parametrize(
    "reply",
    [
        STREAM | {"headers": {}},
        STREAM | {"body": "\ufeff" + STREAM["body"]},
        STREAM | {"body": "\n " + msgspec.json.encode(completion(text="Go")["body"]).decode()},
    ],
    ids=["labelled as JSON", "with a BOM", "padded JSON labelled as a stream"],
)
def test_an_oddly_framed_answer_is_not_bought_again(ask, server, reply):
    server.respond = in_turn(reply)
    answer = ask().reply
    assert (answer.text, answer.usage, len(server.requests)) == ("Go", Usage(900, 40), 1)


def test_thinking_that_leaves_no_message_is_a_cut_off_turn(ask, server):
    server.respond = in_turn({"body": {"choices": [{"finish_reason": "MAX_TOKENS"}]}})
    assert (ask().reply.flags, len(server.requests)) == (["cut_off"], 1)


def test_the_key_is_scrubbed_from_logs_and_replies(ask, server, key, caplog):
    split = events(delta(content=key[:9]), delta("stop", content=key[9:]))
    server.respond = in_turn({"status": 500, "body": f"{'x' * 280}{key}"}, split)
    exchange = ask()
    assert exchange.reply.text == "[key]"
    assert key[:9] not in caplog.text + repr(exchange)


def test_a_redirect_is_not_followed(ask, server):
    with ModelServer() as elsewhere:
        server.respond = in_turn({"status": 307, "headers": {"location": elsewhere.url}})
        with pytest.raises(Stopped, match="base_url"):
            ask()
        assert elsewhere.requests == []


def test_proxies_are_honoured_except_for_loopback(ask, server, monkeypatch):
    with ModelServer() as proxy:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "inside.invalid")
        ask()
        assert (len(server.requests), proxy.requests) == (1, [])
    assert proxy_for(httpx.URL("https://outside.invalid")) == proxy.url
    for host in ("gpu.inside.invalid:8000", "localhost", "[::1]"):
        assert proxy_for(httpx.URL(f"http://{host}")) is None


@pytest.mark.parametrize("url", ["127.0.0.1/v1", "http://127.0.0.1:x", "http://a:b@127.0.0.1"])
def test_a_bad_base_url_is_named(ask, url):
    with pytest.raises(InputError, match="base_url"):
        ask(base_url=url)


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl to make a certificate")
def test_tls_is_verified_against_ssl_cert_file(ask, gate, tmp_path, monkeypatch, request):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    server = ModelServer()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    request.addfinalizer(tls_context.cache_clear)
    with server:
        url = server.url.replace("http", "https")
        with pytest.raises(Stopped, match="SSL_CERT_FILE"):
            ask(base_url=url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        tls_context.cache_clear()
        gate.reopen()
        assert ask(base_url=url).reply.tool_calls
