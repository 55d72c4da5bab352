"""A scorekeeper's thumb on the page."""

from playwright.sync_api import expect


class Phone:
    def __init__(self, page):
        self.page, self.rows = page, page.locator("#teams li")

    def tap(self, *labels):
        for label in labels:
            self.page.get_by_role("button", name=label, exact=True).click()

    def start(self, kind, teams):
        self.page.get_by_role("button", name=kind).first.click()
        self.add(teams)

    def add(self, teams):
        for team in teams:
            self.page.get_by_placeholder("The team's name").fill(team)
            self.page.keyboard.press("Enter")
        self.tap("Close")

    def row(self, team):
        return self.rows.filter(has=self.page.get_by_text(team, exact=True))

    def cell(self, team):
        return self.row(team).locator("strong")

    def choose(self, *teams):
        """Not with a real tap, since the page would take a quick next one nearby for a double tap."""
        for team in teams:
            self.row(team).locator(".team").dispatch_event("click")

    def type(self, text):
        for key in text:
            self.page.locator(f"#keys [value='{key}']").click()
        self.page.locator("#save").click()

    def enter(self, team, text):
        self.choose(team)
        self.type(text)

    def has_saved(self):
        expect(self.page.locator("#status")).to_have_text("All saved")
