"""Corrections of capitals, and of the spelling of names."""

from models.corrector.corrections import Correction, ErrorType
from models.corrector.cues import cues
from models.corrector.lexicon import dictionary
from models.corrector.names import Mention
from models.corrector.tagged import FLOOR, Tagged
from models.corrector.tags import OTHER
from models.corrector.vetoes import Action
from models.post.tokens import Gap, is_pronoun_i, key_of, opens_sentence

_LONGEST_PHRASE = 4  # Words, on either side.
_LONG_SHOUT = 5  # Words.


def change_case(tagged: Tagged, at: int) -> Correction | None:
    token = tagged.tokens[at]
    if not token.is_word:
        return None
    new, chance = tagged.cased(token.text, at)
    if len(token.text) > 1 and token.text.isupper() and (at in tagged.shouted or not tagged.is_name(new, at)):
        return None  # A single word in capitals is emphasis.
    if chance < FLOOR or tagged.doubt("code", at) > 0.5 or not tagged.allows(Action.RECASE, at, new):
        return None

    opening = opens_sentence(tagged.tokens, at)
    if is_pronoun_i(new):
        error_type = ErrorType.PRONOUN
    elif new.islower():
        error_type, chance = ErrorType.NEEDLESS_CAPITALS, min(chance, _chance_of_whole_phrase(tagged, at))
    elif opening and new == new.capitalize():
        error_type = ErrorType.OPENING
        if token.gap == Gap.LINE and tagged.tokens[at - 1].is_word:  # It may be one sentence, wrapped.
            chance = min(chance, tagged.doubt("after", at - 1))
    else:
        error_type, chance = _type_of_name(tagged, at, new), min(chance, _chance_of_whole_name(tagged, at))
        # These capitals would follow from a change of the mark before them, which then takes them along.
        seldom_a_name = tagged.lexicon[key_of(new)].official_share < 0.3 or not tagged.is_name(new, at)
        if new == new.capitalize() and seldom_a_name and _sentence_may_end_before(tagged, at):
            return None
    if error_type != ErrorType.OPENING and tagged.passage.suggestions[at].text and tagged.doubt("word", at) > 0.3:
        return None  # Capitals would make a misspelling look meant.
    if error_type == ErrorType.NEEDLESS_CAPITALS and token.text.istitle() and tagged.surroundings.is_title_case:
        return None
    if error_type == ErrorType.NEEDLESS_CAPITALS and opening and token.gap != Gap.LINE:
        return None
    return Correction(token.start, token.end, new, error_type, chance)


def respell_name(tagged: Tagged, mention: Mention) -> Correction | None:
    """A name of several tokens is mended whole, as "next js" and "visual studio" are."""
    first, last, name = mention
    tokens, passage = tagged.tokens, tagged.passage
    start, end = tokens[first].start, tokens[last - 1].end
    if (
        last - first == 1
        or passage.text[start:end] == name
        or max(tagged.doubt("code", at) for at in range(first, last)) > 0.5
    ):
        return None
    if passage.text[start:end].lower() == name.lower():
        wrong = [at for at in range(first, last) if passage.officials[at] not in ("", tokens[at].text)]
        chances = [tagged.cased(tokens[at].text, at)[1] for at in wrong]
        chance = sum(chances) / len(chances) if chances and min(chances) >= FLOOR else 0
    else:
        respaced = (tagged.chance("word", at, "join", "delete", "respell", OTHER) for at in range(first, last))
        recased = (tagged.doubt("case", at) for at in range(first + opens_sentence(tokens, first), last))
        chance = max(*respaced, *recased, tagged.chance("after", first, "-"))
    allowed = chance >= 0.5 and tagged.allows(Action.RECASE, first, name)
    return Correction(start, end, name, ErrorType.NAME, chance) if allowed else None


def unshout(tagged: Tagged, run: list[int]) -> Correction | None:
    """A run of capitals is lowered whole or not at all. SQL is not shouted."""
    tokens = [tagged.tokens[at] for at in run]
    if sum(key_of(token.text) in cues("sql") for token in tokens) > len(run) / 3:
        return None
    words, chances = [], []
    for at, token in zip(run, tokens, strict=True):
        new, chance = tagged.cased(token.text, at)
        stays = tagged.is_name(token.text, at) or token.text == "I" or key_of(token.text) not in dictionary()
        if stays and chance < 0.5:
            words.append(token.text)
        else:
            words.append(new)
            chances.append(chance)
    # Alone, a word such as NEVER may be emphasis. In a long run it is not, so there the surer half speaks for all.
    chances = sorted(chances)[len(chances) // 2 if len(chances) >= _LONG_SHOUT else 0 :]
    if len(chances) < 2 or min(chances) < 0.5 or not all(tagged.allows(Action.REMOVE, at) for at in run):
        return None
    return Correction(tokens[0].start, tokens[-1].end, " ".join(words), ErrorType.SHOUTING, sum(chances) / len(chances))


def _type_of_name(tagged: Tagged, at: int, new: str) -> ErrorType:
    """The tagger is far surer of some sorts than of others, so each is calibrated apart."""
    key = tagged.passage.keys[at]
    if new.isupper() and len(key) <= 3 and tagged.lexicon[key].official_share < 0.9:
        return ErrorType.ABBREVIATION
    if new != tagged.passage.officials[at]:
        return ErrorType.PROPER_NOUN
    return ErrorType.BRAND if key in dictionary() and tagged.lexicon[key].official_share < 0.6 else ErrorType.NAME


def _chance_of_whole_name(tagged: Tagged, at: int) -> float:
    """The "server" of "sql server" gets its capital only if the word before it does."""
    token, before = tagged.tokens[at], tagged.tokens[at - 1]
    ordinary = token.text in dictionary() and tagged.lexicon[token.text].official_share < 0.5
    if not ordinary or token.gap != Gap.SPACE or not before.is_word or not before.text.islower():
        return 1.0
    chance = tagged.doubt("case", at - 1)
    return chance if chance > 0.03 else 1.0


def _chance_of_whole_phrase(tagged: Tagged, at: int) -> float:
    """The words of "Speech Recognition" lose their capitals together. A neighbour that is plainly a name has no say."""
    tokens, chances = tagged.tokens, [1.0]
    for step, limit in ((-1, -1), (1, len(tokens))):
        for near in range(at + step, limit, step)[:_LONGEST_PHRASE]:
            is_joined = tokens[max(near, near - step)].gap == Gap.SPACE and not opens_sentence(tokens, near)
            if not is_joined or not tokens[near].text.istitle() or tagged.doubt("case", near) < FLOOR:
                break
            chances.append(tagged.doubt("case", near))
    return min(chances)


def _sentence_may_end_before(tagged: Tagged, at: int) -> bool:
    return at > 0 and (tagged.tokens[at - 1].is_mark or tagged.doubt("after", at - 1) > 0.2)
