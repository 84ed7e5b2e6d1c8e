"""The choices that the library and the command line share. Importing this costs nothing."""

DEFAULT_STORE = "kgannot.duckdb"
DEFAULT_MIRROR = "https://dumps.wikimedia.org"
WIKIDATA_API = "https://www.wikidata.org/w/api.php"
METHODS = ("extended", "paper")
CORPUS_FORMATS = ("jsonl", "conll", "twnertc", "parquet", "nif")
GRAINS = ("coarse", "fine")
DENOISINGS = ("none", "di", "dd")
QUERY_FORMATS = ("table", "csv", "json", "parquet")
GAZETTEER_TYPES = ("conll", "ontonotes", "fine")
GAZETTEER_FORMATS = ("tsv", "spacy")
TASKS = ("ner", "tc", "typer")
TAG_INPUTS = ("text", "jsonl", "conll", "table")
TAG_OUTPUTS = ("jsonl", "conll", "twnertc")
