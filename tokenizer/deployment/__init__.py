"""What surrounds the tokenizer's file: the roles of its tokens, its chat template, and what each loader does."""
