"""The manual's links lead somewhere, and the C names that it uses exist."""

import re
import unittest

from harness import SOURCE

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*`", lambda code: "" if "\n" in code[0] else code[0].replace("](", ""),
                  page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


class Docs(unittest.TestCase):
    def test_links_lead_to_files_and_headings(self):
        broken = [(page.name, path.name, anchor) for page in PAGES for path, anchor in links(page)
                  if not path.exists() or anchor and anchor not in anchors(path)]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES[1:]) - {path for path, _ in links(PAGES[0])}, set())

    def test_c_names_are_in_the_headers(self):
        name = re.compile(r"\b(?:esk|ESK)_\w+")
        headers = [*SOURCE.glob("include/esker/*.h"), *SOURCE.glob("src/*/*.h")]
        known = {each for header in headers for each in name.findall(header.read_text())}
        self.assertEqual({(page.name, each) for page in PAGES for each in name.findall(page.read_text())
                          if each not in known}, set())


if __name__ == "__main__":
    unittest.main()
