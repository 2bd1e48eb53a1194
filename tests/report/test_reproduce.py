import json
import math

import pytest

import bendixson as bx
from bendixson.report.papers import exhibits


def test_every_claim_is_reproduced_but_that_phc_follows_the_model():
    papers = bx.reproduce()
    assert [claim.quantity for claim in papers.claims if not claim.agrees] == ["PHC agents"]
    page = papers.to_html()
    assert all(f"Limit sets, figure {number}:" in page for number in range(1, 6))
    assert page.count("<img") == sum(len(exhibit.pictures) for exhibit in papers.exhibits) >= 15
    assert len(json.loads(json.dumps(papers.to_dict()))["claims"]) == len(papers.to_pandas())


@pytest.mark.parametrize(("computed", "agrees"), [(3.1415927, True), (3.15, False), (None, False)])
def test_a_number_agrees_only_if_it_is_close(computed, agrees):
    assert exhibits.number("a paper", "a period", math.pi, computed).agrees is agrees
