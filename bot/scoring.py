"""The configured models, here or on a worker, and scoring that one bad post cannot stop."""

import gc
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from bot.config import Config, ScoringSettings
from bot.errors import CopydeskError
from bot.policy import Policy
from models.assessment import DEFAULT_THRESHOLDS, Assessment, Scorer
from models.post import Kind, Post, Site, site_named

if TYPE_CHECKING:
    from models.pipeline import Pipeline

# It has work for every model. Some are loaded only when a site with mathematics first needs them.
_HARMLESS = "i cant run it\n\nint x = f(1);\nreturn x;\n\nLet x^2 + sqrt(y) = 1/2 for all real x."


class ScorerUnavailable(CopydeskError):
    """No post is at fault, so posts wait for another try."""


class WorkerDown(ScorerUnavailable):
    """The worker gave no answer that can be used."""


class Models(Scorer, Protocol):
    def describe(self) -> str:
        """What scores, and where. Raises `ScorerUnavailable` unless it is ready to."""


def harmless_posts(sites: Iterable[Site]) -> list[Post]:
    return [Post(site, _HARMLESS, "why dose it fail") for site in sites]


def models_for(config: Config) -> Models:
    if config.worker.url is None:
        return LocalScorer(config.scoring)

    from bot.worker.client import RemoteScorer
    from bot.worker.protocol import Secret

    return RemoteScorer(config.worker, Secret.from_environment())


class LocalScorer:
    """The pipeline in this process, loaded on first use. Threads take turns."""

    def __init__(self, settings: ScoringSettings) -> None:
        self._settings = settings
        self._lock = threading.RLock()
        self._pipeline: Pipeline | None = None

    def load(self) -> "Pipeline":
        settings = self._settings
        if settings.weights and not settings.weights.is_dir():
            raise ScorerUnavailable(f"scoring.weights: {settings.weights} is not a folder.")
        with self._lock:
            if self._pipeline is None:
                try:
                    from models.pipeline import Pipeline

                    self._pipeline = Pipeline(settings.corrector, settings.device, settings.weights)
                except Exception as error:
                    raise ScorerUnavailable(f"Cannot load the models: {error}") from error
                gc.freeze()  # Or each full collection spends a tenth of a second among torch's objects.
            return self._pipeline

    def describe(self) -> str:
        with self._lock:
            self._check_fitness([site_named("stackoverflow")])
            return str(self.load())

    def score(self, posts: Sequence[Post], thresholds: Mapping[Kind, float] = DEFAULT_THRESHOLDS) -> list[Assessment]:
        with self._lock:
            pipeline = self.load()
            try:
                return pipeline.score(posts, thresholds)
            except Exception:
                # A lost or full GPU fails on every post, and none of them should be given up.
                self._check_fitness({post.site for post in posts})
                raise

    def _check_fitness(self, sites: Iterable[Site]) -> None:
        pipeline = self.load()
        try:
            pipeline.score(harmless_posts(sites))
        except Exception as error:
            raise ScorerUnavailable(f"The models fail on any post: {error!r}") from error


def score_as_set(scorer: Scorer, posts: Sequence[Post], settings: ScoringSettings) -> list[Assessment | Exception]:
    """Score each post under its own site's thresholds, switches and word list."""
    batches: dict[str | None, list[int]] = {}
    for at, post in enumerate(posts):
        batches.setdefault(post.site.name if post.site.name in settings.per_site else None, []).append(at)

    results: dict[int, Assessment | Exception] = {}
    for site, places in batches.items():
        policy = Policy.of(settings, site)
        for at, result in zip(places, score_each(scorer, [posts[at] for at in places], policy.for_scorer), strict=True):
            results[at] = policy.applied(posts[at], result) if isinstance(result, Assessment) else result
    return [results[at] for at in range(len(posts))]


def score_each(scorer: Scorer, posts: Sequence[Post], thresholds: Mapping[Kind, float]) -> list[Assessment | Exception]:
    """Score together or, if that fails, in halves, until each post that breaks a model stands alone with its error."""
    try:
        return list(scorer.score(posts, thresholds)) if posts else []
    except ScorerUnavailable:
        raise
    except Exception as error:
        if len(posts) == 1:
            return [error]
    half = len(posts) // 2
    return score_each(scorer, posts[:half], thresholds) + score_each(scorer, posts[half:], thresholds)
