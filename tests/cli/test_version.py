import re


def test_version_names_the_command_and_a_number(cli):
    assert re.fullmatch(r"tokenizer-explorer, version \d+\.\d+\.\d+\n", cli("--version").stdout)
