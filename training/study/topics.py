"""Topics in edit summaries: LDA over stemmed words, after frequent pairs are joined into phrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from numpy.random import RandomState
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from models.importance.words import plain, stem

LEAST_SUMMARIES = 30
_SUMMARIES_PER_TOPIC = 60
_LEAST_SCORE = 4  # A pair is joined when it is this many times commoner than chance would make it.
# What the site writes for an editor who gives no summary.
_AUTOMATIC = re.compile(
    r"(?:(?:(?:added|deleted) \d+ characters? in body|edited (?:body|title|tags)|\[Edit removed during grace period\])"
    r"[;\s]*)*",
    re.IGNORECASE,
)

Term = tuple[str, ...]  # One stem, or several that were joined.


class Topic(NamedTuple):
    terms: list[str]
    summaries: int  # Those in which it is the likeliest topic.
    examples: list[str]


class Topics(NamedTuple):
    written: int  # Summaries with words of the editor's own.
    terms: list[tuple[str, int]]  # The commonest words and phrases, with the summaries that hold each.
    topics: list[Topic]  # Largest first. There are none for fewer than LEAST_SUMMARIES.


def find_topics(summaries: Sequence[str], most_topics: int = 9, seed: int = 0) -> Topics:
    worded = [(text, words) for text in summaries if not _AUTOMATIC.fullmatch(text) and (words := _words(text))]
    texts = [text for text, _ in worded]
    # Twice, as in the paper, so that a pair can grow into a longer phrase.
    documents = join_pairs(join_pairs([[(stem(word),) for word in words] for _, words in worded]))

    spellings: defaultdict[Term, Counter[str]] = defaultdict(Counter)
    for (_, words), terms in zip(worded, documents, strict=True):
        rest = iter(words)
        for term in terms:
            spellings[term][" ".join(next(rest) for _ in term)] += 1
    named = [[spellings[term].most_common(1)[0][0] for term in terms] for terms in documents]

    counts = Counter(term for terms in named for term in dict.fromkeys(terms))
    count = min(most_topics, max(len(texts) // _SUMMARIES_PER_TOPIC, 2))
    usable = [
        (text, kept) for text, terms in zip(texts, named, strict=True) if (kept := [t for t in terms if counts[t] > 1])
    ]
    topics = _lda(usable, count, seed) if len(usable) >= LEAST_SUMMARIES else []
    return Topics(len(texts), counts.most_common(12), topics)


def join_pairs(documents: list[list[Term]]) -> list[list[Term]]:
    """Mikolov's score, (count(a b) − δ) · words / (count(a) · count(b)). δ is lower on a small site."""
    singles = Counter(chain.from_iterable(documents))
    pairs = Counter(pair for terms in documents for pair in pairwise(terms))
    discount, words = min(max(len(documents) / 200, 2), 10), singles.total()
    phrases = {
        (a, b) for (a, b), count in pairs.items() if (count - discount) * words > _LEAST_SCORE * singles[a] * singles[b]
    }

    def joined(terms: list[Term]) -> list[Term]:
        result: list[Term] = []
        free = False  # Whether the last term may still be joined in this pass.
        for term in terms:
            if free and (result[-1], term) in phrases:
                result[-1], free = result[-1] + term, False
            else:
                result.append(term)
                free = True
        return result

    return [joined(terms) for terms in documents]


def _words(summary: str) -> list[str]:
    words = re.findall(r"[^\W\d_]{2,}", plain(re.sub(r"https?://\S+", "", summary)))
    return [word for word in words if word not in ENGLISH_STOP_WORDS]


def _lda(documents: list[tuple[str, list[str]]], count: int, seed: int) -> list[Topic]:
    vectoriser = CountVectorizer(analyzer=list)
    matrix = vectoriser.fit_transform(terms for _, terms in documents)
    vocabulary = vectoriser.get_feature_names_out()
    # A summary is a few words on one subject, so the priors are sparse. On few summaries much depends on the start.
    settings = {"doc_topic_prior": 0.1, "topic_word_prior": 0.05, "max_iter": 20, "random_state": RandomState(seed)}
    starts = min(max(10_000 // len(documents), 1), 5)
    model = min(
        (LatentDirichletAllocation(count, **settings).fit(matrix) for _ in range(starts)), key=lambda m: m.bound_
    )
    likeliest = model.transform(matrix).argmax(axis=1)

    topics = []
    for number, weights in enumerate(model.components_):
        texts = Counter(text for (text, _), topic in zip(documents, likeliest, strict=True) if topic == number)
        terms = [str(vocabulary[at]) for at in weights.argsort()[::-1][:6] if weights[at] >= 1]
        if texts:
            topics.append(Topic(terms, texts.total(), [text for text, _ in texts.most_common(3)]))
    return sorted(topics, key=lambda topic: -topic.summaries)
