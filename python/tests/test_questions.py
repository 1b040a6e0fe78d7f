"""The questions that the tests of the library and of the command ask too."""

import json
from pathlib import Path

import pytest

import grundy

QUESTIONS = json.loads((Path(__file__).parents[2] / "tests/questions.json").read_text())


def answer(ask, rule, heaps):
    if ask == "period":
        found = grundy.period(rule)
        return f"{found.status} {found.preperiod or 0} {found.period or 0} {found.heaps}"
    if ask == "misere":
        return grundy.misere.outcome(rule, heaps)
    table = grundy.Table(rule, 0)
    table.reach(heaps)
    return str(table.value(heaps))


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_package_answers_and_refuses_as_the_library_does(question):
    arguments = question["ask"], question["rule"], [int(heap) for heap in question.get("heaps", [])]
    if "answer" in question:
        assert answer(*arguments) == question["answer"]
    else:
        with pytest.raises((ValueError, MemoryError), match=question["refusal"]):
            answer(*arguments)
