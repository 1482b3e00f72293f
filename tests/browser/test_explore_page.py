import json
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import tokenizer
from tests.browser.driving import choose, expect_ids, expect_step, free_port, go_to, load, serving, text_box, upload
from tokenizer import samples

SAMPLE = tokenizer.load(samples.tokenizer_path("english"))


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def summary(page):
    return page.locator(".st-key-summary")


def test_upload_type_step_and_chart(visit, shared):
    page = visit("/?text=")
    load(page, shared / "pasted" / "babyllama.txt")
    expect(summary(page)).to_contain_text("289 tokens · 254 merges")
    text_box(page).press_sequentially("The teacher reads carefully.")
    expect_ids(page, [49, 139, 170, 114, 4])
    page.keyboard.press("Escape")
    for step in range(23):
        expect_step(page, step)
        expect(page.locator(".sentence")).to_contain_text(
            f"Rank {min(map(int, page.locator('.rank').filter(has_text=re.compile('[0-9]')).all_inner_texts()))} "
        )
        page.keyboard.press("ArrowRight")
    expect(page.locator(".symbols .chip")).to_have_text(["The", "␣teacher", "␣reads", "␣carefully", "."])
    expect(page.locator(".sentence")).to_contain_text("Merging stops")
    for key, step in (("ArrowLeft", 22), ("Home", 0), ("End", 23), ("ArrowLeft", 22), (" ", 23)):
        page.keyboard.press(key)
        expect_step(page, step)

    page.locator("[data-token-id='139']").click()
    expect(page.locator(".position")).to_have_text("step 0 of 7")
    page.keyboard.press("End")
    expect(page.locator(".tree .name", has_text="␣teacher")).to_be_visible()

    go_to(page, "Statistics")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_visible()
    go_to(page, "Explore")
    expect(text_box(page)).to_have_value("The teacher reads carefully.")
    expect_ids(page, [49, 139, 170, 114, 4])


def test_the_pasted_files(visit, shared):
    page = visit()
    cases = {
        "babyllama.txt": {"The cat<|endoftext|>": [49, 119, 288], "Hello World": [11, 18, 155, 69, 24, 18, 10]},
        "spaces-in-tokens.txt": {"0 0 0!0!": [62], "0x!": [36]},
        "cut-off.txt": {"Hi there": [44, 77, 225, 88, 76, 73, 86, 73]},
    }
    for (name, texts), dropped in zip(cases.items(), (["H", "W"], ["x"], []), strict=True):
        load(page, shared / "pasted" / name)
        for text, ids in texts.items():
            text_box(page).fill(text)
            expect_ids(page, ids)
        expect(page.locator(".chip.dropped")).to_have_text(dropped)
    expect(page.get_by_test_id("stSidebar")).to_contain_text(re.compile("cut off at line 8.*no merges", re.DOTALL))

    page.get_by_text("Paste", exact=True).click()
    page.get_by_label("File content").fill((shared / "pasted" / "private-use-bytes.txt").read_text(encoding="utf-8"))
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Merge rule")
    page.get_by_role("button", name="hex", exact=True).click()
    text_box(page).fill("2e286c245a5512")
    expect_ids(page, [767])
    expect(page.locator("[data-token-id]")).to_have_text(".(l$ZU‹12›")
    page.get_by_role("button", name="bits", exact=True).click()
    expect(text_box(page)).to_have_value(re.compile("^00101110 00101000"))
    expect(page.locator(".counts")).to_contain_text("1 token · 7 bytes")


def test_markup_stays_text(visit):
    tricks = ["<img src=x>", "**a**", "</script>"]
    document = json.loads(samples.tokenizer_path("english").read_bytes())
    document["added_tokens"] += [{"id": 1257 + at, "content": content} for at, content in enumerate(tricks)]
    page = visit()
    upload(page, file("![x](y) <img src=x>.json", json.dumps(document).encode()))
    expect(summary(page)).to_contain_text("![x](y) <img src=x>.json")
    text_box(page).fill("".join(tricks))
    expected = ["<img␣src=x>", "**a**", "</script>"]
    expect(page.locator("[data-token-id]")).to_have_text(expected)
    expect(page.locator("img")).to_have_count(0)

    with page.expect_download() as picture:
        page.get_by_text("Save SVG").click()
        page.get_by_role("button", name="token strip").click()
    texts = ElementTree.parse(picture.value.path()).iter("{http://www.w3.org/2000/svg}text")
    assert [node.text for node in texts if node.text != "added"] == expected
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="offline HTML").click()
    offline = page.context.new_page()
    offline.set_content(saved.value.path().read_text(encoding="utf-8"))
    expect(offline.locator("[data-token-id]")).to_have_text(expected)


def test_a_wrong_file_is_named_and_the_work_stays(visit):
    page = visit("/?tokenizer=sample:dna&text=GATTACA")
    expect(text_box(page)).to_have_value("GATTACA")
    for content, cause in (
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n", "is a picture"),
        (b'{"city": "Oslo"}', "no vocabulary"),
    ):
        upload(page, file("tokenizer.json", content))
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(summary(page)).to_contain_text("DNA")
        expect(text_box(page)).to_have_value("GATTACA")


