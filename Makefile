# `make` builds ./stochgate and installs nothing. All else that is built goes under .build/.
#
#   make install, make uninstall   under $(DESTDIR)$(PREFIX)
#   make static                    .build/static/stochgate, which needs no library (Linux)
#   make dist, make deb            a source tarball or a Debian package, in .build/
#   make man, make test, make fuzz, make clean

VERSION = 0.1.0
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
ZSHDIR ?= $(DATADIR)/zsh/site-functions
BUILD ?= .build/default
PROGRAM ?= stochgate
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

# Each library with its least version. PCRE2 10.34 is the first to search text that is not valid
# UTF-8; the others are those of Ubuntu 22.04, or older.
REQUIRED = gsl:2.5 jansson:2.13 yaml-0.1:0.2.2 zlib:1.2.11 libpcre2-8:10.34 libmd:1.0.1 \
           libutf8proc:2.4 expat:2.4.0 minizip:1.1 libzstd:1.4.0
PACKAGES = $(foreach library,$(REQUIRED),$(firstword $(subst :, ,$(library))))
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
           -Wvla -Wundef -Wwrite-strings -Wfloat-conversion

# Fused multiply-add is off so that x86-64 and arm64 round alike.
PROJECT_CFLAGS := -std=c11 -pthread -ffp-contract=off -Isrc -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE \
                  -DSTOCHGATE_VERSION='"$(VERSION)"' $(WARNINGS) \
                  $(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)
PROJECT_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -lm -pthread \
                $(if $(filter Darwin,$(shell uname)),-liconv)

ALL_SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
TEST_SOURCES := $(filter %_test.c,$(ALL_SOURCES))
LIBRARY_SOURCES := $(filter-out %_test.c %_fuzz.c src/cli/main.c,$(ALL_SOURCES))
CALIBRATION_SOURCES := $(sort $(wildcard scripts/calibration/*.c))
LIBRARY = $(BUILD)/libstochgate.a
TEST_PROGRAMS = $(TEST_SOURCES:%.c=$(BUILD)/%)

# A release tarball holds the man pages beside their sources, so that it needs no lowdown.
PAGE_NAMES := $(notdir $(basename $(wildcard man/*.[1-8].md)))
PAGES := $(addprefix $(if $(wildcard man/stochgate.1),man/,.build/man/),$(PAGE_NAMES))
SCHEMAS := $(wildcard man/*.json)

.PHONY: all libraries test fuzz test-programs man install uninstall static dist deb print-flags \
        clean
.DELETE_ON_ERROR:

all: $(PROGRAM)

libraries:
	@command -v $(PKG_CONFIG) >/dev/null || \
	    { echo "$(PKG_CONFIG) is missing; scripts/deps installs it" >&2; exit 1; }
	@missing=; for package in $(PACKAGES); do \
	    $(PKG_CONFIG) --exists $$package || missing="$$missing $$package"; done; \
	[ -z "$$missing" ] || \
	    { echo "missing libraries:$$missing; scripts/deps installs them" >&2; exit 1; }
	@old=; for library in $(REQUIRED); do package=$${library%:*} least=$${library#*:}; \
	    $(PKG_CONFIG) --atleast-version=$$least $$package || { old=yes; \
	    echo "$$package $$least or later is needed, and this is" \
	        "$$($(PKG_CONFIG) --modversion $$package)" >&2; }; done; [ -z "$$old" ]

$(PROGRAM): $(BUILD)/src/cli/main.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PROJECT_LIBS) $(LDLIBS)

$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c Makefile | libraries
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(TEST_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

test:
	scripts/test

fuzz:
	scripts/fuzz

test-programs: $(TEST_PROGRAMS)

$(BUILD)/%_test.o: TEST_CFLAGS = $(shell $(PKG_CONFIG) --cflags cmocka)

$(TEST_PROGRAMS): %: %.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PROJECT_LIBS) $(shell $(PKG_CONFIG) --libs cmocka) $(LDLIBS)

$(BUILD)/calibration: $(CALIBRATION_SOURCES:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PROJECT_LIBS) $(LDLIBS)

man: $(PAGES)

.build/man/%: man/%.md scripts/manpage Makefile
	@mkdir -p $(@D)
	scripts/manpage $< $(VERSION) >$@

$(BUILD)/completions.%: $(PROGRAM)
	$(dir $(PROGRAM))$(notdir $(PROGRAM)) --completions $* >$@

# What is installed, as calls of $(1) with a mode, a source and a destination.
define each_installed_file
$(call $(1),755,$(PROGRAM),$(BINDIR)/stochgate)
$(call $(1),644,$(BUILD)/completions.bash,$(DATADIR)/bash-completion/completions/stochgate)
$(call $(1),644,$(BUILD)/completions.zsh,$(ZSHDIR)/_stochgate)
$(call $(1),644,$(BUILD)/completions.fish,$(DATADIR)/fish/vendor_completions.d/stochgate.fish)
$(foreach f,$(PAGES),$(call $(1),644,$f,$(MANDIR)/man$(subst .,,$(suffix $f))/$(notdir $f)))
$(foreach f,$(SCHEMAS),$(call $(1),644,$f,$(DATADIR)/stochgate/$(notdir $f)))
endef

define install_file
@umask 022 && mkdir -p "$$(dirname "$(DESTDIR)$(3)")"
install -m $(1) $(2) "$(DESTDIR)$(3)"

endef

define remove_file
rm -f "$(DESTDIR)$(3)"

endef

install: $(PROGRAM) $(PAGES) $(addprefix $(BUILD)/completions.,bash zsh fish)
	$(call each_installed_file,install_file)

uninstall:
	$(call each_installed_file,remove_file)
	@rmdir "$(DESTDIR)$(DATADIR)/stochgate" 2>/dev/null || true

# glibc's iconv loads its converters from the system at run time, so a static program takes GNU
# libiconv's. Debian and Ubuntu ship that inside librecode-dev; elsewhere, set STATIC_ICONV=-liconv.
# musl's iconv needs nothing.
STATIC_ICONV ?= $(if $(shell getconf GNU_LIBC_VERSION 2>/dev/null),-lrecode)
LIBICONV_NAMES = -Diconv=libiconv -Diconv_open=libiconv_open -Diconv_close=libiconv_close

static:
	$(MAKE) BUILD=.build/static PROGRAM=.build/static/stochgate \
	    PKG_CONFIG='$(PKG_CONFIG) --static' LDFLAGS='$(LDFLAGS) -static -s' \
	    CPPFLAGS='$(CPPFLAGS) $(if $(STATIC_ICONV),$(LIBICONV_NAMES))' \
	    LDLIBS='$(LDLIBS) $(STATIC_ICONV)'

dist: $(PAGES)
	scripts/package/tarball $(VERSION) $(PAGES)

deb:
	MAKE='$(MAKE)' scripts/package/deb $(VERSION)

print-flags:
	@printf '%s\n' $(PROJECT_CFLAGS) $(shell $(PKG_CONFIG) --cflags cmocka)

clean:
	rm -rf .build stochgate

-include $(patsubst %.c,$(BUILD)/%.d,$(ALL_SOURCES) $(CALIBRATION_SOURCES))
