#!/usr/bin/env bash
# Install pwsd into .venv, build an article model and annotate a sample with it.
#   ./run_local.sh             builds from the small example
#   ./run_local.sh PATH...     builds from these files, folders or globs
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=$here/out
pwsd=$here/.venv/bin/pwsd

if [ ! -x "$pwsd" ]; then
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "pwsd needs Python 3.11 or newer; install it, or name it as in PYTHON=python3.12 $0" >&2
        exit 1
    fi
    echo "== Installing into .venv"
    "$python" -m venv "$here/.venv"
    "$here/.venv/bin/pip" install --quiet --disable-pip-version-check --editable "$here[test]"
fi

[ $# -gt 0 ] || set -- "$here/examples/corpus.txt"
echo "== Building a model"
"$pwsd" build articles "$@" -o "$out/model" || [ $? = 3 ]  # 3: done, with a few records set aside.
echo "== Annotating examples/no-articles.txt with it"
"$pwsd" annotate "$here/examples/no-articles.txt" -o "$out/annotated" --job restore --format text --model "$out/model"
cat "$out/annotated/no-articles.txt"
echo "== The same text, with the bundled model"
"$pwsd" restore "$here/examples/no-articles.txt"
