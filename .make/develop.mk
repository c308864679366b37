# The targets that install the Debian packages they lack: demo, test, lint, bench and fuzz.

BUILD_PACKAGES = gcc $(shell cut -d' ' -f2 .make/libraries) libkrb5-dev
DEMO_PACKAGES = $(BUILD_PACKAGES) zookeeper python3-kazoo
KERBEROS_PACKAGES = krb5-kdc krb5-admin-server krb5-user
TEST_PACKAGES = $(DEMO_PACKAGES) $(KERBEROS_PACKAGES) acl attr e2fsprogs sqlite3 time bats jq strace tzdata git mandoc zsh fish bash-completion rpm \
	lintian procps iproute2 xz-utils
CLANG_PACKAGES = clang libclang-rt-dev

BATS = bats --print-output-on-failure $(BATSFLAGS)
TESTS ?= tests
RELEASE = BUILD=.build/release OUT=.build/release/tools STATIC=-static
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
C_SOURCES = $(wildcard bin/*.c common/*/*.c tests/*/*.c)
C_HEADERS = $(wildcard common/*.h common/*/*.h tests/fuzz/*.h)

demo:
	@.make/need $(DEMO_PACKAGES)
	@$(MAKE) -s all
	@tests/demo

test:
	@.make/need $(TEST_PACKAGES)
	@.make/fetch-promtool .build/promtool
	@$(MAKE) -s all
	@CKPT_TOOLS=$(abspath $(OUT)) $(BATS) $(TESTS)

test-sanitized:
	@$(MAKE) -s test BUILD=.build/sanitized OUT=.build/sanitized/tools CFLAGS='$(SANITIZE)'

lint:
	@.make/need $(BUILD_PACKAGES) clang clang-format clang-tidy shellcheck mypy
	clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)
	$(MAKE) -s BUILD=.build/gcc OUT=.build/gcc/tools CC=gcc CFLAGS='-O2 -Werror'
	.make/check-parts .build/gcc
	$(MAKE) -s BUILD=.build/clang OUT=.build/clang/tools CC=clang CFLAGS='-O2 -Werror'
	echo $(C_SOURCES) | xargs -P "$$(nproc)" -n 8 sh -c 'clang-tidy --quiet "$$@" -- $(LANGUAGE)' -
	shellcheck -x $$(grep -rlE '^#!.*(sh|bats)$$|^# shellcheck shell' .ci .make completions docs tests)
	mypy --strict --ignore-missing-imports --cache-dir .build/mypy tests/support/*.py tests/bench/*.py

bench:
	@.make/need $(DEMO_PACKAGES) $(KERBEROS_PACKAGES) zookeeper-bin mawk ripgrep time
	@$(MAKE) -s all
	@$(MAKE) -s all $(RELEASE)
	@tests/bench/run $(ROWS)

FUZZ_SECONDS ?= 300
FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

fuzz:
	@.make/need $(BUILD_PACKAGES) $(CLANG_PACKAGES)
	@$(MAKE) -s $(FUZZERS:%=fuzz-%) BUILD=.build/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'

fuzz-%: tests/fuzz/%.c $(ARCHIVE)
	$(COMPILE) -fsanitize=fuzzer -o $(BUILD)/$* $^ $(LIBRARIES)
	tests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $*

.PHONY: demo test test-sanitized lint bench fuzz
