"""The object that `tokenizer.load` returns: the engine's Tokenizer, with what the layers above it add."""

from collections.abc import Mapping, Sequence
from typing import Any

from tokenizer.deployment.chat import ChatTrace, chat
from tokenizer.engine import tokenizer as engine


class Tokenizer(engine.Tokenizer):
    def chat(
        self, messages: Sequence[Mapping[str, Any]], add_generation_prompt: bool = True, **variables: Any
    ) -> ChatTrace:
        """Render messages with the chat template, and encode the text. Keywords such as `tools` go to the template."""
        return chat(self, messages, add_generation_prompt, **variables)
