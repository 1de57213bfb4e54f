# shellcheck shell=bash
# Sourced by the scripts beside it. Makes the cross compilers, QEMU and the Rust libraries of
# every target available, installing what is missing into a cache folder and nowhere else.

cache=${LIEGAUGE_CACHE:-$HOME/.cache/liegauge}
rust=$(rustc --version | cut -d' ' -f2)
host=$(rustc --print host-tuple)
rust_source=$cache/rust-src-$rust
bare_targets=(
    riscv32imac-unknown-none-elf thumbv6m-none-eabi thumbv7em-none-eabihf wasm32-unknown-unknown
)
linux_target=aarch64-unknown-linux-gnu
mkdir -p "$cache"

# Unpacks Debian packages, and those they need, without installing them: an installation could
# replace packages of the machine. The package lists are private too, so root is not needed.
unpack_debian() {
    local work=$cache/apt
    local options=(-qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
        -o Acquire::Retries=3 -o "APT::Sandbox::User=$(id -un)")
    rm -rf "$work"
    mkdir -p "$work"/{lists/partial,cache/archives/partial,root}
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --simulate --no-install-recommends "$@" |
        awk '$1 == "Inst" { version = $3 ~ /^\[/ ? $4 : $3; print $2 "=" substr(version, 2) }' |
        (cd "$work" && xargs apt-get "${options[@]}" download)
    for package in "$work"/*.deb; do dpkg -x "$package" "$work/root"; done
    # What newlib's installation script would have done.
    if [[ -d $work/root/usr/lib/arm-none-eabi/newlib ]]; then
        ln -s newlib "$work/root/usr/lib/arm-none-eabi/lib"
        ln -s ../../include/newlib "$work/root/usr/lib/arm-none-eabi/include"
    fi
    # This linker script names its libraries where an installation would have put them.
    find "$work/root" -path '*/aarch64-linux-gnu/lib/libc.so' \
        -exec sed -i 's|/usr/aarch64-linux-gnu/lib/||g' {} +
    rm -rf "$cache/debian"
    mv "$work/root" "$cache/debian"
    rm -rf "$work"
}

# Compiles the standard crates $2 for target $1 from source, as rustup would have supplied them.
build_standard_library() {
    local target=$1 crates=$2 features=$3 work=$cache/standard-library
    if [[ ! -d $rust_source ]]; then
        rm -rf "$rust_source.partial"
        micromamba create --quiet --yes --prefix "$rust_source.partial" --channel conda-forge \
            --no-deps "rust-src=$rust"
        mv "$rust_source.partial" "$rust_source"
    fi
    rm -rf "$work"
    mkdir -p "$work/src" "$work/lib" "$sysroot/lib/rustlib/$target"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$work/Cargo.toml"
    echo '#![no_std]' >"$work/src/lib.rs"
    (cd "$work" && RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Cembed-bitcode=yes -Cpanic=abort' \
        __CARGO_TESTS_ONLY_SRC_ROOT=$rust_source/lib/rustlib/src/rust/library \
        cargo build --quiet --release --target "$target" --target-dir target \
        -Zbuild-std="$crates" -Zbuild-std-features="$features")
    rm "$work/target/$target"/release/deps/libempty*
    cp "$work/target/$target"/release/deps/*.{rlib,rmeta} "$work/lib"
    mv "$work/lib" "$sysroot/lib/rustlib/$target/lib"
    rm -rf "$work"
}

install_rust_targets() {
    local target
    sysroot=$cache/sysroot-$rust
    if [[ ! -d $sysroot ]] && timeout 600 rustup --quiet target add "${bare_targets[@]}" "$linux_target"; then
        return
    fi
    for target in "${bare_targets[@]}" "$linux_target"; do
        [[ -d $sysroot/lib/rustlib/$target/lib ]] && continue
        echo "Building the standard library for $target, which rustup could not supply"
        if [[ $target == "$linux_target" ]]; then
            build_standard_library "$target" std,panic_abort ''
        else
            build_standard_library "$target" core compiler-builtins-mem
        fi
    done
    # From here on, plain cargo commands find these libraries.
    ln -sfn "$(rustc --print sysroot)/lib/rustlib/$host" "$sysroot/lib/rustlib/$host"
    printf '#!/bin/sh\nexec rustc --sysroot "%s" "$@"\n' "$sysroot" >"$sysroot/rustc"
    chmod +x "$sysroot/rustc"
    export RUSTC=$sysroot/rustc
}

install_programs() {
    local program triplet
    triplet=$(gcc -print-multiarch)
    export PATH=$PATH:$cache/debian/usr/bin:$cache/cargo/bin:$cache/npm/node_modules/.bin
    export LD_LIBRARY_PATH=$cache/debian/usr/lib/$triplet:$cache/debian/lib/$triplet
    for program in qemu-system-arm qemu-system-riscv32 qemu-aarch64 arm-none-eabi-gcc \
        aarch64-linux-gnu-gcc; do
        command -v "$program" >/dev/null && continue
        echo "Unpacking QEMU and the cross compilers into $cache"
        unpack_debian qemu-system-arm qemu-system-misc qemu-user gcc-arm-none-eabi \
            libnewlib-arm-none-eabi gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    done
    command -v defmt-print >/dev/null ||
        cargo install --quiet --debug --locked --root "$cache/cargo" defmt-print@^1
    [[ -x $cache/npm/node_modules/.bin/tsc ]] ||
        npm install --silent --prefix "$cache/npm" typescript@5 @types/node@20
}

{
    flock 9
    install_programs
    install_rust_targets
} 9>"$cache/tools.lock"
