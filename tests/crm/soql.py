"""The part of SOQL that the connector uses, read as strictly as Salesforce's reference describes it."""

import re

TOKEN = re.compile(r"\s*('(?:[^'\\\n\r]|\\.)*'|[A-Za-z][\w.]*|\d+|[=,])", re.ASCII)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}
WILDCARDS = {"%": ".*", "_": "."}


class Malformed(Exception):
    pass


class Query:
    def __init__(self, text):
        self._left = []
        while text:
            if not (token := TOKEN.match(text)):
                raise Malformed(f"unexpected token: {text[:20]}")
            self._left.append(token[1])
            text = text[token.end() :]
        self._expect("SELECT")
        self.fields = self._list(self._next, ",")
        self._expect("FROM")
        self.object = self._next()
        self.conditions = self._list(self._condition, "AND") if self._took("WHERE") else []
        self.order = self._list(self._ordering, ",") if self._took("ORDER", "BY") else []
        self.limit = int(self._next()) if self._took("LIMIT") else None
        if self._left or len(set(self.fields)) < len(self.fields):
            raise Malformed("unexpected token, or a field selected twice")

    @property
    def named(self):
        return {*self.fields, *(field for field, _ in (*self.conditions, *self.order))}

    def over(self, rows):
        rows = [row for row in rows if all(holds(row[field]) for field, holds in self.conditions)]
        for field, nulls_last in reversed(self.order):
            rows.sort(key=lambda row: ((row[field] is None) == nulls_last, str(row[field]).casefold()))
        return rows[: self.limit]

    def _condition(self):
        field, operator, value = self._next(), self._next(), self._next()
        if operator == "=" and value in ("true", "false"):
            return field, lambda held: held is (value == "true")
        if operator not in ("=", "LIKE") or not value.startswith("'"):
            raise Malformed(f"unexpected token: {operator} {value}")
        pattern = re.compile(_pattern(value[1:-1], operator == "LIKE"), re.DOTALL | re.IGNORECASE)
        return field, lambda held: bool(pattern.fullmatch(held or ""))

    def _ordering(self):
        return self._next(), self._took("NULLS", "LAST")

    def _list(self, read, separator):
        found = [read()]
        while self._took(separator):
            found.append(read())
        return found

    def _next(self):
        if not self._left:
            raise Malformed("unexpected end")
        return self._left.pop(0)

    def _took(self, *words):
        if is_next := tuple(self._left[: len(words)]) == words:
            del self._left[: len(words)]
        return is_next

    def _expect(self, word):
        if not self._took(word):
            raise Malformed(f"expected {word}")


def _pattern(literal, is_like):
    pattern = ""
    for slash, letter in re.findall(r"(\\?)(.)", literal, re.DOTALL):
        if is_like and letter in WILDCARDS:
            pattern += re.escape(letter) if slash else WILDCARDS[letter]
        elif slash and letter.lower() not in ESCAPES:
            raise Malformed(f"invalid escape: {letter}")
        else:
            pattern += re.escape(ESCAPES[letter.lower()] if slash else letter)
    return pattern
