import math

from models.post import Change, Kind
from training.metrics import ChangeScores, Tally, bleu, gleu

SOURCE = ["so", "he", "go", "to", "the", "shop", "every", "day"]
REFERENCE = ["so", "he", "goes", "to", "the", "shop", "every", "day"]


def test_a_tally_weighs_precision_twice():
    tally = Tally()
    tally.add("aab", "abcd")
    assert tally.figures() == {"precision": 0.667, "recall": 0.5, "f05": 0.625, "proposed": 3, "wanted": 4}
    assert Tally().figures()["f05"] == 0


def test_bleu_is_the_mean_precision_with_a_penalty_for_brevity():
    assert bleu([(REFERENCE, SOURCE)]) == round(100 * (7 / 8 * 5 / 7 * 3 / 6 * 2 / 5) ** 0.25, 2)
    assert bleu([(REFERENCE, REFERENCE[:4])]) == round(100 / math.e, 2)


def test_gleu_also_charges_for_faults_left_standing():
    perfect = (SOURCE, REFERENCE, REFERENCE)
    assert gleu([perfect]) == 100
    assert gleu([perfect, (SOURCE, REFERENCE, SOURCE)]) == round(100 * (14 / 16 * 10 / 14 * 6 / 12 * 5 / 10) ** 0.25, 2)
    assert gleu([]) == 0


def test_changes_are_scored_by_kind():
    capital = Change("body", 0, 1, "I", Kind.CAPITALS, 0.9, "")
    wrong = Change("body", 13, 17, "cart", Kind.SPELLING, 0.9, "")
    scores = ChangeScores()
    assert scores.add("i have a red card here", "body", [wrong, capital], "I have a red card here.") == [
        (capital, True),
        (wrong, False),
    ]
    figures = scores.figures()
    assert (figures["precision"], figures["recall"]) == (0.5, 0.5)
    assert {kind: (one["proposed"], one["wanted"]) for kind, one in figures["kinds"].items()} == {
        "capitals": (1, 1),
        "punctuation": (0, 1),
        "spelling": (1, 0),
    }
    assert figures["changes"] == {
        "capitals": {"precision": 1, "proposed": 1},
        "spelling": {"precision": 0, "proposed": 1},
    }
