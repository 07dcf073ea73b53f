# RUN: %project && python3 %s
"""Findings in headers, and headers that change under an open file."""

import os

from lsp_client import Client, uri
from server_test import expect, places, read, write

BAD_FREE = [(5, "cuda-bad-free")]
header, source = read("release.h"), read("release.cpp")
client = Client().start()

# The template is wrong only for its caller, which is not open.
(shown,) = client.open("release.h")
expect(places([shown]), BAD_FREE)
expect(shown["relatedInformation"][0]["location"]["uri"], uri("release.cpp"))
expect(places(client.edit("release.h", "\n" + header)), [(6, "cuda-bad-free")])
expect(client.close("release.h"), [])

# The other way round: the header is not open.
expect(client.open("release.cpp"), [])
expect(places(client.diagnostics("release.h")), BAD_FREE)
write("release.h", header.replace("free(items)", "(void)items"))
expect(client.diagnostics("release.h"), [])
write("release.h", header)
expect(places(client.diagnostics("release.h")), BAD_FREE)

# Both are open: the finding shows once, and an unsaved edit of one reaches the other.
expect(places(client.open("release.h")), BAD_FREE)
expect(client.edit("release.cpp", source.replace("cudaMalloc(&items, 64)", "items = 0")), [])
expect(client.diagnostics("release.h"), [])
client.edit("release.h", "")
expect(places(client.diagnostics("release.cpp")), [(7, "cutidy-unread-file")])
client.close("release.h")
expect(client.diagnostics("release.cpp"), [])
client.edit("release.cpp", source)
expect(places(client.diagnostics("release.h")), BAD_FREE)

# Findings go to the name under which the editor has the file open.
os.symlink("release.h", "link.h")
expect(places(client.open("link.h") or client.diagnostics("link.h")), BAD_FREE)
expect(client.diagnostics("release.h"), [])

# A header that the build generates later.
expect(
    places(client.open("late.cu", '#include "generated.h"\nint count() { return generated; }\n')),
    [(1, "cutidy-unread-file")],
)
write("generated.h", "constexpr int generated = 1;\n")
expect(client.diagnostics("late.cu"), [])
client.stop()
