#!/usr/bin/env bash
# The GazSelfAttn paper's Tables 2 and 3, scaled down to fit a CPU: three seeds, 3,000 sentences, one small LSTM layer.
#
#   evaluation/gazetteer_gain.sh DATA/gold/tr-wikiner runs --db tr.duckdb
#   evaluation/gazetteer_gain.sh DATA/gold/en-wnut17 runs --db en.duckdb --vectors DATA/english/glove-50d-30k.txt.gz
set -euo pipefail
recipes="$(dirname "$0")/../ner"

kgannot experiment "$recipes"/paper{,-gazetteer,-encoder,-encoder-gazetteer}.toml "$recipes"/ablation-*.toml \
    --train "$1/train.conll" --dev "$1/dev.conll" --test "$1/test.conll" -o "$2" --seeds 3 --epochs 8 \
    --set max_sentences=3000 --set lstm_layers=1 --set lstm_size=100 --set character_filters=64 \
    --set batch_size=32 --set learning_rate=0.006 --set decay=true "${@:3}"
