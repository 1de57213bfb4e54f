# shellcheck shell=bash
# Sourced by the scripts beside it. Builds for each board, and runs on it.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
out=$root/target/targets
mkdir -p "$out"
# shellcheck source=conformance/targets/tools.sh
source "$here/tools.sh"
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Dependencies are compiled once, in the cache. Cargo judges our own crates by their files' times,
# which mean nothing between checkouts, so those are forgotten when the checkout changes.
export CARGO_BUILD_BUILD_DIR=$cache/build
mkdir -p "$cache/build"
exec 8>>"$cache/build/lock"
flock 8
if [[ ! $cache/build/checkout -ef $root ]]; then
    find "$cache/build" -path '*/.fingerprint/liegauge*' -prune -exec rm -r {} +
    ln -sfn "$root" "$cache/build/checkout"
fi

declare -A triple=(
    [x86-64]=x86_64-unknown-linux-gnu [aarch64]=aarch64-unknown-linux-gnu
    [cortex-m0]=thumbv6m-none-eabi [cortex-m4f]=thumbv7em-none-eabihf
    [cortex-m7]=thumbv7em-none-eabihf [riscv32]=riscv32imac-unknown-none-elf
    [wasm]=wasm32-unknown-unknown [wasm-simd128]=wasm32-unknown-unknown
)
declare -A flags=(
    [aarch64]=-Cpanic=abort [cortex-m7]=-Ctarget-cpu=cortex-m7
    [wasm-simd128]=-Ctarget-feature=+simd128
)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
aarch64_prefix=$(dirname "$(command -v aarch64-linux-gnu-gcc)")/../aarch64-linux-gnu

# build BOARD PROGRAM PROFILE [CARGO_ARGUMENTS...] makes $out/PROGRAM-BOARD.
build() {
    local board=$1 program=$2 profile=$3 suffix=
    local target=${triple[$board]}
    [[ $board == wasm* ]] && suffix=.wasm
    (cd "$here" && cargo rustc --quiet --bin "$program" --profile "$profile" --target "$target" \
        --target-dir "$out/$board" \
        --config "target.$target.rustflags = [${flags[$board]:+\"${flags[$board]}\"}]" "${@:4}") &&
        cp "$out/$board/$target/$profile/$program$suffix" "$out/$program-$board"
}

# emulate BOARD PROGRAM [ARGUMENTS...]. The arguments are QEMU's on a bare board.
emulate() {
    local command
    local bare=(-display none -serial none -monitor none
        -semihosting-config 'enable=on,target=native' -kernel)
    case $1 in
    x86-64) grep -qw avx2 /proc/cpuinfo && command=() || command=(qemu-x86_64 -cpu max) ;;
    aarch64) command=(qemu-aarch64 -L "$aarch64_prefix") ;;
    cortex-m0) command=(qemu-system-arm -M microbit -global nrf51-soc.flash-size=0x100000
        -global nrf51-soc.sram-size=0x100000 "${bare[@]}") ;;
    cortex-m4f) command=(qemu-system-arm -M mps2-an386 "${bare[@]}") ;;
    cortex-m7) command=(qemu-system-arm -M mps2-an500 "${bare[@]}") ;;
    riscv32) command=(qemu-system-riscv32 -M virt -bios none "${bare[@]}") ;;
    wasm*) command=(node "$here/wasm.mjs") ;;
    esac
    timeout --verbose --kill-after 5 300 "${command[@]}" "${@:2}" </dev/null
}
