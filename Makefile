# Targets: all install uninstall clean, demo test lint bench fuzz, dist deb rpm.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
# The tools look for their helper here, relative to their own folder.
HELPERDIR = $(dir $(BINDIR:/=))libexec/ckpt
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/ckpt
BASHDIR ?= $(DATADIR)/bash-completion/completions
# Under /usr, Debian's zsh looks only in the first.
ZSHDIR ?= $(or $(wildcard $(DATADIR)/zsh/vendor-completions),$(DATADIR)/zsh/site-functions)
# fish looks under /usr/local only where XDG_DATA_DIRS is set.
FISHDIR ?= $(if $(filter /usr/local/share,$(DATADIR)),/etc/fish/completions,$(DATADIR)/fish/vendor_completions.d)

# Where the objects and the tools go. A second build, as under the sanitizers, moves both.
BUILD ?= .build/plain
OUT ?= bin

# `make install` installs what the last build made, so it takes that build's choices.
CHOICES = CC CPPFLAGS CFLAGS LDFLAGS LDLIBS STATIC
ifeq ($(MAKECMDGOALS),install)
-include $(BUILD)/choices.mk
endif

CFLAGS ?= -O2 -g -fno-asynchronous-unwind-tables -fstack-protector-strong -D_FORTIFY_SOURCE=2
# The packages set this to -static, so that their tools run on any glibc.
STATIC ?=
# `make install STRIP=` keeps the symbols.
STRIP ?= -s

LANGUAGE = -std=c11 -D_GNU_SOURCE -Icommon
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wundef -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -ffunction-sections -fdata-sections $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(STATIC) -Wl,--as-needed,--gc-sections $(LDFLAGS)
LIBRARIES = -lzookeeper_st -ljansson -lexpat -lminizip -lz -lm -pthread $(LDLIBS)

NAMES = $(basename $(notdir $(wildcard bin/*.c)))
TOOLS = $(NAMES:%=$(OUT)/%)
COMMON = $(patsubst %.c,$(BUILD)/%.o,$(filter-out common/helper/%,$(wildcard common/*/*.c)))
ARCHIVE = $(BUILD)/libckpt.a

HELPER = $(dir $(OUT:/=))libexec/ckpt/ckpt-gssapi

all: $(TOOLS) $(HELPER)

$(TOOLS): $(OUT)/%: $(BUILD)/bin/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	.make/link $(LINK) -o $@ $^ $(LIBRARIES)

# Only Kerberos needs the helper, so a build without its library goes on.
$(HELPER): common/helper/ckpt-gssapi.c $(BUILD)/flags
	@mkdir -p $(@D)
	@if echo '#include <gssapi/gssapi_krb5.h>' | $(COMPILE) -E -x c - >/dev/null 2>&1; then \
		$(COMPILE) $(LDFLAGS) -Wl,--wrap=__libc_start_main -o $@ $< -lgssapi_krb5; \
	else echo "Building without Kerberos. For that, on Debian: sudo apt-get install libkrb5-dev" >&2; fi

$(ARCHIVE): $(COMMON)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

define NEWLINE


endef

# Rewritten only when the flags change, which then rebuilds everything.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LINK) $(LIBRARIES)
$(BUILD)/flags: export CHOSEN = $(foreach name,$(CHOICES),$(name) = $($(name))$(NEWLINE))
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || \
		{ .make/check-libraries $(CC) $(CPPFLAGS) $(CFLAGS) && echo "$$FLAGS" > $@ && \
		  echo "$$CHOSEN" > $(BUILD)/choices.mk; }

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(MANDIR)/man7" \
		"$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(BASHDIR)" "$(DESTDIR)$(ZSHDIR)" "$(DESTDIR)$(FISHDIR)"
	install $(STRIP) -m 755 $(TOOLS) "$(DESTDIR)$(BINDIR)"
	[ ! -e $(HELPER) ] || install $(STRIP) -D -m 755 -t "$(DESTDIR)$(HELPERDIR)" $(HELPER)
	install -m 644 docs/man/*.1 "$(DESTDIR)$(MANDIR)/man1"
	install -m 644 docs/man/*.7 "$(DESTDIR)$(MANDIR)/man7"
	install -m 644 docs/runbooks/*.md docs/runbooks/*.yml "$(DESTDIR)$(DOCDIR)"
	for example in ckpt.cron nrpe.cfg; do \
		sed 's|/usr/local/bin|$(BINDIR)|g; s|=/usr/bin:/usr/bin:|=/usr/bin:|' docs/runbooks/$$example | \
		install -m 644 /dev/stdin "$(DESTDIR)$(DOCDIR)/$$example" || exit; \
	done
	install -m 644 completions/_ckpt "$(DESTDIR)$(ZSHDIR)"
	for name in $(NAMES); do \
		install -m 644 completions/ckpt.bash "$(DESTDIR)$(BASHDIR)/$$name" && \
		install -m 644 completions/ckpt.fish "$(DESTDIR)$(FISHDIR)/$$name.fish" || exit; \
	done

uninstall:
	for name in $(NAMES); do \
		rm -f "$(DESTDIR)$(BINDIR)/$$name" "$(DESTDIR)$(MANDIR)/man1/$$name.1" \
			"$(DESTDIR)$(BASHDIR)/$$name" "$(DESTDIR)$(FISHDIR)/$$name.fish"; \
	done
	rm -f "$(DESTDIR)$(MANDIR)/man7/ckpt.7" "$(DESTDIR)$(ZSHDIR)/_ckpt" "$(DESTDIR)$(HELPERDIR)/ckpt-gssapi"
	for page in $(notdir $(wildcard docs/runbooks/*)); do rm -f "$(DESTDIR)$(DOCDIR)/$$page"; done
	-rmdir "$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(HELPERDIR)"

clean:
	rm -rf .build libexec $(TOOLS)

include .make/develop.mk .make/package.mk

.PHONY: all install uninstall clean FORCE
.DELETE_ON_ERROR:
