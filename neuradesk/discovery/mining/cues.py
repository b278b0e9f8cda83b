"""The English words that mark a request, a pain or talk about work."""

import re

from knowledge.index.words import terms


def any_of(pattern: str) -> re.Pattern[str]:
    """A dot in a word also stands for either apostrophe."""
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


ASKS = any_of(
    r"please|pls|kindly|(?:can|could|would) (?:you|i|we|someone|somebody)|(?:i|we)(?: would|.d) like"
    r"|(?:i|we) (?:need|want|request)|needs?|asking for|request\w*|how (?:do|can|to|much|many)|help|forgot\w*"
    r"|can.?t|cannot|unable|won.t|(?:is|does|did|not)(?:n.t| not)? work\w*|locked out|bitte|favor|merci de"
)
CHORES = any_of(
    r"access|reset|install\w*|set ?up|create|remove|delete|update|renew\w*|approv\w+|refund|unlock"
    r"|error|fail\w*"
    r"|issues?|problem\w*|broken|down|slow|missing|expired|jam\w*|crash\w*|alert|wrong|late|leak\w*|not|no"
)
MANUAL = any_of(
    r"manually|manual (?:\w+ )?(?:entry|process|step|work|task|check)s?"
    r"|(?:is|all|still|very) manual"
    r"|by hand|re-?(?:key|typ|enter)\w*|one by one"
    r"|one at a time|cop(?:y|ies|ied|ying)[ -]?(?:and |& |/)?past\w+|double[ -]entry"
    r"|(?:cop(?:y|ies|ying)(?! of)|typ(?:e|es|ing)|key(?:s|ing)?) (?:[\w-]+ ){1,7}into"
)
WAITS = any_of(
    r"(?<!any )(?<!of )(?<!as we )(?<!while we )wait(?:s|ed|ing)?"
    r"|(?:is|are|gets?|got|been) stuck|delay(?:s|ed)?|backlog"
    r"|bottlenecks?|chas(?:e|es|ing)|held up|overdue"
    r"|(?:sits?|sitting|sat) (?:in(?! on)|with|on|there|for)|pil(?:es?|ing) up"
    r"|takes? (?:forever|ages|too long)"
)
COMPLAINS = any_of(
    r"frustrat\w+|annoy\w+|complain(?:s|ed|ing)?|painful|pain|nightmare|tedious|headache|fed up|sick of"
    r"|wast(?:e|es|ing)"
    r"|error-prone|(?:lots? of|many|causes?|makes?|making) (?:mistakes|typos|errors)|(?:gets?"
    r"|got|getting) (?:lost|missed)|over and over|time-consuming"
    r"|keeps? (?:on )?(?:ask|break|fail|crash|dropp|gett|com|los|forgett|jamm)\w*|same questions?|drowning"
    r"|(?:biggest|main|real) (?:problem|issue)|slow|eats? up|killing"
)
DENIES = re.compile(
    r"\b(?:no longer|used to|no more"
    r"|(?:no|not|never|without|\w+n.t|(?:eliminate|avoid|prevent|reduce)s?)(?: \w+){0,3} $)",
    re.IGNORECASE,
)
MACHINE = re.compile(
    r"\b(?:auto(?:mated|matically|matic)?[ -](?:generated|created|ticket|message|alert|notification)"
    r"|do[ -]?not[ -]?reply|no-?reply@|nagios|zabbix|icinga|check_?mk|prtg|alertmanager|datadog|pagerduty"
    r"|threshold (?:exceeded|breached))|\b(?:UP|OK) ?-> ?[A-Z]{4}"
    r"|^\W*(?-i:ALERT|ALARM|CRITICAL|WARNING|FIRING|PROBLEM)\b|\b\w*alarm:|^\W*(?:alert|alarm"
    r"|monitoring)[:\]]",
    re.IGNORECASE,
)
BOUNCE = any_of(r"mailer-daemon|postmaster|mail delivery")
REMOVES = any_of(r"remov\w+|revok\w+|delet\w+|disabl\w+|deactivat\w+|cancel\w*|offboard\w*|uninstall\w*")
ROLES = any_of(
    r"(?:(?:line|hiring|account|office|project|store|warehouse) )?manager|supervisor|team lead"
    r"|employee|requester"
    r"|approver|new (?:hire|starter)|(?-i:HR|IT|AP)(?: team)?|finance|payroll|accounts (?:payable|receivable)"
    r"|accounting|procurement|purchasing|legal|security|facilities|(?:service|help) ?desk"
    r"|sales(?: rep)?|support"
    r"|operations|administrator|admin|clerk|controller|recruiter|technician|analyst|coordinator|customer"
    r"|supplier|vendor|dispatcher|receptionist|director|(?-i:C[EFOT]O)|people (?:team|ops)"
)
SYSTEMS = any_of(
    r"excel|spreadsheet|google sheets?|outlook|e-?mail|slack|jira|confluence|servicenow|zendesk"
    r"|salesforce|hubspot"
    r"|netsuite|quickbooks|xero|(?-i:SAP|ERP|CRM|HRIS|ADP|VPN|Teams|Sage|Workday|Notion|Concur)|bamboohr|okta"
    r"|active directory|entra|sharepoint|github|docusign|shopify|expensify|coupa"
)
WORK = frozenset(
    terms(
        """access account approval approve audit backup badge billing booking budget claim client compliance
        contract crm customer dashboard database deploy employee erp expense export finance form helpdesk hire
        hr inbox inventory invoice laptop ledger licence license login mailbox manager offboarding onboarding
        password payment payroll payslip permission portal printer procurement purchase quote reconcile refund
        reimbursement report request requisition reset salary server shipment signoff sla software spreadsheet
        staff supplier team ticket timesheet vendor vpn warehouse workflow email folder order pto shift wifi
        install monitor application department colleague excel system data appointment patient tenant
        referral delivery dispatch onboard subscription renewal candidate"""
    )
)
# These say nothing of which work is meant.
FILLER = frozenset(
    terms(
        """actually almost already always anything around average back basically bit business come currently
        day definitely dear due each even every everyone everything fine first going good great honestly hour
        kindly last least look lot make maybe mean minute month more most never next nobody ok okay one only
        other out over per pretty probably quite right roughly same say see since something sometimes spend
        still sure take thing think time today typically up usually week well within working yeah year yes
        ask urgent issue problem question request new meeting note step process procedure sop policy overview
        summary purpose scope agenda discussion level service point timing timeline owner general introduction
        item action minutes transcript call sync weekly monthly standard operating responsibility biggest two
        three four five ten twenty half morning afternoon monday tuesday wednesday thursday friday people
        write big moment provide attend ticket information assistance im ive isnt didnt dont cant doesnt"""
    )
)
# The encoder knows English, and would group other languages by their small words.
FOREIGN = any_of(
    r"de|da|dos|das|del|el|la|los|las|para|por|com|con|que|na|em|en|ao|uma?|una?|der|die|und|für|von|auf|mit"
    r"|ist|bei|zu|le|les|du|des|et|pour|favor|gentileza|bitte"
)


def subject_terms(text: str) -> list[str]:
    return [
        term
        for term in terms(FOREIGN.sub(" ", text))
        if term not in FILLER and term.isalpha() and len(term) > 1
    ]


def work_terms(text: str) -> list[str]:
    return [term for term in terms(text) if term in WORK]


def affirms(cue: re.Pattern[str], sentence: str) -> bool:
    """Unlike "we no longer type it by hand"."""
    return any(not DENIES.search(sentence[: found.start()]) for found in cue.finditer(sentence))
