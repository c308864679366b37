# Targets: all install uninstall clean, demo test lint bench fuzz, dist deb rpm.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/ckpt
BASHDIR ?= $(DATADIR)/bash-completion/completions
# Under /usr, Debian's zsh looks only in the first.
ZSHDIR ?= $(or $(wildcard $(DATADIR)/zsh/vendor-completions),$(DATADIR)/zsh/site-functions)
FISHDIR ?= $(DATADIR)/fish/vendor_completions.d

CFLAGS ?= -O2 -g -fstack-protector-strong -D_FORTIFY_SOURCE=2
# Static tools start sooner, and run on any glibc. `make STATIC=` links dynamically.
STATIC ?= $(if $(findstring -fsanitize,$(CFLAGS) $(LDFLAGS)),,-static)

# Where the objects and the tools go. A second build, as under the sanitizers, moves both.
BUILD ?= .build/plain
OUT ?= bin

LANGUAGE = -std=c11 -D_GNU_SOURCE -Icommon
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wundef -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(STATIC) -Wl,--as-needed $(LDFLAGS)
LIBRARIES = -Wl,--wrap=getaddrinfo -lzookeeper_st -ljansson -lexpat -lz -lm -pthread $(LDLIBS)

NAMES = $(basename $(notdir $(wildcard bin/*.c)))
TOOLS = $(NAMES:%=$(OUT)/%)
COMMON = $(patsubst %.c,$(BUILD)/%.o,$(wildcard common/*/*.c))
ARCHIVE = $(BUILD)/libckpt.a

all: $(TOOLS)

$(TOOLS): $(OUT)/%: $(BUILD)/bin/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	.make/link $(LINK) -o $@ $^ $(LIBRARIES)

$(ARCHIVE): $(COMMON)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Rewritten only when the flags change, which then rebuilds everything.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LINK) $(LIBRARIES)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || \
		{ .make/check-libraries $(CC) $(CPPFLAGS) $(CFLAGS) && echo "$$FLAGS" > $@; }

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(MANDIR)/man7" \
		"$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(BASHDIR)" "$(DESTDIR)$(ZSHDIR)" "$(DESTDIR)$(FISHDIR)"
	install -m 755 $(TOOLS) "$(DESTDIR)$(BINDIR)"
	install -m 644 docs/man/*.1 "$(DESTDIR)$(MANDIR)/man1"
	install -m 644 docs/man/*.7 "$(DESTDIR)$(MANDIR)/man7"
	install -m 644 docs/runbooks/* "$(DESTDIR)$(DOCDIR)"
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
	rm -f "$(DESTDIR)$(MANDIR)/man7/ckpt.7" "$(DESTDIR)$(ZSHDIR)/_ckpt"
	for page in $(notdir $(wildcard docs/runbooks/*)); do rm -f "$(DESTDIR)$(DOCDIR)/$$page"; done
	-rmdir "$(DESTDIR)$(DOCDIR)"

clean:
	rm -rf .build $(TOOLS)

include .make/develop.mk .make/package.mk

.PHONY: all install uninstall clean FORCE
.DELETE_ON_ERROR:
