#!/usr/bin/env bash
# Lint the GitHub workflow and the shell scripts, and list the wheels that the workflow would build.
set -euo pipefail
source tools/common.sh
need micromamba:micromamba
conda_environment "$PWD/build/linters" actionlint shellcheck
export PATH=$PWD/build/linters/bin:$PATH
actionlint .github/workflows/*.yml
shellcheck --external-sources --severity=warning tools/*.sh .ci/run
for platform in linux macos windows; do
    cibuildwheel --platform $platform --print-build-identifiers
done
