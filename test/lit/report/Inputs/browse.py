"""browse.py PAGE SCRIPT: runs the script on the page in headless Chromium, and prints its log."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HELPERS = Path(__file__).with_name("helpers.js").read_text("utf-8")

page, script = (Path(path).read_text("utf-8") for path in sys.argv[1:])
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    copy = Path(folder, "page.html")
    visit = f"<script>{HELPERS}\n{script}</script></body>"
    copy.write_text(page.replace("</body>", visit), "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile",
             "--window-size=1200,900", *["--no-sandbox"] * (os.geteuid() == 0)]
    dom = subprocess.run(["chromium", *flags, "--dump-dom", copy.as_uri()], check=True,
                         capture_output=True, encoding="utf-8", timeout=300).stdout
print(html.unescape(re.search(r'<pre id="log">(.*?)</pre>', dom, re.S)[1]))
