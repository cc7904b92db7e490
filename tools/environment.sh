# Sourced by the scripts beside it. `prepare EXTRAS` makes .venv, installs the project there and puts it on the PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
  local candidate
  for candidate in "${PYTHON:-python3}" python python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "relboot needs Python 3.11 or later; set PYTHON to its path" >&2
  return 1
}

prepare() {
  local venv="$root/.venv" python
  local stamp="$venv/installed${1:+-$1}"
  cd "$root"
  if [ ! -x "$venv/bin/pip" ]; then
    python=$(find_python)
    "$python" -m venv "$venv"
  fi
  if ! cmp -s pyproject.toml "$stamp"; then
    echo "Installing relboot into .venv" >&2
    "$venv/bin/python" -m pip install --quiet --editable ".${1:+[$1]}" >&2
    cp pyproject.toml "$stamp"
  fi
  export PATH="$venv/bin:$PATH"
}
