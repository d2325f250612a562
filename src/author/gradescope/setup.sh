#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Add whatever else the assignment needs.
set -euo pipefail
cd "$(dirname "$0")"
chmod +x exerciser

declare -A packages=([cc]=build-essential [gcc]=build-essential [c++]=build-essential
    [g++]=build-essential [make]=build-essential [clang]=clang [clang++]=clang [python3]=python3
    [javac]=default-jdk-headless [java]=default-jdk-headless [node]=nodejs [rustc]=rustc
    [pip3]=python3-pip [junit4]=junit4 [junit5]=junit5)
missing=()
while read -r tool; do
    if [[ -n ${packages[$tool]:-} ]] && ! command -v "$tool" >/dev/null; then
        missing+=("${packages[$tool]}")
    fi
done <tools.txt
if ((${#missing[@]} > 0)); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "${missing[@]}"
fi

if [[ -s requirements.txt ]]; then
    PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install --requirement requirements.txt
fi
if [[ -d installed ]]; then
    (cd installed && find . -type f -exec install -D --mode 644 {} /{} \;)
fi

# An assignment that cannot be marked here should fail now, and not for each student.
if [[ -s reference.txt ]]; then
    ./exerciser check assignment --all "assignment/$(<reference.txt)"
fi
