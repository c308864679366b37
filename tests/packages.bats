#!/usr/bin/env bats
# Each way of getting the tools, up to a lookup outside the checkout.

load support/helpers

setup() {
    common_setup
    ! is_sanitized || skip "packages are built without the sanitizers"
    seed
}

package() { make -s -j2 -C "$PROJECT" "$1" PACKAGES="$PWD/packages"; }

# is_whole PREFIX ZSH_DIRECTORY
is_whole() {
    local tool
    for tool in "${TOOLS[@]}"; do
        ls "$1/bin/$tool" "$1/share/man/man1/$tool".1* "$1/share/bash-completion/completions/$tool" \
            "$1/share/fish/vendor_completions.d/$tool.fish"
    done
    ls "$1"/share/man/man7/ckpt.7* "$1/share/zsh/$2/_ckpt" "$1/share/doc/ckpt/blank-graphs.md"
    try env PATH="$1/bin" /bin/dash -c 'ckpt-path | ckpt-get | ckpt-fallback | ckpt-window -o checkpoint'
    gives 0 "$(repeated 7 "$VALUE")"
}

@test "the tarball runs in a bare chroot, host names included" {
    needs_root
    mkdir -p bare/etc
    tar -C bare --strip-components=1 -xf "$(package dist)"
    is_whole "$PWD/bare" site-functions
    echo '127.0.0.1 zk.example' >bare/etc/hosts
    echo 'hosts: sss myhostname files' >bare/etc/nsswitch.conf
    try chroot bare /bin/ckpt-status -z "zk.example:${CKPT_ZK#*:}" -o checkpoint
    gives 0 "$(repeated 7 "$VALUE")"
}

@test "the deb installs" {
    mkdir -p root/var/lib/dpkg
    PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/root" --log=/dev/null --force-not-root -i "$(package deb)"
    is_whole "$PWD/root/usr" vendor-completions
}

@test "the rpm installs into a scratch root" {
    needs_root
    rpm --root "$PWD/root" --dbpath /var/lib/rpm -i "$(package rpm)"
    is_whole "$PWD/root/usr" site-functions
}

@test "a clone builds, installs and uninstalls, with a packager's flags" {
    [[ -e $PROJECT/.git ]] || skip "needs a git checkout"
    git clone -q "file://$PROJECT" clone
    local where=(DESTDIR="$PWD/a root" PREFIX=/opt/ckpt)
    make -s -j2 -C clone install "${where[@]}" CC=gcc CFLAGS=-O0 LDFLAGS=-Wl,--build-id=0xc0ffee00
    same "$(git -C clone status --porcelain)" ''
    readelf -n clone/bin/ckpt-get | grep -q c0ffee00
    is_whole "$PWD/a root/opt/ckpt" site-functions
    make -s -C clone uninstall "${where[@]}"
    same "$(find 'a root' -type f)" ''
}

@test "a build that lacks libraries names their packages" {
    try make -s -C "$PROJECT" BUILD="$PWD/build" OUT="$PWD/tools" CPPFLAGS=-nostdinc
    gives 2 '' '*apt-get install *libzookeeper-st-dev libjansson-dev libexpat1-dev*'
}
