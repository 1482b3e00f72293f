"""Faults to plant in SmolLM2's tokenizer.json. Each function edits the parsed file in place."""

FLAGS = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": False}


def add_token(document, content, id_=None, **flags):
    vocab = document["model"]["vocab"]
    taken = [
        *(vocab.values() if isinstance(vocab, dict) else range(len(vocab))),
        *(token["id"] for token in document["added_tokens"]),
    ]
    id_ = max(taken) + 1 if id_ is None else id_
    document["added_tokens"].append({"id": id_, "content": content, **FLAGS, **flags})


def truncate(document):
    document["truncation"] = {"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0}


def strip_after_end_of_turn(document):
    next(token for token in document["added_tokens"] if token["content"] == "<|im_end|>")["rstrip"] = True


def delete_merge(document):
    merges = document["model"]["merges"]
    merges.remove("Ġt he" if isinstance(merges[0], str) else ["Ġt", "he"])


PLANTED = {
    "truncation": truncate,
    "declared-id": lambda document: add_token(document, "<|tool|>", 50000, special=True),
    "rstrip": strip_after_end_of_turn,
    "garbled": lambda document: add_token(document, "đem"),
    "inside-words": lambda document: add_token(document, "nterna"),
    "deleted-merge": delete_merge,
    "dropout": lambda document: document["model"].update(dropout=0.1),
    "no-decoder": lambda document: document.update(decoder=None),
}
