"""What only a browser shows: the search boxes, and a test that leaves a typed secret in its box."""

from playwright.sync_api import expect


def test_a_stand_in_is_picked_by_name_and_confirmed_by_the_other_admin(sign_in):
    admin = sign_in("admin")
    admin.goto("/admin/policy/")
    for field, name in (("member", "Priya Nair"), ("substitute", "Chris Diaz")):
        admin.locator(f"#id_{field} + .select2").click()
        admin.get_by_role("searchbox").last.fill(name[:4])
        admin.get_by_role("option", name=name).click()
    admin.get_by_label("First day").fill("2045-06-01")
    admin.get_by_label("Last day").fill("2045-06-30")
    admin.get_by_role("button", name="Add a stand-in").click()
    expect(admin.get_by_text("not yet in force")).to_be_visible()

    other = sign_in("admin2")
    other.goto("/approvals")
    other.get_by_text("Let Chris Diaz stand in for Priya Nair").click()
    other.get_by_role("button", name="Confirm").click()
    expect(other.get_by_text("Chris Diaz for Priya Nair")).to_be_visible()


def test_a_connection_is_tested_before_it_is_saved(sign_in):
    admin = sign_in("admin")
    admin.goto("/admin/connections/")
    admin.get_by_role("link", name="Edit or test").first.click()  # The directory comes first.
    admin.get_by_role("button", name="Test connection").click()
    expect(admin.get_by_text("It holds 11 people")).to_be_visible()
    admin.get_by_label("Secret").fill("a wrong one")
    admin.get_by_role("button", name="Test connection").click()
    expect(admin.locator("#verdict .error")).to_be_visible()
    expect(admin.get_by_label("Secret")).to_have_value("a wrong one")
