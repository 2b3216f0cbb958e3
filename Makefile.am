ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/tests -D_XOPEN_SOURCE=700 -DPKGDATADIR='"$(pkgdatadir)"'
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla $(WERROR)
# The solvers wait on single numbers that were just stored, which loading them in pairs would delay.
AM_CFLAGS = -std=c11 -fno-math-errno -fno-tree-slp-vectorize -fvisibility=hidden $(WARNINGS) \
	-pthread $(GSL_CFLAGS) $(JANSSON_CFLAGS) $(CHECK_CFLAGS)

# The whole library, inner functions included: the tests and the program link this archive.
noinst_LTLIBRARIES = libinner.la
libinner_la_SOURCES =
libinner_la_LIBADD = $(GSL_LIBS) $(JANSSON_LIBS) $(CSV_LIBS) -lpthread -lm

lib_LTLIBRARIES = libballref.la
libballref_la_SOURCES =
libballref_la_LIBADD = libinner.la
libballref_la_LDFLAGS = -version-info 2:0:0 -no-undefined -export-symbols-regex '^bref_'
include_HEADERS = src/ballref.h
pkginclude_HEADERS =
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = ballref.pc

include src/fast/isa.am
ISA_CFLAGS = $(AM_CFLAGS) -ffp-contract=fast
noinst_LTLIBRARIES += libportable.la
libportable_la_SOURCES = $(SCALAR_SOURCES) $(LANE_SOURCES)
libportable_la_CFLAGS = $(ISA_CFLAGS)
libinner_la_LIBADD += libportable.la
if X86_64
noinst_LTLIBRARIES += libavx2.la libavx512.la
libavx2_la_SOURCES = $(SCALAR_SOURCES) $(LANE_SOURCES)
libavx2_la_CFLAGS = $(ISA_CFLAGS) -DBREF_BUILD_AVX2 -mavx2 -mfma
libavx512_la_SOURCES = $(LANE_SOURCES)
libavx512_la_CFLAGS = $(ISA_CFLAGS) -DBREF_BUILD_AVX512 -mavx512f -mavx512dq -mfma
libinner_la_LIBADD += libavx2.la libavx512.la
endif

noinst_LTLIBRARIES += liboutput.la
liboutput_la_SOURCES =
liboutput_la_LIBADD = $(JANSSON_LIBS) $(CSV_LIBS)

bin_PROGRAMS = ballref
ballref_SOURCES =
ballref_LDADD = liboutput.la libinner.la

nobase_dist_pkgdata_DATA =
EXTRA_DIST = COPYING.EXPORT quickstart docs examples src/cli/completion.bash src/cli/man_page.sh
EXTRA_PROGRAMS =
CLEANFILES = ballref-data ballref.1 $(EXTRA_PROGRAMS)

# The page is made by running the program.
if !CROSS_COMPILING
nodist_man1_MANS = ballref.1
endif
ballref.1: ballref$(EXEEXT) src/cli/man_page.sh
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/cli/man_page.sh ./ballref '$(docdir)' >$@.new && mv $@.new $@

completiondir = $(datadir)/bash-completion/completions
MANUAL_FILES = cd $(srcdir) && find docs examples -type f && find . -maxdepth 1 -name '*.md'

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash '$(DESTDIR)$(completiondir)/ballref'
	($(MANUAL_FILES)) | while read -r file; do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/$${file%/*}" && \
		$(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)/$$file" || exit; \
	done

uninstall-local:
	rm -f '$(DESTDIR)$(completiondir)/ballref'
	($(MANUAL_FILES)) | while read -r file; do rm -f "$(DESTDIR)$(docdir)/$$file"; done

dist-hook:
	find $(srcdir) -maxdepth 1 -name '*.md' -exec cp -pf {} $(distdir) ';'

# Lets the program find plots/ and validation/ before it is installed.
all-local:
	@test -d ballref-data || { rm -f ballref-data && $(LN_S) '$(abs_srcdir)' ballref-data; }

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES =
tests_libsupport_la_LIBADD = liboutput.la libinner.la $(CHECK_LIBS)
LDADD = tests/libsupport.la
check_PROGRAMS =
dist_check_SCRIPTS =
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
TEST_EXTENSIONS = .test .sh
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(TEST_LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export BALLREF='$(abs_builddir)/ballref' SOURCE_DIR='$(abs_srcdir)' \
	BUILD_DIR='$(abs_builddir)' CC='$(CC)' MAKE='$(MAKE)' CK_TAP_LOG_FILE_NAME=-;

include src/files.am
include validation/files.am
include tests/files.am
include tests/targets.am
