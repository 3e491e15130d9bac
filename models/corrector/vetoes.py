"""Where the tagger may not act, however sure it is.

Each veto carries examples, in which ⟦…⟧ marks the text that must stay. The tests check that it stays, and that a
shipped model would touch it without the veto. A veto that no model needs any more is deleted.
"""

import re
from collections.abc import Callable
from enum import Flag, auto
from typing import NamedTuple

from models.corrector.cues import brands, cues
from models.corrector.lexicon import dictionary
from models.corrector.spelling import Evidence
from models.corrector.surroundings import Surroundings
from models.post import Zone
from models.post.tokens import Gap, gap_after, is_pronoun_i, opens_sentence

_OPERATORS = frozenset("=<>+*/%^≤≥≠∈")
_ABOUT_SPELLING = re.compile(r"spell|\btypos?\b|levenshtein|autocorrect", re.I)
_BRITISH = (
    ("([iy])s(?=e|ing|ation)", r"\1z"),
    ("our", "or"),
    ("ll(?=ed|ing|er)", "l"),
    ("re(?=s?$)", "er"),
    ("ae", "e"),
)
_PREFIX = re.compile(r"^(?:un|re|de|pre|non|sub|co|multi|auto|semi|anti|bi|quasi|hyper|meta|up)(?=\w{4})")
_UNIT = re.compile(r"[\d.]*[kmgtpµun]?i?(?:b|bit|bps|hz|wh?|v|ah?|m|s|g|l|pa)s?", re.I)


class Action(Flag):
    RESPELL = auto()
    REWORD = auto()  # Another form, or another word.
    RECASE = auto()
    REMOVE = auto()  # Delete or move.
    BESIDE = auto()  # Put a word, a mark or a space next to it.
    ALTER = RESPELL | REWORD | RECASE | REMOVE


Condition = Callable[[Surroundings, int, str], bool]  # Of a token, and the text that it would become.


class Veto(NamedTuple):
    name: str
    actions: Action
    applies: Condition
    examples: tuple[str, ...]  # Posts on Stack Overflow, unless they open with `site | `.


VETOES: list[Veto] = []


def _veto(actions: Action, *examples: str) -> Callable[[Condition], Condition]:
    def register(condition: Condition) -> Condition:
        VETOES.append(Veto(condition.__name__, actions, condition, examples))
        return condition

    return register


@_veto(
    Action.ALTER | Action.BESIDE,
    "People often write *⟦recieve⟧* by mistake.",
    "I get this error:\n\n⟦Unable to conect to mysql server⟧",
)
def reported_text(around: Surroundings, at: int, new: str) -> bool:
    return at in around.reported


@_veto(
    Action.ALTER,
    "Pass --no-⟦verfiy⟧ to skip it.",
    "I read config.⟦adress⟧ on every start.",
    "Ask @jonh about $⟦adress⟧.",
)
def stuck_to_code(around: Surroundings, at: int, new: str) -> bool:
    return around.is_in_code_clump(at)


@_veto(
    Action.RESPELL | Action.RECASE,
    "The table is called ⟦adress⟧ for some reason.",
    "I log in as the user ⟦mysql⟧ every day.",
)
def given_as_a_name(around: Surroundings, at: int, new: str) -> bool:
    text = around.tokens[at].text
    if "'" in new or new == "I" or (new == text.capitalize() and around.lexicon[text].official_share <= 0.3):
        return False
    return not cues("naming").isdisjoint(around.before(at)) or not cues("named_things").isdisjoint(around.after(at))


@_veto(
    Action.RESPELL | Action.RECASE, "Is it ⟦Javascript⟧ or JavaScript?", "He wrote that it was ⟦definately⟧ [sic] over."
)
def set_against_its_correction(around: Surroundings, at: int, new: str) -> bool:
    if new == around.tokens[at].text.capitalize() and opens_sentence(around.tokens, at):
        return False
    nearby = around.tokens[max(at - 3, 0) : at + 4]
    return (len(new) > 1 and any(token.text == new for token in nearby)) or "sic" in around.after(at, 2)


@_veto(Action.RESPELL, "My spell checker should flag ⟦recieve⟧ in this text.")
def about_spelling(around: Surroundings, at: int, new: str) -> bool:
    return bool(_ABOUT_SPELLING.search(" ".join(around.before(at, 12) + around.after(at, 12))))


