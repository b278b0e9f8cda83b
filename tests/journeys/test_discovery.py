"""Discovery on a real desk: in a browser, as a command, and killed halfway."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from neuradesk.discovery.studies.starting import SAMPLES
from tests.discovery.studies import ASKS, NO_SIGNAL, states
from tests.running_desk import Desk
from tests.waiting import wait_until

FILES = {
    "a.csv": ASKS,
    "b.txt": NO_SIGNAL,
    "slow-1.txt": NO_SIGNAL,
    "slow-2.txt": NO_SIGNAL,
    "z.txt": NO_SIGNAL,
}
TWICE_ONLY_IF_CUT_SHORT = {name: 2 if name.startswith("slow") else 1 for name in FILES}
PATIENCE = 90


def discover(desk, *arguments):
    return desk.spawn("discover", "--org", "acme", *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_from_a_folder_to_a_request_type(sign_in):
    page = sign_in("admin")
    page.goto("/admin/discovery/")
    page.get_by_label("Choose a whole folder").check()
    page.get_by_label("Files", exact=True).set_input_files(SAMPLES)
    page.get_by_role("button", name="Make a blueprint").click()
    expect(page.get_by_text("The fastest win")).to_be_visible(timeout=PATIENCE * 1000)

    page.get_by_role("link", name="samples/new-hire-laptop-sop.md").locator("visible=true").last.click()
    expect(page.get_by_role("dialog").locator("mark")).to_be_visible()
    page.keyboard.press("Escape")

    last = page.locator(".ranked details").last
    moved = last.get_attribute("id")
    last.locator("summary").click()
    last.get_by_label("Times a month").fill("5000")
    page.keyboard.press("Enter")
    expect(page.locator(".ranked details").first).to_have_id(moved)
    expect(page.locator(f"#{moved}").get_by_label("Times a month")).to_be_focused()

    for summary in page.locator(".ranked details:not([open]) summary").element_handles():
        summary.click()
    page.get_by_role("link", name="Add the request type").first.click()
    page.get_by_label("Queue").select_option(index=1, force=True)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added successfully")).to_be_visible()


def test_the_command_beside_a_running_desk(desk, tmp_path):
    (tmp_path / "asks.csv").write_bytes(ASKS)
    (tmp_path / "bad.pdf").write_bytes(b"no")
    command = discover(desk, tmp_path, "--days", "2", "--json")
    output, errors = command.communicate()
    blueprint = json.loads(output)
    assert command.returncode == 1
    assert "bad.pdf: " in errors
    assert states(blueprint).keys() == {"(tickets)", "asks.csv", "bad.pdf"}
    assert blueprint["opportunities"][0]["sources"][0].keys() >= {"file", "locator", "quote"}
    assert desk.client("admin").get(f"/blueprints/{blueprint['id']}").json()["status"] == "ready"


@pytest.fixture
def held(tmp_path, new_demo):
    (tmp_path / "hold").touch()
    (tmp_path / "begun.txt").touch()
    settings = {"DJANGO_SETTINGS_MODULE": "tests.discovery.held_settings"}
    with Desk(tmp_path, new_demo, PYTHONPATH=str(Path(__file__).parents[2]), **settings) as desk:
        yield desk


def begun(desk):
    return Counter((desk.folder / "begun.txt").read_text().split())


def wait_until_both_are_held(desk):
    """An organisation has two threads, so by then the two files before them are finished."""
    wait_until(lambda: {"slow-1.txt", "slow-2.txt"} <= begun(desk).keys(), seconds=PATIENCE)


def kill(desk, process):
    process.kill()
    process.wait()
    (desk.folder / "hold").unlink()


@pytest.mark.timeout(300)
def test_a_killed_worker_resumes_and_redoes_no_finished_file(held):
    admin = held.client("admin")
    made = admin.post("/blueprints", files=[("files", each) for each in FILES.items()]).json()
    wait_until_both_are_held(held)
    assert held.client("employee").ask("My mouse is broken")["status"] == "escalated"
    other = held.client("admin@globex.example")
    theirs = other.post("/blueprints", files={"files": ("theirs.csv", ASKS)}).json()
    wait_until(lambda: other.get(f"/blueprints/{theirs['id']}").json()["opportunities"], seconds=PATIENCE)
    assert "z.txt" not in begun(held)

    kill(held, held.process)
    held.start()
    wait_until(lambda: admin.get(f"/blueprints/{made['id']}").json()["opportunities"], seconds=PATIENCE)
    assert begun(held) == TWICE_ONLY_IF_CUT_SHORT | {"theirs.csv": 1}


@pytest.mark.timeout(300)
def test_a_killed_command_resumes_with_no_desk_running(held):
    held.stop()
    (folder := held.folder / "files").mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    with discover(held, folder) as first:
        try:
            wait_until_both_are_held(held)
        finally:
            kill(held, first)

    output, errors = (second := discover(held, folder)).communicate()
    assert second.returncode == 0, errors
    assert output.startswith("# a.csv and 4 more files")
    assert "toner" in output
    assert begun(held) == TWICE_ONLY_IF_CUT_SHORT
