"""Which tokens llama.cpp gives a role, such as BOS, and which of them stop generation."""

from collections.abc import Mapping
from typing import Any

KEY = "tokenizer.ggml."

# These stop generation, and are matched whole in text, whatever type the file gives them. `end_markers` has the
# exceptions.
END_MARKERS = frozenset(
    """
    <|eot_id|> <|eot|> <|im_end|> <|end|> <|return|> <|call|> <|flush|> <|calls|> <end_of_turn> <|endoftext|> </s>
    <|eom_id|> <EOT> _<EOT> [EOT] [EOS] <|end_of_text|> <end_of_utterance> <eos> <turn|> <|tool_response>
    <｜end▁of▁sentence｜> [e~[ <|ifm|im_end|>
    """.split()
)

# The keys that can set each role. Of two, the later wins. The format itself misspells "separator".
ROLE_KEYS = {
    role: [f"{KEY}{name}_token_id" for name in names.split()]
    for role, names in {
        "bos": "bos",
        "eos": "eos",
        "eot": "eot",
        "eom": "eom",
        "unk": "unknown",
        "sep": "seperator",
        "pad": "padding",
        "mask": "mask",
        "fim_pre": "fim_pre prefix",
        "fim_suf": "fim_suf suffix",
        "fim_mid": "fim_mid middle",
        "fim_pad": "fim_pad",
        "fim_rep": "fim_rep",
        "fim_sep": "fim_sep",
    }.items()
}

_DEFAULTS = {
    "llama": {"bos": 1, "eos": 2, "unk": 0},
    "bert": {"bos": 101, "unk": 100, "sep": 102, "pad": 0, "mask": 103},
    "gpt2": {"bos": 11, "eos": 11},
    "whitespace": {"bos": 11, "eos": 11},
    "t5": {"eos": 1, "unk": 2, "pad": 0},
}
_WITHOUT_DEFAULT_BOS = ("chatglm-bpe", "glm4", "glm5", "inkling2")

# A role that no key sets goes to a token with one of these texts.
TEXTS_OF_ROLES = {
    role: texts.split()
    for role, texts in {
        "eot": "<|eot_id|> <|im_end|> <|end|> <end_of_turn> <|endoftext|> <|end_of_text|> <EOT> _<EOT> [EOT] "
        "<｜end▁of▁sentence｜> <end_of_utterance>",
        "eom": "<|eom_id|>",
        "fim_pre": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> <|code_prefix|> "
        "<|prefix|> <|plamo:fim_prefix|>",
        "fim_suf": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> <|code_suffix|> "
        "<|suffix|> <|plamo:fim_suffix|>",
        "fim_mid": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> <|code_middle|> "
        "<|middle|> <|plamo:fim_middle|>",
        "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
        "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
        "fim_sep": "<|file_sep|> <|plamo:file_separator|>",
    }.items()
}


def role_ids(metadata: Mapping[str, Any], token_count: int, ids: Mapping[str, int] | None = None) -> dict[str, int]:
    """The id of each role that has one. An id past the last token gives way to the default for the model's type.

    Given the vocabulary as `ids`, this also finds the roles that llama.cpp knows by their text, such as "eot". Where
    several tokens fit, llama.cpp's choice depends on the order of a hash table, and this takes the first listed.
    """
    kind = str(metadata.get(KEY + "model"))
    defaults = dict(_DEFAULTS.get(kind, {}))
    if kind == "gpt2" and metadata.get(KEY + "pre") in _WITHOUT_DEFAULT_BOS:
        del defaults["bos"]
    found = {}
    for role, keys in ROLE_KEYS.items():
        by_text = [ids.get(text) for text in TEXTS_OF_ROLES.get(role, [])] if ids else []
        for id_ in [*map(metadata.get, reversed(keys)), defaults.get(role), *by_text]:
            if type(id_) is int and 0 <= id_ < token_count:
                found[role] = id_
                break
    return found


def end_markers(metadata: Mapping[str, Any], ids: Mapping[str, int]) -> set[str]:
    """The tokens of this vocabulary that stop generation because of their text."""
    known = END_MARKERS | ({"<|user|>", "<|observation|>"} if metadata.get(KEY + "pre") == "flint" else set())
    return {text for text in known if text in ids} - false_end_markers(ids)


def stop_ids(metadata: Mapping[str, Any], token_count: int, ids: Mapping[str, int]) -> set[int]:
    """Every id at which llama.cpp stops generating."""
    roles = role_ids(metadata, token_count, ids)
    by_role = {roles[role] for role in ("eos", "eot", "eom", "fim_pad", "fim_rep", "fim_sep") if role in roles}
    return (by_role | {ids[text] for text in end_markers(metadata, ids)}) - {
        ids[text] for text in false_end_markers(ids)
    }


def false_end_markers(ids: Mapping[str, int]) -> set[str]:
    """In the harmony format <|end|> only closes one message of a reply, and in Gemma 4 </s> is an HTML tag."""
    is_harmony = ("<|call|>" in ids or "<|calls|>" in ids) and ("<|return|>" in ids or "<|flush|>" in ids)
    has_html = "<|tool_response>" in ids or '<rfl:parameter name="' in ids
    return {text for text, applies in [("<|end|>", is_harmony), ("</s>", has_html)] if applies and text in ids}
