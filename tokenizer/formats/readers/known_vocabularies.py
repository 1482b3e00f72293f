"""The patterns and special tokens that go with well-known rank files, which their makers keep in code."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

TEKKEN_CONTROL_TOKENS = """<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS]
[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] [SYSTEM_PROMPT]
[/SYSTEM_PROMPT] [TOOL_CONTENT]""".split()

_GAP = "-"  # an id with no token
_WHISPER_LANGUAGES = """en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur
hr bg lt la mi ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si km sn yo so af oc ka be
tg sd gu am yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha ba jw su"""


def _numbered(stem: str, numbers: Iterable[int]) -> str:
    return " ".join(f"{stem}_{number}" for number in numbers)


def _reserved(kind: str, start: int, stop: int) -> str:
    return _numbered(f"{kind}reserved_special_token", range(start, stop))


class Known(NamedTuple):
    name: str
    size: int
    rank_of_the: int  # of " the": with the size, enough to tell these apart from a look-alike
    pattern: str
    specials: str  # without their <| |>, in id order after the last rank
    nfc: bool = False

    def special_tokens(self, next_id: int) -> dict[str, int]:
        first = self.size - 24 if self.name == "p50k" else next_id  # p50k's went before its 24 runs of spaces
        return {f"<|{name}|>": id_ for id_, name in enumerate(self.specials.split(), first) if name != _GAP}


_KNOWN: Sequence[Known] = (
    Known("GPT-2", 50_256, 262, "gpt-2", "endoftext"),
    Known("p50k", 50_280, 262, "gpt-2", "endoftext"),
    Known("cl100k", 100_256, 279, "cl100k", f"- endoftext fim_prefix fim_middle fim_suffix {'- ' * 15} endofprompt"),
    Known("o200k", 199_998, 290, "o200k", f"- endoftext {'- ' * 18} endofprompt"),
    Known("Qwen", 151_643, 279, "qwen2", f"endoftext im_start im_end {_numbered('extra', range(205))}", nfc=True),
    Known(
        "Whisper (99 languages)", 50_257, 264, "gpt-2",
        f"endoftext startoftranscript {_WHISPER_LANGUAGES} translate transcribe startoflm startofprev nospeech "
        f"notimestamps {' '.join(f'{step * 0.02:.2f}' for step in range(1501))}",
    ),
    Known(
        "Llama 3", 128_000, 279, "llama-3",
        f"begin_of_text end_of_text {_reserved('', 0, 2)} finetune_right_pad_id step_id start_header_id end_header_id "
        f"eom_id eot_id python_tag image {_reserved('', 2, 246)}",
    ),
    Known(
        "Llama 4", 200_000, 290, "o200k",
        "begin_of_text end_of_text fim_prefix fim_middle fim_suffix header_start header_end eom eot step "
        f"{_reserved('text_post_train_', 0, 6)} python_start python_end finetune_right_pad "
        f"{_reserved('text_post_train_', 8, 69)} image_start image_end {_reserved('vision_', 0, 2)} tile_x_separator "
        f"tile_y_separator {_reserved('vision_', 2, 6)} image {_reserved('vision_', 6, 7)} patch "
        f"{_reserved('vision_', 7, 1048)} {_reserved('reasoning_', 0, 8)} reasoning_thinking_start "
        f"reasoning_thinking_end {_reserved('', 0, 904)}",
    ),
)  # fmt: skip


class Variant(NamedTuple):
    """Another of tiktoken's encodings that has the same rank file, and more special tokens."""

    name: str
    sign: str  # in a file's name
    added: Mapping[str, int]


def _harmony() -> dict[str, int]:
    named = {199_998: "startoftext", 200_002: "return", 200_003: "constrain", 200_005: "channel", 200_006: "start"}
    named |= {200_007: "end", 200_008: "message", 200_012: "call"}
    # 200018 is also o200k's <|endofprompt|>. tiktoken gives that id for both.
    return {f"<|{named.get(id_, f'reserved_{id_}')}|>": id_ for id_ in (199_998, *range(200_000, 201_088))}


VARIANTS = {
    "o200k": Variant("o200k_harmony", "harmony", _harmony()),
    "p50k": Variant(
        "p50k_edit", "p50k_edit", {"<|fim_prefix|>": 50_281, "<|fim_middle|>": 50_282, "<|fim_suffix|>": 50_283}
    ),
}


def recognise(size: int, rank_of_the: int | None) -> Known | None:
    return next((known for known in _KNOWN if (known.size, known.rank_of_the) == (size, rank_of_the)), None)
