"""What stays as it is although the tagger took it for mathematics: labels, dates, units, part numbers and code."""

import re
from collections import Counter
from dataclasses import dataclass

from models.latex.atoms import FORMULA
from models.latex.tables import typed_forms, words
from models.post import Site

_CODE = re.compile(
    r":= ?\(?[\w, ]{1,20}\)? ?->|==(?!>)|\+\+|[-+*/]=\s|\s<-\s|&&"
    r"|\)[ \t]*[{;][ \t]*$|\w\(\)|\w\.[A-Za-z]\w{1,30}\(|\b[A-Z][a-z]{1,30}\["
    r"|\b(?:int|var|for) ?\(? ?\w{1,30} ?=[^;]{0,80};"
)
_CODE_LINE = re.compile(
    r"(?:[;{]|\b(?:then|do)|^[ \t]*(?:\}|end|begin|else|return\b.*|(?:for|while|if|def) .*:)) {0,8}\r?$", re.M
)
_INDENTED_STATEMENT = re.compile(
    r"^(?: {4,40}|\t{1,10})(?:[\w\[\]]{1,30} :?= |(?:while|if|for|return|print)\b|#)", re.M
)
_ONLY_NUMBERS = re.compile(r"[\d\s.,;:%()\[\]]+")
_NOT_A_FORMULA = re.compile(
    r"""\d+(?:\s?[-–]\s?\d+)+%? | \d+/\d+/\d+ | \d\d?/(?:19|20)\d\d | (?:19|20)\d\d/\d+  # Ranges and dates.
      | 0\d/\d+ | \d+/0\d
      | \(?[a-z]\) | \(?[ivx]{2,4}\)? | \d+(?:\.\d+)+[a-z]       # Labels.
      | [1-4]-?[Dd] | \d+\+ | \d{4}s | \d+x\d{3,}                # 3D, 18+, 1990s, 640x480.
      | (\w+)\ ?=\ ?\1\ ?[-+*]\ ?\w+ | <\w{2,}>                  # Assignments and tags.
      | ~\ ?[\d.]+ | \w_(?:pred|test|true|val)                   # Roughly 5, and names from code.
      | [!-/:-@\[-`{-~\s]+ | (?:[<>=]|-+>).+ | .+[<>=→]\ ?(?:…|\.+)?          # Signs that lack an operand.
      | [kcm]?[mgJN](?:\^?-?\d|[²³])?/(?:s|h|m|kg)(?:\^?\d|[²³])? | [kcm]m(?:\^\d|[²³])""",
    re.X,
)
_QUANTITY = re.compile(r"(?<![\w^])\d[\d.]*\s?([A-Za-zΩ])(?:\^?[23²³])?(?:$|/(?:s|h|m|kg)\b|,)|°\s?[CFKNSEW]\b")
_BIG_O = re.compile(r"[OΘΩ]\([^()]*(?:\([^()]*\)[^()]*)*\)")
_PASTED = re.compile(r"[≤≥≠∈∉⊂⊆∪∩∀∃∑∏∫√∂∇]")
_EVIDENT = re.compile(r"[\w)]\^[\w({-]|sqrt\(|[a-z)][²³]|\\[a-z]{2}|=.{0,40}[\w)] ?[+*/] ?[\w(]|\w ?[+*/] ?\w.{0,40}=")
_LETTER = re.compile(r"(?<![\w\\'’])(?<!\d )[^\W\d_](?![^\W\d_])")


def is_code(paragraph: str) -> bool:
    """Whether a paragraph, with its protected spans blanked out, is a program that lacks its markup."""
    signs = (_CODE, _CODE_LINE, _INDENTED_STATEMENT)
    return "\n" in paragraph and sum(len(sign.findall(paragraph)) for sign in signs) >= 2