@_veto(Action.RESPELL, "The file has these lines:\n\napple\n\n⟦recieve⟧\n\npear")
def alone_on_its_line(around: Surroundings, at: int, new: str) -> bool:
    return around.tokens[at].gap >= Gap.LINE <= gap_after(around.tokens, at)


@_veto(Action.RESPELL, "Can ⟦u⟧ and v be the same vertex?", "Then ⟦u⟧ can reach v in one step.")
def letter_as_a_variable(around: Surroundings, at: int, new: str) -> bool:
    if len(around.keys[at]) > 2 or "'" in new:
        return False
    others = (key for key in around.before(at, 3) + around.after(at, 3) if len(key) == 1)
    return any(key in "bcdefghjklmnopqstvwxyz" for key in others) or not {"a", "an", "the"}.isdisjoint(
        around.before(at)
    )


@_veto(
    Action.RESPELL, "I set ⟦recieve⟧ to zero:\n\n    recieve = 0", "I then check the ⟦lenght⟧ again:\n\n    lenght = 0"
)
def word_of_the_code(around: Surroundings, at: int, new: str) -> bool:
    text = around.tokens[at].text
    if _only_respaced(around, at, new):
        return False
    mixed_case = text[1:] != text[1:].lower() and not text.isupper()
    return text in around.passage.code_words or mixed_case or around.lexicon[text.lower()].code_share > 0.1


@_veto(Action.RESPELL, "I asked ⟦Jonh⟧ about it.", "We drove to ⟦Sucess⟧ last week.")
def capitalised_like_a_name(around: Surroundings, at: int, new: str) -> bool:
    token, entry = around.tokens[at], around.lexicon[new.lower()]
    if token.text.islower() or _only_respaced(around, at, new) or opens_sentence(around.tokens, at):
        return False
    if around.passage.suggestions[at].is_listed:
        return token.role != "title"
    return not (token.text.istitle() and ((entry.official_share > 0.5 and entry.posts > 200) or around.is_title_case))


@_veto(
    Action.RESPELL,
    "My ⟦formattr⟧ breaks, and formattr has no log.",
    "The TEH field is set, and I read ⟦teh⟧ value.",
)
def used_again(around: Surroundings, at: int, new: str) -> bool:
    key = around.keys[at]
    if around.uses[key] < 2 or key in dictionary():
        return False
    is_abbreviation = len(key) == 3 and key.upper() in around.texts and new.lower() != key
    return _is_unlisted(around, at) or (is_abbreviation and not _only_respaced(around, at, new))


@_veto(
    Action.RESPELL,
    "The service is ⟦containerised⟧ already.",
    "It fails after ⟦ulimit⟧ is raised.",
    "Then I ⟦unsubscribes⟧ it.",
)
def may_be_a_word(around: Surroundings, at: int, new: str) -> bool:
    """Jargon, a British spelling, a known word with a prefix, or too common to be a slip."""
    lexicon, key = around.lexicon, around.keys[at]
    if not _is_unlisted(around, at) or " " in new:
        return False
    if key in lexicon.jargon or (len(key) > 4 and key[1:] in dictionary() and key[0] != key[1]):
        return True
    if any(re.sub(british, american, key) in dictionary() for british, american in _BRITISH):
        return True
    if (stem := _PREFIX.sub("", key)) != key and stem in dictionary() and not new.endswith(stem[1:]):
        return True
    return lexicon[key].posts > 2 + lexicon[new.lower()].posts / 100


@_veto(Action.REWORD, "math | Here $x_1, x_2$ ⟦are⟧ given, and the set $A$ ⟦contain⟧ them.")
def beside_a_formula(around: Surroundings, at: int, new: str) -> bool:
    """A formula may stand for one thing or many."""
    return any(token.zone == Zone.MATH for token in around.tokens[max(at - 1, 0) : at + 2])


@_veto(Action.REWORD, "The spec requires that the server ⟦send⟧ a reply.")
def subjunctive(around: Surroundings, at: int, new: str) -> bool:
    clause = around.before(at, 8)
    return "that" in clause and not cues("demanding").isdisjoint(clause) and new.lower().startswith(around.keys[at])


