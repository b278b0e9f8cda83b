"""Finds the account that someone means. Spelling is forgiven, and a choice between two is never made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from unicodedata import normalize

from django.utils.translation import gettext as _
from rapidfuzz import fuzz

from agents.intake.corpus import familiar
from agents.intake.text import STOPS, fold, listing, written
from knowledge import encoders
from neuradesk.connectors.crm import MOST_MATCHES, AccountOverview, CrmAccount, CrmReader

MOST_NAMES, LONGEST_NAME = 4, 80
ALIKE, FRAGMENT = 85, 4
FORMS = re.compile(r"the|and|inc|ltd|llc|plc|gmbh|ag|sa|bv|co|corp|corporation|limited|company")
NO_NAME = re.compile(
    r"i|im|i'\w+|c[efiot]o|vp|sla|msa|nda|rfp|arr|crm|it|salesforce|(?:q|h|fy)\d+|(?:mon|tues|wednes|thurs|fri)day"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
)


@dataclass(frozen=True)
class Match:
    overview: AccountOverview | None = None
    remark: str = ""  # Why there is none.


def names_in(text: str) -> list[str]:
    """What may be a company's name: words with capitals, or else words that are in no vocabulary."""
    tokens = written(text)
    marked = [
        (_is_name(word, n == 0 or tokens[n - 1] in (*STOPS, "\n")), word) for n, word in enumerate(tokens)
    ]
    runs = [" ".join(word for _, word in run) for is_name, run in groupby(marked, lambda m: m[0]) if is_name]
    strange = (w for w in tokens if w.isalpha() and fold(w) not in familiar() and not encoders.knows(fold(w)))
    names = [name for run in runs if (name := run.strip("& "))] or [w for w in strange if len(w) >= FRAGMENT]
    return list(dict.fromkeys(names))[:MOST_NAMES]


def find(crm: CrmReader, names: Sequence[str], said: str = "") -> Match:
    """`said` is the text that the names came from. Raises `ConnectorError`."""
    names = [name[:LONGEST_NAME] for name in names if key_words(name)][:MOST_NAMES]
    if not names:
        return Match(remark=_("No account is named."))
    found: dict[str, CrmAccount] = {}
    is_complete = True
    for name in names:
        fitting, is_all = _candidates(crm, name, _as_typed(name, said))
        in_full = _in_full(fitting, said or name)
        found |= {account.id: account for account in in_full or fitting}
        is_complete &= is_all or bool(in_full) or not fitting
    if len(found) == 1 and is_complete and (overview := crm.overview(*found)):
        return Match(overview)
    if len(found) > 1 or not is_complete:
        choices = sorted(f"{account.name} ({account.id})" for account in found.values())[:MOST_MATCHES]
        more = [] if is_complete else [_("another")]
        return Match(remark=_("More than one account fits. Which is it: %s?") % listing(choices + more))
    return Match(remark=_("The CRM has no account like %s.") % listing([f"“{name}”" for name in names]))


def key_words(text: str) -> list[str]:
    """Without case, accents, punctuation or a company's legal form."""
    words = (re.sub(r"\W", "", fold(word)) for word in written(text.replace("-", " ")) if word != "'s")
    return [word for word in words if word and not FORMS.fullmatch(word)]


def is_in(name: str, text: str) -> bool:
    return f" {' '.join(key_words(name))} " in f" {' '.join(key_words(text))} "


def _is_name(word: str, opens_sentence: bool) -> bool:
    if NO_NAME.fullmatch(fold(word)):
        return False
    return word == "&" or (word[0].isupper() and not (opens_sentence and fold(word) in familiar()))


def _as_typed(name: str, said: str) -> str:
    """`names_in` drops accents and spaces out an "&", and a CRM would find neither."""
    typed = normalize("NFC", said)
    plain = "".join(normalize("NFD", letter)[0] for letter in typed)
    found = re.search(r"\s*".join(map(re.escape, name.split())), plain)
    return " ".join(typed[found.start() : found.end()].split()) if found else name


def _candidates(crm: CrmReader, name: str, typed: str) -> tuple[list[CrmAccount], bool]:
    """With whether there can be no others. A CRM finds only exact text, and a slip spoils one end at most."""
    first, *rest = key_words(name)
    ends = dict.fromkeys([first[:FRAGMENT], first[-FRAGMENT:]])
    for queries in ([typed], ends, rest[:1]):  # One accent can spoil both ends.
        answers = [crm.find_accounts(query) for query in queries]
        if fitting := [account for answer in answers for account in answer if _fits(name, account)]:
            return fitting, all(len(answer) < MOST_MATCHES for answer in answers)
    return [], True


def _fits(name: str, account: CrmAccount) -> bool:
    """The account's name begins with these words. "Bank" alone is not Pinecrest Bank."""
    given, own = key_words(name), key_words(account.name)
    return len(given) <= len(own) and all(fuzz.ratio(a, b) >= ALIKE for a, b in zip(given, own, strict=False))


def _in_full(accounts: list[CrmAccount], said: str) -> list[CrmAccount]:
    return [account for account in accounts if is_in(account.name, said)]
