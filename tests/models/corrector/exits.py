from models.corrector.features import Reader, Source
from models.corrector.network import collate


def staying(model, post):
    """The words of the body that take no early exit. The tagger is sure to keep the others."""
    reader = Reader(model.lexicon, model.splitter)
    passage = reader.read(post, "body", Source.COMPLETE)
    word_logits = model.network(collate(reader.windows(passage)))[0]
    return [token.text for token, logits in zip(passage.tokens, word_logits, strict=True) if logits[1:].any()]
