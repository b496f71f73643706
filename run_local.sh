#!/usr/bin/env bash
# Install pwsd into .venv, build an article model and annotate a sample with it.
#   ./run_local.sh             builds from the small example
#   ./run_local.sh PATH...     builds from these files, folders or globs
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=$here/out
venv=$here/.venv
pwsd=$venv/bin/pwsd
wanted=$(tr -d '[:space:]' <"$here/.python-version")

is_wanted() { [ "$("$1" -c 'import sys; print(*sys.version_info[:2], sep=".")' 2>/dev/null)" = "$wanted" ]; }

make_venv() {
    rm -rf "$venv"
    for python in ${PYTHON:+"$PYTHON"} "python$wanted" python3; do
        is_wanted "$python" && "$python" -m venv "$venv" && return
    done
    rm -rf "$venv"
    command -v uv >/dev/null && uv venv --quiet --no-project --python "$wanted" "$venv" && return
    echo "pwsd needs Python $wanted with its venv module. Install that, or name it as in PYTHON=/path/to/python $0," \
        "or let uv (pipx install uv) fetch it, which needs a way to github.com." >&2
    exit 1
}

# The stamp is written last, so a .venv without it may hold half of anything.
stamp=$venv/.installed-from
if ! is_wanted "$venv/bin/python" || [ "$(cat "$stamp" 2>/dev/null)" != "$here" ]; then
    echo "== Installing into .venv, with Python $wanted"
    (cd "$here" && make_venv)
fi
uv=$(PATH=$PATH:$venv/bin command -v uv) || {
    "$venv/bin/python" -m ensurepip >/dev/null
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check uv
    uv=$venv/bin/uv
}
# The MediaWiki parser has no wheel for this Python. Where there is no compiler, it then does without its C part.
WITH_EXTENSION=optional "$uv" pip install --quiet --compile-bytecode --python "$venv/bin/python" --editable "$here[test]"
echo "$here" >"$stamp"

[ $# -gt 0 ] || set -- "$here/examples/corpus.txt"
echo "== Building a model"
"$pwsd" build articles "$@" -o "$out/model" || [ $? = 3 ]  # 3: done, with a few records set aside.
echo "== Annotating examples/no-articles.txt with it"
"$pwsd" annotate "$here/examples/no-articles.txt" -o "$out/annotated" --job restore --format text --model "$out/model"
cat "$out/annotated/no-articles.txt"
echo "== The same text, with the bundled model"
"$pwsd" restore "$here/examples/no-articles.txt"
