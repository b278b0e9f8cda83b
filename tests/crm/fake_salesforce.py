"""Salesforce's token endpoint, queries and sObject rows, as its documentation describes them."""

from datetime import datetime
from email.utils import parsedate_to_datetime
from secrets import token_hex

from tests.connectors.fake import Fake, Reply
from tests.crm.soql import Malformed, Query

KEY, SECRET = "the-consumer-key", "the-consumer-secret"
DATA = "/services/data/v66.0"
OWNER, THEN = "005000000000001AAA", "2026-11-25T09:30:00.000+0000"
OWNED = {"OwnerId": OWNER, "Owner.Name": "Riley Novak", "Owner.Email": "revenue@acme.example"}
PREFIXES = {"Account": "001", "Opportunity": "006", "Task": "00T", "OpportunityStage": "01J"}
BLANK = {
    "Account": OWNED | dict.fromkeys(["Name", "Industry", "Description"]),
    "Opportunity": OWNED
    | dict.fromkeys(["Name", "AccountId", "Account.Name", "Amount", "LastActivityDate", "NextStep"])
    | {"StageName": "Proposal", "CloseDate": "2027-03-05", "IsClosed": False, "IsWon": False}
    | {"CreatedDate": THEN, "LastModifiedDate": THEN},
    "Task": OWNED
    | dict.fromkeys(["Subject", "Description", "ActivityDate", "WhatId", "AccountId"])
    | {"IsClosed": False},
    "OpportunityStage": {"ApiName": None, "IsActive": True, "SortOrder": 0},
}
WRITABLE = {
    "Task": {"Subject": str, "Description": str, "ActivityDate": str, "WhatId": str, "OwnerId": str},
    "Opportunity": {"StageName": str, "Amount": float, "CloseDate": str, "NextStep": str},
}


def error(status, code, message="", **more):
    return Reply(status, [{"message": message, "errorCode": code, **more}])


class FakeSalesforce(Fake):
    page_size = 3

    def __init__(self):
        super().__init__()
        self.rows, self.tokens, self.cursors = {name: [] for name in BLANK}, set(), {}
        for order, stage in enumerate(["Proposal", "Negotiation"]):
            self.add("OpportunityStage", ApiName=stage, SortOrder=order)
        self.account = self.add("Account", Name="Northwind Traders", Industry="Wholesale")
        self.deal = self.add_deal(Amount=175000.0)

    def add(self, kind, **values):
        row = BLANK[kind] | values | {"Id": f"{PREFIXES[kind]}{len(self.rows[kind]):012}AAA"}
        self.rows[kind].append(row)
        return row

    def add_deal(self, **values):
        account = {"AccountId": self.account["Id"], "Account.Name": self.account["Name"]}
        return self.add("Opportunity", **account | values)

    def answer(self, request):
        if request.path == "/services/oauth2/token":
            return self._token(request.form())
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            return error(401, "INVALID_SESSION_ID", "Session expired or invalid")
        match request.method, request.path.removeprefix(DATA).strip("/").split("/"):
            case "GET", ["query"]:
                return self._query(request.query["q"])
            case "GET", ["query", cursor] if cursor in self.cursors:
                return self._page(*self.cursors[cursor])
            case "POST", ["sobjects", "Task"]:
                return self._invalid("Task", request) or self._create_task(request.json())
            case "PATCH", ["sobjects", "Opportunity", deal_id]:
                return self._invalid("Opportunity", request) or self._update(deal_id, request)
        return error(404, "NOT_FOUND", "The requested resource does not exist")

    def _token(self, form):
        if form != {"grant_type": "client_credentials", "client_id": KEY, "client_secret": SECRET}:
            return Reply(400, {"error": "invalid_client", "error_description": "invalid client credentials"})
        self.tokens.add(token := token_hex())
        return Reply(200, {"access_token": token, "instance_url": self.url, "token_type": "Bearer"})

    def _query(self, text):
        try:
            query = Query(text)
        except Malformed as problem:
            return error(400, "MALFORMED_QUERY", str(problem))
        if unknown := query.named - {"Id", *BLANK[query.object]}:
            return error(400, "INVALID_FIELD", f"No such column '{min(unknown)}'")
        records = [_record(query, row) for row in query.over(self.rows[query.object])]
        return self._page(records, len(records))

    def _page(self, records, total):
        page = {"totalSize": total, "done": len(records) <= self.page_size}
        if not page["done"]:
            self.cursors[cursor := f"01g{token_hex(6)}-{self.page_size}"] = records[self.page_size :], total
            page["nextRecordsUrl"] = f"{DATA}/query/{cursor}"
        return Reply(
            200, page | {"records": records[: self.page_size]}, {"Sforce-Limit-Info": "api-usage=9/15000"}
        )

    def _invalid(self, kind, request):
        if request.headers["Content-Type"] != "application/json":
            return error(415, "UNSUPPORTED_MEDIA_TYPE")
        for name, value in request.json().items():
            if name not in WRITABLE[kind]:
                return error(400, "INVALID_FIELD", f"No such column '{name}'")
            if not isinstance(value, WRITABLE[kind][name] | None):
                return error(400, "JSON_PARSER_ERROR", f"Cannot deserialize {name}")
        return None

    def _create_task(self, values):
        deal = next((row for row in self.rows["Opportunity"] if row["Id"] == values["WhatId"]), None)
        task = self.add("Task", AccountId=deal["AccountId"] if deal else values["WhatId"], **values)
        return Reply(201, {"id": task["Id"], "success": True, "errors": []})

    def _update(self, deal_id, request):
        deal = next(row for row in self.rows["Opportunity"] if row["Id"] == deal_id)
        since = request.headers["If-Unmodified-Since"]
        if since and datetime.fromisoformat(deal["LastModifiedDate"]) > parsedate_to_datetime(since):
            return Reply(412)
        deal.update(request.json(), LastModifiedDate="2027-01-01T00:00:00.000+0000")
        return Reply(204)


def _record(query, row):
    """A parent's fields are nested, and a missing parent is null."""
    record = {"attributes": {"type": query.object}}
    for field in query.fields:
        parent, _, name = field.rpartition(".")
        if not parent:
            record[name] = row[field]
        else:
            record[parent] = row[f"{parent}Id"] and record.get(parent, {}) | {name: row[field]}
    return record
