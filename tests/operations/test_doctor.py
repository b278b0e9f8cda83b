"""`doctor`, as a process, on a sound desk and on broken ones."""

import os
import signal
import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from shutil import which
from threading import Thread

import pytest

from neuradesk.operations.doctor import checks
from neuradesk.operations.doctor.findings import examine
from tests.operations.places import Place
from tests.waiting import free_port


def by_part(output):
    return {line[6:19].strip(): f"{line[:5].strip()} {line[19:]}" for line in output.splitlines()}


def test_a_sound_desk_passes_and_each_fault_is_named_with_its_fix(tmp_path, models):
    desk = Place(tmp_path)
    desk.environment["NEURADESK_URL"] = desk.url
    with desk:
        report = by_part(desk.command("doctor"))
        assert [*report] == [check.name for check in checks.CHECKS]
        assert all(line.startswith("ok ") for line in report.values()), report
        assert by_part(desk.command("doctor", "--only", "worker")).keys() == {"worker"}
        assert not list((desk.data / "files").glob("doctor*"))
        desk.process.send_signal(signal.SIGKILL)

    (desk.data / "keys" / "signing").chmod(0o644)
    with closing(sqlite3.connect(desk.data / "neuradesk.sqlite3")) as database, database:
        database.execute("UPDATE runtime_heartbeat SET host = 'elsewhere' WHERE role = 'worker'")
        database.execute("UPDATE runtime_heartbeat SET at = '2020-01-01 00:00:00' WHERE role = 'scheduler'")
    desk.python(STALE_JOB)
    report = by_part(output := desk.failure("doctor"))
    failed = {part for part, line in report.items() if line.startswith("FAIL")}
    assert failed == {"keys", "address", "scheduler", "jobs", "directory"}
    assert "chmod" in report["keys"]
    assert "acme: The directory did not answer" in output
    assert "acme: The CRM did not answer" in output
    assert "No heartbeat" in desk.failure("doctor", "--only", "worker")

    desk.environment["NEURADESK_SIGNING_KEY"] = "x" * 40
    assert "other keys" in by_part(desk.failure("doctor"))["database"]


STALE_JOB = """
from neuradesk.core.models import Event, Job
from neuradesk.core.scope import acting_for
event = Event.across_organisations().first()
with acting_for(event.organisation):
    Job.objects.create(event=event, task="x", lane="slow", turn=0, due_at="2020-01-01T00:00Z")
"""


def test_with_servers_down_it_gives_the_real_reasons_and_no_secret(tmp_path):
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        place = Place(
            tmp_path,
            DATABASE_URL=f"postgres://desk:hunter2@127.0.0.1:{closed.getsockname()[1]}/desk",
            REDIS_URL=f"redis://:hunter2@127.0.0.1:{silent.getsockname()[1]}/0",
            XDG_CACHE_HOME=str(tmp_path / "cache"),
        )
        place.data.mkdir()
        (place.data / "files").write_text("not a folder")
        output = place.failure("doctor")
    report = by_part(output)
    assert "hunter2" not in output
    assert "Connection refused" in report["database"]
    assert "Timeout" in report["redis"]
    assert "has not been downloaded" in report["models"]
    assert report["files"].startswith("FAIL")
    assert report["worker"] == "skip Needs the database."


def test_it_does_not_set_up_a_new_installation(tmp_path, models):
    place = Place(tmp_path)
    assert "Not set up yet" in by_part(place.command("doctor"))["database"]
    assert not (place.data / "neuradesk.sqlite3").exists()


class Healthy(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()


@contextmanager
def tls_proxy(certificate, days):
    subject = ["-subj", "/CN=desk", "-addext", "subjectAltName=IP:127.0.0.1", "-days", str(days)]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{certificate}.key"]
    subprocess.run(["openssl", "req", "-x509", *subject, *key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, f"{certificate}.key")
    with HTTPServer(("127.0.0.1", free_port()), Healthy) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.skipif(not which("openssl"), reason="OpenSSL is not installed")
@pytest.mark.parametrize(
    ("days", "trusted", "level", "words"),
    [
        (90, False, "FAIL", "certificate verify failed"),
        (3, True, "warn", "Renew it"),
        (90, True, "warn", "NEURADESK_TRUSTED_PROXIES"),
    ],
)
def test_it_reads_the_certificate(tmp_path, settings, monkeypatch, days, trusted, level, words):
    with tls_proxy(tmp_path / "desk.pem", days) as settings.PUBLIC_URL:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "desk.pem") if trusted else os.devnull)
        ((_, finding),) = examine([check for check in checks.CHECKS if check.name == "address"])
    assert finding.level == level
    assert words in finding.text
