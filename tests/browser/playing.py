"""Using a playground as a reader does, in the book or in JupyterLab."""

import re

from playwright.sync_api import expect

from kernelcourse.playgrounds.catalogue import KINDS, reply
from kernelcourse.playgrounds.state import EXTENT

PATIENCE = 120_000  # milliseconds


def started(page, name):
    root = page.locator(f"#playground-{name}")
    if root.get_attribute("data-state") != "ready":
        root.get_by_role("button", name="Start").click()
    expect(root).to_have_attribute("data-state", re.compile("ready|failed"), timeout=PATIENCE)
    assert root.get_attribute("data-state") == "ready", root.locator(".kc-status").text_content()
    return root


def press(root, words):
    root.get_by_role("button", name=words, exact=True).click()


def link_of(root):
    expect(root).not_to_have_attribute("aria-busy", "true", timeout=PATIENCE)
    return re.search(r'\?[^"]*', root.locator("[name=address]").input_value())[0]


def state_of(root):
    name = root.get_attribute("id").removeprefix("playground-")
    return KINDS[name].rules.read_link(name, link_of(root))


def numbers_of(root):
    link_of(root)
    return root.locator("dd").all_text_contents()


def assert_agrees_with_native_python(root):
    native = reply(root.get_attribute("id").removeprefix("playground-"), state_of(root))
    assert numbers_of(root) == native["numbers"]
    assert root.locator(".kc-message").text_content() == native["message"]
    assert root.locator(".kc-in-print").text_content() == native["settings"]
    assert root.locator(".kc-point").count() == len(native["state"]["points"])


def on_screen(root, place):
    box = root.locator(".kc-board").bounding_box()
    across, up = (0.5 + place[0] / EXTENT[0] / 2, 0.5 - place[1] / EXTENT[1] / 2)
    return box["x"] + across * box["width"], box["y"] + up * box["height"]


def centre(root):
    root.locator(".kc-board").evaluate(
        "(board) => board.scrollIntoView({block: 'center', behavior: 'instant'})"
    )


def drag(root, row, place, steps=5):
    centre(root)
    mouse = root.page.mouse
    mouse.move(*on_screen(root, state_of(root).points[row]))
    mouse.down()
    mouse.move(*on_screen(root, place), steps=steps)
    mouse.up()
