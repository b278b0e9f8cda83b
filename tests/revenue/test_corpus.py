"""The seeded corpus, through files and the real reader."""

from itertools import pairwise

import pytest

from neuradesk.revenue.rules.playbook import default_playbook
from neuradesk.revenue.rules.screening import screen
from neuradesk.revenue.rules.values import Code
from neuradesk.revenue.snapshots.reading import read
from tests.revenue import corpus


def review_each(exports, folder):
    """The last review, after checking that no review changes when it is run again."""
    playbook, snapshots, history = default_playbook(), [], {}
    for day, content in exports:
        path = folder / f"{day}.csv"
        path.write_bytes(content)
        snapshots.append((day, read(path.name, path.read_bytes(), playbook.stages.with_aliases)))
    for (_, old), (day, new) in pairwise(snapshots):
        result = screen(old, new, playbook, day, history)
        history = result.history
        assert screen(old, new, playbook, day, history) == result
    result.findings.sort(key=lambda each: (each.deal_id, each.code, each.field))
    return result


@pytest.mark.parametrize("today", [corpus.MID_QUARTER, corpus.QUARTER_END])
@pytest.mark.parametrize("seed", [1, 2])
def test_precision_and_recall_are_perfect_for_each_code(seed, today, tmp_path):
    exports, expected = corpus.make(seed, today)
    found = [(each.deal_id, each.code) for each in review_each(exports, tmp_path).findings]
    for code in Code:
        wanted = sorted(pair for pair in expected if pair[1] == code)
        assert len(wanted) >= 15, code
        assert [pair for pair in found if pair[1] == code] == wanted


@pytest.mark.parametrize("today", [corpus.MID_QUARTER, corpus.QUARTER_END])
def test_healthy_deals_raise_nothing(today, tmp_path):
    exports, _ = corpus.make(3, today, plots=corpus.HEALTHY)
    result = review_each(exports, tmp_path)
    assert result.findings == []
    assert len(result.history) > 800


def test_the_order_of_rows_does_not_matter(tmp_path):
    one, other = (corpus.make(4, order=order)[0] for order in (0, 10))
    assert one != other
    assert review_each(one, tmp_path) == review_each(other, tmp_path)
