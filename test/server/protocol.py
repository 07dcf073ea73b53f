# RUN: %project && python3 %s
"""The life cycle, malformed messages, and work that is overtaken."""

import time

from lsp_client import Client, encode, frame
from server_test import expect, places, read

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, CONTENT_MODIFIED = -32002, -32800, -32801
REMOVED = "cuda-migrate-removed-api"


def code(reply):
    return reply["error"]["code"]


client = Client()
expect(code(client.call("textDocument/hover")), NOT_INITIALIZED)
client.start()
expect(code(client.call("initialize", {})), INVALID_REQUEST)
expect(code(client.call("textDocument/rename", {})), NO_METHOD)
for method in ("textDocument/hover", "textDocument/codeAction", "codeAction/resolve"):
    expect(code(client.call(method, {"textDocument": 1})), INVALID_PARAMS)
expect(client.call("textDocument/codeAction", client.action_params("shut.cu"))["result"], [])

for data, wanted in [
    (frame(b"{"), PARSE_ERROR),
    (frame(b""), PARSE_ERROR),
    (frame(b'"\xff"'), PARSE_ERROR),
    (frame(b"[" * 200_000), PARSE_ERROR),
    (b"Content-Length: many\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: 99999999999\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: 30\r\n\r\n{}", PARSE_ERROR),
    (b"noise\n" + frame(b"[]"), INVALID_REQUEST),
    (frame(b"{}"), INVALID_REQUEST),
]:
    client.write(data)
    expect(code(client.call("still/there")), NO_METHOD)
    expect(code(client.reply(None)), wanted)
for method in ("didOpen", "didChange", "didSave", "didClose"):
    for params in (None, {"textDocument": {"uri": "untitled:1"}}, {"textDocument": {"uri": "%"}}):
        client.notify("textDocument/" + method, params)
for byte in encode("byte/wise", {}, id="slow"):
    client.write(bytes([byte]))
expect(code(client.reply("slow")), NO_METHOD)

# Of edits that arrive together, only the last is linted.
text = read("wait.cpp")
client.open("wait.cpp")
client.write(b"".join(client.edit_message("wait.cpp", "\n" * n + text) for n in range(1, 11)))
expect(places(client.diagnostics("wait.cpp")), [(14, REMOVED)])
expect(client.unclaimed, [])


def question(name):
    return encode("textDocument/codeAction", client.action_params("wait.cpp"), id=name)


client.write(question("overtaken") + client.edit_message("wait.cpp", text))
expect(code(client.reply("overtaken")), CONTENT_MODIFIED)
client.write(question("dropped") + encode("$/cancelRequest", {"id": "dropped"}))
expect(code(client.reply("dropped")), CANCELLED)

# An edit stops a run that is under way: this one would expand 2^60 macros.
endless = text + "#define M0\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
client.diagnostics("wait.cpp")
client.write(client.edit_message("wait.cpp", endless + "M60\n"))
automatic = client.action_params("wait.cpp", triggerKind=2)
time.sleep(0.3)
expect(client.call("textDocument/codeAction", automatic)["result"], [])
expect(places(client.edit("wait.cpp", text)), [(4, REMOVED)])

expect(client.call("shutdown")["result"], None)
expect(code(client.call("textDocument/hover")), INVALID_REQUEST)
client.notify("exit")
expect(client.process.wait(), 0)

client = Client().start()
client.process.stdin.close()
expect(client.process.wait(), 1)
