"""Languages, sentences, tokens and match keys."""
