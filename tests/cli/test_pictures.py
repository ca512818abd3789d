"""The Markdown report's pictures, drawn by Mermaid in Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_models import HOSTILE, PICTURED, named

from harness import program

MERMAID, CHROMIUM = os.environ.get("ONNXCHECK_MERMAID"), shutil.which("chromium")
pytestmark = [
    pytest.mark.skipif(not MERMAID or not CHROMIUM, reason="needs chromium, and mermaid.min.js in ONNXCHECK_MERMAID"),
    pytest.mark.skipif(program.IS_SANITIZED, reason="the pictures are the same"),
]

# The settings are GitLab's. The policy lets the page load nothing but the script beside it.
PAGE = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src file: 'unsafe-inline'; style-src 'unsafe-inline'">
<body><script src="mermaid.js"></script><script>
mermaid.initialize({startOnLoad: false, securityLevel: "strict", theme: "neutral", flowchart: {htmlLabels: true}});
async function draw(source, index) {
  const holder = document.body.appendChild(document.createElement("div"));
  holder.innerHTML = (await mermaid.render("picture" + index, source)).svg;
  const all = selector => [...holder.querySelectorAll(selector)];
  const drawn = {
    lines: all("foreignObject > div").flatMap(label => label.innerText.split("\\n")),
    tags: all("foreignObject *, a, image, script").map(element => element.localName),
    boxes: all("g.node").length,
    arrows: all("path.flowchart-link[marker-end]").length, // a loop has three paths
    marked: all("g.node").filter(box => box.querySelector('[style*="stroke-width:3px"]')).length,
  };
  holder.remove();
  return drawn;
}
(async () => {
  const results = [];
  for (const source of SOURCES)
    results.push(await draw(source, results.length).catch(error => ({error: String(error)})));
  document.body.innerHTML = "<pre></pre>";
  document.body.firstChild.textContent = JSON.stringify(results);
})();
</script>"""


def draw(sources, folder):
    shutil.copy(Path(MERMAID), folder / "mermaid.js")
    page = folder / "page.html"
    page.write_text(PAGE.replace("SOURCES", json.dumps(sources).replace("<", "\\u003c")))
    # Chromium's sandbox does not start as root.
    flags = ["--no-sandbox"] * (os.geteuid() == 0) + ["--headless", "--disable-gpu", "--disable-dev-shm-usage"]
    flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
    flags += [f"--user-data-dir={folder / 'profile'}", "--virtual-time-budget=600000", "--dump-dom"]
    browser = subprocess.run([CHROMIUM, *flags, page.as_uri()], capture_output=True, check=True, timeout=600)
    return json.loads(html.unescape(re.search(r"<pre>(\[.*\])</pre>", browser.stdout.decode())[1]))


def lines_of(source):
    """What the labels mean to say, with HTML's treatment of spaces."""
    lines = [line for label in re.findall('"(.*)"', source) for line in re.sub("</?b>", "", label).split("<br>")]
    return tidy(re.sub(r"#(\d+);", lambda code: chr(int(code[1])), line) for line in lines)


def tidy(lines):
    return sorted(" ".join(line.split()) for line in lines if line.strip())


def test_mermaid_draws_each_picture_with_its_names_as_text(write_model, onnxcheck, tmp_path):
    sources = []
    for model in [*PICTURED.values(), *map(named, HOSTILE)]:
        report = onnxcheck("--format=markdown", write_model(model)).stdout
        sources.append(re.search(r"^```mermaid\n(.*?)^```$", report, re.DOTALL | re.MULTILINE)[1])
    pictures = draw(sources, tmp_path)
    for source, picture in zip(sources, pictures, strict=True):
        assert "error" not in picture, source
        assert set(picture["tags"]) <= {"div", "span", "p", "br", "b"}, source
        assert tidy(picture["lines"]) == lines_of(source), source
        assert picture["boxes"] == len(re.findall(r"^n\d+[\[({]", source, re.MULTILINE)), source
        assert picture["arrows"] == len(re.findall(r"^n\d+-", source, re.MULTILINE)), source
        assert picture["marked"] == 1, source
    assert f"'{HOSTILE[0]}'" in pictures[len(PICTURED)]["lines"]
