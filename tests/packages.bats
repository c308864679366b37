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
    ls "$1"/share/man/man7/ckpt.7* "$1/share/zsh/$2/_ckpt" "$1/share/doc/ckpt/blank-graphs.md" \
        "$1/libexec/ckpt/ckpt-gssapi"
    run ! grep -c debug_info "$1"/bin/*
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
    PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/root" --log=/dev/null --force-not-root,depends -i "$(package deb)"
    is_whole "$PWD/root/usr" vendor-completions
    ls root/usr/share/doc/ckpt/{copyright,changelog.gz}
    (($(dpkg-deb -f packages/*.deb Installed-Size) > 5000))
}

@test "the deb passes lintian, but for the licence and static linking" {
    run lintian "$(package deb)"
    same "$(grep -oP '^[EW]: ckpt: \K\S+' <<<"$output" | sort -u)" \
        "$(lines copyright-without-copyright-notice embedded-library statically-linked-binary)"
}

@test "installed, the tools are dynamic and tiny, and fish finds its completions" {
    make -s -C "$PROJECT" install DESTDIR="$PWD/root"
    readelf -d root/usr/local/bin/ckpt-path | grep -q libc.so
    (($(stat -c %s root/usr/local/bin/ckpt-path) <= 140000))
    same "$(find root/usr/local/bin -type f -size +260000c)" ''
    # shellcheck disable=SC2016 # fish expands it
    env -u XDG_DATA_DIRS fish -c 'printf "%s\n" $fish_complete_path' |
        grep -qxF "$(dirname "$(cd root && find . -name ckpt-path.fish)" | cut -c2-)"
}

@test "the installed examples have this installation's paths, work with no PATH, and run nothing as root" {
    make -s -C "$PROJECT" install PREFIX="$PWD/opt" FISHDIR="$PWD/fish"
    start_collectors
    ckpt-set -f all now >/dev/null
    try env PATH=/usr/bin:/bin sh -c "$(sed -n 's/^command\[check_ckpt\]=//p' opt/share/doc/ckpt/nrpe.cfg)"
    gives 0 'CKPT OK*'
    same "$(grep ^PATH= opt/share/doc/ckpt/ckpt.cron)" "PATH=$PWD/opt/bin:/usr/bin:/bin"
    same "$(awk '/^[0-9*]/ { print $6 }' opt/share/doc/ckpt/ckpt.cron)" "$(repeated 4 ams)"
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
    make -s -j2 -C clone CC=gcc CFLAGS=-O0 LDFLAGS=-Wl,--build-id=0xc0ffee00
    make -s -C clone install "${where[@]}"
    same "$(git -C clone status --porcelain)" ''
    readelf -n 'a root/opt/ckpt/bin/ckpt-get' | grep -q c0ffee00
    readelf -d 'a root/opt/ckpt/bin/ckpt-get' | grep -q libzookeeper_st
    is_whole "$PWD/a root/opt/ckpt" site-functions
    make -s -C clone uninstall "${where[@]}"
    same "$(find 'a root' -type f)" ''
}

@test "a build that lacks libraries names their packages" {
    try make -s -C "$PROJECT" BUILD="$PWD/build" OUT="$PWD/tools" CPPFLAGS=-nostdinc
    gives 2 '' '*apt-get install *libzookeeper-st-dev libjansson-dev libexpat1-dev*'
}

@test "a link that fails shows all of its errors" {
    echo 'int missing(void); int main(void) { return missing(); }' >broken.c
    try "$PROJECT/.make/link" cc broken.c
    gives 1 '' "*in function \`main':*undefined reference*"
}
