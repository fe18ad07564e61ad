"""Checks Markdown links, and every mention of a page of the manual, in the files and folders that are given."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
LOCAL_LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)\)")
# A page as the checkout holds it, as the Debian package installs it, or as a test opens it.
NAMED_PAGE = re.compile(r'(?:\bdocs/|/doc/latchkey/|DocumentationPage\(")([\w/-]+\.md(?:#[\w-]+)?)')


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub makes from the page's headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in HEADING.findall(prose(page))}


def links(file: Path) -> Iterator[tuple[Path, str]]:
    """Each target, with its anchor or an empty string."""
    if file.suffix == ".md":
        for link in LOCAL_LINK.findall(prose(file)):
            path, _, anchor = link.partition("#")
            yield (file.parent / path if path else file), anchor
    for link in NAMED_PAGE.findall(file.read_text(encoding="utf-8", errors="replace")):
        path, _, anchor = link.partition("#")
        yield Path("docs", path), anchor


def problems(file: Path) -> Iterator[str]:
    for target, anchor in links(file):
        if not target.exists():
            yield f"{file}: {target} does not exist."
        elif anchor and target.suffix == ".md" and anchor not in anchors(target):
            yield f"{file}: {target} has no heading for #{anchor}."


def main() -> None:
    files = [file for root in map(Path, sys.argv[1:]) for file in [root, *root.rglob("*")]]
    found = {problem for file in files if file.is_file() for problem in problems(file)}
    if found:
        sys.exit("\n".join(sorted(found)))


if __name__ == "__main__":
    main()
