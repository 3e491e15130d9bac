"""Turns the tags of single tokens into drafts: words, capitals, marks and spaces."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from models.post import Zone
from models.sentence.caution import Caution
from models.sentence.cues import cues, function_words
from models.sentence.drafts import Draft, Rule
from models.sentence.features import Reading
from models.sentence.inflection import FORMS
from models.sentence.lexicon import Lexicon, dictionary
from models.sentence.spelling import Evidence
from models.sentence.tags import OTHER, TagSet, recase
from models.sentence.tokens import SENTENCE_ENDS, Gap, Token, gap_after, is_pronoun_i, key_of, opens_sentence

FLOOR = 0.3  # A tag that is less likely than this makes no draft.
_SURE_TYPO = 0.8  # Below this, an unknown word is as likely to be the name of some library.
_MARKS = frozenset(",.?!:;")
_DO = ("do", "does", "did")


def _is_operand(token: Token) -> bool:
    return (
        token.text.isdigit() or token.text == "-" or (len(token.text) == 1 and token.is_word and token.text not in "iI")
    )


def _runs_of_capitals(tokens: list[Token]) -> list[list[int]]:
    runs: list[list[int]] = []
    for at, token in enumerate(tokens):
        if token.is_word and token.text.isupper():
            if runs and runs[-1][-1] == at - 1 and token.gap == Gap.SPACE:
                runs[-1].append(at)
            else:
                runs.append([at])
    return [run for run in runs if len(run) > 1]


class Wording:
    """The drafts for one field. What cannot stand alone, as a full stop and the capital after it, is one draft."""

    def __init__(self, reading: Reading, chances: Mapping[str, np.ndarray], tags: TagSet, lexicon: Lexicon) -> None:
        self._reading, self._tokens, self._chances = reading, reading.tokens, chances
        self._tags, self._lexicon, self._caution = tags, lexicon, Caution(reading, lexicon)
        self._shouts = _runs_of_capitals(reading.tokens)
        self._shouted = {at for run in self._shouts for at in run}

    def drafts(self) -> Iterator[Draft]:
        yield from filter(None, map(self._unshout, self._shouts))
        makers = {
            "word": self._reword,
            "case": self._recase,
            "before": self._insert_word,
            "after": self._insert_mark,
            "space": self._respace,
        }
        for head, make in makers.items():
            for at in np.flatnonzero(self._chances[head][:, 0] < 1 - FLOOR).tolist():
                if self._tokens[at].role != "block" and at not in self._caution.reported and (draft := make(at)):
                    yield draft

    def _best(self, head: str, at: int) -> tuple[str, float]:
        """The likeliest tag other than KEEP, or OTHER if it is too unlikely."""
        chances = self._chances[head][at]
        best = int(chances[1:].argmax()) + 1
        return self._tags.heads[head][best] if chances[best] >= FLOOR else OTHER, float(chances[best])

    def _cased(self, text: str, at: int) -> tuple[str, float]:
        """The likeliest other capitals for a text in this token's place. Tags that give the same add up."""
        results: dict[str, float] = defaultdict(float)
        for tag, chance in zip(self._tags.heads["case"], self._chances["case"][at].tolist(), strict=True):
            results[recase(text, tag, self._lexicon)] += chance
        others = ((new, chance) for new, chance in results.items() if new != text and self._is_fit_case(text, new))
        return max(others, key=lambda other: other[1], default=(text, 0.0))

    def _is_fit_case(self, old: str, new: str) -> bool:
        key = key_of(old)
        if new == self._lexicon[key].official or is_pronoun_i(old):
            return True
        if new.isupper() and len(new) > 1:
            return key not in dictionary() and len(key) <= 5
        plain = old.islower() or old == old.capitalize() or old.isupper()
        return plain and (key in dictionary() or " " in key) and (len(key) > 1 or key == "a")

    def _is_name(self, text: str) -> bool:
        entry = self._lexicon[key_of(text)]
        return text == entry.official and (entry.official_share > 0.15 or text != text.capitalize())

    def _reword(self, at: int) -> Draft | None:
        token, (tag, chance) = self._tokens[at], self._best("word", at)
        suggestion = self._reading.suggestions[at]
        listed = suggestion.evidence in (Evidence.EDITORS, Evidence.LISTED)
        if listed and tag in (OTHER, "delete", "respell") and key_of(token.text) not in dictionary():
            # However the tagger would mend a known misspelling, it agrees that the word is wrong.
            tag, chance = "respell", 1 - float(self._chances["word"][at, 0])
        if tag in (OTHER, "noise") or self._caution.is_off_limits(at):
            return None
        if tag == "base" and self._is_part_of_question_form(range(max(at - 10, 0), at), "before", _DO):
            return None
        if tag == "delete":
            return self._delete_word(at, chance) if token.is_word else self._delete_mark(at, chance)

        following = self._tokens[at + 1] if self._word_follows(at) else None
        new = self._tags.rewrite(token.text, tag, suggestion.text, following.text if following else "", self._lexicon)
        if not new:
            return None
        if new.lower() in ("e.g", "i.e") and self._reading.text[token.end : token.end + 1] != ".":
            new += "."
        if token.is_mark:
            return self._replace_mark(at, new, chance)
        if tag != "respell" and not self._caution.may_reword(at, new):
            return None
        if new.lower() in ("a", "an") and new.lower() != self._article_before(at + 1):
            return None

        rule, end = Rule.WORD_FORM if tag in FORMS else Rule.WORD_CHOICE, token.end
        if tag == "join" and following:
            rule, end = Rule.JOIN, following.end
        elif tag == "respell":
            if not self._caution.may_respell(at):
                return None
            rule, chance = Rule.LISTED_MISSPELLING if listed else Rule.TYPO, chance * suggestion.share
            if not listed and chance < _SURE_TYPO:
                return None
        elif token.text[1:] != token.text[1:].lower() and not token.text.isupper():
            return None  # A name such as DataFrame has no grammar.
        cased, chance_of_case = self._cased(new, at)
        fits = chance_of_case > 0.5 and (self._is_name(cased) or cased.islower() != opens_sentence(self._tokens, at))
        return Draft(token.start, end, cased if fits else new, rule, chance)

    def _recase(self, at: int) -> Draft | None:
        token = self._tokens[at]
        if not token.is_word or self._caution.is_off_limits(at):
            return None
        new, chance = self._cased(token.text, at)
        reworded = self._chances["word"][at, 0] < 0.4 and self._reword(at)
        if token.text.isupper() and (at in self._shouted or not self._is_name(new)):
            return None  # A single word in capitals is emphasis.
        if chance < FLOOR or not self._caution.may_recase(at, new) or reworded or self._chances["code"][at, 0] < 0.5:
            return None

        opening = opens_sentence(self._tokens, at)
        if is_pronoun_i(new):
            rule = Rule.PRONOUN
        elif new.islower():
            rule = Rule.NEEDLESS_CAPITALS
        elif opening and new == new.capitalize():
            rule = Rule.OPENING
            if token.gap == Gap.LINE and self._tokens[at - 1].is_word:  # It may be one sentence, wrapped.
                chance = min(chance, 1 - float(self._chances["after"][at - 1, 0]))
        else:
            rule = Rule.NAME
            chance = min(chance, self._chance_of_whole_name(at))
        # These capitals would follow from a change of the mark before them, which then takes them along.
        if (
            rule == Rule.NAME
            and new == new.capitalize()
            and not self._is_name(new)
            and self._sentence_may_end_before(at)
        ):
            return None
        if rule == Rule.NEEDLESS_CAPITALS and token.text.istitle() and self._caution.is_title_case:
            return None
        if rule == Rule.NEEDLESS_CAPITALS and new.islower() and opening and token.gap != Gap.LINE:
            return None
        return Draft(token.start, token.end, new, rule, chance)

    def _chance_of_whole_name(self, at: int) -> float:
        """The "server" of "sql server" gets its capital only if the word before it does."""
        token, before = self._tokens[at], self._tokens[at - 1]
        ordinary = token.text in dictionary() and self._lexicon[token.text].official_share < 0.5
        if not ordinary or token.gap != Gap.SPACE or not before.is_word or not before.text.islower():
            return 1.0
        chance = 1 - float(self._chances["case"][at - 1, 0])
        return chance if chance > 0.03 else 1.0

    def _unshout(self, run: list[int]) -> Draft | None:
        """A run of capitals is lowered whole or not at all. SQL is not shouted."""
        tokens = [self._tokens[at] for at in run]
        if sum(key_of(token.text) in cues("sql") for token in tokens) > len(run) / 3:
            return None
        words, chances = [], []
        for at, token in zip(run, tokens, strict=True):
            new, chance = self._cased(token.text, at)
            stays = self._is_name(token.text) or token.text == "I" or key_of(token.text) not in dictionary()
            if stays and chance < 0.5:
                words.append(token.text)
            else:
                words.append(new)
                chances.append(chance)
        if len(chances) < 2 or min(chances) < 0.5 or any(map(self._caution.is_off_limits, run)):
            return None
        return Draft(tokens[0].start, tokens[-1].end, " ".join(words), Rule.SHOUTING, sum(chances) / len(chances))

    def _sentence_may_end_before(self, at: int) -> bool:
        return at > 0 and (self._tokens[at - 1].is_mark or self._chances["after"][at - 1, 0] < 0.8)

    def _is_part_of_question_form(self, nearby: range, head: str, tags: tuple[str, ...]) -> bool:
        """A question such as "Why it fails" needs both "does" and "fail". Either alone is wrong, so both wait."""
        columns = [number for number, tag in enumerate(self._tags.heads[head]) if tag in tags]
        return bool((self._chances[head][nearby.start : nearby.stop, columns] > 0.15).any())

    def _word_follows(self, at: int) -> bool:
        return gap_after(self._tokens, at) == Gap.SPACE and self._tokens[at + 1].is_word

    def _article_before(self, at: int) -> str:
        if at >= len(self._tokens) or self._tokens[at].zone not in (None, Zone.INLINE_CODE):
            return ""
        return self._lexicon.article_for(self._reading.suggestions[at].text or self._tokens[at].text.strip("`"))

    def _delete_word(self, at: int, chance: float) -> Draft | None:
        tokens, token = self._tokens, self._tokens[at]
        neighbours = tokens[max(at - 1, 0) : at] + tokens[at + 1 : at + 2]
        doubled = any(other.text.lower() == token.text.lower() for other in neighbours)
        if not (doubled and token.text.isalpha()) and key_of(token.text) not in function_words():
            return None
        if not doubled and self._caution.may_be_moving(at, key_of(token.text), inserted=False):
            return None
        if opens_sentence(tokens, at):
            if (
                not self._word_follows(at)
                or not tokens[at + 1].text.islower()
                or tokens[at + 1].text not in dictionary()
            ):
                return None
            return Draft(token.start, tokens[at + 1].end, tokens[at + 1].text.capitalize(), Rule.EXTRA_WORD, chance)
        stands_free = token.gap == Gap.SPACE and (gap_after(tokens, at) != Gap.NONE or tokens[at + 1].text in _MARKS)
        return Draft(tokens[at - 1].end, token.end, "", Rule.EXTRA_WORD, chance) if stands_free else None

    def _insert_word(self, at: int) -> Draft | None:
        token, (words, chance) = self._tokens[at], self._best("before", at)
        after_opener = token.gap != Gap.NONE or self._tokens[at - 1].text == "("
        if (
            words == OTHER
            or not after_opener
            or (token.is_mark and token.text not in "$@")
            or self._chances["code"][at, 2] > 0.5
        ):
            return None
        if words in _DO and self._is_part_of_question_form(
            range(at, min(at + 10, len(self._tokens))), "word", ("base",)
        ):
            return None
        if words not in ("a", "the") and "'" in key_of(token.text) and words != "i":
            return None  # "Where I'm wrong" needs more than an "am".
        if self._caution.may_be_moving(at, words, inserted=True):
            return None
        rule = Rule.MISSING_ARTICLE if words in ("a", "the") else Rule.MISSING_WORD
        parts = [{"i": "I", "a": self._article_before(at)}.get(word, word) for word in words.split()]
        if not all(parts):
            return None
        words = " ".join(parts) + " "
        if not opens_sentence(self._tokens, at) or (
            token.gap == Gap.LINE and token.text.islower() and self._tokens[at - 1].is_word
        ):
            return Draft(token.start, token.start, words, rule, chance)

        words = words[0].upper() + words[1:]
        if not token.is_word:
            return Draft(token.start, token.start, words, rule, chance)
        new, chance_of_case = self._cased(token.text, at)
        fits = chance_of_case > 0.4 and (new.islower() or self._is_name(new))
        if not fits and token.text.istitle() and not self._is_name(token.text):
            return None
        return Draft(token.start, token.end, words + (new if fits else token.text), rule, chance)

    def _insert_mark(self, at: int) -> Draft | None:
        tokens, token, (mark, chance) = self._tokens, self._tokens[at], self._best("after", at)
        gap = gap_after(tokens, at)
        beside_mark = token.text[-1] in "(,.?!:;-" or (gap <= Gap.SPACE and tokens[at + 1].text[0] in _MARKS)
        if mark == OTHER or beside_mark or token.zone in (Zone.URL, Zone.HTML, Zone.IMAGE) or token.text.endswith("$$"):
            return None
        if token.zone == Zone.QUOTATION and token.text[-2:-1] in _MARKS:
            return None
        if token.role == "title" and gap >= Gap.LINE and (mark != "?" or "how to " in self._reading.text.lower()):
            return None  # Only a title that is a whole question needs a mark.
        if gap == Gap.SPACE and all(_is_operand(other) for other in tokens[at : at + 2]):
            return None  # Spaces alone separate the entries of a cycle or a matrix.
        if mark == "-":
            joinable = token.is_word and self._word_follows(at)
            return Draft(token.end, tokens[at + 1].start, "-", Rule.HYPHEN, chance) if joinable else None
        closes_emphasis = (
            gap == Gap.NONE and tokens[at + 1].zone == Zone.MARKUP and gap_after(tokens, at + 1) >= Gap.LINE
        )
        if closes_emphasis and token.is_word:
            return Draft(token.end, token.end, mark, Rule.END_MARK, chance)
        if gap == Gap.NONE or (gap == Gap.SPACE and self._chances["code"][at + 1, 2] > 0.5):
            return None
        if token.is_mark and token.text not in (")", "%"):
            return None
        rule = Rule.COMMA if mark == "," else Rule.END_MARK if gap >= Gap.LINE else Rule.RUN_ON
        return self._with_next_capital(at, Draft(token.end, token.end, mark, rule, chance))

    def _replace_mark(self, at: int, mark: str, chance: float) -> Draft | None:
        token = self._tokens[at]
        if (
            mark not in _MARKS
            or token.text in "()"
            or (token.gap == Gap.NONE == gap_after(self._tokens, at) and token.text != ",")
        ):
            return None
        start = self._tokens[at - 1].end if token.gap == Gap.SPACE else token.start
        splits = mark in SENTENCE_ENDS and token.text == "," and gap_after(self._tokens, at) < Gap.LINE
        return self._with_next_capital(
            at, Draft(start, token.end, mark, Rule.RUN_ON if splits else Rule.WRONG_MARK, chance)
        )

    def _delete_mark(self, at: int, chance: float) -> Draft | None:
        token = self._tokens[at]
        if token.text[0] not in ",.?!:;-" or token.gap >= Gap.LINE or gap_after(self._tokens, at) == Gap.NONE:
            return None
        return self._with_next_capital(at, Draft(self._tokens[at - 1].end, token.end, "", Rule.EXTRA_MARK, chance))

    def _with_next_capital(self, at: int, draft: Draft) -> Draft | None:
        """Where the draft starts or ends a sentence inside a line, the next word's first letter goes with it."""
        tokens = self._tokens
        ended, ends = tokens[at].is_mark and tokens[at].text[0] in SENTENCE_ENDS, draft.replacement in SENTENCE_ENDS
        if ended == ends or gap_after(tokens, at) >= Gap.LINE or not tokens[at + 1].is_word:
            return draft
        following = tokens[at + 1]
        new, chance = self._cased(following.text, at + 1)
        if any(self._is_name(text) or is_pronoun_i(text) for text in (following.text, new)):
            return draft
        if following.text[0].isupper() == ends or not following.text[0].isalpha():
            return draft
        if chance < FLOOR or new[0].isupper() != ends or self._caution.is_off_limits(at + 1):
            return None
        return draft._replace(
            end=following.end, replacement=f"{draft.replacement} {new}", chance=(draft.chance + chance) / 2
        )

    def _respace(self, at: int) -> Draft | None:
        tokens, token, (tag, chance) = self._tokens, self._tokens[at], self._best("space", at)
        if tag == "add" and token.gap == Gap.NONE and self._caution.may_add_space(at):
            return Draft(token.start, token.start, " ", Rule.MISSING_SPACE, chance)
        if tag != "remove" or token.gap != Gap.SPACE or tokens[at - 1].zone == Zone.URL:
            return None
        closes = (
            token.is_mark and token.text[0] in ",.?!:;)" and (tokens[at - 1].text not in _MARKS or token.text == ")")
        )
        glued = gap_after(tokens, at) == Gap.NONE and tokens[at + 1].text[0] not in _MARKS
        if (
            glued
            and tokens[at + 1].is_word
            and closes
            and self._chances["space"][at + 1, 2] > 0.5
            and self._caution.may_add_space(at + 1)
        ):
            return Draft(tokens[at - 1].end, token.start, "", Rule.EXTRA_SPACE, chance)
        if (closes and not glued) or tokens[at - 1].text == "(":
            return Draft(tokens[at - 1].end, token.start, "", Rule.EXTRA_SPACE, chance)
        return None
