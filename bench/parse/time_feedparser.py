"""Prints the CPU milliseconds that feedparser takes over the given files, and the articles it finds."""

import io
import sys
import time
from pathlib import Path

import feedparser

bodies = [Path(name).read_bytes() for name in sys.argv[1:]]
start = time.process_time()
articles = sum(len(feedparser.parse(io.BytesIO(body), sanitize_html=True).entries) for body in bodies)
print((time.process_time() - start) * 1000, articles)
