"""How many human translations change if a mock chat server gives them as its drafts.

The mock obeys every request to revise, so each edit that ufer asks for counts as a change.
"""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import common

import ufer


def start_server(references):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            system, user = (message["content"] for message in body["messages"])
            answer = references.get(user, user)
            if terms := re.search(r"inflected to fit: (\{.*?\})", system):
                answer = " ".join([*json.loads(terms[1]).values(), answer])
            data = json.dumps({"choices": [{"message": {"content": answer}}]}).encode()
            self.send_response(200)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def main(data):
    references = dict(zip(*common.news(data, "de"), strict=True))
    engine = ufer.Ufer(model=start_server(references), model_name="mock")
    results = [
        r for r in engine.translate_lines(list(references)) if r.draft == references[r.source]
    ]
    changed = sum(bool(result.changes) for result in results)
    common.show(
        "references", lines=len(results), changed_in_100=round(100 * changed / len(results), 2)
    )


if __name__ == "__main__":
    main(**vars(common.parser(__doc__).parse_args()))
