"""A real OTLP/HTTP receiver on loopback, which decodes the protobuf that it is sent."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Collector(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.hangs, self.closing = 200, False, Event()
        self.spans, self.requests, self.raw = [], [], b""
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def named(self, prefix):
        return [span for span in self.spans if span.name.startswith(prefix)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        server.requests.append((self.path, self.headers))
        if server.hangs:
            server.closing.wait(60)
            return
        if server.status == 200:
            server.raw += body
            server.spans += decoded(body)
        self.send_response(server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        pass


def decoded(body):
    for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
        for span in (span for scope in batch.scope_spans for span in scope.spans):
            yield SimpleNamespace(
                name=span.name,
                trace=span.trace_id.hex(),
                id=span.span_id.hex(),
                parent=span.parent_span_id.hex(),
                milliseconds=(span.end_time_unix_nano - span.start_time_unix_nano) / 1e6,
                failed=span.status.code == span.status.STATUS_CODE_ERROR,
                attributes=plain(span.attributes),
                resource=plain(batch.resource.attributes),
            )


def plain(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}