@dataclass(frozen=True, slots=True)
class Restraint:
    site: Site
    variables: frozenset[str]  # The letters in the post's own formulas.
    letters: Counter[str]  # How often each letter stands alone in it, other than after a number.
    geometry: bool
    chess: bool

    @classmethod
    def of(cls, site: Site, text: str, formulas: str) -> "Restraint":
        used = set(re.findall("[a-z]+", text.lower()))
        geometry, chess = (any(_listed(word, topic) for word in used) for topic in ("geometry", "chess"))
        return cls(site, frozenset(_LETTER.findall(formulas)), Counter(_LETTER.findall(text)), geometry, chess)

    def worth_reading(self, prose: str) -> bool:
        """Whether a sentence, with its protected spans blanked out, may hold a formula to write."""
        if self._on("literal_sites") or _CODE.search(prose):
            return False
        if self._on("mathematical_sites") or (self.variables and "\0" in prose):
            return True
        evident = _EVIDENT.search(prose) or _PASTED.search(prose) or "O(" in prose
        return bool(evident) or not self.variables.isdisjoint(set(_LETTER.findall(prose)) - set("aAI"))

    def allows(self, typed: str, before: str, after: str) -> bool:
        """`before` and `after` are the few characters on each side."""
        if _ONLY_NUMBERS.fullmatch(typed) and not re.search(r"\d,\s?\.\.\.|[(\[].*\d\s?,\s?\d.*[)\]]", typed):
            return False
        if _NOT_A_FORMULA.fullmatch(typed) or typed in words("idioms") or _is_cut(typed, before, after):
            return False
        tests = (self._is_quantity, self._is_unit, self._is_other_notation, self._is_label, self._is_word)
        if any(test(typed, before, after) for test in tests):
            return False
        return self._on("mathematical_sites") or self._leaves_no_doubt(typed)

    def _on(self, sites: str) -> bool:
        return self.site.name in words(sites)

    def _is_quantity(self, typed: str, before: str, after: str) -> bool:
        following = re.match(r"\s?([A-Za-z]+)\b", after)
        if following and not re.search(r"[^\W\d]", typed) and following[1] in words("units") | words("measures"):
            return True
        number = match[0] if (match := re.search(r"\d $", before)) else ""
        for match in _QUANTITY.finditer(number + typed):
            letter = match[1]
            variable = letter in self.variables or self.letters[letter] or (letter == "k" and self._on("pure_sites"))
            if letter is None or "/" in match[0] or (letter in words("unit_letters") and not variable):
                return True
        return typed in words("units")

    def _is_unit(self, typed: str, before: str, after: str) -> bool:
        """Whether it is or ends in a unit, even one whose letter is also a variable of the post."""
        unit = rf"[μµ]?(?:{'|'.join(words('unit_symbols'))})(?:\^-?\d|[²³])?"
        units = rf"{unit}(?:[*·/]{unit})"
        if re.search(r"\d\$? $", before) and re.fullmatch(f"{units}*", typed):
            return True
        return not self._on("pure_sites") and bool(re.search(rf"\d {units}*$|^{units}+(?:,|$)", typed))

    def _is_other_notation(self, typed: str, before: str, after: str) -> bool:
        """Whether it is a date, a chess square, a shift of bits, an orbital or a reaction."""
        if re.fullmatch(r"\d\d?/\d\d", typed) and not words("before_dates").isdisjoint(before.lower().split()[-1:]):
            return True
        if (self.chess and re.search(r"\b[a-h][1-8]\b", typed)) or (
            self._on("bitwise_sites") and re.search("<<|>>", typed)
        ):
            return True
        if not self._on("chemical_sites"):
            return False
        reaction = re.fullmatch(r"(?:[A-Z][a-z]?|[-+=>→\d ])+", typed) and re.search("[+→]|->", typed)
        elements = words("elements").issuperset(re.findall("[A-Z][a-z]?", typed))
        return bool(
            (reaction and elements) or (re.fullmatch("[1-7][spdf]", typed) and re.search("orbital|shell", after))
        )

    def _is_label(self, typed: str, before: str, after: str) -> bool:
        previous = match[1].lower() if (match := re.search(r"([A-Za-z]+)\.? $", before)) else ""
        if len(typed) == 1 and typed.isupper() and (name := re.match(r"\. ?([A-Z]\.|[A-Z][a-zà-ÿ]+)", after)):
            surname = name[1] not in words("starters") and (typed not in self.variables or not previous.islower())
            if surname and (self.letters[typed] < 2 or name[1].endswith(".") or re.search(r"[A-Z][a-z]+ $", before)):
                return True
        if (typed == "p" and re.match(r"\. ?\d", after)) or (typed == "s" and before.endswith("$ ")):
            return True  # A page, or a plural.
        if typed in self.variables:
            return False
        heading = re.search(r"([A-Za-z]{3,})\.? (?:\w(?:,|,? and|,? or) )*$", before)
        if (
            heading
            and _listed(heading[1].lower(), "labels")
            and re.fullmatch(r"[a-eA-EI]|[A-Z]?\d+[a-z]?|[\d./-]+", typed)
        ):
            return True
        if len(typed) > 1:
            return bool(re.fullmatch(r"[A-Z]\d", typed)) and not self._on("pure_sites")

        language = typed in "RrC" and (not self._on("pure_sites") or re.match(r"[+#]| (?:code|prog|pack|lang)", after))
        listed = re.match(r"[).]", after) and re.search(r"(?:^|\n|[.:?] |\$\$ |\()$", before)
        in_a_name = typed.isupper() and self.letters[typed] < 3 and re.search(r"[a-z] [A-Z][a-z]+ $", before)
        return bool(language or listed or (in_a_name and previous.title() not in words("starters")))

    def _is_word(self, typed: str, before: str, after: str) -> bool:
        following = match[1].lower() if (match := re.match(r"[ -]([A-Za-z]+)", after)) else None
        if len(typed) == 1 and typed.isascii() and following and after[0] == "-":
            term = self._on("pure_sites") or typed in self.variables or following in words("terms")
            return following in words("compounds") or not term
        if typed in ("I", "i") or (typed == "u" and self.letters["u"] < 2):
            return following not in (None, *words("after_variables")) or after.startswith(("'", "’"))
        if typed == "m" and re.search(r"\b[Ii] $", before):
            return True
        for run in re.findall(r"^[A-Z]{2}$|[A-Z]{3,}(?![A-Z(])", typed):
            if not self.geometry and not all(self.letters[letter] for letter in run):
                return True  # An acronym.
        if re.fullmatch("[a-ce-z][a-z]", typed) and typed not in typed_forms():
            return not all(self.letters[letter] for letter in typed) and not set(typed) <= set("xyz")
        named = len(typed) > 1 and typed in typed_forms()
        return named and (
            bool(re.search(r"(?:-|[a-z] [A-Z][a-z]+ )$", before)) or following in words("named_after_letters")
        )

    def _leaves_no_doubt(self, typed: str) -> bool:
        """On a site about something else, letters and signs are more often code, part numbers or shorthand."""
        if len(typed) == 1:
            return typed in self.variables and typed not in "aAIi" and not self.site.programming
        if re.search(r"[A-Za-z]\d|[A-Za-z]_[A-Za-z]{2}|[A-Z]{3}|->|→|%|\d ?[A-ZΩµμ]|\dk|0x|\b[Vv][a-z]{1,3}\b", typed):
            return False
        if re.search(r"[A-Z]\^[A-Z]", typed):
            return False  # Exclusive or.
        if FORMULA in typed:
            return bool(re.search(r"[=<>+]", typed) or not re.search(r"\w", typed))
        if _BIG_O.fullmatch(typed) or (_PASTED.search(typed) and re.search(r"[^\W\d]", typed)):
            return True
        return bool(_EVIDENT.search(typed)) and not self.site.programming and not re.fullmatch(r"m\W?[23²³]", typed)