def test_two_halves_one_after_the_other_and_an_override(visit, shared):
    page = visit("/?text=a+day", viewport={"width": 1366, "height": 1600})  # scrolling would close the menu
    load(page, shared / "home-cs336-hex" / "tinystories_vocab.json")
    load(page, shared / "home-cs336-hex" / "tinystories_merges.txt")
    expect(summary(page)).to_contain_text("10,000 tokens · 9,743 merges")
    expect(summary(page)).not_to_contain_text("Checking")
    page.get_by_text("Change the assumptions").click()
    page.get_by_role("button", name="Apply").hover()
    choose(page, "Split pattern", "whitespace")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".chip.dropped")).to_have_text("␣")


def test_gpt2_by_name(visit, hub_file):
    hub_file("openai-community/gpt2")
    page = visit("/?text=Hello+world")
    page.get_by_text("Hub", exact=True).click()
    page.get_by_role("button", name="GPT-2").click()
    expect_ids(page, [15496, 995])


def test_first_merges_hover_ids_and_reload(visit):
    page = visit("/?text=🦉+the+teacher")
    page.locator("[data-token-id]").last.hover()
    expect(page.locator(".backdrop mark")).to_have_js_property("textContent", " teacher")
    page.get_by_label("Merges used", exact=True).fill("3")
    ids = SAMPLE.with_merges(3).encode("🦉 the teacher")
    expect_ids(page, ids)
    page.get_by_role("button", name="Forward").click()
    page.wait_for_url(re.compile("step=1"))
    page.reload()
    expect_step(page, 1)
    expect_ids(page, ids)
    page.get_by_title("Paste ids to decode them").click()
    text_box(page).fill("[104, 105]")
    expect(page.locator(".decoded")).to_have_text("Decodes to hi")


def test_right_to_left_text_keeps_its_order(visit):
    tokens = visit("/?text=a+שלום").locator("[data-token-id]")
    expect(tokens).to_have_count(10)
    lefts = [token.bounding_box()["x"] for token in tokens.all()]
    assert lefts[0] < min(lefts[2:])
    assert lefts[2:] == sorted(lefts[2:], reverse=True)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_contrast_meets_wcag_aa(visit, scheme):
    page = visit("/?step=5", color_scheme=scheme)
    expect_step(page, 5)
    ratios = page.locator(".chip, .hint, .rank, .good").evaluate_all(
        """nodes => nodes.filter(node => node.offsetParent).map(node => {
          const pen = new OffscreenCanvas(1, 1).getContext("2d"), style = getComputedStyle(node);
          const light = colour => {
            pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1);
            const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
              .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
          };
          light(style.getPropertyValue("--paper"));
          const ratio = light(style.backgroundColor) / light(style.color);
          return Math.max(ratio, 1 / ratio);
        })"""
    )
    assert len(ratios) > 30
    assert min(ratios) >= 4.5


@pytest.mark.parametrize("address", ["vocabulary", "stats", "diagnose", "compare", "train", "tour"])
def test_a_link_to_any_page_works_on_a_fresh_server(visit, address):
    with serving(samples.tokenizer_path("dna")) as (server, _):
        page = visit(f"{server}/{address}")
        expect(summary(page)).to_contain_text("dna.tokenizer.json")
        expect(page.get_by_test_id("stHeader").get_by_role("link", name="Statistics")).to_be_visible()
        expect(page).to_have_url(re.compile(f"/{address}"))


def test_a_restart_under_an_open_tab_keeps_the_text_and_asks_for_the_file(visit):
    port = free_port()
    with serving(port=port) as (server, _):
        page = visit(server)
        load(page, samples.tokenizer_path("characters"))
        text_box(page).fill("still here")
        page.wait_for_url(re.compile("still"))
    with serving(port=port):
        expect(page.get_by_text("Upload the file again")).to_be_visible()
        expect(text_box(page)).to_have_value("still here")
        expect_ids(page, SAMPLE.encode("still here"))


def test_one_visitors_work_does_not_reach_another(visit):
    first = visit()
    load(first, samples.tokenizer_path("dna"))
    text_box(first).fill("GATTACA")
    expect(first.locator(".counts")).to_contain_text("7 characters")
    second = visit()
    expect(summary(second)).to_contain_text("English")
    expect(text_box(second)).not_to_have_value("GATTACA")


def test_the_step_survives_a_page_switch_and_back_goes_back(visit):
    page = visit("/?step=5")
    expect_step(page, 5)
    load(page, samples.tokenizer_path("characters"))
    page.get_by_role("button", name="Forward").click()
    go_to(page, "Train")
    expect(page.get_by_text("Most frequent pairs")).to_be_visible()
    expect(page).to_have_url(re.compile("train.*tokenizer=file"))
    page.go_back()
    expect(text_box(page)).to_be_visible()
    expect_step(page, 1)


def test_switching_the_input_form_and_back_keeps_the_text(visit):
    page = visit("/?text=face")
    page.get_by_role("button", name="hex", exact=True).click()
    expect(page.locator(".counts")).to_contain_text("2 bytes")
    page.get_by_title("Type the input as text").click()
    expect(text_box(page)).to_have_value("face")
