# shellcheck shell=bash
bash -eu then-deploy.sh "$1" policy-params
