#!/usr/bin/env bash
# Breaks an install on a real cluster with OLM, and heals it with the fix that the plugin prints.
# It installs an operator: use a cluster that you will throw away. Needs kubectl, the plugin and jq.
set -euo pipefail

usage="usage: $0 CONTEXT GLOBAL-NAMESPACE/CATALOG PACKAGE"
context=${1:?$usage} catalog=${2:?$usage} package=${3:?$usage}
namespace=end-to-end-$RANDOM
work=$(mktemp -d)

k() { kubectl --context "$context" "$@"; }
olm() { kubectl olm --context "$context" "$@"; }
step() { printf '\n== %s\n' "$*"; }

# has_finding CODE [FLAG...]: doctor exits 1 and reports the code.
has_finding() {
  local status=0
  olm doctor -n "$namespace" -o json "${@:2}" >"$work/report.json" || status=$?
  [[ $status == 1 ]] && jq -e --arg code "$1" 'any(.findings[]; .code == $code)' "$work/report.json"
}

# The exit code is not enough: it is 0 while a young catalog starts.
probe_is_sound() {
  olm probe catalog "$catalog" --package "$package" -o json | jq -e '.probes[0].status == "sound"'
}

eventually() {
  for _ in {1..60}; do
    "$@" && return
    sleep 3
  done
  return 1
}

k create namespace "$namespace"
trap 'k delete namespace "$namespace" --wait=false; rm -r "$work"' EXIT

step "The registry answers"
eventually probe_is_sound

step "Tab offers the catalog"
olm completion install --dir "$work"
PATH=$work:$PATH kubectl __complete olm probe catalog --context "$context" '' | grep -x "${catalog#*/}"

step "A Subscription without an OperatorGroup is diagnosed"
k create -n "$namespace" -f - <<EOF
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: $package}
spec: {name: $package, source: ${catalog#*/}, sourceNamespace: ${catalog%/*}}
EOF
eventually has_finding operatorgroup-missing
jq -r '.findings[] | select(.code == "operatorgroup-missing") | .fixes[0].commands[]' \
  "$work/report.json" >"$work/fix.sh"

step "A snapshot gives the same diagnosis"
olm snapshot "$work/snapshot.tar.gz" -n "$namespace"
has_finding operatorgroup-missing --from "$work/snapshot.tar.gz"

step "The printed fix heals it"
(cd "$work" && bash -ex fix.sh)
olm doctor -n "$namespace" --wait=10m
# OLM may write installedCSV only after the CSV has succeeded.
csv=$(k get subscriptions.operators.coreos.com "$package" -n "$namespace" -o jsonpath='{.status.currentCSV}')
[[ $(k get csv "$csv" -n "$namespace" -o jsonpath='{.status.phase}') == Succeeded ]]
olm validate "$package" -n "$namespace"