@_veto(Action.REWORD, "I get several ⟦error⟧ or errors.", "It shows which users ⟦is⟧/are online.")
def one_of_alternatives(around: Surroundings, at: int, new: str) -> bool:
    return around.after(at) == ["/"] or new.lower() in around.before(at, 2) + around.after(at, 2)


@_veto(Action.REWORD, "It ⟦can not⟧ only read the file but also write it.")
def not_only(around: Surroundings, at: int, new: str) -> bool:
    return new.lower() == "cannot" and around.after(at, 2)[-1:] in (["only"], ["just"])


@_veto(Action.REWORD, "If the value is greater ⟦then⟧ zero is returned.")
def then_after_if(around: Surroundings, at: int, new: str) -> bool:
    return new.lower() == "than" and "if" in around.before(at, 8)


@_veto(Action.RECASE, "The link carries 100 ⟦Mb⟧ a second, or ⟦10Gb⟧ a day.", "The file has 20 ⟦mb⟧ of text.")
def unit(around: Surroundings, at: int, new: str) -> bool:
    """Mb is not MB."""
    tokens, text = around.tokens, around.tokens[at].text
    before = tokens[at - 1].text if at and tokens[at].gap < Gap.LINE else ""
    after_number = before[:1].isdigit() and before[-1:].isdigit()
    return (after_number or text[0].isdigit()) and bool(_UNIT.fullmatch(text))


@_veto(Action.RECASE, "Then I give ⟦A⟧ value of one.", "So when ⟦i⟧ = 3 it fails.")
def letter_as_a_symbol(around: Surroundings, at: int, new: str) -> bool:
    text = around.tokens[at].text
    return text == "A" or (len(text) == 1 and not _OPERATORS.isdisjoint(around.before(at) + around.after(at)))


@_veto(Action.RECASE, "The loop stops when ⟦i⟧ is ten.", "I add one to ⟦i⟧ and print it.", "I think ⟦i⟧ is wrong.")
def i_as_a_variable(around: Surroundings, at: int, new: str) -> bool:
    """The pronoun is a subject: it follows no preposition or article, and a verb that agrees with it comes next."""
    if around.tokens[at].text != "i":
        return False
    after = around.after(at, 2)
    if (after and after[0] in cues("not_after_pronoun")) or after in (["and", "j"], [",", "j"]):
        return True
    is_verb = bool(after) and around.lexicon.pairs.get(f"i {after[0]}", 0) > around.lexicon[after[0]].posts / 50
    return not cues("not_before_pronoun").isdisjoint(around.before(at)) and not is_verb


@_veto(
    Action.RECASE,
    "law | The defendant asked for a ⟦swift⟧ trial.",
    "pets | I keep a ball ⟦python⟧ at home.",
    "The users expect an ⟦express⟧ checkout and a ⟦swift⟧ app.",
)
def brand_or_plain_word(around: Surroundings, at: int, new: str) -> bool:
    """The lexicon is mostly of programming, so it is too thin a reason to give an everyday word capitals."""
    passage, key = around.passage, around.keys[at]
    if new.islower() or is_pronoun_i(key) or (new.istitle() and opens_sentence(around.tokens, at)):
        return False
    has_version = "".join(around.after(at))[:1].isdigit()
    if key in passage.tag_words or has_version or new in around.texts:
        return False
    if passage.programming:
        return key in cues("brand_adjectives") and around.before(at) in (["a"], ["an"])
    entry, is_ordinary = around.lexicon[key], key in dictionary() or re.fullmatch(r"[a-z]\w|[a-z]\d+", key)
    is_often_plain = bool(is_ordinary) and entry.posts >= 60 and entry.official_share <= 0.85
    return entry.official == new and (is_often_plain or key in brands())


def _is_unlisted(around: Surroundings, at: int) -> bool:
    """Whether no list calls the word either right or wrong."""
    return not around.passage.suggestions[at].is_listed and around.keys[at] not in dictionary()


def _only_respaced(around: Surroundings, at: int, new: str) -> bool:
    """Whether only spaces, marks or capitals differ, or a chat form is spelled out."""
    suggestion = around.passage.suggestions[at]
    return suggestion.evidence == Evidence.EDITORS and bool(re.search("[ '.A-Z]", suggestion.text))
