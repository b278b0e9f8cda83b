"""The pipeline review in a browser."""

from playwright.sync_api import expect

from neuradesk.approvals.models import Proposal
from tests.waiting import wait_until


def test_a_deal_is_changed_once_by_keyboard_alone(desk, sign_in):
    api = desk.client("revenue")
    wait_until(lambda: api.get("/pipeline/runs").json()["results"][0]["state"] == "done", seconds=120)
    findings = api.get("/pipeline/findings?limit=200").json()["results"]
    place = next(n for n, each in enumerate(findings) if n and each["action"] == "update")
    page = sign_in("revenue")
    page.goto("/admin/revenue/findings/")
    keys, focused = page.keyboard, page.locator(".findings a:focus")
    expect(focused).to_contain_text(findings[0]["account"])

    keys.press("/")
    keys.type("are1")  # None of these is a shortcut here.
    keys.press("Escape")
    keys.press("1")  # Nor this, until the reasons are shown.
    keys.press("r")
    keys.press("w")
    keys.type("Agreed with 1 buyer")
    keys.press("Enter")  # It only leaves the note.
    keys.press("4")
    expect(page.get_by_role("status")).to_contain_text(f"Rejected: {findings[0]['account']}", timeout=30_000)
    expect(focused).to_contain_text(findings[1]["account"])

    rejected = api.get(f"/pipeline/findings/{findings[0]['id']}").json()
    assert (rejected["reason_code"], rejected["note"]) == (Proposal.Reason.values[3], "Agreed with 1 buyer")

    for _ in range(place - 1):
        keys.press("j")
    page.wait_for_url(f"**/{findings[place]['id']}/*")
    keys.press("a")
    expect(page.get_by_role("status")).to_contain_text(
        f"Approved: {findings[place]['account']}", timeout=30_000
    )
    path = f"/pipeline/findings/{findings[place]['id']}"
    wait_until(lambda: api.get(path).json()["outcome"]["status"] == "executed", seconds=60)
    assert [operation for operation, _ in desk.changes()].count("update-deal") == 1
    assert len(api.get("/pipeline/findings?limit=200").json()["results"]) == len(findings) - 2


def test_a_refused_upload_stays_chosen(sign_in):
    page = sign_in("revenue")
    page.goto("/admin/revenue/runs/new/")
    rows = b"deal_id,account,owner,stage,amount,close_date,last_activity_date,next_step\n"
    rows += b"A,Acme,Pat,Proposal,5,03/04/2045,01/01/2045,Call\n"
    page.get_by_label("Snapshot", exact=True).set_input_files(
        {"name": "deals.csv", "mimeType": "text/csv", "buffer": rows}
    )
    expect(page.get_by_label("Only this currency")).to_have_value("")
    page.get_by_role("button", name="Review", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("order of dates", timeout=30_000)
    page.get_by_label("03/04 means").select_option("day-first")
    page.get_by_role("button", name="Review", exact=True).click()
    expect(page.get_by_role("heading", name="Work and cost")).to_be_visible(timeout=60_000)
