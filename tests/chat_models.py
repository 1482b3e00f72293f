"""The English sample, made into a small chat model."""

import json

from tokenizer import samples
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.formats import reading
from tokenizer.formats.sources.files import File

TEMPLATE = """{{ bos_token }}{% if tools %}{{ tools | tojson }}{% endif %}
{% for message in messages if message.role != 'system' %}
{% if message.role == 'tool' %}{{ raise_exception('No tool <b>results</b>.') }}{% endif %}
{{ message.role }}: {{ message.content }}<|end|>{% endfor %}
{% if add_generation_prompt %}assistant:{% endif %}"""
LOOPS_ON_REQUEST = (
    "{% if messages[0].content == 'loop' %}"
    "{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}{% endif %}" + TEMPLATE
)
TYPED_END = [{"role": "user", "content": "a<|end|>"}, {"role": "assistant", "content": "the"}]


def chat_files(template=TEMPLATE, starts=False, eos="<|end|>"):
    """With `starts`, the tokenizer adds the start token that the template writes too."""
    document = json.loads(samples.tokenizer_path("english").read_bytes())
    last = document["added_tokens"][-1]
    start = last["id"] + 1
    document["added_tokens"] += [last | {"id": start, "content": "<s>"}, last | {"id": start + 1, "content": "<|end|>"}]
    if starts:
        document["post_processor"] = {
            "type": "TemplateProcessing",
            "single": [{"SpecialToken": {"id": "<s>", "type_id": 0}}, {"Sequence": {"id": "A", "type_id": 0}}],
            "pair": [],
            "special_tokens": {"<s>": {"id": "<s>", "ids": [start], "tokens": ["<s>"]}},
        }
    config = {"bos_token": "<s>", "eos_token": eos, "chat_template": template}
    return {"tokenizer.json": json.dumps(document).encode(), "tokenizer_config.json": json.dumps(config).encode()}


def chat_model(**options):
    return Tokenizer(reading.read([File(name, data) for name, data in chat_files(**options).items()]))
