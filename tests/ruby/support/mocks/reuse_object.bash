#!/usr/bin/env bash
# A compiler launcher for a second build of the same sources. In place of compiling, it copies the first build's object,
# if that was made with the same options. REUSABLE_OBJECTS is a file with the tab-separated options, source and object.
set -euo pipefail

options=()
for ((i = 2; i <= $#; i++)); do
  case ${!i} in
    -o) ((++i)) && object=${!i} ;;
    -c) ((++i)) && source=${!i} ;;
    -MF) ((++i)) && : >"${!i}" ;;
    -[OfDW]* | -std=* | --generate-code=*) options+=("${!i//[\"\\]/}") ;;
  esac
done

while IFS=$'\t' read -r known_options known_source known_object; do
  [[ ${source-} == */"$known_source" ]] || continue
  [[ ${options[*]} == "$known_options" ]] && exec cp "$known_object" "$object"
  echo "$source: the options are ${options[*]}, not $known_options" >&2
  exit 1
done <"$REUSABLE_OBJECTS"
exec "$@"