def _listed(word: str, name: str) -> bool:
    """Whether the word, or its singular, is in the list."""
    return word in words(name) or word.removesuffix("s") in words(name)


def _is_cut(typed: str, before: str, after: str) -> bool:
    """Whether the span is only part of a word, a price or a longer formula, whose grouping it could change."""
    joined = re.search(r"(?:[\w$€£#@\\&]|\s\.|[\^_/√]\s?|[\w)]\s?[*+×·]\s?|\d[-.,:]|\w['’]|[A-Za-z]\.)$", before)
    if joined and not re.search(r"(?:^|\s)[*_]{1,2}$|[a-z]{2}\.$", before):
        return True
    if re.match(r"(?:-?th|st|nd|rd)\b|[*_]{1,2}(?:[^\w(]|$)", after):
        return typed[-1].isdigit() and after[0] not in "*_"
    if re.match(r"[\w$@#\\({\[]|\s?[\^_/*+×·]|[-.,:]\d|\.[a-z]\b|['’][a-rt-z]", after):
        return True
    if typed[0].isdigit() and re.search(r"[-+−*·] ?\(?[-−]?\d+\)? $", before):
        return True
    mixed_number = (re.search(r"\d $", before) and re.match(r"\d+/\d", typed)) or (
        typed[-1].isdigit() and re.match(r" \d+/\d", after)
    )
    if mixed_number or before.endswith(" % "):
        return True
    # A relation may lead on to words, as in "x = the number of cars", but not to more symbols.
    goes_on = re.match(r"\s?[=<>≤≥-]+\s?(?:[\d(\[{|]|[A-Za-z]\b)", after)
    return bool(goes_on or re.search(r"(?:[\d)\]}|]|\b[A-Za-z])\s?(?:[=<>≤≥]+\s?|-)$", before))
