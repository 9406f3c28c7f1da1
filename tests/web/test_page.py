"""In a real Chromium. Every test fails on a console error or a request to another host."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

import sceneseek

expect.set_options(timeout=30_000)
CASTLE = [
    [(80, 420), (80, 140), (110, 140), (110, 170), (140, 170), (140, 140), (170, 140),
     (170, 250), (340, 250)],
    [(340, 250), (340, 140), (370, 140), (370, 170), (400, 170), (400, 140), (430, 140),
     (430, 420), (80, 420)],
    [(220, 420), (220, 340), (255, 310), (290, 340), (290, 420)],
]  # fmt: skip
DROP = """([bytes, kind]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "a.png"));
    dispatchEvent(kind === "drop" ? new DragEvent(kind, { dataTransfer: data })
                                  : new ClipboardEvent(kind, { clipboardData: data }));
}"""


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, site):
    faults = []
    with browser.new_context(
        base_url=site, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        own = context.new_page()
        own.on("console", lambda said: said.type == "error" and faults.append(said.text))
        own.on("pageerror", lambda error: faults.append(error))
        own.on("dialog", lambda dialog: faults.append(dialog) or dialog.dismiss())
        own.on("request", lambda asked: site in asked.url or faults.append(asked.url))
        yield own
    assert not faults


def names(page):
    return page.locator(".card strong")


def loaded(image, pattern):
    expect(image).to_have_attribute("src", re.compile(pattern))
    expect(image).to_have_js_property("naturalWidth", 640)
    expect(image).to_have_js_property("complete", True)
    return image.screenshot()


def test_a_text_search_by_keyboard_is_pythons_and_can_be_shared(page, site_library):
    page.goto("/")
    expect(page.get_by_role("heading", name="Search 9 scenes")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("two beds\n")
    expected = [
        r.path.rpartition("/")[2]
        for r in sceneseek.search("two beds", library=site_library)[0].results
    ]
    expect(names(page)).to_have_text(expected)
    page.reload()
    expect(names(page)).to_have_text(expected)
    first = page.locator(".card .open").first
    while not first.evaluate("link => link === document.activeElement"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Why it scores")
    page.keyboard.press("Escape")
    expect(first).to_be_focused()
    expect(page).to_have_url(re.compile(r"\?text=two\+beds$"))


@pytest.mark.parametrize("how", ["choose", "drop", "paste"])
def test_a_picture_is_a_query(page, demo, how):
    page.goto("/")
    expect(names(page).first).to_be_visible()
    if how == "choose":
        page.locator("#file").set_input_files(demo / "sketch.png")
    else:
        page.evaluate(DROP, [list((demo / "sketch.png").read_bytes()), how])
    expect(page.locator("#status")).to_contain_text("Seen as castle")
    page.reload()
    expect(names(page).first).to_have_text("castle.glb")


def test_results_follow_each_stroke_and_the_address_keeps_the_drawing(page):
    page.goto("/")
    page.get_by_role("button", name="Draw").click()
    box = page.locator("canvas").bounding_box()
    for stroke in CASTLE:
        with page.expect_response("**/api/search*"):
            for number, point in enumerate(stroke):
                page.mouse.move(
                    *(box[k] + v * box["width"] / 512 for k, v in zip("xy", point, strict=True))
                )
                if not number:
                    page.mouse.down()
            page.mouse.up()
    expect(names(page).first).to_have_text("castle.glb")
    page.reload()
    expect(names(page).first).to_have_text("castle.glb")
    page.locator("canvas").focus()
    for key in ("Space", "ArrowUp", "Space"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"sketch=(\w+\.){3}\w{8}$"))
    page.get_by_role("button", name="Undo").click()
    expect(page).to_have_url(re.compile(r"sketch=(\w+\.){2}\w+$"))


def test_the_explanation_and_the_viewer(page, site_library):
    page.goto("/?text=a bedroom with a lamp on a desk")
    page.locator(".card .open").first.click()
    best, dialog = (
        sceneseek.search("a bedroom with a lamp on a desk", library=site_library)[0].results[0],
        page.locator("dialog"),
    )
    expect(dialog).to_contain_text(best.explanation.text)
    bars = map(float, dialog.locator(".terms .figure").all_inner_texts())
    assert sum(bars) == pytest.approx(best.score, abs=0.04)
    expect(dialog.locator(".ballot")).to_have_count(4)
    expect(dialog.get_by_alt_text("The objects, with an arrow")).to_have_js_property(
        "naturalWidth", 760
    )
    frame = dialog.locator(".viewer img")
    outlined = loaded(frame, "objects=")
    for chip in dialog.locator("button.chip[aria-pressed=true]").element_handles():
        chip.click()
    plain = loaded(frame, r"zoom=1&size=640")
    frame.drag_to(frame, source_position={"x": 300, "y": 200}, target_position={"x": 200, "y": 200})
    assert outlined != plain != loaded(frame, r"turn=35&.*size=640")
    page.keyboard.press("ArrowLeft")
    loaded(frame, "turn=50")
    dialog.get_by_role("button", name="Copy path").click()
    assert page.evaluate("navigator.clipboard.readText()") == best.path
    dialog.get_by_role("link", name="More like this").click()
    expect(names(page).nth(1)).to_have_text("twin_bedroom.glb")


def test_the_tree_leads_to_scenes_and_filters_narrow_them(page):
    page.goto("/?page=tree")
    page.locator(".tree").get_by_role("link", name="kitchen").click()
    expect(page.locator(".distribution h2")).to_contain_text("kitchen.n.01")
    page.get_by_role("link", name="stove in kitchen: 1 of 1").click()
    expect(names(page)).to_have_text(["kitchen.glb"])
    page.goto("/?page=library&with=bed")
    expect(names(page)).to_have_text(["bedroom.glb", "twin_bedroom.glb"])
    page.get_by_label("Without an object").select_option("desk")
    expect(names(page)).to_have_text(["twin_bedroom.glb"])
    page.go_back()
    expect(names(page)).to_have_count(2)


def test_a_class_is_corrected_and_taken_back(page):
    page.goto("/?page=library&class=forest")
    page.locator(".card .open").click()
    page.get_by_label("Its class").fill("park")
    page.get_by_role("button", name="Correct").click()
    expect(page.locator("dialog")).to_contain_text("Now: park (as corrected)")
    page.locator("dialog").get_by_role("button", name="Undo").click()
    expect(page.locator("dialog")).to_contain_text("Now: forest")


def test_markup_stays_text_and_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/?text=a windmill <script>alert(1)</script>")
    expect(names(page).first).to_have_text("<img src=x onerror=alert(1)>.glb")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".card .open").first.click()
    expect(page.locator("#name")).to_have_text("<img src=x onerror=alert(1)>.glb")
    assert page.locator("img[src=x]").count() == 0
